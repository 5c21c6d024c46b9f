#include "ir/scalarize.h"

#include <string.h>

#include "ir/bare_addresses.h"
#include "ir/cfg.h"
#include "ir/synthetic.h"
#include "support/util.h"

enum { MOST_LANES = 1024 };

typedef enum {
  SPLIT_NONE,
  SPLIT_LANEWISE,
  SPLIT_MOVE, /* extractelement, insertelement, shufflevector and the like */
  SPLIT_REDUCTION,
  SPLIT_ACCESS,
  SPLIT_MASKED,
} SplitKind;

/* What has become of a register. The operands exist from the start, since a phi may name one before it is defined. */
typedef struct {
  SplitKind split;
  Inst scalar; /* what is repeated for each lane, without operands */
  Operand whole;
  Operand *lanes;
  bool needs_whole, needs_lanes;
} ScalarizedValue;

typedef struct {
  Arena *arena;
  const Pair *pair;
  const Cfg *cfg;
  const Type *index_type;
  ScalarizedValue *values; /* by register */
  Block *blocks;
  uint32_t *first, *last; /* by block: those that it has become */

  uint32_t block, next_reg; /* where the next instruction goes */
  VEC(Inst) insts;
} Scalarizer;

static bool is_vector(const Type *type) { return type->kind == TYPE_VECTOR; }

static const char *intrinsic_of(const Inst *inst) {
  const Function *callee = inst->opcode == INST_CALL ? inst->call->function : NULL;
  return callee && callee->intrinsic ? callee->intrinsic : "";
}

/* ---- Which instructions can be split ---- */

static bool promises_nothing(const ValueAttrs *attrs, bool but_alignment) {
  ValueAttrs rest = *attrs;
  if (but_alignment) rest.align = 0;
  return !synthetic_has_attributes(&rest) && !rest.flags && !rest.dereferenceable && !rest.dereferenceable_or_null &&
         !rest.uncaptured && !rest.uncaptured_by_return && !rest.initializes_count;
}

/* The call site adds nothing to the intrinsic, but perhaps the alignment of a pointer. */
static bool is_plain_call(const Inst *inst) {
  const Call *call = inst->call;
  if (call->bundle_count || call->unmodelled || call->abi_mismatch || call->convention != call->function->convention)
    return false;
  if (call->attrs.flags & ~call->function->attrs.flags || call->attrs.excluded || call->attrs.hidden_excluded)
    return false;
  for (uint32_t i = 0; i < inst->operand_count; i++)
    if (!promises_nothing(&call->arg_attrs[i], !strncmp(intrinsic_of(inst), "llvm.masked.", strlen("llvm.masked."))))
      return false;
  return promises_nothing(inst->result, false) && !(inst->flags & FLAG_MUSTTAIL) && !inst->tbaa_field_count;
}

/* The pair has a declaration only for a function that it calls. These intrinsics are overloaded on one type. */
static const Call *find_scalar_call(const Scalarizer *s, const char *intrinsic, const Type *type) {
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++) {
    const Function *f = s->pair->functions[side];
    for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
      for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
        if (inst->type == type && !strcmp(intrinsic_of(inst), intrinsic) && is_plain_call(inst)) return inst->call;
  }
  return NULL;
}

static bool is_lanewise_intrinsic(const char *intrinsic) {
  static const char *const names[] = {
      "llvm.abs",      "llvm.smin",     "llvm.smax",     "llvm.umin",       "llvm.umax",    "llvm.ctpop",
      "llvm.ctlz",     "llvm.cttz",     "llvm.bswap",    "llvm.bitreverse", "llvm.fshl",    "llvm.fshr",
      "llvm.sadd.sat", "llvm.uadd.sat", "llvm.ssub.sat", "llvm.usub.sat",   "llvm.fabs",    "llvm.copysign",
      "llvm.fmuladd",  "llvm.fma",      "llvm.sqrt",     "llvm.floor",      "llvm.ceil",    "llvm.trunc",
      "llvm.rint",     "llvm.round",    "llvm.minnum",   "llvm.maxnum",     "llvm.minimum", "llvm.maximum"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (!strcmp(intrinsic, names[i])) return true;
  return false;
}

/* LangRef, "Vector Reduction Intrinsics". Without `reassoc`, floats are taken in order. */
static bool find_reduction_step(const Scalarizer *s, const Inst *inst, Inst *step) {
  static const struct {
    const char *name, *intrinsic;
    Opcode opcode;
  } steps[] = {
      {"llvm.vector.reduce.add", NULL, INST_ADD},          {"llvm.vector.reduce.mul", NULL, INST_MUL},
      {"llvm.vector.reduce.and", NULL, INST_AND},          {"llvm.vector.reduce.or", NULL, INST_OR},
      {"llvm.vector.reduce.xor", NULL, INST_XOR},          {"llvm.vector.reduce.fadd", NULL, INST_FADD},
      {"llvm.vector.reduce.fmul", NULL, INST_FMUL},        {"llvm.vector.reduce.smin", "llvm.smin", INST_CALL},
      {"llvm.vector.reduce.smax", "llvm.smax", INST_CALL}, {"llvm.vector.reduce.umin", "llvm.umin", INST_CALL},
      {"llvm.vector.reduce.umax", "llvm.umax", INST_CALL},
  };
  for (size_t i = 0; i < COUNT_OF(steps) && !(inst->flags & ~(Flags)FLAG_TAIL); i++) {
    if (strcmp(intrinsic_of(inst), steps[i].name) != 0) continue;
    *step = (Inst){.opcode = steps[i].opcode, .type = inst->type, .operand_count = 2, .result = inst->result};
    if (steps[i].intrinsic) step->call = find_scalar_call(s, steps[i].intrinsic, inst->type);
    return step->call || !steps[i].intrinsic;
  }
  return false;
}

static bool has_addressable_lanes(const Type *vector) {
  return vector->element->bits % 8 == 0 && vector->element->store_size == vector->element->alloc_size;
}

/* LangRef, "Masked Vector Load and Store Intrinsics". Consecutive lanes are all aligned, or none of them is. */
static bool find_masked_access(const Inst *inst, Inst *access) {
  const char *name = intrinsic_of(inst);
  bool stores = !strcmp(name, "llvm.masked.store") || !strcmp(name, "llvm.masked.scatter");
  if (!stores && strcmp(name, "llvm.masked.load") != 0 && strcmp(name, "llvm.masked.gather") != 0) return false;
  const Type *data = stores ? inst->operands[0]->type : inst->type;
  uint64_t align = max_u64(inst->call->arg_attrs[stores].align, 1);
  if (inst->flags || inst->operand_count != 3 || !has_addressable_lanes(data) || data->element->store_size % align ||
      inst->call->arg_attrs[stores ? 0 : 2].align)
    return false;
  *access = (Inst){.opcode = stores ? INST_STORE : INST_LOAD,
                   .type = stores ? inst->type : data->element,
                   .operand_count = stores ? 2 : 1,
                   .align = align,
                   .sync_scope = "",
                   .result = inst->result,
                   .tbaa = inst->tbaa,
                   .scopes = inst->scopes,
                   .noalias = inst->noalias};
  return true;
}

static bool is_lane_number(const Operand *index, const Type *vector) {
  return index->kind == OPERAND_BITS && index->type->bits <= 64 && index->words[0] < vector->count;
}

/* What scalable vectors have in place of shuffles and constants. */
static bool moves_lanes(const Inst *inst) {
  const char *name = intrinsic_of(inst);
  if (!strcmp(name, "llvm.vector.splice.right")) return is_lane_number(inst->operands[2], inst->type);
  if (!strcmp(name, "llvm.stepvector")) return inst->type->element->bits >= 16;
  return !strcmp(name, "llvm.vector.reverse") || !strcmp(name, "llvm.vector.interleave2");
}

static SplitKind split_of_call(const Scalarizer *s, const Inst *inst, Inst *scalar) {
  if (!*intrinsic_of(inst) || !is_plain_call(inst)) return SPLIT_NONE;
  if (find_masked_access(inst, scalar)) return SPLIT_MASKED;
  if (inst->tbaa || inst->scopes.count || inst->noalias.count) return SPLIT_NONE;
  if (moves_lanes(inst)) return inst->flags & ~(Flags)FLAG_TAIL ? SPLIT_NONE : SPLIT_MOVE;
  if (find_reduction_step(s, inst, scalar)) return SPLIT_REDUCTION;
  if (!is_lanewise_intrinsic(intrinsic_of(inst))) return SPLIT_NONE;
  scalar->call = find_scalar_call(s, intrinsic_of(inst), scalar->type);
  return scalar->call ? SPLIT_LANEWISE : SPLIT_NONE;
}

static SplitKind split_of(const Scalarizer *s, const Inst *inst, Inst *scalar) {
  bool has_vector = is_vector(inst->type);
  for (uint32_t i = 0; i < inst->operand_count; i++) {
    const Operand *operand = inst->operands[i];
    if (is_vector(operand->type) && (operand->kind == OPERAND_EXPR || operand->type->count > MOST_LANES))
      return SPLIT_NONE;
    has_vector |= is_vector(operand->type);
  }
  if (!has_vector || (is_vector(inst->type) && inst->type->count > MOST_LANES)) return SPLIT_NONE;
  *scalar = *inst;
  scalar->type = type_scalar(inst->type);
  const Type *first = inst->operand_count ? inst->operands[0]->type : inst->type;
  switch (inst->opcode) {
  case INST_CALL: return split_of_call(s, inst, scalar);
  case INST_EXTRACTELEMENT: return is_lane_number(inst->operands[1], first) ? SPLIT_MOVE : SPLIT_NONE;
  case INST_INSERTELEMENT: return is_lane_number(inst->operands[2], first) ? SPLIT_MOVE : SPLIT_NONE;
  case INST_SHUFFLEVECTOR: return SPLIT_MOVE;
  case INST_LOAD:
  case INST_STORE:
    return !inst->order && !inst->flags && !inst->tbaa_field_count &&
                   has_addressable_lanes(inst->opcode == INST_LOAD ? inst->type : first)
               ? SPLIT_ACCESS
               : SPLIT_NONE;
  case INST_BITCAST:
    return is_vector(first) && is_vector(inst->type) && first->count == inst->type->count ? SPLIT_LANEWISE : SPLIT_NONE;
  case INST_GETELEMENTPTR:
  case INST_ICMP:
  case INST_FCMP:
  case INST_PHI:
  case INST_SELECT:
  case INST_FREEZE: return SPLIT_LANEWISE;
  default: break;
  }
  bool is_arithmetic = inst->opcode >= INST_FNEG && inst->opcode <= INST_XOR;
  bool is_cast = inst->opcode >= INST_TRUNC && inst->opcode <= INST_PTRTOADDR;
  return is_arithmetic || is_cast ? SPLIT_LANEWISE : SPLIT_NONE;
}

/* ---- Operands ---- */

static const Operand *constant(Scalarizer *s, OperandKind kind, const Type *type, uint64_t value) {
  Operand operand = {.kind = kind, .type = type};
  if (kind == OPERAND_BITS) {
    uint64_t *words = ARENA_ARRAY(s->arena, uint64_t, (type->bits + 63) / 64);
    words[0] = value;
    operand.words = words;
  }
  return arena_copy(s->arena, &operand, sizeof operand);
}

static const Operand *whole_of(const Scalarizer *s, const Operand *operand) {
  return operand->kind == OPERAND_REGISTER ? &s->values[operand->reg].whole : operand;
}

/* A scalar stands for each of the lanes. */
static const Operand *lane_of(Scalarizer *s, const Operand *operand, uint32_t lane) {
  if (!is_vector(operand->type)) return whole_of(s, operand);
  if (operand->kind == OPERAND_REGISTER) return &s->values[operand->reg].lanes[lane];
  if (operand->kind == OPERAND_AGGREGATE) return operand->elements[lane];
  const Type *element = operand->type->element;
  bool is_number = operand->kind == OPERAND_ZERO && element->kind != TYPE_POINTER;
  return constant(s, is_number ? OPERAND_BITS : operand->kind, element, 0);
}

/* ---- Writing ---- */

static const Operand *emit(Scalarizer *s, Inst inst, const Operand *const *operands) {
  inst.reg = s->next_reg++;
  inst.parent = &s->blocks[s->block];
  inst.operands = inst.operand_count ? arena_copy(s->arena, operands, inst.operand_count * sizeof *operands) : NULL;
  if (!inst.result) inst.result = synthetic_no_attributes();
  VEC_PUSH(s->arena, &s->insts, inst);
  Operand result = {.kind = OPERAND_REGISTER, .type = inst.type, .reg = inst.reg};
  return arena_copy(s->arena, &result, sizeof result);
}

static void finish_block(Scalarizer *s, const char *name) {
  s->blocks[s->block] = (Block){.name = name, .index = s->block, .insts = s->insts.items, .inst_count = s->insts.count};
  s->block++;
  s->insts.items = NULL;
  s->insts.count = s->insts.capacity = 0;
}

static const Block *const *two_blocks(Scalarizer *s, uint32_t first, uint32_t second) {
  const Block *blocks[] = {&s->blocks[first], &s->blocks[second]};
  return arena_copy(s->arena, blocks, sizeof blocks);
}

enum { WHOLE = UINT32_MAX };

/* A copy of `inst` for one lane, or for WHOLE. A phi loses the blocks that cannot be reached. */
static const Operand *emit_copy(Scalarizer *s, const Inst *inst, uint32_t lane) {
  Inst copy = lane == WHOLE ? *inst : s->values[inst->reg].scalar;
  const Operand **operands = ARENA_ARRAY(s->arena, const Operand *, inst->operand_count);
  const Block **blocks = ARENA_ARRAY(s->arena, const Block *, inst->block_count);
  bool is_phi = inst->opcode == INST_PHI;
  copy.operand_count = 0;
  for (uint32_t i = 0; i < inst->operand_count; i++) {
    if (is_phi && s->cfg->blocks[inst->blocks[i]->index].position == NO_BLOCK) continue;
    if (is_phi) blocks[copy.operand_count] = &s->blocks[s->last[inst->blocks[i]->index]];
    operands[copy.operand_count++] =
        lane == WHOLE ? whole_of(s, inst->operands[i]) : lane_of(s, inst->operands[i], lane);
  }
  for (uint32_t i = 0; !is_phi && i < inst->block_count; i++)
    blocks[i] = &s->blocks[s->first[inst->blocks[i]->index]];
  copy.blocks = blocks;
  if (is_phi) copy.block_count = copy.operand_count;
  if (inst->call && lane == WHOLE) {
    Call *call = arena_copy(s->arena, inst->call, sizeof *call);
    call->callee = whole_of(s, call->callee);
    copy.call = call;
  }
  return emit(s, copy, operands);
}

static const Operand *lane_moved_by_call(Scalarizer *s, const Inst *inst, uint32_t lane) {
  const char *name = intrinsic_of(inst);
  uint32_t count = (uint32_t)inst->type->count;
  if (!strcmp(name, "llvm.stepvector")) return constant(s, OPERAND_BITS, inst->type->element, lane);
  if (!strcmp(name, "llvm.vector.reverse")) return lane_of(s, inst->operands[0], count - 1 - lane);
  if (!strcmp(name, "llvm.vector.interleave2")) return lane_of(s, inst->operands[lane % 2], lane / 2);
  uint32_t index = count - (uint32_t)inst->operands[2]->words[0] + lane;
  return lane_of(s, inst->operands[index >= count], index % count);
}

static const Operand *moved_lane(Scalarizer *s, const Inst *inst, uint32_t lane) {
  const Operand *const *operands = inst->operands;
  if (inst->call) return lane_moved_by_call(s, inst, lane);
  if (inst->opcode == INST_EXTRACTELEMENT) return lane_of(s, operands[0], (uint32_t)operands[1]->words[0]);
  if (inst->opcode == INST_INSERTELEMENT) return lane_of(s, operands[lane == operands[2]->words[0]], lane);
  if (inst->indices[lane] < 0) return constant(s, OPERAND_POISON, inst->type->element, 0);
  uint32_t index = (uint32_t)inst->indices[lane], count = (uint32_t)operands[0]->type->count;
  return lane_of(s, operands[index >= count], index % count);
}

static const Operand *emit_reduction(Scalarizer *s, const Inst *inst) {
  const Operand *vector = inst->operands[inst->operand_count - 1], *result = lane_of(s, inst->operands[0], 0);
  for (uint32_t lane = inst->operand_count == 1; lane < vector->type->count; lane++)
    result = emit(s, s->values[inst->reg].scalar, (const Operand *[]){result, lane_of(s, vector, lane)});
  return result;
}

/* Each lane is accessed through a pointer that is based on the first, so all of them lie in one object. */
static const Operand *emit_lane_access(Scalarizer *s, const Inst *inst, uint32_t lane) {
  static const GepStep bytes = {.bytes = 1};
  Inst access = s->values[inst->reg].scalar;
  access.sync_scope = synthetic_piece_scope();
  bool stores = access.opcode == INST_STORE;
  const Operand *pointer = lane_of(s, inst->operands[stores], lane);
  const Operand *value = stores ? lane_of(s, inst->operands[0], lane) : NULL;
  if (lane && !is_vector(inst->operands[stores]->type)) {
    uint64_t offset = lane * (stores ? value->type : access.type)->store_size;
    Inst step = {.opcode = INST_GETELEMENTPTR, .type = pointer->type, .operand_count = 2, .steps = &bytes};
    pointer = emit(s, step, (const Operand *[]){pointer, constant(s, OPERAND_BITS, s->index_type, offset)});
    access.align = min_u64(access.align, offset & -offset);
  }
  return emit(s, access, (const Operand *[]){stores ? value : pointer, pointer});
}

/* It ends the block, and adds one for the access. */
static const Operand *emit_masked_lane(Scalarizer *s, const Inst *inst, uint32_t lane) {
  bool loads = is_vector(inst->type);
  uint32_t before = s->block;
  Inst branch = {.opcode = INST_BR, .type = synthetic_void(), .operand_count = 1, .block_count = 2};
  branch.blocks = two_blocks(s, before + 1, before + 2);
  emit(s, branch, (const Operand *[]){lane_of(s, inst->operands[loads ? 1 : 2], lane)});
  finish_block(s, inst->parent->name);
  const Operand *loaded = emit_lane_access(s, inst, lane);
  emit(s, (Inst){.opcode = INST_BR, .type = synthetic_void(), .block_count = 1, .blocks = branch.blocks + 1}, NULL);
  finish_block(s, inst->parent->name);
  if (!loads) return loaded;
  Inst phi = {.opcode = INST_PHI, .type = loaded->type, .operand_count = 2, .block_count = 2};
  phi.blocks = two_blocks(s, before, before + 1);
  return emit(s, phi, (const Operand *[]){lane_of(s, inst->operands[2], lane), loaded});
}

/* How many times it is repeated. */
static uint32_t lanes_of(const Inst *inst) {
  if (is_vector(inst->type)) return (uint32_t)inst->type->count;
  return inst->type->kind == TYPE_VOID ? (uint32_t)inst->operands[0]->type->count : 1;
}

static const Operand *emit_lane(Scalarizer *s, const Inst *inst, uint32_t lane) {
  switch (s->values[inst->reg].split) {
  case SPLIT_MOVE: return moved_lane(s, inst, lane);
  case SPLIT_REDUCTION: return emit_reduction(s, inst);
  case SPLIT_ACCESS: return emit_lane_access(s, inst, lane);
  case SPLIT_MASKED: return emit_masked_lane(s, inst, lane);
  default: return emit_copy(s, inst, lane);
  }
}

static void emit_instruction(Scalarizer *s, const Inst *inst) {
  ScalarizedValue *value = &s->values[inst->reg];
  if (!value->split) value->whole = *emit_copy(s, inst, WHOLE);
  for (uint32_t lane = 0; value->split && lane < lanes_of(inst); lane++)
    *(is_vector(inst->type) ? &value->lanes[lane] : &value->whole) = *emit_lane(s, inst, lane);
}

/* Gives a vector the form that it lacks, if some user needs that. */
static void emit_other_form(Scalarizer *s, ScalarizedValue *value, const Type *type) {
  if (!is_vector(type) || !(value->split ? value->needs_whole : value->needs_lanes)) return;
  Inst insert = {.opcode = INST_INSERTELEMENT, .type = type, .operand_count = 3};
  Inst extract = {.opcode = INST_EXTRACTELEMENT, .type = type->element, .operand_count = 2};
  const Operand *vector = value->split ? constant(s, OPERAND_POISON, type, 0) : &value->whole;
  for (uint32_t lane = 0; lane < type->count; lane++) {
    const Operand *index = constant(s, OPERAND_BITS, s->index_type, lane);
    if (value->split)
      vector = emit(s, insert, (const Operand *[]){vector, &value->lanes[lane], index});
    else
      value->lanes[lane] = *emit(s, extract, (const Operand *[]){vector, index});
  }
  value->whole = *vector;
}

static void emit_block(Scalarizer *s, const Block *block) {
  const Inst *body = block->insts + s->cfg->blocks[block->index].phi_count;
  for (const Inst *phi = block->insts; phi < body; phi++)
    emit_instruction(s, phi);
  for (const Inst *phi = block->insts; phi < body; phi++)
    emit_other_form(s, &s->values[phi->reg], phi->type);
  for (const Inst *inst = body; inst <= ir_terminator(block); inst++) {
    emit_instruction(s, inst);
    emit_other_form(s, &s->values[inst->reg], inst->type);
  }
  finish_block(s, block->name);
}

/* ---- The whole function ---- */

/* A label names a block of the original function, which the result does not have. And the instructions that take a
 * vector apart or put it together cannot be inserted after an invoke or before a landingpad. */
static bool stands_in_the_way(const Inst *inst) {
  for (uint32_t i = 0; i < inst->operand_count; i++)
    if (inst->operands[i]->kind == OPERAND_LABEL) return true;
  if (inst->opcode == INST_INDIRECTBR || (inst->call && inst->call->bundle_count)) return true;
  for (const Inst *phi = inst->parent->insts; inst->opcode == INST_LANDINGPAD && phi < inst; phi++)
    if (is_vector(phi->type)) return true;
  return inst->opcode == INST_INVOKE && is_vector(inst->type);
}

static void make_room_for_lanes(Scalarizer *s, uint32_t reg, const Type *type) {
  if (is_vector(type)) s->values[reg].lanes = ARENA_ARRAY(s->arena, Operand, type->count);
}

/* Types are compared by address, so offsets and lane numbers take one that the function has. */
static void note_index_type(Scalarizer *s, const Type *type) {
  if (type->kind == TYPE_INT && type->bits >= 32 && type->bits <= 64 &&
      (!s->index_type || type->bits > s->index_type->bits))
    s->index_type = type;
}

/* Decides what is split, and gives the number of blocks that there will be; or 0. */
static uint32_t plan(Scalarizer *s, const Function *f, const bool *chosen) {
  uint32_t block_count = 0;
  for (uint32_t position = 0; position < s->cfg->count; position++) {
    const Block *block = &f->blocks[s->cfg->order[position]];
    s->first[block->index] = block_count;
    for (const Inst *inst = block->insts; inst <= ir_terminator(block); inst++) {
      ScalarizedValue *value = &s->values[inst->reg];
      if (stands_in_the_way(inst)) return 0;
      make_room_for_lanes(s, inst->reg, inst->type);
      if (chosen[inst->reg]) value->split = split_of(s, inst, &value->scalar);
      if (value->split == SPLIT_MASKED) block_count += 2 * lanes_of(inst);
      for (uint32_t i = 0; i < inst->operand_count; i++) {
        note_index_type(s, inst->operands[i]->type);
        if (inst->operands[i]->kind != OPERAND_REGISTER) continue;
        ScalarizedValue *used = &s->values[inst->operands[i]->reg];
        *(value->split ? &used->needs_lanes : &used->needs_whole) = true;
      }
    }
    s->last[block->index] = block_count++;
  }
  return s->index_type ? block_count : 0;
}

const Function *ir_scalarize(Arena *arena, const Pair *pair, const bool *chosen) {
  /* A vector access that spans two objects is UB. Through a bare address, its lanes would not be. */
  if (ir_may_have_bare_addresses(pair)) return NULL;
  const Function *f = pair->functions[SIDE_TARGET];
  Scalarizer s = {.arena = arena,
                  .pair = pair,
                  .cfg = cfg_build_loops(arena, f),
                  .values = ARENA_ARRAY(arena, ScalarizedValue, f->reg_count),
                  .first = ARENA_ARRAY(arena, uint32_t, f->block_count),
                  .last = ARENA_ARRAY(arena, uint32_t, f->block_count),
                  .next_reg = f->param_count};
  uint32_t block_count = plan(&s, f, chosen);
  if (!block_count) return NULL;
  s.blocks = ARENA_ARRAY(arena, Block, block_count);
  for (uint32_t i = 0; i < f->param_count; i++) {
    s.values[i].whole = (Operand){.kind = OPERAND_REGISTER, .type = f->params[i].type, .reg = i};
    make_room_for_lanes(&s, i, f->params[i].type);
    emit_other_form(&s, &s.values[i], f->params[i].type);
  }
  /* In this order every value is defined before its uses, but for those in phis. */
  for (uint32_t position = 0; position < s.cfg->count; position++)
    emit_block(&s, &f->blocks[s.cfg->order[position]]);
  Function *result = arena_copy(arena, f, sizeof *f);
  result->blocks = s.blocks;
  result->block_count = block_count;
  result->reg_count = s.next_reg;
  return result;
}
