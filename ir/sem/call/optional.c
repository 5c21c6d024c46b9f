#include "ir/sem/call/optional.h"

#include "ir/sem/call/allocator.h"
#include "ir/sem/call/match.h"
#include "ir/sem/memory/parts.h"
#include "ir/sem/memory/reach.h"
#include "ir/sem/undef.h"

static bool has_undef(const Smt *s, Value value) { return undef_in_lanes(s, value.lanes, value.type->lane_count); }

/* Pointers are compared by their offsets alone, since each side numbers its own locals. */
static Term have_same_numbers(Smt *s, const Event *a, const Event *b) {
  Term same = smt_bool(s, true);
  for (uint32_t i = 0; i < a->arg_count; i++) {
    if (has_undef(s, a->args[i]) || has_undef(s, b->args[i])) continue;
    for (uint32_t k = 0; k < a->args[i].type->lane_count; k++) {
      Lane own = a->args[i].lanes[k], other = b->args[i].lanes[k];
      same = smt_and(s, same, smt_or(s, own.poison, smt_eq(s, own.bits, other.bits)));
    }
  }
  return same;
}

/* `executed` as it is on the current path. */
static Term on_this_path(Exec *x, Term executed) {
  Term implied = smt_implies(x->smt, run_reached(x), executed);
  return smt_is_true(x->smt, implied) ? implied : executed;
}

Term optional_target_makes(Exec *x, const Event *event, bool by_arguments) {
  Smt *s = x->smt;
  const Hints *hints = x->run->hints;
  if (!hints) return smt_bool(s, true);
  Term key = smt_add(s, x->now->state.events, smt_const(s, EVENT_BITS, 1)), makes = smt_bool(s, false);
  bool is_private =
      by_arguments && event->is_allocation && allocator_block_stays_private(x->arena, x->function, event->inst);
  VEC_EACH (other, hints->events) {
    if (!events_are_alike(event, other)) continue;
    if (is_private && !allocator_block_stays_private(x->arena, other->frame->cfg->function, other->inst)) continue;
    Term there = smt_and(s, on_this_path(x, other->executed), smt_eq(s, key, other->key));
    makes = smt_or(s, makes, by_arguments ? smt_and(s, there, have_same_numbers(s, event, other)) : there);
  }
  return makes;
}

/* ---- Repeated calls ---- */

/* LangRef, 'memory': a callee that reads nothing does the same whenever it is given the same arguments. */
static bool is_idempotent(const Event *event) {
  const CallAttrs *p = &event->promises;
  if (event->kind != EVENT_CALL || !event->callee.type || event->inst->call->bundle_count) return false;
  if ((p->excluded & EFFECT_READS) != EFFECT_READS || event_is_pure(event)) return false;
  if (p->flags & FN_CONVERGENT || p->result & ATTR_NOALIAS) return false;
  for (uint32_t i = 0; i < p->count; i++)
    if (p->args[i].flags & ATTR_BYVAL) return false;
  return true;
}

static Term are_identical(Smt *s, Value a, Value b) {
  Term same = smt_bool(s, true);
  for (uint32_t k = 0; k < a.type->lane_count; k++) {
    same = smt_and(s, same, smt_eq(s, a.lanes[k].bits, b.lanes[k].bits));
    same = smt_and(s, same, smt_eq(s, a.lanes[k].poison, b.lanes[k].poison));
    if (a.lanes[k].provenance) same = smt_and(s, same, smt_eq(s, a.lanes[k].provenance, b.lanes[k].provenance));
  }
  return same;
}

/* Each use of an undef has variables of its own, so only the operands can show that two are the same. */
static bool is_same_operand(const Exec *x, const Event *earlier, const Event *event, uint32_t index) {
  const Frame *frame = x->now->frame;
  return earlier->frame == frame && !frame->cfg->has_loops &&
         earlier->inst->operands[index] == event->inst->operands[index];
}

static Term has_changed_memory(Exec *x, const Event *earlier) {
  Smt *s = x->smt;
  const Run *run = x->run;
  Term changed = smt_bool(s, false);
  for (uint32_t i = earlier->state.write_count; i < run->writes.count; i++) {
    const Place *at = &run->writes.items[i].at;
    changed = smt_or(s, changed, smt_and(s, at->when, footprint_holds(x, &earlier->sees, at)));
  }
  for (uint32_t i = earlier->state.free_count; i < run->frees.count; i++)
    if (run->frees.items[i].family) changed = smt_or(s, changed, run->frees.items[i].when);
  return changed;
}

typedef struct {
  Term sure, possible;
} Repetition;

static Repetition repeats(Exec *x, const Event *earlier, const Event *event) {
  Smt *s = x->smt;
  Term next = smt_and(s, on_this_path(x, earlier->executed), smt_eq(s, earlier->key, x->now->state.events));
  if (smt_is_false(s, next)) return (Repetition){next, next};
  Term same = smt_and(s, next, are_identical(s, earlier->callee, event->callee));
  same = smt_and(s, same, smt_not(s, has_changed_memory(x, earlier)));
  /* The writes of a summarised loop's earlier iterations are in no list. */
  bool known = earlier->summaries == x->now->summaries;
  for (uint32_t i = 0; i < event->arg_count; i++) {
    if (has_undef(s, earlier->args[i]) || has_undef(s, event->args[i]))
      known &= is_same_operand(x, earlier, event, i);
    else
      same = smt_and(s, same, are_identical(s, earlier->args[i], event->args[i]));
  }
  return (Repetition){known ? same : smt_bool(s, false), same};
}

Value optional_run_unless_repeated(Exec *x, Event event) {
  Smt *s = x->smt;
  if (!is_idempotent(&event)) return parts_run_call(x, event);
  Term repeated = smt_bool(s, false);
  Value again = exec_new_value(x, event.type);
  event.optional = repeated;
  event.has_rivals = true;
  VEC_EACH (earlier, &x->run->events) {
    if (!is_idempotent(earlier) || !events_are_alike(earlier, &event)) continue;
    Repetition repetition = repeats(x, earlier, &event);
    repeated = smt_or(s, repeated, repetition.sure);
    event.optional = smt_or(s, event.optional, repetition.possible);
    again = value_select(x, repetition.sure, earlier->result, again);
  }
  if (x->side == SIDE_TARGET || smt_is_false(s, repeated)) return parts_run_call(x, event);

  Term left_out = smt_and(s, repeated, smt_not(s, optional_target_makes(x, &event, true)));
  exec_approximate_if(x, smt_and(s, left_out, optional_target_makes(x, &event, false)), OPTIONAL_CALL);
  event.enabled = smt_and(s, event.enabled, smt_not(s, left_out));
  return value_select(x, left_out, again, event_run(x, event));
}
