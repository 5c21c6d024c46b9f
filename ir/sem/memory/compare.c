/* Comparing lanes. */
#include "ir/sem/memory/compare.h"

#include <string.h>

#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/pointer.h"
#include "ir/sem/poison.h"

Term compare_public_block(Exec *x, const Type *type, Lane pointer) {
  Term block = provenance_block(x->smt, pointer.provenance);
  PlaceVec places = pointer_places(x, type, pointer);
  Term public = NO_TERM;
  bool any_local = false;
  VEC_EACH (place, &places) {
    Term here = place->local == NO_LOCAL ? place->block : x->run->locals.items[place->local].name;
    any_local |= place->local != NO_LOCAL;
    public = public ? smt_ite(x->smt, place->when, here, public) : here;
  }
  return any_local ? public : block;
}

/* Whatever the outside may do with the source's local, it may do with the target's. */
static Term can_stand_for(Smt *s, const Local *source, const Local *target) {
  bool on_heap = source->kind == LOCAL_HEAP;
  if (on_heap && (target->kind != LOCAL_HEAP || strcmp(source->family, target->family) != 0)) return smt_bool(s, false);
  if (source->type != target->type) return smt_bool(s, false);
  Term address = source->address_used && source->may_be_captured ? smt_eq(s, source->base, target->base)
                                                                 : smt_bool(s, target->align >= source->align);
  return smt_and(s, address, smt_ule(s, source->size, target->size));
}

static Term same_block(View before, View after, const PlaceVec *a, const PlaceVec *b) {
  Smt *s = before.x->smt;
  Term same = smt_bool(s, false);
  uint32_t plain = 0;
  VEC_EACH (p, a)
    VEC_EACH (q, b) {
      if ((p->local == NO_LOCAL) != (q->local == NO_LOCAL)) continue;
      Term match = smt_eq(s, p->block, q->block);
      if (p->local != NO_LOCAL && before.x != after.x) {
        const Local *source = &before.x->run->locals.items[p->local], *target = &after.x->run->locals.items[q->local];
        match = smt_and(s, smt_eq(s, source->name, target->name), can_stand_for(s, source, target));
      }
      same = smt_or(s, same, smt_and(s, smt_and(s, p->when, q->when), match));
      plain += p->when == q->when && smt_is_true(s, match);
    }
  return plain == a->count ? smt_bool(s, true) : same;
}

/* A constant that has no name or address of its own may be replaced by a part of another, or stand for a copy. */
static Term is_replaceable(View view, const PlaceVec *places) {
  Term any = smt_bool(view.x->smt, false);
  VEC_EACH (place, places) {
    const Global *global = place->local == NO_LOCAL ? block_global(view.x->world, place->block) : NULL;
    if (global && !(global->sides[SIDE_SOURCE].present && global->sides[SIDE_TARGET].present))
      any = smt_or(view.x->smt, any, place->when);
  }
  return any;
}

static Term is_local(Smt *s, const PlaceVec *places) {
  Term any = smt_bool(s, false);
  VEC_EACH (place, places)
    if (place->local != NO_LOCAL) any = smt_or(s, any, place->when);
  return any;
}

/* The same place in the same block refines a pointer, and so does its address if it has no block to lose. LLVM also
 * puts null for any pointer with that address. A pointer that came from an integer stands for no other kind. */
static LaneDifference compare_pointers(View before, View after, const Type *type, Lane a, Lane b) {
  Smt *s = before.x->smt;
  PlaceVec from = pointer_places(before.x, type, a), to = pointer_places(after.x, type, b);
  Term no = smt_bool(s, false), external = smt_not(s, smt_or(s, is_local(s, &from), is_local(s, &to)));
  if (a.bits == b.bits && a.provenance == b.provenance && (smt_is_true(s, external) || before.x == after.x))
    return (LaneDifference){no, no, no};

  Term wild_a = provenance_wild(s, a.provenance), wild_b = provenance_wild(s, b.provenance);
  Term loose_a = smt_is_zero(s, provenance_block(s, a.provenance)),
       loose_b = smt_is_zero(s, provenance_block(s, b.provenance));
  Term block = smt_is_true(s, external)
                   ? smt_eq(s, provenance_block(s, a.provenance), provenance_block(s, b.provenance))
                   : same_block(before, after, &from, &to);
  Term same = smt_and(s, smt_and(s, block, smt_eq(s, a.bits, b.bits)),
                      smt_or(s, smt_or(s, wild_a, loose_a), smt_not(s, wild_b)));
  if (a.provenance == b.provenance && a.bits == b.bits && smt_is_true(s, block)) return (LaneDifference){no, no, no};
  /* The source's address can find any block, which only another such address can too. */
  Term finds = smt_and(s, loose_a, smt_or(s, wild_a, smt_bool(s, pointer_null_is_valid(before.x, type))));
  Term by_address = smt_or(s, smt_and(s, loose_a, smt_not(s, finds)), smt_and(s, wild_a, wild_b));
  if (!smt_is_false(s, by_address))
    same = smt_or(s, same,
                  smt_and(s, by_address, smt_eq(s, pointer_bits(before.x, type, a), pointer_bits(after.x, type, b))));
  /* Two pointers that came from integers differ only where their addresses do, which is a sure difference. */
  Term unsure = smt_and(s, smt_or(s, finds, wild_a), smt_not(s, smt_and(s, wild_a, wild_b)));
  Term null_b = smt_and(s, loose_b, smt_is_zero(s, b.bits));
  if (!smt_is_false(s, null_b)) same = smt_or(s, same, smt_and(s, null_b, pointer_is_null(before.x, type, a)));

  Term doubtful = smt_or(s, smt_or(s, is_replaceable(before, &from), is_replaceable(after, &to)), unsure);
  return (LaneDifference){no, smt_not(s, same), doubtful};
}

LaneDifference compare_lanes(View before, View after, const Type *scalar, Lane a, Lane b) {
  Smt *s = before.x->smt;
  Term defined = smt_not(s, a.poison);
  LaneDifference difference = {.approximate = smt_bool(s, false)};
  if (a.provenance)
    difference = compare_pointers(before, after, scalar, a, b);
  else
    difference.value = smt_ne(s, a.bits, b.bits);
  difference.poison = poison_is_added(before.x->world, a.poison, b.poison);
  difference.value = smt_and(s, defined, difference.value);
  return difference;
}
