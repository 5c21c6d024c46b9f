#include "validator/strategy.h"

#include <stdlib.h>

#include "support/clock.h"
#include "support/util.h"
#include "validator/matcher/search.h"
#include "validator/whole/whole.h"

/* Up to this many instructions, a function without loops is checked faster whole than in parts. */
enum { MOST_IN_A_SMALL_FUNCTION = 200 };

/* Callees are unknown functions at first. Their bodies are run only where that is inconclusive. */
static Result check_whole_function(Arena *arena, const CheckOptions *options, IrHandle source, IrHandle target,
                                   Stats *stats, double deadline) {
  Outcome outcome = check_import(arena, options, source, target, INLINE_NONE, stats, deadline);
  for (InlineMode inline_mode = INLINE_VANISHED; inline_mode <= INLINE_ALL && outcome.bodies_may_help; inline_mode++) {
    Verdict verdict = outcome.result.verdict;
    if (verdict != VERDICT_UNKNOWN && verdict != VERDICT_BOUNDED) break;
    if (verdict == VERDICT_UNKNOWN) proof_log_restart(options->log);
    Outcome deeper = check_import(arena, options, source, target, inline_mode, stats, deadline);
    if (deeper.result.verdict == VERDICT_UNSUPPORTED) break;
    /* A bound that is in hand gives way only to a counterexample, so the callees' bodies have no part in it. */
    if (verdict == VERDICT_UNKNOWN || deeper.result.verdict == VERDICT_INCORRECT) outcome = deeper;
  }
  return outcome.result;
}

static Result check_regions(Arena *arena, const CheckOptions *options, IrHandle source, IrHandle target, Stats *stats,
                            double deadline) {
  double start = clock_now();
  RegionProof proof = {.needs_callees = true, .why = "the pair cannot be imported"};
  for (int bodies = 0; bodies < 2 && proof.needs_callees; bodies++) {
    const Pair *pair = ir_import_pair(arena, source, target, (ImportOptions){1, bodies}, &(Unsupported){0});
    if (!pair) break;
    proof = regions_search(arena, options, pair, bodies, stats, deadline);
  }
  stats->asked[STAGE_REGIONS]++;
  stats->decided[STAGE_REGIONS] += proof.is_proved;
  stats->seconds[STAGE_REGIONS] += clock_now() - start;
  if (!proof.is_proved) return (Result){.verdict = VERDICT_UNKNOWN, .reason = proof.why};
  VEC_EACH (callee, &proof.inlined)
    if (options->inlined_callees) VEC_PUSH(arena, &options->inlined_callees->sides[SIDE_SOURCE], *callee);
  Result result = {.verdict = VERDICT_CORRECT, .decided_by = "regions"};
  if (proof.is_vacuous) result.warning = ALWAYS_UNDEFINED;
  if (options->explain && ir_may_loop(target))
    result.explanation = "the target's loops keep step with the source's; --method=whole looks for an invariant\n";
  return result;
}

/* ---- The table ---- */

typedef enum { FOR_SMALL = 1, FOR_LARGE = 2, FOR_ALL = FOR_SMALL | FOR_LARGE } PairSizes;

typedef struct {
  Method method;
  PairSizes sizes;
  double share; /* of the time that is left */
} StrategyRow;

/* The next row is tried unless the verdict is `correct` or `incorrect`. */
static const StrategyRow STRATEGY[] = {
    {METHOD_REGIONS, FOR_LARGE, 0.5},
    {METHOD_WHOLE_FUNCTION, FOR_ALL, 1},
    {METHOD_REGIONS, FOR_SMALL, 1},
};

static bool is_small(IrHandle function) {
  return ir_instruction_count(function) <= MOST_IN_A_SMALL_FUNCTION && !ir_may_loop(function);
}

/* Regions pay for each change. One block that has changed all over is settled sooner by rewriting it whole. */
static bool is_one_rewritten_block(IrHandle source, IrHandle target) {
  int64_t growth = (int64_t)ir_instruction_count(target) - ir_instruction_count(source);
  bool are_straight = ir_block_count(source) == 1 && ir_block_count(target) == 1;
  return are_straight && llabs(growth) > MOST_IN_A_SMALL_FUNCTION;
}

/* No solver confirms the rules of a proof by regions, which --paranoid would demand. */
static bool is_allowed(const CheckOptions *options, Method method) {
  if (options->method && options->method != method) return false;
  const DecideOptions *decide = &options->decide;
  return method != METHOD_REGIONS ||
         !(decide->paranoid || (options->unroll && !options->method) || decide->disabled >> STAGE_REGIONS & 1);
}

Result strategy_check(Arena *arena, const CheckOptions *options, IrHandle source, IrHandle target, Stats *stats,
                      double deadline) {
  bool is_simple = (is_small(source) && is_small(target)) || is_one_rewritten_block(source, target);
  PairSizes size = is_simple ? FOR_SMALL : FOR_LARGE;
  Result best = {.verdict = VERDICT_UNKNOWN, .reason = "regions are switched off"};
  bool has_whole = false;
  const char *stuck = NULL;
  for (const StrategyRow *row = STRATEGY; row < STRATEGY + COUNT_OF(STRATEGY); row++) {
    if (!(row->sizes & size) || !is_allowed(options, row->method)) continue;
    double until = options->method ? deadline : clock_share(deadline, row->share);
    if (row->method == METHOD_WHOLE_FUNCTION) {
      best = check_whole_function(arena, options, source, target, stats, until);
      has_whole = true;
    } else if (!has_whole || (best.verdict != VERDICT_UNSUPPORTED && clock_now() < deadline)) {
      if (has_whole) proof_log_restart(options->log);
      Result result = check_regions(arena, options, source, target, stats, until);
      if (result.verdict == VERDICT_CORRECT || !has_whole) best = result;
      stuck = result.reason;
      if (result.verdict != VERDICT_CORRECT) proof_log_restart(options->log);
    }
    if (best.verdict == VERDICT_CORRECT || best.verdict == VERDICT_INCORRECT) break;
  }
  if (options->explain && best.verdict != VERDICT_CORRECT && best.verdict != VERDICT_INCORRECT && has_whole && stuck)
    best.explanation =
        arena_printf(arena, "%sno proof by regions: %s\n", best.explanation ? best.explanation : "", stuck);
  return best;
}
