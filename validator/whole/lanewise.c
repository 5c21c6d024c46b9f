/* A scalable vector is vscale chunks, each of the type's least size. */
#include "validator/whole/lanewise.h"

#include <string.h>

#include "ir/each.h"
#include "ir/sem/intrinsics/intrinsics.h"
#include "validator/undef/elimination.h"

enum { SVE_ALL_LANES = 31 }; /* the last of PTRUE's patterns */

/* How a value reaches every chunk: as copies, each of which picks its undef afresh, or as one value. */
typedef enum { SHARED_NOT, SHARED_COPIES, SHARED_WHOLE } ChunkSharing;

typedef struct {
  World *world;
  Side side;
  const Function *function;
  bool undef_inputs;
  Lanewise *found;
  const Inst **definitions; /* by register; NULL for a parameter */
  uint64_t *units;          /* by register: the bytes in a chunk of the scalable accesses at that address, or 0 */
  ChunkSharing *shared;     /* by register */
  VEC(uint32_t) waiting;    /* shared registers whose operands are yet to be looked at */
  bool other_memory;        /* there is a call, or an access that is not scalable */
} LanewiseSurveyor;

static bool touches_scalable(const Inst *inst) {
  bool any = type_is_scalable(inst->type);
  for (uint32_t i = 0; i < inst->operand_count; i++)
    any |= type_is_scalable(inst->operands[i]->type);
  return any;
}

static const char *intrinsic_of(const Inst *inst) {
  return inst->call && inst->call->function && inst->call->function->intrinsic ? inst->call->function->intrinsic : "";
}

static bool is_below(const Operand *index, uint64_t limit) {
  return index->kind == OPERAND_ZERO ||
         (index->kind == OPERAND_BITS && index->type->bits <= 64 && index->words[0] < limit);
}

static bool is_in_first_chunk(LanewiseSurveyor *v, const Type *vector, const Operand *index, uint64_t count) {
  uint64_t chunk = vector->count / v->world->pair->vscale;
  v->found->first_chunk = true;
  return count <= chunk && is_below(index, chunk - count + 1);
}

/* A choice of the source's that reaches all chunks would have to suit them all at once, and two do not show that. */
static bool share(LanewiseSurveyor *v, const Operand *operand, ChunkSharing how) {
  if (v->side == SIDE_TARGET) return true;
  if (operand->kind == OPERAND_AGGREGATE) {
    for (uint64_t i = 0; i < operand->type->count; i++)
      if (!share(v, operand->elements[i], how)) return false;
    return true;
  }
  if (operand->kind != OPERAND_REGISTER)
    return (operand->kind != OPERAND_UNDEF || how == SHARED_COPIES) && operand->kind != OPERAND_EXPR;
  if (v->shared[operand->reg] >= how) return true;
  v->shared[operand->reg] = how;
  VEC_PUSH(v->world->arena, &v->waiting, operand->reg);
  return true;
}

static bool makes_no_choice(const Inst *inst) {
  switch (inst->opcode) {
  case INST_ADD:
  case INST_SUB:
  case INST_MUL:
  case INST_UDIV:
  case INST_SDIV:
  case INST_UREM:
  case INST_SREM:
  case INST_SHL:
  case INST_LSHR:
  case INST_ASHR:
  case INST_AND:
  case INST_OR:
  case INST_XOR:
  case INST_TRUNC:
  case INST_ZEXT:
  case INST_SEXT:
  case INST_BITCAST:
  case INST_ICMP:
  case INST_GETELEMENTPTR:
  case INST_EXTRACTELEMENT:
  case INST_INSERTELEMENT:
  case INST_SHUFFLEVECTOR: return true;
  case INST_SELECT:
  case INST_PHI: return !inst->flags;
  default: return !strcmp(intrinsic_of(inst), "llvm.vscale");
  }
}

static bool shares_no_choice(LanewiseSurveyor *v) {
  while (v->waiting.count) {
    uint32_t reg = VEC_POP(&v->waiting);
    const Inst *inst = v->definitions[reg];
    bool undef_matters = v->undef_inputs && v->shared[reg] == SHARED_WHOLE;
    if (inst ? !makes_no_choice(inst) : undef_matters && undef_elimination(v->world, reg) == ELIMINATION_NONE)
      return false;
    for (uint32_t i = 0; inst && i < inst->operand_count; i++)
      if (!share(v, inst->operands[i], v->shared[reg])) return false;
  }
  return true;
}

static bool share_scalars(LanewiseSurveyor *v, const Inst *inst) {
  bool holds = true, copies = inst->opcode == INST_GETELEMENTPTR || strstr(intrinsic_of(inst), ".sve.dup");
  for (uint32_t i = 0; i < inst->operand_count; i++)
    holds &=
        type_is_scalable(inst->operands[i]->type) || share(v, inst->operands[i], copies ? SHARED_COPIES : SHARED_WHOLE);
  return holds;
}

/* A scalable shuffle repeats the first lane, which is mostly one that was just inserted. */
static bool survey_splat(LanewiseSurveyor *v, const Inst *inst) {
  const Operand *lane = inst->operands[0];
  const Inst *insert = lane->kind == OPERAND_REGISTER ? v->definitions[lane->reg] : NULL;
  if (insert && insert->opcode == INST_INSERTELEMENT && is_below(insert->operands[2], 1)) lane = insert->operands[1];
  v->found->first_chunk = true;
  return share(v, lane, SHARED_COPIES);
}

/* The chunks of two accesses coincide or lie apart if they have one size and one start. */
static bool keeps_unit(LanewiseSurveyor *v, uint32_t address, const Type *type) {
  if (!type->scalable) return false;
  uint64_t bits = type->count / v->world->pair->vscale * type->element->bits;
  if (!v->units[address]) v->units[address] = bits / 8;
  return 8 * v->units[address] == bits;
}

static bool survey_access(LanewiseSurveyor *v, const Inst *inst, const Type *type) {
  const Operand *address = inst->operands[inst->operand_count - 1];
  return address->kind == OPERAND_REGISTER && !inst->order && !(inst->flags & FLAG_VOLATILE) &&
         keeps_unit(v, address->reg, type);
}

/* An unknown callee that may write gives results of its own, whatever numbers it is given. */
static bool survey_call(LanewiseSurveyor *v, const Inst *inst) {
  const char *name = intrinsic_of(inst);
  const Function *callee = inst->call->function;
  uint32_t excluded = inst->call->attrs.excluded | (callee ? callee->attrs.excluded : 0);
  for (uint32_t i = 0; i < inst->operand_count; i++)
    if (inst->operands[i]->type->scalable && inst->operands[i]->type->element->kind == TYPE_POINTER && !*name)
      return false;
  if (!*name) return (excluded & EFFECT_WRITES) != EFFECT_WRITES;
  if (!strcmp(name, "llvm.aarch64.sve.ptrue")) return !is_below(inst->operands[0], SVE_ALL_LANES);
  if (!strcmp(name, "llvm.vector.extract"))
    return !inst->type->scalable && is_in_first_chunk(v, inst->operands[0]->type, inst->operands[1], inst->type->count);
  if (!strcmp(name, "llvm.vector.insert"))
    return !inst->operands[1]->type->scalable &&
           is_in_first_chunk(v, inst->type, inst->operands[2], inst->operands[1]->type->count);
  return intrinsic_is_lanewise(name) && share_scalars(v, inst);
}

static bool survey_scalable(LanewiseSurveyor *v, const Inst *inst) {
  switch (inst->opcode) {
  case INST_EXTRACTELEMENT: return is_in_first_chunk(v, inst->operands[0]->type, inst->operands[1], 1);
  case INST_INSERTELEMENT: return is_in_first_chunk(v, inst->type, inst->operands[2], 1);
  case INST_SHUFFLEVECTOR: return survey_splat(v, inst);
  case INST_LOAD: return survey_access(v, inst, inst->type);
  case INST_STORE: return survey_access(v, inst, inst->operands[0]->type);
  case INST_CALL:
  case INST_INVOKE: return survey_call(v, inst);
  case INST_VA_ARG:
  case INST_ATOMICRMW: return false;
  default: return share_scalars(v, inst);
  }
}

static bool is_lifetime(const Inst *inst) {
  return !strncmp(intrinsic_of(inst), "llvm.lifetime.", strlen("llvm.lifetime."));
}

static bool survey_inst(LanewiseSurveyor *v, const Inst *inst) {
  const char *name = intrinsic_of(inst);
  bool scalable = touches_scalable(inst);
  v->found->counts |= !strcmp(name, "llvm.vscale");
  bool accesses = inst->opcode == INST_LOAD || inst->opcode == INST_STORE || inst->opcode == INST_VA_ARG || inst->order;
  v->other_memory |= inst->call ? !is_lifetime(inst) && !intrinsic_is_lanewise(name) : accesses && !scalable;
  if (inst->opcode == INST_INDIRECTBR || (strstr(name, ".sve.") && !scalable)) return false;
  if (inst->opcode == INST_ALLOCA && type_is_scalable(inst->allocated))
    return keeps_unit(v, inst->reg, inst->allocated) && is_below(inst->operands[0], 2);
  for (uint32_t i = 0; inst->call && i < inst->call->bundle_count; i++)
    for (uint32_t k = 0; k < inst->call->bundles[i].count; k++)
      if (inst->call->bundles[i].operands[k]->type->kind != TYPE_INT) return false;
  return !scalable || survey_scalable(v, inst);
}

/* An address of scalable accesses serves nothing else. Every branch reaches all chunks. */
static bool survey_uses(LanewiseSurveyor *v, const Inst *inst, bool has_vectors) {
  bool accesses = (inst->opcode == INST_LOAD || inst->opcode == INST_STORE) && touches_scalable(inst);
  for (uint32_t i = 0; i < inst->operand_count; i++) {
    const Operand *operand = inst->operands[i];
    bool is_address = (accesses && i + 1 == inst->operand_count) || is_lifetime(inst);
    if (operand->kind == OPERAND_REGISTER && v->units[operand->reg] && !is_address) return false;
  }
  bool branches = (inst->opcode == INST_BR || inst->opcode == INST_SWITCH) && inst->operand_count;
  return !has_vectors || !branches || share(v, inst->operands[0], SHARED_WHOLE);
}

/* `unit` is the bytes in a chunk of the parameter that scalable accesses go through, if there is one. */
typedef struct {
  uint32_t parameter;
  uint64_t unit;
} Outside;

/* Such an address is a scalable alloca, or the one parameter through which memory outside is reached at all. */
static bool survey_addresses(LanewiseSurveyor *v, Outside *outside) {
  for (uint32_t reg = 0; reg < v->function->reg_count; reg++) {
    const Inst *inst = v->definitions[reg];
    if (!v->units[reg] || (inst && inst->opcode == INST_ALLOCA && inst->allocated->scalable)) continue;
    if (inst || (outside->unit && (outside->parameter != reg || outside->unit != v->units[reg]))) return false;
    *outside = (Outside){reg, v->units[reg]};
  }
  return true;
}

static bool has_size(const ValueAttrs *attrs) {
  return attrs->dereferenceable || attrs->dereferenceable_or_null || attrs->pointee_size || attrs->initializes_count;
}

static bool survey_function(LanewiseSurveyor *v, bool has_vectors, Outside *outside) {
  const Function *f = v->function;
  v->definitions = ARENA_ARRAY(v->world->arena, const Inst *, f->reg_count);
  v->units = ARENA_ARRAY(v->world->arena, uint64_t, f->reg_count);
  v->shared = ARENA_ARRAY(v->world->arena, ChunkSharing, f->reg_count);
  EACH_INST (inst, f)
    v->definitions[inst->reg] = inst;
  EACH_INST (inst, f)
    if (!survey_inst(v, inst)) return false;
  EACH_INST (inst, f)
    if (!survey_uses(v, inst, has_vectors)) return false;
  return survey_addresses(v, outside) && shares_no_choice(v);
}

Lanewise lanewise_survey(World *world, bool undef_inputs) {
  const Function *const *sides = world->pair->functions;
  Lanewise found = {.holds = true, .counts = world->pair->scales_offsets};
  bool has_vectors = false, other_memory = false;
  for (Side side = 0; side < SIDE_COUNT; side++)
    EACH_INST (inst, sides[side])
      has_vectors |= touches_scalable(inst);
  Outside outside = {0};
  for (Side side = 0; side < SIDE_COUNT && found.holds; side++) {
    LanewiseSurveyor v = {
        .world = world, .side = side, .function = sides[side], .undef_inputs = undef_inputs, .found = &found};
    found.holds = survey_function(&v, has_vectors, &outside);
    other_memory |= v.other_memory;
  }
  for (Side side = 0; side < SIDE_COUNT && outside.unit; side++)
    for (uint32_t i = 0; i < sides[side]->param_count; i++)
      found.holds &= !other_memory && !has_size(&sides[side]->params[i].attrs);
  return found;
}
