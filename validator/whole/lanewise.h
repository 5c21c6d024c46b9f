/* When a proof at one vscale holds for all. See docs/internals/scalable-vectors.md. */
#pragma once

#include "ir/sem/world.h"

typedef struct {
  bool holds;       /* each instruction treats every chunk of a scalable vector alike, but perhaps the first */
  bool first_chunk; /* some instruction singles out the first, so the proof needs a second */
  bool counts;      /* vscale is used as a number, which the proof must leave open */
} Lanewise;

/* Only the two functions are read, so no callee's body may be inlined. */
Lanewise lanewise_survey(World *world, bool undef_inputs);
