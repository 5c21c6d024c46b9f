/* Alias metadata that speaks of what callees and callers touch. That cannot be checked, so what the target claims, the
 * source has to. */
#include "ir/sem/memory/access.h"
#include "validator/check/obligations.h"

#define MORE_CLAIMED "alias metadata that keeps a call from more memory"

static bool has_metadata(const Event *call) {
  return call->kind == EVENT_CALL && (call->inst->tbaa || call->inst->scopes.count || call->inst->noalias.count);
}

static bool may_reach(const Smt *s, const Event *call, const Access *access) {
  uint32_t local = access->at.local;
  if (event_is_pure(call) && !access->writes) return false;
  return local == NO_LOCAL || (local < call->sees.local_count && !smt_is_false(s, call->sees.locals[local]));
}

static AccessVec accesses_apart_from(Obligations *o, const Run *run, const Event *call) {
  AccessVec apart = {0};
  VEC_EACH (access, &run->accesses)
    if (may_reach(o->smt, call, access) && aliasing_keeps_apart(call->inst, access->inst))
      VEC_PUSH(o->arena, &apart, *access);
  return apart;
}

static bool are_apart(const Event *call, const Event *other) {
  return call != other && other->kind == EVENT_CALL && aliasing_keeps_apart(call->inst, other->inst);
}

/* The target keeps `after` apart from one of its events, and the source does not keep `before` from its counterpart. */
static Term claims_more_of_events(Obligations *o, const Event *before, const Event *after) {
  Smt *s = o->smt;
  Term more = smt_bool(s, false);
  VEC_EACH (claimed, &o->target->events) {
    if (!are_apart(after, claimed)) continue;
    Term given = smt_bool(s, false);
    VEC_EACH (own, &o->source->events)
      if (events_are_alike(own, claimed) && are_apart(before, own))
        given = smt_or(s, given, smt_and(s, own->executed, smt_eq(s, own->key, claimed->key)));
    more = smt_or(s, more, smt_and(s, claimed->executed, smt_not(s, given)));
  }
  return more;
}

static Term claims_more(Obligations *o, const Event *before, const Event *after) {
  Term more = claims_more_of_events(o, before, after);
  AccessVec given = accesses_apart_from(o, o->source, before), claimed = accesses_apart_from(o, o->target, after);
  VEC_EACH (access, &claimed)
    more = smt_or(o->smt, more, obligations_lacks_precedent(o, access, &given));
  return more;
}

void obligations_of_call_metadata(Obligations *o, const Event *before, const Event *after, Term together) {
  if (has_metadata(after))
    obligations_add_unsure(o, smt_and(o->smt, together, claims_more(o, before, after)), MORE_CLAIMED);
}

void obligations_of_pure_metadata(Obligations *o, const Event *after) {
  Smt *s = o->smt;
  if (!has_metadata(after) || (after->promises.excluded & EFFECT_READS) == EFFECT_READS) return;
  Term unjustified = after->executed;
  VEC_EACH (before, &o->source->pure_calls)
    if (events_are_alike(before, after))
      unjustified = smt_and(s, unjustified, smt_implies(s, before->executed, claims_more(o, before, after)));
  obligations_add_unsure(o, unjustified, MORE_CLAIMED);
}

static uint64_t place_key(const Access *access) { return (uint64_t)access->at.block << 32 | access->at.offset; }

/* Only the source's accesses that are plainly at the same place are asked, which adds nothing to most formulas. */
void obligations_of_access_types(Obligations *o) {
  Smt *s = o->smt;
  if (o->source->exec.pair->forgot_tbaa_struct) return;
  Map by_place = {0};
  VEC_EACH (access, &o->source->accesses) {
    if (access->at.local != NO_LOCAL) continue;
    AccessVec *here = map_get_pointer(&by_place, place_key(access));
    if (!here) map_put_pointer(o->arena, &by_place, place_key(access), here = ARENA_NEW(o->arena, AccessVec));
    VEC_PUSH(o->arena, here, *access);
  }
  VEC_EACH (claim, &o->target->accesses) {
    const AccessVec *here = claim->inst->tbaa ? map_get_pointer(&by_place, place_key(claim)) : NULL;
    if (!here) continue;
    Term follows = smt_bool(s, false), differs = follows;
    VEC_EACH (access, here) {
      Term *sum = aliasing_type_follows(claim->inst->tbaa, access->inst->tbaa) ? &follows : &differs;
      *sum = smt_or(s, *sum, access->at.when);
    }
    obligations_add_unsure(o, smt_and(s, smt_and(s, claim->at.when, differs), smt_not(s, follows)),
                           "a !tbaa type that the source does not give that memory");
  }
}
