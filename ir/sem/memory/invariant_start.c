#include "ir/sem/memory/invariant_start.h"

#include <string.h>

#include "ir/sem/memory/access.h"
#include "ir/sem/memory/pointer.h"
#include "ir/sem/run.h"
#include "ir/sem/undef.h"

static bool is_endless_marker(Exec *x, const Event *event) {
  const Function *callee = event->inst->call ? event->inst->call->function : NULL;
  return callee && callee->intrinsic && !strcmp(callee->intrinsic, "llvm.invariant.start") &&
         !world_is_used(x->world, event->frame->cfg->function, event->inst->reg);
}

static bool dominates(const Event *marker, const Path *path) {
  while (path->depth > marker->state.path->depth)
    path = path->parent;
  return path == marker->state.path;
}

/* The marker's range plainly holds the `size` bytes at the place. */
static bool covers(Exec *x, const Event *marker, const Place *place, uint64_t size) {
  Smt *s = x->smt;
  Lane length = marker->args[0].lanes[0], pointer = marker->args[1].lanes[0];
  uint64_t bytes;
  if (!smt_get_u64(s, length.bits, &bytes) || bytes > INT32_MAX || undef_in_lanes(s, &pointer, 1)) return false;
  PlaceVec marked = pointer_places(x, marker->args[1].type, pointer);
  if (marked.count != 1 || marked.items->local != NO_LOCAL || marked.items->block != place->block) return false;
  uint64_t distance;
  return smt_get_u64(s, smt_sub(s, place->offset, marked.items->offset), &distance) && distance <= bytes &&
         size <= bytes - distance;
}

static Value read_at_marker(Exec *x, const Event *marker, const PlaceVec *places, const Type *type) {
  State *state = &x->now->state;
  const Mem *shared = state->shared;
  state->shared = marker->state.shared;
  Value held = access_read(x, places, type);
  state->shared = shared;
  return held;
}

Value invariant_start_load(Exec *x, const PlaceVec *places, Value loaded) {
  Smt *s = x->smt;
  /* A load that races may find a store that came before the marker. */
  if (x->side != SIDE_SOURCE || x->world->survey.has_unordered || places->count != 1) return loaded;
  VEC_EACH (marker, &x->run->events) {
    if (!is_endless_marker(x, marker) || !dominates(marker, x->now->state.path)) continue;
    if (!covers(x, marker, places->items, loaded.type->store_size)) continue;
    Value held = read_at_marker(x, marker, places, loaded.type);
    Term applies = smt_and(s, places->items->when, smt_not(s, marker->args[1].lanes[0].poison));
    Term changed = smt_bool(s, false);
    for (uint32_t i = 0; i < loaded.type->lane_count; i++)
      changed = smt_or(s, changed, undef_lanes_differ(x, held.lanes[i], loaded.lanes[i]));
    run_ub_if(x, smt_and(s, applies, changed), "a change to memory after llvm.invariant.start");
    return value_select(x, applies, held, loaded);
  }
  return loaded;
}
