/* Alias metadata on a call speaks of what the callee touches. That cannot be checked, so what the target claims, the
 * source has to claim of the same call. */
#include "ir/sem/memory/access.h"
#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/reach.h"
#include "ir/sem/memory/scopes.h"
#include "ir/sem/memory/tbaa.h"
#include "validator/obligations/claims.h"

#define MORE_CLAIMED "alias metadata that keeps a call from more memory"

/* ---- Types ---- */

static bool same_fields(const Inst *a, const Inst *b) {
  for (uint32_t i = 0; i < a->tbaa_field_count && a->tbaa_field_count == b->tbaa_field_count; i++) {
    const TbaaField *own = &a->tbaa_fields[i], *given = &b->tbaa_fields[i];
    if (own->offset != given->offset || own->size != given->size || !tbaa_generalises(own->tag, given->tag))
      return false;
  }
  return a->tbaa_field_count == b->tbaa_field_count;
}

/* The tag of a call is that of all its accesses, and so is its invariance. */
static bool claims_new_type(const Event *before, const Event *after) {
  const Inst *own = after->inst, *given = before->inst;
  if (own->tbaa_field_count && !same_fields(own, given)) return true;
  if (own->flags & ~given->flags & (FLAG_INVARIANT_LOAD | FLAG_INVARIANT_GROUP)) return true;
  if (!own->tbaa) return false;
  return !tbaa_generalises(own->tbaa, given->tbaa) || (own->tbaa->constant && !given->tbaa->constant);
}

static void add_new_type(Obligations *o, const Event *before, const Event *after, Term when) {
  const TbaaTag *tag = after->inst->tbaa;
  uint32_t held_back = before->promises.excluded | run_source(&o->source->exec)->attrs.excluded;
  bool sure = tag && !tbaa_is_topmost(tag) && !tbaa_generalises(tag, before->inst->tbaa) && !after->approximate &&
              !(held_back & EFFECT_READ_OTHER) && after->kind == EVENT_CALL;
  const char *claim = arena_printf(
      o->arena,
      "gives its call of %s the !tbaa tag %s, and the source does not; a callee that reads what a caller stored "
      "under a conflicting tag is UB in the target alone",
      after->name, tag ? tbaa_text(o->arena, tag) : "of a field");
  obligations_add(o, (Violation){.kind = VIOLATION_CLAIM,
                                 .reason = CLAIMS_MORE,
                                 .when = when,
                                 .maybe_spurious = smt_bool(o->smt, !sure),
                                 .why_spurious = MORE_CLAIMED,
                                 .step = after->step,
                                 .claim = claim});
}

/* ---- Scopes ---- */

typedef struct {
  Obligations *o;
  const Event *before, *after;
} Calls;

static Term source_keeps_apart(Obligations *o, ScopeSite a, ScopeSite b) {
  if (tbaa_conflict(a.inst->tbaa, b.inst->tbaa)) return smt_bool(o->smt, true);
  return scopes_exclusion(&o->source->exec, a, b).holds;
}

static Term gives_scope(const void *context, const Access *given, const Access *claim) {
  const Calls *calls = context;
  Smt *s = calls->o->smt;
  if (claim->writes && !given->writes) return smt_bool(s, false);
  Term apart = source_keeps_apart(calls->o, calls->before->site, given->site);
  return smt_is_false(s, apart) ? apart : smt_and(s, apart, claims_in_same_life(calls->o, given, claim));
}

static bool may_reach(const Smt *s, const Event *call, const Access *access) {
  uint32_t local = access->at.local;
  if (event_is_pure(call) && !access->writes) return false;
  return local == NO_LOCAL || (local < call->sees.local_count && !smt_is_false(s, call->sees.locals[local]));
}

/* Nothing but the scopes keeps the callee from the byte. It reads what the target writes, and writes what that reads.
 */
static void judge_scope(Obligations *o, const MemoryClaim *judged) {
  const Calls *calls = judged->context;
  const Access *claim = &judged->access;
  Term offset = judged->gap.offset;
  if (calls->after->kind != EVENT_CALL) return;
  Smt *s = o->smt;
  Exec *x = &o->target->exec;
  uint32_t needed = claim->writes ? EFFECT_READ_OTHER : EFFECT_WRITE_OTHER;
  bool able = !((calls->after->promises.excluded | run_source(x)->attrs.excluded) & needed);
  if (claim->at.local != NO_LOCAL) {
    able &= o->target->locals.items[claim->at.local].births.count <= 1;
    for (uint32_t i = 0; i < calls->after->arg_count; i++)
      able &= !(calls->after->promises.args[i].flags & (ATTR_NOREAD | ATTR_NOWRITE));
  }
  Term can = smt_and(s, smt_bool(s, able), footprint_holds(x, &calls->after->sees, &claim->at));
  can = smt_and(s, can,
                smt_and(s, block_is_writable(x, &claim->at), block_is_alive(x, &calls->after->state, &claim->at)));
  VEC_EACH (given, &o->source->accesses) {
    Term approximated = scopes_exclusion(&o->source->exec, calls->before->site, given->site).approximated;
    if (aliasing_is_invariant(given->inst)) approximated = smt_bool(s, true);
    if (!smt_is_false(s, approximated))
      can = smt_and(s, can, smt_not(s, smt_and(s, approximated, precedents_has_byte(o, given, claim, offset))));
  }
  const char *text = arena_printf(o->arena,
                                  "in a scope that keeps its call of %s away, and the source does not; a callee that "
                                  "%s it is UB in the target alone",
                                  calls->after->name, claim->writes ? "reads" : "writes");
  claims_show(o, judged, smt_and(s, can, smt_not(s, claims_is_speculated(o, judged))), text);
}

typedef struct {
  const Access *access;
  Gap gap;
} NewScope;

typedef VEC(NewScope) NewScopeVec;

/* The bytes that the target keeps its call from, and the source does not. */
static NewScopeVec new_scopes_of_accesses(const Calls *calls) {
  Obligations *o = calls->o;
  Smt *s = o->smt;
  if (!o->source_accesses) {
    o->source_accesses = ARENA_NEW(o->arena, Precedents);
    o->source_accesses->o = o;
    VEC_EACH (access, &o->source->accesses)
      precedents_add(o->source_accesses, access);
  }
  NewScopeVec found = {0};
  VEC_EACH (access, &o->target->accesses) {
    if (access->possible || !may_reach(s, calls->after, access)) continue;
    Term apart = scopes_exclusion(&o->target->exec, calls->after->site, access->site).holds;
    if (smt_is_false(s, apart)) continue;
    Gap gap = precedents_gap(o->source_accesses, access, gives_scope, calls);
    gap.when = smt_and(s, gap.when, apart);
    if (!smt_is_false(s, gap.when)) VEC_PUSH(o->arena, &found, (NewScope){access, gap});
  }
  return found;
}

static Term is_same_life_change(Obligations *o, const Access *given, const Access *own) {
  Smt *s = o->smt;
  if (!given->changes_life || (given->at.local == NO_LOCAL) != (own->at.local == NO_LOCAL)) return smt_bool(s, false);
  if (own->at.local == NO_LOCAL) return smt_eq(s, given->at.block, own->at.block);
  return smt_eq(s, o->source->locals.items[given->at.local].name, o->target->locals.items[own->at.local].name);
}

/* The target keeps its call from a block whose life it begins or ends, and the source does not. */
static Term new_scopes_of_lives(const Calls *calls) {
  Obligations *o = calls->o;
  Smt *s = o->smt;
  Term more = smt_bool(s, false);
  VEC_EACH (own, &o->target->accesses) {
    if (!own->changes_life || !may_reach(s, calls->after, own)) continue;
    Term is_new = smt_and(s, own->at.when, scopes_exclusion(&o->target->exec, calls->after->site, own->site).holds);
    for (uint32_t i = 0; i < o->source->accesses.count && !smt_is_false(s, is_new); i++) {
      const Access *given = &o->source->accesses.items[i];
      Term same = is_same_life_change(o, given, own);
      if (smt_is_false(s, same)) continue;
      same = smt_and(s, smt_and(s, same, given->at.when), source_keeps_apart(o, calls->before->site, given->site));
      is_new = smt_and(s, is_new, smt_not(s, same));
    }
    more = smt_or(s, more, is_new);
  }
  return more;
}

/* The target keeps its call apart from another, and the source does not keep their counterparts apart. */
static Term new_scopes_of_calls(const Calls *calls) {
  Obligations *o = calls->o;
  Smt *s = o->smt;
  Term more = smt_bool(s, false);
  VEC_EACH (claimed, &o->target->events) {
    if (claimed == calls->after || !scopes_cover_event(claimed)) continue;
    Term apart = scopes_exclusion(&o->target->exec, calls->after->site, claimed->site).holds,
         given = smt_bool(s, false);
    if (smt_is_false(s, apart)) continue;
    VEC_EACH (own, &o->source->events) {
      Term together = smt_eq(s, own->key, claimed->key);
      if (own == calls->before || smt_is_false(s, together) || !events_are_alike(own, claimed)) continue;
      together = smt_and(s, own->executed, together);
      given = smt_or(s, given, smt_and(s, together, source_keeps_apart(o, calls->before->site, own->site)));
    }
    more = smt_or(s, more, smt_and(s, smt_and(s, claimed->executed, apart), smt_not(s, given)));
  }
  return more;
}

static Term new_scopes_of_others(const Calls *calls) {
  return smt_or(calls->o->smt, new_scopes_of_calls(calls), new_scopes_of_lives(calls));
}

void obligations_of_call_metadata(Obligations *o, const Event *before, const Event *after, Term together) {
  Smt *s = o->smt;
  if (!scopes_cover_event(after)) {
    /* A volatile or atomic write is run without the choices of ir/sem/memory/padding.h. */
    if (after->inst->tbaa_field_count && !same_fields(after->inst, before->inst))
      obligations_add_unsure(o, together, "the fields and the padding of a volatile or atomic access");
    return;
  }
  if (claims_new_type(before, after)) add_new_type(o, before, after, together);
  if (!scopes_apply(&after->site)) return;
  Calls calls = {o, before, after};
  obligations_add_unsure(o, smt_and(s, together, new_scopes_of_others(&calls)), MORE_CLAIMED);
  NewScopeVec found = new_scopes_of_accesses(&calls);
  VEC_EACH (claim, &found) {
    Gap gap = {smt_and(s, together, claim->gap.when), claim->gap.offset};
    claims_add(
        o, (MemoryClaim){*claim->access, gap, MORE_CLAIMED, judge_scope, arena_copy(o->arena, &calls, sizeof calls)});
  }
}

static Term claims_more(Obligations *o, const Event *before, const Event *after) {
  Smt *s = o->smt;
  if (claims_new_type(before, after)) return smt_bool(s, true);
  if (!scopes_apply(&after->site)) return smt_bool(s, false);
  Calls calls = {o, before, after};
  Term more = new_scopes_of_others(&calls);
  NewScopeVec found = new_scopes_of_accesses(&calls);
  VEC_EACH (claim, &found)
    more = smt_or(s, more, claim->gap.when);
  return more;
}

/* A pure call needs the word of one of the source's that it refines. */
void obligations_of_pure_metadata(Obligations *o, const Event *after) {
  Smt *s = o->smt;
  const Inst *inst = after->inst;
  bool has_claims = inst->tbaa || inst->tbaa_field_count || inst->flags & (FLAG_INVARIANT_LOAD | FLAG_INVARIANT_GROUP);
  if (!scopes_cover_event(after) || !(has_claims || scopes_apply(&after->site))) return;
  Term unjustified = after->executed;
  VEC_EACH (before, &o->source->pure_calls) {
    if (!events_are_alike(before, after)) continue;
    MismatchVec mismatches = event_mismatches(&o->source->exec, before, &o->target->exec, after, false);
    Term stands_for = smt_and(s, before->executed, smt_not(s, mismatches_any(s, &mismatches)));
    if (!smt_is_false(s, stands_for))
      unjustified = smt_and(s, unjustified, smt_implies(s, stands_for, claims_more(o, before, after)));
  }
  obligations_add_unsure(o, unjustified, MORE_CLAIMED);
}
