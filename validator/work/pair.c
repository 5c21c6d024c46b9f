#include "validator/work/pair.h"

#include <math.h>

#include "support/clock.h"

void result_doubt(Arena *arena, Result *result, const char *doubt) {
  json_decref(result->counterexample);
  result->counterexample = NULL;
  result->verdict = VERDICT_UNKNOWN;
  result->reason = arena_printf(arena, "%s (taken alone: %s)", doubt, result->reason);
}

static Result one_way(Arena *arena, const CheckOptions *check, IrHandle source, IrHandle target, Knowledge knowledge) {
  Result result = validate(arena, check, source, target);
  const char *doubt =
      result.verdict == VERDICT_INCORRECT ? ir_whole_module_doubt(arena, source, target, knowledge) : NULL;
  if (doubt) result_doubt(arena, &result, doubt);
  return result;
}

Result pair_check(Arena *arena, const Options *options, IrHandle source, IrHandle target, Knowledge knowledge,
                  double seconds) {
  double deadline = clock_now() + seconds;
  CheckOptions check = options->check;
  check.decide.dump_name = source.name;
  check.timeout = options->bidirectional ? seconds / 2 : seconds;
  Result forward = one_way(arena, &check, source, target, knowledge);
  if (!options->bidirectional || (forward.verdict != VERDICT_CORRECT && forward.verdict != VERDICT_BOUNDED))
    return forward;
  check.timeout = fmax(deadline - clock_now(), seconds / 2);
  Result reverse = one_way(arena, &check, target, source, knowledge);
  if (reverse.verdict == VERDICT_CORRECT) return forward;
  if (reverse.verdict != VERDICT_BOUNDED) reverse.reason = arena_printf(arena, IN_REVERSE "%s", reverse.reason);
  return reverse;
}
