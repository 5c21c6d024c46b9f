/* Locals are paired by how they escape, then by what they look like, then by their order. Only speed rests on it. */
#include "validator/guess/counterparts.h"

#include "ir/sem/call/match.h"
#include "ir/sem/memory/contents.h"
#include "ir/sem/memory/pointer.h"

typedef struct {
  Run *source, *target;
  uint32_t *counterparts;
  bool *taken; /* by local of the target */
} LocalPairing;

static bool pair_up(LocalPairing *p, uint32_t k, uint32_t j) {
  if (p->counterparts[k] != NO_LOCAL || !local_is_chosen(&p->source->locals.items[k]) ||
      !local_is_chosen(&p->target->locals.items[j]))
    return false;
  p->counterparts[k] = j;
  p->taken[j] = true;
  return true;
}

static void pair_values(LocalPairing *p, Value a, Value b) {
  for (uint32_t i = 0; a.type && a.type == b.type && i < a.type->lane_count; i++) {
    if (!a.lanes[i].provenance) continue;
    PlaceVec from = pointer_places(&p->source->exec, a.type->lanes[i].type, a.lanes[i]);
    PlaceVec to = pointer_places(&p->target->exec, a.type->lanes[i].type, b.lanes[i]);
    /* Of a pointer that can go several ways, only the conditions tell which way is which. */
    VEC_EACH (x, &from)
      VEC_EACH (y, &to)
        if (x->local != NO_LOCAL && y->local != NO_LOCAL && ((from.count == 1 && to.count == 1) || x->when == y->when))
          pair_up(p, x->local, y->local);
  }
}

uint32_t *guess_paired_calls(Arena *arena, const EventVec *before, const EventVec *after) {
  bool *met = ARENA_ARRAY(arena, bool, after->count);
  uint32_t *partners = ARENA_ARRAY(arena, uint32_t, before->count), start = 0;
  VEC_EACH (a, before) {
    while (start < after->count && met[start])
      start++;
    uint32_t best = NO_PARTNER;
    for (uint32_t j = start; j < after->count; j++) {
      if (met[j] || !events_are_alike(a, &after->items[j])) continue;
      if (best == NO_PARTNER || after->items[j].executed == a->executed) best = j;
      if (after->items[j].executed == a->executed) break;
    }
    if (best != NO_PARTNER) met[best] = true;
    partners[a - before->items] = best;
  }
  return partners;
}

static void pair_arguments(LocalPairing *p, const EventVec *before, const EventVec *after) {
  const uint32_t *partners = guess_paired_calls(p->source->exec.arena, before, after);
  for (uint32_t k = 0; k < before->count; k++) {
    const Event *a = &before->items[k];
    for (uint32_t i = 0; partners[k] != NO_PARTNER && i < a->arg_count; i++)
      if (!(a->promises.args[i].flags & ATTR_BYVAL)) pair_values(p, a->args[i], after->items[partners[k]].args[i]);
  }
}

typedef enum { SAME_SHAPE_AND_PATH, SAME_SHAPE, SAME_ROLE, LIKENESS_COUNT } Likeness;

static bool are_alike(const Local *a, const Local *b, Likeness likeness) {
  if (a->may_be_visible != b->may_be_visible || !local_is_observed(b) || a->type != b->type) return false;
  if (likeness == SAME_ROLE) return a->may_be_visible;
  return a->kind == b->kind && a->size == b->size && (likeness == SAME_SHAPE || a->exists == b->exists);
}

uint32_t *guess_paired_locals(Run *source, Run *target) {
  Arena *arena = source->exec.arena;
  LocalPairing p = {source, target, ARENA_ARRAY(arena, uint32_t, source->locals.count),
                    ARENA_ARRAY(arena, bool, target->locals.count)};
  for (uint32_t k = 0; k < source->locals.count; k++)
    p.counterparts[k] = NO_LOCAL;
  pair_arguments(&p, &source->events, &target->events);
  pair_arguments(&p, &source->pure_calls, &target->pure_calls);
  pair_values(&p, source->returned.result, target->returned.result);
  for (Likeness likeness = 0; likeness < LIKENESS_COUNT; likeness++)
    for (uint32_t k = 0; k < source->locals.count; k++) {
      const Local *local = &source->locals.items[k];
      for (uint32_t j = 0; local_is_observed(local) && p.counterparts[k] == NO_LOCAL && j < target->locals.count; j++)
        if (!p.taken[j] && are_alike(local, &target->locals.items[j], likeness)) pair_up(&p, k, j);
    }
  return p.counterparts;
}
