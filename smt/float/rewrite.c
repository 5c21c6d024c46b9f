/* Identities of arithmetic. The normal form has the signs outside: an operation works on magnitudes, and a plain
 * term beside it gives the sign. Negating or swapping operands then leaves the costly part the same term. */
#include "smt/float/rules.h"
#include "smt/float/special.h"
#include "smt/rewrite/rules.h"

Term float_plain_nan(const FloatNode *n, Term value, Term sign) {
  Smt *s = n->s;
  Term nan = float_with_sign(s, smt_zero(s, smt_width(s, value)), sign);
  return float_with_nan(s, n->op.format, value, nan, smt_bool(s, false));
}

static Term positive_nan(const FloatNode *n, Term value) { return float_plain_nan(n, value, smt_bool(n->s, false)); }
static Term signs(const FloatNode *n) { return smt_xor(n->s, smt_sign(n->s, n->a), smt_sign(n->s, n->b)); }
static Term size(const FloatNode *n, Term a) { return float_abs(n->s, float_any_zero(n->s, n->op.from, a)); }
static bool is_symmetric(const FloatNode *n) { return n->op.rounding <= ROUND_TO_ZERO; }

static Term instead(const FloatNode *n, FloatKind kind, Term a, Term b) {
  return float_make(n->s, (FloatOp){.kind = kind, .format = n->op.format, .rounding = n->op.rounding}, a, b, NO_TERM);
}

static bool is_constant_zero(const FloatNode *n, Term a) {
  return smt_is_const(n->s, a) && smt_is_true(n->s, float_is_zero(n->s, n->op.format, a));
}

static bool is_unit(const FloatNode *n, Term a) {
  int32_t exponent;
  return float_get_power_of_two(n->s, n->op.format, a, &exponent) && exponent == 0;
}

/* with_nan(a, n)  ==>  a, if it is no NaN; and a choice under the same choice has no effect. Likewise for zeros. */
Term float_rule_needless_choice(const FloatNode *n) {
  Smt *s = n->s;
  FloatFormat f = n->op.format;
  bool nan = n->op.kind == FLOAT_WITH_NAN;
  Term applies = (nan ? float_is_nan : float_is_zero)(s, f, n->a);
  if (smt_is_false(s, applies) || (!nan && n->b == smt_sign(s, n->a))) return n->a;
  Term inner = nan ? float_any_nan(s, f, n->a) : n->a;
  if (!nan && float_core(s, f, n->a, FLOAT_WITH_ZERO) == n->a) inner = smt_arg(s, n->a, 0);
  return inner != n->a ? float_redo(n, inner, n->b, n->c) : NO_TERM;
}

/* a + with_nan(b)  ==>  a + b, for the operations whose NaN has a sign of its own */
Term float_rule_any_nan(const FloatNode *n) {
  Term args[3] = {n->a, n->b, n->c};
  for (uint32_t i = 0; i < 3 && args[i]; i++)
    args[i] = float_any_nan(n->s, n->op.format, args[i]);
  return args[0] != n->a || args[1] != n->b || args[2] != n->c ? float_redo(n, args[0], args[1], args[2]) : NO_TERM;
}

typedef struct {
  Term condition, arms[2]; /* the condition is NO_TERM for anything but a selection */
} Selection;

static Selection selection(const FloatNode *n, Term t, uint32_t position) {
  Smt *s = n->s;
  bool is_float = !float_takes_int(n->op) && !(n->op.kind == FLOAT_SCALE && position == 1);
  Term base = is_float ? float_base(s, t) : t;
  Cases cases;
  if (!as_cases(s, base, &cases)) {
    if (!is_float || !as_cases(s, float_magnitude(s, t), &cases)) return (Selection){0};
    Term sign = smt_sign(s, t);
    return (Selection){cases.condition, {smt_concat(s, sign, cases.then), smt_concat(s, sign, cases.otherwise)}};
  }
  Selection found = {cases.condition, {cases.then, cases.otherwise}};
  for (uint32_t k = 0; k < 2 && base != t; k++)
    found.arms[k] = float_rebase(s, t, found.arms[k]);
  return found;
}

/* Two arms, or a constant and two more. */
static bool has_few_arms(const FloatNode *n, Selection found, uint32_t position) {
  for (uint32_t k = 0; k < 2; k++) {
    Selection inner = selection(n, found.arms[k], position);
    if (inner.condition &&
        (!smt_is_const(n->s, float_magnitude(n->s, found.arms[1 - k])) ||
         selection(n, inner.arms[0], position).condition || selection(n, inner.arms[1], position).condition))
      return false;
  }
  return true;
}

/* op(p ? a : b, c)  ==>  p ? op(a, c) : op(b, c), since passes move selections in and out. With one condition only,
 * so that a formula at most doubles; and not for undef inputs and free choices, which no pass sees. */
Term float_rule_select_arms(const FloatNode *n) {
  Smt *s = n->s;
  Term args[2][3] = {{n->a, n->b, n->c}, {n->a, n->b, n->c}}, condition = NO_TERM;
  for (uint32_t i = 0; i < 3 && args[0][i]; i++) {
    Selection found = selection(n, args[0][i], i);
    if (!found.condition || smt_kinds(s, args[0][i]) & VAR_ANY_UNDEF) continue;
    if (smt_op(s, found.condition) == OP_VAR && smt_kinds(s, found.condition) != VAR_INPUT) continue;
    if (condition && found.condition != condition) return NO_TERM;
    condition = found.condition;
    if (!has_few_arms(n, found, i)) return NO_TERM;
    args[0][i] = found.arms[0];
    args[1][i] = found.arms[1];
  }
  if (!condition) return NO_TERM;
  Term then = float_redo(n, args[0][0], args[0][1], args[0][2]);
  return smt_ite(s, condition, then, float_redo(n, args[1][0], args[1][1], args[1][2]));
}

static bool is_special(const FloatNode *n, Term a) {
  return a && smt_is_const(n->s, a) && !smt_is_true(n->s, float_is_normal(n->s, n->op.format, a));
}

/* a * 0, a + infinity, NaN / a and so on  ==>  a choice between constants */
Term float_rule_special_operand(const FloatNode *n) {
  if (!is_special(n, n->a) && !is_special(n, n->b) && !is_special(n, n->c)) return NO_TERM;
  Special special = float_special(n->s, n->op, n->a, n->b, n->c);
  return smt_is_true(n->s, special.applies) ? special.result : NO_TERM;
}

/* a + -0  ==>  a, and a + +0  ==>  a with a zero made positive; the other way round when rounding down */
Term float_rule_add_zero(const FloatNode *n) {
  Smt *s = n->s;
  Term zero = is_constant_zero(n, n->a) ? n->a : n->b, a = zero == n->a ? n->b : n->a;
  if (!is_constant_zero(n, zero)) return NO_TERM;
  Term sign = smt_sign(s, zero);
  bool neutral = smt_is_true(s, sign) != (n->op.rounding == ROUND_DOWN);
  return positive_nan(n, neutral ? a : float_with_zero(s, n->op.format, a, sign));
}

/* a + a  ==>  a * 2 */
Term float_rule_add_self(const FloatNode *n) {
  if (n->a != n->b) return NO_TERM;
  return positive_nan(n, instead(n, FLOAT_MUL, n->a, float_power_of_two(n->s, n->op.format, 1)));
}

/* a * 1  ==>  a, and a * -1  ==>  -a */
Term float_rule_times_one(const FloatNode *n) {
  Term a = is_unit(n, n->a) ? n->b : is_unit(n, n->b) ? n->a : NO_TERM;
  return a ? float_plain_nan(n, float_with_sign(n->s, a, signs(n)), signs(n)) : NO_TERM;
}

static Term times_power(const FloatNode *n, int64_t exponent, Term sign) {
  FloatFormat f = n->op.format;
  if (exponent < format_least_exponent(f) || exponent > format_bias(f)) return NO_TERM;
  return instead(n, FLOAT_MUL, n->a, float_with_sign(n->s, float_power_of_two(n->s, f, (int32_t)exponent), sign));
}

/* a / 2^k  ==>  a * 2^-k */
Term float_rule_divide_by_power(const FloatNode *n) {
  int32_t exponent;
  if (!float_get_power_of_two(n->s, n->op.format, n->b, &exponent)) return NO_TERM;
  return times_power(n, -exponent, smt_sign(n->s, n->b));
}

/* scale(a, k)  ==>  a * 2^k */
Term float_rule_scale_by_constant(const FloatNode *n) {
  int64_t exponent;
  return smt_get_i64(n->s, n->b, &exponent) ? times_power(n, exponent, smt_bool(n->s, false)) : NO_TERM;
}

/* fma(a, b, c)  ==>  a * b + c, if b is 0 or 1 in size; and fma(a, b, 0)  ==>  a * b, but for the sign of an exact zero
 */
Term float_rule_plain_fma(const FloatNode *n) {
  if (is_unit(n, n->a) || is_unit(n, n->b) || is_constant_zero(n, n->a) || is_constant_zero(n, n->b))
    return instead(n, FLOAT_ADD, instead(n, FLOAT_MUL, n->a, n->b), n->c);
  if (!is_constant_zero(n, n->c)) return NO_TERM;
  Smt *s = n->s;
  FloatFormat f = n->op.format;
  Term exact = smt_or(s, float_is_zero(s, f, n->a), float_is_zero(s, f, n->b)), own = signs(n),
       other = smt_sign(s, n->c);
  Term sign = smt_ite(s, exact, (n->op.rounding == ROUND_DOWN ? smt_or : smt_and)(s, own, other), own);
  return positive_nan(n, float_with_zero(s, f, instead(n, FLOAT_MUL, n->a, n->b), sign));
}

/* a * b  ==>  |a| * |b| with the product of the signs; likewise wherever the sign has no part in the size */
Term float_rule_sign_out(const FloatNode *n) {
  Smt *s = n->s;
  if (!is_symmetric(n)) return NO_TERM;
  Term a = size(n, n->a), b = n->op.kind <= FLOAT_REM ? size(n, n->b) : n->b;
  if ((a == n->a && b == n->b) || size(n, a) != a || (n->op.kind <= FLOAT_REM && size(n, b) != b)) return NO_TERM;
  return float_with_sign(s, float_redo(n, a, b, NO_TERM), n->op.kind <= FLOAT_DIV ? signs(n) : smt_sign(s, n->a));
}

/* The operation on |a| and on b with both signs. It declines where the bit-vector rules do not give back the parts of
 * those two, since the same rule would then fire for ever. */
static Term with_signs_on_b(const FloatNode *n, Term a, Term b) {
  Smt *s = n->s;
  Term left = float_abs(s, a), right = float_with_sign(s, b, signs(n));
  bool settled = smt_is_false(s, smt_sign(s, left)) && float_magnitude(s, left) == float_magnitude(s, a) &&
                 float_magnitude(s, right) == float_magnitude(s, b);
  return settled ? float_redo(n, left, right, n->c) : NO_TERM;
}

/* a + b  ==>  the size of |a| + |b| or of |a| - |b|, negative if the larger or both are, and neither is a NaN */
Term float_rule_sign_out_of_sum(const FloatNode *n) {
  Smt *s = n->s;
  if (!is_symmetric(n)) return float_out_of_order(s, n->a, n->b) ? float_redo(n, n->b, n->a, NO_TERM) : NO_TERM;
  bool swap = float_out_of_order(s, n->a, n->b);
  Term a = swap ? n->b : n->a, b = swap ? n->a : n->b;
  if (smt_is_false(s, smt_sign(s, a))) return swap ? float_redo(n, a, b, NO_TERM) : NO_TERM;
  Term sum = with_signs_on_b(n, a, b);
  if (!sum) return NO_TERM;
  FloatFormat f = n->op.format;
  Term by_size = smt_or(s, smt_and(s, smt_sign(s, a), float_smaller(s, f, b, a)),
                        smt_and(s, smt_sign(s, b), float_smaller(s, f, a, b)));
  Term negative = smt_or(s, by_size, smt_and(s, smt_sign(s, a), smt_sign(s, b)));
  return float_with_sign(s, sum, smt_and(s, negative, smt_not(s, float_unordered(s, f, a, b))));
}

/* a * b  ==>  b * a, and in fma(a, b, c) the second factor takes both signs */
Term float_rule_order_factors(const FloatNode *n) {
  Smt *s = n->s;
  if (float_out_of_order(s, n->a, n->b)) return float_redo(n, n->b, n->a, n->c);
  return smt_is_false(s, smt_sign(s, n->a)) ? NO_TERM : with_signs_on_b(n, n->a, n->b);
}

const FloatRule float_rules[] = {
#define RULE(name, kinds) {#name, kinds, float_rule_##name},
#include "smt/float/rules.def"
#undef RULE
    {NULL, 0, NULL}};

Term float_rewrite(Smt *s, uint32_t width, uint32_t aux, Term a, Term b, Term c) {
  (void)width;
  FloatNode node = {s, float_op(aux), a, b, c};
  if (s->rewriter->keeps_floats && !float_is_cheap(aux)) {
    bool commutes = node.op.kind == FLOAT_ADD || node.op.kind == FLOAT_MUL || node.op.kind == FLOAT_FMA;
    return commutes && float_out_of_order(s, a, b) ? float_redo(&node, b, a, c) : NO_TERM;
  }
  for (const FloatRule *rule = float_rules; rule->name; rule++) {
    Term result = rule->kinds >> node.op.kind & 1 ? rule->apply(&node) : NO_TERM;
    if (result) return result;
  }
  return NO_TERM;
}
