#include "smt/rewrite/known_bits.h"

#include "smt/confirm/log.h"

#include "smt/rewrite/interval.h"

KnownBits known_bits_unknown(uint32_t width) {
  SignedWide smax = (SignedWide)(wide_mask(width) >> 1);
  return (KnownBits){.umax = wide_mask(width), .smin = -smax - 1, .smax = smax};
}

static KnownBits exactly(Wide value, uint32_t width) {
  SignedWide as_signed = wide_signed(value, width);
  return (KnownBits){~value & wide_mask(width), value, value, value, as_signed, as_signed};
}

KnownBits known_bits_of(const Smt *s, Term t) {
  const TermNode *node = node_of(s, t);
  Wide value;
  if (get_wide(s, t, &value)) return exactly(value, node->width);
  return node->facts ? *node->facts : known_bits_unknown(node->width);
}

uint32_t known_bits_unsigned_width(const KnownBits *f) { return max_u32(1, wide_length(f->umax)); }

uint32_t known_bits_signed_width(const KnownBits *f) {
  return 1 + wide_length((Wide)((f->smin < 0 ? ~f->smin : f->smin) | (f->smax < 0 ? ~f->smax : f->smax)));
}

uint32_t unsigned_width(const Smt *s, Term t) {
  if (!has_known_bits(s, t)) return width_of(s, t);
  KnownBits f = known_bits_of(s, t);
  return known_bits_unsigned_width(&f);
}

uint32_t signed_width(const Smt *s, Term t) {
  if (!has_known_bits(s, t)) return width_of(s, t);
  KnownBits f = known_bits_of(s, t);
  return known_bits_signed_width(&f);
}

static void limit_unsigned(KnownBits *f, Wide low, Wide high) {
  f->umin = wide_max(f->umin, low);
  f->umax = wide_min(f->umax, high);
}

static void limit_signed(KnownBits *f, SignedWide low, SignedWide high) {
  f->smin = signed_max(f->smin, low);
  f->smax = signed_min(f->smax, high);
}

void known_bits_tighten(KnownBits *f, uint32_t width) {
  Wide mask = wide_mask(width), sign = wide_bit(width - 1), possible = ~f->zeros & mask;
  limit_unsigned(f, f->ones, possible);
  limit_signed(f, wide_signed(f->ones | (possible & sign), width),
               wide_signed((possible & ~sign) | (f->ones & sign), width));
  if ((f->smin < 0) == (f->smax < 0)) limit_unsigned(f, (Wide)f->smin & mask, (Wide)f->smax & mask);
  if (!((f->umin ^ f->umax) & sign)) limit_signed(f, wide_signed(f->umin, width), wide_signed(f->umax, width));
  Wide prefix = mask & ~wide_mask(wide_length(f->umin ^ f->umax));
  f->ones |= f->umin & prefix;
  f->zeros |= ~f->umin & prefix;
}

/* ---- Arithmetic ---- */

/* Whether the operation leaves the unsigned range. */
static bool unsigned_step(Op op, uint32_t width, Wide a, Wide b, Wide *result) {
  bool out = op == OP_ADD   ? __builtin_add_overflow(a, b, result)
             : op == OP_SUB ? __builtin_sub_overflow(a, b, result)
                            : __builtin_mul_overflow(a, b, result);
  out |= *result > wide_mask(width);
  *result &= wide_mask(width);
  return out;
}

static Wraps unsigned_range(Op op, uint32_t width, const KnownBits *a, const KnownBits *b, Wide *low, Wide *high) {
  bool low_out = unsigned_step(op, width, a->umin, op == OP_SUB ? b->umax : b->umin, low);
  bool high_out = unsigned_step(op, width, a->umax, op == OP_SUB ? b->umin : b->umax, high);
  if (!low_out && !high_out) return WRAPS_NEVER;
  return low_out && high_out && op != OP_MUL ? WRAPS_ONCE : WRAPS_MAYBE;
}

/* The extremes lie at the corners. */
static bool signed_range(Op op, uint32_t width, const KnownBits *a, const KnownBits *b, SignedWide *low,
                         SignedWide *high) {
  for (int corner = 0; corner < 4; corner++) {
    SignedWide x = corner & 1 ? a->smax : a->smin, y = corner & 2 ? b->smax : b->smin, result;
    bool out = op == OP_ADD   ? __builtin_add_overflow(x, y, &result)
               : op == OP_SUB ? __builtin_sub_overflow(x, y, &result)
                              : __builtin_mul_overflow(x, y, &result);
    if (out || wide_signed((Wide)result, width) != result) return false;
    *low = corner ? signed_min(*low, result) : result;
    *high = corner ? signed_max(*high, result) : result;
  }
  return true;
}

Wraps known_bits_wraps(const Smt *s, Op op, Term a, Term b, bool sign) {
  if (!has_known_bits(s, a)) return WRAPS_MAYBE;
  KnownBits x = known_bits_of(s, a), y = known_bits_of(s, b), r = {0};
  if (!sign) return unsigned_range(op, width_of(s, a), &x, &y, &r.umin, &r.umax);
  return signed_range(op, width_of(s, a), &x, &y, &r.smin, &r.smax) ? WRAPS_NEVER : WRAPS_MAYBE;
}

static KnownBits complement(const KnownBits *a, uint32_t width) {
  Wide mask = wide_mask(width);
  return (KnownBits){a->ones, a->zeros, mask - a->umax, mask - a->umin, ~a->smax, ~a->smin};
}

/* A carry is known where the least and the greatest sum agree on it. */
static void sum_bits(KnownBits *f, uint32_t width, const KnownBits *a, const KnownBits *b, bool carry) {
  Wide greatest = ~a->zeros + ~b->zeros + carry, least = a->ones + b->ones + carry;
  Wide carries = ~(greatest ^ a->zeros ^ b->zeros) | (least ^ a->ones ^ b->ones);
  Wide known = (a->zeros | a->ones) & (b->zeros | b->ones) & carries & wide_mask(width);
  f->zeros = ~least & known;
  f->ones = least & known;
}

static void product_bits(KnownBits *f, uint32_t width, const KnownBits *a, const KnownBits *b) {
  uint32_t known_a = trailing_zeros(~(a->zeros | a->ones)), known_b = trailing_zeros(~(b->zeros | b->ones));
  uint32_t count = min_u32(known_a + trailing_zeros(~b->zeros), known_b + trailing_zeros(~a->zeros));
  Wide known = wide_mask(min_u32(count, width)), product = a->ones * b->ones;
  f->zeros = ~product & known;
  f->ones = product & known;
}

static void arithmetic(KnownBits *f, Op op, uint32_t width, const KnownBits *a, const KnownBits *b) {
  KnownBits r = {0}, negated = complement(b, width);
  if (unsigned_range(op, width, a, b, &r.umin, &r.umax) != WRAPS_MAYBE) limit_unsigned(f, r.umin, r.umax);
  if (signed_range(op, width, a, b, &r.smin, &r.smax)) limit_signed(f, r.smin, r.smax);
  if (op == OP_MUL)
    product_bits(f, width, a, b);
  else
    sum_bits(f, width, a, op == OP_SUB ? &negated : b, op == OP_SUB);
}

static void division(KnownBits *f, Op op, uint32_t width, const KnownBits *a, const KnownBits *b) {
  KnownBits all = known_bits_unknown(width);
  if (op == OP_UDIV && b->umin) limit_unsigned(f, a->umin / b->umax, a->umax / b->umin);
  if (op == OP_UREM) limit_unsigned(f, 0, b->umin ? wide_min(a->umax, b->umax - 1) : a->umax);
  if (op == OP_SDIV && b->smin > 0)
    limit_signed(f, a->smin / (a->smin < 0 ? b->smin : b->smax), a->smax / (a->smax < 0 ? b->smax : b->smin));
  if (op == OP_SDIV && a->smin > all.smin) {
    SignedWide size = signed_max(1, signed_max(-a->smin, a->smax));
    limit_signed(f, -size, size);
  }
  if (op != OP_SREM) return;
  limit_signed(f, signed_min(a->smin, 0), signed_max(a->smax, 0));
  if (!b->umin) return;
  SignedWide size = signed_max(b->smin < 0 ? ~b->smin : 0, b->smax > 0 ? b->smax - 1 : 0);
  limit_signed(f, -size, size);
}

static void shift(KnownBits *f, Op op, uint32_t width, const KnownBits *a, const KnownBits *b) {
  uint32_t least = (uint32_t)wide_min(b->umin, width), most = (uint32_t)wide_min(b->umax, width);
  if (op == OP_ASHR) {
    least = min_u32(least, width - 1), most = min_u32(most, width - 1);
    limit_signed(f, a->smin >> (a->smin < 0 ? least : most), a->smax >> (a->smax < 0 ? most : least));
  } else if (least == width) {
    f->umax = 0;
  } else if (op == OP_LSHR) {
    limit_unsigned(f, most < width ? a->umin >> most : 0, a->umax >> least);
  } else {
    f->zeros = wide_mask(min_u32(width, trailing_zeros(~a->zeros) + least));
    if (known_bits_unsigned_width(a) + most <= width) limit_unsigned(f, a->umin << least, a->umax << most);
    if (known_bits_signed_width(a) + most > width) return;
    limit_signed(f, (SignedWide)((Wide)signed_min(a->smin, 0) << most), signed_max(a->smax, 0) << most);
  }
}

/* ---- Bits ---- */

static void bitwise(KnownBits *f, Op op, const KnownBits *a, const KnownBits *b) {
  KnownBits signs = known_bits_unknown(max_u32(known_bits_signed_width(a), known_bits_signed_width(b)));
  limit_signed(f, signs.smin, signs.smax);
  if (op == OP_AND) {
    f->zeros = a->zeros | b->zeros, f->ones = a->ones & b->ones;
    f->umax = wide_min(a->umax, b->umax);
  } else if (op == OP_OR) {
    f->zeros = a->zeros & b->zeros, f->ones = a->ones | b->ones;
    f->umin = wide_max(a->umin, b->umin);
  } else {
    f->zeros = (a->zeros & b->zeros) | (a->ones & b->ones);
    f->ones = (a->zeros & b->ones) | (a->ones & b->zeros);
  }
}

static KnownBits joined(const KnownBits *high, const KnownBits *low, uint32_t by) {
  return (KnownBits){high->zeros << by | low->zeros,
                     high->ones << by | low->ones,
                     high->umin << by | low->umin,
                     high->umax << by | low->umax,
                     (SignedWide)((Wide)high->smin << by | low->umin),
                     (SignedWide)((Wide)high->smax << by | low->umax)};
}

static void slice(KnownBits *f, uint32_t width, uint32_t low, const KnownBits *a) {
  Wide mask = wide_mask(width), least = a->umin >> low, most = a->umax >> low;
  f->zeros = a->zeros >> low & mask, f->ones = a->ones >> low & mask;
  if ((least & ~mask) == (most & ~mask)) limit_unsigned(f, least & mask, most & mask);
  if (a->smin >> low >= f->smin && a->smax >> low <= f->smax) limit_signed(f, a->smin >> low, a->smax >> low);
}

static void extended(KnownBits *f, uint32_t width, uint32_t from, const KnownBits *a) {
  Wide mask = wide_mask(width);
  f->zeros = (Wide)wide_signed(a->zeros, from) & mask, f->ones = (Wide)wide_signed(a->ones, from) & mask;
  limit_signed(f, a->smin, a->smax);
  limit_unsigned(f, (Wide)wide_signed(a->umin, from) & mask, (Wide)wide_signed(a->umax, from) & mask);
}

/* ---- Conditions ---- */

static KnownBits verdict(bool surely, bool surely_not) {
  return surely || surely_not ? exactly(surely, 1) : known_bits_unknown(1);
}

static KnownBits comparison(Op op, uint32_t width, const KnownBits *a, const KnownBits *b) {
  KnownBits r;
  switch (op) {
  case OP_EQ:
    return verdict(false, (a->zeros & b->ones) || (a->ones & b->zeros) || a->umax < b->umin || b->umax < a->umin ||
                              a->smax < b->smin || b->smax < a->smin);
  case OP_ULT: return verdict(a->umax < b->umin, a->umin >= b->umax);
  case OP_SLT: return verdict(a->smax < b->smin, a->smin >= b->smax);
  case OP_UMULO:
    return verdict(unsigned_step(OP_MUL, width, a->umin, b->umin, &r.umin),
                   !unsigned_step(OP_MUL, width, a->umax, b->umax, &r.umax));
  default: return verdict(false, signed_range(OP_MUL, width, a, b, &r.smin, &r.smax));
  }
}

/* An arm of a selection counts only where its condition holds. If that is nowhere, any facts will do. */
static KnownBits arm(const Smt *s, Term condition, bool holds, Term t) {
  uint32_t width = width_of(s, t);
  KnownBits f = known_bits_of(s, t), plain = f;
  WrappedInterval in;
  Op op = op_of(s, condition);
  if (as_interval(s, condition, holds, &in) && in.subject == t) {
    if (in.low <= in.high) limit_unsigned(&f, in.low, in.high);
    SignedWide low = wide_signed(in.low, width), high = wide_signed(in.high, width);
    if (low <= high) limit_signed(&f, low, high);
  } else if ((op == OP_ULT || op == OP_SLT) && (arg_of(s, condition, 0) == t || arg_of(s, condition, 1) == t)) {
    bool left = arg_of(s, condition, 0) == t, below = left == holds;
    KnownBits other = known_bits_of(s, arg_of(s, condition, left));
    if (op == OP_ULT) limit_unsigned(&f, below ? f.umin : other.umin, below ? other.umax : f.umax);
    if (op == OP_SLT) limit_signed(&f, below ? f.smin : other.smin, below ? other.smax : f.smax);
  } else {
    return f;
  }
  known_bits_tighten(&f, width);
  return f.umin > f.umax || f.smin > f.smax || (f.zeros & f.ones) ? plain : f;
}

static KnownBits either(KnownBits a, KnownBits b) {
  return (KnownBits){a.zeros & b.zeros,          a.ones & b.ones,
                     wide_min(a.umin, b.umin),   wide_max(a.umax, b.umax),
                     signed_min(a.smin, b.smin), signed_max(a.smax, b.smax)};
}

KnownBits known_bits_derive(const Smt *s, Op op, uint32_t width, uint32_t aux, Term a, Term b, Term c) {
  KnownBits f = known_bits_unknown(width);
  if (op == OP_FLOAT || !has_known_bits(s, a)) return f;
  KnownBits x = known_bits_of(s, a), y = b ? known_bits_of(s, b) : x;
  switch (op) {
  case OP_NOT: return complement(&x, width);
  case OP_AND:
  case OP_OR:
  case OP_XOR: bitwise(&f, op, &x, &y); break;
  case OP_ADD:
  case OP_SUB:
  case OP_MUL: arithmetic(&f, op, width, &x, &y); break;
  case OP_UDIV:
  case OP_UREM:
  case OP_SDIV:
  case OP_SREM: division(&f, op, width, &x, &y); break;
  case OP_SHL:
  case OP_LSHR:
  case OP_ASHR: shift(&f, op, width, &x, &y); break;
  case OP_CONCAT: f = joined(&x, &y, width_of(s, b)); break;
  case OP_EXTRACT: slice(&f, width, aux, &x); break;
  case OP_SEXT: extended(&f, width, width_of(s, a), &x); break;
  case OP_ITE: f = either(arm(s, a, true, b), arm(s, a, false, c)); break;
  default: return comparison(op, width_of(s, a), &x, &y);
  }
  known_bits_tighten(&f, width);
  return f;
}

void smt_bounds(Smt *s, Term whole, uint64_t *low, uint64_t *high) {
  Term t = whole;
  while (!has_known_bits(s, t) && op_of(s, t) == OP_CONCAT &&
         arg_of(s, t, 0) == smt_zero(s, width_of(s, arg_of(s, t, 0))))
    t = arg_of(s, t, 1);
  KnownBits f = has_known_bits(s, t) ? known_bits_of(s, t) : known_bits_unknown(KNOWN_BITS_WIDTH);
  *low = (uint64_t)wide_min(f.umin, UINT64_MAX);
  *high = (uint64_t)wide_min(f.umax, UINT64_MAX);
  if (smt_get_u64(s, t, low)) *high = *low;
  if (s->recording && !is_const(s, whole)) log_bounds(s, whole, *low, *high);
}
