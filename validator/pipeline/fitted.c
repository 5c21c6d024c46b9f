/* An internal function that is only called has no other inputs than those of its calls, and a pass may fit it to them.
 *
 * A caller that rests on such a step goes on by proved steps, which keep its calls as they are. But the function's own
 * verdict has to hold for the calls at the end, whatever became of its callers. */
#include "ir/llvm/shrink/callers.h"
#include "support/clock.h"
#include "validator/pipeline/chain.h"

/* Regions do not use UB that comes after a call, so no two calls can excuse each other. */
static bool caller_meets_preconditions(Inquiry *inquiry, const PassStep *link, IrHandle caller) {
  uint32_t kept = inquiry->parsed.count;
  PassStep call = {.method = METHOD_REGIONS, .departures = link->departures, .step = link->step};
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++) {
    IrHandle *function = side == SIDE_SOURCE ? &call.before : &call.after;
    *function = *ir_caller_with_preconditions(caller, link->before, link->after, side);
    inquiry_keep(inquiry, function->module);
  }
  link_check(inquiry, &call, 0, inquiry->batch->options->check.unroll, link->seconds);
  inquiry_release(inquiry, kept);
  json_decref(call.result.counterexample);
  return call.result.verdict == VERDICT_CORRECT && inquiry->batch->options->check.method != METHOD_WHOLE_FUNCTION;
}

static bool add_callers(Arena *arena, const PassStep *link, IrHandle callee, IrHandles *callers) {
  return ir_has_same_parameters(arena, callee, link->after) && ir_list_callers(arena, callee, callers);
}

/* A call that was deleted for an attribute which rests on the preconditions has to have met them too. */
static bool calls_meet_preconditions(Inquiry *inquiry, const PassStep *link, IrHandle first, IrHandle last) {
  Arena *arena = inquiry->arena;
  IrHandles callers = {0};
  if (!add_callers(arena, link, link->after, &callers) || (last.function && !add_callers(arena, link, last, &callers)))
    return false;
  if (ir_may_have_lost_calls(link->before, link->after) && !add_callers(arena, link, link->before, &callers))
    return false;
  if (ir_may_have_lost_calls(first, last) && !add_callers(arena, link, first, &callers)) return false;
  VEC_EACH (caller, &callers)
    if (clock_now() > inquiry->deadline || !caller_meets_preconditions(inquiry, link, *caller)) return false;
  return true;
}

static bool check_narrowed(Inquiry *inquiry, PassStep *link, IrHandle source, uint32_t unroll) {
  PassStep narrowed = *link;
  narrowed.before = source;
  link_check(inquiry, &narrowed, 0, unroll, link->seconds);
  json_decref(narrowed.result.counterexample);
  if (!result_stands(&narrowed.result)) return false;
  narrowed.before = link->before;
  narrowed.as_called = true;
  *link = narrowed;
  return true;
}

/* What is plain to see at the calls: constants, pointers that cannot be null, and results that are not used. */
static bool check_for_plain_calls(PassTrace *chain, PassStep *link, IrHandle source, IrHandle last, uint32_t unroll) {
  Inquiry *inquiry = chain->inquiry;
  IrSnapshot *snapshot = ARENA_NEW(inquiry->arena, IrSnapshot);
  snapshot->text = ir_narrowed_to_calls(inquiry->arena, source, link->after, chain->first, last);
  const IrHandle *narrowed = snapshot->text ? inquiry_find(inquiry, snapshot, chain->name) : NULL;
  return narrowed && check_narrowed(inquiry, link, *narrowed, unroll);
}

void link_check_as_called(PassTrace *chain, PassStep *link, uint32_t unroll) {
  Inquiry *inquiry = chain->inquiry;
  IrHandle last = chain->depth ? (IrHandle){0} : chain->last;
  if (!inquiry->batch->options->opt && ir_adds_preconditions(link->before, link->after) &&
      calls_meet_preconditions(inquiry, link, chain->first, last)) {
    const IrHandle *source = ir_with_preconditions(link->before, link->after);
    inquiry_keep(inquiry, source->module);
    if (!check_narrowed(inquiry, link, *source, unroll)) check_for_plain_calls(chain, link, *source, last, unroll);
  } else {
    check_for_plain_calls(chain, link, link->before, last, unroll);
  }
}
