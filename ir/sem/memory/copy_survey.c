/* Which of LLVM's known departures a pair may hold. */
#include <string.h>

#include "ir/each.h"
#include "ir/sem/memory/exact_copy.h"
#include "ir/sem/world.h"

typedef struct {
  uint32_t allocas, stores, undef_stores, calls, memcmps;
  bool touches_memory, has_unstable_pointer;
  bool accesses_parts; /* of some alloca */
  Map loaded_types, loaded_widths;
} CopyCounts;

static bool has_unstable_pointer(const Type *type) {
  for (uint32_t i = 0; i < type->lane_count; i++)
    if (type->lanes[i].type->unstable) return true;
  return false;
}

/* Whether this use of an alloca is of the kind that mem2reg promotes. */
static bool uses_whole(const Inst *inst, uint32_t operand, const Type *allocated) {
  if (inst->opcode == INST_LOAD) return inst->type == allocated && allocated->kind < TYPE_VECTOR;
  if (inst->opcode == INST_STORE) return !operand || inst->operands[0]->type == allocated;
  const char *intrinsic = inst->call && inst->call->function ? inst->call->function->intrinsic : NULL;
  return intrinsic && !strncmp(intrinsic, "llvm.lifetime.", strlen("llvm.lifetime."));
}

static bool calls_memcmp(const Inst *inst) {
  const char *name = inst->call && inst->call->function ? inst->call->function->libcall : NULL;
  return name && (!strcmp(name, "memcmp") || !strcmp(name, "bcmp"));
}

static bool keeps_undef_stores(const CopyCounts *source, const CopyCounts *target) {
  return source->undef_stores && target->undef_stores >= source->undef_stores && target->stores >= source->stores &&
         target->calls >= source->calls && target->allocas >= source->allocas;
}

static CopyCounts count(Arena *arena, const Function *function) {
  CopyCounts counts = {0};
  const Type **allocated = ARENA_ARRAY(arena, const Type *, function->reg_count);
  EACH_INST (inst, function)
    if (inst->opcode == INST_ALLOCA) allocated[inst->reg] = inst->allocated;
  EACH_INST (inst, function) {
    counts.allocas += inst->opcode == INST_ALLOCA;
    counts.calls += inst->call != NULL;
    counts.memcmps += calls_memcmp(inst);
    counts.stores += inst->opcode == INST_STORE;
    counts.undef_stores += inst->opcode == INST_STORE && inst->operands[0]->kind == OPERAND_UNDEF;
    counts.touches_memory |= inst->opcode == INST_LOAD || inst->opcode == INST_STORE || inst->call;
    if (inst->opcode == INST_LOAD) map_put(arena, &counts.loaded_types, (uintptr_t)inst->type, 1);
    if (inst->opcode == INST_LOAD) map_put(arena, &counts.loaded_widths, type_scalar(inst->type)->bits + 1, 1);
    counts.has_unstable_pointer |= has_unstable_pointer(inst->type);
    for (uint32_t i = 0; i < inst->operand_count; i++) {
      const Operand *operand = inst->operands[i];
      const Type *type = operand->kind == OPERAND_REGISTER ? allocated[operand->reg] : NULL;
      counts.accesses_parts |= type && !uses_whole(inst, i, type);
      counts.has_unstable_pointer |= has_unstable_pointer(operand->type);
    }
  }
  return counts;
}

bool exact_copy_keeps_undef(Arena *arena, const Pair *pair) {
  CopyCounts source = count(arena, pair->functions[SIDE_SOURCE]);
  if (!source.undef_stores) return false;
  CopyCounts target = count(arena, pair->functions[SIDE_TARGET]);
  return keeps_undef_stores(&source, &target);
}

const CopySurvey *exact_copy_survey(World *world) {
  if (world->caches->copy_survey) return world->caches->copy_survey;
  const Function *const *sides = world->pair->functions;
  CopyCounts source = count(world->arena, sides[SIDE_SOURCE]), target = count(world->arena, sides[SIDE_TARGET]);
  const uint32_t *copies = world->survey.copies;
  CopySurvey *survey = ARENA_NEW(world->arena, CopySurvey);
  survey->touches_memory = source.touches_memory || target.touches_memory;
  survey->loses_copy = copies[SIDE_SOURCE] > copies[SIDE_TARGET];
  survey->splits_local = source.accesses_parts && source.allocas > target.allocas;
  survey->keeps_pointers = copies[SIDE_SOURCE] && !source.has_unstable_pointer && !target.has_unstable_pointer;
  survey->may_depart = survey->loses_copy || survey->splits_local || source.undef_stores > target.undef_stores;
  survey->loses_memcmp = source.memcmps > target.memcmps;
  survey->keeps_undef = keeps_undef_stores(&source, &target);
  survey->may_depart |= survey->loses_memcmp;
  survey->regroups_bytes = survey->loses_copy;
  EACH_INST (inst, sides[SIDE_TARGET]) {
    if (inst->opcode != INST_LOAD) continue;
    survey->may_depart |= !map_get(&source.loaded_types, (uintptr_t)inst->type);
    survey->regroups_bytes |= !map_get(&source.loaded_widths, type_scalar(inst->type)->bits + 1);
  }
  return world->caches->copy_survey = survey;
}
