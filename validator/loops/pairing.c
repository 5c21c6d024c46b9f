#include "validator/loops/pairing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/hash.h"
#include "support/util.h"

enum { MOST_PARTNERS = 3, MOST_CUTS = 4, MOST_TURNS = 64, MOST_PEELED = 8, RUN_OUT_TAIL = 3 };

typedef struct {
  const Cfg *cfg;
  uint32_t head, depth;
  Map features;
} Loop;

typedef VEC(Loop) LoopVec;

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

static LoopVec loops_of(Arena *arena, const Cfg *cfg) {
  LoopVec loops = {0};
  for (const uint32_t *head = cfg->order; head < cfg->order + cfg->count; head++) {
    if (!cfg->blocks[*head].loop_size) continue;
    Loop loop = {.cfg = cfg, .head = *head};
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

static double likeness(const Loop *source, const Loop *target) {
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

/* Where rotation may put the head: at the blocks that every turn passes and that follow an exit. The head of a loop
 * right inside is one too, since the two may be merged. */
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
  return a.cut == b.cut && a.peel == b.peel && a.turns == b.turns && a.tail == b.tail && a.unbroken == b.unbroken;
}

static void add_alignment(Arena *arena, Link *link, Alignment how) {
  VEC_EACH (known, &link->alignments)
    if (same_alignment(*known, how)) return;
  VEC_PUSH(arena, &link->alignments, how);
}

static void take_partner(World *world, Link *link, uint32_t partner) {
  const Cfg *source = cfg_of(world, SIDE_SOURCE), *target = cfg_of(world, SIDE_TARGET);
  uint32_t head = partner < link->partners.count ? link->partners.items[partner] : NO_BLOCK,
           other = link->heads[SIDE_TARGET];
  *link = (Link){.heads = {head, other}, .partners = link->partners, .partner = partner};
  if (head == NO_BLOCK) return;
  IndexVec cuts = later_cuts(world->arena, source, head);
  const Block *counterpart = &target->function->blocks[other];
  VEC_EACH (cut, &cuts)
    if (name_likeness(&source->function->blocks[*cut], counterpart) == 1)
      add_alignment(world->arena, link, (Alignment){.cut = *cut, .turns = 1});
  bool merged = cuts.count && source->blocks[cuts.items[0]].loop_size && !has_inner_loop(target, other);
  bool rotated =
      cuts.count && !source->blocks[cuts.items[0]].loop_size && tests_last(target, other) && !tests_last(source, head);
  if (merged || rotated) add_alignment(world->arena, link, (Alignment){.cut = cuts.items[0], .turns = 1});
  add_alignment(world->arena, link, (Alignment){.cut = head, .turns = 1});
  VEC_EACH (cut, &cuts)
    add_alignment(world->arena, link, (Alignment){.cut = *cut, .turns = 1});
}

static void rank_partners(World *world, const LinkVec *links, Link *link, const LoopVec *sources,
                          const LoopVec *targets) {
  const Loop *target = &targets->items[links->count];
  uint32_t outer = target->cfg->blocks[target->head].loop;
  double *scores = ARENA_ARRAY(world->arena, double, sources->count);
  for (uint32_t i = 0; i < sources->count; i++) {
    const Loop *source = &sources->items[i];
    double apart = fabs((i + 0.5) / sources->count - (links->count + 0.5) / targets->count);
    scores[i] =
        likeness(source, target) - 0.3 * apart + (sources->count == targets->count && i == links->count ? 0.2 : 0);
    uint32_t around = outer == NO_BLOCK ? NO_BLOCK : pairing_link(links, outer)->heads[SIDE_SOURCE];
    if (around != NO_BLOCK && !cfg_in_loop(source->cfg, source->head, around)) scores[i] -= 3;
    if (around == source->head) scores[i] -= 1;
  }
  while (link->partners.count < min_u32(MOST_PARTNERS, sources->count)) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < sources->count; i++)
      if (scores[i] > scores[best]) best = i;
    scores[best] = -INFINITY;
    VEC_PUSH(world->arena, &link->partners, sources->items[best].head);
  }
}

LinkVec pairing_guess(World *world) {
  LoopVec sources = loops_of(world->arena, cfg_of(world, SIDE_SOURCE));
  LoopVec targets = loops_of(world->arena, cfg_of(world, SIDE_TARGET));
  LinkVec links = {0};
  VEC_EACH (target, &targets) {
    Link *link = ARENA_NEW(world->arena, Link);
    link->heads[SIDE_TARGET] = target->head;
    rank_partners(world, &links, link, &sources, &targets);
    take_partner(world, link, 0);
    VEC_PUSH(world->arena, &links, link);
  }
  return links;
}

Link *pairing_link(const LinkVec *links, uint32_t target_head) {
  VEC_EACH (link, links)
    if ((*link)->heads[SIDE_TARGET] == target_head) return *link;
  return NULL;
}

Link *pairing_link_alone(Product *p, uint32_t head) {
  const Cfg *cfg = cfg_of(p->world, SIDE_SOURCE);
  bool holds_partner = false;
  VEC_EACH (link, p->links) {
    uint32_t own = (*link)->heads[SIDE_SOURCE];
    if (own == head && (*link)->heads[SIDE_TARGET] == NO_BLOCK) return *link;
    holds_partner |= own != NO_BLOCK && (*link)->heads[SIDE_TARGET] != NO_BLOCK && cfg_in_loop(cfg, own, head);
  }
  Link *link = ARENA_NEW(p->arena, Link);
  *link = (Link){.heads = {head, NO_BLOCK}, .measured = true};
  Alignment summed = {.cut = head, .turns = 1}, run_out = {.cut = head, .tail = RUN_OUT_TAIL};
  add_alignment(p->arena, link, holds_partner ? run_out : summed);
  add_alignment(p->arena, link, holds_partner ? summed : run_out);
  VEC_PUSH(p->arena, p->links, link);
  return link;
}

/* ---- Strides ---- */

typedef struct {
  int64_t stride;
  Term start;
} Counter;

typedef VEC(Counter) CounterVec;

static CounterVec counters_of(Product *p, const Cut *cut, Side side) {
  CounterVec counters = {0};
  VEC_EACH (c, &cut->carried) {
    int64_t stride;
    if (c->side == side && c->home <= HOME_CELL && !c->lane && !c->loose.now && c->bits.at[AT_BACK] &&
        smt_get_i64(p->smt, smt_sub(p->smt, c->bits.at[AT_BACK], c->bits.now), &stride) && stride &&
        stride > INT32_MIN && stride < INT32_MAX)
      VEC_PUSH(p->arena, &counters, (Counter){stride, c->bits.at[AT_ENTRY]});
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
  return (uint32_t)min_u64(lanes, MOST_TURNS);
}

/* The evidence that the source takes so many turns for one of the target's. */
static uint32_t support_for(const CounterVec counters[SIDE_COUNT], uint32_t turns, uint32_t widening) {
  uint32_t support = 0;
  VEC_EACH (target, &counters[SIDE_TARGET]) {
    bool matched = false;
    VEC_EACH (source, &counters[SIDE_SOURCE])
      matched |= llabs(source->stride) * turns == llabs(target->stride);
    support += matched ? 2 : widening > 1 && llabs(target->stride) == turns;
  }
  return support && widening > 1 && turns % widening == 0 ? support + 4 : support + (turns == 1);
}

/* How many turns ahead the target's counters start, if they all do. */
static uint32_t lead_of(Smt *s, const CounterVec counters[SIDE_COUNT]) {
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

/* A loop that masks off its last lanes, or that was unrolled with its exits, has branches or masked accesses. One with
 * a single exit and a remainder loop, or with no condition at all, does not stop halfway. */
static bool takes_whole_turns(const Product *p, const Link *link) {
  const Cfg *cfg = cfg_of(p->world, SIDE_TARGET);
  uint32_t head = link->heads[SIDE_TARGET], exits = 0, conditions = 0, partners = 0;
  for (uint32_t i = 0; i < cfg->blocks[head].loop_size; i++) {
    const Block *block = block_at(cfg, head, i);
    exits += cfg_leaves(cfg, block->index, head);
    for (uint32_t k = 0; k < block->inst_count; k++)
      conditions += block->insts[k].type->kind == TYPE_VECTOR && block->insts[k].type->element->bits == 1;
  }
  VEC_EACH (other, p->links)
    partners += (*other)->heads[SIDE_SOURCE] == link->heads[SIDE_SOURCE] && (*other)->heads[SIDE_TARGET] != NO_BLOCK;
  return exits == 1 && (partners > 1 || !conditions);
}

static void measure(Product *p, const Cut *cut) {
  Link *link = cut->link;
  CounterVec counters[SIDE_COUNT] = {counters_of(p, cut, SIDE_SOURCE), counters_of(p, cut, SIDE_TARGET)};
  uint32_t widening = widest_vector(cfg_of(p->world, SIDE_TARGET), link->heads[SIDE_TARGET]) /
                      widest_vector(cfg_of(p->world, SIDE_SOURCE), link->heads[SIDE_SOURCE]);
  uint32_t paces[2] = {1, 1}, supports[2] = {0, 0}, lead = lead_of(p->smt, counters);
  for (uint32_t turns = 1; turns <= MOST_TURNS; turns++) {
    uint32_t support = support_for(counters, turns, widening), rank = support > supports[0] ? 0 : 1;
    if (support <= supports[1]) continue;
    if (!rank) paces[1] = paces[0], supports[1] = supports[0];
    paces[rank] = turns, supports[rank] = support;
  }
  const Alignment *cuts = link->alignments.items;
  uint32_t count = link->alignments.count, turns = paces[0];
  link->alignments.items = NULL;
  link->alignments.count = link->alignments.capacity = link->alignment = 0;
  link->measured = true;
  bool unbroken = turns > 1 && takes_whole_turns(p, link);
  if (lead) add_alignment(p->arena, link, (Alignment){cuts[0].cut, lead, turns, 0, false});
  for (uint32_t i = 0; i < count; i++)
    add_alignment(p->arena, link, (Alignment){cuts[i].cut, 0, turns, 0, unbroken});
  add_alignment(p->arena, link, (Alignment){cuts[0].cut, 0, turns, turns, unbroken});
  add_alignment(p->arena, link, (Alignment){cuts[0].cut, 0, turns, turns, false});
  if (lead) add_alignment(p->arena, link, (Alignment){cuts[0].cut, lead, turns, turns, false});
  add_alignment(p->arena, link, (Alignment){cuts[0].cut, 0, paces[1], 0, false});
  add_alignment(p->arena, link, (Alignment){cuts[0].cut, 1, turns, 0, false});
  if (!counters[SIDE_TARGET].count) add_alignment(p->arena, link, (Alignment){cuts[0].cut, 0, 2, 0, false});
}

bool pairing_measure(Product *p) {
  bool changed = false;
  VEC_EACH (cut, &p->joined) {
    Link *link = (*cut)->link;
    if (link->measured) continue;
    Alignment was = link_alignment(link);
    measure(p, *cut);
    if (same_alignment(was, link_alignment(link))) continue;
    link->shape = (Shape){0};
    changed = true;
  }
  return changed;
}

bool pairing_advance(World *world, Link *link) {
  link->shape = (Shape){0};
  if (link->measured && ++link->alignment < link->alignments.count) return true;
  link->alignment = 0;
  if (link->partners.count < 2) return false;
  take_partner(world, link, (link->partner + 1) % link->partners.count);
  return link->partner;
}

uint32_t pairing_pace(const LinkVec *links) {
  uint32_t pace = 1;
  VEC_EACH (link, links)
    if ((*link)->alignments.count) pace = max_u32(pace, (*link)->alignments.items[0].turns);
  return pace;
}
