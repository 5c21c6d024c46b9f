/* Which of the target's calls of memset, memcpy and memmove stand for stores that the source makes in a loop. The pass
 * that makes such calls leaves the blocks, and the rest of the loop, as they are. */
#include "validator/matcher/matcher.h"
#include "validator/regions/operations.h"
#include "validator/regions/spread.h"

/* A store of the source that the target lacks, and the target's instruction in its place. */
typedef struct {
  const Inst *store, *before;
} LostStore;

typedef VEC(LostStore) LostStoreVec;

static bool is_bulk(const Inst *inst) { return inst_bulk_kind(inst, &(uint64_t){0}); }

static uint32_t count_bulk(const Block *block) {
  uint32_t count = 0;
  for (const Inst *inst = block->insts; inst < ir_terminator(block); inst++)
    count += inst->call && is_bulk(inst);
  return count;
}

static bool look_alike(const Inst *a, const Inst *b) {
  if (a->opcode != b->opcode || a->type != b->type || a->opcode != INST_STORE)
    return a->opcode == b->opcode && a->type == b->type;
  const Operand *x = a->operands[0], *y = b->operands[0];
  return a->tbaa == b->tbaa && x->type == y->type && x->kind == y->kind &&
         (x->kind != OPERAND_BITS || x->words[0] == y->words[0]);
}

static void find_lost_stores(Arena *arena, const Block *source, const Block *target, LostStoreVec *lost) {
  const Inst *a = source->insts, *b = target->insts;
  while (a < ir_terminator(source)) {
    if (b->opcode == INST_PHI) {
      b++;
    } else if (a->opcode == INST_PHI || b == ir_terminator(target) || a->opcode == INST_STORE || look_alike(a, b)) {
      bool is_kept = look_alike(a, b);
      if (!is_kept && a->opcode == INST_STORE) VEC_PUSH(arena, lost, (LostStore){a, b});
      a++;
      b += is_kept;
    } else {
      b++;
    }
  }
}

/* Whether the first phi that the address is computed from is stepped downwards. Recursion is bounded by `depth`. */
static bool descends(const Function *f, const Block *head, const Operand *operand, uint32_t depth) {
  const Inst *inst = depth ? ir_definition(f, operand) : NULL;
  if (!inst || (inst->opcode == INST_PHI && inst->parent != head) || inst->opcode == INST_LOAD) return false;
  for (uint32_t i = 0; i < inst->operand_count; i++) {
    const Inst *next = inst->opcode == INST_PHI ? ir_definition(f, inst->operands[i]) : NULL;
    const Inst *stepped = next && next->operand_count == 2 ? ir_definition(f, next->operands[0]) : NULL;
    if (stepped == inst && next->operands[1]->kind == OPERAND_BITS)
      return next->operands[1]->words[0] >> (next->operands[1]->type->bits - 1) % 64 & 1;
    if (inst->opcode != INST_PHI && descends(f, head, inst->operands[i], depth - 1))
      return inst->opcode != INST_SUB || !i;
  }
  return false;
}

/* Where the pointer comes from: a parameter or a global, or else the kind of instruction and its place in its block. */
static uint64_t origin_of(const Function *f, const Operand *pointer) {
  enum { MOST_STEPS = 16 };
  const Inst *inst = ir_definition(f, pointer);
  for (uint32_t i = 0; inst && inst->opcode == INST_GETELEMENTPTR && i < MOST_STEPS; i++) {
    pointer = inst->operands[0];
    inst = ir_definition(f, pointer);
  }
  if (inst) return (uint64_t)inst->parent->index << 32 | (uint64_t)(inst - inst->parent->insts) << 16 | inst->opcode;
  return pointer->kind == OPERAND_GLOBAL     ? (uintptr_t)pointer->global
         : pointer->kind == OPERAND_REGISTER ? pointer->reg
                                             : 0;
}

/* The first call that is into the store's object and has no store yet; or else the last that is, or any. */
static SpreadCall *call_for(const Pair *pair, SpreadCallVec *calls, const Inst *store) {
  uint64_t origin = origin_of(pair->functions[SIDE_SOURCE], store->operands[1]);
  SpreadCall *best = NULL;
  uint32_t best_score = 0;
  VEC_EACH (spread, calls) {
    bool is_same_object = origin_of(pair->functions[SIDE_TARGET], spread->call->operands[0]) == origin;
    uint32_t score = 1u + 2u * is_same_object + !spread->pieces.count;
    if (score <= best_score) continue;
    best = spread;
    best_score = score;
  }
  return best;
}

static const Function *spread_from(Arena *arena, const Pair *pair, const Block *preheader, uint32_t kept) {
  enum { DEEPEST = 5 };
  const Function *source = pair->functions[SIDE_SOURCE], *target = pair->functions[SIDE_TARGET];
  SpreadCallVec calls = {0};
  for (const Inst *inst = preheader->insts; inst < ir_terminator(preheader); inst++)
    if (inst->call && is_bulk(inst) && !(kept && kept--)) VEC_PUSH(arena, &calls, (SpreadCall){.call = inst});
  const Cfg *cfg = cfg_build_loops(arena, target);
  uint32_t head = ir_terminator(preheader)->blocks[0]->index;
  LostStoreVec lost = {0};
  for (uint32_t i = 0; i < cfg->blocks[head].loop_size; i++) {
    uint32_t block = cfg->order[cfg->blocks[head].position + i];
    find_lost_stores(arena, &source->blocks[block], &target->blocks[block], &lost);
  }
  VEC_EACH (one, &lost) {
    SpreadCall *spread = call_for(pair, &calls, one->store);
    spread->descends = descends(source, &source->blocks[head], one->store->operands[1], DEEPEST);
    VEC_PUSH(arena, &spread->pieces, (SpreadPiece){one->before, one->store->operands[0]->type});
  }
  return lost.count ? spread_calls(arena, pair, &calls) : NULL;
}

const Function *idioms_spread(Arena *arena, const Pair *pair) {
  const Function *source = pair->functions[SIDE_SOURCE], *result = NULL;
  Pair latest = *pair;
  for (uint32_t i = 0; i < source->block_count && source->block_count == pair->functions[SIDE_TARGET]->block_count;
       i++) {
    const Block *block = &latest.functions[SIDE_TARGET]->blocks[i];
    if (block->inst_count <= source->blocks[i].inst_count || inst_class(ir_terminator(block)) != CLASS_JUMP) continue;
    uint32_t kept = count_bulk(&source->blocks[i]);
    const Function *spread = count_bulk(block) > kept ? spread_from(arena, &latest, block, kept) : NULL;
    if (spread) latest.functions[SIDE_TARGET] = result = spread;
  }
  return result;
}
