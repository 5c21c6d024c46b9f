#include "validator/check/readings.h"

#include "ir/sem/memory/parts.h"
#include "validator/guess/parts.h"

static Outcome prefer(Outcome kept, Outcome dropped) {
  json_decref(dropped.result.counterexample);
  return kept;
}

/* A callee that keeps the address of a temporary can later find it equal to that of the temporary's destination, once
 * the copy between them is elided. MemCpyOpt does not ask, so --exact-copies accepts it like LLVM's other liberties
 * with copies. */
static Outcome reconsider_parts(Check *c, Attempt attempt, Outcome first) {
  Outcome second = check_attempt(c, attempt);
  if (second.result.verdict == VERDICT_INCORRECT && first.result.verdict == VERDICT_UNKNOWN) return second;
  if (second.result.verdict != VERDICT_CORRECT) return prefer(first, second);
  PartFidelity fidelity = parts_fidelity(second.runs[SIDE_SOURCE], second.runs[SIDE_TARGET]);
  if (fidelity == PARTS_DIFFERENT) return first;
  if (fidelity == PARTS_EXACT || c->options->exact_copies) return prefer(second, first);
  Outcome approximated =
      outcome_unknown("the only difference found depends on whether anyone can tell a temporary from the "
                      "memory that it is copied to; --exact-copies accepts that");
  approximated.attempt = first.attempt;
  return prefer(approximated, first);
}

static bool has_atomic_events(const Run *run) {
  VEC_EACH (event, &run->events)
    if (event->kind == EVENT_ATOMIC) return true;
  return false;
}

/* validator/obligations/ordering.c. These are only some of the executions, so they prove nothing. */
static Outcome attempt_uninterrupted(Check *c, Attempt attempt) {
  Modes modes = c->world->modes;
  modes.uninterrupted = true;
  return check_attempt_with_floats(check_with_modes(c, modes), attempt);
}

Outcome readings_reconsider(Check *c, Attempt attempt, Outcome first) {
  RunOptions *target = &attempt.options[SIDE_TARGET];
  bool is_approximated = first.approximated && first.result.verdict == VERDICT_UNKNOWN;
  if (!is_approximated && first.result.verdict != VERDICT_INCORRECT) return first;
  if (is_approximated && !target->speculates && first.runs[SIDE_TARGET]->has_conflicting_loads) {
    target->speculates = true;
    return check_attempt(c, attempt);
  }
  if (is_approximated && has_atomic_events(first.runs[SIDE_SOURCE])) {
    Outcome uninterrupted = attempt_uninterrupted(c, attempt);
    if (uninterrupted.result.verdict == VERDICT_INCORRECT) return uninterrupted;
  }
  if (target->parts || !first.runs[SIDE_SOURCE]->locals.count) return first;
  target->parts = guess_parts(first.runs[SIDE_SOURCE], first.runs[SIDE_TARGET], c->options->exact_copies);
  return target->parts ? reconsider_parts(c, attempt, first) : first;
}
