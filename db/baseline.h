/* What a run is compared with: each function's last real verdict in the series. A crash, a file that cannot be read
 * and a run that leaves the function out give no real verdict. */
#pragma once

#include "db/store.h"

/* For a run that has all its results: records its regressions, and then makes its verdicts the baseline. */
void db_advance_baseline(Store *store, const json_t *run);
