/* A child process as a function from text to text. It uses no files, and it never outlives the call or the caller. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "support/arena.h"

typedef enum {
  PROCESS_EXITED,
  PROCESS_NOT_STARTED,
  PROCESS_CRASHED,
  PROCESS_TIMED_OUT,
  PROCESS_FLOODED, /* it printed more than the limit */
} ProcessEnd;

typedef struct {
  ProcessEnd end;
  int status;         /* the exit status */
  const char *output; /* standard output, with a NUL after it */
  size_t length;
  const char *errors; /* with `keep_errors`; otherwise "" */
} ProcessResult;

typedef struct {
  const char *const *argv; /* the first is a path */
  const char *directory;   /* where it runs; NULL for ours */
  const char *input;
  size_t input_length, output_limit;
  double deadline;  /* on clock_now(), to which the child's time is charged */
  bool keep_errors; /* the first `output_limit` bytes of standard error, which is otherwise dropped */
  /* In place of `argv`: what a forked child does. It gives the exit status. */
  int (*function)(const void *argument);
  const void *argument;
} ProcessCall;

ProcessResult process_run(Arena *arena, const ProcessCall *call);

/* The path of a program, looked up as a shell would; NULL if there is none. */
const char *process_find(Arena *arena, const char *program);
