/* The limits within which a `bounded` verdict holds. A field that is zero or false is no limit. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "support/arena.h"

typedef struct {
  uint32_t unroll, target_unroll; /* iterations of each loop, in the source and in the target; both or neither */
  uint32_t undef_unroll;          /* iterations of each loop, where an input is undef */
  uint32_t vscale;
  bool no_undef_inputs;
  bool exact_copies;
} Bounds;

/* The bounds within which both hold. */
Bounds bounds_meet(Bounds a, Bounds b);

bool bounds_any(Bounds bounds);

enum { MAX_BOUND_TEXTS = 5 };
typedef struct {
  const char *items[MAX_BOUND_TEXTS];
  uint32_t count;
} BoundTexts;

/* As the user sees them: "unroll=8", "exact-copies". */
BoundTexts bounds_texts(Arena *arena, Bounds bounds);

#define BOUND_NO_UNDEF_INPUTS "no-undef-inputs"
#define BOUND_EXACT_COPIES "exact-copies"
