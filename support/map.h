/* A hash map from 64-bit keys to 64-bit values, in an arena. A zeroed one is empty.
 * Any key is allowed. An absent key reads as 0, so store values that are not. */
#pragma once

#include <stdint.h>

#include "support/arena.h"

typedef struct {
  uint64_t key, value;
} MapEntry;

typedef struct {
  MapEntry *entries; /* `capacity` slots; those with a value of 0 are free */
  uint32_t count, capacity;
} Map;

uint64_t map_get(const Map *map, uint64_t key);
void map_put(Arena *arena, Map *map, uint64_t key, uint64_t value);
void map_clear(Map *map); /* it keeps its room */

static inline void *map_get_pointer(const Map *map, uint64_t key) { return (void *)(uintptr_t)map_get(map, key); }
static inline void map_put_pointer(Arena *arena, Map *map, uint64_t key, const void *value) {
  map_put(arena, map, key, (uintptr_t)value);
}
