/* The differential fuzzer, which looks for our own wrong verdicts: a run of seeded trials. Each finding is printed,
 * shrunk, with its seed. */
#pragma once

#include "tests/differential/trial.h"

typedef struct {
  uint32_t features, cross_check_one_in;
  uint64_t first_seed, count;
  uint64_t most_disagreements; /* it stops after so many */
  double seconds;              /* it stops early after so long; 0 for no limit */
  double timeout;              /* for one check */
  bool show_undecided;         /* print those too */
  bool show_llvm_bugs;         /* print the pairs that LLVM's passes alone made incorrect */
} FuzzerOptions;

typedef struct {
  uint64_t pairs, identical, cross_checked;
  uint64_t verdicts[VERDICT_COUNT];
  uint64_t confirmed[VERDICT_COUNT]; /* by a failing input, or by trying every input */
  uint64_t disagreements;            /* crashes included */
  uint64_t llvm_bugs;
} FuzzerCounts;

FuzzerCounts fuzzer_run(const FuzzerOptions *options);
