/* NEON's shifts. A count in a vector is signed, and a negative one shifts right. AArch64's narrowing and inserting
 * shifts take a positive scalar instead, and the name gives the direction. */
#include "ir/sem/intrinsics/arm/neon.h"

static Value shift_each(Exec *x, const Inst *call, Value operand, uint32_t op, int64_t amount) {
  Value result = exec_new_value(x, call->type);
  Lane by = lane_of(x->smt, smt_const_signed(x->smt, 8, amount));
  for (uint32_t i = 0; i < lane_count(result); i++)
    result.lanes[i] = lane_apply2(x->smt, op, lane_width(result), operand.lanes[i], by);
  return result;
}

/* SQSHLU: by 0 up to one less than the operand's width. */
static Value left_immediate(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  int64_t amount;
  if (!neon_has_integer_lanes(call, args)) return unsupported_type(x, call);
  if (!lanes_immediate(x->smt, args[1], 0, lane_width(args[0]) - 1, &amount)) return unsupported_immediate(x, call);
  return shift_each(x, call, args[0], op, amount);
}

/* The narrowing shifts go right by 1 up to the result's width. */
static Value narrowing(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  if (!neon_has_integer_lanes(call, args)) return unsupported_type(x, call);
  int64_t count, width = type_scalar(call->type)->bits;
  bool negative = args[1].type->kind == TYPE_VECTOR;
  if (!lanes_immediate(x->smt, args[1], negative ? -width : 1, negative ? -1 : width, &count))
    return unsupported_immediate(x, call);
  return shift_each(x, call, args[0], LANE_SHIFT_RIGHT | op, negative ? -count : count);
}

/* SLI and SRI: the shifted second operand, with the first one's bits in the places that it left. */
static Value inserting(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  Smt *s = x->smt;
  if (!neon_has_integer_lanes(call, args)) return unsupported_type(x, call);
  uint32_t width = lane_width(args[0]);
  int64_t count, low = op == LANE_SHIFT_LEFT ? 0 : op == LANE_SHIFT_RIGHT ? 1 : -(int64_t)width;
  if (!lanes_immediate(s, args[2], low, op == LANE_SHIFT_RIGHT ? width : width - 1, &count))
    return unsupported_immediate(x, call);

  Value result = shift_each(x, call, args[1], op, count);
  Term ones = smt_ones(s, width);
  Lane vacated = lane_of(s, lane_op(s, op | INVERTED, width, ones, smt_const_signed(s, 8, count), NO_TERM));
  for (uint32_t i = 0; i < lane_count(result); i++) {
    Lane kept = lane_apply2(s, LANE_AND, width, args[0].lanes[i], vacated);
    result.lanes[i] = lane_apply2(s, LANE_OR, width, result.lanes[i], kept);
  }
  return result;
}

const Intrinsic neon_shift_intrinsics[] = {
    {"llvm.aarch64.neon.sshl", neon_lanewise, LANE_SHIFT_BY_BYTE | SIGNED, false},
    {"llvm.arm.neon.vshifts", neon_lanewise, LANE_SHIFT_BY_BYTE | SIGNED, false},
    {"llvm.aarch64.neon.ushl", neon_lanewise, LANE_SHIFT_BY_BYTE, false},
    {"llvm.arm.neon.vshiftu", neon_lanewise, LANE_SHIFT_BY_BYTE, false},
    {"llvm.aarch64.neon.srshl", neon_lanewise, LANE_SHIFT_BY_BYTE | ROUNDING | SIGNED, false},
    {"llvm.arm.neon.vrshifts", neon_lanewise, LANE_SHIFT_BY_BYTE | ROUNDING | SIGNED, false},
    {"llvm.aarch64.neon.urshl", neon_lanewise, LANE_SHIFT_BY_BYTE | ROUNDING, false},
    {"llvm.arm.neon.vrshiftu", neon_lanewise, LANE_SHIFT_BY_BYTE | ROUNDING, false},
    {"llvm.aarch64.neon.sqshl", neon_lanewise, LANE_SHIFT_BY_BYTE | SATURATING | SIGNED, false},
    {"llvm.arm.neon.vqshifts", neon_lanewise, LANE_SHIFT_BY_BYTE | SATURATING | SIGNED, false},
    {"llvm.aarch64.neon.uqshl", neon_lanewise, LANE_SHIFT_BY_BYTE | SATURATING, false},
    {"llvm.arm.neon.vqshiftu", neon_lanewise, LANE_SHIFT_BY_BYTE | SATURATING, false},
    {"llvm.aarch64.neon.sqrshl", neon_lanewise, LANE_SHIFT_BY_BYTE | SATURATING | ROUNDING | SIGNED, false},
    {"llvm.arm.neon.vqrshifts", neon_lanewise, LANE_SHIFT_BY_BYTE | SATURATING | ROUNDING | SIGNED, false},
    {"llvm.aarch64.neon.uqrshl", neon_lanewise, LANE_SHIFT_BY_BYTE | SATURATING | ROUNDING, false},
    {"llvm.arm.neon.vqrshiftu", neon_lanewise, LANE_SHIFT_BY_BYTE | SATURATING | ROUNDING, false},

    {"llvm.aarch64.neon.sqshlu", left_immediate, LANE_SHIFT_LEFT | SATURATING | SIGNED | TO_UNSIGNED, false},
    {"llvm.arm.neon.vqshiftsu", left_immediate, LANE_SHIFT_LEFT | SATURATING | SIGNED | TO_UNSIGNED, false},

    {"llvm.aarch64.neon.rshrn", narrowing, ROUNDING, false},
    {"llvm.arm.neon.vrshiftn", narrowing, ROUNDING, false},
    {"llvm.aarch64.neon.sqshrn", narrowing, SATURATING | SIGNED, false},
    {"llvm.arm.neon.vqshiftns", narrowing, SATURATING | SIGNED, false},
    {"llvm.aarch64.neon.uqshrn", narrowing, SATURATING, false},
    {"llvm.arm.neon.vqshiftnu", narrowing, SATURATING, false},
    {"llvm.aarch64.neon.sqshrun", narrowing, SATURATING | SIGNED | TO_UNSIGNED, false},
    {"llvm.arm.neon.vqshiftnsu", narrowing, SATURATING | SIGNED | TO_UNSIGNED, false},
    {"llvm.aarch64.neon.sqrshrn", narrowing, SATURATING | ROUNDING | SIGNED, false},
    {"llvm.arm.neon.vqrshiftns", narrowing, SATURATING | ROUNDING | SIGNED, false},
    {"llvm.aarch64.neon.uqrshrn", narrowing, SATURATING | ROUNDING, false},
    {"llvm.arm.neon.vqrshiftnu", narrowing, SATURATING | ROUNDING, false},
    {"llvm.aarch64.neon.sqrshrun", narrowing, SATURATING | ROUNDING | SIGNED | TO_UNSIGNED, false},
    {"llvm.arm.neon.vqrshiftnsu", narrowing, SATURATING | ROUNDING | SIGNED | TO_UNSIGNED, false},

    {"llvm.aarch64.neon.vsli", inserting, LANE_SHIFT_LEFT, false},
    {"llvm.aarch64.neon.vsri", inserting, LANE_SHIFT_RIGHT, false},
    {"llvm.arm.neon.vshiftins", inserting, LANE_SHIFT_BY_BYTE, false},
    {0}};
