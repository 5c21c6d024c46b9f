/* LangRef, "'tbaa' Metadata": accesses that alias although their tags conflict are UB, in whichever functions they are.
 * So the target's tag has to be the source's for that byte, or an ancestor of it. */
#include "ir/sem/memory/access.h"
#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/padding.h"
#include "ir/sem/memory/tbaa.h"
#include "validator/obligations/claims.h"

#define NEW_TYPE "a !tbaa tag that the source does not give that memory"

/* A read conflicts with fewer accesses than a write. Nothing writes what the source calls invariant. */
static Term gives_type(const void *context, const Access *given, const Access *claim) {
  Obligations *o = (Obligations *)context;
  bool fits =
      given->tbaa ? (given->writes || !claim->writes) && tbaa_generalises(claim->tbaa, given->tbaa) : !claim->writes;
  return fits ? claims_in_same_life(o, given, claim) : smt_bool(o->smt, false);
}

static void add_ranges(Precedents *words, const Access *access) {
  for (uint32_t i = 0; i < tbaa_range_count(access); i++) {
    Access range = tbaa_range(&words->o->source->exec, access, i);
    if (range.tbaa) precedents_add(words, &range);
  }
  if (aliasing_is_invariant(access->inst) && !access->writes) precedents_add(words, access);
}

/* ---- The access that shows a missing tag ---- */

/* Any type can have a sibling in another translation unit. But a front end may never give one to a type like char, so
 * for that the pair has to show one. */
static bool may_have_sibling(Obligations *o, const Precedents *words, const TbaaTag *tag) {
  if (!tbaa_is_topmost(tag)) return true;
  VEC_EACH (given, &words->accesses)
    if (tbaa_conflict(tag, given->tbaa)) return true;
  VEC_EACH (access, &o->target->accesses)
    if (tbaa_conflict(tag, access->inst->tbaa)) return true;
  return false;
}

/* A store under `witness` is UB in the source too. NULL stands for a new sibling of the claim's tag. */
static Term source_forbids(Obligations *o, const MemoryClaim *claim, const TbaaTag *witness) {
  const Precedents *words = claim->context;
  const TbaaTag *tag = claim->access.tbaa;
  Term any = smt_bool(o->smt, false);
  VEC_EACH (given, &words->accesses) {
    bool conflicts = witness ? tbaa_conflict(witness, given->tbaa)
                             : tbaa_conflict(tag, given->tbaa) || tbaa_generalises(tag, given->tbaa);
    if (conflicts || !given->tbaa)
      any = smt_or(o->smt, any, precedents_has_byte(o, given, &claim->access, claim->gap.offset));
  }
  return any;
}

static void show_witness(Obligations *o, const MemoryClaim *claim, Term possible, const TbaaTag *witness) {
  const char *text = arena_printf(o->arena,
                                  "under the !tbaa tag %s, and the source does not; a caller's or a callee's store to "
                                  "it under %s is UB in the target alone",
                                  tbaa_text(o->arena, claim->access.tbaa),
                                  witness ? tbaa_text(o->arena, witness) : "a sibling of that tag");
  claims_show(o, claim, smt_and(o->smt, possible, smt_not(o->smt, source_forbids(o, claim, witness))), text);
}

/* The witness is a tag that the source gives the byte, or a new one. Before the replay that is too much to tell. */
static void judge_type(Obligations *o, const MemoryClaim *claim) {
  Smt *s = o->smt;
  const Precedents *words = claim->context;
  const TbaaTag *tag = claim->access.tbaa;
  Term possible = smt_and(s, smt_not(s, claims_is_speculated(o, claim)), claims_outside_can(o, &claim->access, true));
  if (!o->source->exec.world->modes.replay) {
    claims_show(o, claim, smt_and(s, possible, smt_bool(s, may_have_sibling(o, words, tag))), "");
    return;
  }
  Map tried = {0};
  VEC_EACH (given, &words->accesses) {
    if (!tbaa_conflict(tag, given->tbaa) || map_get(&tried, (uintptr_t)given->tbaa)) continue;
    if (smt_is_false(s, precedents_has_byte(o, given, &claim->access, claim->gap.offset))) continue;
    map_put(o->arena, &tried, (uintptr_t)given->tbaa, 1);
    show_witness(o, claim, possible, given->tbaa);
  }
  if (may_have_sibling(o, words, tag)) show_witness(o, claim, possible, NULL);
}

static void check_type(Precedents *words, const Access *access) {
  Obligations *o = words->o;
  Gap gap = precedents_gap(words, access, gives_type, o);
  if (smt_is_false(o->smt, gap.when)) return;
  gap.when = smt_and(o->smt, gap.when, smt_not(o->smt, block_is_constant(&o->target->exec, &access->at)));
  claims_add(o, (MemoryClaim){*access, gap, NEW_TYPE, judge_type, words});
}

/* ---- Padding ---- */

/* The source may leave anything in its padding, and its run tries only some of that. */
void claims_flag_spurious_padding(Obligations *o) {
  Smt *s = o->smt;
  VEC_EACH (access, &o->source->accesses) {
    AccessVec padding = padding_ranges(&o->source->exec, access);
    VEC_EACH (range, &padding) {
      Term matters = smt_bool(s, false);
      VEC_EACH (violation, &o->violations) {
        const MemoryDifference *d = &violation->detail.memory;
        if (!d->before.bits) continue;
        Access differing = {.at = d->at, .length = access_bytes(&o->source->exec, d->size)};
        differing.at.when = violation->when;
        matters = smt_or(s, matters, accesses_overlap(s, range, &differing));
      }
      for (const Access *later = access; later < o->source->accesses.items + o->source->accesses.count; later++)
        if (later->reads_integer || later->reads_pointer)
          matters = smt_or(s, matters, accesses_overlap(s, range, later));
      obligations_approximate_if(o, matters, "what a copy leaves in the padding of its !tbaa.struct");
    }
  }
}

void claims_of_types(Obligations *o) {
  Precedents *words = ARENA_NEW(o->arena, Precedents);
  words->o = o;
  VEC_EACH (access, &o->source->accesses)
    add_ranges(words, access);
  VEC_EACH (access, &o->target->accesses)
    for (uint32_t i = 0; i < tbaa_range_count(access) && precedents_is_shared(o->target, access); i++) {
      Access claim = tbaa_range(&o->target->exec, access, i);
      if (claim.tbaa) check_type(words, &claim);
    }
}
