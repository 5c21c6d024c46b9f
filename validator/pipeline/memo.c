/* A step is a link of its own function's chain, and of the chain of each caller that has inlined that function. It is
 * checked once for all of them.
 *
 * A memo is found by the two LLVM functions of the step's snapshots, which live as long as the job. It holds only what
 * a check of those two has shown: nothing that depends on the chain, and no verdict on a premise. */
#include "support/hash.h"
#include "support/util.h"
#include "validator/pipeline/chain.h"

typedef struct StepMemo {
  const void *before, *after;
  bool is_filled;
  PassStep link; /* its handles are stale: the snapshots are opened anew for each chain */
  IrNames callees[SIDE_COUNT];
} StepMemo;

static IrModule *module_of(const PassStep *link, Side side) {
  return side == SIDE_SOURCE ? link->before.module : link->after.module;
}

static bool is_of(const StepMemo *memo, const PassStep *link) {
  return memo->before == link->before.function && memo->after == link->after.function;
}

void link_recall(Inquiry *inquiry, PassStep *link) {
  /* The dumps of the user's opt last for one chain only. */
  if (!link->step || !link->step->before->llvm) return;
  uint64_t key = hash_add((uintptr_t)link->before.function, (uintptr_t)link->after.function);
  StepMemo *memo = map_get_pointer(&inquiry->job->memos, key);
  if (!memo) {
    memo = ARENA_NEW(&inquiry->batch->arena, StepMemo);
    memo->before = link->before.function;
    memo->after = link->after.function;
    map_put_pointer(&inquiry->batch->arena, &inquiry->job->memos, key, memo);
  }
  if (!is_of(memo, link)) return;
  link->memo = memo;
  if (!memo->is_filled) return;
  PassStep known = memo->link;
  known.step = link->step;
  known.before = link->before;
  known.after = link->after;
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
    VEC_EACH (name, &memo->callees[side])
      VEC_PUSH(inquiry->arena, &known.callees[side], *ir_module_find(module_of(link, side), *name));
  *link = known;
}

static bool callees_are_found_by_name(const PassStep *link) {
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
    VEC_EACH (callee, &link->callees[side]) {
      const IrHandle *found = ir_module_find(module_of(link, side), callee->name);
      if (!found || found->function != callee->function) return false;
    }
  return true;
}

static bool may_be_kept(const PassStep *link) {
  const Result *result = &link->result;
  if (!link->memo || !is_of(link->memo, link)) return false;
  if (result->verdict == VERDICT_INCORRECT || result->disagreement) return false;
  return (result_stands(result) || !result->stats.mishaps) && callees_are_found_by_name(link);
}

void link_remember(Inquiry *inquiry, const PassStep *link) {
  if (!may_be_kept(link)) return;
  Arena *arena = &inquiry->batch->arena;
  StepMemo *memo = link->memo;
  memo->is_filled = true;
  memo->link = *link;
  memo->link.premises_checked = false;
  Result *kept = &memo->link.result;
  const char **texts[] = {&kept->reason,      &kept->construct,  &kept->warning,
                          &kept->explanation, &kept->decided_by, &kept->confirmed_by};
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    if (*texts[i]) *texts[i] = **texts[i] ? arena_strdup(arena, *texts[i]) : "";
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++) {
    memo->link.callees[side] = (IrHandles){0};
    memo->callees[side] = (IrNames){0};
    VEC_EACH (callee, &link->callees[side])
      VEC_PUSH(arena, &memo->callees[side], arena_strdup(arena, callee->name));
  }
}
