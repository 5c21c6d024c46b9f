/* The fast-math flags that allow rewrites: reassoc, arcp, contract and afn; and !fpmath. Together: a licence.
 *
 * The target runs first and computes exactly. Where the source's licence allows it to be rewritten into an expression
 * that the target has, the source takes over that expression's value, so a proof shows that one permitted rewrite of
 * the source is refined. The source may have others, so a counterexample that passes through a licence is approximate.
 * And a proof counts only if the target has no licence that the source lacks. */
#pragma once

#include "ir/sem/float/calc.h"

bool licence_anywhere(const Function *function);

/* Completes c->outcome, whose number is set. For the source it may put one of the target's in its place. */
void licence_apply(Calc *c);

/* The same for a negation, which needs no licence and passes on its operand's. */
void licence_negate(Calc *c);

/* LangRef, 'llvm.arithmetic.fence': the outcome is the operand's, without its licence. */
void licence_fence(Calc *c);

bool licence_is_inherited(const FloatState *source, const FloatState *target);
