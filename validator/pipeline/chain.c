/* From the steps of a function to links that leave no change out. */
#include "validator/pipeline/chain.h"

#include "support/clock.h"

const IrHandle *inquiry_find(Inquiry *inquiry, IrSnapshot *snapshot, const char *function) {
  if (!snapshot->module) {
    snapshot->module = ir_snapshot_open(inquiry->arena, snapshot);
    if (!snapshot->module) return NULL;
    if (snapshot->shared)
      VEC_PUSH(&inquiry->batch->arena, &inquiry->batch->modules, snapshot->module);
    else
      VEC_PUSH(inquiry->arena, &inquiry->parsed, snapshot);
  }
  return ir_module_find(snapshot->module, function);
}

void inquiry_keep(Inquiry *inquiry, IrModule *module) {
  IrSnapshot *owner = ARENA_NEW(inquiry->arena, IrSnapshot);
  owner->module = module;
  VEC_PUSH(inquiry->arena, &inquiry->parsed, owner);
}

const IrHandle *inquiry_isolate(Inquiry *inquiry, IrHandle function) {
  const IrHandle *isolated = ir_isolate(inquiry->ends, function);
  if (!isolated) return NULL;
  inquiry_keep(inquiry, isolated->module);
  return isolated;
}

void inquiry_release(Inquiry *inquiry, uint32_t kept) {
  while (inquiry->parsed.count > kept) {
    IrSnapshot *snapshot = VEC_POP(&inquiry->parsed);
    ir_module_free(snapshot->module);
    snapshot->module = NULL;
  }
}

static const IrHandle *find(PassTrace *chain, IrSnapshot *snapshot) {
  if (!snapshot) return NULL;
  const IrHandle *function = inquiry_find(chain->inquiry, snapshot, chain->name);
  chain->broken |= !snapshot->module;
  return function;
}

/* With the same code on both sides, a constant or a declaration may still have changed. Two snapshots also differ in
 * how much of their modules they hold, so they are brought into one form first. */
static void link_surroundings(PassTrace *chain, IrHandle before, IrHandle after) {
  if (before.function == after.function || ir_identical(before, after)) return;
  Inquiry *inquiry = chain->inquiry;
  uint32_t kept = inquiry->parsed.count;
  const IrHandle *source = inquiry_isolate(inquiry, before), *target = inquiry_isolate(inquiry, after);
  chain->broken |= !source || !target;
  if (source && target && !ir_identical(*source, *target))
    VEC_PUSH(inquiry->arena, &chain->links, (PassStep){.before = *source, .after = *target});
  else
    inquiry_release(inquiry, kept);
}

static void add_link(PassTrace *chain, const IrStep *step, IrHandle before, IrHandle after) {
  if (ir_same_code(before, after))
    link_surroundings(chain, before, after);
  else
    VEC_PUSH(chain->inquiry->arena, &chain->links, (PassStep){.step = step, .before = before, .after = after});
}

static bool is_an_end(const PassTrace *chain, IrHandle function) {
  IrEnds ends = chain->inquiry->ends;
  return !function.function || function.module == ends.source || function.module == ends.target;
}

static uint32_t first_step(PassTrace *chain, IrSteps steps) {
  if (is_an_end(chain, chain->first)) return 0;
  for (uint32_t i = 0; i < steps.count; i++) {
    const IrHandle *before = find(chain, steps.items[i].before);
    if (before && ir_same_code(*before, chain->first)) return i;
  }
  return steps.count;
}

/* The inliner empties a function of its own cycle that has lost its last call, and removes it later. A caller that
 * still took in the empty body would have this step among its premises, in a chain that has a last function. */
static bool is_removal(const PassTrace *chain, const IrStep *step, IrHandle after) {
  return !chain->last.function && step->interprocedural && ir_is_emptied(after);
}

void chain_build(PassTrace *chain) {
  IrSteps steps = inquiry_steps(chain->inquiry, chain->name);
  double start = clock_now();
  IrHandle current = chain->first;
  for (uint32_t i = first_step(chain, steps); i < steps.count; i++) {
    if (current.function && !is_an_end(chain, chain->last) && ir_same_code(current, chain->last)) break;
    const IrStep *step = &steps.items[i];
    if (!step->before && current.function) continue;
    const IrHandle *before = find(chain, step->before), *after = find(chain, step->after);
    /* That a pass made the function rightly is for the steps of its callers to show. */
    if (!current.function && (before || after)) current = before ? *before : *after;
    if (!before || !after) continue;
    add_link(chain, NULL, current, *before);
    if (i + 1 == steps.count && is_removal(chain, step, *after)) break;
    add_link(chain, step, *before, *after);
    current = *after;
  }
  if (current.function && chain->last.function) add_link(chain, NULL, current, chain->last);
  /* A callee's body has to come from somewhere. */
  chain->broken |= chain->depth && !current.function;
  chain->inquiry->deadline += clock_now() - start;
}
