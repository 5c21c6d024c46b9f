/* One rewrite early in a long function makes all later terms of the two sides differ. So the source is run again, and
 * each value that is proved equal to one of the target's, wherever the source is defined and the value is not poison,
 * takes the target's term. What follows from it is then the same again. The run keeps its meaning exactly. */
#pragma once

#include "validator/check/check.h"

/* Gives both sides' options a watcher that does so, until `deadline`. The target has to be run first. */
void align_values(Check *c, Attempt *attempt, double deadline);
