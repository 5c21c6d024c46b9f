/* Undef inputs, once a pair is proved without them (docs/internals/undef.md). */
#include "support/clock.h"
#include "support/util.h"
#include "validator/invariants/search.h"
#include "validator/loops/loops.h"
#include "validator/obligations/obligations.h"
#include "validator/obligations/placement.h"
#include "validator/undef/elimination.h"
#include "validator/undef/mark.h"
#include "validator/undef/reductions.h"
#include "validator/undef/samples.h"
#include "validator/whole/whole.h"

enum { FEW_ITERATIONS = 2, MORE_ITERATIONS = 8 };

/* By input, as in Modes.undef_inputs; NULL where it would hold for none. */
typedef struct {
  const bool *encoded; /* no rule covers it */
  const bool *open;    /* that, or ELIMINATION_IF_WELL_DEFINED */
  bool needs_steadiness;
} Inputs;

static uint32_t outside_input(const Check *c) { return c->pair->functions[SIDE_SOURCE]->param_count; }
static bool has_outside(const Check *c, const bool *inputs) { return inputs && inputs[outside_input(c)]; }

/* The verdict of the rules on each input. */
static const UndefElimination *apply_rules(Check *c) {
  const CheckOptions *options = c->options;
  UndefElimination *carries = ARENA_ARRAY(c->arena, UndefElimination, outside_input(c) + 1);
  bool may_carry = !options->decide.paranoid && !(options->decide.disabled >> STAGE_CARRY & 1), all_carry = may_carry;
  double start = clock_now();
  for (uint32_t i = 0; i <= outside_input(c); i++) {
    bool is_defined = i == outside_input(c)
                          ? options->no_outside_undef || options->uninit_poison || !c->world->survey.uses_outside
                          : run_input_is_defined(c->pair->functions[SIDE_SOURCE], i);
    carries[i] = is_defined ? ELIMINATION_DEFINED : may_carry ? undef_elimination(c->world, i) : ELIMINATION_NONE;
    all_carry &= carries[i] != ELIMINATION_NONE && carries[i] != ELIMINATION_IF_WELL_DEFINED;
  }
  c->stats->asked[STAGE_CARRY] += may_carry;
  c->stats->decided[STAGE_CARRY] += all_carry;
  c->stats->seconds[STAGE_CARRY] += clock_now() - start;
  return carries;
}

/* Of the first `count` inputs. */
static Inputs inputs_left(const Check *c, const UndefElimination *carries, uint32_t count) {
  bool *encoded = ARENA_ARRAY(c->arena, bool, outside_input(c) + 1),
       *open = ARENA_ARRAY(c->arena, bool, outside_input(c) + 1);
  Inputs inputs = {0};
  for (uint32_t i = 0; i < count; i++) {
    encoded[i] = carries[i] == ELIMINATION_NONE;
    open[i] = encoded[i] || carries[i] == ELIMINATION_IF_WELL_DEFINED;
    if (encoded[i]) inputs.encoded = encoded;
    if (open[i]) inputs.open = open;
    inputs.needs_steadiness |= carries[i] == ELIMINATION_IF_WELL_DEFINED;
  }
  return inputs;
}

/* The runs of both sides with some inputs open to undef. */
typedef struct {
  Check *c;
  Run *source, *target;
  ForallProblem problem;
  TermVec flags; /* that a lane of a parameter is undef; none if the outside may be */
  Term facts;    /* each lane that is undef can be two values */
  double deadline;
} UndefTrial;

static bool trial_begin(Check *c, Attempt attempt, const bool *undef_inputs, UndefTrial *t) {
  const Function *source = c->pair->functions[SIDE_SOURCE];
  Outcome outcome;
  attempt.undef_inputs = undef_inputs;
  if (!check_run(c, &attempt, &outcome)) return false;
  *t = (UndefTrial){c, outcome.runs[SIDE_SOURCE], outcome.runs[SIDE_TARGET],
                    .deadline = attempt.limits[SIDE_SOURCE].deadline};
  t->facts = run_undef_inputs_vary(c->world, undef_inputs);
  for (uint32_t i = 0; i < source->param_count && !has_outside(c, undef_inputs); i++)
    for (uint32_t lane = 0; undef_inputs[i] && lane < source->params[i].type->lane_count; lane++)
      VEC_PUSH(c->arena, &t->flags, run_input_is_undef(c->world, i, lane));
  return true;
}

/* Whether the source can always avoid `bad` where some input is undef. The case of none is proved already. */
static bool is_avoidable(UndefTrial *t, Term bad) {
  Smt *s = t->c->smt;
  ForallProblem problem = placement_problem(t->source, t->target);
  Map known = {0};
  if (t->flags.count == 1) map_put(t->c->arena, &known, t->flags.items[0], smt_bool(s, true));
  Term any = smt_bool(s, !t->flags.count);
  VEC_EACH (flag, &t->flags)
    any = smt_or(s, any, *flag);
  problem.assumed = smt_and(s, problem.assumed, smt_and(s, any, t->facts));
  problem.bad = t->flags.count == 1 ? smt_substitute(s, t->c->arena, &known, bad, VAR_INPUT) : bad;
  problem.bad = samples_instantiate(t->c->world, problem.bad);
  return forall_solve(t->c->decider, &problem, t->deadline).answer == ANSWER_UNSAT;
}

/* Mostly the source has the same branches and addresses, and its other UB would only be in the way. */
static bool is_well_defined(UndefTrial *t, bool to_the_end) {
  Smt *s = t->c->smt;
  Term bad = to_the_end ? smt_or(s, t->target->unsteady, t->target->cut) : t->target->unsteady;
  Term excused = to_the_end ? smt_bool(s, false) : t->source->cut;
  return is_avoidable(t, smt_and(s, bad, smt_not(s, smt_or(s, excused, t->source->unsteady)))) ||
         is_avoidable(t, smt_and(s, bad, smt_not(s, smt_or(s, excused, t->source->ub))));
}

static bool refines(UndefTrial *t, bool to_the_end) {
  Smt *s = t->c->smt;
  Obligations o = obligations_between(t->source, t->target);
  if (run_failed(t->source) || run_failed(t->target)) return false;
  Term goes_on = smt_and(s, smt_not(s, t->source->ub), smt_or(s, t->source->cut, t->target->cut));
  return is_avoidable(t, smt_or(s, obligations_violated(&o), to_the_end ? goes_on : smt_bool(s, false)));
}

/* With `to_the_end` for every trip count, which needs each run with an undef input to be UB or over within the bound.
 */
static bool holds(Check *c, const Inputs *inputs, Attempt attempt, bool to_the_end) {
  UndefTrial t;
  if (inputs->encoded && !(trial_begin(c, attempt, inputs->encoded, &t) && refines(&t, to_the_end))) return false;
  return !inputs->needs_steadiness || (trial_begin(c, attempt, inputs->open, &t) && is_well_defined(&t, to_the_end));
}

static Attempt with_time(const Check *c, Attempt attempt, double share) {
  double now = clock_now();
  attempt.limits[SIDE_SOURCE].deadline = attempt.limits[SIDE_TARGET].deadline = now + (c->deadline - now) * share;
  return attempt;
}

/* Each use copies all that a value is made of, so even a loop that needs no condition to iterate must stop soon. */
static Attempt with_iterations(const Check *c, Attempt attempt, uint32_t iterations) {
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++) {
    RunLimits *limits = &attempt.limits[side];
    limits->unroll = min_u32(limits->unroll, iterations);
    if (c->world->options.inline_mode == INLINE_NONE)
      limits->steps = min_u64(limits->steps, 2 * (uint64_t)iterations * c->pair->functions[side]->reg_count);
  }
  return attempt;
}

/* No invariant relates one set to several, as a sum needs that is spread over the lanes of a vector. */
static bool prove_reductions(Check *c, const Outcome *proof, const bool *inputs) {
  Modes modes = c->world->modes;
  if (!has_outside(c, inputs) || !reductions_fixed_loads(c->world, modes.fixed_loads)) return false;
  return loops_prove_with_undef(check_with_modes(c, modes), proof, inputs);
}

/* The proof for all iterations has failed, so a few more may show a failure. */
static Outcome look_further(Check *c, const Inputs *inputs) {
  Attempt attempt =
      with_time(c, with_iterations(c, attempt_new(c, MORE_ITERATIONS, MORE_ITERATIONS), MORE_ITERATIONS), 0.25);
  attempt.undef_inputs = inputs->open;
  return check_attempt(c, attempt);
}

static Attempt first_attempt(const Check *c, const Outcome *proof) {
  return proof->by_induction ? with_iterations(c, attempt_new(c, FEW_ITERATIONS, FEW_ITERATIONS), FEW_ITERATIONS)
                             : proof->attempt;
}

/* Each run with an undef input is UB or over within the iterations of the first attempt. */
static bool holds_to_the_end(Check *c, const Outcome *proof, const Inputs *inputs) {
  double share = proof->by_induction ? 0.05 : check_may_loop(c) ? 0.25 : 1;
  /* Some run with undef in memory goes on for as long as one without. */
  bool may_end = !proof->by_induction || !has_outside(c, inputs->open);
  return may_end && holds(c, inputs, with_time(c, first_attempt(c, proof), share), true);
}

/* Here `correct` speaks only of those iterations. */
static Outcome check_iterations(Check *c, const Outcome *proof, const Inputs *inputs, uint32_t iterations,
                                double share) {
  Attempt attempt = with_time(c, with_iterations(c, first_attempt(c, proof), iterations), share);
  attempt.undef_inputs = inputs->open;
  if (check_may_loop(c) && holds(c, inputs, attempt, false)) return (Outcome){.result.verdict = VERDICT_CORRECT};
  return check_attempt(c, attempt);
}

static Outcome check_inputs(Check *c, Outcome proof, Inputs inputs) {
  static const double share_before_induction = 0.15;
  bool unbounded = proof.result.verdict == VERDICT_CORRECT, loops = check_may_loop(c);
  if (unbounded && holds_to_the_end(c, &proof, &inputs)) return proof;

  uint32_t iterations = c->options->unroll ? c->options->unroll : FEW_ITERATIONS;
  Outcome few = outcome_unknown(OUT_OF_TIME);
  if (unbounded && loops) {
    /* Most failures show at once, and the search for an invariant would take long to give up on them. */
    few = check_iterations(c, &proof, &inputs, iterations, share_before_induction);
    if (few.result.verdict == VERDICT_INCORRECT) return few;
    if (prove_reductions(c, &proof, inputs.open) || loops_prove_with_undef(c, &proof, inputs.open)) return proof;
    if (proof.by_induction && proof.by_induction->explanation)
      proof.result.explanation = arena_printf(c->arena, "with undef inputs, %s", proof.by_induction->explanation);
  }
  bool may_retreat = loops && !c->options->unroll;
  if (few.result.verdict != VERDICT_CORRECT)
    few = check_iterations(c, &proof, &inputs, iterations, may_retreat ? 0.6 : 1);
  if (few.result.verdict == VERDICT_UNKNOWN && may_retreat) {
    iterations = 1;
    few = check_iterations(c, &proof, &inputs, iterations, 1);
  }
  if (few.result.verdict == VERDICT_INCORRECT) return few;
  if (few.result.verdict != VERDICT_CORRECT) result_bound(&proof.result, (Bounds){.no_undef_inputs = true});
  if (few.result.verdict != VERDICT_CORRECT || !loops) return proof;

  if (may_retreat && iterations == FEW_ITERATIONS) {
    Outcome further = look_further(c, &inputs);
    if (further.result.verdict == VERDICT_INCORRECT) return further;
    if (further.result.verdict == VERDICT_CORRECT) iterations = MORE_ITERATIONS;
  }
  if (unbounded || iterations < proof.attempt.limits[SIDE_SOURCE].unroll)
    result_bound(&proof.result, (Bounds){.undef_unroll = iterations});
  return proof;
}

/* Nearly every real function reads memory, so undef there gets only a part of the time. What is left goes to the
 * search for a counterexample with undef arguments alone. */
static Outcome check_all_inputs(Check *c, Outcome proof) {
  static const double outside_share = 0.25;
  const UndefElimination *carries = apply_rules(c);
  Inputs all = inputs_left(c, carries, outside_input(c) + 1), parameters = inputs_left(c, carries, outside_input(c));
  if (!all.open) return proof;
  if (!has_outside(c, all.open)) return check_inputs(c, proof, all);

  Check brief = *c;
  brief.deadline = clock_share(c->deadline, parameters.open ? 2 * outside_share : outside_share);
  Outcome outcome = check_inputs(&brief, proof, all);
  if (!outcome.result.bounds.no_undef_inputs || !parameters.open) return outcome;
  Outcome narrower = check_inputs(c, proof, parameters);
  return narrower.result.verdict == VERDICT_INCORRECT ? narrower : outcome;
}

static Check *check_with_kind(const Check *c, UndefKind kind, double share) {
  Modes modes = c->world->modes;
  modes.undef_kind = kind;
  Check *other = check_with_modes(c, modes);
  other->deadline = clock_share(c->deadline, share);
  return other;
}

/* A proof has to hold for every set of values. Where there is none, wholly undef inputs are tried, which give the
 * plainer counterexample. */
Outcome check_undef_inputs(Check *c, Outcome proof) {
  if (c->options->no_partial_undef) return check_all_inputs(check_with_kind(c, UNDEF_WHOLE, 1), proof);
  Outcome outcome = check_all_inputs(check_with_kind(c, UNDEF_SETS, c->wants_only_proof ? 1 : 0.85), proof);
  bool fails = outcome.result.verdict == VERDICT_INCORRECT;
  if (c->wants_only_proof || (!fails && !outcome.result.bounds.no_undef_inputs)) return outcome;

  Outcome whole = check_all_inputs(check_with_kind(c, UNDEF_WHOLE, fails ? 0.1 : 1), proof);
  if (whole.result.verdict == VERDICT_INCORRECT) {
    json_decref(outcome.result.counterexample);
    return whole;
  }
  outcome.result.needs_partial_undef = fails;
  if (!fails && !whole.result.bounds.no_undef_inputs)
    outcome.result.reason = "it holds for wholly undef inputs, but is not proved for those that are undef in part";
  return outcome;
}
