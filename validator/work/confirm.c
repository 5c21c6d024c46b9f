#include "validator/work/confirm.h"

#include <math.h>
#include <stdatomic.h>
#include <sys/mman.h>

#include "support/hash.h"

/* In microseconds. */
enum { SECOND = 1000000, FOR_ONE_PROOF = SECOND / 10, FOR_A_CHECK = SECOND, TO_START_A_SOLVER = SECOND / 200 };
/* A sample may owe this much. It confirms nothing more until the work has paid that off. */
enum { MOST_OWED = SECOND / 20 };
enum { SAMPLE_ONE_IN = 4 };
static const double SHARE_OF_THE_WORK = 0.05;

struct ConfirmBudget {
  ConfirmPolicy policy;
  uint64_t seed;
  _Atomic int64_t credit; /* microseconds, less what is reserved */
  atomic_bool has_spent;
};

ConfirmBudget *confirm_budget_new(ConfirmPolicy policy, uint64_t seed) {
  ConfirmBudget *budget = mmap(NULL, sizeof *budget, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (budget == MAP_FAILED) return NULL;
  budget->policy = policy;
  budget->seed = seed;
  atomic_init(&budget->credit, policy == CONFIRM_EACH ? FOR_A_CHECK : 0);
  atomic_init(&budget->has_spent, false);
  return budget;
}

static int64_t at_most(int64_t value, int64_t most) { return value < most ? value : most; }

static int64_t allowance(ConfirmPolicy policy, int64_t credit) {
  if (policy == CONFIRM_SAMPLE) return credit < 0 ? 0 : at_most(credit + MOST_OWED, FOR_ONE_PROOF);
  /* Most proofs need little of what they reserve. Taking a part leaves some for each of many workers. */
  int64_t part = at_most(credit / 4, FOR_ONE_PROOF);
  return part < TO_START_A_SOLVER ? 0 : part;
}

/* The first proof is always in it, so that a short run has a sample too. */
static bool is_in_sample(ConfirmBudget *budget, IrHandle source, IrHandle target) {
  if (!atomic_load(&budget->has_spent)) return true;
  uint64_t hash = hash_add(hash_add(budget->seed, ir_fingerprint(source).words[0]), ir_fingerprint(target).words[0]);
  return hash % SAMPLE_ONE_IN == 0;
}

double confirm_budget_reserve(ConfirmBudget *budget, IrHandle source, IrHandle target) {
  if (!budget) return 0;
  int64_t credit = atomic_load(&budget->credit);
  int64_t reserved = allowance(budget->policy, credit);
  if (!reserved || (budget->policy == CONFIRM_SAMPLE && !is_in_sample(budget, source, target))) return 0;
  while (reserved && !atomic_compare_exchange_weak(&budget->credit, &credit, credit - reserved))
    reserved = allowance(budget->policy, credit);
  return (double)reserved / SECOND;
}

void confirm_budget_settle(ConfirmBudget *budget, double reserved, double spent, double worked) {
  if (!budget) return;
  double earned = budget->policy == CONFIRM_SAMPLE ? SHARE_OF_THE_WORK * worked : 0;
  if (spent > 0) atomic_store(&budget->has_spent, true);
  atomic_fetch_add(&budget->credit, llround((reserved - spent + earned) * SECOND));
}
