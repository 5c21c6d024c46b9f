#include "support/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ALIGNMENT = 16, SMALLEST_CHUNK = 1 << 13, LARGEST_CHUNK = 1 << 22 };

struct ArenaChunk {
  ArenaChunk *previous;
  _Alignas(ALIGNMENT) char data[];
};

static char *new_chunk(Arena *arena, size_t size) {
  ArenaChunk *chunk = calloc(1, sizeof *chunk + size);
  if (!chunk) _exit(EXIT_OUT_OF_MEMORY);
  chunk->previous = arena->chunks;
  arena->chunks = chunk;
  arena->reserved += size;
  return chunk->data;
}

void *arena_alloc(Arena *arena, size_t size) {
  if (size > (size_t)1 << 48) _exit(EXIT_OUT_OF_MEMORY);
  size = size ? (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1) : ALIGNMENT;
  if (size > (size_t)(arena->end - arena->next)) {
    /* Chunks grow with the arena, so a small one touches few pages and a large one makes few calls. */
    size_t chunk = arena->reserved < LARGEST_CHUNK ? arena->reserved + SMALLEST_CHUNK : LARGEST_CHUNK;
    if (size > chunk / 2) return new_chunk(arena, size);
    arena->next = new_chunk(arena, chunk);
    arena->end = arena->next + chunk;
  }
  void *memory = arena->next;
  arena->next += size;
  return memory;
}

void *arena_array(Arena *arena, size_t count, size_t size) {
  size_t total;
  if (__builtin_mul_overflow(count, size, &total)) _exit(EXIT_OUT_OF_MEMORY);
  return arena_alloc(arena, total);
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
  void *copy = arena_alloc(arena, size);
  return size ? memcpy(copy, data, size) : copy;
}

char *arena_strndup(Arena *arena, const char *text, size_t length) {
  char *copy = arena_alloc(arena, length + 1);
  return length ? memcpy(copy, text, length) : copy;
}

char *arena_strdup(Arena *arena, const char *text) { return arena_strndup(arena, text, strlen(text)); }

char *arena_vprintf(Arena *arena, const char *format, va_list args) {
  va_list again;
  va_copy(again, args);
  size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
  va_end(again);
  char *text = arena_alloc(arena, size);
  vsnprintf(text, size, format, args);
  return text;
}

char *arena_printf(Arena *arena, const char *format, ...) {
  va_list args;
  va_start(args, format);
  char *text = arena_vprintf(arena, format, args);
  va_end(args);
  return text;
}

void arena_free(Arena *arena) {
  while (arena->chunks) {
    ArenaChunk *chunk = arena->chunks;
    arena->chunks = chunk->previous;
    free(chunk);
  }
  *arena = (Arena){0};
}
