/* Writes a run to the store. Results wait in memory between flushes, so that the write lock is held only briefly.
 * A zeroed Recorder has no store, and then all of these do nothing and succeed. */
#pragma once

#include "db/runs.h"
#include "validator/report/reporter.h"

typedef struct {
  const Options *options;
  Store *store;
  json_t *run;
  json_t *results, *cache_entries, *compared;       /* not written yet */
  int64_t new_failures, fixed, regressions, lapses; /* once it is finished */
} Recorder;

/* What db_begin_run() needs to know of a run with these options; `kind` is "check" or "sweep". */
json_t *recorder_describe_run(const Options *options, const char *kind);

/* Those that give false leave the cause in recorder_error(). This one starts from a zeroed Recorder, to which
 * recorder_add_compared() may have added, and takes over `run`. */
bool recorder_open(Recorder *recorder, const Options *options, json_t *run);
/* A failure is written at once, since its record needs the id. */
void recorder_add(Recorder *recorder, json_t *record);
/* As Observer.compared. It may come before the recorder is opened. */
void recorder_add_compared(Recorder *recorder, const char *file, const char *target_file);
bool recorder_flush(Recorder *recorder, const Tally *tally);
bool recorder_finish(Recorder *recorder, const Tally *tally);
const char *recorder_error(const Recorder *recorder);
void recorder_close(Recorder *recorder);

json_t *recorder_recall(Recorder *recorder, const char *key);
void recorder_remember(Recorder *recorder, const char *key, json_t *records);

/* The steps of the above, for a caller that holds one transaction throughout. */
void recorder_write_result(Recorder *recorder, json_t *record);
void recorder_copy_result(Recorder *recorder, Store *shard, json_t *record); /* one of db_each_result() */
void recorder_write_end(Recorder *recorder, const Tally *tally);
void recorder_count_news(Recorder *recorder);
