/* Which loops a pass has changed, and how. The search spends its effort on those. */
#include "ir/each.h"
#include "support/hash.h"
#include "validator/matcher/recurrences.h"
#include "validator/regions/operations.h"

/* Plain jumps and the phis of LCSSA come and go, so they do not count. */
static uint64_t signature_of_block(const Cfg *cfg, const Block *block) {
  uint64_t sum = 0;
  for (const Inst *inst = block->insts; inst <= ir_terminator(block); inst++) {
    bool is_carried = inst->opcode == INST_PHI && cfg->blocks[block->index].loop_size;
    if (inst->opcode == INST_PHI ? !is_carried : inst_class(inst) == CLASS_JUMP) continue;
    uint64_t kind = (uint64_t)inst->opcode << 48 | (uint64_t)inst->predicate << 32 | inst->flags;
    sum += hash_add(hash_add(kind, (uintptr_t)inst->type), is_carried ? 0 : inst->operand_count);
  }
  return sum;
}

/* By the head's index, for the loop with those in it. */
static uint64_t *signatures_of_loops(Arena *arena, const Cfg *cfg) {
  uint64_t *sums = ARENA_ARRAY(arena, uint64_t, cfg->function->block_count);
  for (uint32_t i = cfg->count; i--;) {
    uint32_t block = cfg->order[i], outer = cfg->blocks[block].loop;
    if (outer == NO_BLOCK && !cfg->blocks[block].loop_size) continue;
    sums[block] += signature_of_block(cfg, &cfg->function->blocks[block]);
    if (outer != NO_BLOCK) sums[outer] += sums[block];
  }
  return sums;
}

static void find_changed_loops(Matcher *m) {
  const uint64_t **signatures = m->loop_signatures;
  Map counts[SIDE_COUNT] = {0};
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++) {
    const Cfg *cfg = m->proof->cfgs[side];
    signatures[side] = signatures_of_loops(m->arena, cfg);
    for (uint32_t head = 0; head < cfg->function->block_count; head++)
      if (cfg->blocks[head].loop_size)
        map_put(m->arena, &counts[side], signatures[side][head], map_get(&counts[side], signatures[side][head]) + 1);
  }
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++) {
    uint32_t count = m->proof->cfgs[side]->function->block_count;
    m->changed_loops[side] = ARENA_ARRAY(m->arena, bool, count);
    for (uint32_t head = 0; head < count; head++)
      m->changed_loops[side][head] =
          map_get(&counts[side], signatures[side][head]) > map_get(&counts[!side], signatures[side][head]);
  }
}

bool loop_has_changed(Matcher *m, Side side, uint32_t head) {
  if (!m->changed_loops[side]) find_changed_loops(m);
  return m->changed_loops[side][head];
}

bool loops_are_alike(Matcher *m, uint32_t source_head, uint32_t target_head) {
  if (!m->changed_loops[SIDE_SOURCE]) find_changed_loops(m);
  return m->loop_signatures[SIDE_SOURCE][source_head] == m->loop_signatures[SIDE_TARGET][target_head];
}

/* The next instruction that does more than compute, across plain jumps. It stops before a loop. */
static const Inst *next_event(const Cfg *cfg, const Inst *inst) {
  for (;; inst++) {
    while (inst_class(inst) == CLASS_JUMP && !cfg->blocks[inst->blocks[0]->index].loop_size)
      inst = inst->blocks[0]->insts;
    if (inst->opcode != INST_PHI && inst_class(inst) != CLASS_FUNCTION && inst_class(inst) != CLASS_ASSUME) return inst;
  }
}

bool loop_head_is_copied(const Matcher *m, const Goal *goal) {
  const Inst *a = goal->sides[SIDE_SOURCE].at, *b = goal->sides[SIDE_TARGET].at;
  for (bool has_event = false;; has_event = true, a++, b++) {
    a = next_event(m->proof->cfgs[SIDE_SOURCE], a);
    b = next_event(m->proof->cfgs[SIDE_TARGET], b);
    if (a->opcode != b->opcode || a->type != b->type || a->tbaa != b->tbaa) return false;
    if (a == ir_terminator(a->parent))
      return has_event && inst_class(a) == CLASS_BRANCH && inst_class(b) == CLASS_BRANCH;
  }
}

static bool is_defined_in(const Matcher *m, Side side, const Operand *operand, uint32_t head) {
  const Inst *inst = operand->kind == OPERAND_REGISTER ? m->definitions[side][operand->reg] : NULL;
  return inst && cfg_in_loop(m->proof->cfgs[side], inst->parent->index, head);
}

bool loop_has_results(const Matcher *m, Side side, uint32_t head) {
  const Cfg *cfg = m->proof->cfgs[side];
  EACH_INST (inst, cfg->function)
    for (uint32_t i = 0; i < inst->operand_count; i++)
      if (is_defined_in(m, side, inst->operands[i], head) && cfg->blocks[block->index].position != NO_BLOCK &&
          !cfg_in_loop(cfg, block->index, head))
        return true;
  return false;
}

/* The types of the loop's counters, the comparisons that end it, and how many values it hands on. */
static uint64_t signature_of_counting(Matcher *m, Side side, uint32_t head) {
  const Cfg *cfg = m->proof->cfgs[side];
  uint64_t sum = 0;
  for (const Inst *phi = cfg->function->blocks[head].insts; phi->opcode == INST_PHI; phi++)
    if (recurrence_of(m, side, phi).step) sum += hash_add(1, (uintptr_t)phi->type);
  for (uint32_t i = 0; m->has_same_blocks && i < cfg->blocks[head].loop_size; i++) {
    const Block *block = &cfg->function->blocks[cfg->order[cfg->blocks[head].position + i]];
    const Inst *last = ir_terminator(block);
    bool is_own = !i || (cfg->blocks[block->index].loop == head && !cfg->blocks[block->index].loop_size);
    for (uint32_t edge = 0; is_own && last->opcode == INST_BR && edge < last->block_count; edge++) {
      if (cfg_in_loop(cfg, last->blocks[edge]->index, head)) continue;
      const Inst *test =
          last->operands[0]->kind == OPERAND_REGISTER ? m->definitions[side][last->operands[0]->reg] : NULL;
      sum += hash_add(2, test && test->opcode == INST_ICMP && test->predicate <= ICMP_NE);
      for (const Inst *phi = last->blocks[edge]->insts; phi->opcode == INST_PHI; phi++)
        for (uint32_t k = 0; k < phi->operand_count; k++)
          sum += phi->blocks[k] == block && is_defined_in(m, side, phi->operands[k], head);
    }
  }
  return sum;
}

bool loop_counts_differently(Matcher *m, uint32_t source_head, uint32_t target_head) {
  /* A counter that was kept in an alloca has only become a phi. */
  if (m->has_same_blocks && m->proof->given.slices[SIDE_SOURCE].count) return false;
  return (m->has_same_blocks || m->has_unrolled_loops) &&
         signature_of_counting(m, SIDE_SOURCE, source_head) != signature_of_counting(m, SIDE_TARGET, target_head);
}
