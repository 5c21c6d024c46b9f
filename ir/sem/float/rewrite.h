/* The rewrites that fast-math flags allow. The source looks among the target's operations for one that it may be
 * rewritten into, and takes over its value. */
#pragma once

#include "ir/sem/float/calc.h"

/* Files the target's operation, whose result as written is `exact`. */
void rewrite_offer(Calc *c, Term exact);

/* For the source's operation: whether c->outcome now has the number of a rewritten expression. */
bool rewrite_follow(Calc *c, const FloatState *target);

/* For a negation, on either side, whose operand has an outcome. */
void rewrite_negate(Calc *c);
