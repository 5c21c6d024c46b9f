#include "validator/invariants/pairing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/hash.h"
#include "support/util.h"

enum { MOST_PARTNERS = 3, MOST_CUTS = 4, MOST_ITERATIONS = 64, MOST_PEELED = 8, RUN_OUT_TAIL = 3 };

typedef struct {
  const Cfg *cfg;
  uint32_t head, depth;
  Map features;
} LoopFeatures;

typedef VEC(LoopFeatures) LoopFeaturesVec;

/* Every LoopPair of a plan is the first member of one of these. */
typedef struct {
  LoopPair pair;
  IndexVec partners;         /* the source's loops, likeliest first */
  VEC(Alignment) alignments; /* likeliest first */
  uint32_t partner, alignment;
  bool measured; /* the alignments take account of the loops' strides */
} PairGuess;

static PairGuess *guess_of(LoopPair *loop_pair) { return (PairGuess *)loop_pair; }

static const Cfg *cfg_of(World *world, Side side) { return world_cfg(world, world->pair->functions[side]); }

static const Block *block_at(const Cfg *cfg, uint32_t head, uint32_t i) {
  return &cfg->function->blocks[cfg->order[cfg->blocks[head].position + i]];
}

/* What an optimiser tends to keep: callees, globals, constants and the rarer operations. */
static void add_features(Arena *arena, Map *features, const Inst *inst) {
  if (inst->opcode == INST_PHI || inst->block_count) return;
  map_put(arena, features, hash_add(inst->opcode, type_scalar(inst->type)->bits), 1);
  if (inst->call && inst->call->callee->kind == OPERAND_GLOBAL)
    map_put(arena, features, (uintptr_t)inst->call->callee->global, 3);
  for (uint32_t i = 0; i < inst->operand_count; i++) {
    const Operand *operand = inst->operands[i];
    if (operand->kind == OPERAND_BITS) map_put(arena, features, hash_mix(operand->words[0]), 1);
    if (operand->kind == OPERAND_GLOBAL) map_put(arena, features, (uintptr_t)operand->global, 2);
  }
}

static LoopFeaturesVec loops_of(Arena *arena, const Cfg *cfg) {
  LoopFeaturesVec loops = {0};
  for (const uint32_t *head = cfg->order; head < cfg->order + cfg->count; head++) {
    if (!cfg->blocks[*head].loop_size) continue;
    LoopFeatures loop = {.cfg = cfg, .head = *head};
    for (uint32_t outer = cfg->blocks[*head].loop; outer != NO_BLOCK; outer = cfg->blocks[outer].loop)
      loop.depth++;
    for (uint32_t i = 0; i < cfg->blocks[*head].loop_size; i++)
      for (uint32_t k = 0; k < block_at(cfg, *head, i)->inst_count; k++)
        add_features(arena, &loop.features, &block_at(cfg, *head, i)->insts[k]);
    VEC_PUSH(arena, &loops, loop);
  }
  return loops;
}

static double weight(const Map *features, const Map *within) {
  double sum = 0;
  for (const MapEntry *e = features->entries; e && e < features->entries + features->capacity; e++)
    sum += e->value && map_get(within, e->key) ? (double)e->value : 0;
  return sum;
}

/* A copy of a block has the original's name, and then a suffix. */
static double name_likeness(const Block *source, const Block *target) {
  size_t length = strlen(source->name);
  if (!length || strncmp(source->name, target->name, length) != 0) return 0;
  return target->name[length] ? 0.4 : 1;
}

static double likeness(const LoopFeatures *source, const LoopFeatures *target) {
  double shared = weight(&source->features, &target->features), named = 0;
  double all = weight(&source->features, &source->features) + weight(&target->features, &target->features) - shared;
  for (uint32_t i = 0; i < source->cfg->blocks[source->head].loop_size; i++) {
    const Block *block = block_at(source->cfg, source->head, i);
    if (!i || (source->cfg->blocks[block->index].loop == source->head && !source->cfg->blocks[block->index].loop_size))
      named = fmax(named, name_likeness(block, &target->cfg->function->blocks[target->head]));
  }
  return shared / (all + 1) + named - 0.3 * abs((int)source->depth - (int)target->depth);
}

static bool tests_last(const Cfg *cfg, uint32_t head) {
  VEC_EACH (latch, &cfg->blocks[head].predecessors)
    if (cfg_in_loop(cfg, *latch, head) && cfg_leaves(cfg, *latch, head)) return true;
  return false;
}

static bool has_inner_loop(const Cfg *cfg, uint32_t head) {
  for (uint32_t i = 1; i < cfg->blocks[head].loop_size; i++)
    if (cfg->blocks[block_at(cfg, head, i)->index].loop_size) return true;
  return false;
}

/* Whether the block is the b of `a && b` in unoptimised code, where a's failing is passed on by a phi. */
static bool follows_short_circuit(const Cfg *cfg, const Block *block) {
  const IndexVec *from = &cfg->blocks[block->index].predecessors;
  const Inst *test = ir_terminator(&cfg->function->blocks[from->items[0]]);
  if (from->count != 1 || test->block_count != 2) return false;
  const Inst *phi = test->blocks[test->blocks[0] == block]->insts;
  for (uint32_t k = 0; phi->opcode == INST_PHI && phi->type->bits == 1 && k < phi->operand_count; k++)
    if (phi->blocks[k] == test->parent) return phi->operands[k]->kind != OPERAND_REGISTER;
  return false;
}

/* Where rotation may put the head: at the blocks that every iteration passes and that follow an exit. The head of a
 * loop right inside is one too, since the two may be merged. */
static IndexVec later_cuts(Arena *arena, const Cfg *cfg, uint32_t head) {
  IndexVec cuts = {0};
  uint32_t furthest = 0;
  bool after_exit = false;
  for (uint32_t i = 0; i < cfg->blocks[head].loop_size && cuts.count + 1 < MOST_CUTS; i++) {
    const Block *block = block_at(cfg, head, i);
    if (i && cfg->blocks[block->index].loop_size) {
      if (i == 1 && furthest == 1) VEC_PUSH(arena, &cuts, block->index);
      break;
    }
    if ((after_exit && furthest == i) || (i && follows_short_circuit(cfg, block))) {
      VEC_PUSH(arena, &cuts, block->index);
      after_exit = false;
    }
    after_exit |= cfg_leaves(cfg, block->index, head);
    const Inst *end = ir_terminator(block);
    for (uint32_t k = 0; k < end->block_count; k++) {
      if (end->blocks[k]->index == head) return cuts;
      if (cfg_in_loop(cfg, end->blocks[k]->index, head))
        furthest = max_u32(furthest, cfg->blocks[end->blocks[k]->index].position - cfg->blocks[head].position);
    }
  }
  return cuts;
}

static bool same_alignment(Alignment a, Alignment b) {
  return a.cut == b.cut && a.peel == b.peel && a.iterations == b.iterations && a.tail == b.tail;
}

static void add_alignment(Arena *arena, PairGuess *guess, Alignment how) {
  VEC_EACH (known, &guess->alignments)
    if (same_alignment(*known, how)) return;
  if (!guess->alignments.count) guess->pair.alignment = how;
  VEC_PUSH(arena, &guess->alignments, how);
}

static void take_partner(World *world, PairGuess *guess, uint32_t partner) {
  const Cfg *source = cfg_of(world, SIDE_SOURCE), *target = cfg_of(world, SIDE_TARGET);
  uint32_t head = partner < guess->partners.count ? guess->partners.items[partner] : NO_BLOCK,
           other = guess->pair.heads[SIDE_TARGET];
  *guess = (PairGuess){.pair.heads = {head, other}, .partners = guess->partners, .partner = partner};
  if (head == NO_BLOCK) return;
  IndexVec cuts = later_cuts(world->arena, source, head);
  const Block *counterpart = &target->function->blocks[other];
  VEC_EACH (cut, &cuts)
    if (name_likeness(&source->function->blocks[*cut], counterpart) == 1)
      add_alignment(world->arena, guess, (Alignment){.cut = *cut, .iterations = 1});
  bool merged = cuts.count && source->blocks[cuts.items[0]].loop_size && !has_inner_loop(target, other);
  bool rotated =
      cuts.count && !source->blocks[cuts.items[0]].loop_size && tests_last(target, other) && !tests_last(source, head);
  if (merged || rotated) add_alignment(world->arena, guess, (Alignment){.cut = cuts.items[0], .iterations = 1});
  add_alignment(world->arena, guess, (Alignment){.cut = head, .iterations = 1});
  VEC_EACH (cut, &cuts)
    add_alignment(world->arena, guess, (Alignment){.cut = *cut, .iterations = 1});
}

static void rank_partners(World *world, const LoopPairVec *loop_pairs, PairGuess *guess, const LoopFeaturesVec *sources,
                          const LoopFeaturesVec *targets) {
  const LoopFeatures *target = &targets->items[loop_pairs->count];
  uint32_t outer = target->cfg->blocks[target->head].loop;
  double *scores = ARENA_ARRAY(world->arena, double, sources->count);
  for (uint32_t i = 0; i < sources->count; i++) {
    const LoopFeatures *source = &sources->items[i];
    double apart = fabs((i + 0.5) / sources->count - (loop_pairs->count + 0.5) / targets->count);
    scores[i] =
        likeness(source, target) - 0.3 * apart + (sources->count == targets->count && i == loop_pairs->count ? 0.2 : 0);
    uint32_t around = outer == NO_BLOCK ? NO_BLOCK : loop_pair_at(loop_pairs, SIDE_TARGET, outer)->heads[SIDE_SOURCE];
    if (around != NO_BLOCK && !cfg_in_loop(source->cfg, source->head, around)) scores[i] -= 3;
    if (around == source->head) scores[i] -= 1;
  }
  while (guess->partners.count < min_u32(MOST_PARTNERS, sources->count)) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < sources->count; i++)
      if (scores[i] > scores[best]) best = i;
    scores[best] = -INFINITY;
    VEC_PUSH(world->arena, &guess->partners, sources->items[best].head);
  }
}

/* A loop around one that has a partner is likelier to have been unrolled to its end than deleted. */
static LoopPair *guess_alone(Arena *arena, const LoopFeatures *source, const LoopPairVec *pairs) {
  bool holds_partner = false;
  VEC_EACH (loop_pair, pairs) {
    uint32_t own = (*loop_pair)->heads[SIDE_SOURCE];
    holds_partner |= own != NO_BLOCK && cfg_in_loop(source->cfg, own, source->head);
  }
  PairGuess *guess = ARENA_NEW(arena, PairGuess);
  *guess = (PairGuess){.pair.heads = {source->head, NO_BLOCK}, .measured = true};
  Alignment summed = {.cut = source->head, .iterations = 1}, run_out = {.cut = source->head, .tail = RUN_OUT_TAIL};
  add_alignment(arena, guess, holds_partner ? run_out : summed);
  add_alignment(arena, guess, holds_partner ? summed : run_out);
  return &guess->pair;
}

LoopPlan pairing_guess(World *world) {
  LoopFeaturesVec sources = loops_of(world->arena, cfg_of(world, SIDE_SOURCE));
  LoopFeaturesVec targets = loops_of(world->arena, cfg_of(world, SIDE_TARGET));
  LoopPlan plan = {0};
  VEC_EACH (target, &targets) {
    PairGuess *guess = ARENA_NEW(world->arena, PairGuess);
    guess->pair.heads[SIDE_TARGET] = target->head;
    rank_partners(world, &plan.pairs, guess, &sources, &targets);
    take_partner(world, guess, 0);
    VEC_PUSH(world->arena, &plan.pairs, &guess->pair);
  }
  VEC_EACH (source, &sources)
    VEC_PUSH(world->arena, &plan.alone, guess_alone(world->arena, source, &plan.pairs));
  return plan;
}

/* ---- Strides ---- */

typedef struct {
  int64_t stride;
  Term start;
} StridedCounter;

typedef VEC(StridedCounter) StridedCounterVec;

static StridedCounterVec counters_of(Product *p, const ProductCut *cut, Side side) {
  StridedCounterVec counters = {0};
  VEC_EACH (c, &cut->carried) {
    int64_t stride;
    if (c->side == side && c->storage <= STORAGE_CELL && !c->lane && !c->loose.now && c->bits.at[AT_BACK] &&
        smt_get_i64(p->smt, smt_sub(p->smt, c->bits.at[AT_BACK], c->bits.now), &stride) && stride &&
        stride > INT32_MIN && stride < INT32_MAX)
      VEC_PUSH(p->arena, &counters, (StridedCounter){stride, c->bits.at[AT_ENTRY]});
  }
  return counters;
}

static uint32_t widest_vector(const Cfg *cfg, uint32_t head) {
  uint64_t lanes = 1;
  for (uint32_t i = 0; i < cfg->blocks[head].loop_size; i++)
    for (uint32_t k = 0; k < block_at(cfg, head, i)->inst_count; k++) {
      const Inst *inst = &block_at(cfg, head, i)->insts[k];
      const Type *type = inst->opcode == INST_STORE ? inst->operands[0]->type : inst->type;
      if (type->kind == TYPE_VECTOR) lanes = max_u64(lanes, type->count);
    }
  return (uint32_t)min_u64(lanes, MOST_ITERATIONS);
}

/* The evidence that the source takes so many iterations for one of the target's. */
static uint32_t support_for(const StridedCounterVec counters[SIDE_COUNT], uint32_t iterations, uint32_t widening) {
  uint32_t support = 0;
  VEC_EACH (target, &counters[SIDE_TARGET]) {
    bool matched = false;
    VEC_EACH (source, &counters[SIDE_SOURCE])
      matched |= llabs(source->stride) * iterations == llabs(target->stride);
    support += matched ? 2 : widening > 1 && llabs(target->stride) == iterations;
  }
  return support && widening > 1 && iterations % widening == 0 ? support + 4 : support + (iterations == 1);
}

/* How many iterations ahead the target's counters start, if they all do. */
static uint32_t lead_of(Smt *s, const StridedCounterVec counters[SIDE_COUNT]) {
  uint32_t lead = 0;
  VEC_EACH (target, &counters[SIDE_TARGET])
    VEC_EACH (source, &counters[SIDE_SOURCE]) {
      int64_t distance;
      Term start = smt_resize(s, target->start, smt_width(s, source->start), true);
      if (target->stride % source->stride || !smt_get_i64(s, smt_sub(s, start, source->start), &distance)) continue;
      if (!distance) return 0;
      if (distance > INT32_MIN && distance % source->stride == 0 &&
          (uint64_t)(distance / source->stride) <= MOST_PEELED)
        lead = (uint32_t)(distance / source->stride);
    }
  return lead;
}

static void measure(Product *p, const ProductCut *cut) {
  PairGuess *guess = guess_of(cut->loop_pair);
  StridedCounterVec counters[SIDE_COUNT] = {counters_of(p, cut, SIDE_SOURCE), counters_of(p, cut, SIDE_TARGET)};
  uint32_t widening = widest_vector(cfg_of(p->world, SIDE_TARGET), guess->pair.heads[SIDE_TARGET]) /
                      widest_vector(cfg_of(p->world, SIDE_SOURCE), guess->pair.heads[SIDE_SOURCE]);
  uint32_t paces[2] = {1, 1}, supports[2] = {0, 0}, lead = lead_of(p->smt, counters);
  for (uint32_t iterations = 1; iterations <= MOST_ITERATIONS; iterations++) {
    uint32_t support = support_for(counters, iterations, widening), rank = support > supports[0] ? 0 : 1;
    if (support <= supports[1]) continue;
    if (!rank) paces[1] = paces[0], supports[1] = supports[0];
    paces[rank] = iterations, supports[rank] = support;
  }
  const Alignment *cuts = guess->alignments.items;
  uint32_t count = guess->alignments.count, iterations = paces[0];
  guess->alignments.items = NULL;
  guess->alignments.count = guess->alignments.capacity = guess->alignment = 0;
  guess->measured = true;
  if (lead) add_alignment(p->arena, guess, (Alignment){cuts[0].cut, lead, iterations, 0});
  for (uint32_t i = 0; i < count; i++)
    add_alignment(p->arena, guess, (Alignment){cuts[i].cut, 0, iterations, 0});
  add_alignment(p->arena, guess, (Alignment){cuts[0].cut, 0, iterations, iterations});
  if (lead) add_alignment(p->arena, guess, (Alignment){cuts[0].cut, lead, iterations, iterations});
  add_alignment(p->arena, guess, (Alignment){cuts[0].cut, 0, paces[1], 0});
  add_alignment(p->arena, guess, (Alignment){cuts[0].cut, 1, iterations, 0});
  if (!counters[SIDE_TARGET].count) add_alignment(p->arena, guess, (Alignment){cuts[0].cut, 0, 2, 0});
}

void pairing_measure(Product *p) {
  VEC_EACH (cut, &p->joined) {
    LoopPair *loop_pair = (*cut)->loop_pair;
    if (guess_of(loop_pair)->measured) continue;
    Alignment was = loop_pair->alignment;
    measure(p, *cut);
    if (same_alignment(was, loop_pair->alignment)) continue;
    loop_pair->mod_set = (ModSet){0};
    p->reshaped = true;
  }
}

bool pairing_advance(World *world, LoopPair *loop_pair) {
  PairGuess *guess = guess_of(loop_pair);
  loop_pair->mod_set = (ModSet){0};
  bool has_next = guess->measured && guess->alignment + 1 < guess->alignments.count;
  guess->alignment = has_next ? guess->alignment + 1 : 0;
  if (guess->alignments.count) loop_pair->alignment = guess->alignments.items[guess->alignment];
  if (has_next || guess->partners.count < 2) return has_next;
  take_partner(world, guess, (guess->partner + 1) % guess->partners.count);
  return guess->partner;
}

uint32_t pairing_pace(const LoopPlan *plan) {
  uint32_t pace = 1;
  VEC_EACH (loop_pair, &plan->pairs) {
    const PairGuess *guess = guess_of(*loop_pair);
    if (guess->alignments.count) pace = max_u32(pace, guess->alignments.items[0].iterations);
  }
  return pace;
}
