#include "validator/check/check.h"

#include "ir/sem/float/float.h"
#include "ir/sem/memory/blocks.h"
#include "support/clock.h"
#include "validator/check/compare.h"
#include "validator/check/readings.h"
#include "validator/check/shrink.h"
#include "validator/witness/needs.h"
#include "validator/witness/witness.h"

WorldOptions check_world_options(const CheckOptions *options, InlineMode inline_mode) {
  return (WorldOptions){.no_poison_inputs = options->no_poison_inputs,
                        .uninit_poison = options->uninit_poison,
                        .no_outside_poison = options->no_outside_poison,
                        .no_threads = options->no_threads,
                        .accepts_elided_copies = options->exact_copies,
                        .inline_mode = inline_mode,
                        .inlined_callees = options->inlined_callees};
}

Check check_new(Arena *arena, const CheckOptions *options, const Pair *pair, WorldOptions world, Stats *stats,
                double deadline) {
  Smt *s = decider_new_store(arena, &options->decide);
  proof_log_attach(options->log, s);
  Check c = {.arena = arena,
             .options = options,
             .pair = pair,
             .smt = s,
             .world = world_new(arena, s, pair, world),
             .decider = decider_new(s, &options->decide, stats),
             .stats = stats,
             .deadline = deadline};
  /* The modes do not bear on the axioms: a replay's formulas have no unknown functions. */
  decider_set_axioms(c.decider, block_axioms, c.world);
  return c;
}

Check *check_with_modes(const Check *c, Modes modes) {
  Check *other = arena_copy(c->arena, c, sizeof *c);
  other->world = world_with_modes(c->world, modes);
  return other;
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
  Modes modes = c->world->modes;
  modes.undef_inputs = attempt->undef_inputs;
  World *world = world_with_modes(c->world, modes);
  Run *target = outcome->runs[SIDE_TARGET] = attempt_run(attempt, world, SIDE_TARGET, NULL);
  if (!run_failed(target)) outcome->runs[SIDE_SOURCE] = attempt_run(attempt, world, SIDE_SOURCE, run_hints(target));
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
  outcome->bodies_may_help = world_is_unread_body(c->world, why_spurious);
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
  if (c->has_model) *c->has_model = decision.answer == ANSWER_SAT;
  if (decision.answer == ANSWER_SAT && c->wants_only_proof)
    decision = (Decision){.answer = ANSWER_UNKNOWN, .why = "there is no proof"};
  if (decision.answer == ANSWER_SAT) decision = make_sure(c, o, problem, decision.model, outcome);
  if (decision.answer == ANSWER_SAT) return decision.model;
  Run *source = outcome->runs[SIDE_SOURCE], *target = outcome->runs[SIDE_TARGET];
  const char *why = decision.answer == ANSWER_UNKNOWN ? decision.why : sem_float_approximation(source, target);
  if (!why) outcome->flags = sem_float_check_flags(source, target, problem->bad);
  outcome->result = why ? outcome_unknown(why).result
                        : (Result){.verdict = VERDICT_CORRECT, .decided_by = decider_decided_by(c->decider)};
  return NULL;
}

static DiffersIn violation_differs_in(const Violation *violation) {
  switch (violation->detail.kind) {
  case MISMATCH_POISON: return DIFFERS_IN_POISON;
  case MISMATCH_VALUE: return violation->is_undef ? DIFFERS_IN_UNDEF : DIFFERS_IN_VALUE;
  case MISMATCH_MEMORY: return DIFFERS_IN_MEMORY;
  default: return violation->kind == VIOLATION_THREAD ? DIFFERS_IN_MEMORY : DIFFERS_IN_BEHAVIOUR;
  }
}

static Outcome replay_once(Check *c, Attempt attempt, Model *inputs) {
  Outcome outcome;
  Obligations o;
  ForallProblem problem;
  attempt.options[SIDE_SOURCE].trace = attempt.options[SIDE_TARGET].trace = true;
  Modes modes = c->world->modes;
  modes.replay = ARENA_NEW(c->arena, Replay);
  modes.replay->inputs = inputs;
  c = check_with_modes(c, modes);
  Model *choices = check_run(c, &attempt, &outcome) ? compare_runs(c, &outcome, &o, &problem) : NULL;
  if (choices) {
    choices = witness_simplify(c->world, c->decider, c->deadline, &problem, choices);
    const Violation *violation = obligations_violation_in(&o, choices);
    outcome.result = (Result){.verdict = VERDICT_INCORRECT,
                              .reason = violation->reason,
                              .differs_in = violation_differs_in(violation),
                              .needs = needs_of_replay(&o, violation, choices),
                              .decided_by = decider_decided_by(c->decider),
                              .counterexample = witness_describe(&o, violation, choices)};
  }
  return outcome;
}

/* Replays the same inputs under --exact-copies. If that accepts them, `failure` comes back with NEEDS_COPY. */
static Result try_exact_copies(Check *c, Attempt attempt, Model *inputs, Result failure) {
  World *world = c->world;
  CopyReading reading = world->modes.copies;
  if (reading == COPIES_ACCEPTED || !exact_copy_survey(world)->touches_memory) return failure;
  if (reading == COPIES_PLAIN && failure.needs == NEEDS_THREAD) return failure;
  Modes accepted = world->modes;
  accepted.copies = COPIES_ACCEPTED;
  Result exact = replay_once(check_with_modes(c, accepted), attempt, inputs).result;

  /* This one shows a difference that is no known departure, even where the plain replay shows one that is. */
  if (exact.verdict == VERDICT_INCORRECT && exact.needs != NEEDS_THREAD) {
    json_decref(failure.counterexample);
    return exact;
  }
  json_decref(exact.counterexample);
  /* Only the LangRef's reading can vouch for a failure that the other leaves in doubt. */
  if (exact.verdict != VERDICT_UNKNOWN || reading == COPIES_ALIKE) failure.needs = NEEDS_COPY;
  return failure;
}

static Outcome replay_in_both_readings(Check *c, Attempt attempt, Model *inputs) {
  Outcome outcome = replay_once(c, attempt, inputs);
  if (outcome.result.verdict == VERDICT_INCORRECT)
    outcome.result = try_exact_copies(c, attempt, inputs, outcome.result);
  return outcome;
}

Outcome check_replay(Check *c, Attempt attempt, Model *inputs) {
  Outcome outcome = replay_in_both_readings(c, attempt, inputs);
  if (outcome.result.verdict != VERDICT_INCORRECT) return outcome;
  return shrink_counterexample(c, replay_in_both_readings, attempt, inputs, outcome);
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
  outcome.approximated = sem_float_copied_in_part(outcome.runs[SIDE_SOURCE], outcome.runs[SIDE_TARGET]);
  if (outcome.approximated) attempt_shorten(&outcome.attempt);
  Model *model = compare_runs(c, &outcome, &o, &problem);
  outcome.attempt = attempt;
  if (!model) return outcome;
  const char *decided_by = decider_decided_by(c->decider);
  model = witness_simplify(c->world, c->decider, c->deadline, &problem, model);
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
  return c->world->options.inline_mode != INLINE_NONE || world_cfg(c->world, sides[SIDE_SOURCE])->has_loops ||
         world_cfg(c->world, sides[SIDE_TARGET])->has_loops;
}
