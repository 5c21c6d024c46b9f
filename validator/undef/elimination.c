/* docs/internals/undef.md argues each rule. All rest on this: a function with a value for an input refines itself with
 * undef for it, and that refines itself with poison. */
#include "validator/undef/elimination.h"

#include "ir/sem/float/float.h"
#include "ir/sem/run.h"
#include "validator/undef/mark.h"
#include "validator/undef/stores.h"
#include "validator/undef/uses.h"

/* A source that chooses may match each value of the input by another choice. */
static bool adapts(const World *world, Uses source) {
  return source.chooses || (source.allocates && world->survey.compares_addresses);
}

bool undef_source_adapts(World *world) {
  return adapts(world, uses_of_undef(world, SIDE_SOURCE, world->pair->functions[SIDE_SOURCE]->param_count, 1));
}

UndefElimination undef_elimination(World *world, uint32_t input) {
  const Function *function = world->pair->functions[SIDE_SOURCE];
  bool outside = input == function->param_count;
  if (!outside && run_input_is_defined(function, input)) return ELIMINATION_DEFINED;
  /* The rules do not know that the status flags show an operation's operands. */
  if (sem_float_keeps_exceptions(world)) return ELIMINATION_NONE;
  /* That promise is checked of values alone, so undef would not be the less defined input. */
  if (!outside && function->params[input].attrs.flags & ATTR_RETURNED) return ELIMINATION_NONE;
  /* LangRef, 'load': the outside's bytes are undef also to a load of i20 where it stored another type. */
  if (outside && world->survey.odd_widths.count) return ELIMINATION_NONE;

  Uses target = uses_of_undef(world, SIDE_TARGET, input, stores_unit(world->arena, function, world->modes.undef_kind));
  /* Where only the source writes, the target shows the byte that was there. */
  if (outside && stores_may_write(world->arena, function)) target.shown = use_count_max(target.shown, USES_ONE);
  UseCount may_freeze = outside ? USES_NONE : USES_ONE;
  if (!target.shown && !target.risked && !target.required && target.frozen <= may_freeze) return ELIMINATION_FIXED;

  Uses source = uses_of_undef(world, SIDE_SOURCE, input, 1);
  bool traps_like_poison = (outside || !world->options.no_poison_inputs) && !source.milder;
  /* Where only the target writes, the source shows the outside's undef, and not poison. */
  bool source_tells = source.tells || (outside && target.stores);
  if (traps_like_poison && !source_tells) return ELIMINATION_LIKE_POISON;

  bool shows_pointwise = !target.shown || (target.shown == USES_ONE && !adapts(world, source));
  if (target.frozen || !shows_pointwise) return ELIMINATION_NONE;
  if (traps_like_poison) return ELIMINATION_POINTWISE;
  if (target.risked == USES_MANY) return ELIMINATION_NONE;
  return target.required ? ELIMINATION_IF_WELL_DEFINED : ELIMINATION_POINTWISE;
}
