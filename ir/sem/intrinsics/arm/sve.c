/* SVE's plain integer and predicate instructions, at the pair's vscale. */
#include "ir/sem/intrinsics/arm/sve.h"

#include "support/util.h"

Lane sve_govern(Exec *x, uint32_t variant, Lane predicate, Lane active, Lane kept) {
  Smt *s = x->smt;
  uint32_t width = smt_width(s, active.bits);
  if (variant & ZEROING) kept = lane_of(s, smt_zero(s, width));
  if (variant & UNDEFINED) {
    kept = (Lane){.bits = exec_undef(x, width), .poison = active.poison};
    if (x->side == SIDE_TARGET)
      exec_approximate_if(x, smt_and(s, kept.poison, smt_not(s, predicate.bits)), "poison in an inactive lane");
  }
  return lanes_choose(s, predicate, active, kept);
}

/* In a variant: the operands change places. */
enum { REVERSED = 1 << 27 };

/* A second operand of 64-bit lanes, if it is wider, serves all the lanes that lie in each. A comparison is then made
 * in 64 bits. A count for a shift either way is the whole lane, where NEON's is its low byte. */
static Lane binary_lane(Smt *s, uint32_t op, uint32_t width, Value first, Value second, uint32_t i) {
  Lane a = first.lanes[i], b = second.lanes[i / (lane_count(first) / lane_count(second))];
  if (width == 1) a = lane_apply(s, LANE_COPY | (op & SIGNED), lane_width(second), &a, 1);
  if ((op & LANE_OP_MASK) == LANE_SHIFT_BY_BYTE)
    b.bits = smt_sext(s, lane_narrow(s, SATURATING | SIGNED, 8, b.bits), width);
  return op & REVERSED ? lane_apply2(s, op, width, b, a) : lane_apply2(s, op, width, a, b);
}

/* Operands: the predicate, then the two of the operation, whose first gives the inactive lanes. */
static Value governed(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  Value result = exec_new_value(x, call->type);
  if (args[1].type->element->kind != TYPE_INT || lane_width(args[2]) < lane_width(args[1]) ||
      lane_count(args[1]) % lane_count(args[2]) ||
      ((op & LANE_OP_MASK) == LANE_SHIFT_BY_BYTE && lane_width(result) < 8))
    return unsupported_type(x, call);
  for (uint32_t i = 0; i < lane_count(result); i++) {
    Lane active = binary_lane(x->smt, op, lane_width(result), args[1], args[2], i);
    result.lanes[i] = sve_govern(x, op, args[0].lanes[i], active, args[1].lanes[i]);
  }
  return result;
}

/* MLA and MLS add to their first operand, or subtract from it. MAD and MSB, which are REVERSED, do so to their last. */
static Value accumulate(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  Smt *s = x->smt;
  Value result = exec_new_value(x, call->type);
  if (call->type->element->kind != TYPE_INT) return unsupported_type(x, call);
  for (uint32_t i = 0; i < lane_count(result); i++) {
    Lane product = lanes_apply_at(s, LANE_MUL, lane_width(result), args + (op & REVERSED ? 1 : 2), 2, i);
    Lane active = lane_apply2(s, op, lane_width(result), args[op & REVERSED ? 3 : 1].lanes[i], product);
    result.lanes[i] = sve_govern(x, op, args[0].lanes[i], active, args[1].lanes[i]);
  }
  return result;
}

/* Operands: the inactive lanes, the predicate, the operand. With a NUMBER, only that many of its bits count. */
static Value unary(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  Smt *s = x->smt;
  Value result = exec_new_value(x, call->type);
  uint32_t width = lane_width(result), used = variant_number(op) ? variant_number(op) : width;
  if (used > width || call->type->element->kind == TYPE_POINTER) return unsupported_type(x, call);
  for (uint32_t i = 0; i < lane_count(result); i++) {
    Lane operand = lanes_apply_at(s, LANE_NARROW, used, args + 2, 1, i);
    if (args[2].type->kind != TYPE_VECTOR) operand = lanes_copy(x, operand);
    result.lanes[i] = lanes_choose(s, args[1].lanes[i], lane_apply(s, op, width, &operand, 1), args[0].lanes[i]);
  }
  return result;
}

/* ASRD: a signed division by 2 to the 1st up to the width. */
static Value shift_for_divide(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  Smt *s = x->smt;
  Value result = shape_identity(x, call, &args[1], variant);
  uint32_t width = lane_width(result);
  int64_t amount;
  if (!lanes_immediate(s, args[2], 1, min_u32(width, 64), &amount)) return unsupported_immediate(x, call);
  Term divisor = smt_shl(s, smt_const(s, width, 1), smt_const(s, width, (uint64_t)amount));
  for (uint32_t i = 0; i < lane_count(result); i++) {
    /* The divisor 2^(width - 1) reads as negative, and 2^width as 0, which gives the right quotient. */
    Lane quotient = lane_apply2(s, LANE_DIV | SIGNED, width, args[1].lanes[i], lane_of(s, divisor));
    if (amount == width - 1) quotient.bits = smt_neg(s, quotient.bits);
    result.lanes[i] = lanes_choose(s, args[0].lanes[i], quotient, args[1].lanes[i]);
  }
  return result;
}

static Value select_lanes(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  Value result = shape_identity(x, call, &args[2], variant);
  for (uint32_t i = 0; i < lane_count(result); i++)
    result.lanes[i] = lanes_choose(x->smt, args[0].lanes[i], args[1].lanes[i], args[2].lanes[i]);
  return result;
}

/* DUP, and INDEX, which has a step. */
static Value sequence(Exec *x, const Inst *call, const Value *args, uint32_t has_step) {
  Value result = exec_new_value(x, call->type);
  Lane next = args[0].lanes[0];
  for (uint32_t i = 0; i < lane_count(result); i++) {
    result.lanes[i] = has_step ? next : lanes_copy(x, next);
    if (has_step) next = lane_apply2(x->smt, LANE_ADD, lane_width(result), next, args[1].lanes[0]);
  }
  return result;
}

/* The reductions, and CNTP, which adds up predicate bits. */
static Value reduce(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  Smt *s = x->smt;
  uint32_t width = call->type->bits;
  Lane neutral = lane_of(s, lane_neutral(s, op, lane_width(args[1]))), *lanes = lanes_in_a_row(x, args + 1, 1);
  for (uint32_t i = 0; i < lane_count(args[1]); i++)
    lanes[i] = lanes_choose(s, args[0].lanes[i], lanes[i], neutral);
  return lanes_split(x, call->type, lanes_fold(s, op, width, lanes, lane_count(args[1])));
}

/* CLASTB, and LASTB, which falls back on the last lane. */
static Value last_active(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  Value data = args[call->operand_count - 1], last = {call->type, &data.lanes[lane_count(data) - 1]};
  return vector_last_active(x, call, (Value[]){data, args[0], call->operand_count == 3 ? args[1] : last}, variant);
}

/* CLASTA, and LASTA, which falls back on the first lane: the lane after the last active one, in a circle. */
static Value after_last_active(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  Value data = args[call->operand_count - 1], first = {call->type, data.lanes};
  Value next = {data.type, lanes_in_a_row(x, (Value[]){data, data}, 2) + 1};
  return vector_last_active(x, call, (Value[]){next, args[0], call->operand_count == 3 ? args[1] : first}, variant);
}

/* The manual's DecodePredCount. */
static uint64_t pattern_count(uint64_t pattern, uint64_t lanes) {
  enum { POW2 = 0, VL8 = 8, VL256 = 13, MUL4 = 29, MUL3 = 30, ALL = 31 };
  uint64_t count = 1;
  switch (pattern) {
  case POW2:
    while (2 * count <= lanes)
      count *= 2;
    return count;
  case MUL4: return lanes - lanes % 4;
  case MUL3: return lanes - lanes % 3;
  case ALL: return lanes;
  default:
    count = pattern <= VL8 ? pattern : pattern <= VL256 ? (uint64_t)8 << (pattern - VL8) : 0;
    return count <= lanes ? count : 0;
  }
}

/* PTRUE, and CNTB and its kin, whose variant is the lanes in 128 bits. */
static Value by_pattern(Exec *x, const Inst *call, const Value *args, uint32_t lanes) {
  Value result = exec_new_value(x, call->type);
  int64_t pattern;
  if (!lanes_immediate(x->smt, args[0], 0, 31, &pattern)) return unsupported_immediate(x, call);
  uint64_t count = pattern_count((uint64_t)pattern, lanes ? lanes * x->pair->vscale : lane_count(result));
  for (uint32_t i = 0; i < lane_count(result); i++)
    result.lanes[i].bits = lanes ? smt_const(x->smt, 64, count) : smt_bool(x->smt, i < count);
  return result;
}

/* A predicate register has a bit for each byte. A wider lane has the lowest of its bits, and the others are 0. */
static Value convert_predicate(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  (void)variant;
  Value result = exec_new_value(x, call->type);
  uint32_t from = lane_count(args[0]), to = lane_count(result), fewer = min_u32(from, to);
  if (!fewer || from % fewer || to % fewer || lane_width(result) != lane_width(args[0]))
    return unsupported_type(x, call);
  for (size_t i = 0; i < fewer; i++)
    result.lanes[i * (to / fewer)] = args[0].lanes[i * (from / fewer)];
  return result;
}

/* PTEST: the last active lane, or the first if the variant is 1; false if there is none. */
static Value test_end(Exec *x, const Inst *call, const Value *args, uint32_t first) {
  Value operands[] = {args[1], args[0], exec_new_value(x, call->type)};
  for (uint32_t k = 0; first && k < 2; k++)
    operands[k] = vector_reverse(x, &(Inst){.type = operands[k].type}, &operands[k], 0);
  return vector_last_active(x, call, operands, 0);
}

/* BRKB: the active lanes before the first active true one. BRKA, whose variant is 1, has that one too. */
static Value break_at(Exec *x, const Inst *call, const Value *args, uint32_t inclusive) {
  Smt *s = x->smt;
  Value result = exec_new_value(x, call->type);
  Lane no = result.lanes[0], open = lane_of(s, smt_bool(s, true));
  for (uint32_t i = 0; i < lane_count(result); i++) {
    Lane next = lane_apply2(s, LANE_AND_NOT, 1, open, lanes_choose(s, args[0].lanes[i], args[1].lanes[i], no));
    result.lanes[i] = lanes_choose(s, args[0].lanes[i], inclusive ? open : next, no);
    open = next;
  }
  return result;
}

/* Each 128 bits of a result come from the same 128 bits of the vectors. */
const Intrinsic sve_intrinsics[] = {
    {"llvm.aarch64.sve.add", governed, LANE_ADD, false},
    {"llvm.aarch64.sve.add.u", governed, LANE_ADD | UNDEFINED, false},
    {"llvm.aarch64.sve.sub", governed, LANE_SUB, false},
    {"llvm.aarch64.sve.sub.u", governed, LANE_SUB | UNDEFINED, false},
    {"llvm.aarch64.sve.subr", governed, LANE_SUB | REVERSED, false},
    {"llvm.aarch64.sve.mul", governed, LANE_MUL, false},
    {"llvm.aarch64.sve.mul.u", governed, LANE_MUL | UNDEFINED, false},
    {"llvm.aarch64.sve.smulh", governed, LANE_MUL_HIGH | SIGNED, false},
    {"llvm.aarch64.sve.smulh.u", governed, LANE_MUL_HIGH | SIGNED | UNDEFINED, false},
    {"llvm.aarch64.sve.umulh", governed, LANE_MUL_HIGH, false},
    {"llvm.aarch64.sve.umulh.u", governed, LANE_MUL_HIGH | UNDEFINED, false},
    {"llvm.aarch64.sve.sdiv", governed, LANE_DIV | SIGNED, false},
    {"llvm.aarch64.sve.sdiv.u", governed, LANE_DIV | SIGNED | UNDEFINED, false},
    {"llvm.aarch64.sve.sdivr", governed, LANE_DIV | SIGNED | REVERSED, false},
    {"llvm.aarch64.sve.udiv", governed, LANE_DIV, false},
    {"llvm.aarch64.sve.udiv.u", governed, LANE_DIV | UNDEFINED, false},
    {"llvm.aarch64.sve.udivr", governed, LANE_DIV | REVERSED, false},
    {"llvm.aarch64.sve.smin", governed, LANE_MIN | SIGNED, false},
    {"llvm.aarch64.sve.smin.u", governed, LANE_MIN | SIGNED | UNDEFINED, false},
    {"llvm.aarch64.sve.umin", governed, LANE_MIN, false},
    {"llvm.aarch64.sve.umin.u", governed, LANE_MIN | UNDEFINED, false},
    {"llvm.aarch64.sve.smax", governed, LANE_MAX | SIGNED, false},
    {"llvm.aarch64.sve.smax.u", governed, LANE_MAX | SIGNED | UNDEFINED, false},
    {"llvm.aarch64.sve.umax", governed, LANE_MAX, false},
    {"llvm.aarch64.sve.umax.u", governed, LANE_MAX | UNDEFINED, false},
    {"llvm.aarch64.sve.sabd", governed, LANE_DISTANCE | SIGNED, false},
    {"llvm.aarch64.sve.sabd.u", governed, LANE_DISTANCE | SIGNED | UNDEFINED, false},
    {"llvm.aarch64.sve.uabd", governed, LANE_DISTANCE, false},
    {"llvm.aarch64.sve.uabd.u", governed, LANE_DISTANCE | UNDEFINED, false},
    {"llvm.aarch64.sve.and", governed, LANE_AND, false},
    {"llvm.aarch64.sve.and.u", governed, LANE_AND | UNDEFINED, false},
    {"llvm.aarch64.sve.orr", governed, LANE_OR, false},
    {"llvm.aarch64.sve.orr.u", governed, LANE_OR | UNDEFINED, false},
    {"llvm.aarch64.sve.eor", governed, LANE_XOR, false},
    {"llvm.aarch64.sve.eor.u", governed, LANE_XOR | UNDEFINED, false},
    {"llvm.aarch64.sve.bic", governed, LANE_AND_NOT, false},
    {"llvm.aarch64.sve.bic.u", governed, LANE_AND_NOT | UNDEFINED, false},
    {"llvm.aarch64.sve.lsl", governed, LANE_SHIFT_LEFT, false},
    {"llvm.aarch64.sve.lsl.u", governed, LANE_SHIFT_LEFT | UNDEFINED, false},
    {"llvm.aarch64.sve.lsr", governed, LANE_SHIFT_RIGHT, false},
    {"llvm.aarch64.sve.lsr.u", governed, LANE_SHIFT_RIGHT | UNDEFINED, false},
    {"llvm.aarch64.sve.asr", governed, LANE_SHIFT_RIGHT | SIGNED, false},
    {"llvm.aarch64.sve.asr.u", governed, LANE_SHIFT_RIGHT | SIGNED | UNDEFINED, false},
    {"llvm.aarch64.sve.sqadd", governed, LANE_ADD | SATURATING | SIGNED, false},
    {"llvm.aarch64.sve.uqadd", governed, LANE_ADD | SATURATING, false},
    {"llvm.aarch64.sve.sqsub", governed, LANE_SUB | SATURATING | SIGNED, false},
    {"llvm.aarch64.sve.sqsub.u", governed, LANE_SUB | SATURATING | SIGNED | UNDEFINED, false},
    {"llvm.aarch64.sve.sqsubr", governed, LANE_SUB | SATURATING | SIGNED | REVERSED, false},
    {"llvm.aarch64.sve.uqsub", governed, LANE_SUB | SATURATING, false},
    {"llvm.aarch64.sve.uqsub.u", governed, LANE_SUB | SATURATING | UNDEFINED, false},
    {"llvm.aarch64.sve.uqsubr", governed, LANE_SUB | SATURATING | REVERSED, false},
    {"llvm.aarch64.sve.shadd", governed, LANE_HALVING_ADD | SIGNED, false},
    {"llvm.aarch64.sve.uhadd", governed, LANE_HALVING_ADD, false},
    {"llvm.aarch64.sve.srhadd", governed, LANE_HALVING_ADD | ROUNDING | SIGNED, false},
    {"llvm.aarch64.sve.urhadd", governed, LANE_HALVING_ADD | ROUNDING, false},
    {"llvm.aarch64.sve.shsub", governed, LANE_HALVING_SUB | SIGNED, false},
    {"llvm.aarch64.sve.shsub.u", governed, LANE_HALVING_SUB | SIGNED | UNDEFINED, false},
    {"llvm.aarch64.sve.shsubr", governed, LANE_HALVING_SUB | SIGNED | REVERSED, false},
    {"llvm.aarch64.sve.uhsub", governed, LANE_HALVING_SUB, false},
    {"llvm.aarch64.sve.uhsub.u", governed, LANE_HALVING_SUB | UNDEFINED, false},
    {"llvm.aarch64.sve.uhsubr", governed, LANE_HALVING_SUB | REVERSED, false},
    {"llvm.aarch64.sve.srshl", governed, LANE_SHIFT_BY_BYTE | ROUNDING | SIGNED, false},
    {"llvm.aarch64.sve.srshl.u", governed, LANE_SHIFT_BY_BYTE | ROUNDING | SIGNED | UNDEFINED, false},
    {"llvm.aarch64.sve.urshl", governed, LANE_SHIFT_BY_BYTE | ROUNDING, false},
    {"llvm.aarch64.sve.urshl.u", governed, LANE_SHIFT_BY_BYTE | ROUNDING | UNDEFINED, false},
    {"llvm.aarch64.sve.sqshl", governed, LANE_SHIFT_BY_BYTE | SATURATING | SIGNED, false},
    {"llvm.aarch64.sve.sqshl.u", governed, LANE_SHIFT_BY_BYTE | SATURATING | SIGNED | UNDEFINED, false},
    {"llvm.aarch64.sve.uqshl", governed, LANE_SHIFT_BY_BYTE | SATURATING, false},
    {"llvm.aarch64.sve.uqshl.u", governed, LANE_SHIFT_BY_BYTE | SATURATING | UNDEFINED, false},
    {"llvm.aarch64.sve.sqrshl", governed, LANE_SHIFT_BY_BYTE | SATURATING | ROUNDING | SIGNED, false},
    {"llvm.aarch64.sve.sqrshl.u", governed, LANE_SHIFT_BY_BYTE | SATURATING | ROUNDING | SIGNED | UNDEFINED, false},
    {"llvm.aarch64.sve.uqrshl", governed, LANE_SHIFT_BY_BYTE | SATURATING | ROUNDING, false},
    {"llvm.aarch64.sve.uqrshl.u", governed, LANE_SHIFT_BY_BYTE | SATURATING | ROUNDING | UNDEFINED, false},
    {"llvm.aarch64.sve.lsl.wide", governed, LANE_SHIFT_LEFT, false},
    {"llvm.aarch64.sve.lsr.wide", governed, LANE_SHIFT_RIGHT, false},
    {"llvm.aarch64.sve.asr.wide", governed, LANE_SHIFT_RIGHT | SIGNED, false},
    {"llvm.aarch64.sve.mla", accumulate, LANE_ADD, false},
    {"llvm.aarch64.sve.mla.u", accumulate, LANE_ADD | UNDEFINED, false},
    {"llvm.aarch64.sve.mls", accumulate, LANE_SUB, false},
    {"llvm.aarch64.sve.mls.u", accumulate, LANE_SUB | UNDEFINED, false},
    {"llvm.aarch64.sve.mad", accumulate, LANE_ADD | REVERSED, false},
    {"llvm.aarch64.sve.msb", accumulate, LANE_SUB | REVERSED, false},
    {"llvm.aarch64.sve.asrd", shift_for_divide, 0, false},

    {"llvm.aarch64.sve.dup", unary, LANE_COPY, false},
    {"llvm.aarch64.sve.neg", unary, LANE_NEG, false},
    {"llvm.aarch64.sve.abs", unary, LANE_ABS, false},
    {"llvm.aarch64.sve.sqneg", unary, LANE_NEG | SATURATING, false},
    {"llvm.aarch64.sve.sqabs", unary, LANE_ABS | SATURATING, false},
    {"llvm.aarch64.sve.revb", unary, LANE_REVERSE_BYTES, false},
    {"llvm.aarch64.sve.not", unary, LANE_COPY | INVERTED, false},
    {"llvm.aarch64.sve.clz", unary, LANE_LEADING_ZEROS, false},
    {"llvm.aarch64.sve.cls", unary, LANE_LEADING_SIGNS, false},
    {"llvm.aarch64.sve.cnt", unary, LANE_COUNT_ONES, false},
    {"llvm.aarch64.sve.rbit", unary, LANE_REVERSE_BITS, false},
    {"llvm.aarch64.sve.uxtb", unary, LANE_COPY | NUMBER(8), false},
    {"llvm.aarch64.sve.uxth", unary, LANE_COPY | NUMBER(16), false},
    {"llvm.aarch64.sve.uxtw", unary, LANE_COPY | NUMBER(32), false},
    {"llvm.aarch64.sve.sxtb", unary, LANE_COPY | SIGNED | NUMBER(8), false},
    {"llvm.aarch64.sve.sxth", unary, LANE_COPY | SIGNED | NUMBER(16), false},
    {"llvm.aarch64.sve.sxtw", unary, LANE_COPY | SIGNED | NUMBER(32), false},

    {"llvm.aarch64.sve.cmpeq", governed, LANE_EQUAL | ZEROING, false},
    {"llvm.aarch64.sve.cmpne", governed, LANE_EQUAL | INVERTED | ZEROING, false},
    {"llvm.aarch64.sve.cmpgt", governed, LANE_GREATER | SIGNED | ZEROING, false},
    {"llvm.aarch64.sve.cmpge", governed, LANE_LESS | SIGNED | INVERTED | ZEROING, false},
    {"llvm.aarch64.sve.cmphi", governed, LANE_GREATER | ZEROING, false},
    {"llvm.aarch64.sve.cmphs", governed, LANE_LESS | INVERTED | ZEROING, false},
    {"llvm.aarch64.sve.cmpeq.wide", governed, LANE_EQUAL | SIGNED | ZEROING, false},
    {"llvm.aarch64.sve.cmpne.wide", governed, LANE_EQUAL | SIGNED | INVERTED | ZEROING, false},
    {"llvm.aarch64.sve.cmpgt.wide", governed, LANE_GREATER | SIGNED | ZEROING, false},
    {"llvm.aarch64.sve.cmple.wide", governed, LANE_GREATER | SIGNED | INVERTED | ZEROING, false},
    {"llvm.aarch64.sve.cmplt.wide", governed, LANE_LESS | SIGNED | ZEROING, false},
    {"llvm.aarch64.sve.cmpge.wide", governed, LANE_LESS | SIGNED | INVERTED | ZEROING, false},
    {"llvm.aarch64.sve.cmphi.wide", governed, LANE_GREATER | ZEROING, false},
    {"llvm.aarch64.sve.cmpls.wide", governed, LANE_GREATER | INVERTED | ZEROING, false},
    {"llvm.aarch64.sve.cmplo.wide", governed, LANE_LESS | ZEROING, false},
    {"llvm.aarch64.sve.cmphs.wide", governed, LANE_LESS | INVERTED | ZEROING, false},

    {"llvm.aarch64.sve.sel", select_lanes, 0, false},
    {"llvm.aarch64.sve.dup.x", sequence, 0, false},

    {"llvm.aarch64.sve.and.z", governed, LANE_AND | ZEROING, false},
    {"llvm.aarch64.sve.nand.z", governed, LANE_AND | INVERTED | ZEROING, false},
    {"llvm.aarch64.sve.orr.z", governed, LANE_OR | ZEROING, false},
    {"llvm.aarch64.sve.nor.z", governed, LANE_OR | INVERTED | ZEROING, false},
    {"llvm.aarch64.sve.eor.z", governed, LANE_XOR | ZEROING, false},
    {"llvm.aarch64.sve.bic.z", governed, LANE_AND_NOT | ZEROING, false},
    {"llvm.aarch64.sve.orn.z", governed, LANE_OR_NOT | ZEROING, false},
    {"llvm.aarch64.sve.convert.to.svbool", convert_predicate, 0, false},
    {"llvm.aarch64.sve.convert.from.svbool", convert_predicate, 0, false},
    {0},
};

const Intrinsic sve_across_intrinsics[] = {
    {"llvm.aarch64.sve.index", sequence, 1, false},
    {"llvm.aarch64.sve.lastb", last_active, 0, false},
    {"llvm.aarch64.sve.clastb.n", last_active, 0, false},
    {"llvm.aarch64.sve.lasta", after_last_active, 0, false},
    {"llvm.aarch64.sve.clasta.n", after_last_active, 0, false},
    {"llvm.aarch64.sve.saddv", reduce, LANE_ADD | SIGNED, false},
    {"llvm.aarch64.sve.uaddv", reduce, LANE_ADD, false},
    {"llvm.aarch64.sve.cntp", reduce, LANE_ADD, false},
    {"llvm.aarch64.sve.andv", reduce, LANE_AND, false},
    {"llvm.aarch64.sve.orv", reduce, LANE_OR, false},
    {"llvm.aarch64.sve.ptest.any", reduce, LANE_OR, false},
    {"llvm.aarch64.sve.eorv", reduce, LANE_XOR, false},
    {"llvm.aarch64.sve.sminv", reduce, LANE_MIN | SIGNED, false},
    {"llvm.aarch64.sve.uminv", reduce, LANE_MIN, false},
    {"llvm.aarch64.sve.smaxv", reduce, LANE_MAX | SIGNED, false},
    {"llvm.aarch64.sve.umaxv", reduce, LANE_MAX, false},
    {"llvm.aarch64.sve.brka.z", break_at, 1, false},
    {"llvm.aarch64.sve.brkb.z", break_at, 0, false},
    {"llvm.aarch64.sve.ptest.first", test_end, 1, false},
    {"llvm.aarch64.sve.ptest.last", test_end, 0, false},
    {"llvm.aarch64.sve.whilelo", vector_active_lanes, 0, false},
    {"llvm.aarch64.sve.whilelt", vector_active_lanes, SIGNED, false},
    {"llvm.aarch64.sve.ptrue", by_pattern, 0, false},
    {"llvm.aarch64.sve.cntb", by_pattern, 16, false},
    {"llvm.aarch64.sve.cnth", by_pattern, 8, false},
    {"llvm.aarch64.sve.cntw", by_pattern, 4, false},
    {"llvm.aarch64.sve.cntd", by_pattern, 2, false},
    {0},
};
