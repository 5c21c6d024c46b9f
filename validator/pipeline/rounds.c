/* Which link of a chain is checked when, and for how long: STEP_ROUNDS of validator/strategy.c at work. A verdict does
 * not rest on this file, since steps.c concludes from every link. */
#include <math.h>

#include "support/clock.h"
#include "support/util.h"
#include "validator/pipeline/chain.h"
#include "validator/pipeline/departures.h"

static const double SHORTEST_CHECK = 0.02;  /* seconds */
static const double MOST_OF_THE_REST = 0.6; /* what one check may take, where others are to follow */
static const double MOST_FAIR_SHARES = 8;   /* the same, in equal parts for all that wait in its round */
static const double OVERTIME_SHARE = 0.1;   /* of --timeout */

/* From the best to the worst. A chain is as good as its worst link. */
typedef enum { RANK_PROVED, RANK_BOUNDED, RANK_UNDECIDED } LinkRank;

static LinkRank rank_of_result(const Result *result, Bounds departures) {
  if (result->verdict == VERDICT_CORRECT || departures_are_all(departures, result)) return RANK_PROVED;
  return result->verdict == VERDICT_BOUNDED ? RANK_BOUNDED : RANK_UNDECIDED;
}

static LinkRank rank_of(const PassStep *link) {
  return link->seconds ? rank_of_result(&link->result, link->departures) : RANK_UNDECIDED;
}

static double seconds_left(const PassTrace *chain) { return chain->inquiry->deadline - clock_now(); }

static double timeout_of(const PassTrace *chain) { return chain->inquiry->batch->options->timeout; }

static uint32_t bit_of(const StepRound *round) { return 1u << (round - STEP_ROUNDS); }

/* Regions only guess which departure a step needs. The whole function may show that it needs none. */
static bool may_need_no_departure(const PassTrace *chain, const PassStep *link) {
  return link->method == METHOD_REGIONS && ((link->departures.exact_copies && !chain->departures.exact_copies) ||
                                            (link->departures.no_undef_inputs && !chain->departures.no_undef_inputs));
}

static bool takes_part(const PassTrace *chain, const PassStep *link, const StepRound *round) {
  Method only = chain->inquiry->batch->options->check.method;
  CheckEnding ending = round->method == METHOD_REGIONS ? link->by_regions : link->as_a_whole;
  if ((only && only != round->method) || link->rounds & bit_of(round) || !(round->after >> ending & 1)) return false;
  if (round->method == METHOD_TESTS) return rank_of(link) != RANK_PROVED && strategy_step_share(round, link->size) > 0;
  return rank_of(link) != RANK_PROVED || (round->method != METHOD_REGIONS && may_need_no_departure(chain, link));
}

static bool is_finished(const PassTrace *chain, const PassStep *link) {
  for (const StepRound *round = STEP_ROUNDS; round < STEP_ROUNDS + STEP_ROUND_COUNT; round++)
    if (round->kind == ROUND_LAST && takes_part(chain, link, round)) return false;
  return true;
}

static bool is_over(const PassTrace *chain) {
  VEC_EACH (link, &chain->links)
    if (link->result.verdict == VERDICT_INCORRECT) return true;
  return chain->inquiry->disagreement.result.disagreement ||
         (chain->until_departure && departures_any(chain->departures));
}

/* The whole function has the better reason, and a later check the better bound. */
static bool replaces(const PassStep *later, const PassStep *earlier, CheckEnding ending) {
  if (!earlier->seconds || ending == ENDED_DECIDED || later->result.disagreement) return true;
  if (later->method == METHOD_TESTS) return false;
  if (rank_of(later) == RANK_PROVED) return true;
  if (rank_of(earlier) == RANK_PROVED) return false;
  if (later->method == METHOD_REGIONS) return earlier->method == METHOD_REGIONS;
  return ending != ENDED_TIMED_OUT || !link_stands(earlier);
}

/* `wanted` is what the round would give, if the function had that much left. */
static void check_in_round(PassTrace *chain, PassStep *link, const StepRound *round, double wanted, double most) {
  uint32_t fixed = chain->inquiry->batch->options->check.unroll;
  double seconds = fmax(fmin(wanted, most), SHORTEST_CHECK), left = seconds_left(chain);
  PassStep attempt = *link;
  attempt.method = round->method;
  if (link->method == METHOD_REGIONS) attempt.departures = (Bounds){0};
  chain_check_link(chain, &attempt, round->is_shallow && !fixed ? 1 : fixed, seconds);
  double taken = left - seconds_left(chain);
  CheckEnding ending = strategy_ending(&attempt.result);
  if (ending == ENDED_STUCK && took_most_of(taken, seconds)) ending = ENDED_TIMED_OUT;

  if (replaces(&attempt, link, ending)) *link = attempt;
  if (round->method == METHOD_REGIONS) link->by_regions = ending;
  if (round->method == METHOD_WHOLE_FUNCTION) link->as_a_whole = ending;
  link->rounds |= bit_of(round);
  link->spent += taken;
  if (seconds >= wanted || ending != ENDED_TIMED_OUT) link_remember(chain->inquiry, link);
}

/* Most steps take next to nothing. So they go on a little past the deadline, until one is not proved. */
static void take_round(PassTrace *chain, const StepRound *round) {
  uint32_t waiting = 0;
  VEC_EACH (link, &chain->links)
    waiting += takes_part(chain, link, round);
  double shared = STEP_LOOKS_SHARE * timeout_of(chain);
  bool all_proved = true;
  VEC_EACH (link, &chain->links) {
    if (!takes_part(chain, link, round)) continue;
    double left = seconds_left(chain);
    if (left < 0 && (!all_proved || round != STEP_ROUNDS || -left > OVERTIME_SHARE * timeout_of(chain))) return;
    double wanted = strategy_step_share(round, link->size) * timeout_of(chain);
    if (round->kind == ROUND_LOOK) wanted = fmin(wanted, shared * fmin(1, 2.0 / waiting));
    check_in_round(chain, link, round, wanted, fmin(MOST_OF_THE_REST, MOST_FAIR_SHARES / waiting--) * left);
    shared -= left - seconds_left(chain);
    all_proved &= rank_of(link) == RANK_PROVED;
    if (is_over(chain)) return;
  }
}

static void find_blocker(PassTrace *chain) {
  chain->blocker = NULL;
  VEC_EACH (link, &chain->links)
    if (rank_of(link) > (chain->blocker ? rank_of(chain->blocker) : RANK_PROVED) && is_finished(chain, link))
      chain->blocker = link;
}

/* No more work can make the chain better than this. */
static LinkRank best_possible(const PassTrace *chain) {
  LinkRank premises = rank_of_result(&chain->premises.finding.result, chain->premises.departures);
  return max_u32(premises, chain->blocker ? rank_of(chain->blocker) : RANK_PROVED);
}

/* The step that is least likely to be proved comes first, since then the others need not be tried. */
static bool comes_before(const PassStep *a, const PassStep *b) {
  if (rank_of(a) != rank_of(b)) return rank_of(a) > rank_of(b);
  bool a_is_stuck = a->as_a_whole == ENDED_STUCK && a->by_regions != ENDED_TIMED_OUT;
  bool b_is_stuck = b->as_a_whole == ENDED_STUCK && b->by_regions != ENDED_TIMED_OUT;
  return a_is_stuck != b_is_stuck ? a_is_stuck : a->size > b->size;
}

static bool may_improve_the_verdict(const PassTrace *chain, const PassStep *link) {
  if (chain->is_suspect) return true;
  if (rank_of(link) == RANK_PROVED) return best_possible(chain) == RANK_PROVED;
  return rank_of(link) > best_possible(chain);
}

static PassStep *next_to_finish(PassTrace *chain) {
  find_blocker(chain);
  PassStep *next = NULL;
  VEC_EACH (link, &chain->links)
    if (!is_finished(chain, link) && may_improve_the_verdict(chain, link) && (!next || comes_before(link, next)))
      next = link;
  return next;
}

static void finish(PassTrace *chain, PassStep *link) {
  for (const StepRound *round = STEP_ROUNDS; round < STEP_ROUNDS + STEP_ROUND_COUNT; round++) {
    if (round->kind != ROUND_LAST || !takes_part(chain, link, round) || is_over(chain)) continue;
    double wanted = strategy_step_share(round, link->size) * timeout_of(chain);
    double most = seconds_left(chain) * (round->method == METHOD_REGIONS ? MOST_OF_THE_REST : 1);
    check_in_round(chain, link, round, wanted, most);
  }
}

static void check_premises(PassTrace *chain, LinkRank worst) {
  VEC_EACH (link, &chain->links) {
    if (link->premises_checked || rank_of(link) > worst || !result_stands(&chain->premises.finding.result)) continue;
    link_check_premises(chain, link);
    link->premises_checked = true;
  }
}

/* A function pays for its steps, even if a caller's chain came to them first. */
void chain_pay_for(PassTrace *chain, const PassStep *link) {
  bool has_own_time = !chain->depth || !chain->inquiry->batch->options->func.count;
  if (has_own_time) chain->inquiry->deadline -= link->spent;
}

static void recall_links(PassTrace *chain) {
  VEC_EACH (link, &chain->links) {
    if (link->joined) continue;
    link_recall(chain->inquiry, link);
    chain_pay_for(chain, link);
    if (link_stands(link) && link->method != METHOD_REGIONS)
      chain->departures = bounds_meet(chain->departures, link->departures);
  }
}

static bool all_stand(const PassTrace *chain) {
  VEC_EACH (link, &chain->links)
    if (!link_stands(link)) return false;
  return true;
}

void chain_take_rounds(PassTrace *chain) {
  VEC_EACH (link, &chain->links)
    link->size = max_u32(ir_instruction_count(link->before), ir_instruction_count(link->after));
  Method only = chain->inquiry->batch->options->check.method;
  if (!chain->is_suspect && (!only || only == METHOD_REGIONS)) chain_join_spans(chain);
  recall_links(chain);
  for (const StepRound *round = STEP_ROUNDS; round < STEP_ROUNDS + STEP_ROUND_COUNT; round++)
    if (round->kind != ROUND_LAST && !is_over(chain)) take_round(chain, round);
  /* A premise that fails makes the last rounds useless. */
  if (!is_over(chain) && next_to_finish(chain)) check_premises(chain, RANK_PROVED);
  for (PassStep *link; (link = next_to_finish(chain)) && !is_over(chain) && seconds_left(chain) > 0;)
    finish(chain, link);
  if (!is_over(chain) && all_stand(chain)) check_premises(chain, RANK_BOUNDED);
}
