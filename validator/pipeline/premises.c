/* A link is checked within its own snapshots, and takes things from them that other steps may have got wrong: the
 * bodies of callees, their inferred attributes, the contents of internal variables, and where symbols can lie. The
 * callee's own verdict does not answer for those, since it may be a proof of its two ends alone.
 */
#include <string.h>

#include "support/clock.h"
#include "support/hash.h"
#include "validator/pipeline/chain.h"

enum { DEEPEST_PREMISE = 32 };

/* BACKWARD is the way from the source to a snapshot, and FORWARD that from a snapshot to the target. */
typedef enum { BACKWARD, FORWARD } Direction;

/* What a part of a callee's chain came to. The job keeps it for all callers. */
typedef struct {
  IrFingerprint state; /* of the callee in the snapshot */
  double seconds;      /* that the check had */
  Conclusion conclusion;
} Checked;

static bool still_hold(const PassTrace *chain) { return result_stands(&chain->premises.finding.result); }

static void fail(PassTrace *chain, const char *pass, const char *reason) {
  Finding finding = {.result = {.verdict = VERDICT_UNKNOWN, .reason = reason}, .pass = pass};
  conclusion_add(&chain->premises, &(Conclusion){.finding = finding});
}

/* One that was left undecided is tried again by a caller that has much more time. */
static const Conclusion *recall(const Inquiry *inquiry, uint64_t key, IrFingerprint state, double seconds) {
  const Checked *checked = map_get_pointer(&inquiry->job->premises, key);
  if (!checked || memcmp(&checked->state, &state, sizeof state) != 0) return NULL;
  bool serves = result_stands(&checked->conclusion.finding.result) || seconds <= 2 * checked->seconds;
  return serves ? &checked->conclusion : NULL;
}

static const char *keep_text(Arena *arena, const char *text) { return text ? arena_strdup(arena, text) : NULL; }

static void remember(const Inquiry *inquiry, uint64_t key, Checked checked) {
  Arena *arena = &inquiry->batch->arena;
  Finding *finding = &checked.conclusion.finding;
  const Result *result = &finding->result;
  if (result->verdict == VERDICT_INCORRECT || result->disagreement) return;
  if (!result_stands(result) && inquiry->stats.mishaps) return;
  Result kept = {.verdict = result->verdict,
                 .reason = keep_text(arena, result->reason),
                 .construct = keep_text(arena, result->construct),
                 .timed_out = result->timed_out,
                 .bounds = result->bounds};
  *finding = (Finding){.result = kept, .pass = keep_text(arena, finding->pass)};
  map_put_pointer(arena, &inquiry->job->premises, key, arena_copy(arena, &checked, sizeof checked));
}

/* A failure is reported once, under the callee's name, unless the callee is at neither end and has no verdict. */
static void blame_callee(PassTrace *chain, const char *callee, Conclusion *part) {
  Inquiry *inquiry = chain->inquiry;
  Finding *finding = &part->finding;
  Result *result = &finding->result;
  if (result->verdict == VERDICT_INCORRECT) {
    const char *name = part->culprit;
    if (!ir_module_find(inquiry->ends.source, name) && !ir_module_find(inquiry->ends.target, name)) return;
    json_decref(result->counterexample);
    const char *reason = arena_printf(inquiry->arena, "it rests on a step of @%s that fails: %s", name, result->reason);
    *finding = (Finding){.result = {.verdict = VERDICT_UNKNOWN, .reason = reason}, .pass = finding->pass};
  } else if (!chain->depth) {
    result->reason = arena_printf(inquiry->arena, "it rests on the steps of @%s: %s", callee, result->reason);
  }
}

static bool is_being_checked(const PassTrace *chain, uint64_t key) {
  for (; chain->caller; chain = chain->caller)
    if (chain->key == key) return true;
  return false;
}

static void check_part(PassTrace *chain, Direction direction, IrHandle callee, IrHandle end) {
  Inquiry *inquiry = chain->inquiry;
  if (chain->depth == DEEPEST_PREMISE) return fail(chain, NULL, "callees are inlined too deeply");
  uint32_t kept = inquiry->parsed.count;
  const IrHandle *isolated = inquiry_isolate(inquiry, callee);
  if (!isolated) return fail(chain, NULL, "the IR between two passes is invalid");
  IrFingerprint state = ir_fingerprint(*isolated);
  uint64_t key = hash_add(hash_add(hash_text(callee.name), direction), state.words[0]);
  if (is_being_checked(chain, key))
    return fail(chain, NULL, arena_printf(inquiry->arena, "the steps of @%s rest on themselves", callee.name));
  /* The callee's steps have their own time, since its own verdict needs them anyway. With --func it may have none. */
  bool has_own_time = !inquiry->batch->options->func.count;
  double left = inquiry->deadline - clock_now();
  double seconds = has_own_time ? inquiry->batch->options->timeout : left;
  const Conclusion *known = recall(inquiry, key, state, seconds);
  Conclusion part;
  if (known) {
    part = *known;
  } else {
    PassTrace way = {.inquiry = inquiry,
                     .name = callee.name,
                     .first = direction == BACKWARD ? end : callee,
                     .last = direction == BACKWARD ? callee : end,
                     .depth = chain->depth + 1,
                     .caller = chain,
                     .key = key};
    inquiry->deadline = clock_now() + seconds;
    part = chain_prove(&way);
    if (has_own_time) inquiry->deadline = clock_now() + left;
    remember(inquiry, key, (Checked){state, seconds, part});
  }
  if (result_stands(&part.finding.result))
    inquiry_release(inquiry, kept);
  else
    blame_callee(chain, callee.name, &part);
  conclusion_add(&chain->premises, &part);
}

static void check_past(PassTrace *chain, IrHandle callee) {
  Inquiry *inquiry = chain->inquiry;
  if (callee.module == inquiry->ends.source || !still_hold(chain)) return;
  if (ir_body_of(inquiry->ends.source, callee.name) == BODY_NOT_BINDING)
    return fail(chain, NULL,
                arena_printf(inquiry->arena, "it rests on a body of @%s that does not bind the source", callee.name));
  const IrHandle *original = ir_module_find(inquiry->ends.source, callee.name);
  if (original && !ir_is_compiled_alike(*original, callee))
    return fail(chain, NULL,
                arena_printf(inquiry->arena, "it rests on @%s, whose attributes have changed", callee.name));
  check_part(chain, BACKWARD, callee, original ? *original : (IrHandle){0});
}

/* The calls that remain will reach the callee as the pipeline leaves it. */
static void check_future(PassTrace *chain, IrHandle callee) {
  Inquiry *inquiry = chain->inquiry;
  if (ir_may_be_replaced(inquiry->ends.target, callee.name))
    return fail(chain, NULL,
                arena_printf(inquiry->arena, "it rests on a body of @%s that does not bind the target", callee.name));
  const IrHandle *last = ir_module_find(inquiry->ends.target, callee.name);
  if (last && last->module != callee.module && still_hold(chain)) check_part(chain, FORWARD, callee, *last);
}

/* The callee's steps count up to the one that gave it the attributes which it has in `module`. */
static void check_attributes(PassTrace *chain, IrModule *module, const char *callee) {
  Inquiry *inquiry = chain->inquiry;
  const IrHandle *definition = ir_module_find(module, callee);
  IrSteps steps = definition ? (IrSteps){0} : inquiry_steps(inquiry, callee);
  for (uint32_t i = 0; i < steps.count && !definition; i++) {
    const IrHandle *after = inquiry_find(inquiry, steps.items[i].after, callee);
    if (after && ir_bears_out(*after, module)) definition = after;
  }
  if (definition)
    check_past(chain, *definition);
  else
    fail(chain, NULL, arena_printf(inquiry->arena, "no step of @%s accounts for its attributes", callee));
}

static void check_surroundings(PassTrace *chain, IrHandle function) {
  Inquiry *inquiry = chain->inquiry;
  if (function.module == inquiry->ends.source || !still_hold(chain)) return;
  IrFrozenVariables frozen = ir_frozen_variables(inquiry->ends, function);
  chain->premises.frozen_variables |= frozen.any;
  if (frozen.changed)
    fail(chain, NULL,
         arena_printf(inquiry->arena, "@%s is no longer written, and starts with another value", frozen.changed));
  if (frozen.unvouched)
    fail(chain, NULL, arena_printf(inquiry->arena, "it rests on the loss of a store to @%s", frozen.unvouched));
  if (frozen.any && inquiry->batch->options->func.count)
    fail(chain, NULL, "it rests on the loss of a store in a function that may not be checked");
  const char *loosened = ir_loosened_symbol(inquiry->ends, function);
  if (loosened)
    fail(chain, NULL,
         arena_printf(inquiry->arena, "it rests on a property of the address of @%s that the target lacks", loosened));
  IrNames callees = ir_unvouched_callees(inquiry->arena, inquiry->ends, function, !inquiry->batch->options->func.count);
  VEC_EACH (callee, &callees)
    if (still_hold(chain)) check_attributes(chain, function.module, *callee);
}

static void check_bodies(PassTrace *chain, const IrHandles callees[SIDE_COUNT]) {
  for (Side side = 0; side < SIDE_COUNT; side++) {
    VEC_EACH (callee, &callees[side]) {
      if (side == SIDE_SOURCE)
        check_past(chain, *callee);
      else
        check_future(chain, *callee);
      check_surroundings(chain, *callee);
    }
  }
}

/* The comparison of the two ends knows nothing of a variable that a step made, so all later snapshots are looked at. */
static bool keeps_initializer(Inquiry *inquiry, const PassStep *link, const char *piece) {
  if (inquiry->batch->options->opt) return false;
  bool is_later = false;
  VEC_EACH (step, &inquiry->job->steps) {
    is_later |= step->after == link->step->after;
    if (!is_later || !step->after->shared) continue;
    inquiry_find(inquiry, step->after, piece);
    if (!step->after->module || !ir_keeps_initializer(link->after.module, step->after->module, piece)) return false;
  }
  return is_later && ir_keeps_initializer(link->after.module, inquiry->ends.target, piece);
}

/* All links of a step on the whole module share its snapshots, so those that pass are remembered. */
static void check_closed_symbols(PassTrace *chain, IrModule *snapshot) {
  Inquiry *inquiry = chain->inquiry;
  Map *passed = &inquiry->job->whole_snapshots;
  if (map_get(passed, ir_module_serial(snapshot))) return;
  const char *symbol = ir_symbol_closed_for_a_while(inquiry->ends, snapshot);
  if (symbol)
    fail(chain, NULL, arena_printf(inquiry->arena, "it rests on a module that hides a use of @%s", symbol));
  else
    map_put(&inquiry->batch->arena, passed, ir_module_serial(snapshot), 1);
}

/* An earlier step may have lost a store to the variable, or changed an argument that ends up in it. That shows in the
 * verdict of another function, which with --func may have none. */
static void check_unselected_writers(PassTrace *chain, IrModule *snapshot, const char *variable) {
  Inquiry *inquiry = chain->inquiry;
  IrNames writers = ir_functions_that_decide(inquiry->arena, inquiry->ends.source, variable);
  VEC_EACH (name, &writers) {
    if (batch_wants(inquiry->batch, *name)) continue;
    /* One that has been inlined is part of its callers' steps. */
    const IrHandle *writer = ir_module_find(snapshot, *name);
    if (writer && strcmp(*name, chain->name) != 0) check_past(chain, *writer);
    if (!writer && !ir_is_only_called(*ir_module_find(inquiry->ends.source, *name)))
      fail(chain, NULL,
           arena_printf(inquiry->arena, "it rests on the removal of @%s, which may not be checked", *name));
  }
}

static void check_relation(PassTrace *chain, const PassStep *link) {
  Inquiry *inquiry = chain->inquiry;
  const IrHandle *last = ir_module_find(inquiry->ends.target, chain->name);
  if (last && ir_is_only_called(link->after) && !ir_is_only_called(*last))
    fail(chain, NULL, "it was proved for the calls that were made, and its address is taken later");
  check_closed_symbols(chain, link->before.module);
  check_closed_symbols(chain, link->after.module);
  check_bodies(chain, link->of_relation.bodies);
  VEC_EACH (variable, &link->of_relation.variables)
    if (inquiry->batch->options->func.count) check_unselected_writers(chain, link->before.module, *variable);
  VEC_EACH (function, &link->of_relation.checked)
    check_surroundings(chain, *function);
  VEC_EACH (variable, &link->of_relation.variables)
    if (!ir_starts_as_in_source(inquiry->ends, link->before.module, *variable))
      fail(chain, NULL, arena_printf(inquiry->arena, "it rests on an initialiser of @%s that has changed", *variable));
  VEC_EACH (piece, &link->of_relation.pieces)
    if (!keeps_initializer(inquiry, link, *piece))
      fail(chain, NULL, arena_printf(inquiry->arena, "it rests on an initialiser of @%s that may change", *piece));
}

void link_check_premises(PassTrace *chain, const PassStep *link) {
  check_bodies(chain, link->callees);
  if (link->as_called) check_relation(chain, link);
  check_surroundings(chain, link->before);
  check_surroundings(chain, link->after);
}

/* ---- The two ends ---- */

/* The dumps of the user's opt are for one function, so they do not tell. */
static bool is_bound_by_a_step(Inquiry *inquiry, const char *symbol) {
  inquiry->read_steps = true;
  if (inquiry->batch->options->opt) return true;
  inquiry_steps(inquiry, symbol);
  const IrSnapshot *last = NULL;
  VEC_EACH (step, &inquiry->job->steps) {
    if (!step->before || !step->after->shared || step->after == last) continue;
    last = step->after;
    inquiry_find(inquiry, step->before, symbol);
    inquiry_find(inquiry, step->after, symbol);
    if (!step->before->module || !step->after->module) return true;
    if (ir_relation_binds(batch_relation(inquiry->batch, step->before->module, step->after->module), symbol))
      return true;
  }
  return false;
}

static bool names_a_bound_symbol(Inquiry *inquiry, IrHandle function) {
  IrNames symbols = ir_internal_symbols_of(inquiry->arena, function, inquiry->ends.target);
  VEC_EACH (symbol, &symbols)
    if (is_bound_by_a_step(inquiry, *symbol)) return true;
  return false;
}

/* A step may fit an internal symbol to its uses at that time. Those at the end still fit if their functions got there
 * by proved steps. A proof of the ends does not show that, as it may refine an argument in another way. */
bool ends_need_steps(Inquiry *inquiry, const PassStep *ends) {
  if (inquiry->job->single) return false;
  double start = clock_now(), deadline = inquiry->deadline;
  bool is_bound = names_a_bound_symbol(inquiry, ends->before) || names_a_bound_symbol(inquiry, ends->after);
  for (Side side = 0; side < SIDE_COUNT; side++)
    VEC_EACH (callee, &ends->callees[side])
      is_bound = is_bound || names_a_bound_symbol(inquiry, *callee);
  inquiry->deadline = deadline + clock_now() - start; /* that work serves every function */
  return is_bound;
}
