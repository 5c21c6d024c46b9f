/* The rounding mode of one operation. */
#pragma once

#include "ir/sem/float/calc.h"

/* UB where the operation assumes another mode than the actual one. */
void rounding_check_mode(Calc *c);

/* The operation in the mode that the call states. That is the actual mode for "round.dynamic" and for other strictfp
 * calls, and otherwise to nearest. */
Term rounding_compute(Calc *c, FloatOp op, Term a, Term b, Term addend);

/* Whether that may be another mode than to nearest. */
bool rounding_is_unusual(const Calc *c);

/* As float_env_target_mode(), and 0 for an operation that states its mode. */
Term rounding_target_mode(Calc *c);
