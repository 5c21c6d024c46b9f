/* What a counterexample says of floating point. */
#include "ir/sem/float/environment.h"
#include "ir/sem/float/float.h"
#include "validator/witness/printer.h"

const char *witness_of_float_fact(WitnessPrinter *n, Side side, const FloatFact *fact) {
  if (!fact->inst) return fact->text;
  const char *name = words_listing(n, fact->function)->names[fact->inst->reg];
  return arena_printf(n->arena, "the %s's %s %s", side == SIDE_SOURCE ? "source" : "target", name, fact->text);
}

/* A pure call of the target's may lack a twin only because the source makes it in another environment. */
static const char *pure_call_differs(WitnessPrinter *n, const Event *after) {
  Run *source = n->runs[SIDE_SOURCE];
  VEC_EACH (before, &source->pure_calls) {
    if (!events_are_alike(before, after) || !model_holds(n->choices, before->executed)) continue;
    FloatEnvDifferenceVec found = float_env_compare_calls(&source->exec, before, after);
    VEC_EACH (difference, &found)
      if (model_holds(n->choices, difference->when))
        return arena_printf(n->arena, "at %s, %s", after->name, float_env_describe(n->arena, difference->what));
  }
  return NULL;
}

const char *witness_of_float_env(WitnessPrinter *n, const Violation *violation) {
  const Event *call = violation->events[SIDE_TARGET];
  if (violation->kind == VIOLATION_PURE_CALL) return call ? pure_call_differs(n, call) : NULL;
  if (violation->detail.kind != MISMATCH_FLOAT_ENV) return NULL;
  return arena_printf(n->arena, "at %s, %s", call ? call->name : "the end",
                      float_env_describe(n->arena, violation->detail.argument));
}
