/* Second attempts that run the target's memory operations in a costlier way, where the first attempt shows the need. */
#pragma once

#include "validator/check/check.h"

/* `first` is the outcome of `attempt`. Gives the outcome that stands. */
Outcome readings_reconsider(Check *c, Attempt attempt, Outcome first);
