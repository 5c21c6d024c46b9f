/* Identities of conversions. The normal form computes in the narrowest type that gives the same result. */
#include <math.h>

#include "smt/float/rules.h"
#include "support/util.h"

typedef struct {
  Term bits; /* or NO_TERM */
  bool sign;
} Integer;

/* The same number without the high bits that are plainly zeros or copies of the sign. */
static Integer shrink(Smt *s, Integer n) {
  uint32_t width = smt_width(s, n.bits);
  Term top = smt_sign(s, n.bits);
  if (smt_is_false(s, top)) n.sign = false;
  if (!n.sign) top = smt_bool(s, false);
  while (width > 1 && smt_bit(s, n.bits, width - 1 - n.sign) == top)
    width--;
  n.bits = smt_trunc(s, n.bits, width);
  return n;
}

static Term from_integer(Smt *s, FloatFormat f, Rounding rounding, Integer n) {
  FloatKind kind = n.sign ? FLOAT_FROM_SIGNED : FLOAT_FROM_UNSIGNED;
  FloatOp op = {.kind = kind, .format = f, .rounding = rounding, .int_width = smt_width(s, n.bits)};
  return float_make(s, op, n.bits, NO_TERM, NO_TERM);
}

static bool holds(Smt *s, FloatFormat f, Integer n) {
  uint32_t width = smt_width(s, n.bits);
  return width - n.sign <= format_precision(f) && (int32_t)width - 1 <= format_bias(f);
}

/* The integer whose exact conversion `conversion` is. */
static Integer converted(Smt *s, FloatFormat f, Term conversion) {
  bool sign = float_core(s, f, conversion, FLOAT_FROM_SIGNED) == conversion;
  if (!sign && float_core(s, f, conversion, FLOAT_FROM_UNSIGNED) != conversion) return (Integer){0};
  Integer n = {smt_arg(s, conversion, 0), sign};
  return holds(s, f, n) ? n : (Integer){0};
}

/* The integer that `a` is, if it plainly is one. A zero may have either sign. */
static Integer integer_of(Smt *s, FloatFormat f, Term a) {
  double value;
  if (float_get_double(s, f, a, &value)) {
    if (!(fabs(value) < 0x1p62) || value != trunc(value)) return (Integer){0};
    return shrink(s, (Integer){smt_const_signed(s, 64, (int64_t)value), true});
  }
  Term base = float_base(s, a);
  Integer n = converted(s, f, base);
  if (!n.bits || a == base) return n;
  Term wide = smt_resize(s, n.bits, smt_width(s, n.bits) + 1, n.sign);
  Term flipped = smt_xor(s, smt_sign(s, a), smt_sign(s, base));
  if (smt_is_const(s, smt_sign(s, a))) flipped = smt_xor(s, smt_sign(s, a), smt_sign(s, wide));
  return shrink(s, (Integer){smt_ite(s, flipped, smt_neg(s, wide), wide), true});
}

Term float_narrowed(Smt *s, FloatFormat narrow, FloatFormat f, Term a) {
  Term sign = smt_sign(s, a);
  if (smt_is_const(s, float_magnitude(s, a))) {
    Term size = float_abs(s, a), result = float_convert(s, narrow, f, size);
    return float_convert(s, f, narrow, result) == size ? float_with_sign(s, result, sign) : NO_TERM;
  }
  Integer n = converted(s, f, float_base(s, a));
  if (n.bits) return holds(s, narrow, n) ? float_rebase(s, a, from_integer(s, narrow, ROUND_NEAREST_EVEN, n)) : NO_TERM;
  Term conversion = float_core(s, f, a, FLOAT_CONVERT);
  if (!conversion) return NO_TERM;
  FloatFormat from = float_op(smt_aux(s, conversion)).from;
  if (!format_contains(narrow, from) || !format_contains(f, from)) return NO_TERM;
  Term inner = smt_arg(s, conversion, 0);
  return float_with_sign(s, format_equal(narrow, from) ? inner : float_convert(s, narrow, from, inner), sign);
}

/* float(i) + float(j)  ==>  float(i + j), and the same for products, where i and j convert exactly */
Term float_rule_integer_arithmetic(const FloatNode *n) {
  Smt *s = n->s;
  FloatFormat f = n->op.format;
  bool sum = n->op.kind == FLOAT_ADD;
  Term variable = smt_is_const(s, n->a) ? n->b : n->a;
  if (n->op.rounding == ROUND_DOWN || !converted(s, f, float_base(s, variable)).bits) return NO_TERM;
  Integer i = integer_of(s, f, n->a), j = integer_of(s, f, n->b);
  if (!i.bits || !j.bits) return NO_TERM;
  bool sign = i.sign || j.sign;
  uint32_t left = smt_width(s, i.bits) + (sign && !i.sign), right = smt_width(s, j.bits) + (sign && !j.sign);
  uint32_t width = sum ? max_u32(left, right) + 1 : left + right;
  Term bits = (sum ? smt_add : smt_mul)(s, smt_resize(s, i.bits, width, i.sign), smt_resize(s, j.bits, width, j.sign));
  Term zero_sign = (sum ? smt_and : smt_xor)(s, smt_sign(s, n->a), smt_sign(s, n->b));
  if (sum && (converted(s, f, n->a).bits || converted(s, f, n->b).bits)) zero_sign = smt_bool(s, false);
  return float_with_zero(s, f, from_integer(s, f, n->op.rounding, (Integer){bits, sign}), zero_sign);
}

/* float(extend(i))  ==>  float(i) */
Term float_rule_shrink_integer(const FloatNode *n) {
  Integer given = {n->a, n->op.kind == FLOAT_FROM_SIGNED}, least = shrink(n->s, given);
  if (least.bits == given.bits && least.sign == given.sign) return NO_TERM;
  return from_integer(n->s, n->op.format, n->op.rounding, least);
}

/* int(float(i))  ==>  i, where it converts exactly */
Term float_rule_integer_round_trip(const FloatNode *n) {
  Integer i = integer_of(n->s, n->op.format, n->a);
  return i.bits ? smt_resize(n->s, i.bits, n->op.int_width, i.sign) : NO_TERM;
}

/* int32(a)  ==>  the low half of int64(a), so that conversions to different widths share one operation. No width
 * beyond that of the format's largest number is needed. */
Term float_rule_common_width(const FloatNode *n) {
  FloatOp op = n->op;
  uint32_t enough = (uint32_t)format_bias(op.format) + 2;
  op.int_width = min_u32(op.int_width <= 64 ? 64 : op.int_width <= 128 ? 128 : enough, enough);
  if (op.int_width == n->op.int_width || op.int_width > FLOAT_MAX_INT_WIDTH) return NO_TERM;
  return smt_resize(n->s, float_make(n->s, op, n->a, NO_TERM, NO_TERM), n->op.int_width, true);
}

/* round(round(a))  ==>  round(a), and round(float(i))  ==>  float(i) */
Term float_rule_already_integral(const FloatNode *n) {
  Smt *s = n->s;
  FloatFormat f = n->op.format;
  if (float_core(s, f, n->a, FLOAT_ROUND)) return n->a;
  bool from_int = float_core(s, f, n->a, FLOAT_FROM_SIGNED) || float_core(s, f, n->a, FLOAT_FROM_UNSIGNED);
  return from_int && format_bias(f) >= f.fraction ? n->a : NO_TERM;
}

/* int(trunc(a))  ==>  int(a) */
Term float_rule_truncate_twice(const FloatNode *n) {
  Smt *s = n->s;
  Term rounding = float_core(s, n->op.format, n->a, FLOAT_ROUND);
  if (!rounding || float_op(smt_aux(s, rounding)).rounding != ROUND_TO_ZERO) return NO_TERM;
  return float_redo(n, float_rebase(s, n->a, smt_arg(s, rounding, 0)), NO_TERM, NO_TERM);
}

/* The format from which `a` was widened, or its own. */
static FloatFormat origin(const FloatNode *n, Term a) {
  Term conversion = float_core(n->s, n->op.from, a, FLOAT_CONVERT);
  FloatFormat from = conversion ? float_op(smt_aux(n->s, conversion)).from : n->op.from;
  return format_contains(n->op.from, from) ? from : n->op.from;
}

/* convert(exact conversion of a)  ==>  convert(a), or a itself in its own format */
Term float_rule_convert_exact(const FloatNode *n) {
  Smt *s = n->s;
  FloatOp op = n->op;
  if (format_equal(op.format, op.from)) return float_plain_nan(n, n->a, smt_sign(s, n->a));
  Integer i = converted(s, op.from, n->a);
  if (i.bits) return from_integer(s, op.format, op.rounding, i);
  op.from = origin(n, n->a);
  if (format_equal(op.from, n->op.from)) return NO_TERM;
  return float_make(s, op, float_narrowed(s, op.from, n->op.from, n->a), NO_TERM, NO_TERM);
}

/* op(widen(a))  ==>  widen(op(a)), for the operations that are always exact */
Term float_rule_before_widening(const FloatNode *n) {
  Smt *s = n->s;
  FloatOp op = n->op;
  op.format = origin(n, n->b && smt_is_const(s, n->a) ? n->b : n->a);
  if (format_equal(op.format, n->op.format) || format_bias(op.format) < op.format.fraction) return NO_TERM;
  Term a = float_narrowed(s, op.format, op.from, n->a);
  Term b = n->b ? float_narrowed(s, op.format, op.from, n->b) : NO_TERM;
  if (!a || (n->b && !b)) return NO_TERM;
  Term result = float_make(s, op, a, b, NO_TERM);
  if (op.kind == FLOAT_TO_INT) return result;
  return float_make(s, (FloatOp){.kind = FLOAT_CONVERT, .format = op.from, .from = op.format}, result, NO_TERM,
                    NO_TERM);
}

/* Figueroa, "When is double rounding innocuous?": it is, given twice the digits and two more. A product or a quotient
 * must also keep those digits down to half the least denormal of the narrow format. */
static bool rounds_twice_safely(FloatKind kind, FloatFormat wide, FloatFormat narrow) {
  if (!format_contains(wide, narrow) || format_precision(wide) < 2 * format_precision(narrow) + 2) return false;
  return kind == FLOAT_ADD || kind == FLOAT_SQRT || 1 - format_bias(wide) <= format_least_exponent(narrow) - 2;
}

/* narrow(widen(a) + widen(b))  ==>  a + b, and the same for products, quotients and roots */
Term float_rule_narrow_arithmetic(const FloatNode *n) {
  Smt *s = n->s;
  Term base = float_base(s, n->a);
  if (smt_op(s, base) != OP_FLOAT || n->op.rounding != ROUND_NEAREST_EVEN) return NO_TERM;
  FloatOp op = float_op(smt_aux(s, base));
  if ((op.kind > FLOAT_DIV && op.kind != FLOAT_SQRT) || op.rounding != ROUND_NEAREST_EVEN ||
      !format_equal(op.format, n->op.from) || !rounds_twice_safely(op.kind, op.format, n->op.format))
    return NO_TERM;
  Term args[2] = {NO_TERM, NO_TERM};
  for (uint32_t i = 0; i < smt_arity(s, base); i++)
    if (!(args[i] = float_narrowed(s, n->op.format, op.format, smt_arg(s, base, i)))) return NO_TERM;
  op.format = n->op.format;
  return float_rebase(s, n->a, float_make(s, op, args[0], args[1], NO_TERM));
}
