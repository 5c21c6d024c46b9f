/* The events of the two runs have to match, number by number. Which instruction makes the nth event can depend on the
 * path, so each event is compared with all of the other side's that can have its number. */
#include <string.h>

#include "ir/sem/call/call.h"
#include "ir/sem/float/environment.h"
#include "validator/obligations/obligations.h"

typedef struct {
  uint64_t first, last; /* bounds on its number */
  uint32_t twin;        /* the other side's event that is always executed with it and has its number, plus one */
  Term met;             /* the other side has an event of its number */
} EventPosition;

static EventPosition *positions_of(Obligations *o, const EventVec *events) {
  EventPosition *positions = ARENA_ARRAY(o->arena, EventPosition, events->count);
  for (uint32_t i = 0; i < events->count; i++) {
    smt_bounds(o->smt, events->items[i].key, &positions[i].first, &positions[i].last);
    positions[i].met = smt_bool(o->smt, false);
  }
  return positions;
}

static uint64_t timing(const Event *event) { return (uint64_t)event->executed << 32 | event->key; }

static void find_twins(Obligations *o, EventPosition *source, EventPosition *target) {
  Map timed = {0};
  for (uint32_t j = 0; j < o->target->events.count; j++)
    map_put(o->arena, &timed, timing(&o->target->events.items[j]), j + 1);
  for (uint32_t i = 0; i < o->source->events.count; i++) {
    source[i].twin = (uint32_t)map_get(&timed, timing(&o->source->events.items[i]));
    if (source[i].twin) target[source[i].twin - 1].twin = i + 1;
  }
}

/* Why the event may be missing or stand elsewhere in a right transformation, or NULL. */
static const char *may_move(Obligations *o, Side side, const Event *event) {
  if (event->approximate) return event->approximate;
  if (event->kind == EVENT_ATOMIC) return "the memory model";
  if (event->kind == EVENT_CALL && (run_source(&o->source->exec)->attrs.excluded & EFFECT_WRITES) == EFFECT_WRITES &&
      side == SIDE_SOURCE && o->target->pure_calls.count)
    return HELD_BACK;
  if (!event_is_narrow(event)) return NULL;
  bool moves = event_is_loose(event) && event->promises.excluded & EFFECT_WRITE_INACCESSIBLE;
  VEC_EACH (other, side == SIDE_SOURCE ? &o->target->events : &o->source->events)
    moves |= events_are_alike(event, other);
  return moves ? arena_printf(o->arena, "the order of calls of %s", event->name) : NULL;
}

static const char *either(const char *first, const char *second) { return first ? first : second; }

static const char *kind_reason(const Event *event) {
  return event->kind == EVENT_CALL       ? "calls differ"
         : event->kind == EVENT_VOLATILE ? "volatile accesses differ"
                                         : "atomic operations differ";
}

static const char *mismatch_reason(Obligations *o, const Event *before, const Event *after, const Mismatch *mismatch) {
  switch (mismatch->kind) {
  case MISMATCH_PROMISE:
    return before->kind == EVENT_CALL ? "target promises more of a callee" : "target weakens an ordering";
  case MISMATCH_POISON: return "target is more poisonous in an argument";
  case MISMATCH_VALUE:
    return arena_printf(o->arena, "%s in an argument",
                        obligations_value_reason(o, after->args[mismatch->argument].lanes[mismatch->lane]));
  case MISMATCH_MEMORY: return "memory mismatch at a call";
  case MISMATCH_FLOAT_ENV: return FLOAT_ENV_DIFFERS " at a call";
  default: return kind_reason(before);
  }
}

/* An event's result holds only for the target's arguments. Once the source's arguments differ, source UB that depends
 * on that result does not count. A callee that is sure to return may lead to UB whatever it answers. */
static void note_divergence(Obligations *o, const Event *before, Term mismatch) {
  Smt *s = o->smt;
  if (!(smt_kinds(s, mismatch) & smt_kinds(s, o->source->ub) & VAR_SOURCE_CHOICE)) return;
  Term diverges = smt_and(s, mismatch, smt_not(s, before->ub_before));
  o->trace_diverged = smt_or(s, o->trace_diverged, diverges);
  if (before->promises.flags & FN_WILLRETURN)
    obligations_approximate_if(o, smt_and(s, diverges, o->source->ub), "undefined behaviour after calls that differ");
}

static void flag_spurious_optional(Obligations *o, const Event *event, Term violation) {
  if (event->optional) obligations_approximate_if(o, smt_and(o->smt, violation, event->optional), OPTIONAL_CALL);
}

/* LangRef, 'memory': an allocator's state is inaccessible memory, so its calls keep their place among those of others
 * that use any. */
static void require_same_heap(Obligations *o, const Event *before, const Event *after, Term together) {
  uint32_t hidden = EFFECT_READ_INACCESSIBLE | EFFECT_WRITE_INACCESSIBLE;
  if (before->kind != EVENT_CALL || (before->promises.excluded & hidden) == hidden) return;
  Term differs = smt_and(o->smt, together, heap_differs(o->smt, &before->state, &after->state));
  if (smt_is_false(o->smt, differs)) return;
  obligations_add_unsure(o, differs, arena_printf(o->arena, "what has been allocated when %s is called", before->name));
}

static Term count_seen_allocas(const Run *run, const Event *event) {
  enum { COUNT_BITS = 16 };
  Smt *s = run->exec.smt;
  Term count = smt_zero(s, COUNT_BITS);
  for (uint32_t k = 0; k < event->sees.local_count; k++)
    if (run->locals.items[k].kind == LOCAL_STACK)
      count = smt_add(s, count, smt_zext(s, event->sees.locals[k], COUNT_BITS));
  return count;
}

/* LangRef, 'Object Lifetime': a callee that writes an alloca which is dead in the source is undefined there. The
 * target's callee is not kept from that, where the target's alloca is alive. */
static void flag_spurious_longer_lives(Obligations *o, const Event *before, const Event *after, Term together) {
  Smt *s = o->smt;
  Term any_dead = smt_bool(s, false);
  for (uint32_t k = 0; k < before->sees.local_count; k++) {
    const Local *local = &o->source->locals.items[k];
    if (local->kind == LOCAL_STACK && local->may_be_visible)
      any_dead = smt_or(s, any_dead, state_slot(&o->source->exec, &before->state, k).dead);
  }
  if (smt_is_false(s, any_dead)) return;
  Term sees_more = smt_ult(s, count_seen_allocas(o->source, before), count_seen_allocas(o->target, after));
  obligations_approximate_if(o, smt_and(s, together, smt_and(s, any_dead, sees_more)),
                             "whether a callee writes an alloca that is dead");
}

/* Both sides take what follows a mismatch from the same unknown functions, so a spurious one spoils the rest. */
static void match_pair(Obligations *o, const Event *before, const Event *after, Term together, bool several_loose) {
  Smt *s = o->smt;
  bool alike = events_are_alike(before, after);
  const char *why_spurious = either(before->approximate, after->approximate);
  if (!why_spurious && !alike) why_spurious = either(before->reshaped, after->reshaped);
  if (!why_spurious && (!alike || several_loose))
    why_spurious = either(may_move(o, SIDE_SOURCE, before), may_move(o, SIDE_TARGET, after));
  MismatchVec mismatches = event_mismatches(&o->source->exec, before, &o->target->exec, after, false);
  VEC_EACH (mismatch, &mismatches) {
    Term when = smt_and(s, together, mismatch->when);
    obligations_add(
        o, (Violation){.kind = VIOLATION_EVENT,
                       .reason = mismatch_reason(o, before, after, mismatch),
                       .is_undef = mismatch->kind == MISMATCH_VALUE &&
                                   obligations_is_undef(o, after->args[mismatch->argument].lanes[mismatch->lane]),
                       .when = when,
                       .events = {before, after},
                       .detail = *mismatch});
    note_divergence(o, before, when);
    if (!alike || before->has_rivals) flag_spurious_optional(o, before, when);
    if (!alike || after->has_rivals) flag_spurious_optional(o, after, when);
    obligations_approximate_if(o, why_spurious ? when : smt_and(s, when, mismatch->approximate),
                               why_spurious ? why_spurious
                                            : arena_printf(o->arena, "what %s can observe", before->name));
  }
  flag_spurious_longer_lives(o, before, after, together);
  if (alike) require_same_heap(o, before, after, together);
  if (alike) obligations_of_call_metadata(o, before, after, together);
  /* A declaration's attributes are applied only where the call names it. */
  if (alike && before->callee.type && !before->inst->call->function != !after->inst->call->function)
    obligations_approximate_if(o, smt_and(s, together, smt_not(s, mismatches_any(s, &mismatches))),
                               "a call that is direct on one side alone");
  if (alike && !call_attrs_cover(&before->promises, &after->promises))
    obligations_approximate_if(o, together,
                               arena_printf(o->arena, "attributes that the target's call of %s lacks", after->name));
}

static void require_met(Obligations *o, Side side, const Event *event, Term met) {
  Violation violation = {.kind = VIOLATION_EVENT,
                         .reason = kind_reason(event),
                         .when = smt_and(o->smt, event->executed, smt_not(o->smt, met))};
  violation.events[side] = event;
  obligations_add(o, violation);
  flag_spurious_optional(o, event, violation.when);
  const char *why_spurious = smt_is_false(o->smt, violation.when) ? NULL : may_move(o, side, event);
  if (why_spurious) obligations_approximate_if(o, violation.when, why_spurious);
}

/* The target's word counts only for a callee that the source does not know. */
static bool is_speculatable(const Event *call) {
  const Operand *callee = call->inst->call ? call->inst->call->callee : NULL;
  const Function *known = callee && callee->kind == OPERAND_GLOBAL ? callee->global->sides[SIDE_SOURCE].function : NULL;
  return call->own.flags & FN_SPECULATABLE && (!known || known->attrs.flags & FN_SPECULATABLE);
}

/* The target may drop the attributes of a pure call, even those that make it pure. The callee then does no more than it
 * did. */
static void flag_spurious_dropped_purity(Obligations *o, const EventVec *calls) {
  VEC_EACH (before, &o->source->pure_calls) {
    if (!before->callee.type) continue;
    VEC_EACH (after, calls)
      if (events_are_alike(before, after) && !call_attrs_cover(&before->promises, &after->promises))
        obligations_approximate_if(
            o, smt_and(o->smt, before->executed, after->executed),
            arena_printf(o->arena, "attributes that the target's call of %s lacks", after->name));
  }
}

/* The unknown functions of a pure call are named after its callee, so a direct call shares none with an indirect one.
 */
static void flag_spurious_direct_pure_calls(Obligations *o) {
  VEC_EACH (before, &o->source->pure_calls)
    VEC_EACH (after, &o->target->pure_calls)
      if (before->callee.type && events_are_alike(before, after) && strcmp(before->name, after->name) != 0)
        obligations_approximate_if(o, smt_and(o->smt, before->executed, after->executed),
                                   "a call that is direct on one side alone");
}

/* What is known of a callee that the source does not call. A speculatable one has no effects. */
static CallAttrs declared_attrs(Exec *x, const Event *call) {
  CallAttrs none = call_attrs_none(x, call->own.count);
  none.flags = FN_NOUNWIND | FN_WILLRETURN | FN_NOFREE | FN_NOSYNC;
  return call_attrs_with(x, none, call->inst->call->function);
}

/* A speculatable call needs no match, unless its call site says more than the source's do. */
static bool says_more(Obligations *o, const Event *call) {
  Exec *x = &o->target->exec;
  VEC_EACH (own, &o->source->pure_calls)
    if (events_are_alike(own, call) && call_site_differs(own, call)) return true;
  const CallAttrs *given = call_attrs_in_source(x, call->inst);
  if (given && call_attrs_cover(&call->own, given)) return false;
  if (!call->inst->call->function) return true;
  CallAttrs declared = declared_attrs(x, call);
  return !call_attrs_cover(&call->own, &declared);
}

/* A pure call may be undefined, so the target makes only those that the source does. */
static void match_pure_calls(Obligations *o) {
  Smt *s = o->smt;
  for (uint32_t j = 0; j < o->target->pure_calls.count; j++) {
    const Event *call = &o->target->pure_calls.items[j];
    PureCallMatch pure_match = o->source->pure_matches ? o->source->pure_matches[j] : (PureCallMatch){0};
    Term unmatched = pure_match.made ? smt_and(s, call->executed, smt_not(s, pure_match.made)) : call->executed;
    if (pure_match.nearly)
      obligations_approximate_if(o, smt_and(s, unmatched, pure_match.nearly),
                                 arena_printf(o->arena, "what %s can observe", call->name));
    obligations_of_pure_metadata(o, call);
    if (is_speculatable(call)) {
      if (says_more(o, call)) obligations_add_unsure(o, unmatched, "what the target promises of a speculatable call");
      continue;
    }
    obligations_add(
        o,
        (Violation){.kind = VIOLATION_PURE_CALL, .reason = "calls differ", .when = unmatched, .events = {NULL, call}});
    VEC_EACH (own, &o->source->pure_calls) {
      bool alike = events_are_alike(own, call);
      const char *reshaped = either(own->reshaped, call->reshaped);
      if (own->type->kind == TYPE_POINTER && alike) note_divergence(o, own, smt_and(s, own->executed, unmatched));
      if (reshaped && !alike) obligations_approximate_if(o, smt_and(s, own->executed, unmatched), reshaped);
    }
  }
}

void obligations_of_events(Obligations *o) {
  Smt *s = o->smt;
  const EventVec *before = &o->source->events, *after = &o->target->events;
  EventPosition *source = positions_of(o, before), *target = positions_of(o, after);
  find_twins(o, source, target);
  uint32_t loose = 0;
  VEC_EACH (event, before)
    loose += event_is_loose(event) || event_is_narrow(event);

  for (uint32_t i = 0; i < before->count && !run_failed(o->source); i++) {
    const Event *a = &before->items[i];
    uint32_t twin = source[i].twin;
    for (uint32_t j = twin ? twin - 1 : 0; j < (twin ? twin : after->count); j++) {
      const Event *b = &after->items[j];
      if ((!twin && target[j].twin) || source[i].last < target[j].first || target[j].last < source[i].first) continue;
      Term same = smt_eq(s, a->key, b->key), together = smt_and(s, smt_and(s, a->executed, b->executed), same);
      if (smt_is_false(s, together)) continue;
      source[i].met = smt_or(s, source[i].met, smt_and(s, b->executed, same));
      target[j].met = smt_or(s, target[j].met, smt_and(s, a->executed, same));
      match_pair(o, a, b, together, loose > 1);
      run_check_limits(&o->source->exec);
    }
    require_met(o, SIDE_SOURCE, a, source[i].met);
  }
  for (uint32_t j = 0; j < after->count; j++)
    require_met(o, SIDE_TARGET, &after->items[j], target[j].met);
  match_pure_calls(o);
  flag_spurious_direct_pure_calls(o);
  flag_spurious_dropped_purity(o, &o->target->events);
  flag_spurious_dropped_purity(o, &o->target->pure_calls);
}
