/* What the workers of a fuzzing run share: the counts for the progress line, and what they have met already. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

#include "validator/validate.h"

typedef struct {
  _Atomic uint64_t mutants;                 /* that went through the passes */
  _Atomic uint64_t verdicts[VERDICT_COUNT]; /* of those that the passes changed */
  _Atomic uint64_t old_failures;            /* incorrect ones that the baseline gets wrong too */
  _Atomic uint64_t refused;                 /* mutants that went with one which opt refused or crashed on */
} FuzzCounts;

typedef struct Board Board;

/* In memory that forked workers share. NULL if there is none to be had. */
Board *board_new(void);
FuzzCounts *board_counts(Board *board);
uint64_t board_changed(Board *board); /* the sum of the verdicts */

/* How often the key has been marked. A full board forgets new keys, which only costs repeated work. */
uint32_t board_marks(Board *board, uint64_t key);
/* Gives the number of marks before this one. */
uint32_t board_mark(Board *board, uint64_t key);
