/* NEON's integer arithmetic, after the Arm Architecture Reference Manual. A32 and AArch64 name each operation
 * differently and share its definition. The sticky saturation flag is not part of the result. */
#include "ir/sem/intrinsics/arm/neon.h"

/* SQDMULH and SQRDMULH (by element): the second factor is the lane that the third operand names. */
static Value by_element(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  int64_t index;
  if (!lanes_immediate(x->smt, args[2], 0, lane_count(args[1]) - 1, &index)) return unsupported_immediate(x, call);
  if (lane_width(args[1]) != lane_width(args[0])) return unsupported_type(x, call);
  Value result = exec_new_value(x, call->type);
  for (uint32_t i = 0; i < lane_count(result); i++)
    result.lanes[i] = lane_apply2(x->smt, op, lane_width(result), args[0].lanes[i], args[1].lanes[index]);
  return result;
}

/* VPADAL: each lane gains the sum of two neighbours. */
static Value accumulate_pairs(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  Value result = exec_new_value(x, call->type);
  uint32_t width = lane_width(result);
  if (lane_count(args[1]) != 2 * lane_count(result)) return unsupported_type(x, call);
  for (size_t i = 0; i < lane_count(result); i++) {
    Lane pair = lane_apply(x->smt, op, width, &args[1].lanes[2 * i], 2);
    result.lanes[i] = lane_apply2(x->smt, op, width, args[0].lanes[i], pair);
  }
  return result;
}

/* ADDV, SADDLV, SMAXV and their kin. The instruction's result is NUMBER times as wide as a lane, and the call's may be
 * wider still: the instruction clears the rest of its register, signed or not, and LLVM's code reads that. */
static Value across(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  Smt *s = x->smt;
  Value result = exec_new_value(x, call->type);
  uint32_t width = variant_number(op) * lane_width(args[0]), wide = lane_width(result);
  if (wide < width) return unsupported_type(x, call);
  Lane total = lanes_fold(s, op, width, args[0].lanes, lane_count(args[0]));
  result.lanes[0] = lane_apply(s, LANE_COPY, wide, &total, 1);
  return result;
}

/* SMMLA, UMMLA, USMMLA: a 2x8 matrix by the transpose of another, added to a 2x2 one. */
static Value matrix_product(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  Smt *s = x->smt;
  Value result = shape_identity(x, call, args, 0);
  if (lane_count(result) != 4 || lane_count(args[1]) != 16) return unsupported_type(x, call);
  uint32_t width = lane_width(result), sign = op & SIGNED;
  for (uint32_t i = 0; i < 4; i++)
    for (uint32_t k = 0; k < 8; k++) {
      Lane factor = lane_apply(s, LANE_COPY | sign, width, &args[1].lanes[i / 2 * 8 + k], 1);
      Lane product =
          lane_apply2(s, LANE_MUL | (op & MIXED ? SIGNED : sign), width, factor, args[2].lanes[i % 2 * 8 + k]);
      result.lanes[i] = lane_apply2(s, LANE_ADD, width, result.lanes[i], product);
    }
  return result;
}

/* PMULL of two 64-bit polynomials. Its bytes come as the register holds them. */
static Value long_polynomial_product(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  return lanes_split(x, call->type, lanes_apply_at(x->smt, op, 128, args, 2, 0));
}

/* TBL and TBX, whose NUMBER is that of the table's registers. An index past them gives 0, or with a first operand
 * before the table, that operand's lane. */
static Value table_lookup(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  Value result = exec_new_value(x, call->type), indices = args[call->operand_count - 1];
  uint32_t registers = variant_number(variant), first = call->operand_count - 1 - registers;
  if (lane_width(result) != 8) return unsupported_type(x, call);
  const Lane *table = lanes_in_a_row(x, args + first, registers), *beyond = first ? args[0].lanes : result.lanes;
  for (uint32_t i = 0; i < lane_count(result); i++)
    result.lanes[i] = lanes_look_up(x, table, registers * lane_count(args[first]), indices.lanes[i], beyond[i]);
  return result;
}

/* The manual's RecipEstimate and RecipSqrtEstimate, of a fraction in units of 1/512. */
static uint32_t reciprocal_estimate(uint32_t a) { return ((1U << 19) / (2 * a + 1) + 1) / 2; }

static uint32_t root_estimate(uint32_t a) {
  a = a < 256 ? 2 * a + 1 : 2 * ((a & ~1U) + 1);
  uint32_t b = 512;
  while (a * (b + 1) * (b + 1) < 1U << 28)
    b++;
  return (b + 1) / 2;
}

/* URECPE, and URSQRTE if the variant is 1: an estimate from the top nine bits, or all ones for a small operand. */
static Value unsigned_estimate(Exec *x, const Inst *call, const Value *args, uint32_t root) {
  Smt *s = x->smt;
  Value result = exec_new_value(x, call->type);
  if (type_scalar(call->type)->kind != TYPE_INT || lane_width(result) != 32) return unsupported_type(x, call);
  Lane table[512];
  for (uint32_t a = 0; a < 512; a++) {
    uint32_t bits = a < (root ? 128 : 256) ? UINT32_MAX : (root ? root_estimate(a) : reciprocal_estimate(a)) << 23;
    table[a] = lane_of(s, smt_const(s, 32, bits));
  }
  for (uint32_t i = 0; i < lane_count(result); i++) {
    Lane index = {.bits = smt_extract(s, args[0].lanes[i].bits, 23, 9), .poison = args[0].lanes[i].poison};
    result.lanes[i] = lanes_look_up_wrapping(x, table, 512, index);
  }
  return result;
}

/* LLVM's verifier lets these intrinsics have any type, and the instructions have few. */
bool neon_has_integer_lanes(const Inst *call, const Value *args) {
  for (uint32_t k = 0; k <= call->operand_count; k++) {
    const Type *type = k ? args[k - 1].type : call->type, *lane = type_scalar(type);
    if (type->scalable || lane->kind != TYPE_INT) return false;
    if (lane->bits != 8 && lane->bits != 16 && lane->bits != 32 && lane->bits != 64) return false;
  }
  return true;
}

Value neon_lanewise(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  if (!neon_has_integer_lanes(call, args) || lane_count(args[0]) != call->type->lane_count)
    return unsupported_type(x, call);
  return shape_lanewise(x, call, args, op);
}

Value neon_pairwise(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  return neon_has_integer_lanes(call, args) ? shape_pairwise(x, call, args, op) : unsupported_type(x, call);
}

/* The scalar narrowings are overloaded on operand and result apart. */
static Value narrow(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  if (!neon_has_integer_lanes(call, args) || lane_width(args[0]) != 2 * type_scalar(call->type)->bits)
    return unsupported_type(x, call);
  return neon_lanewise(x, call, args, op);
}

const Intrinsic neon_intrinsics[] = {
    {"llvm.aarch64.neon.sqadd", neon_lanewise, LANE_ADD | SATURATING | SIGNED, false},
    {"llvm.aarch64.neon.uqadd", neon_lanewise, LANE_ADD | SATURATING, false},
    {"llvm.aarch64.neon.sqsub", neon_lanewise, LANE_SUB | SATURATING | SIGNED, false},
    {"llvm.aarch64.neon.uqsub", neon_lanewise, LANE_SUB | SATURATING, false},
    {"llvm.aarch64.neon.suqadd", neon_lanewise, LANE_MIXED_ADD | SIGNED, false},
    {"llvm.aarch64.neon.usqadd", neon_lanewise, LANE_MIXED_ADD, false},
    {"llvm.aarch64.neon.sqneg", neon_lanewise, LANE_NEG | SATURATING, false},
    {"llvm.arm.neon.vqneg", neon_lanewise, LANE_NEG | SATURATING, false},
    {"llvm.aarch64.neon.sqabs", neon_lanewise, LANE_ABS | SATURATING, false},
    {"llvm.arm.neon.vqabs", neon_lanewise, LANE_ABS | SATURATING, false},
    {"llvm.aarch64.neon.abs", neon_lanewise, LANE_ABS, false},
    {"llvm.arm.neon.vabs", neon_lanewise, LANE_ABS, false},
    {"llvm.aarch64.neon.sabd", neon_lanewise, LANE_DISTANCE | SIGNED, false},
    {"llvm.aarch64.neon.uabd", neon_lanewise, LANE_DISTANCE, false},
    {"llvm.arm.neon.vabdu", neon_lanewise, LANE_DISTANCE, false},
    {"llvm.aarch64.neon.smin", neon_lanewise, LANE_MIN | SIGNED, false},
    {"llvm.aarch64.neon.umin", neon_lanewise, LANE_MIN, false},
    {"llvm.arm.neon.vminu", neon_lanewise, LANE_MIN, false},
    {"llvm.aarch64.neon.smax", neon_lanewise, LANE_MAX | SIGNED, false},
    {"llvm.aarch64.neon.umax", neon_lanewise, LANE_MAX, false},
    {"llvm.arm.neon.vmaxu", neon_lanewise, LANE_MAX, false},
    {"llvm.aarch64.neon.cls", neon_lanewise, LANE_LEADING_SIGNS, false},
    {"llvm.arm.neon.vcls", neon_lanewise, LANE_LEADING_SIGNS, false},
    {"llvm.arm.neon.vbsl", neon_lanewise, LANE_BIT_SELECT, false},
    {"llvm.aarch64.neon.urecpe", unsigned_estimate, 0, false},
    {"llvm.arm.neon.vrecpe", unsigned_estimate, 0, false},
    {"llvm.aarch64.neon.ursqrte", unsigned_estimate, 1, false},
    {"llvm.arm.neon.vrsqrte", unsigned_estimate, 1, false},

    {"llvm.aarch64.neon.shadd", neon_lanewise, LANE_HALVING_ADD | SIGNED, false},
    {"llvm.arm.neon.vhadds", neon_lanewise, LANE_HALVING_ADD | SIGNED, false},
    {"llvm.aarch64.neon.uhadd", neon_lanewise, LANE_HALVING_ADD, false},
    {"llvm.arm.neon.vhaddu", neon_lanewise, LANE_HALVING_ADD, false},
    {"llvm.aarch64.neon.srhadd", neon_lanewise, LANE_HALVING_ADD | ROUNDING | SIGNED, false},
    {"llvm.arm.neon.vrhadds", neon_lanewise, LANE_HALVING_ADD | ROUNDING | SIGNED, false},
    {"llvm.aarch64.neon.urhadd", neon_lanewise, LANE_HALVING_ADD | ROUNDING, false},
    {"llvm.arm.neon.vrhaddu", neon_lanewise, LANE_HALVING_ADD | ROUNDING, false},
    {"llvm.aarch64.neon.shsub", neon_lanewise, LANE_HALVING_SUB | SIGNED, false},
    {"llvm.arm.neon.vhsubs", neon_lanewise, LANE_HALVING_SUB | SIGNED, false},
    {"llvm.aarch64.neon.uhsub", neon_lanewise, LANE_HALVING_SUB, false},
    {"llvm.arm.neon.vhsubu", neon_lanewise, LANE_HALVING_SUB, false},

    {"llvm.aarch64.neon.addhn", narrow, LANE_ADD_HIGH, false},
    {"llvm.aarch64.neon.raddhn", narrow, LANE_ADD_HIGH | ROUNDING, false},
    {"llvm.arm.neon.vraddhn", narrow, LANE_ADD_HIGH | ROUNDING, false},
    {"llvm.aarch64.neon.subhn", narrow, LANE_SUB_HIGH, false},
    {"llvm.aarch64.neon.rsubhn", narrow, LANE_SUB_HIGH | ROUNDING, false},
    {"llvm.arm.neon.vrsubhn", narrow, LANE_SUB_HIGH | ROUNDING, false},
    {"llvm.aarch64.neon.sqxtn", narrow, LANE_NARROW | SATURATING | SIGNED, false},
    {"llvm.aarch64.neon.scalar.sqxtn", narrow, LANE_NARROW | SATURATING | SIGNED, false},
    {"llvm.arm.neon.vqmovns", narrow, LANE_NARROW | SATURATING | SIGNED, false},
    {"llvm.aarch64.neon.uqxtn", narrow, LANE_NARROW | SATURATING, false},
    {"llvm.aarch64.neon.scalar.uqxtn", narrow, LANE_NARROW | SATURATING, false},
    {"llvm.arm.neon.vqmovnu", narrow, LANE_NARROW | SATURATING, false},
    {"llvm.aarch64.neon.sqxtun", narrow, LANE_NARROW | SATURATING | SIGNED | TO_UNSIGNED, false},
    {"llvm.aarch64.neon.scalar.sqxtun", narrow, LANE_NARROW | SATURATING | SIGNED | TO_UNSIGNED, false},
    {"llvm.arm.neon.vqmovnsu", narrow, LANE_NARROW | SATURATING | SIGNED | TO_UNSIGNED, false},

    {"llvm.aarch64.neon.smull", neon_lanewise, LANE_MUL | SIGNED, false},
    {"llvm.arm.neon.vmulls", neon_lanewise, LANE_MUL | SIGNED, false},
    {"llvm.aarch64.neon.umull", neon_lanewise, LANE_MUL, false},
    {"llvm.arm.neon.vmullu", neon_lanewise, LANE_MUL, false},
    {"llvm.aarch64.neon.pmul", neon_lanewise, LANE_CARRYLESS_MUL, false},
    {"llvm.arm.neon.vmulp", neon_lanewise, LANE_CARRYLESS_MUL, false},
    {"llvm.aarch64.neon.pmull", neon_lanewise, LANE_CARRYLESS_MUL, false},
    {"llvm.arm.neon.vmullp", neon_lanewise, LANE_CARRYLESS_MUL, false},
    {"llvm.aarch64.neon.pmull64", long_polynomial_product, LANE_CARRYLESS_MUL, false},
    {"llvm.aarch64.neon.sqdmull", neon_lanewise, LANE_DOUBLED_MUL, false},
    {"llvm.aarch64.neon.sqdmulls.scalar", neon_lanewise, LANE_DOUBLED_MUL, false},
    {"llvm.arm.neon.vqdmull", neon_lanewise, LANE_DOUBLED_MUL, false},
    {"llvm.aarch64.neon.sqdmulh", neon_lanewise, LANE_DOUBLED_HIGH | SATURATING | SIGNED, false},
    {"llvm.arm.neon.vqdmulh", neon_lanewise, LANE_DOUBLED_HIGH | SATURATING | SIGNED, false},
    {"llvm.aarch64.neon.sqdmulh.lane", by_element, LANE_DOUBLED_HIGH | SATURATING | SIGNED, false},
    {"llvm.aarch64.neon.sqdmulh.laneq", by_element, LANE_DOUBLED_HIGH | SATURATING | SIGNED, false},
    {"llvm.aarch64.neon.sqrdmulh", neon_lanewise, LANE_DOUBLED_HIGH | SATURATING | SIGNED | ROUNDING, false},
    {"llvm.arm.neon.vqrdmulh", neon_lanewise, LANE_DOUBLED_HIGH | SATURATING | SIGNED | ROUNDING, false},
    {"llvm.aarch64.neon.sqrdmulh.lane", by_element, LANE_DOUBLED_HIGH | SATURATING | SIGNED | ROUNDING, false},
    {"llvm.aarch64.neon.sqrdmulh.laneq", by_element, LANE_DOUBLED_HIGH | SATURATING | SIGNED | ROUNDING, false},
    {"llvm.aarch64.neon.sqrdmlah", neon_lanewise, LANE_DOUBLED_ADD, false},
    {"llvm.arm.neon.vqrdmlah", neon_lanewise, LANE_DOUBLED_ADD, false},
    {"llvm.aarch64.neon.sqrdmlsh", neon_lanewise, LANE_DOUBLED_SUB, false},
    {"llvm.arm.neon.vqrdmlsh", neon_lanewise, LANE_DOUBLED_SUB, false},
    {"llvm.aarch64.neon.sdot", shape_dot_product, SIGNED, false},
    {"llvm.arm.neon.sdot", shape_dot_product, SIGNED, false},
    {"llvm.aarch64.neon.udot", shape_dot_product, 0, false},
    {"llvm.arm.neon.udot", shape_dot_product, 0, false},
    {"llvm.aarch64.neon.usdot", shape_dot_product, MIXED, false},
    {"llvm.arm.neon.usdot", shape_dot_product, MIXED, false},
    {"llvm.aarch64.neon.smmla", matrix_product, SIGNED, false},
    {"llvm.arm.neon.smmla", matrix_product, SIGNED, false},
    {"llvm.aarch64.neon.ummla", matrix_product, 0, false},
    {"llvm.arm.neon.ummla", matrix_product, 0, false},
    {"llvm.aarch64.neon.usmmla", matrix_product, MIXED, false},
    {"llvm.arm.neon.usmmla", matrix_product, MIXED, false},

    {"llvm.aarch64.neon.addp", neon_pairwise, LANE_ADD, false},
    {"llvm.aarch64.neon.saddlp", neon_pairwise, LANE_ADD | SIGNED, false},
    {"llvm.arm.neon.vpaddls", neon_pairwise, LANE_ADD | SIGNED, false},
    {"llvm.aarch64.neon.uaddlp", neon_pairwise, LANE_ADD, false},
    {"llvm.arm.neon.vpaddlu", neon_pairwise, LANE_ADD, false},
    {"llvm.arm.neon.vpadals", accumulate_pairs, LANE_ADD | SIGNED, false},
    {"llvm.arm.neon.vpadalu", accumulate_pairs, LANE_ADD, false},
    {"llvm.aarch64.neon.sminp", neon_pairwise, LANE_MIN | SIGNED, false},
    {"llvm.aarch64.neon.uminp", neon_pairwise, LANE_MIN, false},
    {"llvm.arm.neon.vpminu", neon_pairwise, LANE_MIN, false},
    {"llvm.aarch64.neon.smaxp", neon_pairwise, LANE_MAX | SIGNED, false},
    {"llvm.aarch64.neon.umaxp", neon_pairwise, LANE_MAX, false},
    {"llvm.arm.neon.vpmaxu", neon_pairwise, LANE_MAX, false},

    {"llvm.aarch64.neon.saddv", across, LANE_ADD | SIGNED | NUMBER(1), false},
    {"llvm.aarch64.neon.uaddv", across, LANE_ADD | NUMBER(1), false},
    {"llvm.aarch64.neon.saddlv", across, LANE_ADD | SIGNED | NUMBER(2), false},
    {"llvm.aarch64.neon.uaddlv", across, LANE_ADD | NUMBER(2), false},
    {"llvm.aarch64.neon.sminv", across, LANE_MIN | SIGNED | NUMBER(1), false},
    {"llvm.aarch64.neon.uminv", across, LANE_MIN | NUMBER(1), false},
    {"llvm.aarch64.neon.smaxv", across, LANE_MAX | SIGNED | NUMBER(1), false},
    {"llvm.aarch64.neon.umaxv", across, LANE_MAX | NUMBER(1), false},

    {"llvm.aarch64.neon.tbl1", table_lookup, NUMBER(1), false},
    {"llvm.aarch64.neon.tbx1", table_lookup, NUMBER(1), false},
    {"llvm.arm.neon.vtbl1", table_lookup, NUMBER(1), false},
    {"llvm.arm.neon.vtbx1", table_lookup, NUMBER(1), false},
    {"llvm.aarch64.neon.tbl2", table_lookup, NUMBER(2), false},
    {"llvm.aarch64.neon.tbx2", table_lookup, NUMBER(2), false},
    {"llvm.arm.neon.vtbl2", table_lookup, NUMBER(2), false},
    {"llvm.arm.neon.vtbx2", table_lookup, NUMBER(2), false},
    {"llvm.aarch64.neon.tbl3", table_lookup, NUMBER(3), false},
    {"llvm.aarch64.neon.tbx3", table_lookup, NUMBER(3), false},
    {"llvm.arm.neon.vtbl3", table_lookup, NUMBER(3), false},
    {"llvm.arm.neon.vtbx3", table_lookup, NUMBER(3), false},
    {"llvm.aarch64.neon.tbl4", table_lookup, NUMBER(4), false},
    {"llvm.aarch64.neon.tbx4", table_lookup, NUMBER(4), false},
    {"llvm.arm.neon.vtbl4", table_lookup, NUMBER(4), false},
    {"llvm.arm.neon.vtbx4", table_lookup, NUMBER(4), false},
    {0}};
