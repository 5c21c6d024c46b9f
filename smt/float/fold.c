/* Constant folding. The host's double arithmetic does the work wherever it gives the exact answer. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "smt/float/exact.h"
#include "smt/float/float.h"
#include "support/util.h"

_Static_assert(FLT_EVAL_METHOD == 0 && DBL_MANT_DIG == 53, "the host must compute with IEEE doubles");

static inline uint64_t sign_bit(FloatFormat f) { return (uint64_t)1 << (f.exponent + f.fraction); }
static inline uint64_t infinity(FloatFormat f) { return low_mask(f.exponent) << f.fraction; }
static inline uint64_t quiet_bit(FloatFormat f) { return (uint64_t)1 << f.fraction >> 1; }

typedef union {
  uint64_t bits;
  double value;
} Double;

typedef union {
  uint32_t bits;
  float value;
} Single;

static inline double power_of_two(int32_t exponent) { return (Double){(uint64_t)(exponent + 1023) << 52}.value; }

static inline double decode(FloatFormat f, uint64_t bits) {
  if (f.fraction == 52) return (Double){bits}.value;
  if (format_equal(f, FORMAT_SINGLE)) return (Single){(uint32_t)bits}.value;
  uint64_t magnitude = bits & ~sign_bit(f), field = magnitude >> f.fraction, below = field ? field - 1 : 0;
  double value = (double)(magnitude - (below << f.fraction)) * power_of_two(format_least_exponent(f) + (int32_t)below);
  if (magnitude >= infinity(f)) value = magnitude == infinity(f) ? INFINITY : NAN;
  return bits & sign_bit(f) ? -value : value;
}

/* Rounds a value that is no NaN to the nearest. */
static inline uint64_t encode(FloatFormat f, double value) {
  uint64_t bits = (Double){.value = value}.bits;
  if (f.fraction == 52) return bits;
  if (format_equal(f, FORMAT_SINGLE)) return (Single){.value = (float)value}.bits;
  uint64_t sign = bits >> 63 ? sign_bit(f) : 0;
  int32_t least = format_least_exponent(f), last = (int32_t)(bits >> 52 & 2047) - 1023 - f.fraction;
  if (last + f.fraction > format_bias(f)) return sign | infinity(f);
  if (last < least) last = least;
  double digits = fabs(value) * power_of_two(-last) + 0x1p52 - 0x1p52;
  return sign | (((uint64_t)(last - least) << f.fraction) + (uint64_t)digits);
}

/* A double has more than twice the digits of the narrower formats, so rounding to it first does no harm. */
static bool host_has(FloatFormat f) { return format_equal(f, FORMAT_DOUBLE) || format_contains(FORMAT_SINGLE, f); }

static bool host_is_exact(FloatOp op) {
  if (!host_has(op.format) || !host_has(op.from)) return false;
  if (op.kind == FLOAT_ROUND) return true;
  return op.rounding == ROUND_NEAREST_EVEN && op.int_width <= 64;
}

static double round_to_integral(double a, Rounding rounding) {
  switch (rounding) {
  case ROUND_NEAREST_EVEN: return rint(a);
  case ROUND_NEAREST_AWAY: return round(a);
  case ROUND_TO_ZERO: return trunc(a);
  case ROUND_UP: return ceil(a);
  default: return floor(a);
  }
}

/* For the narrow formats. Their product is exact, and an inexact sum gets an odd last digit, which keeps it off
 * every tie of the rounding that follows. */
static double narrow_fma(double a, double b, double c) {
  double product = a * b;
  Double sum = {.value = product + c};
  double part = sum.value - product, error = (product - (sum.value - part)) + (c - part);
  if (isfinite(sum.value) && error != 0 && !(sum.bits & 1)) sum.bits += (error > 0) == (sum.value > 0) ? 1 : UINT64_MAX;
  return sum.value;
}

static double from_int(FloatOp op, uint64_t bits) {
  bool negative = op.kind == FLOAT_FROM_SIGNED && bits >> (op.int_width - 1);
  uint64_t size = negative ? -bits & low_mask(op.int_width) : bits;
  /* As above: the digits that a double lacks are gathered into its last. */
  if (op.format.fraction != 52 && size >> 53 && size & 2047) size = (size & ~(uint64_t)2047) | 2048;
  return negative ? -(double)size : (double)size;
}

static uint64_t to_int(double a) {
  if (fabs(a) < 0x1p63) return (uint64_t)(int64_t)a;
  uint64_t bits = (Double){.value = a}.bits, shift = (bits >> 52 & 2047) - 1075;
  uint64_t size = shift < 64 ? ((bits & low_mask(52)) | (uint64_t)1 << 52) << shift : 0;
  return a < 0 ? -size : size;
}

static inline uint64_t host_compute(FloatOp op, uint64_t a, uint64_t b, uint64_t c) {
  FloatFormat f = op.format;
  uint64_t sign = sign_bit(f), nan_sign = a & sign;
  if (op.kind == FLOAT_WITH_ZERO) return a & ~sign ? a : b ? sign : 0;
  if (op.kind == FLOAT_WITH_NAN)
    return (a & ~sign) <= infinity(f) ? a
                                      : infinity(f) | (c && b & low_mask(f.fraction) ? b : (b & sign) | quiet_bit(f));
  if (float_takes_int(op)) return encode(f, from_int(op, a));
  double x = decode(op.from, a);
  switch (op.kind) {
  case FLOAT_ADD:
    x += decode(f, b);
    nan_sign = 0;
    break;
  case FLOAT_MUL:
  case FLOAT_DIV:
    x = op.kind == FLOAT_MUL ? x * decode(f, b) : x / decode(f, b);
    nan_sign ^= b & sign;
    break;
  case FLOAT_REM: x = fmod(x, decode(f, b)); break;
  case FLOAT_FMA:
    x = (f.fraction == 52 ? fma : narrow_fma)(x, decode(f, b), decode(f, c));
    nan_sign = 0;
    break;
  case FLOAT_SQRT:
    x = x < 0 ? NAN : sqrt(x);
    nan_sign = 0;
    break;
  case FLOAT_ROUND: x = round_to_integral(x, op.rounding); break;
  case FLOAT_SCALE: x = ldexp(x, (int)b - (int)(b >> (FLOAT_SCALE_BITS - 1) << FLOAT_SCALE_BITS)); break;
  case FLOAT_TO_INT: return to_int(x) & low_mask(op.int_width);
  default: nan_sign = a & sign_bit(op.from) ? sign : 0; break;
  }
  return isnan(x) ? nan_sign | infinity(f) | quiet_bit(f) : encode(f, x);
}

void float_fold_many(uint32_t aux, size_t count, const uint64_t *a, const uint64_t *b, const uint64_t *c,
                     uint64_t *result) {
  FloatOp op = float_op(aux);
  if (host_is_exact(op)) {
    for (size_t i = 0; i < count; i++)
      result[i] = host_compute(op, a[i], b ? b[i] : 0, c ? c[i] : 0);
    return;
  }
  mpz_t x, y, z, r;
  mpz_inits(x, y, z, r, NULL);
  for (size_t i = 0; i < count; i++) {
    mpz_set_ui(x, a[i]);
    mpz_set_ui(y, b ? b[i] : 0);
    mpz_set_ui(z, c ? c[i] : 0);
    exact_compute(r, op, x, y, z);
    result[i] = mpz_get_ui(r);
  }
  mpz_clears(x, y, z, r, NULL);
}

void exact_read(mpz_t bits, const Smt *s, Term constant) {
  mpz_init(bits);
  if (constant) mpz_import(bits, (smt_width(s, constant) + 63) / 64, -1, 8, 0, 0, smt_const_words(s, constant));
}

Term exact_write(Smt *s, uint32_t width, mpz_t bits) {
  uint64_t words[FLOAT_MAX_INT_WIDTH / 64 + 1];
  memset(words, 0, (width + 63) / 64 * sizeof *words);
  mpz_export(words, NULL, -1, 8, 0, 0, bits);
  mpz_clear(bits);
  return smt_const_from_words(s, width, words);
}

Term float_fold(Smt *s, uint32_t width, uint32_t aux, Term a, Term b, Term c) {
  FloatOp op = float_op(aux);
  if (host_is_exact(op))
    return smt_const(
        s, width,
        host_compute(op, *smt_const_words(s, a), b ? *smt_const_words(s, b) : 0, c ? *smt_const_words(s, c) : 0));
  mpz_t x, y, z, result;
  exact_read(x, s, a);
  exact_read(y, s, b);
  exact_read(z, s, c);
  mpz_init(result);
  exact_compute(result, op, x, y, z);
  mpz_clears(x, y, z, NULL);
  return exact_write(s, width, result);
}
