/* The floating-point environment: the rounding mode and the status flags, as part of a run's State.
 *
 * It is modelled only for a pair that mentions strictfp; otherwise State.float_env is NULL, and these functions do
 * nothing. Callees and the caller see it. Wherever they do, the target has to have the source's rounding mode, has to
 * have raised each exception that the source must raise, and may have raised only those that the source may.
 * The LangRef guarantees neither their number nor their order in between. */
#pragma once

#include "ir/sem/call/event.h"
#include "smt/float/operation.h"

typedef enum {
  EXCEPTION_INVALID,
  EXCEPTION_DIVIDE_BY_ZERO,
  EXCEPTION_OVERFLOW,
  EXCEPTION_UNDERFLOW,
  EXCEPTION_INEXACT,
  EXCEPTION_COUNT
} FloatException;

/* It is never changed in place. */
struct FloatEnv {
  Term rounding; /* as llvm.get.rounding gives it */
  Term epoch;    /* the number of the latest call that may have changed it, or 0 */

  /* The exceptions since then: those that have to be raised, and those that may be. */
  Term required[EXCEPTION_COUNT], allowed[EXCEPTION_COUNT];
};

/* One way in which the target's environment can fail to refine the source's. */
typedef struct {
  Term when;
  bool maybe_spurious;
  uint32_t what; /* for float_env_describe() */
} FloatEnvDifference;

typedef VEC(FloatEnvDifference) FloatEnvDifferenceVec;

#define FLOAT_ENV_DIFFERS "floating-point environment differs"

void float_env_enter(Exec *x);
const FloatEnv *float_env_merge(Exec *x, Term first, const FloatEnv *a, const FloatEnv *b);

/* Whether the rounding mode is this one. */
Term float_env_rounds(Exec *x, Rounding rounding);

/* The mode's number if it is a target-specific one, and otherwise 0. */
Term float_env_target_mode(Exec *x);

/* Adds to the exceptions so far. */
void float_env_raise(Exec *x, const Term required[EXCEPTION_COUNT], const Term allowed[EXCEPTION_COUNT]);

/* LangRef, 'strictfp': such a call may depend on the rounding mode, whatever it says of memory. Before it is run. */
void float_env_before_call(Exec *x, Event *call);

/* The callee may have changed the mode, and cleared or raised any flag. Even a pure one that computes with floats may
 * have raised some. For an event that has its key. */
void float_env_after_call(Exec *x, const Event *call);

/* Exceptions may be unmasked, so they matter even if the run goes on into a loop that does nothing for ever. The second
 * gives the environment in which that happens, or NULL, and sets `when`. */
void float_env_note_endless_loop(Exec *x);
const FloatEnv *float_env_in_endless_loop(const Run *run, Term *when);

/* At the head of a loop whose environments have been compared: any environment, the same on both sides. */
void float_env_forget(Exec *x, Term epoch);

FloatEnvDifferenceVec float_env_compare(Exec *x, const FloatEnv *before, const FloatEnv *after);
FloatEnvDifferenceVec float_env_compare_calls(Exec *x, const Event *before, const Event *after);

/* That any of float_env_compare()'s differences holds. */
Term float_env_differs(Exec *x, const FloatEnv *before, const FloatEnv *after);

const char *float_env_describe(Arena *arena, uint32_t what);
const char *float_exception_name(FloatException exception);
