/* What a run-time overlap check has shown: the distance between two addresses lies outside some range. It keeps
 * accesses apart that lie at constant offsets from those two. */
#pragma once

#include "validator/regions/memory.h"

struct Separation {
  Address a, b;
  int32_t low, high; /* a - b is none of these, modulo the width of an address */
  const Separation *earlier;
};

/* By this separation, or by an earlier one. */
bool separations_keep_apart(Memory *m, const Separation *separations, Location a, Location b);
