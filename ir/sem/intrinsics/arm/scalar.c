/* Arm's integer instructions outside NEON's own name space: checksums, cryptography, saturation. */
#include "ir/sem/intrinsics/arm/neon.h"

#include "ir/sem/intrinsics/generic/vector.h"

/* CRC32B and its kin read the low NUMBER bits of their data. */
static Value checksum(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  Lane data = lane_apply(x->smt, LANE_NARROW, variant_number(op), args[1].lanes, 1);
  return lanes_split(x, call->type, lane_apply2(x->smt, op, 32, args[0].lanes[0], data));
}

/* SSAT and USAT: to a signed number of 1 to 32 bits, or an unsigned one of 0 to 31. */
static Value saturate(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  Smt *s = x->smt;
  int64_t bits, least = op & TO_UNSIGNED ? 0 : 1;
  if (!lanes_immediate(s, args[1], least, least + 31, &bits)) return unsupported_immediate(x, call);
  Lane lane = args[0].lanes[0];
  lane.bits = bits ? smt_resize(s, lane_narrow(s, op, (uint32_t)bits, lane.bits), 32, least) : smt_zero(s, 32);
  return lanes_split(x, call->type, lane);
}

/* EOR3 and BCAX: the first operand, exclusive-or the operation on the other two. */
static Value xor_with(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  if (!neon_has_integer_lanes(call, args)) return unsupported_type(x, call);
  Value result = exec_new_value(x, call->type);
  for (uint32_t i = 0; i < lane_count(result); i++) {
    Lane other = lanes_apply_at(x->smt, op, lane_width(result), args + 1, 2, i);
    result.lanes[i] = lane_apply2(x->smt, LANE_XOR, lane_width(result), args[0].lanes[i], other);
  }
  return result;
}

static Lane rotate_right(Smt *s, Lane lane, uint64_t amount) {
  return lane_apply(s, LANE_FUNNEL_RIGHT, 64, (Lane[]){lane, lane, lane_of(s, smt_const(s, 64, amount))}, 3);
}

/* RAX1 rotates the second operand left by one before the exclusive-or, and XAR the result right after it. */
static Value xor_and_rotate(Exec *x, const Inst *call, const Value *args, uint32_t before) {
  Smt *s = x->smt;
  int64_t after = 0;
  if (!before && !lanes_immediate(s, args[2], 0, 63, &after)) return unsupported_immediate(x, call);
  Value result = exec_new_value(x, call->type);
  for (uint32_t i = 0; i < lane_count(result); i++) {
    Lane mixed = lane_apply2(s, LANE_XOR, 64, args[0].lanes[i], rotate_right(s, args[1].lanes[i], before));
    result.lanes[i] = rotate_right(s, mixed, (uint64_t)after);
  }
  return result;
}

/* AESE and AESD: in each 128 bits, a substitution of the exclusive-or of the operands. It is an unknown function. */
static Value aes_round(Exec *x, const Inst *call, const Value *args, uint32_t decrypts) {
  Smt *s = x->smt;
  Value result = exec_new_value(x, call->type);
  for (uint32_t start = 0; start < lane_count(result); start += 16) {
    Lane mixed[16];
    for (uint32_t i = 0; i < 16; i++)
      mixed[i] = lanes_apply_at(s, LANE_XOR, 8, args, 2, start + i);
    Lane whole = lanes_unknown(x, decrypts ? "AESD" : "AESE", 128, lanes_join(s, mixed, 16), smt_bool(s, true));
    for (uint32_t i = 0; i < 16; i++)
      result.lanes[start + i] = (Lane){.bits = smt_extract(s, whole.bits, 8 * i, 8), .poison = whole.poison};
  }
  return result;
}

/* MVE's VCTP: the lanes below a count. */
static Value tail_predicate(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  return vector_active_lanes(x, call, (Value[]){exec_new_value(x, args[0].type), args[0]}, variant);
}

const Intrinsic arm_scalar_intrinsics[] = {
    {"llvm.aarch64.crc32b", checksum, LANE_CRC32 | NUMBER(8), false},
    {"llvm.arm.crc32b", checksum, LANE_CRC32 | NUMBER(8), false},
    {"llvm.aarch64.crc32h", checksum, LANE_CRC32 | NUMBER(16), false},
    {"llvm.arm.crc32h", checksum, LANE_CRC32 | NUMBER(16), false},
    {"llvm.aarch64.crc32w", checksum, LANE_CRC32 | NUMBER(32), false},
    {"llvm.arm.crc32w", checksum, LANE_CRC32 | NUMBER(32), false},
    {"llvm.aarch64.crc32x", checksum, LANE_CRC32 | NUMBER(64), false},
    {"llvm.aarch64.crc32cb", checksum, LANE_CRC32C | NUMBER(8), false},
    {"llvm.arm.crc32cb", checksum, LANE_CRC32C | NUMBER(8), false},
    {"llvm.aarch64.crc32ch", checksum, LANE_CRC32C | NUMBER(16), false},
    {"llvm.arm.crc32ch", checksum, LANE_CRC32C | NUMBER(16), false},
    {"llvm.aarch64.crc32cw", checksum, LANE_CRC32C | NUMBER(32), false},
    {"llvm.arm.crc32cw", checksum, LANE_CRC32C | NUMBER(32), false},
    {"llvm.aarch64.crc32cx", checksum, LANE_CRC32C | NUMBER(64), false},

    {"llvm.aarch64.cls", neon_lanewise, LANE_LEADING_SIGNS, false},
    {"llvm.aarch64.cls64", neon_lanewise, LANE_LEADING_SIGNS, false},
    {"llvm.arm.cls", neon_lanewise, LANE_LEADING_SIGNS, false},
    {"llvm.arm.cls64", neon_lanewise, LANE_LEADING_SIGNS, false},
    {"llvm.aarch64.sdiv", neon_lanewise, LANE_DIV | SIGNED, false},
    {"llvm.aarch64.udiv", neon_lanewise, LANE_DIV, false},
    {"llvm.arm.qadd", neon_lanewise, LANE_ADD | SATURATING | SIGNED, false},
    {"llvm.arm.qsub", neon_lanewise, LANE_SUB | SATURATING | SIGNED, false},
    {"llvm.arm.ssat", saturate, SATURATING | SIGNED, false},
    {"llvm.arm.usat", saturate, SATURATING | SIGNED | TO_UNSIGNED, false},

    {"llvm.aarch64.crypto.eor3s", xor_with, LANE_XOR, false},
    {"llvm.aarch64.crypto.eor3u", xor_with, LANE_XOR, false},
    {"llvm.aarch64.crypto.bcaxs", xor_with, LANE_AND_NOT, false},
    {"llvm.aarch64.crypto.bcaxu", xor_with, LANE_AND_NOT, false},
    {"llvm.aarch64.crypto.rax1", xor_and_rotate, 63, false},
    {"llvm.aarch64.crypto.xar", xor_and_rotate, 0, false},

    {"llvm.arm.mve.vctp8", tail_predicate, 0, false},
    {"llvm.arm.mve.vctp16", tail_predicate, 0, false},
    {"llvm.arm.mve.vctp32", tail_predicate, 0, false},
    {"llvm.arm.mve.vctp64", tail_predicate, 0, false},

    {"llvm.aarch64.crypto.aese", aes_round, false, true},
    {"llvm.aarch64.crypto.aesd", aes_round, true, true},
    {"llvm.aarch64.sve.aese", aes_round, false, true},
    {"llvm.aarch64.sve.aesd", aes_round, true, true},
    {"llvm.arm.neon.aese", aes_round, false, true},
    {"llvm.arm.neon.aesd", aes_round, true, true},
    {0},
};
