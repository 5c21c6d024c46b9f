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
