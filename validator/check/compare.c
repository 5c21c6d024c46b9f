#include "validator/check/compare.h"

#include "support/clock.h"
#include "validator/check/align.h"
#include "validator/check/placement.h"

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

static double part_of(double deadline, double share) {
  double now = clock_now();
  return now + (deadline - now) * share;
}

/* Merging equal values does not pay in a short function. */
static bool is_worth_aligning(const Check *c, const Run *source) {
  enum { SHORTEST = 24 };
  return source->steps >= SHORTEST && !c->world->replay && !c->world->undef_inputs &&
         !(c->options->decide.disabled >> STAGE_ALIGN & 1);
}

static Decision decide_aligned(Check *c, Attempt attempt, Run *runs[SIDE_COUNT], Obligations *o,
                               ForallProblem *problem) {
  double deadline = attempt.limits[SIDE_SOURCE].deadline;
  if (!is_worth_aligning(c, runs[SIDE_SOURCE])) return decide_runs(c, runs, o, problem, deadline);
  Decision decision = decide_runs(c, runs, o, problem, part_of(deadline, 0.04));
  if (decision.answer != ANSWER_UNKNOWN || run_failed(runs[SIDE_SOURCE]) || run_failed(runs[SIDE_TARGET]))
    return decision;

  align_values(c, &attempt, part_of(deadline, 0.6));
  runs[SIDE_TARGET] = run_function(c->world, SIDE_TARGET, &attempt.limits[SIDE_TARGET], NULL);
  if (run_failed(runs[SIDE_TARGET])) return decision;
  runs[SIDE_SOURCE] = run_function(c->world, SIDE_SOURCE, &attempt.limits[SIDE_SOURCE], runs[SIDE_TARGET]);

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
  if (c->world->replay || !names_locals(source)) return decide_aligned(c, outcome->attempt, runs, o, problem);
  Attempt paired = outcome->attempt;
  RunLimits *limits = &paired.limits[SIDE_SOURCE];
  limits->counterparts = placement_counterparts(source, target);
  limits->counterpart_count = source->locals.count;
  runs[SIDE_SOURCE] = run_function(c->world, SIDE_SOURCE, limits, target);
  Decision decision = decide_aligned(c, paired, runs, o, problem);
  if (decision.answer != ANSWER_SAT) return decision;
  runs[SIDE_SOURCE] = source;
  runs[SIDE_TARGET] = target;
  return decide_runs(c, runs, o, problem, limits->deadline);
}
