#include "validator/work/symbols.h"

#include <string.h>

#include "ir/llvm/whole.h"
#include "support/clock.h"
#include "validator/work/outside.h"
#include "validator/work/related.h"

typedef struct {
  IrModule *source, *target;
  StructorKind kind;
  const char *reason;
} StructorCheck;

static void report_violation(Arena *arena, Batch *batch, const Item *item, Outlet *outlet) {
  (void)arena, (void)batch;
  const SymbolViolation *violation = item->data;
  Result result = {.verdict = violation->certain ? VERDICT_INCORRECT : VERDICT_UNKNOWN, .reason = violation->reason};
  result.decided_by = violation->certain ? "symbols" : NULL;
  outlet_send(outlet, (Finding){.result = result});
}

typedef struct {
  IrModule *source, *target;
  const char *reason;
} VariableCheck;

/* Whether a change of an internal variable matters shows in the functions that use it. */
static void check_variable(Arena *arena, Batch *batch, const Item *item, Outlet *outlet) {
  const VariableCheck *check = item->data;
  double deadline = clock_now() + batch->options->timeout;
  OutsideFailure failure =
      outside_search(arena, batch, batch->options, check->source, check->target, item->name, deadline);
  Result result = {.verdict = VERDICT_UNKNOWN, .reason = check->reason};
  if (failure.pair.source.function) {
    result = failure.result;
    result.reason = arena_printf(arena, "%s: %s", check->reason, result.reason);
  }
  outlet_send(outlet, (Finding){.result = result, .source = failure.pair.source, .target = failure.pair.target});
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
  if (result.verdict == VERDICT_INCORRECT && !pair.exact)
    result_mark_spurious(arena, &result, "their run is only approximate");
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

static void add_structor_check(Batch *batch, const SymbolViolation *violation, IrModule *source, IrModule *target) {
  StructorKind kind = violation->settlement == SETTLED_BY_CONSTRUCTORS ? STRUCTORS_CONSTRUCTORS : STRUCTORS_DESTRUCTORS;
  StructorCheck *check = ARENA_NEW(&batch->arena, StructorCheck);
  *check = (StructorCheck){source, target, kind, violation->reason};
  VEC_PUSH(&batch->arena, &batch->items, (Item){.name = violation->name, .check = check_structors, .data = check});
}

/* It takes the place of an item that has only one end of the function. */
static void add_pair_check(Batch *batch, const SymbolViolation *violation) {
  Item pair = {.name = violation->name, .source = violation->source, .target = violation->target};
  Item *item = find_item(batch, violation->name);
  if (item)
    *item = pair;
  else
    VEC_PUSH(&batch->arena, &batch->items, pair);
}

/* Each name gets one finding, which is the worst. `item` is the name's, or NULL. */
static void add_violation(Batch *batch, Item *item, SymbolViolation violation) {
  Item report = {.name = violation.name,
                 .check = report_violation,
                 .data = arena_copy(&batch->arena, &violation, sizeof violation)};
  if (!item)
    VEC_PUSH(&batch->arena, &batch->items, report);
  else if (violation.certain)
    *item = report;
  else if (!item->unconfirmed_change)
    item->unconfirmed_change = violation.reason;
}

/* alive-tv has a line for each function that both sides define, and none for any other symbol. */
static bool is_reported(const Batch *batch, const SymbolViolation *violation) {
  return batch_wants(batch, violation->name) && (!batch->options->alive_tv || find_item(batch, violation->name));
}

static void add_check(Batch *batch, const SymbolViolation *violation, IrModule *source, IrModule *target) {
  if (violation->settlement == SETTLED_BY_PAIR)
    add_pair_check(batch, violation);
  else
    add_structor_check(batch, violation, source, target);
}

/* A fault that gets no finding of its own counts for the functions that use its symbol. */
static void pass_on_to_users(Batch *batch, const SymbolViolations *violations) {
  VEC_EACH (item, &batch->items) {
    if (item->unconfirmed_change || !item->source.function || !item->target.function) continue;
    const SymbolViolation *violation = ir_violation_in_reach(item->source, violations);
    if (!violation) violation = ir_violation_in_reach(item->target, violations);
    if (violation)
      item->unconfirmed_change = arena_printf(&batch->arena, "it uses @%s: %s", violation->name, violation->reason);
  }
}

static void add_unsettled_violations(Batch *batch, const SymbolViolations *violations) {
  SymbolViolations unreported = {0};
  VEC_EACH (violation, violations) {
    if (violation->settlement != SETTLED_BY_NOTHING) continue;
    if (is_reported(batch, violation))
      add_violation(batch, find_item(batch, violation->name), *violation);
    else
      VEC_PUSH(&batch->arena, &unreported, *violation);
  }
  if (unreported.count) pass_on_to_users(batch, &unreported);
}

/* It must not take the place of an item, whose forward check comes first. */
static void mark_as_reverse(Batch *batch, SymbolViolation *violation) {
  violation->reason = arena_printf(&batch->arena, IN_REVERSE "%s", violation->reason);
  violation->certain &= !find_item(batch, violation->name);
}

/* A variable that has become a boolean is judged by its users, under the relation. */
static void drop_shrunk_variables(Batch *batch, IrModule *source, IrModule *target, SymbolViolations *violations) {
  uint32_t kept = 0;
  VEC_EACH (violation, violations) {
    bool is_shrunk = ir_is_internal_variable(source, violation->name) &&
                     ir_variable_is_split(batch_relation(batch, source, target), violation->name);
    if (!is_shrunk) violations->items[kept++] = *violation;
  }
  violations->count = kept;
}

static void search_around_variables(Batch *batch, IrModule *source, IrModule *target) {
  VEC_EACH (item, &batch->items) {
    const SymbolViolation *violation = item->check == report_violation ? item->data : NULL;
    if (!violation || violation->certain || !ir_is_internal_variable(source, item->name)) continue;
    item->check = check_variable;
    item->data = arena_copy(&batch->arena, &(VariableCheck){source, target, violation->reason}, sizeof(VariableCheck));
  }
}

/* The checks are added first, since one may replace an item, and would take that item's fault with it. */
void batch_add_symbol_violations(Batch *batch, IrModule *source, IrModule *target, bool internalizes) {
  batch->ends[SIDE_SOURCE] = source;
  batch->ends[SIDE_TARGET] = target;
  SymbolViolations violations = ir_symbol_violations(&batch->arena, source, target, internalizes);
  if (!batch->options->bidirectional) drop_shrunk_variables(batch, source, target, &violations);
  VEC_EACH (violation, &violations)
    if (violation->settlement != SETTLED_BY_NOTHING && is_reported(batch, violation))
      add_check(batch, violation, source, target);
  add_unsettled_violations(batch, &violations);
  if (!batch->options->bidirectional) return search_around_variables(batch, source, target);
  violations = ir_symbol_violations(&batch->arena, target, source, false);
  VEC_EACH (violation, &violations)
    mark_as_reverse(batch, violation);
  add_unsettled_violations(batch, &violations);
}

void batch_add_pair_violation(Batch *batch, Item *item) {
  SymbolViolation violation = ir_pair_violation(&batch->arena, item->source, item->target);
  if (!violation.reason && batch->options->bidirectional) {
    violation = ir_pair_violation(&batch->arena, item->target, item->source);
    violation.name = item->name;
    if (violation.reason) mark_as_reverse(batch, &violation);
  }
  if (violation.reason) add_violation(batch, item, violation);
}
