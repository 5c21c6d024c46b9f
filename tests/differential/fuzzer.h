/* The differential fuzzer, which looks for our own wrong verdicts: a run of seeded trials. Each finding is printed,
 * shrunk, with its seed. */
#pragma once

#include "tests/differential/trial.h"

enum { DEFAULT_BUDGET = 12000 };

/* The pairs to print, besides those on which there is a disagreement. */
typedef enum {
  SHOW_UNDECIDED = 1,
  SHOW_LLVM_BUGS = 2,   /* LLVM's passes alone made them incorrect */
  SHOW_UNCONFIRMED = 4, /* `incorrect`, but the oracle found no failure among many inputs */
} Show;

typedef struct {
  uint32_t features, cross_check_one_in;
  uint64_t first_seed, count;
  uint64_t most_disagreements; /* it stops after so many */
  double seconds;              /* it stops early after so long; 0 for no limit */
  double timeout;              /* for one check */
  uint64_t budget;             /* the oracle's, for one pair */
  uint32_t show;
  bool is_brief; /* print one line for a pair, and do not shrink it */
} FuzzerOptions;

typedef struct {
  uint64_t verdicts[VERDICT_COUNT];
  uint64_t confirmed[VERDICT_COUNT];
  uint64_t exhausted; /* `correct`, and every input was tried */
  uint64_t missed;    /* undecided, though the oracle found a failure */
} Tally;

typedef struct {
  uint64_t pairs, identical, cross_checked;
  Tally all, by_feature[FEATURE_COUNT]; /* of the pairs that are not identical; see trial_features() */
  uint64_t confirmed_needs[NEEDS_COUNT];
  uint64_t disagreements; /* crashes included */
  uint64_t llvm_bugs;
} FuzzerCounts;

FuzzerCounts fuzzer_run(const FuzzerOptions *options);
