#include "validator/whole/whole.h"

#include "validator/loops/loops.h"

static Outcome check_as_read(Check *c) {
  Outcome outcome = check_may_loop(c) ? loops_check(c) : check_attempt(c, attempt_new(c, 1, 1));
  if (outcome.result.verdict != VERDICT_CORRECT && outcome.result.verdict != VERDICT_BOUNDED) return outcome;
  if (!c->wants_only_proof && !outcome.by_induction && outcome.runs[SIDE_SOURCE])
    outcome.result.warning = check_warning(c, outcome.runs[SIDE_SOURCE]);
  return c->options->no_undef_inputs ? outcome : check_undef_inputs(c, outcome);
}

static Outcome check_reading(Check *c, CopyReading reading) {
  Modes modes = c->world->modes;
  modes.copies = reading;
  return check_as_read(check_with_modes(c, modes));
}

/* A proof under any reading of copies counts. The cheapest is tried first. */
static Outcome check_with_copies(Check *c) {
  if (!c->options->exact_copies) return check_reading(c, COPIES_PLAIN);
  const CopySurvey *survey = exact_copy_survey(c->world);
  Outcome outcome = check_reading(c, survey->loses_copy ? COPIES_ALIKE : COPIES_PLAIN);
  bool is_departure = outcome.result.verdict == VERDICT_INCORRECT && outcome.result.needs == NEEDS_COPY;
  bool is_approximated = outcome.result.verdict == VERDICT_UNKNOWN && outcome.approximated;
  if (!is_departure && !(is_approximated && survey->may_depart)) return outcome;
  json_decref(outcome.result.counterexample);

  outcome = check_reading(c, COPIES_ACCEPTED);
  if (outcome.result.verdict != VERDICT_UNKNOWN || outcome.bodies_may_help || !survey->loses_copy) return outcome;
  Outcome plain = check_reading(c, COPIES_PLAIN);
  json_decref(plain.result.counterexample);
  return plain.result.verdict == VERDICT_CORRECT || plain.result.verdict == VERDICT_BOUNDED ? plain : outcome;
}

/* LLVM's alias analysis takes a builtin operator new to touch no visible memory. Neither the LangRef's 'builtin' nor
 * C++ says so: a replacement, or a new-handler, may. So a proof allows for that, and a counterexample does without. */
Outcome check_pair(Check *c) {
  Outcome outcome = check_with_copies(c);
  if (outcome.result.verdict != VERDICT_INCORRECT || !c->world->inputs->calls_new) return outcome;
  json_decref(outcome.result.counterexample);
  Modes quiet = c->world->modes;
  quiet.new_is_quiet = true;
  outcome = check_with_copies(check_with_modes(c, quiet));
  if (outcome.result.verdict != VERDICT_CORRECT && outcome.result.verdict != VERDICT_BOUNDED) return outcome;
  return outcome_unknown("the only difference found depends on whether operator new touches the program's memory");
}

Answer check_for_proof(Arena *arena, const CheckOptions *options, const Pair *pair, Stats *stats, double deadline) {
  Check c = check_new(arena, options, pair, check_world_options(options, INLINE_NONE), stats, deadline);
  bool has_model = false;
  c.wants_only_proof = true;
  c.has_model = &has_model;
  Result result = check_pair(&c).result;
  json_decref(result.counterexample);
  return result.verdict == VERDICT_CORRECT ? ANSWER_UNSAT : has_model ? ANSWER_SAT : ANSWER_UNKNOWN;
}
