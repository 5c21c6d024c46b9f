/* How alike the two control-flow graphs are. Where they have the same branches, the walk keeps both sides in step, and
 * a branch that cannot be paired is a failure at once. */
#include <stdlib.h>

#include "support/util.h"
#include "validator/matcher/body.h"
#include "validator/regions/operations.h"

static bool has_same_successors(const Inst *a, const Inst *b) {
  if (a->opcode != b->opcode || a->block_count != b->block_count) return false;
  bool is_swapped = a->opcode == INST_BR && a->block_count == 2 && a->blocks[0]->index != b->blocks[0]->index;
  for (uint32_t i = 0; i < a->block_count; i++)
    if (a->blocks[i]->index != b->blocks[is_swapped ? !i : i]->index) return false;
  return true;
}

/* The first terminator from there on that is no plain jump, or a jump if there are very many. */
static const Inst *next_branch(const Block *block) {
  enum { MOST_JUMPS = 32 };
  const Inst *last = ir_terminator(block);
  for (uint32_t i = 0; i < MOST_JUMPS && inst_class(last) == CLASS_JUMP; i++)
    last = ir_terminator(last->blocks[0]);
  return last;
}

/* Pairs the branches one to one, whatever plain jumps lie between them. */
static bool pair_branches(Matcher *m) {
  typedef struct {
    const Inst *source, *target;
  } BranchPair;
  const Function *const *sides = m->proof->pair->functions;
  VEC(BranchPair) work = {0};
  Map is_paired = {0};
  VEC_PUSH(m->arena, &work,
           (BranchPair){next_branch(sides[SIDE_SOURCE]->blocks), next_branch(sides[SIDE_TARGET]->blocks)});
  while (work.count) {
    BranchPair pair = VEC_POP(&work);
    const Inst *known = map_get_pointer(&m->twins, pair.source->reg);
    if (pair.source->opcode != pair.target->opcode || pair.source->block_count != pair.target->block_count)
      return false;
    if (!pair.source->block_count || known == pair.target) continue;
    if (known || map_get(&is_paired, pair.target->reg)) return false;
    map_put_pointer(m->arena, &m->twins, pair.source->reg, pair.target);
    map_put(m->arena, &is_paired, pair.target->reg, 1);
    for (uint32_t i = 0; i < pair.source->block_count; i++)
      VEC_PUSH(m->arena, &work, (BranchPair){next_branch(pair.source->blocks[i]), next_branch(pair.target->blocks[i])});
  }
  return true;
}

static uint32_t count_loops(const Cfg *cfg) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < cfg->count; i++)
    count += cfg->blocks[cfg->order[i]].loop_size && !lone_loop_never_repeats(cfg, cfg->order[i]);
  return count;
}

/* Rotating a loop whose guard is folded keeps the branches, but moves the test from its head to its end. */
static bool keeps_rotations(const Matcher *m) {
  int32_t difference = 0;
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++) {
    const Cfg *cfg = m->proof->cfgs[side];
    for (uint32_t i = 0; i < cfg->count; i++)
      if (cfg->blocks[cfg->order[i]].loop_size && loops_is_rotated(cfg, cfg->order[i], false))
        difference += side == SIDE_SOURCE ? 1 : -1;
  }
  return difference >= 0;
}

/* The sum of the steps of the counters in loops. It grows where one is unrolled, though no branch may be added. */
static uint64_t sum_of_steps(Matcher *m, Side side) {
  const Cfg *cfg = m->proof->cfgs[side];
  uint64_t sum = 0;
  for (uint32_t i = 0; i < cfg->count; i++) {
    const Block *block = &cfg->function->blocks[cfg->order[i]];
    const LoopBody *body = cfg->blocks[block->index].loop_size ? body_of(m, side, block) : NULL;
    uint64_t least = UINT64_MAX;
    for (uint32_t k = 0; body && k < body->carried.count; k++)
      if (body->carried.items[k].step) least = min_u64(least, (uint64_t)llabs(body->carried.items[k].step));
    sum += least == UINT64_MAX ? 0 : least;
  }
  return sum;
}

static bool has_longer_loops(Matcher *m) {
  const Function *const *sides = m->proof->pair->functions;
  return sides[SIDE_TARGET]->block_count > sides[SIDE_SOURCE]->block_count &&
         sides[SIDE_TARGET]->reg_count > sides[SIDE_SOURCE]->reg_count + 4 &&
         count_loops(m->proof->cfgs[SIDE_TARGET]) == count_loops(m->proof->cfgs[SIDE_SOURCE]) &&
         sum_of_steps(m, SIDE_TARGET) > sum_of_steps(m, SIDE_SOURCE);
}

static uint32_t count_carried(const Cfg *cfg) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < cfg->count; i++)
    count += cfg->blocks[cfg->order[i]].loop_size ? cfg->blocks[cfg->order[i]].phi_count : 0;
  return count;
}

/* A loop has gained a phi and lost nothing, as when a load takes what the last iteration has stored. */
static bool forwards_across_iterations(const Matcher *m) {
  const Cfg *source = m->proof->cfgs[SIDE_SOURCE], *target = m->proof->cfgs[SIDE_TARGET];
  return m->has_same_branches && count_carried(target) > count_carried(source) &&
         target->function->reg_count > source->function->reg_count;
}

void shapes_compare(Matcher *m) {
  const Function *source = m->proof->pair->functions[SIDE_SOURCE], *target = m->proof->pair->functions[SIDE_TARGET];
  m->has_same_blocks = source->block_count == target->block_count;
  for (uint32_t i = 0; m->has_same_blocks && i < source->block_count; i++)
    m->has_same_blocks = has_same_successors(ir_terminator(&source->blocks[i]), ir_terminator(&target->blocks[i]));
  m->has_same_branches = m->has_same_blocks || (keeps_rotations(m) && !has_longer_loops(m) && pair_branches(m));
  m->has_unrolled_loops =
      !m->has_same_branches && (has_longer_loops(m) || (accesses_count(target) > accesses_count(source) &&
                                                        target->block_count > source->block_count + 1));
  m->has_more_loops = count_loops(m->proof->cfgs[SIDE_TARGET]) > count_loops(m->proof->cfgs[SIDE_SOURCE]);
  m->graph->joins_steps |= m->has_more_loops && m->has_unrolled_loops;
  m->proof->memory.ignores_inbounds = m->graph->joins_steps || forwards_across_iterations(m);
  m->has_fewer_loops = count_loops(m->proof->cfgs[SIDE_TARGET]) < count_loops(m->proof->cfgs[SIDE_SOURCE]);
}

bool shapes_are_twins(const Matcher *m, const Inst *source, const Inst *target) {
  if (m->has_same_blocks) return source->parent->index == target->parent->index;
  return m->has_same_branches &&
         map_get_pointer(&m->twins, next_branch(source->parent)->reg) == next_branch(target->parent);
}
