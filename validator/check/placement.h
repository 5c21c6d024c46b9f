/* Where locals lie and what the outside knows them by. The target's placement is arbitrary, and the source picks its
 * own to match, so this gives the rules for both and a first guess at the source's. */
#pragma once

#include "ir/sem/run.h"
#include "smt/forall.h"

/* All of the problem but `bad`. Call it after the obligations are built, since they may use addresses too. */
ForallProblem placement_problem(Run *source, Run *target);

/* Two locals whose addresses get out live together in the source alone, so only the target may give them one address.
 */
Term placement_may_share_address(Run *source, Run *target);

/* counterparts.c: for each local of the source, the target's that most likely stands for it, or NO_LOCAL. */
uint32_t *placement_counterparts(Run *source, Run *target);

/* counterparts.c: for each of the source's events, the index of the target's that most likely stands for it. */
enum { NO_PARTNER = UINT32_MAX };
uint32_t *placement_paired_calls(Arena *arena, const EventVec *before, const EventVec *after);

static inline bool local_is_chosen(const Local *local) { return local->base_choice != NO_TERM; }
static inline bool local_is_observed(const Local *local) {
  return local->may_be_visible || local->may_be_captured || local->address_used;
}
