/* Growable arrays in an arena. A zeroed one is empty. Growing moves the items, so hold indices across a push. */
#pragma once

#include <stdint.h>

#include "support/arena.h"

#define VEC(type)                                                                                                      \
  struct {                                                                                                             \
    type *items;                                                                                                       \
    uint32_t count, capacity;                                                                                          \
  }

void *vec_grow(Arena *arena, const void *items, uint32_t *capacity, size_t item_size);

/* The item must not push to the same vector while it is evaluated. */
#define VEC_PUSH(arena, vec, ...)                                                                                      \
  do {                                                                                                                 \
    if ((vec)->count == (vec)->capacity)                                                                               \
      (vec)->items = vec_grow(arena, (vec)->items, &(vec)->capacity, sizeof(__typeof__(*(vec)->items)));               \
    (vec)->items[(vec)->count] = (__VA_ARGS__);                                                                        \
    (vec)->count++;                                                                                                    \
  } while (0)

#define VEC_POP(vec) ((vec)->items[--(vec)->count])
#define VEC_LAST(vec) ((vec)->items[(vec)->count - 1])

/* Declares `item`, a pointer to each item in turn. The body must not push to the vector. */
#define VEC_EACH(item, vec)                                                                                            \
  for (__typeof__(&*(vec)->items) item = (vec)->items; item && item < (vec)->items + (vec)->count; item++)

typedef VEC(uint32_t) IndexVec;
