#include "validator/matcher/intervals.h"

#include "support/util.h"

SignedInterval interval_whole(uint32_t bits) {
  return (SignedInterval){-(int64_t)(low_mask(bits) / 2) - 1, (int64_t)(low_mask(bits) / 2)};
}
SignedInterval interval_hull(SignedInterval a, SignedInterval b) {
  return (SignedInterval){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

SignedInterval interval_meet(SignedInterval a, SignedInterval b) {
  SignedInterval both = {a.low > b.low ? a.low : b.low, a.high < b.high ? a.high : b.high};
  return both.low <= both.high ? both : a;
}

bool interval_fits_type(const Type *type) {
  return type && type->kind == TYPE_INT && type->bits > 1 && type->bits <= 64;
}

bool interval_is_small(SignedInterval a) { return a.low >= INT32_MIN && a.high <= INT32_MAX; }

static SignedInterval as_unsigned(SignedInterval a, uint32_t bits) {
  return a.low >= 0 || bits > 62 ? a : (SignedInterval){0, (int64_t)low_mask(bits)};
}

SignedInterval interval_given(SignedInterval x, IntPredicate predicate, SignedInterval other) {
  bool is_signed = predicate >= ICMP_SGT, is_strict = predicate % 2 == 0;
  if (predicate == ICMP_EQ) return interval_meet(x, other);
  if (predicate == ICMP_NE)
    return other.low != other.high || x.low == x.high
               ? x
               : (SignedInterval){x.low + (x.low == other.low), x.high - (x.high == other.low)};
  bool is_less = predicate == ICMP_ULT || predicate == ICMP_ULE || predicate == ICMP_SLT || predicate == ICMP_SLE;
  if (is_less && other.high != INT64_MIN && (is_signed || other.low >= 0))
    return interval_meet(x, (SignedInterval){is_signed ? INT64_MIN : 0, other.high - is_strict});
  if (!is_less && other.low != INT64_MAX && (is_signed || (other.low >= 0 && x.low >= 0)))
    return interval_meet(x, (SignedInterval){other.low + is_strict, INT64_MAX});
  return x;
}

IntPredicate predicate_opposite(IntPredicate predicate) {
  static const IntPredicate opposite[] = {ICMP_NE,  ICMP_EQ,  ICMP_ULE, ICMP_ULT, ICMP_UGE,
                                          ICMP_UGT, ICMP_SLE, ICMP_SLT, ICMP_SGE, ICMP_SGT};
  return opposite[predicate];
}

IntPredicate predicate_swapped(IntPredicate predicate) {
  static const IntPredicate swapped[] = {ICMP_EQ,  ICMP_NE,  ICMP_ULT, ICMP_ULE, ICMP_UGT,
                                         ICMP_UGE, ICMP_SLT, ICMP_SLE, ICMP_SGT, ICMP_SGE};
  return swapped[predicate];
}

SignedInterval interval_of_attributes(const ValueAttrs *attrs, uint32_t bits) {
  RangeList ranges = attrs->range.count ? attrs->range : attrs->range_metadata;
  if (ranges.count != 1) return interval_whole(bits);
  SignedInterval x = {sign_extended(*ranges.items->low, bits), sign_extended(*ranges.items->high - 1, bits)};
  return x.low <= x.high ? x : interval_whole(bits);
}

static SignedInterval product(SignedInterval a, SignedInterval b) {
  return interval_hull(
      interval_hull((SignedInterval){a.low * b.low, a.low * b.low}, (SignedInterval){a.low * b.high, a.low * b.high}),
      interval_hull((SignedInterval){a.high * b.low, a.high * b.low},
                    (SignedInterval){a.high * b.high, a.high * b.high}));
}

static SignedInterval of_bits(Opcode opcode, SignedInterval a, SignedInterval b, uint32_t bits) {
  bool by_constant = b.low == b.high && b.low >= 0 && b.low < bits;
  if (opcode == INST_AND && (a.low >= 0 || b.low >= 0))
    return (SignedInterval){0, a.low < 0 || (b.low >= 0 && b.high < a.high) ? b.high : a.high};
  if ((opcode == INST_OR || opcode == INST_XOR) && a.low >= 0 && b.low >= 0)
    return (SignedInterval){0, (int64_t)low_mask(64 - (uint32_t)__builtin_clzll((uint64_t)(a.high | b.high | 1)))};
  if (opcode == INST_UREM && b.low > 0) return (SignedInterval){0, b.high - 1};
  if (opcode == INST_LSHR && by_constant && b.low && a.low < 0)
    return (SignedInterval){0, (int64_t)(low_mask(bits) >> b.low)};
  if ((opcode == INST_ASHR || (opcode == INST_LSHR && a.low >= 0)) && by_constant)
    return (SignedInterval){a.low >> b.low, a.high >> b.low};
  if ((opcode == INST_SDIV || (opcode == INST_UDIV && a.low >= 0)) && b.low > 0 && b.low == b.high)
    return (SignedInterval){a.low / b.low, a.high / b.low};
  if (opcode == INST_SHL && by_constant && b.low < 31 && interval_is_small(a))
    return product(a, (SignedInterval){1 << b.low, 1 << b.low});
  return interval_whole(bits);
}

/* A bound that overflows stays at the end of the 64-bit numbers. */
static int64_t saturating_sum(int64_t a, int64_t b, bool subtracts, bool *overflows) {
  __int128 exact = subtracts ? (__int128)a - b : (__int128)a + b;
  *overflows |= exact < INT64_MIN || exact > INT64_MAX;
  return exact < INT64_MIN ? INT64_MIN : exact > INT64_MAX ? INT64_MAX : (int64_t)exact;
}

SignedInterval interval_of_operation(const Inst *inst, Flags flags, uint32_t source_bits, SignedInterval a,
                                     SignedInterval b) {
  uint32_t bits = inst->type->bits;
  SignedInterval all = interval_whole(bits), x;
  bool overflows = false;
  switch (inst->opcode) {
  case INST_ZEXT: x = as_unsigned(a, source_bits); break;
  case INST_SEXT:
  case INST_TRUNC:
  case INST_ATTRIBUTES: x = a; break;
  case INST_ADD:
    x.low = saturating_sum(a.low, b.low, false, &overflows);
    x.high = saturating_sum(a.high, b.high, false, &overflows);
    break;
  case INST_SUB:
    x.low = saturating_sum(a.low, b.high, true, &overflows);
    x.high = saturating_sum(a.high, b.low, true, &overflows);
    break;
  case INST_MUL: x = interval_is_small(a) && interval_is_small(b) ? product(a, b) : all; break;
  default: x = of_bits(inst->opcode, a, b, bits);
  }
  if (overflows || x.low < all.low || x.high > all.high) x = flags & FLAG_NSW ? interval_meet(all, x) : all;
  return interval_meet(x, interval_of_attributes(inst->result, bits));
}
