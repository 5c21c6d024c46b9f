#include "validator/work/outside.h"

#include <math.h>

#include "support/clock.h"
#include "validator/work/pair.h"

static const double SHARE_OF_A_SEQUENCE = 0.5; /* of the time that is left */
static const double SHORTEST_SEQUENCE = 0.02;  /* seconds */

static const char *describe_calls(Arena *arena, OutsideCalls calls) {
  if (calls.count == 1) return arena_printf(arena, "in a call of @%s", calls.functions[0]);
  return arena_printf(arena, "in a call of @%s and then of @%s", calls.functions[0], calls.functions[1]);
}

OutsideFailure outside_search(Arena *arena, Batch *batch, const Options *options, IrModule *source, IrModule *target,
                              const char *symbol, double deadline) {
  Options whole = *options;
  whole.check.method = METHOD_WHOLE_FUNCTION;
  whole.check.inlined_callees = NULL;
  whole.confirm_budget = NULL;
  whole.func = (Texts){0};
  OutsideFailure failure = {0};
  Stats stats = {0};
  OutsideCallsVec sequences = ir_outside_calls_for(arena, source, target, symbol);
  uint32_t proved = 0;
  VEC_EACH (calls, &sequences) {
    if (calls > sequences.items && clock_now() >= deadline) break;
    IrMadePair pair = ir_outside_pair(source, target, *calls);
    if (!pair.source.function) continue;
    double seconds = (deadline - clock_now()) * (calls == &VEC_LAST(&sequences) ? 1 : SHARE_OF_A_SEQUENCE);
    Result result = pair_check(arena, &whole, pair.source, pair.target, 0, fmax(seconds, SHORTEST_SEQUENCE));
    stats_add(&stats, &result.stats);
    proved += result.verdict == VERDICT_CORRECT;
    if (result.verdict != VERDICT_INCORRECT) {
      ir_made_pair_free(pair);
      continue;
    }
    result.reason = arena_printf(arena, "%s, %s", result.reason, describe_calls(arena, *calls));
    failure = (OutsideFailure){.result = result, .pair = pair};
    VEC_PUSH(&batch->arena, &batch->modules, pair.source.module);
    VEC_PUSH(&batch->arena, &batch->modules, pair.target.module);
    break;
  }
  failure.result.stats = stats;
  failure.all_hold = proved && proved == sequences.count;
  return failure;
}
