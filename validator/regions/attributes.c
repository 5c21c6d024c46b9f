#include "validator/regions/attributes.h"

#include <string.h>

#include "ir/deallocation.h"
#include "ir/sem/memory/races.h"
#include "validator/regions/operations.h"

static const Function *target_of(const Proof *p) { return p->pair->functions[SIDE_TARGET]; }
static const Function *source_of(const Proof *p) { return p->pair->functions[SIDE_SOURCE]; }

/* ---- Which objects a pointer may be based on ---- */

enum { FROM_ARGUMENT = 1, FROM_GLOBAL = 2, FROM_ERRNO = 4, FROM_ANYWHERE = FROM_ARGUMENT | FROM_GLOBAL | FROM_ERRNO };

/* Allocas and constants count as nothing. The importer limits how deeply constants nest. */
static uint8_t origin_of(const uint8_t *origins, const Operand *operand) {
  switch (operand->kind) {
  case OPERAND_REGISTER: return origins[operand->reg];
  case OPERAND_GLOBAL: return operand->global->sides[SIDE_TARGET].constant ? 0 : FROM_GLOBAL;
  case OPERAND_EXPR:
    return operand->expr->opcode == INST_GETELEMENTPTR ? origin_of(origins, operand->expr->operands[0]) : FROM_ANYWHERE;
  case OPERAND_UNDEF:
  case OPERAND_POISON: return 0;
  default: return FROM_GLOBAL;
  }
}

static uint8_t origin_of_result(const Graph *g, const uint8_t *origins, const Inst *inst) {
  if (inst->opcode == INST_ALLOCA) return 0;
  if (inst->opcode == INST_GETELEMENTPTR) return origin_of(origins, inst->operands[0]);
  /* LangRef, 'noalias': such a result is an object that no argument points to. */
  if (inst->call &&
      (inst->result->flags | (inst->call->function ? inst->call->function->result_attrs.flags : 0)) & ATTR_NOALIAS)
    return FROM_GLOBAL;
  if (inst->opcode != INST_PHI && inst->opcode != INST_SELECT) return FROM_ANYWHERE;
  uint8_t origin = 0;
  for (uint32_t i = inst->opcode == INST_SELECT; i < inst->operand_count; i++)
    origin |= inst->operands[i]->kind == OPERAND_ZERO && inst->type->kind == TYPE_POINTER &&
                      !graph_null_is_valid(g, inst->type)
                  ? 0
                  : origin_of(origins, inst->operands[i]);
  return origin;
}

static const uint8_t *find_origins(Proof *p) {
  const Function *f = target_of(p);
  const Cfg *cfg = p->cfgs[SIDE_TARGET];
  uint8_t *origins = memset(ARENA_ARRAY(p->arena, uint8_t, f->reg_count), FROM_ARGUMENT, f->param_count);
  for (bool grows = true; grows;) {
    grows = false;
    for (uint32_t i = 0; i < cfg->count; i++) {
      const Block *block = &f->blocks[cfg->order[i]];
      for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++) {
        uint8_t origin =
            origins[inst->reg] | (type_holds_pointer(inst->type) ? origin_of_result(p->graph, origins, inst) : 0);
        grows |= origin != origins[inst->reg];
        origins[inst->reg] = origin;
      }
    }
  }
  return origins;
}

static uint32_t effects_at(uint8_t origin, bool reads, bool writes) {
  uint32_t kinds = (reads ? EFFECT_READS : 0u) | (writes ? EFFECT_WRITES : 0u);
  uint32_t places = (origin & FROM_ARGUMENT ? EFFECT_READ_ARG | EFFECT_WRITE_ARG : 0u) |
                    (origin & FROM_GLOBAL ? EFFECT_READ_OTHER | EFFECT_WRITE_OTHER : 0u) |
                    (origin & FROM_ERRNO ? EFFECT_READ_ERRNO | EFFECT_WRITE_ERRNO : 0u);
  return kinds & places;
}

/* The other memory that a callee touches may be what an argument of the caller points to. */
static uint32_t effects_of_call(const uint8_t *origins, const Inst *call) {
  uint32_t own = ~inst_call_excluded(call) & EFFECT_ALL,
           effects = own & ~(uint32_t)(EFFECT_READ_ARG | EFFECT_WRITE_ARG);
  effects |= effects_at(FROM_ARGUMENT, own & EFFECT_READ_OTHER, own & EFFECT_WRITE_OTHER);
  for (uint32_t i = 0; i < call->operand_count; i++) {
    if (!type_holds_pointer(call->operands[i]->type)) continue;
    PointerUse use = use_at((Use){call, i});
    effects |= effects_at(origin_of(origins, call->operands[i]), use.reads, use.writes);
  }
  return effects;
}

static uint32_t effects_of(const uint8_t *origins, const Inst *inst) {
  if (access_is_volatile(inst) || inst->order > ORDER_UNORDERED || inst->opcode == INST_VA_ARG) return EFFECT_ALL;
  if (inst->call) return inst->call->bundle_count ? EFFECT_ALL : effects_of_call(origins, inst);
  bool stores = inst->opcode == INST_STORE;
  return stores || inst->opcode == INST_LOAD ? effects_at(origin_of(origins, inst->operands[stores]), !stores, stores)
                                             : 0;
}

/* The parts of inaccessible memory. Only a callee touches target-specific state. */
static uint32_t hidden_effects_of(const Inst *inst) {
  bool is_seen = access_is_volatile(inst) || inst->order > ORDER_UNORDERED || inst->opcode == INST_VA_ARG;
  uint32_t own = is_seen ? HIDDEN_READ | HIDDEN_WRITE : 0;
  const Call *call = inst->call;
  if (!call) return own;
  if (call->bundle_count) return HIDDEN_ALL;
  uint32_t excluded = call->attrs.hidden_excluded | (call->function ? call->function->attrs.hidden_excluded : 0);
  return own | (HIDDEN_ALL & ~excluded);
}

/* ---- The function ---- */

/* The attributes that an instruction does not break. That a callee keeps its own is for the steps to show. */
static uint32_t flags_kept_by(const Proof *p, const Inst *inst) {
  uint32_t kept = FN_NOUNWIND | FN_WILLRETURN | FN_NORETURN | FN_NOFREE | FN_NOSYNC | FN_NORECURSE;
  if (inst->opcode == INST_RET) kept &= ~(uint32_t)FN_NORETURN;
  if (inst->opcode == INST_RESUME) kept &= ~(uint32_t)FN_NOUNWIND;
  if (access_is_volatile(inst)) kept &= ~(uint32_t)(FN_NOSYNC | FN_WILLRETURN);
  if (inst->order > ORDER_UNORDERED) kept &= ~(uint32_t)FN_NOSYNC;
  if (p->pair->follows_llvm_23 && order_releases(inst->order)) kept &= ~(uint32_t)FN_NOFREE;
  if (!inst->call) return kept;
  uint32_t flags = inst_call_flags(inst) | FN_NORETURN;
  const char *intrinsic = inst_intrinsic(inst);
  if ((inst_call_excluded(inst) & EFFECT_WRITES) == EFFECT_WRITES) flags |= FN_NOFREE;
  if (inst_call_excluded(inst) == EFFECT_ALL || !strncmp(intrinsic, "llvm.mem", strlen("llvm.mem"))) flags |= FN_NOSYNC;
  if (flags & FN_NOCALLBACK && !(inst->call->function && inst->call->callee->global->sides[SIDE_TARGET].definition))
    flags |= FN_NORECURSE;
  if (!inst->call->function || inst->call->function == target_of(p)) flags &= ~(uint32_t)(FN_NORECURSE | FN_WILLRETURN);
  return kept & flags;
}

/* A function that must make progress and cannot be seen to do anything has to end. */
static bool must_end(const Proof *p, uint32_t effects) {
  if (effects & EFFECT_WRITES) return false;
  return source_of(p)->attrs.flags & FN_MUSTPROGRESS;
}

bool attributes_of_function_hold(Proof *p) {
  const FunctionAttrs *given = &source_of(p)->attrs, *attrs = &target_of(p)->attrs;
  uint32_t added = attrs->flags & ~given->flags, excluded = attrs->excluded & ~given->excluded;
  if (given->flags & FN_WILLRETURN) added &= ~(uint32_t)FN_MUSTPROGRESS;
  uint32_t hidden = attrs->hidden_excluded & ~given->hidden_excluded;
  if (!added && !excluded && !hidden) return true;
  const uint8_t *origins = find_origins(p);
  const Cfg *cfg = p->cfgs[SIDE_TARGET];
  uint32_t kept = UINT32_MAX, effects = 0;
  bool has_calls = false;
  for (uint32_t i = 0; i < target_of(p)->param_count; i++)
    if (target_of(p)->params[i].attrs.initializes_count) effects |= EFFECT_WRITE_ARG;
  for (uint32_t i = 0; i < cfg->count; i++) {
    const Block *block = &target_of(p)->blocks[cfg->order[i]];
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++) {
      kept &= flags_kept_by(p, inst);
      effects |= effects_of(origins, inst);
      if (hidden & hidden_effects_of(inst)) return false;
      has_calls |= inst->call && !(inst_call_flags(inst) & FN_WILLRETURN);
      if (inst->call && inst_call_flags(inst) & FN_NORETURN) break;
    }
  }
  if (cfg->has_loops && (has_calls || !must_end(p, effects))) kept &= ~(uint32_t)FN_WILLRETURN;
  /* These follow from the target's `memory`, which is proved too. */
  if (attrs->excluded == EFFECT_ALL) kept |= FN_NOSYNC;
  if ((attrs->excluded & EFFECT_WRITES) == EFFECT_WRITES) kept |= FN_NOFREE;
  if (kept & FN_WILLRETURN) kept |= FN_MUSTPROGRESS;
  return !(added & ~kept) && !(excluded & effects);
}

/* ---- Parameters ---- */

static bool parameter_holds(Proof *p, const UseVec *uses, uint32_t index) {
  const ValueAttrs *given = &source_of(p)->params[index].attrs, *attrs = &target_of(p)->params[index].attrs;
  uint32_t added = attrs->flags & ~given->flags & ~(uint32_t)(ATTR_NOUNDEF | ATTR_NONNULL | ATTR_RETURNED);
  uint8_t uncaptured = attrs->uncaptured & ~given->uncaptured;
  uint8_t unreturned = attrs->uncaptured_by_return & ~given->uncaptured_by_return;
  bool same_ranges = attrs->initializes_count == given->initializes_count &&
                     (!attrs->initializes_count ||
                      !memcmp(attrs->initializes, given->initializes, attrs->initializes_count * sizeof(ByteRange)));
  /* What is left unwritten is written on return, which is UB through a pointer that is now poison or readonly. */
  bool may_become_poison = attrs->align > given->align || attrs->flags & ~given->flags & ATTR_NONNULL;
  bool initializes = attrs->initializes_count && (!same_ranges || may_become_poison || added & ATTR_NOWRITE);
  if (added & ~(uint32_t)(ATTR_NOREAD | ATTR_NOWRITE) || !attrs_initialize_all_of(attrs, given)) return false;
  if (!added && !uncaptured && !unreturned && !initializes) return true;
  if (target_of(p)->params[index].type->kind != TYPE_POINTER) return false;

  UseVec all = {0};
  PointerUse use = use_of_pointer(p->arena, uses, index, &all);
  if (use.is_exposed) use.captured = CAPTURE_ALL;
  if (use.captured & CAPTURE_READ_PROVENANCE) use.reads = true;
  if (use.captured & CAPTURE_PROVENANCE & ~CAPTURE_READ_PROVENANCE) use.writes = true;
  if ((added & ATTR_NOREAD && use.reads) || (added & ATTR_NOWRITE && use.writes)) return false;
  return !(uncaptured & use.captured) && !(unreturned & use.returned) &&
         (!initializes || attributes_initializes_holds(p, &all, index));
}

bool attributes_of_parameters_hold(Proof *p) {
  for (uint32_t i = 0; i < target_of(p)->param_count; i++)
    if (!parameter_holds(p, p->uses[SIDE_TARGET], i)) return false;
  return true;
}

bool attributes_of_captures_hold(Proof *p) {
  for (uint32_t i = 0; i < target_of(p)->param_count; i++) {
    const Param *param = &target_of(p)->params[i];
    if (!param->attrs.uncaptured && !param->attrs.uncaptured_by_return) continue;
    PointerUse use = use_of_pointer(p->arena, p->uses[SIDE_TARGET], i, NULL);
    if (param->type->kind != TYPE_POINTER || use.is_exposed) return false;
    if (param->attrs.uncaptured & use.captured || param->attrs.uncaptured_by_return & use.returned) return false;
  }
  return true;
}

bool attributes_initializes_all_hold(Proof *p) {
  for (uint32_t i = 0; i < target_of(p)->param_count; i++) {
    if (!target_of(p)->params[i].attrs.initializes_count) continue;
    UseVec all = {0};
    use_of_pointer(p->arena, p->uses[SIDE_TARGET], i, &all);
    if (!attributes_initializes_holds(p, &all, i)) return false;
  }
  return true;
}

bool attributes_of_loads_hold(Proof *p) {
  const Function *f = target_of(p);
  for (uint32_t i = 0; i < f->param_count; i++) {
    if (!(f->params[i].attrs.flags & ATTR_NOREAD)) continue;
    PointerUse use = use_of_pointer(p->arena, p->uses[SIDE_TARGET], i, NULL);
    if (use.reads || use_escapes(use)) return false;
  }
  const uint8_t *origins = find_origins(p);
  uint32_t excluded = f->attrs.excluded & EFFECT_READS;
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++) {
      bool loads = inst->opcode == INST_LOAD || inst_bulk_kind(inst, &(uint64_t){0}) == BULK_COPY;
      if (loads && effects_of(origins, inst) & excluded) return false;
    }
  return attributes_initializes_all_hold(p);
}

/* ---- LangRef, 'call': a tail call touches no alloca of its caller, and no byval copy ---- */

static void mark_reached(Proof *p, const Inst *escape, bool *may_be_tail, bool *seen) {
  const Function *f = target_of(p);
  IndexVec work = {0};
  for (const Inst *inst = escape;; inst++) {
    may_be_tail[inst->reg] = false;
    if (inst != ir_terminator(inst->parent)) continue;
    for (uint32_t i = 0; i < inst->block_count; i++)
      if (!seen[inst->blocks[i]->index]) {
        seen[inst->blocks[i]->index] = true;
        VEC_PUSH(p->arena, &work, inst->blocks[i]->index);
      }
    if (!work.count) return;
    inst = f->blocks[VEC_POP(&work)].insts - 1;
  }
}

static void note_frame_object(Proof *p, uint32_t reg, bool *may_be_tail, bool *seen) {
  UseVec all = {0};
  use_of_pointer(p->arena, p->uses[SIDE_TARGET], reg, &all);
  VEC_EACH (use, &all) {
    bool is_copied = use->inst->call && use->index < use->inst->operand_count &&
                     use->inst->call->arg_attrs[use->index].flags & ATTR_BYVAL;
    if (use_escapes(use_at(*use))) mark_reached(p, use->inst, may_be_tail, seen);
    if (!is_copied) may_be_tail[use->inst->reg] = false;
  }
}

bool *attributes_allow_tail(Proof *p) {
  const Function *f = target_of(p);
  /* A tail call may reuse the frame that a longjmp comes back to. */
  if (p->returns_twice) return ARENA_ARRAY(p->arena, bool, f->reg_count);
  bool *may_be_tail = memset(ARENA_ARRAY(p->arena, bool, f->reg_count), true, f->reg_count);
  bool *seen = ARENA_ARRAY(p->arena, bool, f->block_count);
  for (uint32_t i = 0; i < f->param_count; i++)
    if (f->params[i].attrs.flags & (ATTR_BYVAL | ATTR_INALLOCA)) note_frame_object(p, i, may_be_tail, seen);
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++) {
      if (inst->opcode == INST_ALLOCA) note_frame_object(p, inst->reg, may_be_tail, seen);
      if (!strcmp(inst_intrinsic(inst), "llvm.va_start") || (f->variadic && inst->flags & FLAG_MUSTTAIL))
        mark_reached(p, inst, may_be_tail, seen);
      if (!strncmp(inst_intrinsic(inst), "llvm.stack", strlen("llvm.stack"))) may_be_tail[inst->reg] = false;
    }
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      may_be_tail[inst->reg] |= inst->call && inst_call_excluded(inst) == EFFECT_ALL;
  return may_be_tail;
}
