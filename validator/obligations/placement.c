#include "validator/obligations/placement.h"

#include <string.h>

#include "ir/sem/memory/access.h"
#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/compare.h"
#include "support/util.h"
#include "validator/guess/counterparts.h"

typedef struct {
  Smt *smt;
  Arena *arena;
  World *world;
  Run *runs[SIDE_COUNT];
  ForallProblem problem;
  VEC(Guess) guesses;
  AddressedVec externals; /* whose address either side uses */
} Placer;

/* A local's place. `size` and `base` have the width of its index type. */
typedef struct {
  Run *run;
  uint32_t index;
  const Local *local;
  Term base, size, exists;
} LocalExtent;

typedef VEC(LocalExtent) LocalExtentVec;

/* Whether the term is settled before the source chooses, as what is assumed has to be. */
static bool is_settled(const Smt *s, Term t) {
  return !(smt_kinds(s, t) & (VAR_ANY_SOURCE | VAR_TARGET_UNDEF | VAR_PROBE));
}

static void assume(Placer *p, Term fact) {
  if (is_settled(p->smt, fact)) p->problem.assumed = smt_and(p->smt, p->problem.assumed, fact);
}

static void require(Placer *p, Term rule) { p->problem.legal = smt_and(p->smt, p->problem.legal, rule); }

static LocalExtent extent_of(Placer *p, Run *run, uint32_t index) {
  const Local *local = &run->locals.items[index];
  uint32_t width = local->type->index_bits;
  return (LocalExtent){
      run, index, local, smt_trunc(p->smt, local->base, width), smt_trunc(p->smt, local->size, width), local->exists};
}

static Term born_beside(Placer *p, const LocalExtent *a, const LocalExtent *b) {
  Term beside = smt_bool(p->smt, false);
  VEC_EACH (birth, &a->local->births) {
    Term alive = smt_not(p->smt, state_slot(&a->run->exec, birth, b->index).dead);
    beside = smt_or(p->smt, beside, smt_and(p->smt, birth->path->reached, alive));
  }
  return beside;
}

static bool has_known_births(const Local *local) { return local->births.count || local_can_die_early(local); }

/* Two lives overlap exactly when one begins during the other. */
static Term live_together(Placer *p, const LocalExtent *a, const LocalExtent *b) {
  Term both = smt_and(p->smt, a->exists, b->exists);
  if (!has_known_births(a->local) || !has_known_births(b->local)) return both;
  return smt_and(p->smt, both, smt_or(p->smt, born_beside(p, a, b), born_beside(p, b, a)));
}

/* LangRef, "Pointer Aliasing Rules": in the default address space null is associated with no address. That holds for
 * what LLVM allocates even where null can be accessed. In any address space, an allocator's null is its failure. */
static Term is_placed(Placer *p, const LocalExtent *e) {
  bool may_be_null = e->local->type->address_space && local_is_on_stack(e->local);
  return smt_implies(p->smt, e->exists, block_is_placed(p->smt, e->base, e->size, may_be_null));
}

/* A heap block may take the place of an external one that was freed, and leave its own to one that a callee makes. */
static Term avoids_external(Placer *p, const LocalExtent *e, const Addressed *external) {
  Smt *s = p->smt;
  if (external->type != e->local->type) return smt_bool(s, true);
  uint32_t width = external->type->index_bits;
  Place place = {.block = external->block, .local = NO_LOCAL};
  Term alive = external_starts_alive(p->world, place.block);
  if (e->local->kind == LOCAL_HEAP || e->local->kind == LOCAL_RETURNED) {
    if (e->local->births.count) alive = block_is_alive(&e->run->exec, &e->local->births.items[0], &place);
    alive = smt_and(s, alive,
                    smt_not(s, smt_and(s, block_reuse_allowed(p->world), external_is_heap(p->world, place.block))));
  }
  Term base = smt_trunc(s, external_base(p->world, place.block, external->type), width);
  Term size = smt_trunc(s, external_extent(p->world, place.block, external->type), width);
  return smt_implies(s, smt_and(s, e->exists, alive), blocks_are_apart(s, e->base, e->size, base, size));
}

static Term keep_apart(Placer *p, const LocalExtent *a, const LocalExtent *b, Term when) {
  if (a->local->type != b->local->type) return smt_bool(p->smt, true);
  return smt_implies(p->smt, when, blocks_are_apart(p->smt, a->base, a->size, b->base, b->size));
}

/* A local of the target avoids every external block. So where the block depends on the names that the source chooses,
 * that holds for the guessed names too, and can then be assumed. */
static Term with_guessed_names(Placer *p, Term fact) {
  if (is_settled(p->smt, fact)) return fact;
  Map names = {0};
  VEC_EACH (guess, &p->guesses)
    if (smt_is_const(p->smt, guess->guess)) map_put(p->arena, &names, guess->choice, guess->guess);
  return smt_substitute(p->smt, p->arena, &names, fact, VAR_SOURCE_CHOICE);
}

/* Where no address can be told from another, it is enough that none is null. */
static void lay_out(Placer *p, const LocalExtentVec *extents, Side side) {
  VEC_EACH (e, extents) {
    bool chosen = side == SIDE_SOURCE && local_is_chosen(e->local);
    (chosen ? require : assume)(p, is_placed(p, e));
    if (!p->world->survey.compares_addresses) continue;
    VEC_EACH (external, &p->externals) {
      Term avoids = avoids_external(p, e, external);
      (chosen ? require : assume)(p, side == SIDE_TARGET ? with_guessed_names(p, avoids) : avoids);
    }
    for (const LocalExtent *other = extents->items; other < e; other++) {
      bool either = chosen || (side == SIDE_SOURCE && local_is_chosen(other->local));
      (either ? require : assume)(p, keep_apart(p, e, other, live_together(p, e, other)));
    }
  }
}

static Term seen_together(Placer *p, const EventVec *events, uint32_t later, uint32_t earlier) {
  Smt *s = p->smt;
  Term together = smt_bool(s, false);
  VEC_EACH (event, events)
    if (later < event->sees.local_count)
      together = smt_or(
          s, together, smt_and(s, event->executed, smt_and(s, event->sees.locals[later], event->sees.locals[earlier])));
  return together;
}

/* LangRef, 'alloca': the pointer to zero bytes "may not be unique". */
static Term may_coincide(Smt *s, const LocalExtent *a, const LocalExtent *b) {
  if (a->local->kind != LOCAL_STACK || b->local->kind != LOCAL_STACK) return smt_bool(s, false);
  Term a_is_empty = smt_is_zero(s, a->size), b_is_empty = smt_is_zero(s, b->size);
  /* A pointer from outside finds the other local only if this one is plainly empty. */
  if (smt_is_true(s, a_is_empty) || smt_is_true(s, b_is_empty)) return smt_bool(s, true);
  return smt_and(s, a_is_empty, b_is_empty);
}

/* The outside can tell two live locals apart, and sees one address for each. */
static void name_locals(Placer *p, const uint32_t *counterparts) {
  Smt *s = p->smt;
  Run *source = p->runs[SIDE_SOURCE], *target = p->runs[SIDE_TARGET];
  bool merges = compare_merges_locals(source, target);
  for (uint32_t k = 0; k < source->locals.count; k++) {
    const Local *local = &source->locals.items[k];
    if (!local_is_chosen(local)) continue;
    uint32_t number = counterparts[k] == NO_LOCAL ? target->locals.count + k : counterparts[k];
    if (!smt_is_const(s, local->name))
      VEC_PUSH(p->arena, &p->guesses,
               (Guess){smt_trunc(s, local->name, EXTERNAL_BITS), smt_const(s, EXTERNAL_BITS, number + 1)});
    if (!local->may_be_visible && !local->may_be_captured) continue;
    LocalExtent own = extent_of(p, source, k);
    for (uint32_t i = 0; i < k; i++) {
      if (!local_is_chosen(&source->locals.items[i]) ||
          !(source->locals.items[i].may_be_visible || source->locals.items[i].may_be_captured))
        continue;
      LocalExtent other = extent_of(p, source, i);
      bool lent = merges && !local->may_be_captured && !other.local->may_be_captured;
      Term together =
          lent ? smt_or(s, seen_together(p, &source->events, k, i), seen_together(p, &source->pure_calls, k, i))
               : live_together(p, &own, &other);
      together = smt_and(s, together, smt_not(s, may_coincide(s, &own, &other)));
      require(p, smt_implies(s, together, smt_ne(s, local->name, other.local->name)));
    }
    VEC_EACH (twin, &target->locals)
      if (local->address_used && local->may_be_captured && twin->may_be_captured && local_is_chosen(twin) &&
          twin->type == local->type)
        require(p, smt_implies(s, smt_eq(s, local->name, twin->name), smt_eq(s, local->base, twin->base)));
  }
}

static bool can_share_address(Smt *s, const Local *source, const Local *target) {
  return source->type == target->type && source->align <= target->align &&
         (!is_settled(s, source->size) || !smt_is_false(s, smt_ule(s, source->size, target->size)));
}

/* Where addresses are given, the source is held to the guess, provided that it is `usable` and has the low bits that
 * the environment has given already. */
static void guess_address(Placer *p, const Local *local, Term base, Term usable) {
  Smt *s = p->smt;
  uint32_t width = smt_width(s, local->base_choice);
  Term guess = smt_extract(s, base, local->type->bits - width, width);
  VEC_PUSH(p->arena, &p->guesses, (Guess){local->base_choice, guess});
  Term is_given = p->runs[SIDE_SOURCE]->addresses_are_given;
  if (!is_given || !local->address_used || local->base_variable != local->base_choice) return;
  Map guessed = {0};
  map_put(p->arena, &guessed, local->base_choice, guess);
  Term fits = smt_eq(s, smt_substitute(s, p->arena, &guessed, local->base, VAR_SOURCE_CHOICE), base);
  Term applies = smt_and(s, smt_and(s, is_given, local->exists), smt_and(s, usable, fits));
  require(p, smt_implies(s, applies, smt_eq(s, local->base_choice, guess)));
}

/* The local is so small that the addresses which the source compares with, and the other locals, leave most places for
 * it free. */
static Term is_modest(Placer *p, const LocalExtent *e) {
  const Run *source = p->runs[SIDE_SOURCE];
  uint32_t width = e->local->type->index_bits;
  uint64_t obstacles = 1 + (uint64_t)source->compared.count + source->locals.count + p->runs[SIDE_TARGET]->locals.count;
  uint32_t spare = max_u32(4, 2 + 64 - (uint32_t)__builtin_clzll(obstacles));
  if (spare >= width || e->local->align > low_mask(width - spare)) return smt_bool(p->smt, false);
  return smt_is_zero(p->smt, smt_extract(p->smt, e->size, width - spare, spare));
}

/* As seen from the external block's address space, the local at `base` lies outside that block. */
static Term cast_avoids_external(Placer *p, const LocalExtent *e, Term base, const Addressed *external) {
  Smt *s = p->smt;
  if (external->type->address_space == e->local->type->address_space) return smt_bool(s, true);
  Map moved = {0};
  map_put(p->arena, &moved, e->local->base, base);
  Term cast = block_base(&e->run->exec, &(Place){.local = e->index}, external->type);
  uint32_t width = external->type->index_bits;
  cast = smt_trunc(s, smt_substitute(s, p->arena, &moved, cast, VAR_SOURCE_CHOICE), width);
  Term start = smt_trunc(s, external_base(p->world, external->block, external->type), width);
  Term size = smt_trunc(s, external_extent(p->world, external->block, external->type), width);
  Term both = smt_and(s, e->exists, external_starts_alive(p->world, external->block));
  return smt_implies(s, both, blocks_are_apart(s, cast, smt_resize(s, e->size, width, false), start, size));
}

/* A local that the target has lost gets a new address, which is assumed to be free, unless the local is huge. LangRef,
 * 'alloca': where the stack has no room, the source is undefined. */
static LocalExtent find_room(Placer *p, LocalExtent e, const LocalExtentVec *occupied) {
  Smt *s = p->smt;
  VarInfo info = *smt_var_info(s, e.local->base_choice);
  info.kind = VAR_TARGET_CHOICE;
  info.origin = 0;
  info.typical += info.typical / 8;
  uint32_t width = e.local->type->index_bits, zeros = e.local->type->bits - info.width;
  Term base = smt_var(s, info);
  if (zeros) base = smt_concat(s, base, smt_zero(s, zeros));
  e.base = smt_trunc(s, base, width);
  Term modest = is_modest(p, &e);
  guess_address(p, e.local, base, modest);
  e.exists = is_settled(s, e.exists) ? smt_and(s, e.exists, modest) : modest;
  assume(p, is_placed(p, &e));
  if (!p->world->survey.compares_addresses) return e;
  VEC_EACH (external, &p->externals) {
    assume(p, avoids_external(p, &e, external));
    if (local_is_on_stack(e.local)) assume(p, cast_avoids_external(p, &e, base, external));
  }
  VEC_EACH (other, occupied)
    assume(p, keep_apart(p, &e, other, is_settled(s, other->exists) ? smt_and(s, e.exists, other->exists) : e.exists));
  VEC_EACH (address, &p->runs[SIDE_SOURCE]->compared)
    if (smt_width(s, *address) == width)
      assume(p, smt_implies(s, e.exists, smt_ult(s, e.size, smt_sub(s, *address, e.base))));
  return e;
}

static void place_all(Placer *p, const uint32_t *counterparts) {
  Run *source = p->runs[SIDE_SOURCE], *target = p->runs[SIDE_TARGET];
  bool *shared = ARENA_ARRAY(p->arena, bool, target->locals.count);
  LocalExtentVec used[SIDE_COUNT] = {0}, homeless = {0};
  for (uint32_t k = 0; k < source->locals.count; k++) {
    const Local *local = &source->locals.items[k];
    uint32_t j = counterparts[k];
    bool is_free =
        local->address_used && !local->may_be_captured && j != NO_LOCAL && !target->locals.items[j].address_used;
    bool shares = j != NO_LOCAL && !is_free && can_share_address(p->smt, local, &target->locals.items[j]);
    if (shares) guess_address(p, local, target->locals.items[j].base, target->locals.items[j].exists);
    if (!local->address_used) continue;
    VEC_PUSH(p->arena, &used[SIDE_SOURCE], extent_of(p, source, k));
    if (shares)
      shared[j] = true;
    else if (local_is_chosen(local))
      VEC_PUSH(p->arena, &homeless, extent_of(p, source, k));
  }
  for (uint32_t j = 0; j < target->locals.count; j++) {
    const Local *local = &target->locals.items[j];
    if (shared[j] || local->address_used || (local->may_be_captured && used[SIDE_SOURCE].count))
      VEC_PUSH(p->arena, &used[SIDE_TARGET], extent_of(p, target, j));
  }
  lay_out(p, &used[SIDE_SOURCE], SIDE_SOURCE);
  lay_out(p, &used[SIDE_TARGET], SIDE_TARGET);
  VEC_EACH (e, &used[SIDE_SOURCE])
    if (!local_is_chosen(e->local)) VEC_PUSH(p->arena, &used[SIDE_TARGET], *e);
  VEC_EACH (e, &homeless) {
    LocalExtent room = find_room(p, *e, &used[SIDE_TARGET]);
    VEC_PUSH(p->arena, &used[SIDE_TARGET], room);
  }
}

/* Its life may end before the function does. */
static bool may_end_first(const Run *run, const Local *local) {
  if (local_can_die_early(local) || (local_is_on_stack(local) && local->frame && local->frame->caller)) return true;
  VEC_EACH (call, &run->exec.world->survey.calls[run->exec.side]) {
    const Function *callee = (*call)->call->function;
    if (callee && callee->intrinsic && !strcmp(callee->intrinsic, "llvm.stackrestore")) return true;
  }
  return false;
}

/* The source's locals that have those names live together. */
static Term namesakes_live_together(Placer *p, const Local *a, const Local *b) {
  Smt *s = p->smt;
  Run *source = p->runs[SIDE_SOURCE];
  Term together = smt_bool(s, false);
  for (uint32_t k = 0; k < source->locals.count; k++) {
    Term first = smt_eq(s, source->locals.items[k].name, a->name);
    if (smt_is_false(s, first) || !source->locals.items[k].may_be_captured) continue;
    for (uint32_t i = 0; i < source->locals.count; i++) {
      Term named = smt_and(s, first, smt_eq(s, source->locals.items[i].name, b->name));
      if (smt_is_false(s, named) || !source->locals.items[i].may_be_captured) continue;
      LocalExtent one = extent_of(p, source, k), other = extent_of(p, source, i);
      together = smt_or(s, together, smt_and(s, named, live_together(p, &one, &other)));
    }
  }
  return together;
}

/* The target allocates after it has freed an external block, and the source before. */
static Term may_reuse_freed_block(Run *source, Run *target, const Local *local) {
  Smt *s = source->exec.smt;
  Term reuses = smt_bool(s, false);
  if (local->kind != LOCAL_HEAP || !local->may_be_captured || !local->births.count) return reuses;
  for (uint32_t i = 0; i < local->births.items[0].free_count; i++) {
    const Free *freed = &target->frees.items[i];
    Place place = {.block = freed->block, .local = NO_LOCAL};
    Term is_free = smt_and(s, smt_and(s, local->exists, freed->when), smt_not(s, smt_sign(s, freed->block)));
    VEC_EACH (twin, &source->locals) {
      Term named = smt_and(s, is_free, smt_eq(s, twin->name, local->name));
      if (twin->kind != LOCAL_HEAP || !twin->births.count || smt_is_false(s, named)) continue;
      Term alive = block_is_alive(&source->exec, &twin->births.items[0], &place);
      reuses = smt_or(s, reuses, smt_and(s, named, smt_and(s, twin->exists, alive)));
    }
  }
  return reuses;
}

/* This holds for a run that cuts its loops too. Each birth of the source is in some iteration, and the proof covers
 * that one. A birth of the target in another iteration is not seen, which only fails the proof. */
Term placement_may_share_address(Run *source, Run *target) {
  Smt *s = source->exec.smt;
  Placer p = {.smt = s, .arena = source->exec.arena, .world = source->exec.world, .runs = {source, target}};
  Term shares = smt_bool(s, false);
  VEC_EACH (local, &target->locals)
    shares = smt_or(s, shares, may_reuse_freed_block(source, target, local));
  for (uint32_t j = 0; j < target->locals.count; j++)
    for (uint32_t i = 0; i < j && target->locals.items[j].may_be_captured; i++) {
      const Local *earlier = &target->locals.items[i];
      if (!earlier->may_be_captured) continue;
      LocalExtent a = extent_of(&p, target, i), b = extent_of(&p, target, j);
      if (!may_end_first(target, a.local) && !may_end_first(target, b.local)) continue;
      Term apart = smt_and(s, smt_and(s, a.exists, b.exists), smt_not(s, live_together(&p, &a, &b)));
      if (!smt_is_false(s, apart))
        shares = smt_or(s, shares, smt_and(s, apart, namesakes_live_together(&p, a.local, b.local)));
    }
  return shares;
}

static bool has_observed_local(const Run *run) {
  VEC_EACH (local, &run->locals)
    if (local->kind != LOCAL_SHADOW && local_is_observed(local)) return true;
  return false;
}

/* An address that the function uses can be compared with any that the outside has learnt. Where the target's locals may
 * overlap, the source's captured ones then need addresses too. */
static void give_captured_locals_addresses(Run *source, const Run *target) {
  bool uses_address = false, may_overlap = false;
  VEC_EACH (local, &source->locals)
    uses_address |= local->address_used && !local->may_be_captured;
  VEC_EACH (local, &target->locals)
    may_overlap |= may_end_first(target, local);
  if (!uses_address || !may_overlap) return;
  VEC_EACH (local, &source->locals)
    local->address_used |= local->may_be_captured && local_is_chosen(local);
}

ForallProblem placement_problem(Run *source, Run *target) {
  Smt *s = source->exec.smt;
  Placer p = {s,
              source->exec.arena,
              source->exec.world,
              {source, target},
              {.assumed = aliasing_spoilt_loads_conflict(target), .legal = smt_bool(s, true)},
              {0},
              {0}};
  if (!has_observed_local(source) && !has_observed_local(target)) return p.problem;
  give_captured_locals_addresses(source, target);
  Map seen = {0};
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
    VEC_EACH (external, &p.runs[side]->addressed) {
      if (!map_get(&seen, external->block) && !(smt_kinds(s, external->block) & VAR_ANY_UNDEF))
        VEC_PUSH(p.arena, &p.externals, *external);
      map_put(p.arena, &seen, external->block, 1);
    }
  const Hints *hints = source->hints;
  bool given = hints->counterparts && hints->counterpart_count == source->locals.count;
  const uint32_t *counterparts = given ? hints->counterparts : guess_paired_locals(source, target);
  name_locals(&p, counterparts);
  place_all(&p, counterparts);
  p.problem.guesses = p.guesses.items;
  p.problem.guess_count = p.guesses.count;
  return p.problem;
}
