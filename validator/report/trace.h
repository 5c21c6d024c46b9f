/* The part of a counterexample's trace that is shown at first. */
#pragma once

#include "support/json.h"

/* The trace of the "source" or "target", without the steps that are "aside". Between two blocks, a "skipped" entry
 * counts those. */
json_t *trace_abridged(const json_t *side);
