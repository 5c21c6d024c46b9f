/* One pass over both functions, to learn which parts of the model they need. */
#include "ir/sem/memory/access.h"
#include "ir/sem/world.h"

#include <string.h>

#include "ir/labels.h"
#include "ir/sem/intrinsics/intrinsics.h"
#include "ir/sem/memory/races.h"

typedef struct {
  Arena *arena;
  Side side;
  Survey survey;
  Map seen;        /* constants */
  uint32_t labels; /* how many operands of this side are a blockaddress, in constants too */
} Surveyor;

static void survey_inst(Surveyor *v, const Inst *inst);

static bool is_pointer(const Type *type) { return type_scalar(type)->kind == TYPE_POINTER; }

static void survey_type(Surveyor *v, const Type *type) {
  if (is_pointer(type) && type_scalar(type)->address_space) v->survey.null_is_valid = true;
}

/* The importer limits how deeply constants nest. */
static void survey_operand(Surveyor *v, const Operand *operand) {
  survey_type(v, operand->type);
  v->labels += operand->kind == OPERAND_LABEL;
  if (operand->kind == OPERAND_UNDEF) v->survey.has_choices[v->side] = true;
  if (operand->kind == OPERAND_GLOBAL && v->side == SIDE_SOURCE)
    map_put(v->arena, &v->survey.unranged, operand->global->index, 1);
  if (operand->kind != OPERAND_EXPR && operand->kind != OPERAND_AGGREGATE) return;
  uint64_t key = (uintptr_t)operand + v->side;
  if (map_get(&v->seen, key)) return;
  map_put(v->arena, &v->seen, key, 1);
  if (operand->kind == OPERAND_EXPR)
    survey_inst(v, operand->expr);
  else
    for (uint64_t i = 0; i < operand->type->count; i++)
      survey_operand(v, operand->elements[i]);
}

static void note_width(Surveyor *v, uint32_t bits) {
  if (bits % 8 == 0) return;
  VEC_EACH (known, &v->survey.odd_widths)
    if (*known == bits) return;
  VEC_PUSH(v->arena, &v->survey.odd_widths, bits);
}

static void survey_access(Surveyor *v, const Type *type) {
  if (type->kind == TYPE_VECTOR) note_width(v, type->lane_count * type->element->bits);
  for (uint32_t i = 0; i < type->lane_count; i++)
    note_width(v, type->lanes[i].type->bits);
  for (uint32_t i = 0; i < type->lane_count; i++)
    if (type->kind != TYPE_INT && type->lanes[i].type->bits % 8) v->survey.bitwise_poison = true;
}

static bool duplicates_string(const Function *callee) {
  return callee && callee->libcall && (!strcmp(callee->libcall, "strdup") || !strcmp(callee->libcall, "strndup"));
}

static bool is_copy(const char *name) {
  return name &&
         (strstr(name, "memcpy") || strstr(name, "mempcpy") || strstr(name, "memmove") || !strcmp(name, "bcopy"));
}

static void survey_call(Surveyor *v, const Inst *inst) {
  const Function *callee = inst->call->function;
  survey_operand(v, inst->call->callee);
  VEC_PUSH(v->arena, &v->survey.calls[v->side], inst);
  if (!callee || !callee->intrinsic) v->survey.has_calls = true;
  if (callee && callee->intrinsic && strstr(callee->intrinsic, "masked")) {
    survey_access(v, inst->type);
    survey_access(v, inst->operands[0]->type);
  }
  if ((inst->call->attrs.alloc_kind | (callee ? callee->attrs.alloc_kind : 0)) & (ALLOC_NEW | ALLOC_RESIZE) ||
      duplicates_string(callee))
    v->survey.allocation_sites[v->side]++;
  if (callee && is_copy(callee->intrinsic ? callee->intrinsic : callee->libcall)) v->survey.copies[v->side]++;
  if (inst->call->callee_count) v->survey.compares_addresses = true;
}

static bool uses_outside(const Inst *inst) {
  const Function *callee = inst->call ? inst->call->function : NULL;
  if (callee && callee->intrinsic && intrinsic_find(callee->intrinsic)) return callee->attrs.excluded != EFFECT_ALL;
  return inst->call || inst->order || inst->opcode == INST_LOAD || inst->opcode == INST_VA_ARG;
}

static bool loads_lanes(const Inst *inst) {
  const Function *callee = inst->call ? inst->call->function : NULL;
  bool loads = inst->opcode == INST_LOAD || (callee && callee->intrinsic && callee->attrs.excluded != EFFECT_ALL);
  return loads && inst->type->lane_count > 1;
}

static void survey_inst(Surveyor *v, const Inst *inst) {
  Survey *survey = &v->survey;
  survey->uses_outside |= uses_outside(inst);
  survey->source_loads_lanes |= v->side == SIDE_SOURCE && loads_lanes(inst);
  survey_type(v, inst->type);
  bool ranged = inst->flags & FLAG_INRANGE && inst->operands[0]->kind == OPERAND_GLOBAL;
  if (ranged && v->side == SIDE_SOURCE) VEC_PUSH(v->arena, &survey->inranges, inst);
  for (uint32_t i = ranged; i < inst->operand_count; i++)
    survey_operand(v, inst->operands[i]);
  if (inst->call) survey_call(v, inst);
  survey->has_invariant_loads |= aliasing_is_invariant(inst);
  survey->has_volatile |= access_is_volatile(inst);
  if (access_is_atomic(inst)) {
    survey->has_atomics |= v->side == SIDE_SOURCE;
    survey->has_unordered |= inst->order <= ORDER_UNORDERED;
  }
  switch (inst->opcode) {
  case INST_ICMP:
    if (is_pointer(inst->operands[0]->type) && inst->operands[1]->kind != OPERAND_ZERO)
      survey->compares_addresses = true;
    else if (is_pointer(inst->operands[0]->type))
      survey->compares_with_null = true;
    break;
  case INST_INTTOPTR: survey->has_inttoptr = survey->compares_addresses = true; break;
  case INST_PTRTOINT:
  case INST_PTRTOADDR:
  case INST_CMPXCHG: survey->compares_addresses = true; break;
  case INST_LOAD: survey_access(v, inst->type); break;
  case INST_STORE: survey_access(v, inst->operands[0]->type); break;
  case INST_INVOKE:
  case INST_RESUME: survey->models_unwinding = true; break;
  case INST_FREEZE: survey->has_choices[v->side] = true; break;
  default: break;
  }
}

/* An exception may come out of a body that is run in place, and is then UB if the call must not unwind. */
static bool bars_unwinding(const Function *caller, const Inst *inst) {
  const Function *callee = inst->opcode == INST_CALL ? inst->call->function : NULL;
  if (!callee || !callee->blocks || callee->attrs.flags & FN_NOUNWIND) return false;
  return (caller->attrs.flags | inst->call->attrs.flags) & FN_NOUNWIND;
}

static void survey_function(Surveyor *v, const Function *f) {
  if (f->attrs.flags & FN_NULL_IS_VALID) v->survey.null_is_valid = true;
  for (uint32_t b = 0; f->blocks && b < f->block_count; b++)
    for (uint32_t i = 0; i < f->blocks[b].inst_count; i++) {
      survey_inst(v, &f->blocks[b].insts[i]);
      v->survey.models_unwinding |= bars_unwinding(f, &f->blocks[b].insts[i]);
    }
}

static void survey_global(Surveyor *v, const GlobalSide *global, const Function *checked) {
  if (global->function && global->function != checked) survey_function(v, global->function);
  for (uint32_t i = 0; global->initializer && i < global->initializer->patch_count; i++)
    if (global->initializer->patches[i].value) survey_operand(v, global->initializer->patches[i].value);
}

Survey survey_pair(Arena *arena, const Pair *pair) {
  Surveyor v = {.arena = arena};
  for (v.side = SIDE_SOURCE; v.side < SIDE_COUNT; v.side++) {
    const Function *f = pair->functions[v.side];
    v.labels = 0;
    survey_function(&v, f);
    v.survey.straying[v.side] = straying_of(arena, f);
    for (uint32_t i = 0; i < pair->global_count; i++)
      survey_global(&v, &pair->globals[i]->sides[v.side], f);
    v.survey.hides_labels[v.side] = v.labels && labels_only_branched_to(arena, f) == v.labels;
    for (uint32_t i = 0; i < f->param_count; i++) {
      survey_type(&v, f->params[i].type);
      if (f->params[i].attrs.flags & ATTR_NOALIAS) v.survey.models_unwinding = true;
    }
  }
  return v.survey;
}
