/* Whether two runs have a counterexample, by the cheapest way that tells. */
#pragma once

#include "validator/check/check.h"
#include "validator/obligations/obligations.h"

/* It may run the sides again. The outcome then has the runs that the obligations and the problem speak of, and one of
 * them may have failed. */
Decision check_compare(Check *c, Outcome *outcome, Obligations *o, ForallProblem *problem);
