/* Result.needs: the plainest kind of input that shows a failure. */
#pragma once

#include "validator/obligations/obligations.h"
#include "validator/validate.h"

/* What the replay that has just been run was given. `choices` settles what it left open. It is never NEEDS_COPY. */
Needs needs_of_replay(const Obligations *o, const Violation *violation, Model *choices);

/* The options under which only failures that are plainer than `needs` are found. */
CheckOptions needs_plainer_than(const CheckOptions *options, Needs needs);
