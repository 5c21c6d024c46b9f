#include "ir/sem/interpret.h"

#include <math.h>

#include "ir/sem/run.h"

Interpretation interpret(Arena *arena, Smt *s, const Pair *pair, Side side, const Value *args) {
  World *world = world_new(arena, s, pair);
  world->replay = model_new(s);
  world->follow = FOLLOW_ALL;
  RunLimits limits = {.unroll = 16, .steps = 1000000, .deadline = INFINITY, .arguments = args};
  const Run *run = run_function(world, side, &limits, NULL);
  const char *error = run->unsupported ? run->unsupported : run->exhausted;
  if (!error && !smt_is_true(s, run->ub) && smt_is_false(s, run->returned.when)) error = "the function did not return";
  return (Interpretation){error, run->ub, run->returned.result};
}
