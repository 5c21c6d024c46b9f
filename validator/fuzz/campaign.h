/* A fuzzing run. Its work is rounds, and a round fuzzes one test through one pipeline for a few generations.
 * The mutants of a round depend only on the seed, the test, the passes and the round's number. */
#pragma once

#include "validator/fuzz/board.h"
#include "validator/fuzz/causes.h"
#include "validator/fuzz/compiler.h"
#include "validator/work/schedule.h"

typedef struct {
  const Options *options;
  Compiler tested;
  Compiler *baseline; /* or NULL */
  uint64_t seed;
  Units tests; /* one for each pipeline of each file */
  Board *board;
  FailureCauses causes;     /* of what has been reported */
  double started, deadline; /* on the wall clock */
} Campaign;

/* False if the options are wrong; it has said so. */
bool campaign_prepare(Campaign *campaign, const Options *options, Units tests, uint64_t seed);

typedef struct {
  void *context;
  /* A reduced failure whose cause is new: an `incorrect` record, or a `crashed` one with "source_ir". It is lent. */
  void (*found)(void *context, json_t *record);
} CampaignListener;

/* Fuzzes for --seconds, and shows its progress on standard error. False if it could not go on; it has said why. */
bool campaign_run(Campaign *campaign, CampaignListener listener);

/* "1200 mutants, 800 changed: 700 correct, ..." */
void campaign_print_counts(FILE *out, const Campaign *campaign);
/* The key on the board under which a test is marked once it cannot be fuzzed. */
uint64_t campaign_retired_key(const Unit *test);
