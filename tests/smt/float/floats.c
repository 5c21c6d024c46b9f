#include "tests/smt/float/floats.h"

#include "support/util.h"

Term draw_integer(Smt *s, Random *random, uint32_t width) {
  uint64_t words[4] = {random_next(random), random_next(random)};
  Term bits = smt_const_from_words(s, width, words), shift = smt_const(s, width, random_below(random, width));
  switch (random_below(random, 8)) {
  case 0: return smt_shl(s, bits, shift);
  case 1: return smt_ashr(s, bits, shift);
  case 2: return smt_shl(s, smt_ones(s, width), shift);
  case 3: return smt_const_signed(s, width, (int64_t)random_below(random, 3) - 1);
  case 4: return smt_or(s, smt_shl(s, bits, shift), smt_const(s, width, 1));
  default: return bits;
  }
}

Term draw_float(Smt *s, Random *random, FloatFormat f) {
  int64_t near = (int64_t)random_below(random, f.fraction + 4u) - 2;
  int64_t fields[] = {0, -1, near, -near, format_bias(f) + near, format_bias(f) - near, format_bias(f)};
  uint32_t pick = random_below(random, COUNT_OF(fields) + 2);
  Term field =
      pick < COUNT_OF(fields) ? smt_const_signed(s, f.exponent, fields[pick]) : draw_integer(s, random, f.exponent);
  Term fraction = random_below(random, 4) ? draw_integer(s, random, f.fraction) : smt_zero(s, f.fraction);
  return smt_concat(s, smt_bool(s, random_below(random, 2)), smt_concat(s, field, fraction));
}

bool argument_is_float(FloatOp op, uint32_t i) {
  if (i == 0) return !float_takes_int(op);
  return op.kind == FLOAT_FMA || (i == 1 && (op.kind <= FLOAT_REM || op.kind == FLOAT_WITH_NAN));
}

uint32_t argument_width(FloatOp op, uint32_t i) {
  if (argument_is_float(op, i)) return format_width(op.from);
  if (i == 0) return op.int_width;
  if (i == 1 && op.kind == FLOAT_SCALE) return FLOAT_SCALE_BITS;
  return op.kind == (i == 1 ? FLOAT_WITH_ZERO : FLOAT_WITH_NAN);
}

Term draw_argument(Smt *s, Random *random, FloatOp op, uint32_t i) {
  if (argument_is_float(op, i)) return draw_float(s, random, op.from);
  return argument_width(op, i) ? draw_integer(s, random, argument_width(op, i)) : NO_TERM;
}
