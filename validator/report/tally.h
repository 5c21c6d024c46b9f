/* The counts of a run, and the summary that they make. */
#pragma once

#include <stdio.h>

#include "validator/work/record.h"

enum { MOST_BLOCKING_PASSES = 100 };

/* A pass at which proofs stopped, with the size of their functions. */
typedef struct {
  char name[48];
  uint64_t instructions;
} BlockingPass;

typedef struct {
  uint64_t verdicts[VERDICT_COUNT], total;
  uint64_t needs[NEEDS_COUNT]; /* of the failures */
  uint64_t checked;            /* all but the files that could not be checked, and the crashes */
  uint64_t crashes;
  uint64_t instructions, instructions_proved;
  BlockingPass blockers[MOST_BLOCKING_PASSES]; /* those that were met first */
  uint64_t cached;
  uint64_t proofs; /* the correct functions, less the identical ones, which leave nothing to confirm */
  uint64_t confirmed;
  char confirmed_by[32]; /* the solver, or "solvers" if there are several */
  uint64_t disagreements;
  uint64_t departures;     /* functions that are bounded by one of LLVM's known departures from the LangRef */
  Bounds departure_bounds; /* of all those */
} Tally;

void tally_add(Tally *tally, const json_t *record);
/* "3 correct, 1 incorrect" */
void tally_print(FILE *out, const Tally *tally);
/* The last lines of a run. `confirming` says whether it set out to have proofs confirmed. */
void tally_print_summary(FILE *out, const Tally *tally, bool confirming, double seconds);
