/* One attempt, repeated in each model of floating point that may settle it (FloatMode and FloatTracing). */
#include "ir/sem/float/float.h"
#include "validator/check/check.h"
#include "validator/check/samples.h"

static bool is_open(const Outcome *outcome) {
  return outcome->approximated && outcome->result.verdict == VERDICT_UNKNOWN;
}

static bool has_approximate_floats(const Outcome *outcome) {
  return sem_float_is_approximate(outcome->runs[SIDE_SOURCE]) || sem_float_is_approximate(outcome->runs[SIDE_TARGET]);
}

static Outcome attempt_in_mode(Check *c, Attempt attempt, FloatMode mode) {
  Modes modes = c->world->modes;
  modes.floats = mode;
  return check_attempt_once(check_with_modes(c, modes), attempt);
}

/* The source's choices follow the target's first, and are free only if that is inconclusive. */
static Outcome attempt_with_choices(Check *c, Attempt attempt) {
  Outcome outcome = attempt_in_mode(c, attempt, FLOATS_COPIED);
  if (!is_open(&outcome)) return outcome;
  Outcome sampled = samples_refute(c, &outcome);
  if (sampled.result.verdict == VERDICT_INCORRECT) return sampled;
  const Run *source = outcome.runs[SIDE_SOURCE];
  if (!sem_float_has_copied(source) && !sem_float_copied_in_part(source, outcome.runs[SIDE_TARGET])) return outcome;
  return attempt_in_mode(c, attempt, FLOATS_EXACT);
}

/* ir/sem/float/fast_math.h: no result of the target's may depend on a fast-math flag that the source's does not. */
static Outcome attempt_traced(Check *c, Attempt attempt, Outcome proof) {
  Modes modes = c->world->modes;
  modes.float_tracing = TRACING_ON;
  Outcome traced = attempt_with_choices(check_with_modes(c, modes), attempt);
  if (traced.result.verdict == VERDICT_CORRECT) return proof;
  if (is_open(&traced)) traced.result.reason = "the target has a fast-math flag that the source may not have";
  return traced;
}

/* A counterexample may well meet an approximate float and yet not depend on its value. */
static Outcome attempt_loosely(Check *c, Attempt attempt, Outcome approximated) {
  attempt_shorten(&attempt);
  Outcome outcome = attempt_in_mode(c, attempt, FLOATS_LOOSE);
  return outcome.result.verdict == VERDICT_INCORRECT ? outcome : approximated;
}

Outcome check_attempt_with_floats(Check *c, Attempt attempt) {
  Outcome outcome = attempt_with_choices(c, attempt);
  if (outcome.result.verdict == VERDICT_CORRECT && outcome.flags == FLAGS_TO_TRACE)
    return attempt_traced(c, attempt, outcome);
  return is_open(&outcome) && has_approximate_floats(&outcome) ? attempt_loosely(c, attempt, outcome) : outcome;
}
