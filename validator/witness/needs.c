#include "validator/witness/needs.h"

#include <assert.h>

#include "ir/sem/undef.h"

Needs needs_of_replay(const Obligations *o, const Violation *violation, Model *choices) {
  if (violation->kind == VIOLATION_THREAD || model_holds(choices, obligations_need_race(o))) return NEEDS_THREAD;
  const World *world = o->source->exec.world;
  bool poison = world->replay_has_poison, undef = world->replay_has_undef;
  for (uint32_t i = 0; i < run_source(&o->source->exec)->param_count; i++) {
    Value argument = o->source->arguments[i];
    undef |= undef_in_lanes(o->smt, argument.lanes, argument.type->lane_count);
    for (uint32_t k = 0; k < argument.type->lane_count; k++)
      poison |= !smt_is_false(o->smt, argument.lanes[k].poison);
  }
  return undef ? NEEDS_UNDEF : poison ? NEEDS_POISON : NEEDS_VALUES;
}

Result needs_try_copies(Check *c, Attempt attempt, Model *inputs, Result failure) {
  World *world = c->world;
  CopyReading reading = world->copies;
  if (reading == COPIES_ACCEPTED || !exact_copy_survey(world)->touches_memory) return failure;
  if (reading == COPIES_PLAIN && failure.needs == NEEDS_THREAD) return failure;
  world->copies = COPIES_ACCEPTED;
  Result exact = check_replay(c, attempt, inputs).result;
  world->copies = reading;

  /* This one shows a difference that is no known departure, even where the plain replay shows one that is. */
  if (exact.verdict == VERDICT_INCORRECT && exact.needs != NEEDS_THREAD) {
    json_decref(failure.counterexample);
    return exact;
  }
  json_decref(exact.counterexample);
  /* Only the LangRef's reading can vouch for a failure that the other leaves in doubt. */
  if (exact.verdict != VERDICT_UNKNOWN || reading == COPIES_ALIKE) failure.needs = NEEDS_COPY;
  return failure;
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
