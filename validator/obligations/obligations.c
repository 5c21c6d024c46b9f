#include "validator/obligations/obligations.h"

#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/bounds_range.h"

Obligations obligations_new(Run *source, Run *target) {
  return (Obligations){.smt = source->exec.smt,
                       .arena = source->exec.arena,
                       .source = source,
                       .target = target,
                       .trace_diverged = smt_bool(source->exec.smt, false)};
}

void obligations_add(Obligations *o, Violation violation) {
  if (violation.kind == VIOLATION_THREAD && o->source->exec.world->options.no_threads) return;
  if (!violation.maybe_spurious) violation.maybe_spurious = smt_bool(o->smt, false);
  if (!smt_is_false(o->smt, violation.when)) VEC_PUSH(o->arena, &o->violations, violation);
}

void obligations_add_unsure(Obligations *o, Term when, const char *what) {
  obligations_add(o, (Violation){.kind = VIOLATION_INTERFACE,
                                 .reason = what,
                                 .when = when,
                                 .maybe_spurious = smt_bool(o->smt, true),
                                 .why_spurious = what});
}

void obligations_approximate_if(Obligations *o, Term when, const char *why) {
  if (!smt_is_false(o->smt, when)) VEC_PUSH(o->arena, &o->spurious_cases, (Note){.when = when, .why = why});
}

bool obligations_is_undef(const Obligations *o, Lane target) {
  return smt_op(o->smt, target.bits) == OP_VAR && smt_kinds(o->smt, target.bits) & VAR_TARGET_UNDEF;
}

const char *obligations_value_reason(const Obligations *o, Lane target) {
  return obligations_is_undef(o, target) ? "target is more undefined" : "value mismatch";
}

void obligations_of_ub(Obligations *o) {
  obligations_add(o, (Violation){.kind = VIOLATION_UB,
                                 .reason = "target has new undefined behaviour",
                                 .when = bounds_range_new_ub(o->source, o->target)});
  obligations_of_claims(o);
  obligations_of_short_copies(o);
}

static void compare_results(Obligations *o, MemoryView before, MemoryView after, Term when, Value a, Value b) {
  Smt *s = o->smt;
  for (uint32_t i = 0; a.type && i < a.type->lane_count; i++) {
    LaneDifference d = compare_lanes(before, after, a.type->lanes[i].type, a.lanes[i], b.lanes[i]);
    obligations_add(o, (Violation){.kind = VIOLATION_RESULT,
                                   .reason = "target is more poisonous",
                                   .when = smt_and(s, when, d.poison),
                                   .detail = {.kind = MISMATCH_POISON, .lane = i}});
    obligations_add(o, (Violation){.kind = VIOLATION_RESULT,
                                   .reason = obligations_value_reason(o, b.lanes[i]),
                                   .is_undef = obligations_is_undef(o, b.lanes[i]),
                                   .when = smt_and(s, when, d.value),
                                   .maybe_spurious = d.approximate,
                                   .why_spurious = "the provenance of a pointer",
                                   .detail = {.kind = MISMATCH_VALUE, .lane = i}});
  }
}

static void compare_exits(Obligations *o, const Exit *a, const Exit *b, bool returns) {
  Smt *s = o->smt;
  obligations_add(
      o, (Violation){.kind = VIOLATION_ENDING, .reason = "termination differs", .when = smt_ne(s, a->when, b->when)});
  if (smt_is_false(s, a->when) || smt_is_false(s, b->when)) return;
  MemoryView before = {&o->source->exec, &a->state}, after = {&o->target->exec, &b->state};
  compare_results(o, before, after, a->when, a->result, b->result);
  DifferenceVec differences =
      compare_memory(before, after, &a->visible, ATTR_DEAD_ON_RETURN | (returns ? 0u : ATTR_DEAD_ON_UNWIND));
  VEC_EACH (d, &differences) {
    const Global *global = d->at.local == NO_LOCAL ? block_global(before.x->world, d->at.block) : NULL;
    if (global && !global->sides[SIDE_SOURCE].present && global->sides[SIDE_TARGET].definition)
      obligations_approximate_if(o, d->when, "who reads a global that only the target defines");
  }
  VEC_EACH (d, &differences)
    obligations_add(o, (Violation){.kind = VIOLATION_MEMORY,
                                   .reason = "memory mismatch",
                                   .when = smt_and(s, a->when, d->when),
                                   .maybe_spurious = d->approximate,
                                   .why_spurious = "the provenance of a pointer in memory",
                                   .detail = {.kind = MISMATCH_MEMORY, .memory = *d}});
}

void obligations_of_exits(Obligations *o) {
  compare_exits(o, &o->source->returned, &o->target->returned, true);
  compare_exits(o, &o->source->unwound, &o->target->unwound, false);
  obligations_of_exceptions(o);
}

Obligations obligations_between(Run *source, Run *target) {
  Obligations o = obligations_new(source, target);
  if (smt_is_true(o.smt, source->ub) || run_failed(source)) return o;
  obligations_of_interface(&o);
  obligations_of_ub(&o);
  obligations_of_events(&o);
  obligations_of_convergence(&o);
  obligations_of_duplicates(&o);
  obligations_of_freeing(&o);
  obligations_of_exits(&o);
  obligations_of_float_env(&o);
  obligations_of_threads(&o);
  obligations_of_transient_values(&o);
  if (source->exec.world->modes.uninterrupted) obligations_of_ordering(&o);
  return o;
}

Term obligations_observed(const Obligations *o, Term ub, Term when) {
  Smt *s = o->smt;
  Term defined = smt_not(s, smt_or(s, smt_and(s, o->source->ub, smt_not(s, o->trace_diverged)), o->source->cut));
  return smt_and(s, defined, smt_or(s, ub, smt_and(s, smt_not(s, o->target->cut), when)));
}

Term obligations_violated(const Obligations *o) {
  Term ub = smt_bool(o->smt, false), any = ub;
  VEC_EACH (violation, &o->violations) {
    Term *sum = violation->kind == VIOLATION_UB ? &ub : &any;
    *sum = smt_or(o->smt, *sum, violation->when);
  }
  return obligations_observed(o, ub, any);
}
