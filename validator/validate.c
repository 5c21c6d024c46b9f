#include "validator/validate.h"

#include <math.h>

#include "support/clock.h"
#include "validator/confirmation.h"
#include "validator/strategy.h"
#include "validator/witness/needs.h"

const char *verdict_name(Verdict verdict) {
  static const char *const names[VERDICT_COUNT] = {"correct", "incorrect", "bounded", "unknown", "unsupported"};
  return names[verdict];
}

const char *needs_name(Needs needs) {
  static const char *const names[NEEDS_COUNT] = {"values", "poison", "undef", "copy", "thread"};
  return names[needs];
}

static bool are_identical(const DecideOptions *options, IrHandle source, IrHandle target, Stats *stats) {
  if (options->paranoid || options->disabled >> STAGE_IDENTICAL & 1) return false;
  double start = clock_now();
  bool identical = ir_identical(source, target);
  stats->asked[STAGE_IDENTICAL]++;
  stats->decided[STAGE_IDENTICAL] += identical;
  stats->seconds[STAGE_IDENTICAL] += clock_now() - start;
  return identical;
}

/* Each round rules out one more kind of input. A failure is in hand, so the search gets a small part of the time, or
 * twice what that failure took. Undef is tried only once all else has passed, so nothing plainer is left there. */
static Result plainest(Arena *arena, const CheckOptions *options, IrHandle source, IrHandle target, Stats *stats,
                       double deadline, Result failure) {
  double now = clock_now(), spent = options->timeout - (deadline - now);
  deadline = fmin(deadline, now + fmax(0.1 * options->timeout, 2 * spent));
  while (failure.needs != NEEDS_VALUES && failure.needs != NEEDS_UNDEF && clock_now() < deadline) {
    CheckOptions plainer = needs_plainer_than(options, failure.needs);
    plainer.method = METHOD_WHOLE_FUNCTION;
    Result found = strategy_check(arena, &plainer, source, target, stats, deadline);
    bool is_plainer = found.verdict == VERDICT_INCORRECT && found.needs < failure.needs;
    json_decref((is_plainer ? failure : found).counterexample);
    if (!is_plainer) break;
    failure = found;
  }
  return failure;
}

Result validate(Arena *arena, const CheckOptions *options, IrHandle source, IrHandle target) {
  double deadline = clock_now() + options->timeout;
  Stats stats = {0};
  Result result = {.verdict = VERDICT_CORRECT, .decided_by = "identical"};
  if (!are_identical(&options->decide, source, target, &stats))
    result = check_and_confirm(strategy_check, arena, options, source, target, &stats, deadline);
  if (result.verdict == VERDICT_INCORRECT) result = plainest(arena, options, source, target, &stats, deadline, result);
  result.stats = stats;
  const char **texts[] = {&result.reason,      &result.construct,  &result.warning,
                          &result.explanation, &result.decided_by, &result.confirmed_by};
  for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
    if (!*texts[i]) *texts[i] = "";
  return result;
}
