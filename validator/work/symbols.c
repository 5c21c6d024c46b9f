#include "validator/work/symbols.h"

#include <string.h>

#include "ir/llvm/whole.h"
#include "validator/work/pair.h"

typedef struct {
  IrModule *source, *target;
  StructorKind kind;
  const char *reason;
} StructorCheck;

static void report_fault(Arena *arena, Batch *batch, const Item *item, Outlet *outlet) {
  (void)arena, (void)batch;
  const SymbolFault *fault = item->data;
  Result result = {.verdict = fault->certain ? VERDICT_INCORRECT : VERDICT_UNKNOWN, .reason = fault->reason};
  result.decided_by = fault->certain ? "symbols" : NULL;
  outlet_send(outlet, (Finding){.result = result});
}

static Item *find_item(const Batch *batch, const char *name) {
  VEC_EACH (item, &batch->items)
    if (strcmp(item->name, name) == 0) return item;
  return NULL;
}

static void free_structor_pair(StructorPair pair) {
  ir_module_free(pair.source.module);
  ir_module_free(pair.target.module);
}

/* Constructors start from known contents. Destructors do not, so the module may rule a counterexample out. */
static Result check_structor_pair(Arena *arena, const Options *options, StructorKind kind, StructorPair pair,
                                  double seconds) {
  Result result =
      pair_check(arena, options, pair.source, pair.target, kind == STRUCTORS_CONSTRUCTORS ? 0 : KNOWS_ALL, seconds);
  if (result.verdict == VERDICT_INCORRECT && !pair.exact) result_doubt(arena, &result, "their run is only approximate");
  return result;
}

static void check_structors(Arena *arena, Batch *batch, const Item *item, Outlet *outlet) {
  const StructorCheck *check = item->data;
  Result result = {.verdict = VERDICT_UNKNOWN, .reason = "they cannot be run in each of their orders"};
  StructorPair pair = {0}, next;
  for (StructorRun run = RUN_DROPPED_ENTRIES; run <= RUN_ALL_ENTRIES; run++) {
    if (!ir_structor_pair(arena, check->source, check->target, check->kind, run, &next)) continue;
    free_structor_pair(pair);
    pair = next;
    result = check_structor_pair(arena, batch->options, check->kind, pair, batch->options->timeout / 2);
    if (result_stands(&result) || pair.exact) break;
  }
  if (!result_stands(&result)) result.reason = arena_printf(arena, "%s: %s", check->reason, result.reason);
  outlet_send(outlet, (Finding){.result = result, .source = pair.source, .target = pair.target});
  free_structor_pair(pair);
}

static void add_structor_check(Batch *batch, const SymbolFault *fault, IrModule *source, IrModule *target) {
  StructorKind kind = fault->settlement == SETTLED_BY_CONSTRUCTORS ? STRUCTORS_CONSTRUCTORS : STRUCTORS_DESTRUCTORS;
  StructorCheck *check = ARENA_NEW(&batch->arena, StructorCheck);
  *check = (StructorCheck){source, target, kind, fault->reason};
  VEC_PUSH(&batch->arena, &batch->items, (Item){.name = fault->name, .check = check_structors, .data = check});
}

/* It takes the place of an item that has only one end of the function. */
static void add_pair_check(Batch *batch, const SymbolFault *fault) {
  Item pair = {.name = fault->name, .source = fault->source, .target = fault->target};
  Item *item = find_item(batch, fault->name);
  if (item)
    *item = pair;
  else
    VEC_PUSH(&batch->arena, &batch->items, pair);
}

/* Each name gets one finding, which is the worst. `item` is the name's, or NULL. */
static void add_fault(Batch *batch, Item *item, SymbolFault fault) {
  Item report = {.name = fault.name, .check = report_fault, .data = arena_copy(&batch->arena, &fault, sizeof fault)};
  if (!item)
    VEC_PUSH(&batch->arena, &batch->items, report);
  else if (fault.certain)
    *item = report;
  else if (!item->unconfirmed_change)
    item->unconfirmed_change = fault.reason;
}

/* alive-tv has a line for each function that both sides define, and none for any other symbol. */
static bool is_reported(const Batch *batch, const SymbolFault *fault) {
  return batch_wants(batch, fault->name) && (!batch->options->alive_tv || find_item(batch, fault->name));
}

static void add_check(Batch *batch, const SymbolFault *fault, IrModule *source, IrModule *target) {
  if (fault->settlement == SETTLED_BY_PAIR)
    add_pair_check(batch, fault);
  else
    add_structor_check(batch, fault, source, target);
}

/* A fault that gets no finding of its own counts for the functions that use its symbol. */
static void pass_on_to_users(Batch *batch, const SymbolFaults *faults) {
  VEC_EACH (item, &batch->items) {
    if (item->unconfirmed_change || !item->source.function || !item->target.function) continue;
    const SymbolFault *fault = ir_fault_in_reach(item->source, faults);
    if (!fault) fault = ir_fault_in_reach(item->target, faults);
    if (fault) item->unconfirmed_change = arena_printf(&batch->arena, "it uses @%s: %s", fault->name, fault->reason);
  }
}

static void add_unsettled_faults(Batch *batch, const SymbolFaults *faults) {
  SymbolFaults unreported = {0};
  VEC_EACH (fault, faults) {
    if (fault->settlement != SETTLED_BY_NOTHING) continue;
    if (is_reported(batch, fault))
      add_fault(batch, find_item(batch, fault->name), *fault);
    else
      VEC_PUSH(&batch->arena, &unreported, *fault);
  }
  if (unreported.count) pass_on_to_users(batch, &unreported);
}

/* It must not take the place of an item, whose forward check comes first. */
static void mark_as_reverse(Batch *batch, SymbolFault *fault) {
  fault->reason = arena_printf(&batch->arena, IN_REVERSE "%s", fault->reason);
  fault->certain &= !find_item(batch, fault->name);
}

/* The checks are added first, since one may replace an item, and would take that item's fault with it. */
void batch_add_symbol_faults(Batch *batch, IrModule *source, IrModule *target, bool internalizes) {
  SymbolFaults faults = ir_symbol_faults(&batch->arena, source, target, internalizes);
  VEC_EACH (fault, &faults)
    if (fault->settlement != SETTLED_BY_NOTHING && is_reported(batch, fault)) add_check(batch, fault, source, target);
  add_unsettled_faults(batch, &faults);
  if (!batch->options->bidirectional) return;
  faults = ir_symbol_faults(&batch->arena, target, source, false);
  VEC_EACH (fault, &faults)
    mark_as_reverse(batch, fault);
  add_unsettled_faults(batch, &faults);
}

void batch_add_pair_fault(Batch *batch, Item *item) {
  SymbolFault fault = ir_pair_fault(&batch->arena, item->source, item->target);
  if (!fault.reason && batch->options->bidirectional) {
    fault = ir_pair_fault(&batch->arena, item->target, item->source);
    fault.name = item->name;
    if (fault.reason) mark_as_reverse(batch, &fault);
  }
  if (fault.reason) add_fault(batch, item, fault);
}
