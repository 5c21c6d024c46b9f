/* Which of the target's vectors are split into lanes: those of a loop that has been vectorised, and all that they are
 * computed from or go into. Vector code that both sides have is matched as it is. */
#include "ir/scalarize.h"
#include "validator/matcher/matcher.h"
#include "validator/regions/operations.h"

static bool has_vector(const Inst *inst) {
  for (uint32_t i = 0; i < inst->operand_count; i++)
    if (inst->operands[i]->type->kind == TYPE_VECTOR) return true;
  return inst->type->kind == TYPE_VECTOR;
}

/* The innermost loop of each block that has vectors, as a flag by its head. Gives how many there are. */
static uint32_t find_vector_loops(const Cfg *cfg, bool *is_vector_loop) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < cfg->count; i++) {
    const Block *block = &cfg->function->blocks[cfg->order[i]];
    uint32_t head = cfg->blocks[block->index].loop_size ? block->index : cfg->blocks[block->index].loop;
    for (const Inst *inst = block->insts; head != NO_BLOCK && inst < ir_terminator(block); inst++) {
      count += has_vector(inst) && !is_vector_loop[head];
      is_vector_loop[head] |= has_vector(inst);
    }
  }
  return count;
}

static bool has_any_vector(const Function *f) {
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    for (const Inst *inst = block->insts; inst <= ir_terminator(block); inst++)
      if (has_vector(inst)) return true;
  return false;
}

/* A guess, from the length of the loop's first block. */
static bool is_in_source(const Function *source, const bool *is_vector_loop, const Block *head) {
  for (const Block *block = source->blocks; block < source->blocks + source->block_count; block++)
    if (is_vector_loop[block->index] && block->inst_count == head->inst_count) return true;
  return false;
}

/* One round of spreading the choice along the vectors. */
static bool choose_neighbours(const Function *f, bool *chosen) {
  bool grows = false;
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    for (const Inst *inst = block->insts; inst <= ir_terminator(block); inst++)
      for (uint32_t i = 0; i < inst->operand_count; i++) {
        const Operand *operand = inst->operands[i];
        if (operand->kind != OPERAND_REGISTER || operand->type->kind != TYPE_VECTOR) continue;
        grows |= chosen[inst->reg] != chosen[operand->reg];
        chosen[inst->reg] = chosen[operand->reg] = chosen[inst->reg] || chosen[operand->reg];
      }
  return grows;
}

static const Function *split_with_neighbours(Arena *arena, const Pair *pair, bool *chosen) {
  enum { MOST_ROUNDS = 32 };
  for (uint32_t round = 0; round < MOST_ROUNDS && choose_neighbours(pair->functions[SIDE_TARGET], chosen);)
    round++;
  return ir_scalarize(arena, pair, chosen);
}

const Function *vectors_split_loops(Arena *arena, const Pair *pair) {
  const Function *source = pair->functions[SIDE_SOURCE], *target = pair->functions[SIDE_TARGET];
  if (target->reg_count <= source->reg_count || !has_any_vector(target)) return NULL;
  const Cfg *cfg = cfg_build_loops(arena, target);
  bool *before = ARENA_ARRAY(arena, bool, source->block_count), *after = ARENA_ARRAY(arena, bool, target->block_count);
  if (find_vector_loops(cfg, after) <= find_vector_loops(cfg_build_loops(arena, source), before)) return NULL;
  bool *chosen = ARENA_ARRAY(arena, bool, target->reg_count), is_all_new = !has_any_vector(source), any = false;
  for (const Block *block = target->blocks; block < target->blocks + target->block_count; block++) {
    uint32_t head = cfg->blocks[block->index].loop_size ? block->index : cfg->blocks[block->index].loop;
    bool is_new = head != NO_BLOCK && after[head] && !is_in_source(source, before, &target->blocks[head]);
    for (const Inst *inst = block->insts; inst <= ir_terminator(block); inst++)
      chosen[inst->reg] = is_all_new || is_new;
    any |= is_new;
  }
  return any ? split_with_neighbours(arena, pair, chosen) : NULL;
}

static uint32_t count_float_vectors(const Block *block) {
  uint32_t count = 0;
  for (const Inst *inst = block->insts; inst < ir_terminator(block); inst++)
    count += inst->type->kind == TYPE_VECTOR && inst_class(inst) == CLASS_CHOICE;
  return count;
}

const Function *vectors_split_choices(Arena *arena, const Pair *pair) {
  const Function *source = pair->functions[SIDE_SOURCE], *target = pair->functions[SIDE_TARGET];
  bool *chosen = ARENA_ARRAY(arena, bool, target->reg_count), any = false;
  bool has_same_blocks = source->block_count == target->block_count, is_all_new = !has_any_vector(source);
  for (const Block *block = target->blocks; block < target->blocks + target->block_count; block++) {
    uint32_t before = has_same_blocks ? count_float_vectors(&source->blocks[block->index]) : 0;
    bool is_new = (has_same_blocks || is_all_new) && count_float_vectors(block) > before;
    for (const Inst *inst = block->insts; inst <= ir_terminator(block); inst++)
      chosen[inst->reg] = is_all_new || is_new;
    any |= is_new;
  }
  return any ? split_with_neighbours(arena, pair, chosen) : NULL;
}
