/* Memory that is allocated freely and released once. It comes zeroed and never moves.
 * A zeroed Arena is an empty one. Running out of memory ends the process with EXIT_OUT_OF_MEMORY. */
#pragma once

#include <stdarg.h>
#include <stddef.h>

enum { EXIT_OUT_OF_MEMORY = 70 };

typedef struct ArenaChunk ArenaChunk;
typedef struct {
  ArenaChunk *chunks;
  char *next, *end;
  size_t reserved; /* bytes taken from the system */
} Arena;

void *arena_alloc(Arena *arena, size_t size);
void *arena_array(Arena *arena, size_t count, size_t size);
void *arena_copy(Arena *arena, const void *data, size_t size);
char *arena_strndup(Arena *arena, const char *text, size_t length);
char *arena_strdup(Arena *arena, const char *text);
char *arena_printf(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *arena_vprintf(Arena *arena, const char *format, va_list args) __attribute__((format(printf, 2, 0)));
void arena_free(Arena *arena);

#define ARENA_NEW(arena, type) ((type *)arena_alloc(arena, sizeof(type)))
#define ARENA_ARRAY(arena, type, count) ((type *)arena_array(arena, count, sizeof(type)))
