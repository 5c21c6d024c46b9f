#include "ir/sem/memory/merging.h"

#include <string.h>

#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/pointer.h"

static const GlobalSide *as_in_source(const Global *global) {
  return &global->sides[global->sides[SIDE_SOURCE].present ? SIDE_SOURCE : SIDE_TARGET];
}

static bool may_hold_the_same(const GlobalSide *a, const GlobalSide *b) {
  if (!a->initializer || !b->initializer) return true;
  if (a->size != b->size) return false;
  return !a->initializer->bytes || !b->initializer->bytes ||
         !memcmp(a->initializer->bytes, b->initializer->bytes, a->size);
}

static bool may_be_merged(const Global *first, const Global *second) {
  const GlobalSide *a = as_in_source(first), *b = as_in_source(second);
  if (!a->unnamed_addr && !b->unnamed_addr) return false;
  return (a->function && b->function) || (a->constant && b->constant && may_hold_the_same(a, b));
}

static bool has_unnamed_global(const Pair *pair) {
  for (uint32_t i = 0; i < pair->global_count; i++)
    if (as_in_source(pair->globals[i])->unnamed_addr) return true;
  return false;
}

static const Global *global_at(const Exec *x, const Place *place) {
  return place->local == NO_LOCAL ? block_global(x->world, place->block) : NULL;
}

Term merging_joins(Exec *x, const Type *type, Lane a, Lane b) {
  Smt *s = x->smt;
  Term joined = smt_bool(s, false);
  if (!has_unnamed_global(x->pair)) return joined;
  PlaceVec left = pointer_places(x, type, a), right = pointer_places(x, type, b);
  VEC_EACH (p, &left)
    VEC_EACH (q, &right) {
      const Global *first = global_at(x, p), *second = global_at(x, q);
      if (!first || !second || first == second || !may_be_merged(first, second)) continue;
      bool in_order = first->index < second->index;
      VarInfo info = {.name = arena_printf(x->arena, "@%s is merged with @%s", (in_order ? first : second)->name,
                                           (in_order ? second : first)->name),
                      .width = 1,
                      .hint = HINT_RARE};
      Term merged = world_input(x->world, info, NO_TERM, NO_TERM, NO_TERM);
      joined = smt_or(s, joined, smt_and(s, smt_and(s, p->when, q->when), merged));
    }
  exec_approximate_if(x, joined, "two globals that may be merged");
  return joined;
}
