/* LangRef, "'tbaa' Metadata": accesses that alias although their tags conflict are UB, in whichever functions they are.
 * So the target's tag has to be the source's for that byte, or an ancestor of it. */
#include "ir/sem/memory/access.h"
#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/padding.h"
#include "ir/sem/memory/tbaa.h"
#include "support/util.h"
#include "validator/obligations/claims.h"

#define NEW_TYPE "a !tbaa tag that the source does not give that memory"

/* A read conflicts with fewer accesses than a write. */
static Term gives_type(const void *context, const Access *given, const Access *claim) {
  Obligations *o = (Obligations *)context;
  bool fits = (given->writes || !claim->writes) && tbaa_generalises(claim->tbaa, given->tbaa);
  return fits ? claims_in_same_life(o, given, claim) : smt_bool(o->smt, false);
}

static void add_ranges(Precedents *words, const Access *access) {
  for (uint32_t i = 0; i < tbaa_range_count(access); i++) {
    Access range = tbaa_range(&words->o->source->exec, access, i);
    if (range.tbaa) precedents_add(words, &range);
  }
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
    if (conflicts) any = smt_or(o->smt, any, precedents_has_byte(o, given, &claim->access, claim->gap.offset));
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

/* ---- Locals that the target merges ---- */

typedef VEC(const Event *) CallVec;

static CallVec calls_that_see(Obligations *o, uint32_t local) {
  CallVec calls = {0};
  const EventVec *lists[] = {&o->source->events, &o->source->pure_calls};
  for (size_t k = 0; k < COUNT_OF(lists); k++)
    VEC_EACH (call, lists[k])
      if (call->kind == EVENT_CALL && local < call->sees.local_count && !smt_is_false(o->smt, call->sees.locals[local]))
        VEC_PUSH(o->arena, &calls, call);
  return calls;
}

/* The target's local of that name begins a lifetime between the two calls. Only events tell the time. */
static Term is_reborn_between(Obligations *o, Term name, const Event *first, const Event *second) {
  Smt *s = o->smt;
  Term reborn = smt_bool(s, false);
  if (event_is_pure(first) || event_is_pure(second)) return reborn;
  VEC_EACH (local, &o->target->locals)
    VEC_EACH (birth, &local->births) {
      Term between = smt_and(s, smt_ule(s, first->key, birth->events), smt_ult(s, birth->events, second->key));
      reborn = smt_or(s, reborn, smt_and(s, smt_eq(s, local->name, name), smt_and(s, birth->path->reached, between)));
    }
  return reborn;
}

/* One callee may write one of the source's locals and another callee use the other, in one lifetime of the target's. */
static Term callees_meet(Obligations *o, uint32_t one, uint32_t other) {
  Smt *s = o->smt;
  Term meet = smt_bool(s, false), name = o->source->locals.items[one].name;
  CallVec firsts = calls_that_see(o, one), seconds = calls_that_see(o, other);
  VEC_EACH (first, &firsts)
    VEC_EACH (second, &seconds) {
      const Event *a = *first, *b = *second;
      if (a == b || (event_is_pure(a) && event_is_pure(b))) continue;
      /* The calls of a summarised loop's earlier iterations are in no list. */
      if (o->source->now.summaries) return smt_bool(s, true);
      Term both =
          smt_and(s, smt_and(s, a->executed, a->sees.locals[one]), smt_and(s, b->executed, b->sees.locals[other]));
      Term apart = smt_or(s, is_reborn_between(o, name, a, b), is_reborn_between(o, name, b, a));
      meet = smt_or(s, meet, smt_and(s, both, smt_not(s, apart)));
    }
  return meet;
}

static bool has_tagged_call(const Run *run) {
  VEC_EACH (call, &run->exec.world->survey.calls[run->exec.side])
    if ((*call)->tbaa && !((*call)->call->function && (*call)->call->function->intrinsic)) return true;
  return false;
}

/* The source's callees may give two locals conflicting tags. MemCpyOpt merges them without asking, and --exact-copies
 * accepts that unless the tags stay in sight. */
static void check_merged_locals(Obligations *o) {
  Smt *s = o->smt;
  if (o->source->exec.world->options.accepts_elided_copies && !has_tagged_call(o->target)) return;
  const Local *locals = o->source->locals.items;
  for (uint32_t k = 0; k < o->source->locals.count && !run_failed(o->source); k++)
    for (uint32_t i = 0; i < k && locals[k].may_be_visible; i++) {
      Term merged = locals[i].may_be_visible ? smt_eq(s, locals[i].name, locals[k].name) : smt_bool(s, false);
      if (smt_is_false(s, merged)) continue;
      merged = smt_and(s, merged, smt_and(s, smt_is_nonzero(s, locals[i].size), smt_is_nonzero(s, locals[k].size)));
      obligations_add_unsure(o, smt_and(s, merged, callees_meet(o, i, k)),
                             "the !tbaa tags of callees that now share a local; --exact-copies accepts that");
      run_check_limits(&o->source->exec);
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
  check_merged_locals(o);
}
