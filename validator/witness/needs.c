#include "validator/witness/needs.h"

#include <assert.h>

#include "ir/sem/undef.h"

Needs needs_of_replay(const Obligations *o, const Violation *violation, Model *choices) {
  if (violation->kind == VIOLATION_THREAD || model_holds(choices, obligations_need_race(o))) return NEEDS_THREAD;
  const World *world = o->source->exec.world;
  bool poison = world->modes.replay->has_poison, undef = world->modes.replay->has_undef;
  for (uint32_t i = 0; i < run_source(&o->source->exec)->param_count; i++) {
    Value argument = o->source->arguments[i];
    undef |= undef_in_lanes(o->smt, argument.lanes, argument.type->lane_count);
    for (uint32_t k = 0; k < argument.type->lane_count; k++)
      poison |= !smt_is_false(o->smt, argument.lanes[k].poison);
  }
  return undef ? NEEDS_UNDEF : poison ? NEEDS_POISON : NEEDS_VALUES;
}

CheckOptions needs_plainer_than(const CheckOptions *options, Needs needs) {
  assert(needs > NEEDS_VALUES);
  CheckOptions plainer = *options;
  plainer.no_threads = true;
  plainer.exact_copies |= needs <= NEEDS_COPY;
  plainer.no_undef_inputs |= needs <= NEEDS_UNDEF;
  plainer.no_poison_inputs |= needs <= NEEDS_POISON;
  plainer.no_outside_poison |= needs <= NEEDS_POISON;
  return plainer;
}
