/* Classes and comparisons. Each class is a range of magnitudes, and each question is put to the narrowest operand
 * that decides it. */
#include "smt/float/build.h"

typedef struct {
  FloatFormat format;
  Term bits;
} Float;

/* The same number, or a NaN for a NaN, before it was widened. */
static Float narrowest(Smt *s, FloatFormat f, Term a) {
  a = float_any_zero(s, f, a);
  Term conversion = float_core(s, f, a, FLOAT_CONVERT);
  if (!conversion) return (Float){f, a};
  FloatFormat from = float_op(smt_aux(s, conversion)).from;
  if (!format_contains(f, from)) return (Float){f, a};
  return (Float){from, float_with_sign(s, smt_arg(s, conversion, 0), smt_sign(s, a))};
}

/* The operand of a rounding to an integer, which keeps infinities and NaNs and makes none. */
static Float before_rounding(Smt *s, FloatFormat f, Term a) {
  Float x = narrowest(s, f, a);
  Term rounding = float_core(s, x.format, x.bits, FLOAT_ROUND);
  return rounding ? narrowest(s, x.format, smt_arg(s, rounding, 0)) : x;
}

static Term conversion_from_int(Smt *s, Float x) {
  Term conversion = float_core(s, x.format, x.bits, FLOAT_FROM_SIGNED);
  return conversion ? conversion : float_core(s, x.format, x.bits, FLOAT_FROM_UNSIGNED);
}

static Term infinite_magnitude(Smt *s, FloatFormat f) { return float_magnitude(s, float_infinity(s, f)); }

Term float_is_nan(Smt *s, FloatFormat f, Term a) {
  Float x = before_rounding(s, f, a);
  if (conversion_from_int(s, x)) return smt_bool(s, false);
  return smt_ult(s, infinite_magnitude(s, x.format), float_magnitude(s, x.bits));
}

Term float_is_infinite(Smt *s, FloatFormat f, Term a) {
  Float x = before_rounding(s, f, a);
  Term conversion = conversion_from_int(s, x);
  if (conversion && (int32_t)smt_width(s, smt_arg(s, conversion, 0)) <= format_bias(x.format))
    return smt_bool(s, false);
  return smt_eq(s, float_magnitude(s, x.bits), infinite_magnitude(s, x.format));
}

Term float_is_zero(Smt *s, FloatFormat f, Term a) {
  Float x = narrowest(s, f, a);
  Term conversion = conversion_from_int(s, x);
  return smt_is_zero(s, conversion ? smt_arg(s, conversion, 0) : float_magnitude(s, x.bits));
}

Term float_is_signalling(Smt *s, FloatFormat f, Term a) {
  return smt_and(s, float_is_nan(s, f, a), smt_not(s, smt_bit(s, a, f.fraction - 1u)));
}

Term float_is_finite(Smt *s, FloatFormat f, Term a) {
  return smt_not(s, smt_or(s, float_is_nan(s, f, a), float_is_infinite(s, f, a)));
}

static Term is_tiny(Smt *s, FloatFormat f, Term a) {
  return smt_is_zero(s, float_exponent(s, f, float_any_zero(s, f, a)));
}

Term float_is_normal(Smt *s, FloatFormat f, Term a) {
  return smt_and(s, float_is_finite(s, f, a), smt_not(s, is_tiny(s, f, a)));
}

Term float_is_denormal(Smt *s, FloatFormat f, Term a) {
  return smt_and(s, is_tiny(s, f, a), smt_not(s, float_is_zero(s, f, a)));
}

Term float_unordered(Smt *s, FloatFormat f, Term a, Term b) {
  return smt_or(s, float_is_nan(s, f, a), float_is_nan(s, f, b));
}

Term float_precedes(Smt *s, Term a, Term b) {
  Term left = float_magnitude(s, a), right = float_magnitude(s, b), negative = smt_sign(s, b);
  return smt_ite(s, smt_sign(s, a), smt_or(s, smt_not(s, negative), smt_ult(s, right, left)),
                 smt_and(s, smt_not(s, negative), smt_ult(s, left, right)));
}

/* Gives a constant the other operand's format, if that holds it. */
static void narrow_constant(Smt *s, Float *constant, FloatFormat f) {
  if (!smt_is_const(s, constant->bits)) return;
  Term narrow = float_convert(s, f, constant->format, constant->bits);
  if (float_convert(s, constant->format, f, narrow) == constant->bits) *constant = (Float){f, narrow};
}

/* Replaces the operands by two that compare in the same way, and returns their format. */
static FloatFormat narrow_both(Smt *s, FloatFormat f, Term *a, Term *b) {
  Float x = narrowest(s, f, *a), y = narrowest(s, f, *b);
  narrow_constant(s, &x, y.format);
  narrow_constant(s, &y, x.format);
  bool same = format_equal(x.format, y.format);
  *a = same ? x.bits : float_any_zero(s, f, *a);
  *b = same ? y.bits : float_any_zero(s, f, *b);
  return same ? x.format : f;
}

static Term both_zero(Smt *s, FloatFormat f, Term a, Term b) {
  return smt_and(s, float_is_zero(s, f, a), float_is_zero(s, f, b));
}

Term float_equal(Smt *s, FloatFormat f, Term a, Term b) {
  f = narrow_both(s, f, &a, &b);
  if (smt_is_true(s, float_is_zero(s, f, a)) || smt_is_true(s, float_is_zero(s, f, b))) return both_zero(s, f, a, b);
  return smt_and(s, smt_not(s, float_unordered(s, f, a, b)), smt_or(s, smt_eq(s, a, b), both_zero(s, f, a, b)));
}

Term float_less(Smt *s, FloatFormat f, Term a, Term b) {
  f = narrow_both(s, f, &a, &b);
  if (a == b) return smt_bool(s, false);
  return smt_and(s, smt_not(s, float_unordered(s, f, a, b)),
                 smt_and(s, float_precedes(s, a, b), smt_not(s, both_zero(s, f, a, b))));
}

Term float_smaller(Smt *s, FloatFormat f, Term a, Term b) {
  a = float_abs(s, a);
  b = float_abs(s, b);
  narrow_both(s, f, &a, &b);
  return smt_ult(s, float_magnitude(s, a), float_magnitude(s, b));
}

Term float_fits_int(Smt *s, FloatFormat f, Term a, uint32_t width, bool sign) {
  Float x = narrowest(s, f, a);
  Term size = float_magnitude(s, x.bits);
  Term limit = float_power_of_two(s, x.format, (int32_t)width - sign);
  /* The first size that is too negative: 1, or the first float that is at least limit + 1. */
  Term low_limit = float_power_of_two(s, x.format, 0);
  if (sign)
    low_limit = float_make(s, (FloatOp){.kind = FLOAT_ADD, .format = x.format, .rounding = ROUND_UP}, limit, low_limit,
                           NO_TERM);
  return smt_ite(s, smt_sign(s, x.bits), smt_ult(s, size, float_magnitude(s, low_limit)),
                 smt_ult(s, size, float_magnitude(s, limit)));
}
