#pragma once

#include "validator/sweep/recorder.h"

/* The end of a sweep or a merge that was finished: closes the reporter, says what is new, and applies --fail-on.
 * Whatever that option says, a disagreement, a crash and functions that can no longer be checked fail the run.
 * So does a run that could check nothing. For a shard that is no error, since its merge has to go ahead. */
Status conclude(Reporter *reporter, const Recorder *recorder, bool is_shard);
