/* Whether a loop that is being unrolled will repeat its last iterations for ever. */
#pragma once

#include "ir/sem/run.h"

/* An earlier arrival at a loop's head, and how far the run had got by then. */
typedef struct {
  Edge edge; /* without a path if there has been none */
  uint64_t choices;
  uint32_t accesses, pure_calls;
} Arrival;

Arrival cycle_arrival(const Run *run, const Edge *edge);

/* True if what happened since `earlier` happens again from `now`, and nothing of it shows outside but stores. */
bool cycle_repeats(Exec *x, uint32_t head, const Arrival *earlier, const Edge *now);
