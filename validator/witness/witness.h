/* Counterexamples: made simple, and put into words. */
#pragma once

#include <jansson.h>

#include "smt/forall.h"
#include "validator/obligations/obligations.h"

/* Takes a solution of the problem and gives another, which may be the same. */
Model *witness_simplify(const World *world, Decider *decider, double deadline, const ForallProblem *problem,
                        Model *model);

/* In the shape that docs/output.md gives. The runs are traced replays, and `choices` settles what they left open. */
json_t *witness_describe(const Obligations *o, const Violation *violation, Model *choices);
