/* What a test's RUN lines ask of opt. The lines are never run: they are read, and the test is followed through their
 * pipes and temporary files. */
#pragma once

#include "validator/pipeline/opt_command.h"

/* One call of opt. */
typedef struct RunStage RunStage;
struct RunStage {
  uint32_t line;
  OptCommand command;     /* it has passes or an obstacle */
  const RunStage *feeder; /* the stage whose output it reads; NULL if it reads the test */
};

/* A line that runs no pass. */
typedef struct {
  uint32_t line;
  const char *reason;
} IdleLine;

typedef struct {
  uint32_t count;
  uint32_t repeats; /* lines that ask only for what earlier ones did */
  VEC(const RunStage *) stages;
  VEC(IdleLine) idle;
} RunLines;

RunLines run_lines_read(Arena *arena, const char *test);
