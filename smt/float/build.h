/* Constructors for floats, which are terms of their format's width. Signs, classes and comparisons are plain
 * bit-vector terms; arithmetic is OP_FLOAT. */
#pragma once

#include "smt/float/float.h"

/* ---- Constants ---- */

Term float_infinity(Smt *s, FloatFormat f);
Term float_nan(Smt *s, FloatFormat f);
Term float_power_of_two(Smt *s, FloatFormat f, int32_t exponent); /* 0 or infinity if it is out of range */
Term float_from_double(Smt *s, FloatFormat f, double value);
bool float_get_double(Smt *s, FloatFormat f, Term t, double *value);           /* t is a constant that a double holds */
bool float_get_power_of_two(Smt *s, FloatFormat f, Term t, int32_t *exponent); /* of the magnitude of a constant */

/* ---- Parts and signs ---- */

Term float_magnitude(Smt *s, Term a); /* all bits but the sign; it orders the sizes of floats */
Term float_exponent(Smt *s, FloatFormat f, Term a);
Term float_fraction(Smt *s, FloatFormat f, Term a);
Term float_with_sign(Smt *s, Term a, Term sign);
Term float_neg(Smt *s, Term a);
Term float_abs(Smt *s, Term a);

/* ---- Classes ---- */

Term float_is_nan(Smt *s, FloatFormat f, Term a);
Term float_is_signalling(Smt *s, FloatFormat f, Term a);
Term float_is_infinite(Smt *s, FloatFormat f, Term a);
Term float_is_finite(Smt *s, FloatFormat f, Term a);
Term float_is_normal(Smt *s, FloatFormat f, Term a);
Term float_is_denormal(Smt *s, FloatFormat f, Term a);
Term float_is_zero(Smt *s, FloatFormat f, Term a);

/* ---- Comparisons. They are false of NaNs, and take the two zeros to be equal. ---- */

Term float_equal(Smt *s, FloatFormat f, Term a, Term b);
Term float_less(Smt *s, FloatFormat f, Term a, Term b);
Term float_unordered(Smt *s, FloatFormat f, Term a, Term b);
Term float_smaller(Smt *s, FloatFormat f, Term a, Term b); /* |a| < |b|; but it may say anything of a NaN */
Term float_precedes(Smt *s, Term a, Term b);               /* IEEE's total order, in which -0 comes before +0 */

/* ---- Arithmetic ---- */

/* Exactly the operation of smt/float/operation.h. */
Term float_make(Smt *s, FloatOp op, Term a, Term b, Term c);
Term float_with_nan(Smt *s, FloatFormat f, Term a, Term nan, Term keep);
Term float_with_zero(Smt *s, FloatFormat f, Term a, Term sign);

/* A term, simpler if possible, that is a NaN where `a` is one and equals `a` elsewhere. */
Term float_any_nan(Smt *s, FloatFormat f, Term a);

/* The same, but a zero may have the other sign too. */
Term float_any_zero(Smt *s, FloatFormat f, Term a);

/* These give some NaN where IEEE does, so that the result does not depend on which NaNs came in. */
Term float_compute(Smt *s, FloatOp op, Term a, Term b, Term c);
Term float_binary(Smt *s, FloatKind kind, FloatFormat f, Term a, Term b);
Term float_convert(Smt *s, FloatFormat to, FloatFormat from, Term a);
Term float_round(Smt *s, FloatFormat f, Rounding rounding, Term a);

/* Whether the integer part of `a` is a number of that width. */
Term float_fits_int(Smt *s, FloatFormat f, Term a, uint32_t width, bool sign);

/* C's frexp of a finite number other than 0. The exponent has FLOAT_SCALE_BITS. */
Term float_split(Smt *s, FloatFormat f, Term a, Term *exponent);

/* ---- Looking at terms ---- */

/* Whether b comes before a as an operand of something that commutes. It goes by magnitudes; constants come last. */
bool float_out_of_order(Smt *s, Term a, Term b);

/* The OP_FLOAT of this kind whose magnitude `a` has, or NO_TERM. */
Term float_core(Smt *s, FloatFormat f, Term a, FloatKind kind);

/* The term that has the magnitude of `a` and is not just another with its sign changed. */
Term float_base(Smt *s, Term a);

/* `base`, with its sign changed in the way that `a` changes the sign of its own base. */
Term float_rebase(Smt *s, Term a, Term base);

/* A float of the format `narrow` that is plainly equal to `a`, or a NaN with its sign where that is one; or NO_TERM. */
Term float_narrowed(Smt *s, FloatFormat narrow, FloatFormat f, Term a);
