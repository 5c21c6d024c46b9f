#include "ir/sem/intrinsics/lane/bits.h"

#include "support/util.h"

static uint32_t bits_to_hold(uint32_t value) {
  uint32_t bits = 1;
  while (value >> bits)
    bits++;
  return bits;
}

/* A balanced tree of adders, each only as wide as its sum needs. */
static Term count_ones(Smt *s, Term a, uint32_t low, uint32_t count) {
  if (count == 1) return smt_bit(s, a, low);
  uint32_t half = count / 2, width = bits_to_hold(count);
  Term lower = smt_zext(s, count_ones(s, a, low, half), width);
  return smt_add(s, lower, smt_zext(s, count_ones(s, a, low + half, count - half), width));
}

Term bits_count_ones(Smt *s, Term a) {
  uint32_t width = smt_width(s, a);
  return smt_zext(s, count_ones(s, a, 0, width), width);
}

/* A binary search: each step halves the word and yields one bit of the count, so the gates are linear in the width. */
Term bits_count_zeros(Smt *s, Term a, bool leading) {
  uint32_t width = smt_width(s, a);
  if (width == 1) return smt_not(s, a);
  uint32_t padded = 1U << bits_to_hold(width - 1);
  Term word = a, count = NO_TERM;
  if (padded > width) word = leading ? smt_concat(s, a, smt_zero(s, padded - width)) : smt_zext(s, a, padded);
  for (uint32_t half = padded / 2; half; half /= 2) {
    Term first = smt_extract(s, word, leading ? half : 0, half);
    Term second = smt_extract(s, word, leading ? 0 : half, half);
    Term skip = smt_is_zero(s, first);
    count = count ? smt_concat(s, count, skip) : skip;
    word = smt_ite(s, skip, second, first);
  }
  return smt_ite(s, smt_is_zero(s, a), smt_const(s, width, width), smt_zext(s, count, width));
}

Term bits_reverse(Smt *s, Term a, uint32_t group) {
  uint32_t width = smt_width(s, a);
  if (width == group) return a;
  uint32_t half = width / group / 2 * group;
  Term high = bits_reverse(s, smt_trunc(s, a, half), group);
  return smt_concat(s, high, bits_reverse(s, smt_extract(s, a, half, width - half), group));
}

/* The two shifts of the usual expansion. An amount of 0 needs no case of its own: a shift by the width gives 0. */
Term bits_funnel(Smt *s, Term high, Term low, Term amount, bool left) {
  uint32_t width = smt_width(s, high);
  Term size = smt_const(s, width, width);
  Term by = width & (width - 1) ? smt_urem(s, amount, size) : smt_and(s, amount, smt_const(s, width, width - 1));
  Term rest = smt_sub(s, size, by);
  Term upper = smt_shl(s, high, left ? by : rest);
  return smt_or(s, upper, smt_lshr(s, low, left ? rest : by));
}

Term bits_carryless_product(Smt *s, Term a, Term b) {
  /* One order for both ways round, since a solver cannot see that two such circuits agree. */
  bool swap = smt_is_const(s, a) != smt_is_const(s, b) ? smt_is_const(s, a) : a > b;
  Term shifted = swap ? b : a, selector = swap ? a : b;
  uint32_t width = smt_width(s, a);
  Term zero = smt_zero(s, width), product = zero;
  for (uint32_t i = 0; i < width; i++) {
    Term selected = smt_bit(s, selector, i);
    if (smt_is_false(s, selected)) continue;
    product = smt_xor(s, product, smt_ite(s, selected, smt_shl(s, shifted, smt_const(s, width, i)), zero));
  }
  return product;
}

Term bits_crc(Smt *s, Term crc, Term data, uint32_t polynomial) {
  uint32_t steps = smt_width(s, data), width = max_u32(32, steps);
  Term state = smt_zext(s, smt_trunc(s, crc, 32), width);
  state = smt_xor(s, state, smt_zext(s, data, width));
  Term divisor = smt_const(s, width, polynomial), zero = smt_zero(s, width), one = smt_const(s, width, 1);
  for (uint32_t i = 0; i < steps; i++) {
    Term feedback = smt_ite(s, smt_bit(s, state, 0), divisor, zero);
    state = smt_xor(s, smt_lshr(s, state, one), feedback);
  }
  return smt_resize(s, state, smt_width(s, crc), false);
}
