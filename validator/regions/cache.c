#include "validator/regions/cache.h"

#include "support/hash.h"

/* A full cache starts again. */
enum { MOST_BYTES = 64 << 20 };

typedef struct {
  Cached answer;
  uint32_t count;
  uint64_t words[];
} CacheEntry;

static uint64_t hash_of(const uint64_t *words, uint32_t count) {
  uint64_t hash = count;
  for (uint32_t i = 0; i < count; i++)
    hash = hash_add(hash, words[i]);
  return hash;
}

Cached cache_get(const QueryCache *cache, const uint64_t *words, uint32_t count) {
  const CacheEntry *entry = map_get_pointer(&cache->entries, hash_of(words, count));
  bool same = entry && entry->count == count && !memcmp(entry->words, words, count * sizeof *words);
  return same ? entry->answer : CACHED_NOTHING;
}

void cache_put(QueryCache *cache, const uint64_t *words, uint32_t count, Cached answer) {
  if (cache->arena.reserved > MOST_BYTES) cache_free(cache);
  CacheEntry *entry = arena_alloc(&cache->arena, sizeof *entry + count * sizeof *words);
  entry->answer = answer;
  entry->count = count;
  memcpy(entry->words, words, count * sizeof *words);
  map_put_pointer(&cache->arena, &cache->entries, hash_of(words, count), entry);
}

void cache_free(QueryCache *cache) {
  arena_free(&cache->arena);
  *cache = (QueryCache){0};
}
