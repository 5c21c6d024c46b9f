#include "validator/validate.h"

#include "support/clock.h"
#include "validator/check/check.h"
#include "validator/check/confirmation.h"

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

/* Callees are unknown functions at first. Their bodies are run only where that leaves a doubt. */
static Result check_with_callees(Arena *arena, const CheckOptions *options, IrHandle source, IrHandle target,
                                 Stats *stats, double deadline) {
  Outcome outcome = check_import(arena, options, source, target, FOLLOW_NONE, stats, deadline);
  for (Follow follow = FOLLOW_VANISHED;
       follow <= FOLLOW_ALL && outcome.result.verdict == VERDICT_UNKNOWN && outcome.bodies_may_help; follow++) {
    Outcome deeper = check_import(arena, options, source, target, follow, stats, deadline);
    if (deeper.result.verdict == VERDICT_UNSUPPORTED) break;
    outcome = deeper;
  }
  return outcome.result;
}

Result validate(Arena *arena, const CheckOptions *options, IrHandle source, IrHandle target) {
  double deadline = clock_now() + options->timeout;
  Stats stats = {0};
  Result result = {.verdict = VERDICT_CORRECT, .decided_by = "identical"};
  if (!are_identical(&options->decide, source, target, &stats))
    result = check_and_confirm(check_with_callees, arena, options, source, target, &stats, deadline);
  result.stats = stats;
  const char **texts[] = {&result.reason,      &result.construct,  &result.warning,
                          &result.explanation, &result.decided_by, &result.confirmed_by};
  for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
    if (!*texts[i]) *texts[i] = "";
  return result;
}
