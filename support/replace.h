/* Writing a file so that it is either complete or as it was before. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "support/arena.h"

typedef struct {
  FILE *out;
  const char *path;  /* where a symbolic link leads */
  const char *draft; /* the file beside it that `out` writes; NULL for a device or a pipe, which is written itself */
} FileReplacement;

/* Both leave the cause in errno if they give false. */
bool replacement_open(Arena *arena, FileReplacement *replacement, const char *path);
bool replacement_commit(FileReplacement *replacement);
void replacement_abandon(FileReplacement *replacement);
