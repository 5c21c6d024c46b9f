/* Where a proof by regions has failed, with values: the place for a person to look when no input was found. */
#pragma once

#include "ir/ir.h"
#include "support/arena.h"

typedef struct {
  Side side;
  uint32_t reg;
  uint64_t value;
} SuspectValue;

enum { MOST_SUSPECT_INPUTS = 6 };

/* Two instructions that seem to stand for each other, and values of their operands for which they differ. The values
 * fit the branches nearby, but no run need have them. */
typedef struct {
  const Function *functions[SIDE_COUNT]; /* NULL if nothing was found */
  SuspectValue results[SIDE_COUNT];
  SuspectValue inputs[MOST_SUSPECT_INPUTS];
  uint32_t input_count;
} Suspect;

/* Lines for Result.explanation. It prints both functions, which is slow. */
const char *suspect_describe(Arena *arena, const Suspect *suspect);
