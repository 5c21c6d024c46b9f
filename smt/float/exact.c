#include "smt/float/exact.h"

static bool is_zero(const ExactFloat *n) { return n->kind == NUMBER_FINITE && !mpz_sgn(n->digits); }
static int64_t length(const mpz_t digits) { return (int64_t)mpz_sizeinbase(digits, 2); }

void exact_unpack(ExactFloat *n, FloatFormat f, const mpz_t bits) {
  *n = (ExactFloat){.negative = mpz_tstbit(bits, format_width(f) - 1)};
  mpz_init(n->digits);
  mpz_fdiv_q_2exp(n->digits, bits, f.fraction);
  uint64_t top = (1u << f.exponent) - 1, field = mpz_get_ui(n->digits) & top;
  mpz_fdiv_r_2exp(n->digits, bits, f.fraction);
  if (field == top) n->kind = mpz_sgn(n->digits) ? NUMBER_NAN : NUMBER_INFINITE;
  if (field) mpz_setbit(n->digits, f.fraction);
  n->exponent = format_least_exponent(f) + (field ? (int64_t)field - 1 : 0);
}

static bool rounds_outward(Rounding rounding, bool negative) { return rounding == (negative ? ROUND_DOWN : ROUND_UP); }

/* Makes n a multiple of 2^exponent, written with that exponent. */
static void round_at(ExactFloat *n, int64_t exponent, Rounding rounding) {
  if (exponent <= n->exponent) {
    mpz_mul_2exp(n->digits, n->digits, (mp_bitcnt_t)(n->exponent - exponent));
  } else {
    mp_bitcnt_t cut = (mp_bitcnt_t)(exponent - n->exponent);
    bool half = mpz_tstbit(n->digits, cut - 1), more = mpz_scan1(n->digits, 0) < cut - 1;
    mpz_fdiv_q_2exp(n->digits, n->digits, cut);
    bool up = rounding == ROUND_NEAREST_EVEN   ? half && (more || mpz_odd_p(n->digits))
              : rounding == ROUND_NEAREST_AWAY ? half
                                               : (half || more) && rounds_outward(rounding, n->negative);
    mpz_add_ui(n->digits, n->digits, up);
  }
  n->exponent = exponent;
}

void exact_pack(mpz_t bits, FloatFormat f, Rounding rounding, ExactFloat *n) {
  mpz_set_ui(bits, (1u << f.exponent) - 1);
  mpz_mul_2exp(bits, bits, f.fraction);
  if (n->kind == NUMBER_NAN) {
    mpz_setbit(bits, f.fraction - 1u);
  } else if (is_zero(n)) {
    mpz_set_ui(bits, 0);
  } else if (n->kind == NUMBER_FINITE) {
    int64_t least = format_least_exponent(f), last = n->exponent + length(n->digits) - format_precision(f);
    round_at(n, last > least ? last : least, rounding);
    /* The leading 1, and a carry out of the rounding, count on into the exponent's field. */
    mpz_t field;
    mpz_init_set_si(field, n->exponent - least);
    mpz_mul_2exp(field, field, f.fraction);
    mpz_add(n->digits, n->digits, field);
    mpz_clear(field);
    if (mpz_cmp(n->digits, bits) < 0)
      mpz_set(bits, n->digits);
    else if (rounding > ROUND_NEAREST_AWAY && !rounds_outward(rounding, n->negative))
      mpz_sub_ui(bits, bits, 1);
  }
  if (n->negative) mpz_setbit(bits, format_width(f) - 1);
}

static void align(ExactFloat *a, ExactFloat *b) {
  int64_t exponent = a->exponent < b->exponent ? a->exponent : b->exponent;
  round_at(a, exponent, ROUND_TO_ZERO);
  round_at(b, exponent, ROUND_TO_ZERO);
}

/* Each of these leaves its result in `a`. */

static void add(ExactFloat *a, ExactFloat *b, Rounding rounding) {
  bool opposite = a->negative != b->negative;
  if (a->kind == NUMBER_NAN || b->kind == NUMBER_NAN || (a->kind && b->kind && opposite)) {
    a->kind = NUMBER_NAN;
    a->negative = false;
  } else if (b->kind == NUMBER_INFINITE) {
    a->kind = NUMBER_INFINITE;
    a->negative = b->negative;
  } else if (a->kind == NUMBER_FINITE) {
    align(a, b);
    (opposite ? mpz_sub : mpz_add)(a->digits, a->digits, b->digits);
    if (mpz_sgn(a->digits) < 0) a->negative = b->negative;
    if (opposite && is_zero(a)) a->negative = rounding == ROUND_DOWN;
    mpz_abs(a->digits, a->digits);
  }
}

static void multiply(ExactFloat *a, const ExactFloat *b) {
  if ((a->kind && is_zero(b)) || (b->kind && is_zero(a))) a->kind = NUMBER_NAN;
  if (b->kind > a->kind) a->kind = b->kind;
  a->negative ^= b->negative;
  a->exponent += b->exponent;
  mpz_mul(a->digits, a->digits, b->digits);
}

/* An inexact quotient or root is computed to more digits than any format has, and its last digit is then set. */
enum { SPARE_DIGITS = 272 };

static void divide(ExactFloat *a, const ExactFloat *b) {
  a->negative ^= b->negative;
  if (a->kind == NUMBER_NAN || b->kind == NUMBER_NAN || (a->kind && b->kind) || (is_zero(a) && is_zero(b))) {
    a->kind = NUMBER_NAN;
  } else if (a->kind || is_zero(b)) {
    a->kind = NUMBER_INFINITE;
  } else if (b->kind) {
    mpz_set_ui(a->digits, 0);
  } else {
    round_at(a, a->exponent - SPARE_DIGITS, ROUND_TO_ZERO);
    bool inexact = !mpz_divisible_p(a->digits, b->digits);
    mpz_fdiv_q(a->digits, a->digits, b->digits);
    if (inexact) mpz_setbit(a->digits, 0);
    a->exponent -= b->exponent;
  }
}

static void modulo(ExactFloat *a, ExactFloat *b) {
  if (a->kind || b->kind == NUMBER_NAN || is_zero(b)) {
    a->kind = NUMBER_NAN;
  } else if (b->kind == NUMBER_FINITE) {
    align(a, b);
    mpz_mod(a->digits, a->digits, b->digits);
  }
}

static void square_root(ExactFloat *a) {
  if (a->kind == NUMBER_NAN || (a->negative && !is_zero(a))) {
    a->kind = NUMBER_NAN;
    a->negative = false;
    return;
  }
  round_at(a, a->exponent - SPARE_DIGITS - (a->exponent & 1), ROUND_TO_ZERO);
  if (!mpz_root(a->digits, a->digits, 2)) mpz_setbit(a->digits, 0);
  a->exponent /= 2;
}

static void from_int(ExactFloat *n, FloatOp op, const mpz_t bits) {
  n->kind = NUMBER_FINITE;
  n->negative = op.kind == FLOAT_FROM_SIGNED && mpz_tstbit(bits, op.int_width - 1);
  n->exponent = 0;
  (n->negative ? mpz_neg : mpz_set)(n->digits, bits);
  mpz_fdiv_r_2exp(n->digits, n->digits, op.int_width);
}

static void to_int(mpz_t bits, uint32_t width, ExactFloat *n) {
  if (n->kind) mpz_set_ui(n->digits, 0);
  round_at(n, 0, ROUND_TO_ZERO);
  if (n->negative) mpz_neg(n->digits, n->digits);
  mpz_fdiv_r_2exp(bits, n->digits, width);
}

static void with_nan(mpz_t result, FloatFormat f, const mpz_t bits, bool keep) {
  mpz_fdiv_r_2exp(result, bits, keep ? f.fraction : 0);
  if (!mpz_sgn(result)) mpz_setbit(result, f.fraction - 1u);
  for (uint32_t i = 0; i < f.exponent; i++)
    mpz_setbit(result, f.fraction + i);
  if (mpz_tstbit(bits, format_width(f) - 1)) mpz_setbit(result, format_width(f) - 1);
}

void exact_compute(mpz_t result, FloatOp op, const mpz_t a, const mpz_t b, const mpz_t c) {
  ExactFloat x, y, z;
  exact_unpack(&x, op.from, a);
  exact_unpack(&y, op.from, b);
  exact_unpack(&z, op.from, c);
  switch (op.kind) {
  case FLOAT_ADD: add(&x, &y, op.rounding); break;
  case FLOAT_MUL: multiply(&x, &y); break;
  case FLOAT_DIV: divide(&x, &y); break;
  case FLOAT_REM: modulo(&x, &y); break;
  case FLOAT_FMA:
    multiply(&x, &y);
    add(&x, &z, op.rounding);
    break;
  case FLOAT_SQRT: square_root(&x); break;
  case FLOAT_ROUND:
    if (x.exponent < 0) round_at(&x, 0, op.rounding);
    break;
  case FLOAT_SCALE: x.exponent += mpz_get_si(b) - (mpz_tstbit(b, FLOAT_SCALE_BITS - 1) << FLOAT_SCALE_BITS); break;
  case FLOAT_FROM_SIGNED:
  case FLOAT_FROM_UNSIGNED: from_int(&x, op, a); break;
  case FLOAT_WITH_ZERO:
    if (is_zero(&x)) x.negative = mpz_sgn(b);
    break;
  default: break;
  }
  if (op.kind == FLOAT_TO_INT)
    to_int(result, op.int_width, &x);
  else if (op.kind == FLOAT_WITH_NAN && x.kind == NUMBER_NAN)
    with_nan(result, op.format, b, mpz_sgn(c));
  else if (op.kind == FLOAT_WITH_ZERO && x.kind == NUMBER_NAN)
    mpz_set(result, a);
  else
    exact_pack(result, op.format, op.rounding, &x);
  mpz_clears(x.digits, y.digits, z.digits, NULL);
}
