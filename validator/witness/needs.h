/* Result.needs: the plainest kind of input that shows a failure. */
#pragma once

#include "validator/check/check.h"
#include "validator/check/obligations.h"

/* What the replay that has just been run was given. `choices` settles what it left open. It is never NEEDS_COPY. */
Needs needs_of_replay(const Obligations *o, const Violation *violation, Model *choices);

/* Replays the same inputs under --exact-copies. If that accepts them, `failure` comes back with NEEDS_COPY. */
Result needs_try_copies(Check *c, Attempt attempt, Model *inputs, Result failure);

/* The options under which only failures that are plainer than `needs` are found. */
CheckOptions needs_plainer_than(const CheckOptions *options, Needs needs);
