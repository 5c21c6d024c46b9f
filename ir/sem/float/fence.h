/* LangRef, 'llvm.arithmetic.fence': it returns its operand, and no rewrite may cross it.
 *
 * A target without the fence could be rewritten in more ways. So a fence is an unknown function here, which both sides
 * have to apply. It may go where it cannot matter: where its user allows no rewrite, and where the target allows none.
 */
#pragma once

#include "ir/sem/float/calc.h"

/* The bits that the fence gives. */
Term fence_apply(Calc *c, Term bits);

/* For an operand of c that comes from a fence which does not matter to it: the fence's operand. Otherwise NO_TERM. */
Term fence_look_through(Calc *c, Term bits);

/* Whether an operand of c may have come through a fence that has gone, so that c must not be rewritten. */
bool fence_binds(Calc *c);

/* Whether operand i of c is the result of a fence instruction. */
bool fence_gives_operand(const Calc *c, uint32_t i);
