#include "validator/work/pair.h"

#include <math.h>

#include "support/clock.h"
#include "validator/work/callees.h"
#include "validator/work/confirm.h"
#include "validator/work/recursion.h"

void result_mark_spurious(Arena *arena, Result *result, const char *why_spurious) {
  json_decref(result->counterexample);
  result->counterexample = NULL;
  result->verdict = VERDICT_UNKNOWN;
  result->ruled_out = true;
  result->reason = arena_printf(arena, "%s (taken alone: %s)", why_spurious, result->reason);
}

void result_keep_texts(Arena *arena, Result *result) {
  result->reason = arena_strdup(arena, result->reason);
  result->construct = arena_strdup(arena, result->construct);
  result->explanation = arena_strdup(arena, result->explanation);
}

static Result one_way(Arena *arena, Validator run, const CheckOptions *check, IrHandle source, IrHandle target,
                      Knowledge knowledge) {
  Result result = validate_with_recursion(arena, run, check, source, target);
  const char *why_spurious =
      result.verdict == VERDICT_INCORRECT ? ir_interprocedural_reason(arena, source, target, knowledge) : NULL;
  if (why_spurious) result_mark_spurious(arena, &result, why_spurious);
  return result;
}

static Result both_ways(Arena *arena, Validator run, CheckOptions check, IrHandle source, IrHandle target,
                        Knowledge knowledge) {
  double deadline = clock_now() + check.timeout;
  check.timeout /= 2;
  Result forward = one_way(arena, run, &check, source, target, knowledge);
  if (!result_stands(&forward)) return forward;
  check.timeout = fmax(deadline - clock_now(), check.timeout);
  check.confirm_seconds = *forward.confirmed_by ? fmax(check.confirm_seconds - forward.confirm_seconds, 0) : 0;
  Result reverse = one_way(arena, run, &check, target, source, knowledge);
  Result result = reverse.verdict == VERDICT_CORRECT ? forward : reverse;
  if (!result_stands(&reverse)) {
    result.reason = arena_printf(arena, IN_REVERSE "%s", reverse.reason);
    result.in_reverse = true;
    result.forward_holds = !forward.bounds.no_undef_inputs && !forward.bounds.exact_copies;
  }
  if (result.verdict == VERDICT_BOUNDED) result.bounds = bounds_meet(forward.bounds, reverse.bounds);
  if (!*reverse.confirmed_by) result.confirmed_by = "";
  result.confirm_seconds = forward.confirm_seconds + reverse.confirm_seconds;
  result.stats = forward.stats;
  stats_add(&result.stats, &reverse.stats);
  return result;
}

Result pair_check(Arena *arena, const Options *options, IrHandle source, IrHandle target, Knowledge knowledge,
                  double seconds) {
  double start = clock_now();
  CheckOptions check = options->check;
  check.decide.dump_name = source.name;
  check.timeout = seconds;
  check.confirm_seconds = confirm_budget_reserve(options->confirm_budget, source, target);
  Validator run = options->func.count && !options->has_checked_callees ? validate_with_callees : validate;
  Result result = options->bidirectional ? both_ways(arena, run, check, source, target, knowledge)
                                         : one_way(arena, run, &check, source, target, knowledge);
  confirm_budget_settle(options->confirm_budget, check.confirm_seconds, result.confirm_seconds,
                        clock_now() - start - result.confirm_seconds);
  return result;
}

void stats_add(Stats *sum, const Stats *part) {
  for (uint32_t stage = 0; stage < STAGE_COUNT; stage++) {
    sum->asked[stage] += part->asked[stage];
    sum->decided[stage] += part->decided[stage];
    sum->seconds[stage] += part->seconds[stage];
  }
  sum->mishaps += part->mishaps;
}
