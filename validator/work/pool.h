/* Worker processes. Each leads a process group, which ends with the worker, or with the parent, however they die.
 * A solver ends before its worker does. All are reaped, so their CPU time counts as the parent's. */
#pragma once

#include <sys/types.h>

#include "support/signals.h"
#include "validator/work/serve.h"

typedef struct {
  pid_t pid; /* 0 until it is started, and again once it has died */
  int channel;
  bool busy;
  WorkerStatus *status; /* NULL unless it has a pid */
  char *inbox;          /* what has been read and is not yet a whole message */
  size_t size, capacity, scanned;
  json_t *answer; /* under --no-fork */
} Worker;

typedef struct {
  Server *server; /* a worker starts as a copy of it, with the batch that is open there */
  Worker *workers;
  uint32_t count;
  HeldSignals signals; /* from the start of the first worker */
} Pool;

typedef enum { EVENT_NONE, EVENT_MESSAGE, EVENT_LOST, EVENT_INTERRUPTED } PoolEventKind;

typedef struct {
  PoolEventKind kind;
  uint32_t worker;
  json_t *message; /* the caller releases it. For EVENT_LOST, its "reason" says how the worker ended, and "crashed"
                      and "timed_out" whether by a crash or by the clock. "pass" is the one that it was at. */
} PoolEvent;

Pool pool_new(Arena *arena, Server *server);
/* Starts the worker if need be. False, with errno set, if that fails. */
bool pool_request(Pool *pool, uint32_t worker, WorkRequest request, double seconds);
/* The next event, or EVENT_NONE after `seconds`. A worker past its time is killed, and is lost. */
PoolEvent pool_wait(Pool *pool, double seconds);
void pool_stop_workers(Pool *pool);
/* After EVENT_INTERRUPTED, the program ends here, by that signal. */
void pool_close(Pool *pool);
