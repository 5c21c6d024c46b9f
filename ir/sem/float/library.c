#include "ir/sem/float/library.h"

#include <float.h>
#include <math.h>

#include "ir/sem/float/choices.h"
#include "ir/sem/float/rounding.h"
#include "support/util.h"

#define MOST DBL_MAX

typedef struct {
  const char *name;
  double (*host)(double);
  enum { NEITHER, ODD, EVEN } symmetry;
  double first, last, least, most;
} Function1;

/* As LLVM folds them. */
static double power_of_2(double a) { return pow(2, a); }
static double power_of_10(double a) { return pow(10, a); }

/* The operand is first brought into [-1/2, 1/2], which is exact. */
static double sine_of_half_turns(double a) {
  a = remainder(a, 2);
  return sin(M_PI * (fabs(a) > 0.5 ? copysign(1, a) - a : a));
}
static double cosine_of_half_turns(double a) { return sine_of_half_turns(0.5 - fabs(remainder(a, 2))); }

static const Function1 functions[] = {
#define FUNCTION(id, host, ...) [MATH_##id] = {#id, host, __VA_ARGS__},
#include "ir/sem/float/functions.def"
#undef FUNCTION
};

static Term constant(Smt *s, FloatFormat f, double value) {
  if (fabs(value) != MOST) return float_from_double(s, f, value);
  return float_with_sign(s, smt_sub(s, float_infinity(s, f), smt_const(s, format_width(f), 1)), smt_bool(s, value < 0));
}

static bool is_constant(Smt *s, FloatFormat f, Term a, double value) { return a == constant(s, f, value); }

/* A result under construction: the special cases so far, and the value for all others. */
typedef struct {
  Calc *c;
  FloatFormat f;
  Term value, inexact;
  bool folded;
} PartialResult;

static PartialResult folded(Calc *c, FloatFormat f, double value) {
  return (PartialResult){c, f, float_from_double(c->s, f, value), smt_bool(c->s, true), true};
}

static void except(PartialResult *r, Term condition, Term value) {
  Smt *s = r->c->s;
  r->value = smt_ite(s, condition, value, r->value);
  r->inexact = smt_and(s, r->inexact, smt_not(s, condition));
}

static Term done(const PartialResult *r) {
  if (r->folded && r->c->x->world->modes.floats >= FLOATS_SAMPLED) {
    r->c->by_host = !smt_is_false(r->c->s, r->inexact);
    return r->value;
  }
  /* A replay has the host's values, where there are any. */
  bool made_up = r->c->x->world->modes.replay && !r->folded;
  (made_up ? calc_approximate_if : calc_approximate_source_if)(r->c, r->inexact,
                                                               "the rounding of a maths library function");
  return r->value;
}

/* A value from `least` to `most` that depends on the name and the operands alone. */
static PartialResult unknown(Calc *c, FloatFormat f, const char *name, Term a, Term b, double least, double most) {
  Smt *s = c->s;
  Term mode = NO_TERM;
  if (rounding_is_unusual(c)) { /* these two sums tell the modes apart */
    FloatOp add = {.kind = FLOAT_ADD, .format = FORMAT_HALF};
    mode =
        smt_concat(s, rounding_compute(c, add, constant(s, FORMAT_HALF, 2048), constant(s, FORMAT_HALF, 1), NO_TERM),
                   rounding_compute(c, add, constant(s, FORMAT_HALF, -2048), constant(s, FORMAT_HALF, -1.5), NO_TERM));
    mode = smt_concat(s, mode,
                      rounding_compute(c, add, constant(s, FORMAT_HALF, 2048), constant(s, FORMAT_HALF, 0.5), NO_TERM));
    mode = smt_concat(s, mode, rounding_target_mode(c));
  }
  name = arena_printf(c->x->arena, "%s, %u digits%s", name, format_precision(f), mode ? ", by mode" : "");
  Term value = exec_shared(c->x, name, format_width(f), HINT_FLOAT, a, b ? b : mode, b ? mode : NO_TERM);
  Term low = constant(s, f, least), high = constant(s, f, most);
  Term outside = smt_or(s, float_precedes(s, value, low), float_precedes(s, high, value));
  return (PartialResult){c, f, smt_ite(s, outside, constant(s, f, 1), value), smt_bool(s, true), false};
}

/* Passes fold constants with the host's library, in double precision. That is one library among others, so both sides
 * may use it. */
static bool host_can_fold(const Calc *c, FloatFormat f, Term a, double *value) {
  return format_contains(FORMAT_DOUBLE, f) && !rounding_is_unusual(c) && float_get_double(c->s, f, a, value);
}

Term library_scale_amount(Smt *s, Term n, bool sign) {
  uint32_t width = max_u32(smt_width(s, n) + !sign, FLOAT_SCALE_BITS);
  n = smt_resize(s, n, width, sign);
  Term low = smt_trunc(s, n, FLOAT_SCALE_BITS);
  Term limit = smt_ite(s, smt_sign(s, n), smt_int_min(s, FLOAT_SCALE_BITS), smt_int_max(s, FLOAT_SCALE_BITS));
  return smt_ite(s, smt_eq(s, smt_sext(s, low, width), n), low, limit);
}

/* 2 to the power of a converted integer, which is exact; or NO_TERM. A conversion that rounds is far out of range. */
static Term exact_power_of_2(Smt *s, FloatFormat f, Term a) {
  bool sign = float_core(s, f, a, FLOAT_FROM_SIGNED) == a;
  if (!sign && float_core(s, f, a, FLOAT_FROM_UNSIGNED) != a) return NO_TERM;
  return float_compute(s, (FloatOp){.kind = FLOAT_SCALE, .format = f}, constant(s, f, 1),
                       library_scale_amount(s, smt_arg(s, a, 0), sign), NO_TERM);
}

/* Annex F fixes the results at these points wherever they are such points themselves. */
static bool is_landmark(double a) { return a == 0 || fabs(a) == 1 || isinf(a); }

static Term unary(Calc *c, FloatFormat f, MathOp op, Term operand) {
  Smt *s = c->s;
  const Function1 *fn = &functions[op];
  Term exact = op == MATH_EXP2 && !rounding_is_unusual(c) ? exact_power_of_2(s, f, operand) : NO_TERM;
  if (exact) return exact;
  Term a = fn->symmetry ? float_abs(s, operand) : operand;
  /* Rounding upwards or downwards is not symmetric. */
  Term sign = fn->symmetry == ODD && rounding_is_unusual(c) ? smt_sign(s, operand) : NO_TERM;
  double value;
  PartialResult r = host_can_fold(c, f, a, &value) ? folded(c, f, fn->host(value))
                                                   : unknown(c, f, fn->name, a, sign, fn->least, fn->most);
  const double landmarks[] = {0, 1, INFINITY, -0.0, -1, -INFINITY};
  for (uint32_t i = 0; i < (fn->symmetry ? 3 : 6); i++)
    if (is_landmark(fn->host(landmarks[i])))
      except(&r, smt_eq(s, a, constant(s, f, landmarks[i])), constant(s, f, fn->host(landmarks[i])));
  Term outside =
      smt_or(s, float_less(s, f, a, constant(s, f, fn->first)), float_less(s, f, constant(s, f, fn->last), a));
  except(&r, smt_or(s, outside, float_is_nan(s, f, a)), float_nan(s, f));
  Term result = done(&r);
  return fn->symmetry == ODD ? float_with_sign(s, result, smt_xor(s, smt_sign(s, result), smt_sign(s, operand)))
                             : result;
}

Term library_in_format(Calc *c, FloatFormat f, Term a) { return unary(c, f, c->op, a); }

/* The powers that LLVM takes to be correctly rounded, or NO_TERM. */
static Term plain_power(Calc *c, Term a, double exponent) {
  Smt *s = c->s;
  FloatFormat f = c->format;
  if (exponent == 1) return a;
  if (rounding_is_unusual(c)) return NO_TERM;
  if (exponent == 2) return float_binary(s, FLOAT_MUL, f, a, a);
  if (exponent == -1) return float_binary(s, FLOAT_DIV, f, constant(s, f, 1), a);
  if (exponent != 0.5) return NO_TERM;
  Term root = float_compute(s, (FloatOp){.kind = FLOAT_SQRT, .format = f}, a, NO_TERM, NO_TERM);
  return smt_ite(s, float_is_infinite(s, f, a), float_infinity(s, f), float_abs(s, root));
}

/* pow(10, b) is exp10(b), and pow(2^n, b) is exp2(n * b) where that product is exact; or NO_TERM. */
static Term plain_base(Calc *c, Term a, Term b) {
  Smt *s = c->s;
  FloatFormat f = c->format;
  int32_t n;
  if (is_constant(s, f, a, 10)) return unary(c, f, MATH_EXP10, b);
  if (!float_get_power_of_two(s, f, a, &n) || smt_is_true(s, smt_sign(s, a))) return NO_TERM;
  if (__builtin_popcount((uint32_t)(n < 0 ? -n : n)) != 1) return NO_TERM;
  return unary(c, f, MATH_EXP2, float_binary(s, FLOAT_MUL, f, b, constant(s, f, n)));
}

/* C11 F.10.4.4. powi is the same but for its rounding. */
static Term power(Calc *c) {
  Smt *s = c->s;
  FloatFormat f = c->format;
  bool by_int = c->op == MATH_POWI;
  Term a = choose_operand_zero(c, c->args[0]), b = c->args[1], size = float_abs(s, a), one = constant(s, f, 1);
  int64_t count = 0;
  double x, y = 0;
  bool known = by_int ? smt_get_i64(s, b, &count) : float_get_double(s, f, b, &y);
  if (by_int) y = (double)count;
  bool folds = known && host_can_fold(c, f, size, &x);
  Term plain = known ? plain_power(c, a, y) : NO_TERM;
  if (!plain && !by_int && !folds) plain = plain_base(c, a, b);
  if (plain) return plain;

  /* LangRef, 'llvm.powi': the order of its multiplications is not defined, so two calls need not agree. */
  Term how = by_int && !folds ? smt_concat(s, choose_bit(c, size, "order of multiplications"), b) : b;
  PartialResult r = folds ? folded(c, f, pow(x, y)) : unknown(c, f, by_int ? "POWI" : "POW", size, how, 0, INFINITY);
  Term no = smt_bool(s, false), endless = by_int ? no : float_is_infinite(s, f, b);
  Term whole = by_int ? smt_not(s, no) : float_equal(s, f, b, float_round(s, f, ROUND_TO_ZERO, b));
  FloatOp lowest_bit = {.kind = FLOAT_TO_INT, .format = f, .int_width = 1};
  Term odd = by_int ? smt_bit(s, b, 0) : smt_and(s, whole, float_compute(s, lowest_bit, b, NO_TERM, NO_TERM));
  Term extreme = smt_or(s, float_is_zero(s, f, a), float_is_infinite(s, f, a));
  Term grows = smt_xor(s, float_less(s, f, one, size), smt_sign(s, b));
  except(&r, smt_or(s, extreme, endless), smt_ite(s, grows, float_infinity(s, f), constant(s, f, 0)));
  except(&r, smt_eq(s, size, one), one);
  r.value = float_with_sign(s, r.value, smt_and(s, smt_sign(s, a), odd));
  Term invalid = smt_and(s, smt_sign(s, a), smt_not(s, smt_or(s, extreme, whole)));
  except(&r, smt_or(s, invalid, by_int ? float_is_nan(s, f, a) : float_unordered(s, f, a, b)), float_nan(s, f));
  except(&r, smt_or(s, smt_eq(s, a, one), by_int ? smt_is_zero(s, b) : float_is_zero(s, f, b)), one);
  Term signals = smt_or(s, calc_is_signalling(c, 0), calc_is_signalling(c, 1));
  calc_approximate_if(c, signals, "a power with a signalling NaN");
  return done(&r);
}

/* C11 F.10.1.4 */
static Term angle(Calc *c) {
  Smt *s = c->s;
  FloatFormat f = c->format;
  Term a = choose_operand_zero(c, c->args[0]), b = choose_operand_zero(c, c->args[1]), size = float_abs(s, a);
  double x, y;
  PartialResult r = host_can_fold(c, f, size, &y) && host_can_fold(c, f, b, &x) ? folded(c, f, atan2(y, x))
                                                                                : unknown(c, f, "ATAN2", size, b, 0, 4);
  except(&r, smt_and(s, float_is_zero(s, f, a), smt_not(s, smt_sign(s, b))), constant(s, f, 0));
  except(&r, float_unordered(s, f, a, b), float_nan(s, f));
  return float_with_sign(s, done(&r), smt_sign(s, a));
}

/* C11 F.10.4.3 */
static Term hypotenuse(Calc *c) {
  Smt *s = c->s;
  FloatFormat f = c->format;
  Term a = float_abs(s, c->args[0]), b = float_abs(s, c->args[1]), ordered = smt_ult(s, a, b);
  PartialResult r = unknown(c, f, "HYPOT", smt_ite(s, ordered, a, b), smt_ite(s, ordered, b, a), 0, INFINITY);
  except(&r, float_unordered(s, f, a, b), float_nan(s, f));
  except(&r, smt_or(s, float_is_infinite(s, f, a), float_is_infinite(s, f, b)), float_infinity(s, f));
  except(&r, float_is_zero(s, f, a), b);
  except(&r, float_is_zero(s, f, b), a);
  return done(&r);
}

double library_on_host(MathOp op, double a, double b) {
  switch (op) {
  case MATH_POW:
  case MATH_POWI: return pow(a, b);
  case MATH_ATAN2: return atan2(a, b);
  case MATH_HYPOT: return hypot(a, b);
  default: return functions[op].host(a);
  }
}

Term library_number(Calc *c) {
  switch (c->op) {
  case MATH_POW:
  case MATH_POWI: return power(c);
  case MATH_ATAN2: return angle(c);
  case MATH_HYPOT: return hypotenuse(c);
  default: return unary(c, c->format, c->op, c->args[0]);
  }
}
