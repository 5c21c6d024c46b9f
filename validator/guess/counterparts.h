/* Which locals and calls of two runs stand for each other. */
#pragma once

#include "ir/sem/run.h"

/* For each local of the source, the target's that most likely stands for it, or NO_LOCAL. */
uint32_t *guess_paired_locals(Run *source, Run *target);

/* For each of the source's events, the index of the target's that most likely stands for it. */
enum { NO_PARTNER = UINT32_MAX };
uint32_t *guess_paired_calls(Arena *arena, const EventVec *before, const EventVec *after);

static inline bool local_is_chosen(const Local *local) { return local->base_choice != NO_TERM; }
static inline bool local_is_observed(const Local *local) {
  return local->may_be_visible || local->may_be_captured || local->address_used;
}
