/* What `fuzz` and `review` share. */
#pragma once

#include "validator/fuzz/campaign.h"
#include "validator/sweep/recorder.h"

typedef struct {
  Options *options;
  Campaign campaign;
  Recorder recorder;
  JUnit junit;
  Tally tally; /* of the failures */
  json_t *failures;
} FuzzCommand;

/* Finds the tests among the operands. False if the call is wrong; it has said so. */
bool fuzz_open(FuzzCommand *command, Options *options);
/* Stores a failure and keeps it. With --json it also prints it. */
void fuzz_add_failure(FuzzCommand *command, json_t *failure);
/* `has_worked` says whether any function went through the passes. */
Status fuzz_close(FuzzCommand *command, bool has_worked);
