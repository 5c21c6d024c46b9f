/* The summary of a review, as Markdown for a pull request. */
#pragma once

#include "validator/report/tally.h"

typedef struct {
  const Options *options;
  Tally tests;           /* the tests' own functions */
  uint64_t old_failures; /* of those, with the baseline too */
  const char *mutants;   /* the counts of the fuzzing, as text */
  uint64_t seed;
  json_t *failures; /* that the patch brought */
} ReviewSummary;

void review_print(FILE *out, const ReviewSummary *summary);
