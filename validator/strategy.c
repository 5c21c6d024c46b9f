#include "validator/strategy.h"

#include <math.h>
#include <stdlib.h>

#include "support/clock.h"
#include "support/util.h"
#include "validator/matcher/search.h"
#include "validator/testgen/testgen.h"
#include "validator/whole/whole.h"

/* ---- The tables ---- */

/* A pair is small or large. Apart from that it is long if it has so many paths that a solver is slow to find a bug. */
typedef enum { FOR_SMALL = 1, FOR_LARGE = 2, FOR_ALL = FOR_SMALL | FOR_LARGE, FOR_LONG = 4 } PairSizes;

typedef struct {
  Method method;
  InlineMode inline_mode; /* of the whole function */
  PairSizes sizes;
  CheckEndings after; /* of the whole function */
  double share;       /* of the time that is left */
} StrategyRow;

#define AFTER_UNDECIDED (AFTER(BOUNDED) | AFTER(TIMED_OUT) | AFTER(STUCK) | AFTER(NEEDS_BODIES))

/* A pair. Callees are unknown functions at first, and their bodies are run only where that is inconclusive. */
static const StrategyRow STRATEGY[] = {
    {METHOD_REGIONS, INLINE_NONE, FOR_LARGE, AFTER(UNTRIED), 0.5},
    {METHOD_TESTS, INLINE_ALL, FOR_LONG, AFTER(UNTRIED), 0.7},
    {METHOD_WHOLE_FUNCTION, INLINE_NONE, FOR_ALL, AFTER(UNTRIED), 1},
    {METHOD_WHOLE_FUNCTION, INLINE_VANISHED, FOR_ALL, AFTER(NEEDS_BODIES), 1},
    {METHOD_WHOLE_FUNCTION, INLINE_ALL, FOR_ALL, AFTER(NEEDS_BODIES), 1},
    {METHOD_REGIONS, INLINE_NONE, FOR_SMALL, AFTER(UNTRIED) | AFTER_UNDECIDED, 1},
};

/* The steps of a function. Regions prove most at once. The others are each searched briefly for a counterexample, which
 * is how most are found. Only then does one step get much time. If it stays unproved, so does the function. */
const StepRound STEP_ROUNDS[STEP_ROUND_COUNT] = {
    {ROUND_ALL, METHOD_REGIONS, false, AFTER(UNTRIED), {0.05, 0.05, 0.05}},
    {ROUND_LOOK, METHOD_TESTS, false, AFTER(UNTRIED), {0, 0.03, 0.03}},
    {ROUND_LOOK, METHOD_WHOLE_FUNCTION, true, AFTER(UNTRIED), {0.05, 0.05, 0.05}},
    {ROUND_LOOK, METHOD_WHOLE_FUNCTION, false, AFTER(BOUNDED) | AFTER(STUCK), {0.05, 0.05, 0.05}},
    {ROUND_LAST, METHOD_REGIONS, false, AFTER(UNTRIED) | AFTER(TIMED_OUT), {0.3, 0.3, 0.3}},
    {ROUND_LAST, METHOD_WHOLE_FUNCTION, false, AFTER(UNTRIED) | AFTER_UNDECIDED, {0.25, 0.15, 0.1}},
};
const double STEP_LOOKS_SHARE = 0.1;
const double STEP_SPANS_SHARE = 0.12;

/* In instructions. Up to MOST_IN_A_SMALL_FUNCTION, one without loops is checked faster whole than in parts. */
enum { MOST_IN_A_SMALL_STEP = 40, MOST_IN_A_MEDIUM_STEP = 100, MOST_IN_A_SMALL_FUNCTION = 200 };

/* More time seldom decides a large step as a whole function. Regions need time in proportion to its size. */
double strategy_step_share(const StepRound *round, uint32_t instructions) {
  StepSize size = instructions <= MOST_IN_A_SMALL_STEP    ? STEP_SMALL
                  : instructions <= MOST_IN_A_MEDIUM_STEP ? STEP_MEDIUM
                                                          : STEP_LARGE;
  if (round->method != METHOD_REGIONS) return round->shares[size];
  return round->shares[size] * fmax(1, (double)instructions / MOST_IN_A_SMALL_FUNCTION);
}

/* An attempt that fails is lost. So whatever --timeout is, it gets less than its steps are likely to take one by one.
 */
double strategy_span_seconds(uint32_t steps, uint32_t instructions) {
  static const double SECONDS_FOR_AN_INSTRUCTION = 5e-6; /* in a step that changes next to nothing */
  return SECONDS_FOR_AN_INSTRUCTION * instructions * (2 + steps / 2.0);
}

CheckEnding strategy_ending(const Result *result) {
  switch (result->verdict) {
  case VERDICT_BOUNDED: return ENDED_BOUNDED;
  case VERDICT_UNKNOWN: return result->timed_out ? ENDED_TIMED_OUT : ENDED_STUCK;
  case VERDICT_UNSUPPORTED: return ENDED_UNSUPPORTED;
  default: return ENDED_DECIDED;
  }
}

/* ---- A pair ---- */

/* Scalable vectors get their size at import, so such a pair is proved once for each vscale. */
static RegionProof regions_for_each_vscale(Arena *arena, const CheckOptions *options, IrHandle source, IrHandle target,
                                           bool bodies, Stats *stats, double deadline) {
  RegionProof proof = {0};
  for (uint32_t vscale = 1, first = 1, last = 1; vscale <= last; vscale *= 2) {
    const Pair *pair =
        ir_import_pair(arena, source, target, (ImportOptions){vscale, bodies, options->langref}, &(Unsupported){0});
    if (!pair) return (RegionProof){.why = "the pair cannot be imported"};
    if (!vscale_list(pair, &first, &last) || first & (first - 1))
      return (RegionProof){.why = "vscale has too many values"};
    if (vscale < first) continue;
    RegionProof earlier = proof;
    proof = regions_search(arena, options, pair, bodies, stats, deadline);
    if (!proof.is_proved) break;
    proof.is_vacuous &= vscale == first || earlier.is_vacuous;
    VEC_EACH (callee, &earlier.inlined)
      VEC_PUSH(arena, &proof.inlined, *callee);
  }
  return proof;
}

static Result check_regions(Arena *arena, const CheckOptions *options, IrHandle source, IrHandle target, Stats *stats,
                            double deadline, Suspect *suspect) {
  double start = clock_now();
  RegionProof proof = {.needs_callees = true};
  for (int bodies = 0; bodies < 2 && proof.needs_callees; bodies++)
    proof = regions_for_each_vscale(arena, options, source, target, bodies, stats, deadline);
  stats->asked[STAGE_REGIONS]++;
  stats->decided[STAGE_REGIONS] += proof.is_proved;
  stats->seconds[STAGE_REGIONS] += clock_now() - start;
  if (!proof.is_proved) {
    bool timed_out = clock_now() >= deadline;
    *suspect = proof.suspect;
    return (Result){.verdict = VERDICT_UNKNOWN, .reason = timed_out ? OUT_OF_TIME : proof.why, .timed_out = timed_out};
  }
  VEC_EACH (callee, &proof.inlined)
    if (options->inlined_callees) VEC_PUSH(arena, &options->inlined_callees->sides[SIDE_SOURCE], *callee);
  Result result = {.verdict = VERDICT_CORRECT, .decided_by = "regions"};
  if (proof.is_vacuous) result.warning = ALWAYS_UNDEFINED;
  if (options->explain && ir_may_loop(target))
    result.explanation = "the target's loops keep step with the source's; --method=whole looks for an invariant\n";
  return result;
}

/* A call of a function with a body is no part of a counterexample unless that body is run. */
static Result run_tests(Arena *arena, const CheckOptions *options, IrHandle source, IrHandle target, Stats *stats,
                        double deadline) {
  double start = clock_now();
  Result result = {.verdict = VERDICT_UNKNOWN, .reason = "the pair cannot be imported"};
  const Pair *pair =
      ir_import_pair(arena, source, target, (ImportOptions){1, true, options->langref}, &(Unsupported){0});
  if (pair) result = testgen_refute(arena, options, pair, stats, deadline);
  stats->asked[STAGE_TESTS]++;
  stats->decided[STAGE_TESTS] += result.verdict == VERDICT_INCORRECT;
  stats->seconds[STAGE_TESTS] += clock_now() - start;
  return result;
}

static bool is_long(IrHandle function) {
  return ir_instruction_count(function) > MOST_IN_A_SMALL_STEP && ir_block_count(function) > 1;
}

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
  if (method == METHOD_TESTS) return !(options->unroll && !options->method) && !(decide->disabled >> STAGE_TESTS & 1);
  return method != METHOD_REGIONS ||
         !(decide->paranoid || (options->unroll && !options->method) || decide->disabled >> STAGE_REGIONS & 1);
}

/* A pair on its way through the table. */
typedef struct {
  Arena *arena;
  const CheckOptions *options;
  IrHandle source, target;
  Stats *stats;
  Result best;
  CheckEnding whole;           /* how the whole function has ended so far */
  const char *why_not_regions; /* NULL until they have failed */
  Suspect suspect;
} PairProgress;

static CheckEnding ending_of(const Outcome *outcome) {
  CheckEnding ending = strategy_ending(&outcome->result);
  return outcome->bodies_may_help && 1u << ending & AFTER_UNDECIDED ? ENDED_NEEDS_BODIES : ending;
}

static void try_whole_function(PairProgress *p, InlineMode inline_mode, double deadline) {
  bool is_first = p->whole == ENDED_UNTRIED, has_bound = p->best.verdict == VERDICT_BOUNDED;
  if (!is_first && !has_bound) proof_log_restart(p->options->log);
  Outcome outcome = check_import(p->arena, p->options, p->source, p->target, inline_mode, p->stats, deadline);
  outcome.result.timed_out = outcome.result.verdict == VERDICT_UNKNOWN && outcome.result.reason == OUT_OF_TIME;
  if (!is_first && outcome.result.verdict == VERDICT_UNSUPPORTED) {
    p->whole = strategy_ending(&p->best);
    return;
  }
  /* A bound that is in hand gives way only to a counterexample, so the callees' bodies have no part in it. */
  if (has_bound && outcome.result.verdict != VERDICT_INCORRECT) return;
  p->best = outcome.result;
  p->whole = ending_of(&outcome);
}

static void try_regions(PairProgress *p, double deadline) {
  bool is_first = p->whole == ENDED_UNTRIED;
  if (!is_first && clock_now() >= deadline) return;
  if (!is_first) proof_log_restart(p->options->log);
  Result result = check_regions(p->arena, p->options, p->source, p->target, p->stats, deadline, &p->suspect);
  if (result.verdict == VERDICT_CORRECT || is_first) p->best = result;
  p->why_not_regions = result.reason;
  if (result.verdict != VERDICT_CORRECT) proof_log_restart(p->options->log);
}

static void try_tests(PairProgress *p, double deadline) {
  Result result = run_tests(p->arena, p->options, p->source, p->target, p->stats, deadline);
  if (result.verdict == VERDICT_INCORRECT || p->options->method) p->best = result;
}

Result strategy_check(Arena *arena, const CheckOptions *options, IrHandle source, IrHandle target, Stats *stats,
                      double deadline) {
  bool is_simple = (is_small(source) && is_small(target)) || is_one_rewritten_block(source, target);
  PairSizes size = is_simple ? FOR_SMALL : FOR_LARGE;
  if (is_long(source) || options->method == METHOD_TESTS) size |= FOR_LONG;
  PairProgress p = {.arena = arena,
                    .options = options,
                    .source = source,
                    .target = target,
                    .stats = stats,
                    .best = {.verdict = VERDICT_UNKNOWN, .reason = "regions are switched off"}};
  for (const StrategyRow *row = STRATEGY; row < STRATEGY + COUNT_OF(STRATEGY); row++) {
    if (!(row->sizes & size) || !(row->after >> p.whole & 1) || !is_allowed(options, row->method)) continue;
    double until = options->method ? deadline : clock_share(deadline, row->share);
    if (row->method == METHOD_WHOLE_FUNCTION)
      try_whole_function(&p, row->inline_mode, until);
    else if (row->method == METHOD_TESTS)
      try_tests(&p, until);
    else
      try_regions(&p, until);
    if (strategy_ending(&p.best) == ENDED_DECIDED) return p.best;
  }
  if (options->explain && p.whole != ENDED_UNTRIED && p.why_not_regions)
    p.best.explanation = arena_printf(arena, "%sno proof by regions: %s\n",
                                      p.best.explanation ? p.best.explanation : "", p.why_not_regions);
  /* A pipeline asks for one method at a time, and for many steps that are never shown. */
  if (p.suspect.functions[SIDE_SOURCE] && (options->explain || !options->method))
    p.best.explanation =
        arena_printf(arena, "%s%s", p.best.explanation ? p.best.explanation : "", suspect_describe(arena, &p.suspect));
  return p.best;
}
