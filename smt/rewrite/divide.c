/* Quotients and remainders. That a % b is a - a / b * b is known to the polynomials (views.c). */
#include "smt/rewrite/rules.h"

static bool is_signed(Op op) { return op == OP_SDIV || op == OP_SREM; }
static bool is_quotient(Op op) { return op == OP_UDIV || op == OP_SDIV; }

static Term by_zero(Smt *s, const RewriteNode *n) {
  if (!is_quotient(n->op)) return n->a;
  Term ones = smt_ones(s, n->width);
  return n->op == OP_UDIV ? ones : smt_ite(s, smt_sign(s, n->a), smt_const(s, n->width, 1), ones);
}

/* The operation, given its value where the divisor is not 0. */
static Term unless_by_zero(Smt *s, const RewriteNode *n, Term value) {
  Term zero = smt_is_zero(s, n->b);
  return smt_ite(s, zero, by_zero(s, n), value);
}

/* x / 0, x / 1, x / x, 0 / x and the remainders of those; a dividend below the divisor */
Term rule_trivial_division(Smt *s, RewriteNode *n) {
  Term zero = smt_zero(s, n->width);
  bool quotient = is_quotient(n->op);
  if (n->b == zero) return by_zero(s, n);
  if (is_one(s, n->b)) return quotient ? n->a : zero;
  if (n->a == zero) return unless_by_zero(s, n, zero);
  if (n->a == n->b) return quotient ? unless_by_zero(s, n, smt_const(s, n->width, 1)) : zero;
  if (!quotient && op_of(s, n->a) == n->op && arg_of(s, n->a, 1) == n->b) return n->a;
  if (is_signed(n->op) || n->width > KNOWN_BITS_WIDTH) return NO_TERM;
  KnownBits a = known_bits_of(s, n->a), b = known_bits_of(s, n->b);
  if (a.umax / 2 >= b.umin) return NO_TERM;
  Term below = smt_ult(s, n->a, n->b); /* the quotient is 0 or 1 */
  return quotient ? smt_zext(s, smt_not(s, below), n->width) : smt_ite(s, below, n->a, smt_sub(s, n->a, n->b));
}

/* Where signs are known:  a / -c  ==>  -(a / c);  a % -c  ==>  a % c;  without negative numbers, the unsigned one */
Term rule_division_signs(Smt *s, RewriteNode *n) {
  if (is_nonnegative(s, n->a) && is_nonnegative(s, n->b))
    return build(s, n->op == OP_SDIV ? OP_UDIV : OP_UREM, n->a, n->b);
  if (!is_const(s, n->b) || smt_sign(s, n->b) == TERM_FALSE) return NO_TERM;
  if (n->b == smt_int_min(s, n->width)) {
    Term same = smt_eq(s, n->a, n->b);
    return n->op == OP_SDIV ? smt_zext(s, same, n->width) : smt_ite(s, same, smt_zero(s, n->width), n->a);
  }
  Term positive = build(s, n->op, n->a, smt_neg(s, n->b));
  return n->op == OP_SDIV ? smt_neg(s, positive) : positive;
}

/* a / (b : 00)  ==>  (a >> 2) / b;  a signed division by a power of two is a shift, rounded towards 0 */
Term rule_even_divisor(Smt *s, RewriteNode *n) {
  if (n->width > KNOWN_BITS_WIDTH) return NO_TERM;
  KnownBits b = known_bits_of(s, n->b);
  uint32_t zeros = trailing_zeros(~b.zeros);
  if (zeros == 0 || zeros >= n->width) return NO_TERM;
  if (is_signed(n->op)) {
    if (b.smin != b.smax || b.smin < 0 || !is_power_of_two(b.umin)) return NO_TERM;
    Term bias = smt_zext(s, smt_sext(s, smt_sign(s, n->a), zeros), n->width);
    Term quotient = smt_sext(s, above(s, smt_add(s, n->a, bias), zeros), n->width);
    if (n->op == OP_SDIV) return quotient;
    Term low = smt_trunc(s, n->a, zeros), negative = smt_is_nonzero(s, low);
    negative = smt_and(s, negative, smt_sign(s, n->a));
    return smt_sext(s, smt_concat(s, negative, low), n->width);
  }
  Term high = above(s, n->a, zeros);
  high = build(s, n->op, high, above(s, n->b, zeros));
  if (n->op == OP_UDIV) return unless_by_zero(s, n, smt_zext(s, high, n->width));
  return smt_concat(s, high, smt_trunc(s, n->a, zeros));
}

/* Extended terms are divided at the width that they need. */
Term rule_narrow_division(Smt *s, RewriteNode *n) {
  bool sign = is_signed(n->op);
  uint32_t (*needs)(const Smt *, Term) = sign ? signed_width : unsigned_width;
  uint32_t width = max_u32(2, max_u32(needs(s, n->a), needs(s, n->b)));
  if (width >= n->width) return NO_TERM;
  Term a = smt_trunc(s, n->a, width), b = smt_trunc(s, n->b, width);
  Term t = smt_resize(s, build(s, n->op, a, b), n->width, sign);
  if (n->op != OP_SDIV) return n->op == OP_UDIV ? unless_by_zero(s, n, t) : t;
  Term wraps = smt_is_all_ones(s, b);
  wraps = smt_and(s, wraps, smt_is_int_min(s, a));
  return smt_ite(s, wraps, wide_const(s, n->width, wide_bit(width - 1)), t);
}

/* x / (1 << s)  ==>  x >> s;  x % (1 << s)  ==>  x & ((1 << s) - 1) */
Term rule_divide_by_power(Smt *s, RewriteNode *n) {
  if (op_of(s, n->b) != OP_SHL || !is_one(s, arg_of(s, n->b, 0))) return NO_TERM;
  if (n->op == OP_UDIV) return unless_by_zero(s, n, smt_lshr(s, n->a, arg_of(s, n->b, 1)));
  return smt_and(s, n->a, smt_add(s, n->b, smt_ones(s, n->width)));
}

/* x / c / d  ==>  x / (c * d);  x % (c * d) % d  ==>  x % d */
Term rule_divide_twice(Smt *s, RewriteNode *n) {
  Term x = arg_of(s, n->a, 0), c = arg_of(s, n->a, 1), d = n->b;
  if (op_of(s, n->a) != n->op || !is_const(s, c) || !is_const(s, d) || is_zero(s, c)) return NO_TERM;
  if (!is_quotient(n->op)) return is_zero(s, build(s, n->op, c, d)) ? build(s, n->op, x, d) : NO_TERM;
  if (n->op == OP_SDIV && is_ones(s, c)) return NO_TERM;
  return smt_mul_overflows(s, c, d, is_signed(n->op)) == TERM_FALSE ? build(s, n->op, x, smt_mul(s, c, d)) : NO_TERM;
}

/* x * y / y  ==>  x and x * y % y  ==>  0, where the product cannot overflow */
Term rule_divide_product(Smt *s, RewriteNode *n) {
  Term x = other_operand(s, n->a, OP_MUL, n->b);
  if (!x || known_bits_wraps(s, OP_MUL, x, n->b, is_signed(n->op)) != WRAPS_NEVER) return NO_TERM;
  return is_quotient(n->op) ? unless_by_zero(s, n, x) : smt_zero(s, n->width);
}
