#include "validator/check/samples.h"

#include "ir/sem/float/float.h"
#include "smt/float/build.h"
#include "support/clock.h"
#include "support/hash.h"
#include "support/util.h"
#include "validator/obligations/obligations.h"
#include "validator/obligations/placement.h"

/* Whole numbers read best. Tenths make sums and products round. The last rounds have negative numbers. */
enum { WHOLE_ROUNDS = 3, POSITIVE_ROUNDS = 21, ROUNDS = 24 };

static double sample_value(uint32_t round, uint32_t index) {
  static const double whole[] = {2, 3, 5, 7, 11, 13, 17, 19, 23};
  if (round < WHOLE_ROUNDS) return whole[(index * (round + 1) + round) % COUNT_OF(whole)];
  double tenths = (double)(1 + hash_add(round, index) % 97) / 10;
  return round < POSITIVE_ROUNDS ? tenths : -tenths;
}

static bool has_arithmetic(Smt *s, Term t) {
  Arena scratch = {0};
  bool found = false;
  TermVec terms = smt_subterms(s, &scratch, &t, 1, 0);
  VEC_EACH (inner, &terms)
    found |= smt_op(s, *inner) == OP_FLOAT;
  arena_free(&scratch);
  return found;
}

/* Operands may depend on each other, so that they never take the samples' values together. Then fewer are given one. */
typedef enum { PIN_ALL, PIN_TARGET, PIN_VARIABLES, PIN_COUNT } Pinning;

/* The operands that come from outside, without changes of sign, and without repeats. */
static FloatInputVec inputs_of(Check *c, Run *const runs[SIDE_COUNT], Pinning pinning) {
  Smt *s = c->smt;
  FloatInputVec found = {0};
  Map seen = {0};
  for (Side side = pinning == PIN_TARGET ? SIDE_TARGET : SIDE_SOURCE; side < SIDE_COUNT; side++) {
    FloatInputVec inputs = sem_float_inputs(runs[side]);
    VEC_EACH (input, &inputs) {
      Term base = float_base(s, input->number);
      if (map_get(&seen, base)) continue;
      map_put(c->arena, &seen, base, 1);
      if (pinning == PIN_VARIABLES ? smt_op(s, base) == OP_VAR : !has_arithmetic(s, base))
        VEC_PUSH(c->arena, &found, (FloatInput){base, input->format});
    }
  }
  return found;
}

static Term inputs_are_samples(Smt *s, const FloatInputVec *inputs, uint32_t round) {
  Term all = smt_bool(s, true);
  for (uint32_t i = 0; i < inputs->count; i++) {
    const FloatInput *input = &inputs->items[i];
    all = smt_and(s, all, smt_eq(s, input->number, float_from_double(s, input->format, sample_value(round, i))));
  }
  return all;
}

/* That the runs differ on arguments that are not poison. It only steers the search, so the source's choices are free.
 */
static Term runs_differ(Smt *s, Run *source, Run *target) {
  Obligations o = obligations_between(source, target);
  ForallProblem problem = placement_problem(source, target);
  Term differ = smt_and(s, obligations_violated(&o), smt_and(s, problem.assumed, problem.legal));
  for (uint32_t i = 0; i < run_source(&source->exec)->param_count; i++)
    for (uint32_t k = 0; k < source->arguments[i].type->lane_count; k++)
      differ = smt_and(s, differ, smt_not(s, source->arguments[i].lanes[k].poison));
  return differ;
}

static Outcome replay_sample(Check *c, Attempt attempt, Model *inputs) {
  Modes modes = c->world->modes;
  modes.float_tracing = TRACING_OFF;
  modes.floats = FLOATS_SAMPLED;
  Outcome outcome = check_replay(check_with_modes(c, modes), attempt, inputs);
  if (outcome.result.verdict == VERDICT_INCORRECT) return outcome;
  modes.floats = FLOATS_REWRITTEN;
  return check_replay(check_with_modes(c, modes), attempt, inputs);
}

/* False if the first few rounds find no inputs that give the operands their values. */
static bool try_rounds(Check *c, Attempt attempt, Term differ, FloatInputVec inputs, Outcome *outcome) {
  double deadline = attempt.limits[SIDE_SOURCE].deadline;
  bool feasible = false;
  for (uint32_t round = 0; round < ROUNDS && clock_now() < deadline && (feasible || round < 2 * WHOLE_ROUNDS);
       round++) {
    Term pinned = smt_and(c->smt, inputs_are_samples(c->smt, &inputs, round), differ);
    Decision decision = decide(c->decider, pinned, deadline);
    if (decision.answer != ANSWER_SAT) continue;
    feasible = true;
    *outcome = replay_sample(c, attempt, decision.model);
    if (outcome->result.verdict == VERDICT_INCORRECT) break;
  }
  return feasible;
}

Outcome samples_refute(Check *c, const Outcome *approximated) {
  Outcome outcome = outcome_unknown("no sample is a counterexample");
  Run *source = approximated->runs[SIDE_SOURCE], *target = approximated->runs[SIDE_TARGET];
  Attempt attempt = approximated->attempt;
  if (attempt.undef_inputs || run_failed(source) || run_failed(target) || !sem_float_may_be_sampled(source, target))
    return outcome;
  attempt_shorten(&attempt);
  Term differ = runs_differ(c->smt, source, target);
  for (Pinning pinning = PIN_ALL; pinning < PIN_COUNT; pinning++)
    if (try_rounds(c, attempt, differ, inputs_of(c, approximated->runs, pinning), &outcome)) break;
  return outcome;
}
