#pragma once

#include <stddef.h>

/* A file, for those who need to parse it more than once. */
typedef struct {
  const char *name;
  const char *data; /* followed by a zero byte; a byte-order mark is gone */
  size_t size;
  const char *triple, *layout; /* in place of the file's own, or NULL */
} IrInput;
