/* What run-time overlap checks have shown about some pointers. It keeps accesses apart that lie at constant offsets
 * from those. */
#pragma once

#include "validator/regions/memory.h"

typedef enum {
  SEPARATION_DISTANCE, /* a - b is none of low to high, modulo the width of an address */
  SEPARATION_INSIDE,   /* the bytes from a + low to a + high lie within the range of `scope` */
  SEPARATION_OUTSIDE,  /* none of them does */
} SeparationKind;

struct Separation {
  SeparationKind kind;
  Address a, b;
  int32_t low, high;
  uint32_t scope;
  const Separation *earlier;
};

/* These go by that separation and all earlier ones. */
bool separations_keep_apart(Memory *m, const Separation *separations, Location a, Location b);
bool separations_place(Memory *m, const Separation *separations, Location location, SeparationKind kind,
                       uint32_t scope);
