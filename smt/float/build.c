#include "smt/float/build.h"

#include <string.h>

#include "smt/float/exact.h"
#include "support/hash.h"

Term float_infinity(Smt *s, FloatFormat f) {
  return smt_zext(s, smt_concat(s, smt_ones(s, f.exponent), smt_zero(s, f.fraction)), format_width(f));
}

Term float_nan(Smt *s, FloatFormat f) {
  return smt_zext(s, smt_concat(s, smt_ones(s, f.exponent), smt_int_min(s, f.fraction)), format_width(f));
}

Term float_power_of_two(Smt *s, FloatFormat f, int32_t exponent) {
  int32_t least = format_least_exponent(f), field = exponent + format_bias(f);
  uint32_t width = format_width(f);
  if (exponent < least) return smt_zero(s, width);
  if (exponent > format_bias(f)) return float_infinity(s, f);
  if (field <= 0) return smt_shl(s, smt_const(s, width, 1), smt_const_signed(s, width, exponent - least));
  return smt_concat(s, smt_const_signed(s, f.exponent + 1u, field), smt_zero(s, f.fraction));
}

Term float_from_double(Smt *s, FloatFormat f, double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return float_convert(s, f, FORMAT_DOUBLE, smt_const(s, 64, bits));
}

bool float_get_double(Smt *s, FloatFormat f, Term t, double *value) {
  if (!smt_is_const(s, t)) return false;
  Term converted = float_convert(s, FORMAT_DOUBLE, f, t);
  memcpy(value, smt_const_words(s, converted), sizeof *value);
  return float_convert(s, f, FORMAT_DOUBLE, converted) == t || smt_is_true(s, float_is_nan(s, f, t));
}

bool float_get_power_of_two(Smt *s, FloatFormat f, Term t, int32_t *exponent) {
  if (!smt_is_const(s, t)) return false;
  mpz_t bits;
  ExactFloat n;
  exact_read(bits, s, t);
  exact_unpack(&n, f, bits);
  bool found = n.kind == NUMBER_FINITE && mpz_popcount(n.digits) == 1;
  if (found) *exponent = (int32_t)n.exponent + (int32_t)mpz_scan1(n.digits, 0);
  mpz_clears(bits, n.digits, NULL);
  return found;
}

Term float_magnitude(Smt *s, Term a) { return smt_trunc(s, a, smt_width(s, a) - 1); }
Term float_exponent(Smt *s, FloatFormat f, Term a) { return smt_extract(s, a, f.fraction, f.exponent); }
Term float_fraction(Smt *s, FloatFormat f, Term a) { return smt_trunc(s, a, f.fraction); }
Term float_with_sign(Smt *s, Term a, Term sign) { return smt_concat(s, sign, float_magnitude(s, a)); }
Term float_neg(Smt *s, Term a) { return float_with_sign(s, a, smt_not(s, smt_sign(s, a))); }
Term float_abs(Smt *s, Term a) { return float_with_sign(s, a, smt_bool(s, false)); }

Term float_base(Smt *s, Term a) {
  Term magnitude = float_magnitude(s, a);
  if (smt_op(s, magnitude) != OP_EXTRACT || smt_aux(s, magnitude)) return a;
  Term whole = smt_arg(s, magnitude, 0);
  return smt_width(s, whole) == smt_width(s, a) ? whole : a;
}

Term float_rebase(Smt *s, Term a, Term base) {
  Term sign = smt_sign(s, a), own = smt_sign(s, float_base(s, a));
  if (sign == own) return base;
  return sign == smt_not(s, own) ? float_neg(s, base) : float_with_sign(s, base, sign);
}

Term float_core(Smt *s, FloatFormat f, Term a, FloatKind kind) {
  Term base = float_base(s, a);
  if (smt_op(s, base) != OP_FLOAT) return NO_TERM;
  FloatOp op = float_op(smt_aux(s, base));
  return op.kind == kind && format_equal(op.format, f) ? base : NO_TERM;
}

enum { OUTLINE_DEPTH = 5, OF_A_SIDE = VAR_ANY_SOURCE | VAR_ANY_TARGET };

/* A hash of the top of a term that is blind to which side's choices, and which use's undefs, it holds. */
static uint64_t outline(const Smt *s, Term t, int depth) { // NOLINT(misc-no-recursion)
  if (!(smt_kinds(s, t) & OF_A_SIDE)) return hash_mix(t);
  if (smt_op(s, t) == OP_VAR) return smt_var_info(s, t)->origin;
  uint64_t below = 0;
  for (uint32_t i = 0; depth && i < smt_arity(s, t); i++)
    below += outline(s, smt_arg(s, t, i), depth - 1);
  return hash_add(smt_op(s, t), below);
}

/* Age alone would give one computation another shape on each side, which hides its choices' counterparts. */
bool float_out_of_order(Smt *s, Term a, Term b) {
  a = float_magnitude(s, a);
  b = float_magnitude(s, b);
  if (smt_is_const(s, a) != smt_is_const(s, b)) return smt_is_const(s, a);
  if (!((smt_kinds(s, a) | smt_kinds(s, b)) & OF_A_SIDE)) return a > b;
  uint64_t left = outline(s, a, OUTLINE_DEPTH), right = outline(s, b, OUTLINE_DEPTH);
  return left != right ? left > right : a > b;
}

Term float_make(Smt *s, FloatOp op, Term a, Term b, Term c) {
  return smt_make(s, OP_FLOAT, float_result_width(op), float_aux(op), a, b, c);
}

Term float_with_nan(Smt *s, FloatFormat f, Term a, Term nan, Term keep) {
  return float_make(s, (FloatOp){.kind = FLOAT_WITH_NAN, .format = f}, a, nan, keep);
}

Term float_with_zero(Smt *s, FloatFormat f, Term a, Term sign) {
  return float_make(s, (FloatOp){.kind = FLOAT_WITH_ZERO, .format = f}, a, sign, NO_TERM);
}

/* How far loosen() looks through selections and sign changes. */
enum { LOOSEN_DEPTH = 5 };

static Term loosen(Smt *s, FloatFormat f, Term a, bool zeros, int depth) {
  if (!depth || smt_is_const(s, a)) return a;
  Term base = float_base(s, a), inner = base;
  if (smt_op(s, base) == OP_ITE)
    inner = smt_ite(s, smt_arg(s, base, 0), loosen(s, f, smt_arg(s, base, 1), zeros, depth - 1),
                    loosen(s, f, smt_arg(s, base, 2), zeros, depth - 1));
  else if (float_core(s, f, base, FLOAT_WITH_NAN) || (zeros && float_core(s, f, base, FLOAT_WITH_ZERO)))
    inner = loosen(s, f, smt_arg(s, base, 0), zeros, depth - 1);
  return inner == base ? a : float_rebase(s, a, inner);
}

Term float_any_nan(Smt *s, FloatFormat f, Term a) { return loosen(s, f, a, false, LOOSEN_DEPTH); }
Term float_any_zero(Smt *s, FloatFormat f, Term a) { return loosen(s, f, a, true, LOOSEN_DEPTH); }

Term float_compute(Smt *s, FloatOp op, Term a, Term b, Term c) {
  op = float_op(float_aux(op));
  if (op.kind == FLOAT_TO_INT) return float_make(s, op, float_any_zero(s, op.from, a), NO_TERM, NO_TERM);
  if (!float_takes_int(op)) a = float_any_nan(s, op.from, a);
  if (b && op.kind != FLOAT_SCALE) b = float_any_nan(s, op.from, b);
  if (c) c = float_any_nan(s, op.from, c);
  return float_any_nan(s, op.format, float_make(s, op, a, b, c));
}

Term float_binary(Smt *s, FloatKind kind, FloatFormat f, Term a, Term b) {
  return float_compute(s, (FloatOp){.kind = kind, .format = f}, a, b, NO_TERM);
}

Term float_convert(Smt *s, FloatFormat to, FloatFormat from, Term a) {
  return float_compute(s, (FloatOp){.kind = FLOAT_CONVERT, .format = to, .from = from}, a, NO_TERM, NO_TERM);
}

Term float_round(Smt *s, FloatFormat f, Rounding rounding, Term a) {
  return float_compute(s, (FloatOp){.kind = FLOAT_ROUND, .format = f, .rounding = rounding}, a, NO_TERM, NO_TERM);
}
