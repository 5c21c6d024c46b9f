#include "validator/work/recursion.h"

#include "ir/llvm/relation/relation.h"
#include "support/clock.h"
#include "validator/work/pair.h"

static const double SHARE_OF_THE_LOOP = 0.6; /* of the time */

/* False if it does not stand, or rests on a callee's body: that would be a copy's, which does not last. */
static bool holds_as_a_loop(Arena *arena, Validator run, CheckOptions options, IrHandle source, IrHandle target,
                            Result *result) {
  IrMadePair pair = ir_tail_recursion_pair(source, target);
  if (!pair.source.function) return false;
  InlinedCallees inlined = {0};
  bool callees_are_wanted = options.inlined_callees;
  options.inlined_callees = &inlined;
  options.timeout *= SHARE_OF_THE_LOOP;
  *result = run(arena, &options, pair.source, pair.target);
  json_decref(result->counterexample);
  result_keep_texts(arena, result);
  ir_made_pair_free(pair);
  bool has_callees = inlined.sides[SIDE_SOURCE].count || inlined.sides[SIDE_TARGET].count;
  return result_stands(result) && !(has_callees && callees_are_wanted);
}

static bool fails_when_unrolled(Arena *arena, CheckOptions options, IrHandle source, IrHandle target, Result *result) {
  IrMadePair pair = ir_unrolled_recursion_pair(source, target);
  if (!pair.source.function) return false;
  options.method = METHOD_WHOLE_FUNCTION;
  options.inlined_callees = NULL;
  options.confirm_seconds = 0;
  if (!options.unroll && ir_may_loop(target)) options.unroll = UNROLLED_RECURSIVE_CALLS;
  *result = validate(arena, &options, pair.source, pair.target);
  result_keep_texts(arena, result);
  ir_made_pair_free(pair);
  return result->verdict == VERDICT_INCORRECT;
}

Result validate_with_recursion(Arena *arena, Validator run, const CheckOptions *options, IrHandle source,
                               IrHandle target) {
  uint32_t calls = ir_recursive_calls(source);
  if (!calls) return run(arena, options, source, target);
  double deadline = clock_now() + options->timeout;
  Result result = {0}, other = {0};
  bool may_be_loop = calls > ir_recursive_calls(target) && ir_may_loop(target);
  if (may_be_loop && holds_as_a_loop(arena, run, *options, source, target, &result)) return result;

  CheckOptions rest = *options;
  rest.timeout = deadline - clock_now();
  result = run(arena, &rest, source, target);
  rest.timeout = deadline - clock_now();
  bool may_be_wrong = result.verdict == VERDICT_UNKNOWN && !result.timed_out && !result.disagreement;
  if (may_be_wrong && options->method != METHOD_REGIONS && fails_when_unrolled(arena, rest, source, target, &other))
    return other;
  return result;
}
