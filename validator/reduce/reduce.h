/* Shrinking a failure while it fails for the same reason, and needs the same kind of input. */
#pragma once

#include "validator/reduce/trial.h"

/* `failure` is a record with its IR. Gives the record of the smallest pair that was found. That record has "passes", a
 * pipeline that turns its source into its target, where the guilty pass could be run again; "pass_lost", the reason, if
 * running it timed out or crashed; and "unfinished" if time ran out.
 * If the failure does not repeat, it gives the record that the pair has now, which is not `incorrect`. */
json_t *reduce(const Options *options, const json_t *failure);
