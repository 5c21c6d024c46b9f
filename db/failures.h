/* Reading the store for people, and their triage. */
#pragma once

#include "db/store.h"

/* A failure as a record (validator/work/record.h), with its "id", "status", "note", "first_run", "last_run" and the
 * "options" of that last run. Where there is none, the store's error says so. */
json_t *db_failure(Store *store, int64_t id);
/* `note` may be NULL, which keeps the one that is there. */
void db_triage(Store *store, int64_t id, const char *status, const char *note);

/* What the report shows, about `label`, or if that is NULL about all labels and the trend of the latest:
 *   "latest" (a run), "statuses" (a count for each), and arrays of at most `limit` rows:
 *   "new" and "triaged": as db_failure() gives them, but without long IR. The new are grouped by what they need and
 *     then by signature, and each has its "place", from 1, in a group of "cluster_size"
 *   "needs" (a count of the new for each), "disagreements", "regressions", "trend", "clusters", "unsupported"
 *   "crashes", "coverage", "blockers" and "slowest", which are of the latest run */
json_t *db_overview(Store *store, const char *label, uint32_t limit);
