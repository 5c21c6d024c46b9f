/* docs/undef.md argues each rule. All rest on this: a function with a value for an input refines itself with undef for
 * it, and that refines itself with poison. */
#include "validator/undef/carry.h"

#include "ir/sem/run.h"
#include "validator/undef/uses.h"

static Uses uses_on(World *world, Side side, uint32_t parameter) {
  return uses_of_undef(world->pair, side, world_cfg(world, world->pair->functions[side]), parameter);
}

Carry carry_over(World *world, uint32_t parameter) {
  const Function *function = world->pair->functions[SIDE_SOURCE];
  if (run_input_is_defined(function, parameter)) return CARRY_DEFINED;
  /* That promise is checked of values alone, so undef would not be the less defined input. */
  if (function->params[parameter].attrs.flags & ATTR_RETURNED) return CARRY_NOT;

  Uses target = uses_on(world, SIDE_TARGET, parameter);
  if (!target.shown && !target.risked && !target.required && target.frozen <= DRAWS_ONE) return CARRY_FIXED;

  Uses source = uses_on(world, SIDE_SOURCE, parameter);
  bool traps_like_poison = !world->no_poison_inputs && !source.milder;
  if (traps_like_poison && !source.tells) return CARRY_LIKE_POISON;

  /* A source that chooses may match each value of the input by another choice. */
  bool source_adapts = source.chooses || (source.allocates && world->survey.compares_addresses);
  bool shows_pointwise = !target.shown || (target.shown == DRAWS_ONE && !source_adapts);
  if (target.frozen || !shows_pointwise) return CARRY_NOT;
  if (traps_like_poison) return CARRY_POINTWISE;
  if (target.risked == DRAWS_MANY) return CARRY_NOT;
  return target.required ? CARRY_IF_STEADY : CARRY_POINTWISE;
}
