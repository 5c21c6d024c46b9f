/* A counterexample with a long run, made readable: the fewest iterations, and zeros wherever they do.
 *
 * Nothing here is trusted. Each candidate is replayed, and is kept only if it fails for the same reason and needs the
 * same kind of input. Only numbers are changed, never a block's size or address, which have to meet axioms. */
#pragma once

#include "validator/check/check.h"

typedef Outcome Replayer(Check *c, Attempt attempt, Model *inputs);

/* `failure` is what `replay` gave for `inputs`. It comes back as it is if its run is short. */
Outcome shrink_counterexample(Check *c, Replayer *replay, Attempt attempt, Model *inputs, Outcome failure);
