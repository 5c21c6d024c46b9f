#include "validator/check/compare.h"

#include "support/clock.h"
#include "validator/check/align.h"
#include "validator/guess/counterparts.h"
#include "validator/obligations/placement.h"

static Decision decide_runs(Check *c, Run *const runs[SIDE_COUNT], Obligations *o, ForallProblem *problem,
                            double deadline) {
  Run *source = runs[SIDE_SOURCE], *target = runs[SIDE_TARGET];
  *o = obligations_between(source, target);
  if (run_failed(source) || run_failed(target)) return (Decision){.answer = ANSWER_UNKNOWN};
  Term broken = obligations_violated(o);
  *problem = placement_problem(source, target);
  problem->bad = broken;
  return forall_solve(c->decider, problem, deadline);
}

/* Merging equal values does not pay in a short function. */
static bool is_worth_aligning(const Check *c, const Run *source) {
  enum { SHORTEST = 24 };
  const Modes *modes = &source->exec.world->modes;
  return source->steps >= SHORTEST && !modes->replay && !modes->undef_inputs &&
         !(c->options->decide.disabled >> STAGE_ALIGN & 1);
}

static const Hints *hints_with(Run *target, const uint32_t *counterparts, uint32_t count) {
  Hints *hints = run_hints(target);
  hints->counterparts = counterparts;
  hints->counterpart_count = count;
  return hints;
}

static Decision decide_aligned(Check *c, Attempt attempt, Run *runs[SIDE_COUNT], Obligations *o,
                               ForallProblem *problem) {
  double deadline = attempt.limits[SIDE_SOURCE].deadline;
  if (!is_worth_aligning(c, runs[SIDE_SOURCE])) return decide_runs(c, runs, o, problem, deadline);
  Decision decision = decide_runs(c, runs, o, problem, clock_share(deadline, 0.04));
  if (decision.answer != ANSWER_UNKNOWN || run_failed(runs[SIDE_SOURCE]) || run_failed(runs[SIDE_TARGET]))
    return decision;

  align_values(c, &attempt, clock_share(deadline, 0.6));
  World *world = runs[SIDE_SOURCE]->exec.world;
  const Hints *earlier = runs[SIDE_SOURCE]->hints;
  runs[SIDE_TARGET] = attempt_run(&attempt, world, SIDE_TARGET, NULL);
  if (run_failed(runs[SIDE_TARGET])) return decision;
  const Hints *hints = hints_with(runs[SIDE_TARGET], earlier->counterparts, earlier->counterpart_count);
  runs[SIDE_SOURCE] = attempt_run(&attempt, world, SIDE_SOURCE, hints);

  decision = decide_runs(c, runs, o, problem, deadline);
  c->stats->asked[STAGE_ALIGN]++;
  c->stats->decided[STAGE_ALIGN] += decision.answer != ANSWER_UNKNOWN;
  return decision;
}

static bool names_locals(const Run *source) {
  VEC_EACH (local, &source->locals)
    if (local_is_chosen(local) && (local->may_be_visible || local->may_be_captured)) return true;
  return false;
}

/* The likeliest pairing of locals is tried alone first, by a run of the source that has it built in. Only if that
 * fails is the source left to choose. */
Decision check_compare(Check *c, Outcome *outcome, Obligations *o, ForallProblem *problem) {
  Run **runs = outcome->runs, *source = runs[SIDE_SOURCE], *target = runs[SIDE_TARGET];
  if (c->world->modes.replay || !names_locals(source)) return decide_aligned(c, outcome->attempt, runs, o, problem);
  const Hints *paired = hints_with(target, guess_paired_locals(source, target), source->locals.count);
  runs[SIDE_SOURCE] = attempt_run(&outcome->attempt, source->exec.world, SIDE_SOURCE, paired);
  Decision decision = decide_aligned(c, outcome->attempt, runs, o, problem);
  if (decision.answer != ANSWER_SAT) return decision;
  runs[SIDE_SOURCE] = source;
  runs[SIDE_TARGET] = target;
  return decide_runs(c, runs, o, problem, outcome->attempt.limits[SIDE_SOURCE].deadline);
}
