/* Selections. A term has leaves if all it does is to select among a few constants, as block numbers and counters do. */
#include "smt/rewrite/interval.h"
#include "smt/rewrite/rules.h"

uint32_t count_leaves(const Smt *s, Op op, uint32_t width, Term a, Term b, Term c) {
  if (width == 1) return 2;
  if (op == OP_SEXT || op == OP_NOT) return leaves_of(s, a);
  if (op == OP_CONCAT) return is_const(s, a) ? leaves_of(s, b) : is_const(s, b) ? leaves_of(s, a) : 0;
  if (op != OP_ITE || !leaves_of(s, b) || !leaves_of(s, c)) return 0;
  uint32_t leaves = leaves_of(s, b) + leaves_of(s, c);
  return leaves <= MOST_LEAVES ? leaves : 0;
}

bool as_cases(Smt *s, Term t, Cases *cases) {
  TermNode n = *node_of(s, t);
  if (n.op == OP_CONST) return false;
  if (n.width == 1 && n.op != OP_NOT) return *cases = (Cases){t, TERM_TRUE, TERM_FALSE}, true;
  if (n.op == OP_ITE) return *cases = (Cases){n.args[0], n.args[1], n.args[2]}, true;
  if (!leaves_of(s, t) || !rewriter_enter(s)) return false;
  uint32_t open = is_const(s, n.args[0]);
  bool found = as_cases(s, n.args[open], cases);
  if (found) {
    n.args[open] = cases->then;
    cases->then = smt_remake(s, t, n.args);
    n.args[open] = cases->otherwise;
    cases->otherwise = smt_remake(s, t, n.args);
  }
  rewriter_leave(s);
  return found;
}

static Term by_cases(Smt *s, const RewriteNode *n, Term condition, const Term then[3], const Term otherwise[3]) {
  Term first = smt_make(s, n->op, n->width, n->aux, then[0], then[1], then[2]);
  return smt_ite(s, condition, first, smt_make(s, n->op, n->width, n->aux, otherwise[0], otherwise[1], otherwise[2]));
}

/* The operation for each case of its argument i. */
static Term lift(Smt *s, const RewriteNode *n, uint32_t i) {
  Term then[3] = {n->a, n->b, n->c}, otherwise[3] = {n->a, n->b, n->c};
  Cases cases;
  if (!as_cases(s, then[i], &cases)) return NO_TERM;
  then[i] = cases.then, otherwise[i] = cases.otherwise;
  return by_cases(s, n, cases.condition, then, otherwise);
}

/* With one constant arm nothing is copied. A nested selection would be copied again by each later operation. */
static bool has_constant_arm(const Smt *s, Term t) {
  Term then = arg_of(s, t, 1), otherwise = arg_of(s, t, 2);
  if (op_of(s, t) != OP_ITE || (!is_const(s, then) && !is_const(s, otherwise))) return false;
  return op_of(s, then) != OP_ITE && op_of(s, otherwise) != OP_ITE;
}

/* (c ? 1 : 2) + 3  ==>  c ? 4 : 5 */
Term rule_lift_constants(Smt *s, RewriteNode *n) {
  Term args[3] = {n->a, n->b, n->c};
  uint32_t open = 0, open_count = 0;
  for (uint32_t i = 0; i < 3; i++)
    if (args[i] && !is_const(s, args[i])) open = i, open_count++;
  if (open_count != 1 || (width_of(s, args[open]) == 1 && n->op != OP_FLOAT)) return NO_TERM;
  return leaves_of(s, args[open]) || (n->b && has_constant_arm(s, args[open])) ? lift(s, n, open) : NO_TERM;
}

static bool is_mask(const Smt *s, Term t) { return op_of(s, t) == OP_SEXT && width_of(s, arg_of(s, t, 0)) == 1; }

/* x * (c ? 2 : 3)  ==>  c ? x * 2 : x * 3, which are both cheap;  x & sext(c)  ==>  c ? x : 0 */
Term rule_lift_choice(Smt *s, RewriteNode *n) {
  bool bitwise = n->op == OP_AND || n->op == OP_OR || n->op == OP_XOR;
  if (bitwise ? is_mask(s, n->b) : leaves_of(s, n->b) == 2) return lift(s, n, 1);
  if (bitwise ? is_mask(s, n->a) : n->op == OP_MUL && leaves_of(s, n->a) == 2) return lift(s, n, 0);
  return NO_TERM;
}

/* (c ? a : b) = (c ? d : e)  ==>  c ? a = d : b = e. Arithmetic is copied only where one side is constants. */
Term rule_lift_same_condition(Smt *s, RewriteNode *n) {
  bool constants = leaves_of(s, n->a) == 2 || leaves_of(s, n->b) == 2;
  if (width_of(s, n->a) == 1 || (!constants && n->width > 1)) return NO_TERM;
  if ((op_of(s, n->a) != OP_ITE && !leaves_of(s, n->a)) || (op_of(s, n->b) != OP_ITE && !leaves_of(s, n->b)))
    return NO_TERM;
  Cases a, b;
  if (!as_cases(s, n->a, &a) || !as_cases(s, n->b, &b) || a.condition != b.condition) return NO_TERM;
  return by_cases(s, n, a.condition, (Term[3]){a.then, b.then}, (Term[3]){a.otherwise, b.otherwise});
}

/* (c ? a : b) = a  ==>  c or b = a */
Term rule_compare_with_arm(Smt *s, RewriteNode *n) {
  if (op_of(s, n->a) == OP_ITE && (arg_of(s, n->a, 1) == n->b || arg_of(s, n->a, 2) == n->b)) return lift(s, n, 0);
  if (op_of(s, n->b) == OP_ITE && (arg_of(s, n->b, 1) == n->a || arg_of(s, n->b, 2) == n->a)) return lift(s, n, 1);
  return NO_TERM;
}

/* ~c ? a : b  ==>  c ? b : a;  c ? ~a : ~b  ==>  ~(c ? a : b) */
Term rule_select_not(Smt *s, RewriteNode *n) {
  if (op_of(s, n->a) == OP_NOT) return smt_ite(s, arg_of(s, n->a, 0), n->c, n->b);
  if (op_of(s, n->b) != OP_NOT || op_of(s, n->c) != OP_NOT) return NO_TERM;
  return smt_not(s, smt_ite(s, n->a, arg_of(s, n->b, 0), arg_of(s, n->c, 0)));
}

/* c ? true : b  ==>  c | b;  c ? a | b : a  ==>  a | (c & b), and their kin */
Term rule_select_truth(Smt *s, RewriteNode *n) {
  Term c = n->a, then = n->b, otherwise = n->c, extra;
  if (n->width > 1) return NO_TERM;
  if (then == TERM_TRUE || then == c) return smt_or(s, c, otherwise);
  if (otherwise == TERM_FALSE || otherwise == c) return smt_and(s, c, then);
  if (then == TERM_FALSE) return smt_and(s, smt_not(s, c), otherwise);
  if (otherwise == TERM_TRUE) return smt_implies(s, c, then);
  if ((extra = other_operand(s, then, OP_OR, otherwise))) return smt_or(s, otherwise, smt_and(s, c, extra));
  if ((extra = other_operand(s, otherwise, OP_OR, then))) return smt_or(s, then, smt_and(s, smt_not(s, c), extra));
  return NO_TERM;
}

/* c ? (c ? a : b) : d  ==>  c ? a : d;  c ? (d ? a : b) : b  ==>  c & d ? a : b */
Term rule_select_nested(Smt *s, RewriteNode *n) {
  for (int side = 0; side < 2; side++) {
    Term inner = side ? n->c : n->b, other = side ? n->b : n->c;
    if (op_of(s, inner) != OP_ITE) continue;
    Term d = arg_of(s, inner, 0), then = arg_of(s, inner, 1), otherwise = arg_of(s, inner, 2);
    if (d == n->a) return side ? smt_ite(s, d, other, otherwise) : smt_ite(s, d, then, other);
    if (other != then && other != otherwise) continue;
    Term reached = not_if(s, side, n->a);
    return smt_ite(s, smt_and(s, reached, not_if(s, other == then, d)), other == then ? otherwise : then, other);
  }
  return NO_TERM;
}

/* a = b ? a : b  ==>  b */
Term rule_select_equal(Smt *s, RewriteNode *n) { return other_operand(s, n->a, OP_EQ, n->b) == n->c ? n->c : NO_TERM; }

/* Where the arms are equal the condition is free, so a < b ? a : b and b < a ? b : a are one term. */
Term rule_min_max(Smt *s, RewriteNode *n) {
  Op op = op_of(s, n->a);
  if ((op != OP_ULT && op != OP_SLT) || other_operand(s, n->a, op, n->b) != n->c) return NO_TERM;
  Term left = arg_of(s, n->a, 0), right = arg_of(s, n->a, 1);
  if (left < right || is_const(s, left) || is_const(s, right)) return NO_TERM;
  Term swapped = build(s, op, right, left);
  return op_of(s, swapped) == op && arg_of(s, swapped, 0) == right ? smt_ite(s, swapped, n->c, n->b) : NO_TERM;
}

/* The same against a constant, x <= 7 ? x : 7  ==>  x < 7 ? x : 7, and for abs, x > 0 ? x : -x  ==>  x < 0 ? -x : x */
Term rule_free_boundary(Smt *s, RewriteNode *n) {
  WrappedInterval in;
  if (!as_interval(s, n->a, true, &in) || (in.subject != n->b && in.subject != n->c)) return NO_TERM;
  Term x = in.subject, other = x == n->b ? n->c : n->b;
  if (x == n->c) in = interval_complement(&in, n->width);
  Wide k, half = wide_bit(n->width - 1);
  if (get_wide(s, other, &k)) {
    if (in.low == in.high) return in.low == k ? other : NO_TERM;
    if (in.low != k && in.high != k) return NO_TERM;
    return smt_ite(s, in_interval(s, x, in.low + (in.low == k), in.high - (in.high == k)), x, other);
  }
  if (op_of(s, other) != OP_SUB || arg_of(s, other, 1) != x || !is_zero(s, arg_of(s, other, 0))) return NO_TERM;
  if (in.low == 1 && in.high == half - 1) return smt_ite(s, smt_sign(s, x), other, x);
  return in.low == half && in.high == 0 ? smt_ite(s, smt_sign(s, x), x, other) : NO_TERM;
}

/* c ? x * a : x * b  ==>  x * (c ? a : b), for the operations that are expensive */
Term rule_select_common_operand(Smt *s, RewriteNode *n) {
  Op op = op_of(s, n->b);
  if (op != op_of(s, n->c) || op < OP_MUL || op > OP_ASHR) return NO_TERM;
  for (uint32_t i = 0; i < (op == OP_MUL ? 4 : 2); i++) {
    uint32_t here = i % 2, there = here ^ i / 2;
    Term shared = arg_of(s, n->b, here), a = arg_of(s, n->b, !here), b = arg_of(s, n->c, !there);
    if (shared != arg_of(s, n->c, there) || (is_const(s, a) && is_const(s, b))) continue;
    Term chosen = smt_ite(s, n->a, a, b);
    return here ? build(s, op, chosen, shared) : build(s, op, shared, chosen);
  }
  return NO_TERM;
}
