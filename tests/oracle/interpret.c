#include "tests/oracle/interpret.h"

#include <math.h>

#include "ir/sem/run.h"

Interpretation interpret(Arena *arena, Smt *s, const Pair *pair, Side side, const Value *args) {
  Replay *replay = ARENA_NEW(arena, Replay);
  replay->inputs = model_new(s);
  World *world = world_new(arena, s, pair, (WorldOptions){.inline_mode = INLINE_ALL});
  world = world_with_modes(world, (Modes){.replay = replay});
  RunLimits limits = {.unroll = 16, .steps = 1000000, .deadline = INFINITY};
  const Run *run = run_function(world, side, &limits, &(RunOptions){.arguments = args}, NULL);
  const char *error = run->unsupported ? run->unsupported : run->exhausted;
  if (!error && !smt_is_true(s, run->ub) && smt_is_false(s, run->returned.when)) error = "the function did not return";
  Term doubtful = smt_bool(s, false);
  VEC_EACH (note, &run->approximations)
    doubtful = smt_or(s, doubtful, note->when);
  VEC_EACH (event, &run->events)
    doubtful = smt_or(s, doubtful, event->executed);
  return (Interpretation){error, run->ub, doubtful, run->returned.result};
}

Interpretation interpretation_at(Arena *arena, Smt *s, Interpretation open, Map *values) {
  Interpretation r = open;
  r.ub = smt_substitute(s, arena, values, open.ub, VAR_INPUT);
  r.doubtful = smt_substitute(s, arena, values, open.doubtful, VAR_INPUT);
  uint32_t count = open.result.type ? open.result.type->lane_count : 0;
  r.result.lanes = ARENA_ARRAY(arena, Lane, count);
  for (uint32_t i = 0; i < count; i++)
    r.result.lanes[i] = (Lane){.bits = smt_substitute(s, arena, values, open.result.lanes[i].bits, VAR_INPUT),
                               .poison = smt_substitute(s, arena, values, open.result.lanes[i].poison, VAR_INPUT)};
  return r;
}
