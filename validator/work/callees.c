#include "validator/work/callees.h"

#include <string.h>

#include "ir/sem/call/call.h"
#include "support/clock.h"
#include "support/map.h"

typedef struct {
  IrHandle source, target;
} Callee;

typedef struct {
  Arena *arena;
  VEC(Callee) pending;
  Map seen; /* by the source's function */
} Worklist;

static bool has_other_ranges(RangeList claimed, RangeList given, const Type *type) {
  size_t bytes = (type_scalar(type)->bits + 63) / 64 * sizeof(uint64_t);
  if (!claimed.count) return false;
  return !given.count || memcmp(claimed.items->low, given.items->low, bytes) != 0 ||
         memcmp(claimed.items->high, given.items->high, bytes) != 0;
}

static bool value_gains(const ValueAttrs *before, const ValueAttrs *after, const Type *type) {
  return after->flags & ~before->flags || after->nofpclass & ~before->nofpclass || after->align > before->align ||
         after->dereferenceable > before->dereferenceable ||
         after->dereferenceable_or_null > before->dereferenceable_or_null || after->uncaptured & ~before->uncaptured ||
         after->uncaptured_by_return & ~before->uncaptured_by_return || !promises_same_initializes(after, before) ||
         has_other_ranges(after->range, before->range, type);
}

static bool gains_attributes(const Function *before, const Function *after) {
  bool gains = after->attrs.flags & ~before->attrs.flags || after->attrs.excluded & ~before->attrs.excluded ||
               after->attrs.hidden_excluded & ~before->attrs.hidden_excluded ||
               before->attrs.flags & ~after->attrs.flags & FN_CONVERGENT ||
               value_gains(&before->result_attrs, &after->result_attrs, before->result);
  for (uint32_t i = 0; i < before->param_count; i++)
    gains |= value_gains(&before->params[i].attrs, &after->params[i].attrs, before->params[i].type);
  return gains;
}

/* `bodies` says that the proof ran callees in place, so that it rests on their callees too. */
static void add_callees(Worklist *list, Callee caller, bool bodies) {
  Unsupported why;
  const Pair *pair =
      ir_import_pair(list->arena, caller.source, caller.target, (ImportOptions){.vscale = 1, .bodies = bodies}, &why);
  for (uint32_t i = 0; pair && i < pair->global_count; i++) {
    const Global *global = pair->globals[i];
    const Function *before = global->sides[SIDE_SOURCE].function, *after = global->sides[SIDE_TARGET].function;
    if (!promises_are_checked_apart(global) || !gains_attributes(before, after)) continue;
    Callee callee = {*(const IrHandle *)before->handle, *(const IrHandle *)after->handle};
    if (!callee.source.function || !callee.target.function || map_get(&list->seen, (uintptr_t)callee.source.function))
      continue;
    map_put(list->arena, &list->seen, (uintptr_t)callee.source.function, 1);
    VEC_PUSH(list->arena, &list->pending, callee);
  }
}

static bool stands(const Result *result) {
  return result->verdict == VERDICT_CORRECT || result->verdict == VERDICT_BOUNDED;
}

static Result check_one(Worklist *list, CheckOptions options, Callee pair) {
  InlinedCallees own = {0};
  if (!options.inlined_callees) options.inlined_callees = &own;
  Result result = validate(list->arena, &options, pair.source, pair.target);
  bool bodies = options.inlined_callees->sides[SIDE_SOURCE].count || options.inlined_callees->sides[SIDE_TARGET].count;
  if (stands(&result)) add_callees(list, pair, bodies);
  return result;
}

Result validate_with_callees(Arena *arena, const CheckOptions *options, IrHandle source, IrHandle target) {
  double deadline = clock_now() + options->timeout;
  Worklist list = {.arena = arena};
  map_put(arena, &list.seen, (uintptr_t)source.function, 1);
  Result result = check_one(&list, *options, (Callee){source, target});

  CheckOptions rest = *options;
  rest.confirm_seconds = 0;
  while (stands(&result) && list.pending.count) {
    Callee callee = VEC_POP(&list.pending);
    rest.timeout = deadline - clock_now();
    Result needed = check_one(&list, rest, callee);
    json_decref(needed.counterexample);
    if (!*needed.confirmed_by) result.confirmed_by = "";
    if (needed.verdict == VERDICT_CORRECT) continue;
    result.timed_out = needed.timed_out;
    result.disagreement = needed.disagreement;
    result.stats.mishaps += needed.stats.mishaps;
    result.verdict = stands(&needed) ? VERDICT_BOUNDED : VERDICT_UNKNOWN;
    result.bounds = stands(&needed) ? bounds_meet(result.bounds, needed.bounds) : (Bounds){0};
    if (!stands(&needed))
      result.reason = arena_printf(arena, "the proof rests on attributes that @%s gains, which is %s: %s",
                                   callee.source.name, verdict_name(needed.verdict), needed.reason);
  }
  return result;
}
