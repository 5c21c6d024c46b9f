#pragma once

#include <fnmatch.h>
#include <stdbool.h>

/* `patterns` are for fnmatch(), and end with NULL. */
static inline bool matches_any(const char *const *patterns, const char *text) {
  for (; *patterns; patterns++)
    if (fnmatch(*patterns, text, 0) == 0) return true;
  return false;
}
