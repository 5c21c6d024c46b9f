/* Each time a relation is weakened, its loop is walked again, with all the loops in it. So that of a large loop starts
 * where it is likely to end, and not with all that holds on entry. If the proof then fails, the search starts afresh
 * without these guesses. */
#include "validator/matcher/loops.h"

enum { FEWEST_INSTRUCTIONS = 400 };

static uint32_t count_instructions(const Cfg *cfg, uint32_t head) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < cfg->blocks[head].loop_size; i++)
    count += cfg->function->blocks[cfg->order[cfg->blocks[head].position + i]].inst_count;
  return count;
}

static bool loads_may_find_undef(const Matcher *m) {
  const Proof *p = m->proof;
  return m->graph->outside_gives_undef || m->graph->constants_may_be_undef || p->memory.largest_fresh_object ||
         p->all_tracked;
}

/* Whether the target's register may be computed from undef, or from a load that may find it. */
static bool may_hold_undef(Matcher *m, uint32_t first) {
  enum { MOST_SEEN = 200 };
  Map seen = {0};
  IndexVec work = {0};
  VEC_PUSH(m->arena, &work, first);
  while (work.count && seen.count < MOST_SEEN) {
    const Inst *inst = m->definitions[SIDE_TARGET][VEC_POP(&work)];
    if (!inst || inst->call || inst->opcode == INST_FREEZE) continue;
    if (inst->opcode == INST_LOAD && loads_may_find_undef(m)) return true;
    for (uint32_t i = 0; inst->opcode != INST_LOAD && i < inst->operand_count; i++) {
      const Operand *operand = inst->operands[i];
      if (operand->kind == OPERAND_UNDEF) return true;
      if (operand->kind != OPERAND_REGISTER || map_get(&seen, operand->reg)) continue;
      map_put(m->arena, &seen, operand->reg, 1);
      VEC_PUSH(m->arena, &work, operand->reg);
    }
  }
  return work.count;
}

/* Phis that start as undef would all look equal. */
static void pair_phis_by_place(Matcher *m, LoopShape *shape) {
  const Block *source = shape->at[SIDE_SOURCE]->parent, *target = shape->at[SIDE_TARGET]->parent;
  uint32_t count = m->proof->cfgs[SIDE_SOURCE]->blocks[source->index].phi_count;
  if (shape->partitions || source->index != shape->source_loop || m->proof->given.slices[SIDE_SOURCE].count ||
      shape->at[SIDE_TARGET] != target->insts + count ||
      count != m->proof->cfgs[SIDE_TARGET]->blocks[target->index].phi_count)
    return;
  for (uint32_t i = 0; i < count; i++)
    if (source->insts[i].type != target->insts[i].type) return;
  VEC_EACH (v, &shape->varying) {
    uint32_t index = v->reg - shape->at[v->side]->parent->insts->reg;
    if (index < count) v->partition = index + 1;
  }
  shape->partitions = count;
}

static uint32_t count_loads_outside(const Cfg *cfg, uint32_t head) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < cfg->blocks[head].position; i++) {
    const Block *block = &cfg->function->blocks[cfg->order[i]];
    for (const Inst *inst = block->insts; inst < ir_terminator(block); inst++)
      count += inst->opcode == INST_LOAD;
  }
  return count;
}

void large_loop_guess(Matcher *m, LoopShape *shape, const Goal *entry) {
  const Cfg *source = m->proof->cfgs[SIDE_SOURCE], *target = m->proof->cfgs[SIDE_TARGET];
  uint32_t head = shape->at[SIDE_TARGET]->parent->index;
  if (m->is_thorough || count_instructions(target, head) < FEWEST_INSTRUCTIONS) return;
  m->has_large_loops = true;
  if (loads_may_find_undef(m)) shape->memory_undef = HOLDS_ANY_UNDEF;
  uint32_t captured = shape->captured | ~graph_at(m->graph, entry->sides[SIDE_TARGET].memory)->uncaptured;
  VEC_EACH (v, &shape->varying) {
    if (v->side != SIDE_TARGET || v->reg >= target->function->reg_count) continue;
    v->may_be_undef = may_hold_undef(m, v->reg);
    v->captured = captured;
  }
  pair_phis_by_place(m, shape);
  /* The loads that it has lost have most likely been forwarded within one iteration. */
  if (shape->has_hoisted_loads)
    shape->has_hoisted_loads = count_loads_outside(target, head) > count_loads_outside(source, shape->source_loop);
}
