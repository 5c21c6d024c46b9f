/* Whether one event can stand for another. */
#pragma once

#include "ir/sem/memory/compare.h"

typedef enum {
  MISMATCH_CALLEE,
  MISMATCH_PROMISE, /* `after` says more of the callee, or orders less */
  MISMATCH_POISON,
  MISMATCH_VALUE,
  MISMATCH_MEMORY,
  MISMATCH_FLOAT_ENV, /* `argument` is as FloatEnvDifference.what */
} MismatchKind;

typedef struct {
  MismatchKind kind;
  Term when, approximate;
  uint32_t argument, lane;
  MemoryDifference memory;
} Mismatch;

typedef VEC(Mismatch) MismatchVec;

/* Whether the two can ever match; if not, event_mismatches() has nothing to add. */
bool events_are_alike(const Event *before, const Event *after);

/* The ways in which `after`, an event of `y`, fails to refine `before`, one of `x`. `sampled` compares the fixed
 * samples of two pure calls' arguments. */
MismatchVec event_mismatches(Exec *x, const Event *before, Exec *y, const Event *after, bool sampled);

Term event_sees_stack(Exec *x, const Event *event);

Term mismatches_any(Smt *s, const MismatchVec *mismatches);
