#include "ir/sem/intrinsics/lane/shifts.h"

#include "ir/sem/intrinsics/lane/ops.h"

Term saturation_limit(Smt *s, Term a, uint32_t width, bool sign) {
  if (!sign) return smt_ones(s, width);
  Term lowest = smt_int_min(s, width);
  return smt_ite(s, smt_sign(s, a), lowest, smt_int_max(s, width));
}

/* The amount in `width` bits. One that does not fit becomes the width, which has the same effect. */
static Term fit_amount(Smt *s, Term amount, uint32_t width) {
  uint32_t given = smt_width(s, amount);
  if (given <= width) return smt_zext(s, amount, width);
  Term in_range = smt_ult(s, amount, smt_const(s, given, width));
  Term low = smt_trunc(s, amount, width);
  return smt_ite(s, in_range, low, smt_const(s, width, width));
}

static Term plain_right(Smt *s, Term a, Term amount, bool sign) {
  amount = fit_amount(s, amount, smt_width(s, a));
  return sign ? smt_ashr(s, a, amount) : smt_lshr(s, a, amount);
}

/* Whether a shift left loses a bit that matters. A mask of the bits that leave is cheaper than shifting back. In a
 * signed number, those that matter are the ones that differ from their lower neighbour. */
static Term loses_bits(Smt *s, Term a, Term amount, bool sign) {
  uint32_t width = smt_width(s, a);
  Term leaving = smt_not(s, smt_lshr(s, smt_ones(s, width), amount));
  Term matter = sign ? smt_xor(s, a, smt_shl(s, a, smt_const(s, width, 1))) : a;
  return smt_is_nonzero(s, smt_and(s, matter, leaving));
}

Term shift_left(Smt *s, uint32_t op, Term a, Term amount) {
  uint32_t width = smt_width(s, a);
  amount = fit_amount(s, amount, width);
  Term shifted = smt_shl(s, a, amount);
  if (!(op & SATURATING)) return shifted;

  bool sign = (op & SIGNED) && !(op & TO_UNSIGNED);
  Term overflows = loses_bits(s, a, amount, sign);
  Term result = smt_ite(s, overflows, saturation_limit(s, a, width, sign), shifted);
  if (!(op & TO_UNSIGNED)) return result;
  Term zero = smt_zero(s, width);
  return smt_ite(s, smt_sign(s, a), zero, result);
}

/* Rounding adds the last bit that was shifted out, which a spare bit below `a` catches. The sum cannot overflow. */
Term shift_right(Smt *s, uint32_t op, Term a, Term amount) {
  if (!(op & ROUNDING)) return plain_right(s, a, amount, op & SIGNED);
  uint32_t width = smt_width(s, a);
  Term shifted = plain_right(s, smt_concat(s, a, smt_bool(s, false)), amount, op & SIGNED);
  Term carry = smt_zext(s, smt_bit(s, shifted, 0), width);
  return smt_add(s, smt_extract(s, shifted, 1, width), carry);
}
