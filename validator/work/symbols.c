#include "validator/work/symbols.h"

#include <string.h>

#include "ir/llvm/whole.h"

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

/* Each name gets one finding, which is the worst. */
static void add_fault(Batch *batch, SymbolFault *fault) {
  Item report = {.name = fault->name, .check = report_fault, .data = fault};
  Item *item = find_item(batch, fault->name);
  if (!item)
    VEC_PUSH(&batch->arena, &batch->items, report);
  else if (fault->certain)
    *item = report;
  else if (!item->unconfirmed_change)
    item->unconfirmed_change = fault->reason;
}

void batch_add_symbol_faults(Batch *batch, IrModule *source, IrModule *target, bool internalizes) {
  if (internalizes) return;
  SymbolFaults faults = ir_symbol_faults(&batch->arena, source, target);
  VEC_EACH (fault, &faults)
    if (batch_wants(batch, fault->name)) add_fault(batch, fault);
}
