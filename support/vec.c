#include "support/vec.h"

#include <string.h>

void *vec_grow(Arena *arena, const void *items, uint32_t *capacity, size_t item_size) {
  uint32_t old = *capacity;
  *capacity = old ? 2 * old : 8;
  void *grown = arena_array(arena, *capacity, item_size);
  return old ? memcpy(grown, items, old * item_size) : grown;
}
