#include "ir/sem/memory/merging.h"

#include <string.h>

#include "ir/sem/memory/blocks.h"

static const GlobalSide *as_in_source(const Global *global) {
  return &global->sides[global->sides[SIDE_SOURCE].present ? SIDE_SOURCE : SIDE_TARGET];
}

/* Undef, padding or an expression may turn out to be the bytes that another constant has there. */
static bool has_open_bytes(const Initializer *image) {
  for (uint32_t i = 0; i < image->patch_count; i++) {
    const Operand *value = image->patches[i].value;
    if (!value || value->kind != OPERAND_GLOBAL) return true;
  }
  return false;
}

static bool may_hold_the_same(const GlobalSide *a, const GlobalSide *b) {
  if (!a->initializer || !b->initializer) return true;
  if (a->size != b->size) return false;
  if (has_open_bytes(a->initializer) || has_open_bytes(b->initializer)) return true;
  return !a->initializer->bytes || !b->initializer->bytes ||
         !memcmp(a->initializer->bytes, b->initializer->bytes, a->size);
}

static bool may_be_merged(const Global *first, const Global *second) {
  const GlobalSide *a = as_in_source(first), *b = as_in_source(second);
  if (!a->unnamed_addr && !b->unnamed_addr) return false;
  return (a->function && b->function) || (a->constant && b->constant && may_hold_the_same(a, b));
}

Mergeable merging_candidates(const Pair *pair, Arena *arena) {
  Mergeable candidates = {0};
  for (uint32_t i = 0; i < pair->global_count; i++) {
    bool has_partner = false;
    for (uint32_t k = 0; k < pair->global_count && !has_partner; k++)
      has_partner = k != i && may_be_merged(pair->globals[i], pair->globals[k]);
    if (has_partner) VEC_PUSH(arena, &candidates, pair->globals[i]);
  }
  return candidates;
}

Term merging_allowed(World *world) {
  return world_input(world, (VarInfo){.name = "globals are merged", .width = 1, .hint = HINT_RARE}, NO_TERM, NO_TERM,
                     NO_TERM);
}

/* The block is a candidate that may be merged with `partner`, or any candidate if that is NULL. */
static Term is_candidate(World *world, const Mergeable *candidates, Term block, const Global *partner) {
  Smt *s = world->smt;
  Term any = smt_bool(s, false);
  VEC_EACH (global, candidates)
    if (!partner || (*global != partner && may_be_merged(*global, partner)))
      any = smt_or(s, any, smt_eq(s, block, smt_const(s, BLOCK_BITS, block_of_global(world, *global))));
  return any;
}

Term merging_may_join(World *world, const Mergeable *candidates, Term first, Term second) {
  Smt *s = world->smt;
  if (!candidates->count) return smt_bool(s, false);
  Term both = smt_and(s, is_candidate(world, candidates, first, block_global(world, second)),
                      is_candidate(world, candidates, second, block_global(world, first)));
  return smt_and(s, both, merging_allowed(world));
}
