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

static inline bool offsets_include(OffsetRange whole, OffsetRange part) {
  return whole.low <= part.low && part.high <= whole.high;
}
