/* Undef inputs, once a pair is proved without them. */
#include "support/clock.h"
#include "validator/check/check.h"
#include "validator/check/obligations.h"
#include "validator/check/placement.h"
#include "validator/undef/carry.h"

/* The inputs that the proof does not cover; NULL if there are none. */
static const bool *open_inputs(Check *c) {
  const Function *source = c->pair->functions[SIDE_SOURCE];
  bool *open = ARENA_ARRAY(c->arena, bool, source->param_count), any = false;
  bool may_carry = !c->options->decide.paranoid && !(c->options->decide.disabled >> STAGE_CARRY & 1);
  double start = clock_now();
  for (uint32_t i = 0; i < source->param_count; i++)
    any |= open[i] = may_carry ? carry_over(c->world, i) == CARRY_NOT : !run_input_is_defined(source, i);
  c->stats->asked[STAGE_CARRY] += may_carry;
  c->stats->decided[STAGE_CARRY] += may_carry && !any;
  c->stats->seconds[STAGE_CARRY] += clock_now() - start;
  return any ? open : NULL;
}

static Term some_input_is_undef(Check *c, const bool *open) {
  Term any = smt_bool(c->smt, false);
  for (uint32_t i = 0; i < c->pair->functions[SIDE_SOURCE]->param_count; i++)
    for (uint32_t lane = 0; open[i] && lane < c->pair->functions[SIDE_SOURCE]->params[i].type->lane_count; lane++)
      any = smt_or(c->smt, any, run_input_is_undef(c->world, i, lane));
  return any;
}

/* A proof for every trip count: with an undef input, the source is UB within the bound or both sides end alike. */
static bool ends_within_bound(Check *c, const Attempt *attempt) {
  Smt *s = c->smt;
  Outcome outcome;
  if (!check_run(c, attempt, &outcome)) return false;
  Run *source = outcome.runs[SIDE_SOURCE], *target = outcome.runs[SIDE_TARGET];
  Obligations o = obligations_between(source, target);
  if (run_failed(source) || run_failed(target)) return false;
  ForallProblem problem = placement_problem(source, target);
  problem.assumed = smt_and(s, problem.assumed, some_input_is_undef(c, attempt->undef_inputs));
  problem.bad =
      smt_or(s, obligations_broken(&o), smt_and(s, smt_not(s, source->ub), smt_or(s, source->cut, target->cut)));
  return forall_solve(c->decider, &problem, attempt->limits[SIDE_SOURCE].deadline).answer == ANSWER_UNSAT;
}

static bool is_cut(const Check *c, const Outcome *outcome) {
  return !smt_is_false(c->smt, smt_or(c->smt, outcome->runs[SIDE_SOURCE]->cut, outcome->runs[SIDE_TARGET]->cut));
}

Outcome check_undef_inputs(Check *c, Outcome proof) {
  enum { FEW_TURNS = 2 };
  const bool *open = open_inputs(c);
  if (!open) return proof;
  Attempt attempt = proof.by_induction ? attempt_new(c, FEW_TURNS, FEW_TURNS) : proof.attempt;
  attempt.undef_inputs = open;
  attempt.limits[SIDE_SOURCE].deadline = attempt.limits[SIDE_TARGET].deadline = c->deadline;
  bool unbounded = proof.result.verdict == VERDICT_CORRECT;
  if (unbounded && (proof.by_induction || is_cut(c, &proof)) && ends_within_bound(c, &attempt)) return proof;

  Outcome outcome = check_attempt(c, attempt);
  if (outcome.result.verdict == VERDICT_INCORRECT) return outcome;
  if (outcome.result.verdict != VERDICT_CORRECT)
    result_bound(&proof.result, "no-undef-inputs");
  else if (unbounded && is_cut(c, &outcome))
    result_bound(&proof.result,
                 arena_printf(c->arena, "unroll=%u with undef inputs", attempt.limits[SIDE_SOURCE].unroll));
  else
    proof.result.decided_by = outcome.result.decided_by;
  return proof;
}
