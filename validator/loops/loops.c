/* A few iterations find most bugs. Then comes a proof for all iterations, and failing that, long concrete runs and ever
 * more symbolic iterations. */
#include "validator/loops/loops.h"

#include <math.h>

#include "ir/sem/control.h"
#include "support/clock.h"
#include "support/util.h"
#include "validator/invariants/pairing.h"
#include "validator/invariants/search.h"

enum { FEW_ITERATIONS = 2, MORE_ITERATIONS = 5, FEW_STEPS = 256, TELLING_ROUNDS = 1, ROUNDS = 8 };

typedef struct {
  Check *check;
  LoopProver *prover;
  Outcome best;    /* so far */
  Model *long_run; /* inputs that reach the deepest bound, or NULL */
  bool settled;
  bool wants_steps; /* the last attempt used up its steps, and another may have more */
  uint32_t round;   /* of deepening */
} LoopSearch;

static Bounds bounds_of(const Attempt *attempt) {
  return (Bounds){.unroll = attempt->limits[SIDE_SOURCE].unroll, .target_unroll = attempt->limits[SIDE_TARGET].unroll};
}

/* False if the attempt was too hard. */
static bool check_within(LoopSearch *search, Attempt attempt, double deadline) {
  Check *c = search->check;
  Smt *s = c->smt;
  attempt.limits[SIDE_SOURCE].deadline = attempt.limits[SIDE_TARGET].deadline = deadline;
  Outcome outcome = check_attempt(c, attempt);
  Verdict verdict = outcome.result.verdict;
  if (verdict != VERDICT_CORRECT) {
    search->settled = verdict != VERDICT_UNKNOWN || outcome.approximated;
    if (verdict != VERDICT_UNKNOWN || outcome.bodies_may_help || search->best.result.verdict == VERDICT_UNKNOWN)
      search->best = outcome;
    return false;
  }
  const Run *source = outcome.runs[SIDE_SOURCE], *target = outcome.runs[SIDE_TARGET];
  search->wants_steps = source->steps > source->limits.steps || target->steps > target->limits.steps;
  search->wants_steps &= source->limits.steps < attempt_new(c, 1, 1).limits[SIDE_SOURCE].steps;
  Term cut = smt_or(s, source->cut, target->cut), defined = smt_not(s, source->ub);
  Decision goes_on = decide(c->decider, smt_and(s, defined, cut), deadline);
  if (goes_on.answer == ANSWER_SAT) search->long_run = goes_on.model;
  search->settled = goes_on.answer == ANSWER_UNSAT;
  if (search->settled) {
    search->best = outcome;
  } else if (decide(c->decider, smt_and(s, defined, smt_not(s, cut)), deadline).answer == ANSWER_SAT) {
    search->best = outcome;
    result_bound(&search->best.result, bounds_of(&attempt));
  } else if (search->best.result.verdict == VERDICT_UNKNOWN) {
    search->best = outcome_unknown("no execution ends within the loop bound");
  }
  return true;
}

/* A loop that iterates without a new condition may have a constant trip count, or go on for ever. So the steps that are
 * spent on such loops grow from round to round, like the iterations of the others. */
static Attempt attempt_for(const Check *c, uint32_t round, uint32_t pace) {
  uint32_t iterations = c->options->unroll ? c->options->unroll
                        : round            ? (uint32_t)MORE_ITERATIONS << (round - 1)
                                           : FEW_ITERATIONS;
  Attempt attempt = attempt_new(c, iterations, iterations);
  if (pace > 1 && round && !c->options->unroll)
    attempt = attempt_new(c, max_u32(iterations, pace * iterations / 4 + 1), max_u32(FEW_ITERATIONS, iterations / 2));
  for (RunLimits *limits = attempt.limits; limits < attempt.limits + SIDE_COUNT; limits++)
    limits->steps = min_u64(limits->steps, (uint64_t)FEW_STEPS << 2 * round);
  return attempt;
}

static bool are_both_cut(const Check *c, const Outcome *outcome) {
  return !smt_is_false(c->smt, outcome->runs[SIDE_SOURCE]->cut) &&
         !smt_is_false(c->smt, outcome->runs[SIDE_TARGET]->cut);
}

/* A verdict in hand may still have to be extended to undef inputs, so most of the time is left for that. After five
 * iterations more seldom find a bug, but where one side has ended they may reach the end of the other. */
static void deepen(LoopSearch *search) {
  Check *c = search->check;
  double ample = clock_share(c->deadline, 0.3), scant = clock_share(c->deadline, 0.02), last = 0;
  for (; search->round < ROUNDS && !search->settled; search->round++) {
    double start = clock_now();
    bool in_hand = search->best.result.verdict == VERDICT_BOUNDED;
    double enough = in_hand && search->round > TELLING_ROUNDS && are_both_cut(c, &search->best) ? scant : ample;
    if (in_hand && start + 3 * last > enough) return;
    Attempt attempt = attempt_for(c, search->round, pairing_pace(&search->prover->plan));
    if (!check_within(search, attempt, in_hand ? enough : c->deadline)) return;
    if (c->options->unroll && !search->wants_steps) return;
    last = clock_now() - start;
  }
}

static void look_briefly(LoopSearch *search) {
  search->round = check_within(search, attempt_for(search->check, 0, 1), clock_share(search->check->deadline, 0.1));
}

static bool holds_by_induction(LoopProver *prover, Check *c, const bool *undef_inputs, Term given) {
  InductionGoal goal = induction_goal(c, undef_inputs, given, clock_share(c->deadline, 0.6));
  Induction *proof = loop_prover_search(prover, &goal);
  if (!proof) return false;
  if (induction_check(proof)) return true;
  prover->explanation = c->options->explain ? "the invariant that was found does not pass its check" : NULL;
  return false;
}

static void prove(LoopSearch *search) {
  Check *c = search->check;
  search->settled = holds_by_induction(search->prover, c, NULL, smt_bool(c->smt, true));
  if (search->settled)
    search->best =
        (Outcome){.result = {.verdict = VERDICT_CORRECT, .decided_by = "induction"}, .by_induction = search->prover};
}

static void take_stage(LoopSearch *search, Stage stage, void (*work)(LoopSearch *)) {
  Check *c = search->check;
  if (search->settled || c->options->decide.disabled >> stage & 1) return;
  double start = clock_now();
  work(search);
  c->stats->asked[stage]++;
  c->stats->decided[stage] += search->settled;
  c->stats->seconds[stage] += clock_now() - start;
}

static uint32_t loops_free_to_spin(Check *c, Side side) {
  const Cfg *cfg = world_cfg(c->world, c->pair->functions[side]);
  uint32_t count = 0;
  for (uint32_t i = 0; i < cfg->count; i++)
    count += cfg->blocks[cfg->order[i]].loop_size && !control_must_progress(cfg, cfg->order[i], side);
  return count;
}

/* Whether a loop that gains mustprogress makes any may depend on the bodies of its callees. */
static bool progress_is_up_to_bodies(Check *c) {
  if (loops_free_to_spin(c, SIDE_TARGET) >= loops_free_to_spin(c, SIDE_SOURCE)) return false;
  VEC_EACH (site, &c->world->survey.calls[SIDE_TARGET]) {
    const Operand *callee = (*site)->call->callee;
    if (callee->kind == OPERAND_GLOBAL && callee->global->sides[SIDE_TARGET].definition == DEFINITION_EXACT)
      return true;
  }
  return false;
}

Outcome loops_check(Check *c) {
  LoopSearch search = {.check = c, .prover = loop_prover_new(c), .best = outcome_unknown(OUT_OF_TIME)};
  if (c->options->unroll) {
    deepen(&search);
    return search.best;
  }
  uint32_t start = proof_log_position(c->smt);
  take_stage(&search, STAGE_TURNS, look_briefly);
  uint32_t unrolled = proof_log_position(c->smt);
  take_stage(&search, STAGE_INDUCTION, prove);
  if (search.best.by_induction) proof_log_drop_queries(c->smt, start, unrolled);
  deepen(&search);
  Model *leads[] = {search.prover->lead, search.long_run};
  Outcome deep =
      search.settled ? search.best : loops_run_deep(c, leads, COUNT_OF(leads), clock_share(c->deadline, 0.25));
  if (deep.result.verdict == VERDICT_INCORRECT) return deep;
  if (search.best.result.verdict == VERDICT_BOUNDED) search.best.bodies_may_help = progress_is_up_to_bodies(c);
  if (search.best.by_induction || !search.settled) search.best.result.explanation = search.prover->explanation;
  return search.best;
}

bool loops_prove_with_undef(Check *c, const Outcome *proof, const bool *undef_inputs) {
  const Function *source = c->pair->functions[SIDE_SOURCE];
  Term some_undef = smt_bool(c->smt, undef_inputs[source->param_count]);
  for (uint32_t i = 0; i < source->param_count; i++)
    for (uint32_t lane = 0; undef_inputs[i] && lane < source->params[i].type->lane_count; lane++)
      some_undef = smt_or(c->smt, some_undef, run_input_is_undef(c->world, i, lane));
  if (c->options->unroll || c->options->decide.disabled >> STAGE_INDUCTION & 1) return false;
  LoopProver *prover = proof->by_induction ? proof->by_induction : loop_prover_new(c);
  Term given = smt_and(c->smt, some_undef, run_undef_inputs_vary(c->world, undef_inputs));
  return holds_by_induction(prover, c, undef_inputs, given);
}
