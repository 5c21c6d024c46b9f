/* Shifts. By a constant they are slices, so those that remain have a variable count. */
#include "smt/rewrite/rules.h"

/* x << 3  ==>  x[0..w-3] : 000, and so on;  0 << s  ==>  0 */
Term rule_constant_shift(Smt *s, RewriteNode *n) {
  if (is_zero(s, n->a) || is_zero(s, n->b)) return n->a;
  if (!is_const(s, n->b)) return NO_TERM;
  uint64_t count;
  uint32_t by = smt_get_u64(s, n->b, &count) && count < n->width ? (uint32_t)count : n->width;
  if (n->op == OP_ASHR) return smt_sext(s, above(s, n->a, min_u32(by, n->width - 1)), n->width);
  if (by == n->width) return smt_zero(s, n->width);
  if (n->op == OP_LSHR) return smt_zext(s, above(s, n->a, by), n->width);
  Term kept = smt_trunc(s, n->a, n->width - by);
  return smt_concat(s, kept, smt_zero(s, by));
}

/* With a known sign, or under a complement, an arithmetic shift is a simpler one. */
Term rule_arithmetic_shift(Smt *s, RewriteNode *n) {
  if (is_nonnegative(s, n->a)) return smt_lshr(s, n->a, n->b);
  bool negative = has_known_bits(s, n->a) && known_bits_of(s, n->a).smax < 0;
  if (negative) return smt_not(s, smt_lshr(s, smt_not(s, n->a), n->b));
  return op_of(s, n->a) == OP_NOT ? smt_not(s, smt_ashr(s, arg_of(s, n->a, 0), n->b)) : NO_TERM;
}

/* An extended term is shifted at the width that the result and the count need. */
Term rule_narrow_shift(Smt *s, RewriteNode *n) {
  if (n->width > KNOWN_BITS_WIDTH) return NO_TERM;
  bool sign = n->op == OP_ASHR || (n->op == OP_SHL && n->facts.smin < 0);
  uint32_t width = n->op != OP_SHL ? (sign ? signed_width : unsigned_width)(s, n->a)
                                   : (sign ? known_bits_signed_width : known_bits_unsigned_width)(&n->facts);
  width = max_u32(width, unsigned_width(s, n->b));
  if (width == n->width) return NO_TERM;
  Term a = smt_trunc(s, n->a, width);
  return smt_resize(s, build(s, n->op, a, smt_trunc(s, n->b, width)), n->width, sign);
}

/* (x >> a) >> b and (x >> b) >> a are one term. */
Term rule_order_shifts(Smt *s, RewriteNode *n) {
  if (op_of(s, n->a) != n->op || arg_of(s, n->a, 1) <= n->b || op_of(s, arg_of(s, n->a, 0)) == n->op) return NO_TERM;
  return build(s, n->op, build(s, n->op, arg_of(s, n->a, 0), n->b), arg_of(s, n->a, 1));
}
