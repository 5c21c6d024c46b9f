#pragma once

#include "validator/sweep/recorder.h"

/* The end of a sweep or a merge that was finished: closes the reporter, says what is new, and applies --fail-on.
 * A disagreement fails the run whatever that option says. */
Status conclude(Reporter *reporter, const Recorder *recorder);
