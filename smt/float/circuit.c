/* The operations as circuits. Each takes its operands apart, computes enough digits of the exact result, and leaves
 * the rest to one rounder. */
#include "smt/float/build.h"
#include "smt/float/special.h"
#include "support/util.h"

/* digits * 2^(exponent - width of digits + 1): the exponent is that of the highest digit, be it 0 or 1.
 * The lowest digit of an inexact result is set, and lies at least two places below the last that can be kept. */
typedef struct {
  Term sign, exponent, digits;
} Real;

typedef struct {
  Smt *s;
  FloatOp op;
  uint32_t exponent_width; /* of a Real; no sum of exponents overflows it */
} FloatCircuit;

static uint32_t bit_length(uint32_t n) { return 32 - (uint32_t)__builtin_clz(n | 1); }
static Term number(const FloatCircuit *c, int64_t value) { return smt_const_signed(c->s, c->exponent_width, value); }
static Term pad(Smt *s, Term a, uint32_t width) {
  return width > smt_width(s, a) ? smt_concat(s, a, smt_zero(s, width - smt_width(s, a))) : a;
}

/* The highest digits, with the lowest of them set if any beyond is. */
static Term shorten(Smt *s, Term digits, uint32_t width) {
  uint32_t old = smt_width(s, digits);
  if (old <= width) return pad(s, digits, width);
  return smt_concat(s, smt_extract(s, digits, old - width + 1, width - 1),
                    smt_is_nonzero(s, smt_trunc(s, digits, old - width + 1)));
}

/* Shifts right by an unsigned amount, gathering what falls off into the lowest digit. */
static Term shift_sticky(Smt *s, Term digits, Term amount) {
  uint32_t width = smt_width(s, digits), amount_width = smt_width(s, amount);
  uint32_t steps = min_u32(bit_length(width - 1), amount_width);
  Term beyond = steps < amount_width ? smt_is_nonzero(s, smt_extract(s, amount, steps, amount_width - steps))
                                     : smt_bool(s, false);
  for (uint32_t i = 0; i < steps; i++)
    digits = smt_ite(s, smt_or(s, beyond, smt_bit(s, amount, i)),
                     shorten(s, smt_zext(s, digits, width + (1u << i)), width), digits);
  return digits;
}

static Real normalize(const FloatCircuit *c, Real x) {
  Smt *s = c->s;
  uint32_t width = smt_width(s, x.digits);
  Term count = smt_bool(s, false);
  for (uint32_t step = 1u << bit_length(width - 1) >> 1; step && step < width; step /= 2) {
    Term empty = smt_is_zero(s, smt_extract(s, x.digits, width - step, step));
    x.digits = smt_ite(s, empty, pad(s, smt_trunc(s, x.digits, width - step), width), x.digits);
    count = smt_concat(s, count, empty);
  }
  x.exponent = smt_sub(s, x.exponent, smt_zext(s, count, c->exponent_width));
  return x;
}

static Real unpack(const FloatCircuit *c, Term a) {
  Smt *s = c->s;
  FloatFormat f = c->op.from;
  Term field = float_exponent(s, f, a), normal = smt_is_nonzero(s, field);
  field = smt_or(s, field, smt_zext(s, smt_not(s, normal), f.exponent));
  return (Real){smt_sign(s, a), smt_sub(s, smt_zext(s, field, c->exponent_width), number(c, format_bias(f))),
                smt_concat(s, normal, float_fraction(s, f, a))};
}

static Term rounds_outward(const FloatCircuit *c, Term sign) {
  if (c->op.rounding == ROUND_DOWN) return sign;
  return c->op.rounding == ROUND_UP ? smt_not(c->s, sign) : smt_bool(c->s, false);
}

static Term rounds_up(const FloatCircuit *c, Term sign, Term odd, Term half, Term more) {
  Smt *s = c->s;
  if (c->op.rounding == ROUND_NEAREST_EVEN) return smt_and(s, half, smt_or(s, more, odd));
  if (c->op.rounding == ROUND_NEAREST_AWAY) return half;
  return smt_and(s, rounds_outward(c, sign), smt_or(s, half, more));
}

/* The float that a normalized x rounds to. */
static Term pack(const FloatCircuit *c, Real x) {
  Smt *s = c->s;
  FloatFormat f = c->op.format;
  Term field = smt_add(s, x.exponent, number(c, format_bias(f))), tiny = smt_slt(s, field, number(c, 1));
  Term digits = shift_sticky(s, shorten(s, x.digits, format_precision(f) + 2),
                             smt_ite(s, tiny, smt_sub(s, number(c, 1), field), number(c, 0)));
  Term up = rounds_up(c, x.sign, smt_bit(s, digits, 2), smt_bit(s, digits, 1), smt_bit(s, digits, 0));
  Term size = smt_concat(s, smt_ite(s, tiny, smt_zero(s, f.exponent), smt_trunc(s, field, f.exponent)),
                         smt_extract(s, digits, 2, f.fraction));
  size = smt_add(s, size, smt_zext(s, up, format_width(f) - 1));

  Term infinite = float_magnitude(s, float_infinity(s, f));
  Term largest = smt_sub(s, infinite, smt_const(s, format_width(f) - 1, 1));
  Term overflow =
      c->op.rounding <= ROUND_NEAREST_AWAY ? infinite : smt_ite(s, rounds_outward(c, x.sign), infinite, largest);
  size = smt_ite(s, smt_slt(s, number(c, format_bias(f)), x.exponent), overflow, size);
  return smt_concat(s, x.sign, smt_ite(s, smt_sign(s, x.digits), size, smt_zero(s, format_width(f) - 1)));
}

/* The sum, normalized, of two numbers with equally many digits. `swap` says that y is the larger. */
static Real sum(const FloatCircuit *c, Real x, Real y, Term swap) {
  Smt *s = c->s;
  uint32_t width = smt_width(s, x.digits) + 3;
  Term exponent = smt_ite(s, swap, y.exponent, x.exponent), opposite = smt_xor(s, x.sign, y.sign);
  Term large = smt_zext(s, pad(s, smt_ite(s, swap, y.digits, x.digits), width), width + 1);
  Term small = shift_sticky(s, pad(s, smt_ite(s, swap, x.digits, y.digits), width),
                            smt_sub(s, exponent, smt_ite(s, swap, x.exponent, y.exponent)));
  small = smt_zext(s, small, width + 1);
  Term digits =
      smt_add(s, smt_add(s, large, smt_ite(s, opposite, smt_not(s, small), small)), smt_zext(s, opposite, width + 1));
  Term sign = smt_ite(s, smt_and(s, opposite, smt_is_zero(s, digits)), smt_bool(s, c->op.rounding == ROUND_DOWN),
                      smt_ite(s, swap, y.sign, x.sign));
  return normalize(c, (Real){sign, smt_add(s, exponent, number(c, 1)), digits});
}

static Real product(const FloatCircuit *c, Term a, Term b) {
  Smt *s = c->s;
  Real x = unpack(c, a), y = unpack(c, b);
  uint32_t width = 2 * format_precision(c->op.format);
  return normalize(c, (Real){smt_xor(s, x.sign, y.sign), smt_add(s, smt_add(s, x.exponent, y.exponent), number(c, 1)),
                             smt_mul(s, smt_zext(s, x.digits, width), smt_zext(s, y.digits, width))});
}

static Real fused(const FloatCircuit *c, Term a, Term b, Term addend) {
  Smt *s = c->s;
  Real x = product(c, a, b), y = normalize(c, unpack(c, addend));
  y.digits = pad(s, y.digits, smt_width(s, x.digits));
  Term less =
      smt_ite(s, smt_eq(s, x.exponent, y.exponent), smt_ult(s, x.digits, y.digits), smt_slt(s, x.exponent, y.exponent));
  return sum(c, x, y, smt_and(s, smt_sign(s, y.digits), smt_or(s, smt_not(s, smt_sign(s, x.digits)), less)));
}

/* One step of a long division: takes `part` from `rest` if it fits, and says whether it did. */
static Term take(Smt *s, Term *rest, Term part) {
  uint32_t width = smt_width(s, part);
  Term difference = smt_sub(s, smt_zext(s, *rest, width + 1), smt_zext(s, part, width + 1));
  *rest = smt_ite(s, smt_sign(s, difference), *rest, smt_trunc(s, difference, width));
  return smt_not(s, smt_sign(s, difference));
}

static Term doubled(Smt *s, Term a) { return pad(s, smt_trunc(s, a, smt_width(s, a) - 1), smt_width(s, a)); }

static Real quotient(const FloatCircuit *c, Term a, Term b) {
  Smt *s = c->s;
  Real x = normalize(c, unpack(c, a)), y = normalize(c, unpack(c, b));
  uint32_t precision = format_precision(c->op.format);
  Term rest = smt_zext(s, x.digits, precision + 1), divisor = smt_zext(s, y.digits, precision + 1);
  Term first = take(s, &rest, divisor), digits = first;
  for (uint32_t i = 0; i < precision + 1; i++) {
    rest = doubled(s, rest);
    digits = smt_concat(s, digits, take(s, &rest, divisor));
  }
  digits = smt_concat(s, digits, smt_is_nonzero(s, rest));
  Term exponent = smt_sub(s, smt_sub(s, x.exponent, y.exponent), smt_zext(s, smt_not(s, first), c->exponent_width));
  return (Real){smt_xor(s, x.sign, y.sign), exponent, smt_ite(s, first, digits, doubled(s, digits))};
}

/* For |a| >= |b|. It takes a step for every difference that two exponents can have. */
static Real modulo(const FloatCircuit *c, Term a, Term b) {
  Smt *s = c->s;
  Real x = normalize(c, unpack(c, a)), y = normalize(c, unpack(c, b));
  FloatFormat f = c->op.format;
  uint32_t precision = format_precision(f);
  Term rest = smt_zext(s, x.digits, precision + 1), divisor = smt_zext(s, y.digits, precision + 1);
  Term distance = smt_sub(s, x.exponent, y.exponent), result = NO_TERM;
  for (int32_t i = 0; i <= format_bias(f) - format_least_exponent(f); i++) {
    take(s, &rest, divisor);
    result = i ? smt_ite(s, smt_eq(s, distance, number(c, i)), rest, result) : rest;
    rest = doubled(s, rest);
  }
  return normalize(c, (Real){x.sign, y.exponent, smt_trunc(s, result, precision)});
}

static Real root(const FloatCircuit *c, Term a) {
  Smt *s = c->s;
  Real x = normalize(c, unpack(c, a));
  uint32_t count = format_precision(c->op.format) + 1;
  Term square = pad(s, x.digits, 2 * count);
  square = smt_ite(s, smt_bit(s, x.exponent, 0), square, smt_lshr(s, square, smt_const(s, 2 * count, 1)));
  Term digits = smt_bool(s, false), rest = smt_zero(s, 1);
  for (uint32_t i = 0; i < count; i++) {
    rest = smt_concat(s, smt_trunc(s, rest, i + 1), smt_extract(s, square, 2 * (count - 1 - i), 2));
    digits = smt_concat(s, digits, take(s, &rest, smt_concat(s, digits, smt_const(s, 2, 1))));
  }
  return (Real){x.sign, smt_ashr(s, x.exponent, number(c, 1)),
                smt_concat(s, smt_trunc(s, digits, count), smt_is_nonzero(s, rest))};
}

/* Works on the bits as they stand: a carry out of the fraction raises the exponent. */
static Term integral(const FloatCircuit *c, Term a) {
  Smt *s = c->s;
  FloatFormat f = c->op.format;
  uint32_t width = format_width(f) - 1;
  Term size = float_magnitude(s, a), field = float_exponent(s, f, a), sign = smt_sign(s, a), zero = smt_zero(s, width);
  Term mask = NO_TERM; /* the digits after the point, for sizes from 1 on */
  for (uint32_t i = 0; i < f.fraction; i++) {
    uint32_t limit = min_u32((uint32_t)format_bias(f) + f.fraction - i, (1u << f.exponent) - 1);
    Term after = smt_ult(s, field, smt_const(s, f.exponent, limit));
    mask = mask ? smt_concat(s, after, mask) : after;
  }
  mask = smt_zext(s, mask, width);
  Term lower = smt_lshr(s, mask, smt_const(s, width, 1));
  Term unit = smt_xor(s, mask, smt_not(s, doubled(s, smt_not(s, mask))));
  Term up = rounds_up(c, sign, smt_is_nonzero(s, smt_and(s, size, unit)),
                      smt_is_nonzero(s, smt_and(s, size, smt_xor(s, mask, lower))),
                      smt_is_nonzero(s, smt_and(s, size, lower)));
  Term large =
      smt_ite(s, up, smt_add(s, smt_or(s, size, mask), smt_const(s, width, 1)), smt_and(s, size, smt_not(s, mask)));

  Term one = float_magnitude(s, float_power_of_two(s, f, 0)), half = float_magnitude(s, float_power_of_two(s, f, -1));
  up = rounds_up(c, sign, smt_bool(s, false), smt_ule(s, half, size),
                 smt_and(s, smt_ne(s, size, half), smt_is_nonzero(s, size)));
  return smt_concat(s, sign, smt_ite(s, smt_ult(s, size, one), smt_ite(s, up, one, zero), large));
}

static Term negate_if(Smt *s, Term condition, Term a) { return smt_ite(s, condition, smt_neg(s, a), a); }

static Real from_int(const FloatCircuit *c, Term a) {
  Term sign = c->op.kind == FLOAT_FROM_SIGNED ? smt_sign(c->s, a) : smt_bool(c->s, false);
  return normalize(c, (Real){sign, number(c, c->op.int_width - 1), negate_if(c->s, sign, a)});
}

static Term to_int(const FloatCircuit *c, Term a) {
  Smt *s = c->s;
  Real x = unpack(c, a);
  uint32_t fraction = c->op.format.fraction, width = max_u32(c->op.int_width + fraction, c->exponent_width);
  Term moved = smt_shl(s, smt_zext(s, x.digits, width), smt_zext(s, x.exponent, width));
  Term size = smt_extract(s, moved, fraction, c->op.int_width);
  Term counts = smt_and(s, float_is_finite(s, c->op.format, a), smt_not(s, smt_sign(s, x.exponent)));
  return smt_ite(s, counts, negate_if(s, x.sign, size), smt_zero(s, c->op.int_width));
}

static Term with_nan(Smt *s, FloatFormat f, Term a, Term nan, Term keep) {
  Term fraction = float_fraction(s, f, nan);
  fraction = smt_ite(s, smt_and(s, keep, smt_is_nonzero(s, fraction)), fraction, smt_int_min(s, f.fraction));
  nan = smt_concat(s, smt_sign(s, nan), smt_concat(s, smt_ones(s, f.exponent), fraction));
  return smt_ite(s, float_is_nan(s, f, a), nan, a);
}

/* The result where the special cases do not apply. */
static Term ordinary(const FloatCircuit *c, Term a, Term b, Term addend) {
  Smt *s = c->s;
  Term b_is_larger = c->op.kind <= FLOAT_REM ? smt_ult(s, float_magnitude(s, a), float_magnitude(s, b)) : NO_TERM;
  switch (c->op.kind) {
  case FLOAT_ADD: return pack(c, sum(c, unpack(c, a), unpack(c, b), b_is_larger));
  case FLOAT_MUL: return pack(c, product(c, a, b));
  case FLOAT_DIV: return pack(c, quotient(c, a, b));
  case FLOAT_REM: return smt_ite(s, b_is_larger, a, pack(c, modulo(c, a, b)));
  case FLOAT_FMA: return pack(c, fused(c, a, b, addend));
  case FLOAT_SQRT: return pack(c, root(c, a));
  case FLOAT_ROUND: return integral(c, a);
  case FLOAT_FROM_SIGNED:
  case FLOAT_FROM_UNSIGNED: return pack(c, from_int(c, a));
  default: break;
  }
  Real x = normalize(c, unpack(c, a));
  if (c->op.kind == FLOAT_SCALE) x.exponent = smt_add(s, x.exponent, smt_sext(s, b, c->exponent_width));
  return pack(c, x);
}

static FloatCircuit circuit_for(Smt *s, FloatOp op) {
  uint32_t digits = max_u32(max_u32(op.int_width, 2 * format_precision(op.format) + 4), format_precision(op.from));
  uint32_t width = max_u32(max_u32(op.format.exponent, op.from.exponent), bit_length(digits)) + 3;
  return (FloatCircuit){s, op, op.kind == FLOAT_SCALE ? FLOAT_SCALE_BITS + 1 : width};
}

Term float_split(Smt *s, FloatFormat f, Term a, Term *exponent) {
  FloatCircuit c = circuit_for(s, (FloatOp){.format = f, .from = f});
  Real x = normalize(&c, unpack(&c, a));
  *exponent = smt_resize(s, smt_add(s, x.exponent, number(&c, 1)), FLOAT_SCALE_BITS, true);
  Term field = smt_const_signed(s, f.exponent, format_bias(f) - 1);
  return smt_concat(s, x.sign, smt_concat(s, field, smt_trunc(s, x.digits, f.fraction)));
}

Term float_circuit(Smt *s, uint32_t aux, Term a, Term b, Term c) {
  FloatOp op = float_op(aux);
  FloatFormat f = op.format;
  FloatCircuit circuit = circuit_for(s, op);
  if (op.kind == FLOAT_WITH_NAN) return with_nan(s, f, a, b, c);
  if (op.kind == FLOAT_WITH_ZERO) return float_with_sign(s, a, smt_ite(s, float_is_zero(s, f, a), b, smt_sign(s, a)));
  if (op.kind == FLOAT_TO_INT) return to_int(&circuit, a);
  if (op.kind == FLOAT_REM && f.exponent > FORMAT_SINGLE.exponent) return NO_TERM;
  Special special = float_special(s, op, a, b, c);
  return smt_ite(s, special.applies, special.result, ordinary(&circuit, a, b, c));
}
