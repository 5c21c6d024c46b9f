/* SVE's permutations, loads and stores. */
#include "ir/sem/intrinsics/arm/sve.h"
#include "ir/sem/memory/pointer.h"

/* These three pick from the row of both operands. The variant is 0 for ZIP1, UZP1 and TRN1, and 1 for the others. */
static Value zip(Exec *x, const Inst *call, const Value *args, uint32_t second) {
  Value result = exec_new_value(x, call->type);
  for (uint32_t i = 0; i < lane_count(result); i++)
    result.lanes[i] = args[i % 2].lanes[(second * lane_count(result) + i) / 2];
  return result;
}

static Value unzip(Exec *x, const Inst *call, const Value *args, uint32_t second) {
  Value result = exec_new_value(x, call->type);
  const Lane *row = lanes_in_a_row(x, args, 2);
  for (uint32_t i = 0; i < lane_count(result); i++)
    result.lanes[i] = row[2 * i + second];
  return result;
}

static Value transpose(Exec *x, const Inst *call, const Value *args, uint32_t second) {
  Value result = exec_new_value(x, call->type);
  if (lane_count(result) % 2) return unsupported_type(x, call);
  for (uint32_t i = 0; i < lane_count(result); i++)
    result.lanes[i] = args[i % 2].lanes[i - i % 2 + second];
  return result;
}

/* Half of the lanes, extended: the high half if the NUMBER is 1. */
static Value unpack(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  Value result = exec_new_value(x, call->type);
  for (uint32_t i = 0; i < lane_count(result); i++)
    result.lanes[i] =
        lanes_apply_at(x->smt, op, lane_width(result), args, 1, variant_number(op) * lane_count(result) + i);
  return result;
}

/* INSR: every lane moves up, and the scalar becomes the first. */
static Value shift_in(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  Value result = shape_identity(x, call, args, variant);
  for (uint32_t i = 0; i < lane_count(result); i++)
    result.lanes[i] = i ? args[0].lanes[i - 1] : args[1].lanes[0];
  return result;
}

static Value table(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  (void)variant;
  Value result = exec_new_value(x, call->type);
  for (uint32_t i = 0; i < lane_count(result); i++)
    result.lanes[i] = lanes_look_up(x, args[0].lanes, lane_count(result), args[1].lanes[i], result.lanes[i]);
  return result;
}

/* One segment of 128 bits, in each of them. */
static Value repeat_segment(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  (void)variant;
  Value result = exec_new_value(x, call->type);
  uint32_t each = lane_count(result) / x->pair->vscale;
  int64_t segment;
  if (!lanes_immediate(x->smt, args[1], 0, INT32_MAX, &segment)) return unsupported_immediate(x, call);
  for (uint32_t i = 0; segment < x->pair->vscale && i < lane_count(result); i++)
    result.lanes[i] = lanes_copy(x, args[0].lanes[segment * each + i % each]);
  return result;
}

static Value compact(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  return vector_compress(x, call, (Value[]){args[1], args[0], exec_new_value(x, call->type)}, variant);
}

/* The base, or with indices the address of each lane. */
static Value addresses(Exec *x, const Value *base, const Type *data, uint32_t layout) {
  if (layout == MASKED_CONSECUTIVE) return *base;
  Smt *s = x->smt;
  uint32_t width = base->type->index_bits;
  Value all = {base->type, lanes_in_a_row(x, base + 1, 1)};
  for (Lane *lane = all.lanes; lane < all.lanes + data->lane_count; lane++) {
    Term poison = lane->poison, index = smt_resize(s, lane->bits, width, true);
    *lane =
        pointer_move(x, base->type, base->lanes[0], smt_mul(s, index, smt_const(s, width, data->element->store_size)));
    lane_poison_if(s, lane, poison);
  }
  return all;
}

/* Operands: the predicate, the base, perhaps the indices. */
static Value load(Exec *x, const Inst *call, const Value *args, uint32_t layout) {
  Value operands[] = {addresses(x, args + 1, call->type, layout), args[0], exec_new_value(x, call->type)};
  return masked_load(x, call, operands, layout);
}

/* Operands: the data, then a load's. */
static Value store(Exec *x, const Inst *call, const Value *args, uint32_t layout) {
  return masked_store(x, call, (Value[]){args[0], addresses(x, args + 2, args[0].type, layout), args[1]}, layout);
}

const Intrinsic sve_move_intrinsics[] = {
    {"llvm.aarch64.sve.zip1", zip, 0, false},
    {"llvm.aarch64.sve.zip2", zip, 1, false},
    {"llvm.aarch64.sve.uzp1", unzip, 0, false},
    {"llvm.aarch64.sve.uzp2", unzip, 1, false},
    {"llvm.aarch64.sve.trn1", transpose, 0, false},
    {"llvm.aarch64.sve.trn2", transpose, 1, false},
    {"llvm.aarch64.sve.uunpklo", unpack, LANE_COPY, false},
    {"llvm.aarch64.sve.uunpkhi", unpack, LANE_COPY | NUMBER(1), false},
    {"llvm.aarch64.sve.sunpklo", unpack, LANE_COPY | SIGNED, false},
    {"llvm.aarch64.sve.sunpkhi", unpack, LANE_COPY | SIGNED | NUMBER(1), false},
    {"llvm.aarch64.sve.punpklo", unpack, LANE_COPY, false},
    {"llvm.aarch64.sve.punpkhi", unpack, LANE_COPY | NUMBER(1), false},
    {"llvm.aarch64.sve.insr", shift_in, 0, false},
    {"llvm.aarch64.sve.tbl", table, 0, false},
    {"llvm.aarch64.sve.dupq.lane", repeat_segment, 0, false},
    {"llvm.aarch64.sve.compact", compact, 0, false},
    {"llvm.aarch64.sve.ld1", load, MASKED_CONSECUTIVE, false},
    {"llvm.aarch64.sve.ldnt1", load, MASKED_CONSECUTIVE, false},
    {"llvm.aarch64.sve.ld1.gather.index", load, MASKED_SCATTERED, false},
    {"llvm.aarch64.sve.st1", store, MASKED_CONSECUTIVE, false},
    {"llvm.aarch64.sve.stnt1", store, MASKED_CONSECUTIVE, false},
    {"llvm.aarch64.sve.st1.scatter.index", store, MASKED_SCATTERED, false},
    {0},
};
