/* The floating-point environment that the caller is left with (ir/sem/float/environment.h), and errno. */
#include "ir/sem/float/environment.h"
#include "ir/sem/float/float.h"
#include "validator/obligations/obligations.h"

static void compare_at_exit(Obligations *o, const Exit *before, const Exit *after) {
  Smt *s = o->smt;
  Term both = smt_and(s, before->when, after->when);
  if (smt_is_false(s, both)) return;
  FloatEnvDifferenceVec found = float_env_compare(&o->source->exec, before->state.float_env, after->state.float_env);
  VEC_EACH (difference, &found)
    obligations_add(o, (Violation){.kind = VIOLATION_MEMORY,
                                   .reason = FLOAT_ENV_DIFFERS,
                                   .when = smt_and(s, both, difference->when),
                                   .maybe_spurious = smt_bool(s, difference->maybe_spurious),
                                   .why_spurious = "who reads the floating-point status flags",
                                   .detail = {.kind = MISMATCH_FLOAT_ENV, .argument = difference->what}});
}

static void compare_in_endless_loops(Obligations *o) {
  Smt *s = o->smt;
  Term in_source, in_target;
  const FloatEnv *before = float_env_in_endless_loop(o->source, &in_source);
  const FloatEnv *after = float_env_in_endless_loop(o->target, &in_target);
  if (!before || !after) return;
  Term differs = float_env_differs(&o->source->exec, before, after);
  obligations_add_unsure(o, smt_and(s, smt_and(s, in_source, in_target), differs),
                         "whether floating-point exceptions are unmasked");
}

void obligations_of_float_env(Obligations *o) {
  obligations_add_unsure(o, sem_float_disregards_more_errno(o->source, o->target), "errno");
  compare_in_endless_loops(o);
  compare_at_exit(o, &o->source->returned, &o->target->returned);
  compare_at_exit(o, &o->source->unwound, &o->target->unwound);
}
