#include "validator/check/check.h"

#include <string.h>

#include "ir/sem/float/float.h"
#include "ir/sem/memory/blocks.h"
#include "support/clock.h"
#include "validator/check/compare.h"
#include "validator/check/readings.h"
#include "validator/loops/loops.h"
#include "validator/witness/needs.h"
#include "validator/witness/witness.h"

Check check_new(Arena *arena, const CheckOptions *options, const Pair *pair, InlineMode inline_mode, Stats *stats,
                double deadline) {
  Smt *s = decider_new_store(arena, &options->decide);
  proof_log_attach(options->log, s);
  Check c = {arena, options,  pair,  s,    world_new(arena, s, pair), decider_new(s, &options->decide, stats),
             stats, deadline, false, false};
  c.world->no_poison_inputs = options->no_poison_inputs;
  c.world->uninit_poison = options->uninit_poison;
  c.world->no_outside_poison = options->no_outside_poison;
  c.world->no_threads = options->no_threads;
  c.world->inline_mode = inline_mode;
  c.world->inlined_callees = options->inlined_callees;
  decider_set_axioms(c.decider, block_axioms, c.world);
  return c;
}

Attempt attempt_new(const Check *c, uint32_t source_unroll, uint32_t target_unroll) {
  enum { STEPS = 200000 };
  return (Attempt){.limits = {{.unroll = source_unroll, .steps = STEPS, .deadline = c->deadline},
                              {.unroll = target_unroll, .steps = STEPS, .deadline = c->deadline}}};
}

void result_bound(Result *result, Bounds bounds) {
  result->verdict = VERDICT_BOUNDED;
  result->bounds = bounds_meet(result->bounds, bounds);
}

Result result_unsupported(Arena *arena, Unsupported what) {
  const char *side = what.side == SIDE_SOURCE ? "source" : "target";
  return (Result){.verdict = VERDICT_UNSUPPORTED,
                  .construct = what.construct,
                  .reason =
                      arena_printf(arena, "%s (%s%s%s)", what.construct, side, *what.where ? ", " : "", what.where)};
}

static Result why_failed(Check *c, const Run *run) {
  if (run->exhausted) return outcome_unknown(run->exhausted).result;
  Unsupported what = {run->unsupported, run->exec.side, ""};
  const Block *block = run->failed_at ? run->failed_at->parent : NULL;
  if (block) {
    const char *label = *block->name ? block->name : ir_listing(c->arena, run_checked(&run->exec)).labels[block->index];
    what.where = arena_printf(c->arena, "block %%%s, instruction %td", label, run->failed_at - block->insts + 1);
  }
  return result_unsupported(c->arena, what);
}

static bool gave_up(Check *c, Outcome *outcome) {
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
    if (outcome->runs[side] && run_failed(outcome->runs[side])) {
      outcome->result = why_failed(c, outcome->runs[side]);
      return true;
    }
  return false;
}

bool check_run(Check *c, const Attempt *attempt, Outcome *outcome) {
  *outcome = (Outcome){.attempt = *attempt};
  c->world->undef_inputs = attempt->undef_inputs;
  Run *target = outcome->runs[SIDE_TARGET] = run_function(c->world, SIDE_TARGET, &attempt->limits[SIDE_TARGET], NULL);
  if (!run_failed(target))
    outcome->runs[SIDE_SOURCE] = run_function(c->world, SIDE_SOURCE, &attempt->limits[SIDE_SOURCE], target);
  return !gave_up(c, outcome);
}

/* Narrows a counterexample to one that rests on no approximation. */
static Decision make_sure(Check *c, Obligations *o, ForallProblem *problem, Model *found, Outcome *outcome) {
  Term sure = obligations_surely_violated(o, problem);
  bool unchanged = sure == problem->bad;
  problem->bad = sure;
  Term whole = smt_and(c->smt, problem->legal, sure);
  if (unchanged || (!(smt_kinds(c->smt, whole) & VAR_ANY_SOURCE) && model_holds(found, whole) &&
                    model_holds(found, decider_axioms(c->decider, whole))))
    return (Decision){.answer = ANSWER_SAT, .model = found};

  const char *why_spurious = obligations_approximation_in(o, found);
  outcome->approximated = true;
  outcome->bodies_may_help = strstr(why_spurious, BODY_OF);
  double now = clock_now(), deadline = outcome->attempt.limits[SIDE_SOURCE].deadline;
  Decision decision =
      forall_solve(c->decider, problem, outcome->bodies_may_help ? now + (deadline - now) / 4 : deadline);
  if (decision.answer == ANSWER_SAT) return decision;
  return (Decision){.answer = ANSWER_UNKNOWN,
                    .why = arena_printf(c->arena, "the only difference found depends on %s", why_spurious)};
}

/* Leaves the outcome's result for the caller to fill in if there is a counterexample. */
static Model *compare_runs(Check *c, Outcome *outcome, Obligations *o, ForallProblem *problem) {
  Decision decision = check_compare(c, outcome, o, problem);
  if (gave_up(c, outcome)) return NULL;
  c->has_model = decision.answer == ANSWER_SAT;
  if (c->has_model && c->wants_only_proof) decision = (Decision){.answer = ANSWER_UNKNOWN, .why = "there is no proof"};
  if (decision.answer == ANSWER_SAT) decision = make_sure(c, o, problem, decision.model, outcome);
  if (decision.answer == ANSWER_SAT) return decision.model;
  const char *why =
      decision.answer == ANSWER_UNKNOWN ? decision.why : sem_float_approximation(outcome->runs[SIDE_SOURCE]);
  if (!why) outcome->flags = sem_float_check_flags(outcome->runs[SIDE_SOURCE], problem->bad);
  outcome->result = why ? outcome_unknown(why).result
                        : (Result){.verdict = VERDICT_CORRECT, .decided_by = decider_decided_by(c->decider)};
  return NULL;
}

Outcome check_replay(Check *c, Attempt attempt, Model *inputs) {
  Outcome outcome;
  Obligations o;
  ForallProblem problem;
  attempt.limits[SIDE_SOURCE].trace = attempt.limits[SIDE_TARGET].trace = true;
  c->world->replay = inputs;
  c->world->replay_has_poison = c->world->replay_has_undef = false;
  Model *choices = check_run(c, &attempt, &outcome) ? compare_runs(c, &outcome, &o, &problem) : NULL;
  if (choices) {
    choices = witness_simplify(c, &problem, choices);
    const Violation *violation = obligations_violation_in(&o, choices);
    outcome.result = (Result){.verdict = VERDICT_INCORRECT,
                              .reason = violation->reason,
                              .needs = needs_of_replay(&o, violation, choices),
                              .decided_by = decider_decided_by(c->decider),
                              .counterexample = witness_describe(&o, violation, choices)};
  }
  c->world->replay = NULL;
  if (choices) outcome.result = needs_try_copies(c, attempt, inputs, outcome.result);
  return outcome;
}

void attempt_shorten(Attempt *attempt) {
  double now = clock_now();
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
    attempt->limits[side].deadline = now + (attempt->limits[side].deadline - now) / 4;
}

Outcome check_attempt_once(Check *c, Attempt attempt) {
  enum { SECONDS_TO_REPLAY = 1 };
  Outcome outcome;
  Obligations o;
  ForallProblem problem;
  if (!check_run(c, &attempt, &outcome)) return outcome;
  outcome.approximated = sem_float_copied_in_part(outcome.runs[SIDE_SOURCE]);
  if (outcome.approximated) attempt_shorten(&outcome.attempt);
  Model *model = compare_runs(c, &outcome, &o, &problem);
  outcome.attempt = attempt;
  if (!model) return outcome;
  const char *decided_by = decider_decided_by(c->decider);
  model = witness_simplify(c, &problem, model);
  attempt.limits[SIDE_SOURCE].deadline = attempt.limits[SIDE_TARGET].deadline = c->deadline + SECONDS_TO_REPLAY;
  outcome.result = check_replay(c, attempt, model).result;
  outcome.result.decided_by = decided_by;
  if (outcome.result.verdict == VERDICT_CORRECT) {
    c->stats->mishaps++;
    outcome.result = outcome_unknown("a counterexample did not replay").result;
  }
  return outcome;
}

Outcome check_attempt(Check *c, Attempt attempt) {
  return readings_reconsider(c, attempt, check_attempt_with_floats(c, attempt));
}

bool check_may_loop(Check *c) {
  const Function *const *sides = c->pair->functions;
  return c->world->inline_mode != INLINE_NONE || world_cfg(c->world, sides[SIDE_SOURCE])->has_loops ||
         world_cfg(c->world, sides[SIDE_TARGET])->has_loops;
}

static Outcome check_as_read(Check *c) {
  Outcome outcome = check_may_loop(c) ? loops_check(c) : check_attempt(c, attempt_new(c, 1, 1));
  if (outcome.result.verdict != VERDICT_CORRECT && outcome.result.verdict != VERDICT_BOUNDED) return outcome;
  if (!c->wants_only_proof && !outcome.by_induction && outcome.runs[SIDE_SOURCE] &&
      check_is_vacuous(c, outcome.runs[SIDE_SOURCE]))
    outcome.result.warning = ALWAYS_UNDEFINED;
  return c->options->no_undef_inputs ? outcome : check_undef_inputs(c, outcome);
}

static Outcome check_reading(Check *c, CopyReading reading) {
  c->world->copies = reading;
  return check_as_read(c);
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
  if (outcome.result.verdict != VERDICT_INCORRECT || !c->world->calls_new) return outcome;
  json_decref(outcome.result.counterexample);
  c->world->new_is_quiet = true;
  outcome = check_with_copies(c);
  c->world->new_is_quiet = false;
  if (outcome.result.verdict != VERDICT_CORRECT && outcome.result.verdict != VERDICT_BOUNDED) return outcome;
  return outcome_unknown("the only difference found depends on whether operator new touches the program's memory");
}

Answer check_for_proof(Arena *arena, const CheckOptions *options, const Pair *pair, Stats *stats, double deadline) {
  Check c = check_new(arena, options, pair, INLINE_NONE, stats, deadline);
  c.wants_only_proof = true;
  Result result = check_pair(&c).result;
  json_decref(result.counterexample);
  return result.verdict == VERDICT_CORRECT ? ANSWER_UNSAT : c.has_model ? ANSWER_SAT : ANSWER_UNKNOWN;
}
