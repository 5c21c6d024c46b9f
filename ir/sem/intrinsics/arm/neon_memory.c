/* NEON's structured loads and stores, as one access for each element. The variant is a Structure and the NUMBER of
 * vectors. The architectures order the operands differently, so they are found by their types. */
#include "ir/sem/intrinsics/lane/shapes.h"

typedef enum {
  STRUCTURE_INTERLEAVED, /* element i of each vector, then element i + 1 */
  STRUCTURE_CONSECUTIVE, /* one whole vector after the other */
  STRUCTURE_ONE_LANE,    /* one element for each vector, in the lane that the first integer operand names */
  STRUCTURE_REPLICATED,  /* one element for each vector, in all its lanes */
} Structure;

typedef struct {
  Structure structure;
  uint32_t vectors, each, elements;
  Lane address;
  Lane *lanes; /* those of the vector operands, if there are any */
  int64_t lane, align;
} NeonAccess;

static bool read_operands(Exec *x, const Inst *call, const Value *args, uint32_t variant, NeonAccess *access) {
  *access = (NeonAccess){.structure = variant & LANE_OP_MASK, .vectors = variant_number(variant), .align = 1};
  access->each = call->type->lane_count / access->vectors;
  bool wants_lane = access->structure == STRUCTURE_ONE_LANE;
  for (uint32_t k = 0; k < call->operand_count; k++) {
    if (args[k].type->kind == TYPE_POINTER) {
      access->address = args[k].lanes[0];
    } else if (args[k].type->kind == TYPE_VECTOR) {
      if (!access->lanes) access->lanes = lanes_in_a_row(x, args + k, access->vectors);
      access->each = lane_count(args[k]);
    } else if (wants_lane) {
      if (!lanes_immediate(x->smt, args[k], 0, (int64_t)access->each - 1, &access->lane)) return false;
      wants_lane = false;
    } else if (!lanes_immediate(x->smt, args[k], 0, INT32_MAX, &access->align) || access->align & (access->align - 1)) {
      return false;
    }
  }
  bool whole = access->structure == STRUCTURE_INTERLEAVED || access->structure == STRUCTURE_CONSECUTIVE;
  access->elements = access->vectors * (whole ? access->each : 1);
  return true;
}

/* Which lane, of all the vectors in a row, element i of memory belongs to. */
static uint32_t lane_of_element(const NeonAccess *access, uint32_t i) {
  if (access->structure == STRUCTURE_CONSECUTIVE) return i;
  return i % access->vectors * access->each + i / access->vectors + (uint32_t)access->lane;
}

/* A32's alignment operand is a promise about the first byte. */
static uint64_t align_of_element(const NeonAccess *access, uint32_t i) {
  return i || !access->align ? 1 : (uint64_t)access->align;
}

static Value load(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  NeonAccess access;
  if (!read_operands(x, call, args, variant, &access)) return unsupported_immediate(x, call);
  const Type *element = call->type->lanes[0].type;
  if (element->bits % 8) return unsupported_type(x, call);
  Value result = access.lanes ? (Value){call->type, access.lanes} : exec_new_value(x, call->type);
  for (uint32_t i = 0; i < access.elements; i++) {
    Lane address = exec_advance(x, access.address, i * element->store_size);
    Lane loaded = exec_load(x, address, element, align_of_element(&access, i), smt_bool(x->smt, true)).lanes[0];
    for (uint32_t k = 0; k < (access.structure == STRUCTURE_REPLICATED ? access.each : 1); k++)
      result.lanes[lane_of_element(&access, i) + k] = loaded;
  }
  return result;
}

static Value store(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  NeonAccess access;
  if (!read_operands(x, call, args, variant, &access)) return unsupported_immediate(x, call);
  const Type *element = args[args[0].type->kind == TYPE_POINTER].type->element;
  if (element->bits % 8) return unsupported_type(x, call);
  for (uint32_t i = 0; i < access.elements; i++) {
    Lane address = exec_advance(x, access.address, i * element->store_size);
    Value stored = {element, &access.lanes[lane_of_element(&access, i)]};
    exec_store(x, address, stored, align_of_element(&access, i), smt_bool(x->smt, true));
  }
  return exec_new_value(x, call->type);
}

const Intrinsic neon_memory_intrinsics[] = {
    {"llvm.arm.neon.vld1", load, STRUCTURE_CONSECUTIVE | NUMBER(1), false},
    {"llvm.aarch64.neon.ld1x2", load, STRUCTURE_CONSECUTIVE | NUMBER(2), false},
    {"llvm.arm.neon.vld1x2", load, STRUCTURE_CONSECUTIVE | NUMBER(2), false},
    {"llvm.aarch64.neon.ld1x3", load, STRUCTURE_CONSECUTIVE | NUMBER(3), false},
    {"llvm.arm.neon.vld1x3", load, STRUCTURE_CONSECUTIVE | NUMBER(3), false},
    {"llvm.aarch64.neon.ld1x4", load, STRUCTURE_CONSECUTIVE | NUMBER(4), false},
    {"llvm.arm.neon.vld1x4", load, STRUCTURE_CONSECUTIVE | NUMBER(4), false},
    {"llvm.aarch64.neon.ld2", load, STRUCTURE_INTERLEAVED | NUMBER(2), false},
    {"llvm.arm.neon.vld2", load, STRUCTURE_INTERLEAVED | NUMBER(2), false},
    {"llvm.aarch64.neon.ld3", load, STRUCTURE_INTERLEAVED | NUMBER(3), false},
    {"llvm.arm.neon.vld3", load, STRUCTURE_INTERLEAVED | NUMBER(3), false},
    {"llvm.aarch64.neon.ld4", load, STRUCTURE_INTERLEAVED | NUMBER(4), false},
    {"llvm.arm.neon.vld4", load, STRUCTURE_INTERLEAVED | NUMBER(4), false},
    {"llvm.aarch64.neon.ld2lane", load, STRUCTURE_ONE_LANE | NUMBER(2), false},
    {"llvm.arm.neon.vld2lane", load, STRUCTURE_ONE_LANE | NUMBER(2), false},
    {"llvm.aarch64.neon.ld3lane", load, STRUCTURE_ONE_LANE | NUMBER(3), false},
    {"llvm.arm.neon.vld3lane", load, STRUCTURE_ONE_LANE | NUMBER(3), false},
    {"llvm.aarch64.neon.ld4lane", load, STRUCTURE_ONE_LANE | NUMBER(4), false},
    {"llvm.arm.neon.vld4lane", load, STRUCTURE_ONE_LANE | NUMBER(4), false},
    {"llvm.aarch64.neon.ld2r", load, STRUCTURE_REPLICATED | NUMBER(2), false},
    {"llvm.arm.neon.vld2dup", load, STRUCTURE_REPLICATED | NUMBER(2), false},
    {"llvm.aarch64.neon.ld3r", load, STRUCTURE_REPLICATED | NUMBER(3), false},
    {"llvm.arm.neon.vld3dup", load, STRUCTURE_REPLICATED | NUMBER(3), false},
    {"llvm.aarch64.neon.ld4r", load, STRUCTURE_REPLICATED | NUMBER(4), false},
    {"llvm.arm.neon.vld4dup", load, STRUCTURE_REPLICATED | NUMBER(4), false},

    {"llvm.arm.neon.vst1", store, STRUCTURE_CONSECUTIVE | NUMBER(1), false},
    {"llvm.aarch64.neon.st1x2", store, STRUCTURE_CONSECUTIVE | NUMBER(2), false},
    {"llvm.arm.neon.vst1x2", store, STRUCTURE_CONSECUTIVE | NUMBER(2), false},
    {"llvm.aarch64.neon.st1x3", store, STRUCTURE_CONSECUTIVE | NUMBER(3), false},
    {"llvm.arm.neon.vst1x3", store, STRUCTURE_CONSECUTIVE | NUMBER(3), false},
    {"llvm.aarch64.neon.st1x4", store, STRUCTURE_CONSECUTIVE | NUMBER(4), false},
    {"llvm.arm.neon.vst1x4", store, STRUCTURE_CONSECUTIVE | NUMBER(4), false},
    {"llvm.aarch64.neon.st2", store, STRUCTURE_INTERLEAVED | NUMBER(2), false},
    {"llvm.arm.neon.vst2", store, STRUCTURE_INTERLEAVED | NUMBER(2), false},
    {"llvm.aarch64.neon.st3", store, STRUCTURE_INTERLEAVED | NUMBER(3), false},
    {"llvm.arm.neon.vst3", store, STRUCTURE_INTERLEAVED | NUMBER(3), false},
    {"llvm.aarch64.neon.st4", store, STRUCTURE_INTERLEAVED | NUMBER(4), false},
    {"llvm.arm.neon.vst4", store, STRUCTURE_INTERLEAVED | NUMBER(4), false},
    {"llvm.aarch64.neon.st2lane", store, STRUCTURE_ONE_LANE | NUMBER(2), false},
    {"llvm.arm.neon.vst2lane", store, STRUCTURE_ONE_LANE | NUMBER(2), false},
    {"llvm.aarch64.neon.st3lane", store, STRUCTURE_ONE_LANE | NUMBER(3), false},
    {"llvm.arm.neon.vst3lane", store, STRUCTURE_ONE_LANE | NUMBER(3), false},
    {"llvm.aarch64.neon.st4lane", store, STRUCTURE_ONE_LANE | NUMBER(4), false},
    {"llvm.arm.neon.vst4lane", store, STRUCTURE_ONE_LANE | NUMBER(4), false},
    {0}};
