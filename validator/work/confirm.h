/* Which proofs a solver confirms, and for how long. All workers of a run draw on one budget. */
#pragma once

#include "ir/llvm/module.h"

typedef enum {
  CONFIRM_EACH,   /* a plain check: 0.1 s for a proof, and 1 s in all */
  CONFIRM_SAMPLE, /* a sweep or a pipeline: a seeded sample, within 5% of the time */
} ConfirmPolicy;

typedef struct ConfirmBudget ConfirmBudget;

/* It is shared with the processes that are forked later, and lives as long as the program. NULL if there is no
 * memory for it. A NULL budget confirms nothing. */
ConfirmBudget *confirm_budget_new(ConfirmPolicy policy, uint64_t seed);

/* The seconds that confirming this pair's proof may take, or 0. They are set aside until the check is settled. */
double confirm_budget_reserve(ConfirmBudget *budget, IrHandle source, IrHandle target);
/* After each check: what was reserved, what confirming took, and what the check took apart from that. */
void confirm_budget_settle(ConfirmBudget *budget, double reserved, double spent, double worked);
