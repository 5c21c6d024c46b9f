/* Looks for a proof by regions (docs/internals/regions.md). It finds no counterexamples. */
#pragma once

#include "validator/matcher/suspect.h"
#include "validator/validate.h"

typedef struct {
  bool is_proved;
  bool is_vacuous;    /* every path of the source ends in UB before it does anything */
  const char *why;    /* if not: what stood in the way, and where */
  bool needs_callees; /* the source has a call that the target may have inlined, and the pair lacks its body */
  VEC(const Function *) inlined;
  Suspect suspect;
} RegionProof;

RegionProof regions_search(Arena *arena, const CheckOptions *options, const Pair *pair, bool has_bodies, Stats *stats,
                           double deadline);
