#include "ir/sem/intrinsics/lane/ops.h"

#include <assert.h>

#include "ir/sem/intrinsics/lane/bits.h"
#include "ir/sem/intrinsics/lane/shifts.h"

static Term less(Smt *s, Term a, Term b, bool sign) { return sign ? smt_slt(s, a, b) : smt_ult(s, a, b); }

/* The operands go in one order, so that min(a, b) and min(b, a) are one term. */
static Term extreme(Smt *s, Term a, Term b, bool sign, bool least) {
  Term first = a < b ? a : b, second = a < b ? b : a;
  return smt_ite(s, less(s, first, second, sign), least ? first : second, least ? second : first);
}

Term lane_narrow(Smt *s, uint32_t op, uint32_t width, Term a) {
  Term low = smt_trunc(s, a, width);
  if (!(op & SATURATING)) return low;
  bool from_sign = op & SIGNED, to_sign = from_sign && !(op & TO_UNSIGNED);
  Term fits = smt_eq(s, smt_resize(s, low, smt_width(s, a), to_sign), a);
  Term result = smt_ite(s, fits, low, saturation_limit(s, a, width, to_sign));
  if (from_sign == to_sign) return result;
  Term zero = smt_zero(s, width);
  return smt_ite(s, smt_sign(s, a), zero, result);
}

static Term add(Smt *s, uint32_t op, Term a, Term b) {
  Term sum = smt_add(s, a, b);
  if (!(op & SATURATING)) return sum;
  /* Operands that overflow have one sign, so either can give the limit; the older makes a + b and b + a one term. */
  Term limit = saturation_limit(s, a < b ? a : b, smt_width(s, a), op & SIGNED);
  return smt_ite(s, smt_add_overflows(s, a, b, op & SIGNED), limit, sum);
}

static Term subtract(Smt *s, uint32_t op, Term a, Term b) {
  Term difference = smt_sub(s, a, b);
  if (!(op & SATURATING)) return difference;
  uint32_t width = smt_width(s, a);
  Term limit = op & SIGNED ? saturation_limit(s, a, width, true) : smt_zero(s, width);
  return smt_ite(s, smt_sub_overflows(s, a, b, op & SIGNED), limit, difference);
}

static Term divide(Smt *s, Term a, Term b, bool sign) {
  Term quotient = sign ? smt_sdiv(s, a, b) : smt_udiv(s, a, b);
  Term zero = smt_zero(s, smt_width(s, a));
  return smt_ite(s, smt_is_zero(s, b), zero, quotient);
}

static Term negate(Smt *s, uint32_t op, Term a) {
  Term negation = smt_neg(s, a);
  if (!(op & SATURATING)) return negation;
  Term highest = smt_int_max(s, smt_width(s, a));
  return smt_ite(s, smt_is_int_min(s, a), highest, negation);
}

static Term absolute(Smt *s, uint32_t op, Term a) {
  Term negation = negate(s, op, a);
  return smt_ite(s, smt_sign(s, a), negation, a);
}

static Term order(Smt *s, uint32_t width, Term a, Term b, bool sign) {
  Term greater = smt_zext(s, less(s, b, a, sign), width);
  Term minus_one = smt_ones(s, width);
  return smt_ite(s, less(s, a, b, sign), minus_one, greater);
}

static Term distance(Smt *s, Term a, Term b, bool sign) {
  Term first = a < b ? a : b, second = a < b ? b : a;
  Term up = smt_sub(s, second, first), down = smt_sub(s, first, second);
  return smt_ite(s, less(s, first, second, sign), up, down);
}

/* The bits of `a` from `low` up, after ROUNDING has added half of their unit. */
static Term upper_bits(Smt *s, uint32_t op, Term a, uint32_t low) {
  uint32_t width = smt_width(s, a);
  if (op & ROUNDING) a = smt_add(s, a, smt_const(s, width, (uint64_t)1 << (low - 1)));
  return smt_extract(s, a, low, width - low);
}

static Term halve(Smt *s, uint32_t op, Term a, Term b, bool subtracts) {
  uint32_t wide = smt_width(s, a) + 1;
  a = smt_resize(s, a, wide, op & SIGNED);
  b = smt_resize(s, b, wide, op & SIGNED);
  return upper_bits(s, op, subtracts ? smt_sub(s, a, b) : smt_add(s, a, b), 1);
}

/* Arm, SUQADD and USQADD. */
static Term mixed_add(Smt *s, Term a, Term b, bool sign) {
  uint32_t width = smt_width(s, a);
  a = smt_resize(s, a, width + 2, sign);
  b = smt_resize(s, b, width + 2, !sign);
  return lane_narrow(s, SIGNED | SATURATING | (sign ? 0 : TO_UNSIGNED), width, smt_add(s, a, b));
}

static Term full_product(Smt *s, Term a, Term b, bool sign) {
  uint32_t wide = 2 * smt_width(s, a);
  a = smt_resize(s, a, wide, sign);
  return smt_mul(s, a, smt_resize(s, b, wide, sign));
}

/* Arm, SQDMULH and SQRDMULH: (2ab + round) >> width. Dropping one bit fewer stands for the doubling. */
static Term doubled_high(Smt *s, uint32_t op, Term product) {
  return upper_bits(s, op, product, smt_width(s, product) / 2 - 1);
}

/* Arm, SQRDMLAH and SQRDMLSH: ((a << width) ± 2bc + round) >> width, saturated once. */
static Term doubled_accumulate(Smt *s, Term a, Term product) {
  uint32_t width = smt_width(s, a);
  Term high = smt_sext(s, doubled_high(s, ROUNDING, product), width + 2);
  return lane_narrow(s, SIGNED | SATURATING, width, smt_add(s, smt_sext(s, a, width + 2), high));
}

static Term take_sign(Smt *s, Term a, Term b) {
  Term negation = smt_neg(s, a);
  Term kept = smt_ite(s, smt_is_zero(s, b), b, a);
  return smt_ite(s, smt_sign(s, b), negation, kept);
}

static Term bit_select(Smt *s, Term mask, Term a, Term b) {
  Term set = smt_and(s, mask, a);
  return smt_or(s, set, smt_and(s, smt_not(s, mask), b));
}

static Term leading_signs(Smt *s, uint32_t width, Term a) {
  uint32_t below = smt_width(s, a) - 1;
  Term upper = smt_extract(s, a, 1, below);
  return smt_resize(s, bits_count_zeros(s, smt_xor(s, upper, smt_trunc(s, a, below)), true), width, false);
}

/* Arm, SSHL, USHL and their saturating and rounding forms. A shift right cannot saturate. */
static Term shift_by_byte(Smt *s, uint32_t op, Term a, Term b) {
  Term count = smt_trunc(s, b, 8);
  Term left = shift_left(s, op, a, count), right = shift_right(s, op, a, smt_neg(s, count));
  return smt_ite(s, smt_sign(s, count), right, left);
}

/* The operations whose operands and result have one width. */
static Term uniform(Smt *s, uint32_t op, Term a, Term b, Term c) {
  uint32_t width = smt_width(s, a);
  bool sign = op & SIGNED;
  switch (op & LANE_OP_MASK) {
  case LANE_COPY: return a;
  case LANE_ADD: return add(s, op, a, b);
  case LANE_SUB: return subtract(s, op, a, b);
  case LANE_MUL: return smt_mul(s, a, b);
  case LANE_DIV: return divide(s, a, b, sign);
  case LANE_REM: return sign ? smt_srem(s, a, b) : smt_urem(s, a, b);
  case LANE_NEG: return negate(s, op, a);
  case LANE_ABS: return absolute(s, op, a);
  case LANE_MIN: return extreme(s, a, b, sign, true);
  case LANE_MAX: return extreme(s, a, b, sign, false);
  case LANE_DISTANCE: return distance(s, a, b, sign);
  case LANE_HALVING_ADD: return halve(s, op, a, b, false);
  case LANE_HALVING_SUB: return halve(s, op, a, b, true);
  case LANE_MIXED_ADD: return mixed_add(s, a, b, sign);
  case LANE_MUL_HIGH: return upper_bits(s, op, full_product(s, a, b, sign), width);
  case LANE_DOUBLED_HIGH: return lane_narrow(s, op, width, doubled_high(s, op, full_product(s, a, b, true)));
  case LANE_DOUBLED_ADD: return doubled_accumulate(s, a, full_product(s, b, c, true));
  case LANE_DOUBLED_SUB: return doubled_accumulate(s, a, smt_neg(s, full_product(s, b, c, true)));
  case LANE_TAKE_SIGN: return take_sign(s, a, b);
  case LANE_AND: return smt_and(s, a, b);
  case LANE_OR: return smt_or(s, a, b);
  case LANE_XOR: return smt_xor(s, a, b);
  case LANE_AND_NOT: return smt_and(s, a, smt_not(s, b));
  case LANE_OR_NOT: return smt_or(s, a, smt_not(s, b));
  case LANE_BIT_SELECT: return bit_select(s, a, b, c);
  case LANE_COUNT_ONES: return bits_count_ones(s, a);
  case LANE_LEADING_ZEROS: return bits_count_zeros(s, a, true);
  case LANE_TRAILING_ZEROS: return bits_count_zeros(s, a, false);
  case LANE_REVERSE_BITS: return bits_reverse(s, a, 1);
  case LANE_REVERSE_BYTES: return bits_reverse(s, a, 8);
  case LANE_CARRYLESS_MUL: return bits_carryless_product(s, a, b);
  case LANE_FUNNEL_LEFT: return bits_funnel(s, a, b, c, true);
  case LANE_FUNNEL_RIGHT: return bits_funnel(s, a, b, c, false);
  default: assert(false); return NO_TERM;
  }
}

static Term any_width(Smt *s, uint32_t op, uint32_t width, Term a, Term b, Term c) {
  bool sign = op & SIGNED;
  switch (op & LANE_OP_MASK) {
  case LANE_EQUAL: return smt_eq(s, a, b);
  case LANE_LESS: return less(s, a, b, sign);
  case LANE_GREATER: return less(s, b, a, sign);
  case LANE_ORDER: return order(s, width, a, b, sign);
  case LANE_ADD_HIGH: return upper_bits(s, op, smt_add(s, a, b), width);
  case LANE_SUB_HIGH: return upper_bits(s, op, smt_sub(s, a, b), width);
  case LANE_DOUBLED_MUL: return shift_left(s, SIGNED | SATURATING, full_product(s, a, b, true), smt_bool(s, true));
  case LANE_NARROW: return lane_narrow(s, op, width, a);
  case LANE_LEADING_SIGNS: return leading_signs(s, width, a);
  case LANE_CRC32: return bits_crc(s, a, b, CRC32_POLYNOMIAL);
  case LANE_CRC32C: return bits_crc(s, a, b, CRC32C_POLYNOMIAL);
  case LANE_SHIFT_LEFT: return shift_left(s, op, smt_resize(s, a, width, sign), b);
  case LANE_SHIFT_RIGHT: return lane_narrow(s, op, width, shift_right(s, op, a, b));
  case LANE_SHIFT_BY_BYTE: return shift_by_byte(s, op, a, b);
  default:
    a = smt_resize(s, a, width, sign);
    b = b ? smt_resize(s, b, width, sign) : NO_TERM;
    return uniform(s, op, a, b, c ? smt_resize(s, c, width, sign) : NO_TERM);
  }
}

Term lane_op(Smt *s, uint32_t op, uint32_t width, Term a, Term b, Term c) {
  Term result = any_width(s, op, width, a, b, c);
  return op & INVERTED ? smt_not(s, result) : result;
}

/* LangRef: the flags of 'llvm.abs', 'llvm.ctlz' and 'llvm.cttz', and the amount of a shift. */
static Term checked_poison(Smt *s, uint32_t op, Term a, Term b) {
  uint32_t width = smt_width(s, a);
  switch (op & LANE_OP_MASK) {
  case LANE_ABS: return smt_and(s, b, smt_is_int_min(s, a));
  case LANE_LEADING_ZEROS:
  case LANE_TRAILING_ZEROS: return smt_and(s, b, smt_is_zero(s, a));
  default: return smt_ule(s, smt_const(s, width, width), b);
  }
}

Lane lane_apply(Smt *s, uint32_t op, uint32_t width, const Lane *operands, uint32_t count) {
  assert(count >= 1 && count <= 3);
  Term a = operands[0].bits, b = count > 1 ? operands[1].bits : NO_TERM, c = count > 2 ? operands[2].bits : NO_TERM;
  Lane result = {.bits = lane_op(s, op, width, a, b, c), .poison = operands[0].poison};
  for (uint32_t i = 1; i < count; i++)
    lane_poison_if(s, &result, operands[i].poison);
  if (op & CHECKED) lane_poison_if(s, &result, checked_poison(s, op, a, b));
  return result;
}

Lane lane_apply2(Smt *s, uint32_t op, uint32_t width, Lane a, Lane b) {
  return lane_apply(s, op, width, (Lane[]){a, b}, 2);
}

Term lane_neutral(Smt *s, uint32_t op, uint32_t width) {
  switch (op & LANE_OP_MASK) {
  case LANE_MUL: return smt_const(s, width, 1);
  case LANE_AND: return smt_ones(s, width);
  case LANE_MIN: return op & SIGNED ? smt_int_max(s, width) : smt_ones(s, width);
  case LANE_MAX: return op & SIGNED ? smt_int_min(s, width) : smt_zero(s, width);
  default: return smt_zero(s, width);
  }
}
