/* The floating-point environment, as the constrained intrinsics see it. */
#pragma once

#include "ir/sem/float/calc.h"

void rounding_check_mode(Calc *c);

/* The operation under the call's rounding mode, which is to the nearest unless a metadata operand names another. */
Term rounding_compute(Calc *c, FloatOp op, Term a, Term b, Term addend);

/* Whether the call has a rounding mode other than to the nearest. */
bool rounding_is_unusual(const Calc *c);

/* Notes the exceptions that the operation may raise, if the call says that they count. `result` is a number for a
 * float, and otherwise the integer. */
void rounding_note_exceptions(Calc *c, Term result);

/* Whether the target raises only what the source does, and all that the source must. It may err towards false. */
bool rounding_exceptions_match(const FloatState *source, const FloatState *target);
