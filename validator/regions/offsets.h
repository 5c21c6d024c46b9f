/* How far a getelementptr may lead from its base, as far as the form of its indices shows it. */
#pragma once

#include "validator/regions/graph.h"

/* In bytes, both ends included. INT64_MIN and INT64_MAX stand for no bound. */
typedef struct {
  int64_t low, high;
} OffsetRange;

static const OffsetRange ANY_OFFSET = {INT64_MIN, INT64_MAX};

/* The range after one more getelementptr, which has to be `inbounds` and not poison. */
OffsetRange offsets_after(const Graph *g, OffsetRange before, Node gep);

/* The same for any getelementptr. It goes by no flag. A step of 0 without flags marks a pointer that may be poison,
 * as memory_with() makes them, and has no range. */
OffsetRange offsets_after_any(const Graph *g, OffsetRange before, Node gep);

static inline bool offsets_include(OffsetRange whole, OffsetRange part) {
  return whole.low <= part.low && part.high <= whole.high;
}
