/* The answers to queries, kept from one pair to the next. A query is known by all that it says, without names. */
#pragma once

#include <stdbool.h>

#include "support/map.h"

typedef struct QueryCache {
  Arena arena;
  Map entries;
} QueryCache;

typedef enum { CACHED_NOTHING, CACHED_PROVED, CACHED_REFUTED } Cached;

Cached cache_get(const QueryCache *cache, const uint64_t *words, uint32_t count);
void cache_put(QueryCache *cache, const uint64_t *words, uint32_t count, Cached answer);
void cache_free(QueryCache *cache);
