#include "support/map.h"

#include <assert.h>
#include <string.h>

/* Most keys are terms, whose neighbours are looked up next, so each four in a row share a cache line. */
static inline MapEntry *slot(const Map *map, uint64_t key) {
  uint64_t group = (key >> 2 ^ key >> 34) * 0x9e3779b97f4a7c15;
  uint32_t mask = map->capacity - 1, i = (uint32_t)(group >> __builtin_clzll(mask) ^ (key & 3));
  while (map->entries[i].value && map->entries[i].key != key)
    i = (i + 1) & mask;
  return &map->entries[i];
}

uint64_t map_get(const Map *map, uint64_t key) { return map->capacity ? slot(map, key)->value : 0; }

static void grow(Arena *arena, Map *map) {
  Map old = *map;
  map->capacity = old.capacity ? 4 * old.capacity : 16;
  map->entries = ARENA_ARRAY(arena, MapEntry, map->capacity);
  for (uint32_t i = 0; i < old.capacity; i++)
    if (old.entries[i].value) *slot(map, old.entries[i].key) = old.entries[i];
}

void map_put(Arena *arena, Map *map, uint64_t key, uint64_t value) {
  assert(value);
  if (4 * (uint64_t)map->count >= 3 * (uint64_t)map->capacity) grow(arena, map);
  MapEntry *entry = slot(map, key);
  map->count += !entry->value;
  *entry = (MapEntry){key, value};
}

void map_clear(Map *map) {
  if (map->count) memset(map->entries, 0, map->capacity * sizeof(MapEntry));
  map->count = 0;
}
