/* Our own rewriter and portfolio, for the formulas of a store that has no rewriter. They work on copies, in a store of
 * their own. An `unsat` from here is only advice: the solver has to confirm whatever rests on it. */
#pragma once

#include "smt/decide.h"

typedef struct Advisor Advisor;

Advisor *advisor_new(Arena *arena, Smt *claims);

/* A model is one of the store `claims`, and has been evaluated there. */
Decision advisor_decide(Advisor *advisor, Term formula, double deadline);

/* The same without a model. */
Answer advisor_answer(Advisor *advisor, Term formula, double deadline);
