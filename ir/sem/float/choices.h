/* What an operation may pick: its NaN, the sign of a zero, whether to fuse.
 *
 * Under FLOATS_COPIED the source picks as the target did for the same number, wherever it stands. That is one of its
 * behaviours, so a proof stands, and it mostly makes both sides one term. A counterexample does not stand. */
#pragma once

#include "ir/sem/float/calc.h"

/* A free bit that bears on `number`. */
Term choose_bit(Calc *c, Term number, const char *what);

/* Under nsz, the number with either sign if it is a zero. For operands whose sign shows in more than a zero result. */
Term choose_operand_zero(Calc *c, Term number);

/* Notes the NaNs whose payloads operand i offers to the result. */
void gather_payloads(Calc *c, uint32_t i, Term bits);

/* The result: the number with its NaN chosen if `nans`, and under nsz the sign of its zero. */
Term choose_result(Calc *c, Term number, bool nans);

/* The first operand with its sign flipped. */
Term negate_chosen(Calc *c);

/* signed_zero.c: whether nsz lets the result have either sign, should it be zero. */
Term signed_zero_is_free(Calc *c, Term number);
