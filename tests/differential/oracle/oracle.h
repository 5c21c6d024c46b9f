/* Refinement by brute force: a second opinion that shares nothing with the validator but the importer. It runs both
 * functions on numbers, for each input and each sequence of choices. A register holds the set of all that a use of it
 * may see. It knows integers, short vectors, the common intrinsics, half and float, control flow, bytes of memory, and
 * calls, allocators among them. Of anything else it has no opinion. */
#pragma once

#include "ir/ir.h"
#include "support/arena.h"

typedef enum {
  TRUTH_REFINES, /* every input was tried */
  TRUTH_FAILS,
  TRUTH_OPEN,    /* no failure among the inputs that were tried */
  TRUTH_FOREIGN, /* the pair has something that the oracle does not know */
} Truth;

typedef struct {
  uint32_t never_undef; /* a bit for each parameter */
  uint64_t budget;      /* instructions to evaluate */
} OracleOptions;

/* For TRUTH_FAILS, `*input` describes the input, in the arena. */
Truth oracle_judge(Arena *arena, const Pair *pair, OracleOptions options, const char **input);
