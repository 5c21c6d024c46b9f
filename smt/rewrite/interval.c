#include "smt/rewrite/interval.h"

#include "smt/rewrite/rules.h"

static bool compared_with_constant(const Smt *s, Op op, Term a, Term b, WrappedInterval *in) {
  Wide k, mask = wide_mask(width_of(s, a)), least = op == OP_SLT ? wide_bit(width_of(s, a) - 1) : 0;
  if (op != OP_EQ && op != OP_ULT && op != OP_SLT) return false;
  if (get_wide(s, b, &k)) {
    *in = op == OP_EQ ? (WrappedInterval){a, k, k} : (WrappedInterval){a, least, (k - 1) & mask};
    return op == OP_EQ || k != least;
  }
  if (op == OP_EQ || !get_wide(s, a, &k)) return false;
  *in = (WrappedInterval){b, (k + 1) & mask, (least - 1) & mask};
  return in->low != least;
}

bool as_interval(const Smt *s, Term condition, bool holds, WrappedInterval *in) {
  if (op_of(s, condition) == OP_NOT) condition = arg_of(s, condition, 0), holds = !holds;
  Term a = arg_of(s, condition, 0);
  uint32_t width = width_of(s, a);
  if (op_of(s, condition) == OP_EXTRACT && aux_of(s, condition) == width - 1 && has_known_bits(s, a))
    *in = (WrappedInterval){a, wide_bit(width - 1), wide_mask(width)};
  else if (!compared_with_constant(s, op_of(s, condition), a, arg_of(s, condition, 1), in))
    return false;
  Wide k;
  if (op_of(s, in->subject) == OP_ADD && get_wide(s, arg_of(s, in->subject, 1), &k))
    *in = (WrappedInterval){arg_of(s, in->subject, 0), (in->low - k) & wide_mask(width),
                            (in->high - k) & wide_mask(width)};
  if (!holds) *in = interval_complement(in, width);
  return true;
}

/* Intervals that do not wrap, and so may be empty or reach beyond x's values. */
static Term between(Smt *s, Term x, Wide low, Wide high) {
  high = wide_min(high, wide_mask(width_of(s, x)));
  return low > high ? TERM_FALSE : in_interval(s, x, low, high);
}

static Term between_signed(Smt *s, Term x, SignedWide low, SignedWide high) {
  KnownBits all = known_bits_unknown(width_of(s, x));
  low = signed_max(low, all.smin), high = signed_min(high, all.smax);
  return low > high ? TERM_FALSE : in_interval(s, x, (Wide)low, (Wide)high);
}

static SignedWide floor_div(SignedWide a, SignedWide positive) { return a / positive - (a % positive < 0); }
static SignedWide ceil_div(SignedWide a, SignedWide positive) { return a / positive + (a % positive > 0); }

/* x is a product that does not wrap; whether it fits `width` bits is whether a narrower one overflows. */
static Term product_fits(Smt *s, Term x, uint32_t width, bool sign) {
  Term a = arg_of(s, x, 0), b = arg_of(s, x, 1);
  uint32_t (*needs)(const Smt *, Term) = sign ? signed_width : unsigned_width;
  if (width == 0 || needs(s, a) > width || needs(s, b) > width) return NO_TERM;
  Term narrow = smt_trunc(s, a, width);
  return smt_not(s, smt_mul_overflows(s, narrow, smt_trunc(s, b, width), sign));
}

static Term peel_concat(Smt *s, Term x, Wide low, Wide high) {
  Term top = arg_of(s, x, 0), rest = arg_of(s, x, 1);
  uint32_t by = width_of(s, rest);
  Wide k, below = wide_mask(by);
  if (get_wide(s, top, &k))
    return high < k << by ? TERM_FALSE : between(s, rest, low - wide_min(low, k << by), high - (k << by));
  if ((low & below) == 0 && (high & below) == below) return in_interval(s, top, low >> by, high >> by);
  KnownBits f = known_bits_of(s, x);
  uint32_t known = trailing_zeros(~(f.zeros | f.ones));
  if (known && known < width_of(s, x)) {
    k = f.ones & wide_mask(known);
    if (high < k) return TERM_FALSE;
    return between(s, above(s, x, known), (low >> known) + ((low & wide_mask(known)) > k), (high - k) >> known);
  }
  if (low != high) return NO_TERM;
  Term first = in_interval(s, top, low >> by, low >> by);
  return smt_and(s, first, in_interval(s, rest, low, low));
}

/* For x that grows with something simpler, as unsigned numbers. low <= high. */
static Term peel_unsigned(Smt *s, Term x, Wide low, Wide high) {
  Term a = arg_of(s, x, 0), b = arg_of(s, x, 1);
  Wide k;
  switch (op_of(s, x)) {
  case OP_CONCAT: return peel_concat(s, x, low, high);
  case OP_MUL:
    if (known_bits_wraps(s, OP_MUL, a, b, false) != WRAPS_NEVER) return NO_TERM;
    if (get_wide(s, b, &k) && k) return between(s, a, low / k + (low % k != 0), high / k);
    if (low == 0 && is_power_of_two(high + 1)) return product_fits(s, x, wide_length(high), false);
    if (high != wide_mask(width_of(s, x)) || !is_power_of_two(low)) return NO_TERM;
    Term fits = product_fits(s, x, trailing_zeros(low), false);
    return fits ? smt_not(s, fits) : NO_TERM;
  case OP_UDIV: {
    if (!get_wide(s, b, &k) || !k) return NO_TERM;
    Wide mask = wide_mask(width_of(s, x));
    return low > mask / k ? TERM_FALSE : between(s, a, low * k, high >= mask / k ? mask : high * k + k - 1);
  }
  default: return NO_TERM;
  }
}

/* The same as signed numbers. */
static Term peel_signed(Smt *s, Term x, SignedWide low, SignedWide high) {
  Term a = arg_of(s, x, 0), b = arg_of(s, x, 1);
  uint32_t width = width_of(s, x);
  Wide k;
  SignedWide c = get_wide(s, b, &k) ? wide_signed(k, width) : 0;
  switch (op_of(s, x)) {
  case OP_SEXT: return between_signed(s, a, low, high);
  case OP_CONCAT:
    if (op_of(s, a) != OP_SEXT) return NO_TERM;
    return between_signed(s, smt_concat(s, arg_of(s, a, 0), b), low, high);
  case OP_MUL:
    if (known_bits_wraps(s, OP_MUL, a, b, true) != WRAPS_NEVER) return NO_TERM;
    if (c > 0) return between_signed(s, a, ceil_div(low, c), floor_div(high, c));
    if (low != ~high || !is_power_of_two((Wide)high + 1)) return NO_TERM;
    return product_fits(s, x, wide_length((Wide)high) + 1, true);
  case OP_SDIV: {
    if (c <= 0) return NO_TERM;
    KnownBits all = known_bits_unknown(width);
    if (low > all.smax / c || high < all.smin / c) return TERM_FALSE;
    return between_signed(s, a, low <= all.smin / c ? all.smin : low * c - (low <= 0 ? c - 1 : 0),
                          high >= all.smax / c ? all.smax : high * c + (high >= 0 ? c - 1 : 0));
  }
  default: return NO_TERM;
  }
}

static Term peel_value(Smt *s, Term x, Wide value) {
  Term a = arg_of(s, x, 0), b = arg_of(s, x, 1);
  Op op = op_of(s, x);
  Wide k;
  if (op == OP_MUL && get_wide(s, b, &k) && k & 1)
    return in_interval(s, a, value * odd_inverse(k), value * odd_inverse(k));
  if (op == OP_XOR && get_wide(s, b, &k)) return in_interval(s, a, value ^ k, value ^ k);
  if ((op == OP_SUB || op == OP_XOR) && value == 0) return smt_eq(s, a, b);
  if (op == OP_UDIV && value == 0) return smt_ult(s, a, b);
  if (!(op == OP_OR && value == 0) && !(op == OP_AND && value == wide_mask(width_of(s, x)))) return NO_TERM;
  Term first = smt_eq(s, a, wide_const(s, width_of(s, x), value));
  return smt_and(s, first, smt_eq(s, b, wide_const(s, width_of(s, x), value)));
}

/* The same condition on something that x is made of, or NO_TERM. */
static Term peel(Smt *s, Term x, Wide low, Wide high) {
  Term a = arg_of(s, x, 0), b = arg_of(s, x, 1), t;
  uint32_t width = width_of(s, x), aux = aux_of(s, x);
  Op op = op_of(s, x);
  Wide k, mask = wide_mask(width), next = (high + 1) & mask, previous = (low - 1) & mask;
  if (op == OP_NOT) return in_interval(s, a, ~high, ~low);
  if (op == OP_ADD && get_wide(s, b, &k)) return in_interval(s, a, low - k, high - k);
  if (op == OP_SUB && get_wide(s, a, &k)) return in_interval(s, b, k - high, k - low);
  if (op == OP_EXTRACT && has_known_bits(s, a) && aux + width == width_of(s, a))
    return in_interval(s, a, low << aux, high << aux | wide_mask(aux));

  Cases cases;
  bool constant_arm = op == OP_ITE && (is_const(s, b) || is_const(s, arg_of(s, x, 2)));
  if ((constant_arm || leaves_of(s, x)) && as_cases(s, x, &cases)) {
    Term then = in_interval(s, cases.then, low, high);
    return smt_ite(s, cases.condition, then, in_interval(s, cases.otherwise, low, high));
  }

  if (low == high && (t = peel_value(s, x, low))) return t;
  if (next == previous && (t = peel_value(s, x, next))) return smt_not(s, t);
  bool wraps = wide_signed(low, width) > wide_signed(high, width);
  t = peel_signed(s, x, wide_signed(wraps ? next : low, width), wide_signed(wraps ? previous : high, width));
  if (t) return not_if(s, wraps, t);
  wraps = low > high || next == previous;
  t = peel_unsigned(s, x, wraps ? next : low, wraps ? previous : high);
  return t ? not_if(s, wraps, t) : NO_TERM;
}

static Term comparison(Smt *s, Op op, Term x, Wide k) {
  return settle(s, op, 1, 0, x, wide_const(s, width_of(s, x), k), NO_TERM);
}

/* Of an interval and its complement one is spelled out, and the other is its negation. */
static Term spell(Smt *s, Term x, Wide low, Wide high) {
  uint32_t width = width_of(s, x);
  Wide mask = wide_mask(width), half = wide_bit(width - 1), next = (high + 1) & mask, size = (next - low) & mask;
  if (size == 1) return comparison(s, OP_EQ, x, low);
  if (size == mask) return smt_not(s, comparison(s, OP_EQ, x, next));
  if (size == half) {
    bool near_zero = ((low + half / 2) & mask) < half;
    return not_if(s, near_zero, smt_sign(s, smt_sub(s, x, wide_const(s, width, near_zero ? low : next))));
  }
  if (low == 0 || next == 0) return not_if(s, low != 0, comparison(s, OP_ULT, x, low | next));
  if (low == half || next == half) return not_if(s, low != half, comparison(s, OP_SLT, x, low ^ next ^ half));
  bool large = size > half;
  Term offset = settle(s, OP_ADD, width, 0, x, wide_const(s, width, -(large ? next : low)), NO_TERM);
  return not_if(s, large, comparison(s, OP_ULT, offset, large ? -size : size));
}

static bool covers_known_bits(const WrappedInterval *in, uint32_t width, const KnownBits *f) {
  return interval_covers(in, width, f->umin, f->umax) || interval_covers(in, width, (Wide)f->smin, (Wide)f->smax);
}

Term in_interval(Smt *s, Term x, Wide low, Wide high) {
  uint32_t width = width_of(s, x);
  Wide mask = wide_mask(width);
  WrappedInterval in = {x, low & mask, high & mask}, out = interval_complement(&in, width);
  KnownBits f = known_bits_of(s, x);
  if (out.low == in.low || covers_known_bits(&in, width, &f)) return TERM_TRUE;
  if (covers_known_bits(&out, width, &f)) return TERM_FALSE;
  if (in.low == in.high && ((in.low & f.zeros) || (~in.low & f.ones))) return TERM_FALSE;
  if (out.low == out.high && ((out.low & f.zeros) || (~out.low & f.ones))) return TERM_TRUE;
  if (width == 1) return not_if(s, !in.low, x);

  Term t = NO_TERM;
  if (rewriter_enter(s)) {
    t = peel(s, x, in.low, in.high);
    rewriter_leave(s);
  }
  return t ? t : spell(s, x, in.low, in.high);
}

/* x + 5 < 10, 3 x = 6, x / 7 > 2 and the like  ==>  x lies in an interval */
Term rule_interval(Smt *s, RewriteNode *n) {
  WrappedInterval in;
  return compared_with_constant(s, n->op, n->a, n->b, &in) ? in_interval(s, in.subject, in.low, in.high) : NO_TERM;
}

/* x in A and x in B  ==>  x in their intersection, where that is one interval */
Term rule_meet_intervals(Smt *s, RewriteNode *n) {
  bool is_and = n->op == OP_AND;
  WrappedInterval a, b;
  if (n->width > 1 || !as_interval(s, n->a, is_and, &a) || !as_interval(s, n->b, is_and, &b) || a.subject != b.subject)
    return NO_TERM;
  uint32_t width = width_of(s, a.subject);
  if (interval_covers(&b, width, a.low, a.high)) return n->a;
  if (interval_covers(&a, width, b.low, b.high)) return n->b;
  bool a_starts = interval_covers(&b, width, a.low, a.low), b_starts = interval_covers(&a, width, b.low, b.low);
  if (a_starts == b_starts) return a_starts ? NO_TERM : smt_bool(s, !is_and);
  return not_if(s, !is_and, in_interval(s, a.subject, a_starts ? a.low : b.low, a_starts ? b.high : a.high));
}

/* The product with a constant overflows outside an interval. */
Term rule_overflow_by_constant(Smt *s, RewriteNode *n) {
  uint32_t width = width_of(s, n->a);
  Wide k;
  if (!get_wide(s, n->b, &k) || !k) return NO_TERM;
  if (n->op == OP_UMULO) return smt_not(s, between(s, n->a, 0, wide_mask(width) / k));
  KnownBits all = known_bits_unknown(width);
  SignedWide c = wide_signed(k, width);
  if (c == -1) return smt_is_int_min(s, n->a);
  return smt_not(s, between_signed(s, n->a, (c > 0 ? all.smin : all.smax) / c, (c > 0 ? all.smax : all.smin) / c));
}
