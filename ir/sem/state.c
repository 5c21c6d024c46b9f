#include "ir/sem/state.h"

#include "ir/sem/float/environment.h"
#include "ir/sem/memory/bit_poison.h"
#include "ir/sem/memory/contents.h"
#include "ir/sem/run.h"
#include "support/util.h"

State state_at_entry(Exec *x) {
  Smt *s = x->smt;
  Path *root = ARENA_NEW(x->arena, Path);
  root->condition = root->reached = smt_bool(s, true);
  Term none = smt_zero(s, EVENT_BITS);
  return (State){.path = root,
                 .shared = contents_initial(x, none, NULL),
                 .events = none,
                 .last_write = none,
                 .last_hidden_write = none,
                 .last_free = none,
                 .last_sync = none,
                 .allocations = none,
                 .deallocations = none,
                 .captured = smt_zero(s, x->function->param_count + 1),
                 .resumed = smt_bool(s, false),
                 .selector = {.bits = smt_zero(s, 32), .poison = smt_bool(s, false)},
                 .exception = {smt_zero(s, x->world->offset_bits), smt_bool(s, false), smt_zero(s, PROVENANCE_BITS)}};
}

const Path *path_narrow(Exec *x, const Path *path, Term condition) {
  Term reached = smt_and(x->smt, path->reached, condition);
  if (reached == path->reached) return path;
  Path *child = ARENA_NEW(x->arena, Path);
  *child = (Path){path, condition, reached, path->depth + 1};
  return child;
}

State state_snapshot(Exec *x) {
  Run *run = x->run;
  run->now.slot_capacity = 0;
  run->now.state.write_count = run->writes.count;
  run->now.state.free_count = run->frees.count;
  run->now.state.pointer_site_count = run->pointer_sites.count;
  return run->now.state;
}

void state_resume(Exec *x, const State *state) {
  x->now->state = *state;
  x->now->slot_capacity = 0;
  state_snapshot(x);
}

Slot state_slot(Exec *x, const State *state, uint32_t local) {
  if (local < state->slot_count && state->slots[local].contents) return state->slots[local];
  return (Slot){NULL, smt_bool(x->smt, true), smt_bool(x->smt, false)};
}

Slot *state_edit_slot(Exec *x, uint32_t local) {
  Run *run = x->run;
  State *state = &run->now.state;
  if (local >= run->now.slot_capacity) {
    uint32_t needed = max_u32(local + 1, state->slot_count);
    run->now.slot_capacity = local < state->slot_count ? needed : 2 * needed;
    Slot *own = ARENA_ARRAY(x->arena, Slot, run->now.slot_capacity);
    for (uint32_t i = 0; i < state->slot_count; i++)
      own[i] = state->slots[i];
    state->slots = own;
  }
  state->slots[local] = state_slot(x, state, local);
  state->slot_count = max_u32(local + 1, state->slot_count);
  return &state->slots[local];
}

Value value_select(Exec *x, Term condition, Value a, Value b) {
  if (a.lanes == b.lanes || !b.type) return a;
  if (!a.type) return b;
  Value r = {a.type, ARENA_ARRAY(x->arena, Lane, a.type->lane_count)};
  for (uint32_t i = 0; i < a.type->lane_count; i++)
    r.lanes[i] = lane_select(x->smt, condition, a.lanes[i], b.lanes[i]);
  if (x->run->bit_poison.count) bit_poison_merge(x, condition, a, b, r);
  return r;
}

static void merge_slots(Exec *x, State *r, Term first, const State *a, const State *b) {
  if (a->slots == b->slots && a->slot_count == b->slot_count) return;
  r->slot_count = max_u32(a->slot_count, b->slot_count);
  r->slots = ARENA_ARRAY(x->arena, Slot, r->slot_count);
  for (uint32_t i = 0; i < r->slot_count; i++) {
    Slot p = state_slot(x, a, i), q = state_slot(x, b, i);
    r->slots[i] = (Slot){contents_merge(x, first, p.contents, q.contents), smt_ite(x->smt, first, p.dead, q.dead),
                         smt_ite(x->smt, first, p.escaped, q.escaped)};
  }
}

static State merge_states(Exec *x, Term first, const State *a, const State *b) {
  Smt *s = x->smt;
  State r = *a;
  r.shared = contents_merge(x, first, a->shared, b->shared);
  merge_slots(x, &r, first, a, b);
  r.events = smt_ite(s, first, a->events, b->events);
  r.last_write = smt_ite(s, first, a->last_write, b->last_write);
  r.last_hidden_write = smt_ite(s, first, a->last_hidden_write, b->last_hidden_write);
  r.last_free = smt_ite(s, first, a->last_free, b->last_free);
  r.last_sync = smt_ite(s, first, a->last_sync, b->last_sync);
  r.allocations = smt_ite(s, first, a->allocations, b->allocations);
  r.deallocations = smt_ite(s, first, a->deallocations, b->deallocations);
  r.captured = smt_ite(s, first, a->captured, b->captured);
  r.exception = lane_select(s, first, a->exception, b->exception);
  r.resumed = smt_ite(s, first, a->resumed, b->resumed);
  r.selector = lane_select(s, first, a->selector, b->selector);
  r.float_env = float_env_merge(x, first, a->float_env, b->float_env);
  r.settled = min_u32(a->settled, b->settled);
  r.write_count = max_u32(a->write_count, b->write_count);
  r.free_count = max_u32(a->free_count, b->free_count);
  r.pointer_site_count = max_u32(a->pointer_site_count, b->pointer_site_count);
  return r;
}

static const Path *common_path(const Path *a, const Path *b) {
  while (a != b) {
    if (a->depth >= b->depth)
      a = a->parent;
    else
      b = b->parent;
  }
  return a;
}

static Term condition_since(Smt *s, const Path *path, const Path *ancestor) {
  Term condition = smt_bool(s, true);
  for (; path != ancestor; path = path->parent)
    condition = smt_and(s, path->condition, condition);
  return condition;
}

static Edge merge_two(Exec *x, const Edge *a, const Edge *b) {
  Smt *s = x->smt;
  const Path *fork = common_path(a->state.path, b->state.path);
  Term on_a = condition_since(s, a->state.path, fork), on_b = condition_since(s, b->state.path, fork);
  /* Either condition tells the two apart; the shorter is the simpler. */
  Term first = a->state.path->depth <= b->state.path->depth ? on_a : smt_not(s, on_b);
  Edge r = {merge_states(x, first, &a->state, &b->state), ARENA_ARRAY(x->arena, Value, a->value_count), a->value_count};
  r.state.path = path_narrow(x, fork, smt_or(s, on_a, on_b));
  for (uint32_t i = 0; i < r.value_count; i++)
    r.values[i] = value_select(x, first, a->values[i], b->values[i]);
  return r;
}

/* Among the last few edges, the two that parted latest: joining those first undoes the branches one by one. */
static void closest_pair(const EdgeVec *edges, uint32_t *first, uint32_t *second) {
  enum { WINDOW = 6 };
  uint32_t deepest = 0;
  *second = edges->count - 1;
  *first = *second - 1;
  for (uint32_t j = edges->count; edges->count > 2 && j-- && j + WINDOW > edges->count;)
    for (uint32_t i = j; i-- && i + WINDOW >= edges->count;) {
      uint32_t depth = common_path(edges->items[i].state.path, edges->items[j].state.path)->depth;
      if (depth > deepest) deepest = depth, *first = i, *second = j;
    }
}

Edge edges_merge(Exec *x, EdgeVec *edges) {
  while (edges->count > 1) {
    uint32_t i, j;
    closest_pair(edges, &i, &j);
    edges->items[i] = merge_two(x, &edges->items[i], &edges->items[j]);
    for (edges->count--; j < edges->count; j++)
      edges->items[j] = edges->items[j + 1];
  }
  return VEC_POP(edges);
}
