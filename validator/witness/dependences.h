/* The steps that one side executed, each with the earlier steps that it took its operands from. */
#pragma once

#include "validator/witness/format_value.h"

#define NO_STEP UINT32_MAX

typedef struct {
  const TraceStep *traced;
  uint32_t number; /* in the run's trace, from 1 */
  /* Indices of executed steps: the definitions of its operands, the last write to what it read, a callee's `ret`. */
  IndexVec sources;
  uint32_t branch; /* the last conditional branch before it, or NO_STEP */
} ExecutedStep;

typedef VEC(ExecutedStep) ExecutedSteps;

/* Those among the first `count` steps of the trace. */
ExecutedSteps dependences_of_run(WitnessPrinter *n, Side side, uint32_t count);

/* The step that made the poison of `start`, which holds, stores or uses poison. For poison from an argument or from
 * the initial memory, that is the first step to take it. */
uint32_t dependences_poison_origin(WitnessPrinter *n, const ExecutedSteps *steps, uint32_t start);

/* Sets `chosen` for `start` and for what it depends on, nearest first, until `most` more are set. */
void dependences_slice(WitnessPrinter *n, const ExecutedSteps *steps, uint32_t start, uint32_t most, bool *chosen);
