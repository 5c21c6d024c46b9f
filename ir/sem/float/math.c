/* The number that each operation computes. */
#include "ir/sem/float/choices.h"
#include "ir/sem/float/exceptions.h"
#include "ir/sem/float/fast_math.h"
#include "ir/sem/float/library.h"
#include "ir/sem/float/rounding.h"
#include "ir/sem/undef.h"
#include "support/util.h"

static Term rounded(Calc *c, FloatKind kind, Term a, Term b, Term addend) {
  return rounding_compute(c, (FloatOp){.kind = kind, .format = c->format, .from = c->from}, a, b, addend);
}

/* LangRef, 'llvm.fmuladd': fused or not, as it pleases. */
static Term multiply_add(Calc *c) {
  Term fused = rounded(c, FLOAT_FMA, c->args[0], c->args[1], c->args[2]);
  Term apart = rounded(c, FLOAT_ADD, rounded(c, FLOAT_MUL, c->args[0], c->args[1], NO_TERM), c->args[2], NO_TERM);
  if (fused != apart) c->unfused = choose_bit(c, fused, "fusion");
  return smt_ite(c->s, c->unfused, apart, fused);
}

Term math_integral(Calc *c) {
  uint32_t variant = c->call->variant;
  if (!(variant & MATH_BY_MODE)) return float_round(c->s, c->from, variant >> MATH_ROUNDING_SHIFT, c->args[0]);
  return rounding_compute(c, (FloatOp){.kind = FLOAT_ROUND, .format = c->from}, c->args[0], NO_TERM, NO_TERM);
}

/* Of two numbers that are no NaNs. Widened ones are compared as they were before. */
static Term precedes(Smt *s, FloatFormat f, Term a, Term b) {
  Term conversion = float_core(s, f, smt_is_const(s, a) ? b : a, FLOAT_CONVERT);
  FloatFormat from = conversion ? float_op(smt_aux(s, conversion)).from : f;
  if (!conversion || !format_contains(f, from)) return float_precedes(s, a, b);
  Term left = float_narrowed(s, from, f, a), right = float_narrowed(s, from, f, b);
  return left && right ? float_precedes(s, left, right) : float_precedes(s, a, b);
}

/* LangRef, 'llvm.minimum': a NaN wins. 'llvm.minimumnum': a NaN loses. 'llvm.minnum': a quiet NaN loses, and a
 * signalling one wins unless it is taken for a quiet one. In all, -0 is less than +0.
 * minnum has been read in several ways on those last two points, and passes still differ. */
static Term extremum(Calc *c) {
  Smt *s = c->s;
  FloatFormat f = c->format;
  bool swap = float_out_of_order(s, c->args[0], c->args[1]);
  Term a = c->args[swap], b = c->args[!swap];
  Term ordered = precedes(s, f, a, b), first = c->call->variant & MATH_MAX ? smt_not(s, ordered) : ordered;
  bool nans = !(c->flags & FLAG_NNAN);
  if (nans && c->op != MATH_MINIMUM)
    first = smt_or(s, float_is_nan(s, f, b), smt_and(s, smt_not(s, float_is_nan(s, f, a)), first));
  Term result = smt_ite(s, first, a, b);
  if (nans && c->op == MATH_MINIMUM) return smt_ite(s, float_unordered(s, f, a, b), float_nan(s, f), result);
  if (c->op != MATH_MINNUM) return result;
  Term zeros = smt_and(s, smt_and(s, float_is_zero(s, f, a), float_is_zero(s, f, b)), smt_ne(s, a, b));
  if (c->either_zero) {
    exec_approximate_if(c->x, float_is_zero(s, f, result), "the sign of a zero from fmin or fmax");
    if (!smt_is_false(s, zeros))
      result = smt_ite(s, zeros, float_with_sign(s, result, choose_bit(c, result, "either zero")), result);
  } else if (!(c->flags & FLAG_NSZ)) {
    calc_approximate_if(c, zeros, "minnum or maxnum of two zeros");
  }
  if (c->flags & FLAG_NNAN) return result;
  Term signals = smt_or(s, calc_is_signalling(c, 0), calc_is_signalling(c, 1));
  if (smt_is_false(s, signals)) return result;
  calc_approximate_if(c, signals, "minnum or maxnum of a signalling NaN");
  return smt_ite(s, smt_and(s, signals, choose_bit(c, result, "signalling NaN")), float_nan(s, f), result);
}

/* A result that may be a number though an operand is a NaN passes on that operand's payload only when it is not. */
static Term guarding_payloads(Calc *c, Term number) {
  Payloads *payloads = &c->outcome.payloads;
  for (uint32_t i = 0; i < payloads->count; i++)
    payloads->items[i].present = smt_and(c->s, payloads->items[i].present, float_is_nan(c->s, c->format, number));
  return number;
}

/* The exponent of a finite number other than 0, with FLOAT_SCALE_BITS. */
static Term binary_exponent(Calc *c) {
  Term exponent;
  float_split(c->s, c->from, c->args[0], &exponent);
  return smt_sub(c->s, exponent, smt_const(c->s, FLOAT_SCALE_BITS, 1));
}

static Term from_int(Calc *c, Term a, bool sign) {
  FloatOp op = {sign ? FLOAT_FROM_SIGNED : FLOAT_FROM_UNSIGNED, c->format, .int_width = smt_width(c->s, a)};
  return rounding_compute(c, op, a, NO_TERM, NO_TERM);
}

static Term logb_number(Calc *c) {
  Smt *s = c->s;
  Term a = c->args[0];
  Term finite = smt_ite(s, float_is_zero(s, c->from, a), float_neg(s, float_infinity(s, c->format)),
                        from_int(c, binary_exponent(c), true));
  return smt_ite(s, float_is_finite(s, c->from, a), finite, float_abs(s, a));
}

static Term positive_difference(Calc *c) {
  Smt *s = c->s;
  Term a = c->args[0], b = c->args[1];
  return smt_ite(s, smt_or(s, float_unordered(s, c->from, a, b), float_less(s, c->from, b, a)),
                 rounded(c, FLOAT_ADD, a, float_neg(s, b), NO_TERM), smt_zero(s, format_width(c->format)));
}

static bool is_literal_undef(const Calc *c, uint32_t i) {
  const Operand *operand = c->call->operands[i];
  return operand && operand->kind != OPERAND_REGISTER && smt_op(c->s, c->args[i]) == OP_VAR &&
         smt_kinds(c->s, c->args[i]) & VAR_ANY_UNDEF;
}

static Term float_number(Calc *c) {
  Smt *s = c->s;
  Term a = c->args[0], b = c->args[1];
  if (c->op <= MATH_DIV && is_literal_undef(c, 0) && is_literal_undef(c, 1)) return a; /* b may be neutral */
  switch (c->op) {
  case MATH_ADD: return rounded(c, FLOAT_ADD, a, b, NO_TERM);
  case MATH_SUB: return rounded(c, FLOAT_ADD, a, float_neg(s, b), NO_TERM);
  case MATH_MUL: return rounded(c, FLOAT_MUL, a, b, NO_TERM);
  case MATH_DIV: return rounded(c, FLOAT_DIV, a, choose_operand_zero(c, b), NO_TERM);
  case MATH_REM: return float_binary(s, FLOAT_REM, c->format, a, b);
  case MATH_FMA: return rounded(c, FLOAT_FMA, a, b, c->args[2]);
  case MATH_MULADD: return multiply_add(c);
  case MATH_SQRT: return rounded(c, FLOAT_SQRT, a, NO_TERM, NO_TERM);
  case MATH_LDEXP: return rounded(c, FLOAT_SCALE, a, library_scale_amount(s, b, true), NO_TERM);
  case MATH_CONVERT:
    if (format_contains(c->format, c->from)) return float_convert(s, c->format, c->from, a);
    return rounded(c, FLOAT_CONVERT, a, NO_TERM, NO_TERM);
  case MATH_FDIM: return positive_difference(c);
  case MATH_ROUND: return math_integral(c);
  case MATH_CANONICALIZE: return a;
  case MATH_LOGB: return logb_number(c);
  case MATH_MINIMUM: return extremum(c);
  case MATH_MINNUM:
  case MATH_MINIMUMNUM: return guarding_payloads(c, extremum(c));
  case MATH_FROM_INT:
    if (c->flags & FLAG_NNEG) c->poison = smt_or(s, c->poison, smt_sign(s, a));
    return from_int(c, a, c->call->variant & MATH_SIGNED);
  case MATH_POW:
  case MATH_POWI:
  case MATH_HYPOT: return guarding_payloads(c, library_number(c));
  default: return library_number(c);
  }
}

static uint32_t predicate_of(const Inst *inst) {
  static const char *const names[] = {"oeq", "ogt", "oge", "olt", "ole", "one", "ord",
                                      "uno", "ueq", "ugt", "uge", "ult", "ule", "une"};
  for (uint32_t i = 0; inst->call && i < COUNT_OF(names); i++)
    if (float_metadata(inst, names[i])) return i + 1;
  return inst->predicate;
}

/* LangRef, 'fcmp'. Every predicate is built from the same few terms, so that inverse ones are plainly inverse. */
static Term compare(Smt *s, FloatFormat f, uint32_t predicate, Term a, Term b) { // NOLINT(misc-no-recursion)
  if (predicate & FCMP_UNORDERED) return smt_not(s, compare(s, f, ~predicate & 15, a, b));
  if (predicate == FCMP_EQUAL) return float_equal(s, f, a, b);
  if (predicate == FCMP_LESS) return float_less(s, f, a, b);
  if (predicate == FCMP_GREATER) return float_less(s, f, b, a);
  if (!predicate) return smt_bool(s, false);
  return smt_and(s, smt_not(s, float_unordered(s, f, a, b)), smt_not(s, compare(s, f, ~predicate & 7, a, b)));
}

static Term truncated(Calc *c, Term a) {
  FloatOp op = {.kind = FLOAT_TO_INT, .format = c->from, .int_width = c->call->result->bits};
  return float_compute(c->s, op, a, NO_TERM, NO_TERM);
}

/* LangRef, 'llvm.fptosi.sat': 0 for a NaN, and otherwise the nearest integer that the type has. */
static Term saturated(Calc *c, bool sign) {
  Smt *s = c->s;
  uint32_t width = c->call->result->bits;
  Term a = c->args[0], least = sign ? smt_int_min(s, width) : smt_zero(s, width);
  Term limit =
      smt_ite(s, float_is_nan(s, c->from, a), smt_zero(s, width), smt_ite(s, smt_sign(s, a), least, smt_not(s, least)));
  return smt_ite(s, float_fits_int(s, c->from, a, width, sign), truncated(c, a), limit);
}

/* LangRef, 'llvm.lround': any value at all if the result does not fit. */
static Term rounded_to_int(Calc *c) {
  Smt *s = c->s;
  uint32_t width = c->call->result->bits;
  Term a = math_integral(c), fits = float_fits_int(s, c->from, a, width, true);
  if (smt_is_true(s, fits)) return truncated(c, a);
  return smt_ite(s, fits, truncated(c, a), exec_choose(c->x, width, "integer out of range"));
}

/* C leaves the results for 0, infinity and NaN to the library. */
static Term ilogb_bits(Calc *c) {
  Smt *s = c->s;
  uint32_t width = c->call->result->bits;
  Term a = c->args[0], zero = float_is_zero(s, c->from, a);
  Term special = smt_or(s, zero, smt_not(s, float_is_finite(s, c->from, a)));
  exec_approximate_if(c->x, special, "ilogb of zero, infinity or NaN");
  Term other = exec_shared(c->x, "ilogb", width, HINT_INT, zero, float_is_nan(s, c->from, a), NO_TERM);
  return smt_ite(s, special, other, smt_resize(s, binary_exponent(c), width, true));
}

static Term int_bits(Calc *c) {
  Smt *s = c->s;
  bool sign = c->call->variant & MATH_SIGNED;
  switch (c->op) {
  case MATH_COMPARE: return compare(s, c->from, predicate_of(c->call->inst), c->args[0], c->args[1]);
  case MATH_TO_INT: /* LangRef, 'fptosi'. Poison: the integer part does not fit. */
    c->poison = smt_or(s, c->poison, smt_not(s, float_fits_int(s, c->from, c->args[0], c->call->result->bits, sign)));
    return truncated(c, c->args[0]);
  case MATH_TO_INT_SAT: return saturated(c, sign);
  case MATH_ROUND_TO_INT: return rounded_to_int(c);
  default: return ilogb_bits(c);
  }
}

static Lane compute_lane(Exec *x, const MathCall *call) {
  if ((call->variant & MATH_OP_MASK) >= MATH_NEG) return calc_on_bits(x, call);
  Calc c = calc_begin(x, call);
  rounding_check_mode(&c);
  Term poison = c.poison, result = c.op >= MATH_COMPARE ? int_bits(&c) : float_number(&c);
  Lane lane = c.op >= MATH_COMPARE ? calc_int_result(&c, result) : calc_float_result(&c, result);
  if (c.op == MATH_COMPARE) fast_math_compare(&c, result);
  exceptions_raise(&c, result, poison);
  return lane;
}

/* An undef in one lane does not make another lane's choices undef. */
Lane math_lane(Exec *x, const MathCall *call) {
  bool in_any_lane = x->now->undef_operands;
  x->now->undef_operands &= undef_in_lanes(x->smt, call->lanes, call->count);
  Lane result = compute_lane(x, call);
  x->now->undef_operands = in_any_lane;
  return result;
}

/* C11 7.12.1: EDOM for a domain error; ERANGE for a pole, an overflow, and in some libraries an underflow. Passes take
 * nnan to rule out the first and ninf the others, and take only a result of zero for an underflow. */
Errors math_errors(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  Smt *s = x->smt;
  MathOp op = variant & MATH_OP_MASK;
  Term never = smt_bool(s, false);
  Errors errors = {never, never, never, NO_TERM};
  if ((!math_rounds(op) && op != MATH_REM && op != MATH_LOGB && op < MATH_ROUND_TO_INT) || op > MATH_ILOGB)
    return errors;
  MathCall lane = math_call(call, args, variant, 0);
  Calc c = calc_begin(x, &lane);
  FloatFormat f = c.from;
  errors.disregarded = c.poison; /* which may be any operand */
  Term ordered = smt_bool(s, true), finite = ordered, nonzero = smt_not(s, float_is_zero(s, f, c.args[0]));
  for (uint32_t i = 0; i < lane.count && lane.types[i]->kind == TYPE_FLOAT; i++) {
    ordered = smt_and(s, ordered, smt_not(s, float_is_nan(s, f, c.args[i])));
    finite = smt_and(s, finite, float_is_finite(s, f, c.args[i]));
  }
  if (op >= MATH_ROUND_TO_INT) {
    Term fits = op == MATH_ILOGB ? smt_and(s, finite, nonzero)
                                 : float_fits_int(s, f, math_integral(&c), call->type->bits, true);
    return (Errors){smt_not(s, fits), never, errors.disregarded, NO_TERM};
  }
  Term result = float_number(&c);
  errors.key = fast_math_key(x, c.format, result);
  Term invalid = smt_and(s, ordered, float_is_nan(s, f, result));
  if (c.flags & FLAG_NNAN)
    errors.disregarded = smt_or(s, errors.disregarded, invalid);
  else
    errors.domain = invalid;
  if (op == MATH_SQRT || op == MATH_REM) return errors;

  bool underflows = op == MATH_FMA || op == MATH_LDEXP || (op >= MATH_POW && op <= MATH_ATAN2) ||
                    (op >= MATH_EXP && op <= MATH_EXP10);
  Term vanishes = underflows ? smt_and(s, nonzero, float_is_zero(s, f, result)) : never;
  Term out_of_range = smt_and(s, finite, smt_or(s, float_is_infinite(s, f, result), vanishes));
  if (underflows) errors.disregarded = smt_or(s, errors.disregarded, float_is_denormal(s, f, result));
  if (c.flags & FLAG_NINF)
    errors.disregarded = smt_or(s, errors.disregarded, out_of_range);
  else
    errors.range = out_of_range;
  return errors;
}
