#include "validator/obligations/claims.h"

#include "ir/sem/memory/blocks.h"
#include "validator/obligations/placement.h"

static Violation violation_of(const MemoryClaim *claim) {
  Violation violation = {.kind = VIOLATION_CLAIM,
                         .reason = CLAIMS_MORE,
                         .when = claim->gap.when,
                         .why_spurious = claim->why_spurious,
                         .step = claim->access.step,
                         .site = claim->access.site};
  violation.detail.memory.at = claim->access.at;
  violation.detail.memory.at.offset = claim->gap.offset;
  return violation;
}

void claims_add(Obligations *o, MemoryClaim claim) {
  if (smt_is_false(o->smt, claim.gap.when)) return;
  Violation violation = violation_of(&claim);
  violation.maybe_spurious = smt_bool(o->smt, true);
  obligations_add(o, violation);
  VEC_PUSH(o->arena, &o->claims, arena_copy(o->arena, &claim, sizeof claim));
}

void claims_show(Obligations *o, const MemoryClaim *claim, Term sure, const char *text) {
  Violation violation = violation_of(claim);
  violation.when = smt_and(o->smt, violation.when, sure);
  violation.claim = arena_printf(o->arena, "%s this byte %s", claim->access.writes ? "writes" : "reads", text);
  obligations_add(o, violation);
}

static Term callee_can(Smt *s, const EventVec *events, uint32_t local, bool write) {
  uint32_t needed = write ? EFFECT_WRITE_ARG : EFFECT_READ_ARG;
  Term any = smt_bool(s, false);
  VEC_EACH (event, events) {
    bool able = event->kind == EVENT_CALL && !(event->promises.excluded & needed) && local < event->sees.local_count;
    for (uint32_t i = 0; able && i < event->arg_count; i++)
      able = !(event->promises.args[i].flags & (write ? ATTR_NOWRITE : ATTR_NOREAD));
    if (able && !event->inst->tbaa) any = smt_or(s, any, smt_and(s, event->executed, event->sees.locals[local]));
  }
  return any;
}

static Term can_reach_local(Obligations *o, const Run *run, uint32_t local, bool write) {
  Smt *s = o->smt;
  if (run->locals.items[local].kind == LOCAL_RETURNED) return smt_bool(s, true);
  if (run->locals.items[local].births.count > 1) return smt_bool(s, false);
  Term can = smt_or(s, callee_can(s, &run->events, local, write), callee_can(s, &run->pure_calls, local, write));
  const Exit *exit = &run->returned;
  if (local < exit->visible.local_count) can = smt_or(s, can, smt_and(s, exit->when, exit->visible.locals[local]));
  return can;
}

Term claims_outside_can(Obligations *o, const Access *claim, bool write) {
  Smt *s = o->smt;
  Exec *x = &o->source->exec;
  if (claim->at.local == NO_LOCAL) {
    Term can = write ? block_is_writable(x, &claim->at) : smt_bool(s, true);
    /* LLVM takes what a parameter that is both noalias and readonly points to for a constant. */
    for (uint32_t i = 0; i < run_source(x)->param_count; i++)
      if (!(~run_source(x)->params[i].attrs.flags & (ATTR_NOALIAS | ATTR_NOWRITE)))
        can = smt_and(s, can, smt_not(s, tag_is(s, claim->at.tag, i)));
    return can;
  }
  Term can = smt_bool(s, false), name = o->target->locals.items[claim->at.local].name;
  for (uint32_t k = 0; k < o->source->locals.count; k++) {
    Term named = smt_eq(s, o->source->locals.items[k].name, name);
    if (!smt_is_false(s, named)) can = smt_or(s, can, smt_and(s, named, can_reach_local(o, o->source, k, write)));
  }
  return can;
}

Term claims_is_speculated(Obligations *o, const MemoryClaim *claim) {
  if (claim->access.writes) return smt_bool(o->smt, false);
  return smt_not(o->smt, precedents_source_touches(o, &claim->access, claim->gap.offset));
}

/* How many lifetimes of the local have begun between the last event and the access. */
static Term births_since_event(Smt *s, const Run *run, const Access *access) {
  enum { WIDTH = 16 };
  Term count = smt_zero(s, WIDTH);
  for (uint32_t i = 1; i < access->life; i++) {
    const State *birth = &run->locals.items[access->at.local].births.items[i];
    Term recent = smt_eq(s, birth->events, access->events);
    if (smt_is_false(s, recent)) continue;
    count = smt_add(s, count, smt_zext(s, smt_and(s, recent, birth->path->reached), WIDTH));
  }
  return count;
}

/* The target's local stands for another of the source's too, whose callees need not keep what is claimed of this one.
 */
static Term has_namesake(const Run *source, uint32_t index) {
  Smt *s = source->exec.smt;
  const Local *local = &source->locals.items[index];
  Term any = smt_bool(s, false);
  VEC_EACH (other, &source->locals) {
    if (other == local || !other->may_be_visible || other->kind == LOCAL_RETURNED) continue;
    if (other->name != local->name && smt_is_const(s, other->name) && smt_is_const(s, local->name)) continue;
    any = smt_or(s, any, smt_and(s, other->exists, smt_eq(s, other->name, local->name)));
  }
  return any;
}

/* The two sides have the same events, which is all that they have in common to tell the time by. */
Term claims_in_same_life(Obligations *o, const Access *given, const Access *claim) {
  Smt *s = o->smt;
  if (given->at.local == NO_LOCAL || claim->at.local == NO_LOCAL) return smt_bool(s, true);
  Term is_alone = smt_not(s, has_namesake(o->source, given->at.local));
  bool target_lives_again = o->target->locals.items[claim->at.local].births.count > 1;
  if (o->source->locals.items[given->at.local].births.count <= 1 && (!target_lives_again || smt_is_true(s, is_alone)))
    return is_alone;
  Term same_time = smt_eq(s, given->events, claim->events);
  if (!target_lives_again) same_time = smt_and(s, same_time, is_alone);
  if (smt_is_false(s, same_time) || o->source->locals.items[given->at.local].births.count <= 1) return same_time;
  Term reborn = smt_is_nonzero(s, births_since_event(s, o->source, given));
  return smt_and(s, same_time, smt_eq(s, reborn, smt_is_nonzero(s, births_since_event(s, o->target, claim))));
}

void obligations_of_claims(Obligations *o) {
  claims_of_types(o);
  claims_of_invariance(o);
  claims_of_provenance(o);
  claims_of_growth(o);
  obligations_add_unsure(o, placement_may_share_address(o->source, o->target),
                         "whether two locals that no longer live together share an address");
}

Term obligations_flag_spurious_claims(Obligations *o) {
  uint32_t first = o->violations.count;
  VEC_EACH (claim, &o->claims)
    if ((*claim)->judge) (*claim)->judge(o, *claim);
  Term any = smt_bool(o->smt, false);
  for (uint32_t i = first; i < o->violations.count; i++)
    any = smt_or(o->smt, any, o->violations.items[i].when);
  claims_flag_spurious_padding(o);
  claims_flag_spurious_casts(o);
  claims_flag_spurious_address_spaces(o);
  claims_flag_spurious_dead_parameters(o);
  return any;
}
