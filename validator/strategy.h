/* What is tried, in what order, and after which ending: for a pair, and for the steps of a pipeline. */
#pragma once

#include "validator/validate.h"

/* How a method ended. The rows of the tables name sets of these. */
typedef enum {
  ENDED_UNTRIED,
  ENDED_DECIDED, /* correct or incorrect */
  ENDED_BOUNDED,
  ENDED_TIMED_OUT,
  ENDED_STUCK,        /* unknown, with time to spare */
  ENDED_NEEDS_BODIES, /* unknown or bounded because of what a callee may do */
  ENDED_UNSUPPORTED,
} CheckEnding;
typedef uint32_t CheckEndings;
#define AFTER(ending) (1u << ENDED_##ending)

CheckEnding strategy_ending(const Result *result);

Result strategy_check(Arena *arena, const CheckOptions *options, IrHandle source, IrHandle target, Stats *stats,
                      double deadline);

typedef enum {
  ROUND_ALL,  /* every step that is not proved, each with its own time */
  ROUND_LOOK, /* the same, and together they have at most STEP_LOOKS_SHARE */
  ROUND_LAST, /* one step at a time goes through all such rows, as long as that can improve the function's verdict */
} RoundKind;

typedef enum { STEP_SMALL, STEP_MEDIUM, STEP_LARGE, STEP_SIZE_COUNT } StepSize;

typedef struct {
  RoundKind kind;
  Method method;
  bool is_shallow;                /* loops are unrolled once */
  CheckEndings after;             /* of the same method on that step; for tests, of the whole function */
  double shares[STEP_SIZE_COUNT]; /* of --timeout, for one step; 0 leaves it out */
} StepRound;

enum { STEP_ROUND_COUNT = 6 };
extern const StepRound STEP_ROUNDS[STEP_ROUND_COUNT];
extern const double STEP_LOOKS_SHARE; /* of --timeout */
extern const double STEP_SPANS_SHARE; /* of --timeout: what spans of steps may lose, beyond what they have saved */

/* The share of --timeout that the round gives a step of so many instructions. */
double strategy_step_share(const StepRound *round, uint32_t instructions);
/* The time for several steps in a row, which regions try to prove together. */
double strategy_span_seconds(uint32_t steps, uint32_t instructions);
