/* Writing runs. A run is an object with the columns of the table `run`; once begun, its "run" is its id.
 * Records are those of validator/work/record.h. The functions that write belong inside a transaction. */
#pragma once

#include "db/store.h"

/* Where a run of the same "command" was interrupted, that one begins again, and "resumed" is set. */
void db_begin_run(Store *store, json_t *run);
/* Call it before a failure is added. Unless the store knows the record's "identity", the failures that another "build"
 * than the run's has identified get theirs anew: `identify` sets the "identity" and "size" of each. */
void db_identify_failures(Store *store, const json_t *run, const json_t *record, void (*identify)(json_t *failure));
/* A record that has an "identity" is a failure, and gets its "id" and "status". Its IR is stored already (db/ir.h). */
void db_add_result(Store *store, const json_t *run, json_t *record);
/* The run has compared all symbols of the "file" and "target_file". */
void db_add_compared(Store *store, const json_t *run, const json_t *files);
json_t *db_compared_files(Store *store, const json_t *run);
/* `counts` has a field for each count in the view `runs`. */
void db_set_counts(Store *store, const json_t *run, const json_t *counts);
/* Records the regressions. Failures that have now been proved correct become fixed. Gives their number. */
int64_t db_finish_run(Store *store, const json_t *run);
int64_t db_count_new_failures(Store *store, const json_t *run);
int64_t db_count_regressions(Store *store, const json_t *run);
/* Those of the regressions whose functions could not be checked at all. */
int64_t db_count_lapses(Store *store, const json_t *run);

/* The records under `key`, unless more time might improve on them. With `own`, only those of this very run. */
json_t *db_recall(Store *store, const json_t *run, const char *key, double timeout, bool own);
/* `entry` has a "key". With "records" and perhaps a "timeout" it is stored; without, it is marked as still in use. */
void db_remember(Store *store, const json_t *run, const json_t *entry);
void db_forget(Store *store, const json_t *entry);

/* The store's latest run that is a shard, or NULL. */
json_t *db_latest_shard(Store *store);
/* A run's results as records, in the order in which they came. Failures have their "status" and "note" too. */
void db_each_result(Store *store, const json_t *run, void (*visit)(void *context, json_t *record), void *context);
/* The run that was made of exactly the shards with these uids, or 0. */
int64_t db_find_merge(Store *store, json_t *uids);
void db_note_merge(Store *store, const json_t *run, json_t *uids);

/* Keeps the results of the latest `keep` finished runs of each series, and of later ones. Gives the number of runs
 * that lost theirs. It makes its own transaction. */
int64_t db_prune(Store *store, uint32_t keep);
