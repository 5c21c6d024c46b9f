/* The maths library's inexact functions. Each is an unknown function that both sides share, within what C's Annex F
 * and LLVM take for granted: special values, symmetries and ranges. */
#pragma once

#include "ir/sem/float/calc.h"

/* The number for an operation of which math_is_library() holds. */
Term library_number(Calc *c);

/* What the host's library gives for such an operation. */
double library_on_host(MathOp op, double a, double b);

/* The function that stands for c's own in another format. For one operand. */
Term library_in_format(Calc *c, FloatFormat f, Term a);

/* An integer of any width as an operand for FLOAT_SCALE, which it saturates. */
Term library_scale_amount(Smt *s, Term n, bool sign);
