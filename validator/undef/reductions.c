/* A load of the target is linear if what it gives, and each value that is computed from that, is used at most once.
 * Each result then holds one draw of each run of the load, so nothing is lost if the load makes that draw itself.
 * For the source, fixing a draw only takes behaviours away. */
#include "validator/undef/reductions.h"

#include "ir/each.h"
#include "validator/undef/elimination.h"
#include "validator/undef/mark.h"
#include "validator/undef/stores.h"

/* A phi uses its operand on an edge, so at the end of another block than its own. */
typedef struct {
  const Inst *user;
  uint32_t operand;
} ReductionUse;

typedef VEC(ReductionUse) ReductionUseVec;

typedef struct {
  Arena arena;
  const Function *function, *source;
  ReductionUseVec *uses; /* by register */
} Slicer;

static ReductionUseVec *uses_by_register(Arena *arena, const Function *function) {
  ReductionUseVec *uses = ARENA_ARRAY(arena, ReductionUseVec, function->reg_count);
  EACH_INST (inst, function)
    for (uint32_t i = 0; i < inst->operand_count; i++)
      if (inst->operands[i]->kind == OPERAND_REGISTER)
        VEC_PUSH(arena, &uses[inst->operands[i]->reg], (ReductionUse){inst, i});
  return uses;
}

/* By block: whether a path from the end of `start` enters it, without going on from `barrier`. */
static const bool *entered_after(Slicer *s, const Block *start, const Block *barrier) {
  bool *entered = ARENA_ARRAY(&s->arena, bool, s->function->block_count);
  VEC(const Block *) work = {0};
  VEC_PUSH(&s->arena, &work, start);
  while (work.count) {
    const Inst *last = ir_terminator(VEC_POP(&work));
    for (uint32_t i = 0; i < last->block_count; i++) {
      const Block *next = last->blocks[i];
      if (!entered[next->index] && next != barrier) VEC_PUSH(&s->arena, &work, next);
      entered[next->index] = true;
    }
  }
  return entered;
}

/* Whether `second` may use the same value after `first` has. Entering the definition's block gives a new value. */
static bool may_follow(Slicer *s, const Inst *definition, ReductionUse first, ReductionUse second) {
  bool is_edge = first.user->opcode == INST_PHI, is_same = first.user == second.user && first.operand == second.operand;
  const Block *from = is_edge ? first.user->blocks[first.operand] : first.user->parent, *start = first.user->parent;
  const Block *to = second.user->opcode == INST_PHI ? second.user->blocks[second.operand] : second.user->parent;
  bool are_edges = is_edge && second.user->opcode == INST_PHI;
  if (!is_same && from == to && (!are_edges || start == second.user->parent)) return true;
  if (is_edge && start == definition->parent) return false;
  if (is_edge && start == to) return true;
  return to != definition->parent && entered_after(s, start, definition->parent)[to->index];
}

static bool is_used_once(Slicer *s, const Inst *definition) {
  const ReductionUseVec *uses = &s->uses[definition->reg];
  VEC_EACH (first, uses)
    VEC_EACH (second, uses)
      if (may_follow(s, definition, *first, *second)) return false;
  return true;
}

static bool may_read(const Inst *inst) {
  if (inst->call) return !inst->call->function || inst->call->function->attrs.excluded != EFFECT_ALL;
  return inst->opcode == INST_LOAD || inst->order || inst->opcode == INST_VA_ARG;
}

static bool is_never_loaded(Slicer *s, const Inst *store) {
  const bool *entered = entered_after(s, store->parent, NULL);
  EACH_INST (inst, s->function)
    if (may_read(inst) && (entered[inst->parent->index] || (inst->parent == store->parent && inst > store)))
      return false;
  return true;
}

/* Where the result must be well defined, two runs that return different values show that the source's is not either. */
static bool is_plain_end(Slicer *s, ReductionUse use) {
  if (use.user->opcode == INST_STORE)
    return use.operand == 0 && !use.user->order && !(use.user->flags & FLAG_VOLATILE) && is_never_loaded(s, use.user);
  for (uint32_t i = 0; i < s->function->param_count; i++)
    if (s->function->params[i].attrs.flags & ATTR_RETURNED) return false;
  return !(s->function->result_attrs.flags & ~s->source->result_attrs.flags & ATTR_NOUNDEF);
}

/* No operand makes it UB, and it copies no lane. */
static bool only_combines(const Inst *inst) {
  if (inst_handles(inst, TYPE_POINTER) || inst_handles(inst, TYPE_FLOAT) || inst->result->flags) return false;
  switch (inst->opcode) {
  case INST_ADD:
  case INST_SUB:
  case INST_MUL:
  case INST_SHL:
  case INST_LSHR:
  case INST_ASHR:
  case INST_AND:
  case INST_OR:
  case INST_XOR:
  case INST_TRUNC:
  case INST_ZEXT:
  case INST_SEXT:
  case INST_ICMP:
  case INST_SELECT:
  case INST_INSERTELEMENT:
  case INST_EXTRACTELEMENT:
  case INST_PHI: return true;
  default: break;
  }
  for (uint32_t i = 0; inst->call && i < inst->operand_count; i++)
    if (inst->call->arg_attrs[i].flags) return false;
  return inst_calls_intrinsic(inst, "llvm.vector.reduce.") || inst_calls_intrinsic(inst, "llvm.smin") ||
         inst_calls_intrinsic(inst, "llvm.smax") || inst_calls_intrinsic(inst, "llvm.umin") ||
         inst_calls_intrinsic(inst, "llvm.umax") || inst_calls_intrinsic(inst, "llvm.abs");
}

static bool has_bundles(const Function *function) {
  EACH_INST (inst, function)
    if (inst->call && inst->call->bundle_count) return true;
  return false;
}

static bool is_linear(Slicer *s, const Inst *load, bool *has_vector_phi) {
  bool *seen = ARENA_ARRAY(&s->arena, bool, s->function->reg_count), accumulates = false;
  InstVec work = {0};
  VEC_PUSH(&s->arena, &work, load);
  while (work.count) {
    const Inst *inst = VEC_POP(&work);
    if (!is_used_once(s, inst)) return false;
    accumulates |= inst->opcode == INST_PHI && inst->type->kind == TYPE_VECTOR;
    VEC_EACH (use, &s->uses[inst->reg]) {
      bool ends = use->user->opcode == INST_STORE || use->user->opcode == INST_RET;
      if (ends ? !is_plain_end(s, *use) : !only_combines(use->user)) return false;
      if (!ends && !seen[use->user->reg]) VEC_PUSH(&s->arena, &work, use->user);
      seen[use->user->reg] = true;
    }
  }
  *has_vector_phi |= accumulates;
  return true;
}

static bool is_candidate(const Inst *inst) {
  bool is_plain = inst->opcode == INST_LOAD && !inst->order && !(inst->flags & FLAG_VOLATILE);
  return is_plain && type_scalar(inst->type)->kind == TYPE_INT && !(inst->result->flags & ATTR_NOUNDEF);
}

/* Any choice is sound. These are the loads that are likely to stand for the target's: in a loop, and not its bound. */
static const bool *source_loads(World *world, Arena *scratch) {
  const Function *source = world->pair->functions[SIDE_SOURCE];
  const Cfg *cfg = world_cfg(world, source);
  const bool *is_private = stores_private_allocas(scratch, source);
  const ReductionUseVec *uses = uses_by_register(scratch, source);
  bool *fixed = ARENA_ARRAY(world->arena, bool, source->reg_count);
  EACH_INST (inst, source) {
    const CfgBlock *place = &cfg->blocks[inst->parent->index];
    if (!is_candidate(inst) || (place->loop == NO_BLOCK && !place->loop_size)) continue;
    fixed[inst->reg] = inst->operands[0]->kind != OPERAND_REGISTER || !is_private[inst->operands[0]->reg];
    VEC_EACH (use, &uses[inst->reg]) {
      const ReductionUseVec *next = &uses[use->user->reg];
      fixed[inst->reg] &= !next->count || next->items[0].user->opcode != INST_BR;
    }
  }
  return fixed;
}

bool reductions_fixed_loads(World *world, const bool *fixed[SIDE_COUNT]) {
  const Function *target = world->pair->functions[SIDE_TARGET];
  bool may_accumulate = false, accumulates = false;
  EACH_INST (inst, target)
    may_accumulate |= inst->opcode == INST_PHI && inst->type->kind == TYPE_VECTOR;
  if (!may_accumulate || world->options.inline_mode != INLINE_NONE || has_bundles(target) || undef_source_adapts(world))
    return false;

  Slicer s = {.function = target, .source = world->pair->functions[SIDE_SOURCE]};
  s.uses = uses_by_register(&s.arena, target);
  bool *linear = ARENA_ARRAY(world->arena, bool, target->reg_count);
  EACH_INST (inst, target)
    linear[inst->reg] = is_candidate(inst) && is_linear(&s, inst, &accumulates);
  fixed[SIDE_TARGET] = linear;
  fixed[SIDE_SOURCE] = source_loads(world, &s.arena);
  arena_free(&s.arena);
  return accumulates;
}
