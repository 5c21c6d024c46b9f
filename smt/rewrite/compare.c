/* Comparisons of two terms that are not constants. */
#include "smt/rewrite/interval.h"
#include "smt/rewrite/poly.h"

/* x = x  ==>  true;  x < x  ==>  false */
Term rule_compare_self(Smt *s, RewriteNode *n) { return n->a == n->b ? smt_bool(s, n->op == OP_EQ) : NO_TERM; }

/* x = sext(trunc(x))  ==>  x lies in the narrow range */
Term rule_survives_truncation(Smt *s, RewriteNode *n) {
  for (int side = 0; side < 2 && has_known_bits(s, n->a); side++) {
    Term x = side ? n->a : n->b, extension = side ? n->b : n->a;
    if (op_of(s, extension) != OP_SEXT && op_of(s, extension) != OP_CONCAT) continue;
    uint32_t width = signed_width(s, extension);
    if (width >= signed_width(s, x)) continue;
    Term narrow = smt_trunc(s, extension, width);
    if (smt_trunc(s, x, width) == narrow && smt_sext(s, narrow, width_of(s, x)) == extension)
      return in_interval(s, x, -wide_bit(width - 1), wide_mask(width - 1));
  }
  return NO_TERM;
}

static bool is_extension(const Smt *s, Term t) { return op_of(s, t) == OP_SEXT || op_of(s, t) == OP_CONCAT; }

/* Extended terms are compared at the width that they need. */
Term rule_compare_narrow(Smt *s, RewriteNode *n) {
  Term a = n->a, b = n->b;
  if (n->op == OP_SLT && is_nonnegative(s, a) && is_nonnegative(s, b)) return smt_ult(s, a, b);
  if (!is_extension(s, a) && !is_extension(s, b)) return NO_TERM;
  uint32_t width =
      min_u32(max_u32(unsigned_width(s, a), unsigned_width(s, b)), max_u32(signed_width(s, a), signed_width(s, b)));
  if (width == width_of(s, a)) return NO_TERM;
  Term left = smt_trunc(s, a, width);
  return build(s, n->op, left, smt_trunc(s, b, width));
}

/* (a : b) = (c : d)  ==>  a = c and b = d. Against another kind of term, only if a part is plainly equal. */
Term rule_equal_pieces(Smt *s, RewriteNode *n) {
  Term list = op_of(s, n->a) == OP_CONCAT ? n->a : n->b, other = list == n->a ? n->b : n->a;
  if (op_of(s, list) != OP_CONCAT) return NO_TERM;
  if (op_of(s, other) != OP_CONCAT && node_of(s, other)->arithmetic && !is_const(s, arg_of(s, list, 0))) return NO_TERM;
  uint32_t by = width_of(s, arg_of(s, list, 1));
  Term high = above(s, other, by), low = smt_trunc(s, other, by);
  if (op_of(s, other) != OP_CONCAT && !is_const(s, other) && high != arg_of(s, list, 0) && low != arg_of(s, list, 1))
    return NO_TERM;
  Term first = smt_eq(s, arg_of(s, list, 0), high);
  return smt_and(s, first, smt_eq(s, arg_of(s, list, 1), low));
}

/* (h : a) < (h : b)  ==>  a < b;  (a : c) < (b : d)  ==>  a < b or a <= b, for constants c and d */
Term rule_order_pieces(Smt *s, RewriteNode *n) {
  if (op_of(s, n->a) != OP_CONCAT || op_of(s, n->b) != OP_CONCAT) return NO_TERM;
  if (arg_of(s, n->a, 0) == arg_of(s, n->b, 0)) return smt_ult(s, arg_of(s, n->a, 1), arg_of(s, n->b, 1));
  if (!has_known_bits(s, n->a)) return NO_TERM;
  KnownBits x = known_bits_of(s, n->a), y = known_bits_of(s, n->b);
  uint32_t known = trailing_zeros(~((x.zeros | x.ones) & (y.zeros | y.ones)));
  if (known == 0 || known >= width_of(s, n->a)) return NO_TERM;
  Term a = above(s, n->a, known), b = above(s, n->b, known);
  bool or_equal = (x.ones & wide_mask(known)) < (y.ones & wide_mask(known));
  return or_equal ? smt_not(s, build(s, n->op, b, a)) : build(s, n->op, a, b);
}

/* ~a < ~b  ==>  b < a;  ~a < b and ~b < a are one term */
Term rule_compare_complements(Smt *s, RewriteNode *n) {
  bool not_a = op_of(s, n->a) == OP_NOT, not_b = op_of(s, n->b) == OP_NOT;
  Term a = not_a ? arg_of(s, n->a, 0) : n->a, b = not_b ? arg_of(s, n->b, 0) : n->b;
  if (not_a && not_b) return build(s, n->op, b, a);
  if (not_a == not_b || (not_a ? a <= b : b <= a)) return NO_TERM;
  Term moved = smt_not(s, not_a ? b : a);
  if (op_of(s, moved) != OP_NOT) return NO_TERM;
  return not_a ? build(s, n->op, moved, a) : build(s, n->op, b, moved);
}

/* x ^ a = x ^ b  ==>  a = b;  x ^ a = x  ==>  a = 0 */
Term rule_equal_xors(Smt *s, RewriteNode *n) {
  bool shared = other_operand(s, n->a, OP_XOR, n->b) || other_operand(s, n->b, OP_XOR, n->a);
  for (uint32_t i = 0; i < 2 && op_of(s, n->a) == OP_XOR; i++)
    shared |= other_operand(s, n->b, OP_XOR, arg_of(s, n->a, i)) != NO_TERM;
  return shared ? smt_is_zero(s, smt_xor(s, n->a, n->b)) : NO_TERM;
}

static Term without_constant(const Smt *s, Term t) {
  return op_of(s, t) == OP_ADD && is_const(s, arg_of(s, t, 1)) ? arg_of(s, t, 0) : t;
}

/* a + c = b + d  ==>  a - b = d - c, so that all the offsets from two addresses share one difference */
Term rule_shared_difference(Smt *s, RewriteNode *n) {
  Term a = without_constant(s, n->a), b = without_constant(s, n->b);
  if ((a == n->a && b == n->b) || is_const(s, b) || !has_known_bits(s, a)) return NO_TERM;
  Wide c = 0, d = 0;
  if (a != n->a) get_wide(s, arg_of(s, n->a, 1), &c);
  if (b != n->b) get_wide(s, arg_of(s, n->b, 1), &d);
  if (c == d) return smt_eq(s, a, b);
  return a < b ? in_interval(s, smt_sub(s, a, b), d - c, d - c) : in_interval(s, smt_sub(s, b, a), c - d, c - d);
}

/* x < x + c  ==>  adding c to x does not wrap */
Term rule_order_at_distance(Smt *s, RewriteNode *n) {
  Wide distance, least = n->op == OP_SLT ? wide_bit(width_of(s, n->a) - 1) : 0;
  if (!constant_difference(s, n->b, n->a, &distance)) return NO_TERM;
  return distance ? in_interval(s, n->a, least, least + ~distance) : TERM_FALSE;
}

/* a + b < a  ==>  ~a < b, the carry;  a < a - b  ==>  a < b, the borrow */
Term rule_carry_by_order(Smt *s, RewriteNode *n) {
  Term b = other_operand(s, n->a, OP_ADD, n->b);
  if (b) return smt_ult(s, smt_not(s, n->b), b);
  return op_of(s, n->b) == OP_SUB && arg_of(s, n->b, 0) == n->a ? smt_ult(s, n->a, arg_of(s, n->b, 1)) : NO_TERM;
}

/* The top bit of a widened sum is the carry, and the sign of a difference that cannot overflow is a comparison. */
Term rule_carry_by_width(Smt *s, RewriteNode *n) {
  Term a = arg_of(s, n->a, 0), b = arg_of(s, n->a, 1);
  Op op = op_of(s, n->a);
  if (n->aux + 1 != width_of(s, n->a) || (op != OP_ADD && op != OP_SUB)) return NO_TERM;
  if (op == OP_SUB) {
    bool exact = !is_const(s, a) && known_bits_wraps(s, OP_SUB, a, b, true) == WRAPS_NEVER;
    return exact ? smt_slt(s, a, b) : NO_TERM;
  }
  if (!is_nonnegative(s, a) || !is_nonnegative(s, b)) return NO_TERM;
  Term room = smt_not(s, smt_trunc(s, a, n->aux));
  return smt_ult(s, room, smt_trunc(s, b, n->aux));
}

/* max / a < b  ==>  a * b overflows;  a * b / a = b  ==>  it does not, unless a is 0 */
Term rule_overflow_by_division(Smt *s, RewriteNode *n) {
  if (n->op == OP_ULT) {
    bool limit = op_of(s, n->a) == OP_UDIV && is_ones(s, arg_of(s, n->a, 0));
    return limit ? smt_mul_overflows(s, arg_of(s, n->a, 1), n->b, false) : NO_TERM;
  }
  for (int side = 0; side < 2; side++) {
    Term quotient = side ? n->a : n->b, b = side ? n->b : n->a, a = arg_of(s, quotient, 1);
    bool sign = op_of(s, quotient) == OP_SDIV;
    if ((!sign && op_of(s, quotient) != OP_UDIV) || op_of(s, arg_of(s, quotient, 0)) != OP_MUL) continue;
    if (smt_mul(s, a, b) != arg_of(s, quotient, 0)) continue;
    Term fits = smt_not(s, smt_mul_overflows(s, a, b, sign));
    if (sign) fits = smt_or(s, fits, smt_is_all_ones(s, a)); /* min * -1 / -1 wraps twice */
    Term by_zero = smt_is_all_ones(s, b);
    return smt_ite(s, smt_is_zero(s, a), by_zero, fits);
  }
  return NO_TERM;
}

/* a % b < b unless b is 0;  a % b, a >> s and a & b are at most a, and a | b is at least a */
Term rule_order_of_part(Smt *s, RewriteNode *n) {
  if (op_of(s, n->a) == OP_UREM && arg_of(s, n->a, 1) == n->b) return smt_is_nonzero(s, n->b);
  Op op = op_of(s, n->b);
  bool smaller = (op == OP_UREM || op == OP_LSHR) && arg_of(s, n->b, 0) == n->a;
  return smaller || other_operand(s, n->b, OP_AND, n->a) || other_operand(s, n->a, OP_OR, n->b) ? TERM_FALSE : NO_TERM;
}
