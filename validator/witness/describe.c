/* A counterexample as a whole, and the difference that it shows. */
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "ir/sem/undef.h"
#include "support/hash.h"
#include "support/json.h"
#include "validator/witness/printer.h"
#include "validator/witness/witness.h"

typedef struct {
  json_t *fields;
  uint32_t steps[SIDE_COUNT]; /* where each side shows it */
  bool is_poison;             /* the target has poison there */
} Difference;

static json_t *inputs_of(WitnessPrinter *n) {
  const Run *source = n->runs[SIDE_SOURCE];
  const Function *f = run_source(&source->exec);
  json_t *inputs = json_array();
  for (uint32_t i = 0; i < f->param_count; i++)
    json_array_append_new(inputs, json_pack("{so so so}", "name", json_from_bytes(words_listing(n, f)->names[i]),
                                            "type", json_from_bytes(f->params[i].type->text), "value",
                                            json_from_bytes(words_for_value(n, SIDE_SOURCE, source->arguments[i]))));
  return inputs;
}

static const char *sample_of(WitnessPrinter *n, Side side, const Type *scalar, Lane lane) {
  if (side == SIDE_SOURCE || model_holds(n->choices, lane.poison) || !(smt_kinds(n->smt, lane.bits) & VAR_TARGET_UNDEF))
    return words_for_lane(n, side, scalar, lane);
  lane.bits = model_eval(n->choices, lane.bits);
  return arena_printf(n->arena, "can be %s", words_for_lane(n, side, scalar, lane));
}

static const char *lanes_differ(WitnessPrinter *n, Difference *d, const char *what, Value a, Value b, uint32_t lane) {
  const Type *scalar = a.type->lanes[lane].type;
  d->is_poison = model_holds(n->choices, b.lanes[lane].poison);
  if (a.type != scalar) {
    json_object_set_new(d->fields, "lane", json_integer(lane));
    /* Each lane alone may be one that the source allows. */
    if (words_has_draws(n, a) || undef_ties_lanes(n->smt, a))
      return arena_printf(n->arena, "%s: source %s, target can be %s", what, words_for_value(n, SIDE_SOURCE, a),
                          words_for_drawn(n, SIDE_TARGET, b));
    what = arena_printf(n->arena, "lane %u of %s", lane, what);
  }
  return arena_printf(n->arena, "%s: source %s, target %s", what, sample_of(n, SIDE_SOURCE, scalar, a.lanes[lane]),
                      sample_of(n, SIDE_TARGET, scalar, b.lanes[lane]));
}

/* The last write to the place, up to the step at which the difference is seen. */
static uint32_t last_writer(WitnessPrinter *n, Side side, const Place *at, uint32_t seen_at) {
  uint32_t step = seen_at;
  VEC_EACH (write, &n->runs[side]->writes) {
    bool same_block =
        side == SIDE_TARGET && at->local != NO_LOCAL
            ? write->at.local != NO_LOCAL && words_number(n, n->runs[side]->locals.items[write->at.local].name) ==
                                                 words_number(n, n->runs[SIDE_SOURCE]->locals.items[at->local].name)
            : words_number(n, write->at.block) == words_number(n, at->block);
    if (write->step && write->step <= seen_at && same_block && model_holds(n->choices, write->at.when) &&
        words_number(n, smt_sub(n->smt, at->offset, write->at.offset)) < words_number(n, write->length))
      step = write->step;
  }
  return step;
}

static const char *memory_differs(WitnessPrinter *n, Difference *d, const MemoryDifference *m) {
  Smt *s = n->smt;
  const char *block = words_for_block(n, SIDE_SOURCE, m->at.block);
  json_set_text(d->fields, "block", block);
  if (!m->before.bits) return arena_printf(n->arena, "%s is freed on one side alone", block);
  uint64_t offset = words_number(n, m->at.offset);
  json_object_set_new(d->fields, "offset", json_integer((json_int_t)offset));
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
    d->steps[side] = last_writer(n, side, &m->at, d->steps[side]);
  Lane a = {m->before.bits, m->before.poison, m->before.provenance},
       b = {m->after.bits, m->after.poison, m->after.provenance};
  const char *text = arena_printf(n->arena, "%u byte%s of %s at offset %" PRIu64 ": source %s, target %s", m->size,
                                  m->size == 1 ? "" : "s", block, offset, sample_of(n, SIDE_SOURCE, m->pointer, a),
                                  sample_of(n, SIDE_TARGET, m->pointer, b));
  d->is_poison = model_holds(n->choices, b.poison);
  Term changed =
      m->pointer || d->is_poison ? smt_ones(s, 8 * m->size) : model_eval(n->choices, smt_xor(s, a.bits, b.bits));
  const char *bits = arena_printf(n->arena, "0x%s", smt_const_text(s, changed, 16, false));
  json_set_text(d->fields, "bits", bits);
  return m->pointer || d->is_poison ? text : arena_printf(n->arena, "%s; the bits %s differ", text, bits);
}

static const char *store_is_seen(WitnessPrinter *n, Difference *d, const Violation *violation) {
  static const char *const consequences[] = {
      [STORE_INTRODUCED] = "and the source does not between the same synchronising events; another thread that writes "
                           "that byte and reads it back now gets undef in place of its own value",
      [STORE_TORN] =
          "but not atomically as the source does; another thread's atomic load can get undef, or half a value",
      [STORE_OTHER_VALUE] = "with a value that the source never stores there; another thread's atomic load can get it"};
  const Place *at = &violation->detail.memory.at;
  const char *block = words_for_block(n, SIDE_TARGET, at->block);
  uint64_t offset = words_number(n, at->offset);
  json_set_text(d->fields, "block", block);
  json_object_set_new(d->fields, "offset", json_integer((json_int_t)offset));
  d->steps[SIDE_SOURCE] = 0;
  d->steps[SIDE_TARGET] = violation->step;
  return arena_printf(n->arena, "the target stores to %s at offset %" PRIu64 ", %s", block, offset,
                      consequences[violation->store]);
}

static const char *claim_is_new(WitnessPrinter *n, Difference *d, const Violation *violation) {
  const Place *at = &violation->detail.memory.at;
  d->steps[SIDE_SOURCE] = 0;
  d->steps[SIDE_TARGET] = violation->step;
  if (!at->block) return arena_printf(n->arena, "the target %s", violation->claim);
  const char *block = words_for_block(n, SIDE_TARGET, at->block);
  uint64_t offset = words_number(n, at->offset);
  json_set_text(d->fields, "block", block);
  json_object_set_new(d->fields, "offset", json_integer((json_int_t)offset));
  return arena_printf(n->arena, "%s at offset %" PRIu64 ": the target %s", block, offset, violation->claim);
}

static const char *events_differ(WitnessPrinter *n, Difference *d, const Violation *violation) {
  const Event *a = violation->events[SIDE_SOURCE], *b = violation->events[SIDE_TARGET];
  if (a) d->steps[SIDE_SOURCE] = a->step;
  if (b) d->steps[SIDE_TARGET] = b->step;
  if (violation->kind == VIOLATION_PURE_CALL)
    return arena_printf(n->arena, "the source makes no call of %s with these arguments, memory and attributes",
                        b->name);
  if (!a || !b)
    return arena_printf(n->arena, "only the %s reaches this %s%s", a ? "source" : "target",
                        (a ? a : b)->kind == EVENT_CALL ? "call of " : "", (a ? a : b)->name);
  const Mismatch *m = &violation->detail;
  switch (m->kind) {
  case MISMATCH_CALLEE:
    return arena_printf(n->arena, "the source has %s here, and the target %s%s", a->name, b->name,
                        strcmp(a->name, b->name) ? "" : " in another form");
  case MISMATCH_PROMISE: return arena_printf(n->arena, "the attributes or orderings of %s differ", a->name);
  case MISMATCH_MEMORY: return arena_printf(n->arena, "at %s, %s", a->name, memory_differs(n, d, &m->memory));
  default:
    return lanes_differ(n, d, arena_printf(n->arena, "operand %u of %s", m->argument + 1, a->name),
                        a->args[m->argument], b->args[m->argument], m->lane);
  }
}

/* NULL for a value without a name of its own, and for a step that was not taken. */
static const char *name_of_step(WitnessPrinter *n, Side side, const TraceStep *step) {
  if (step->function != n->runs[side]->exec.function || !step->value.type || !model_holds(n->choices, step->reached))
    return NULL;
  const char *name = words_listing(n, step->function)->names[step->inst->reg];
  return *name && !isdigit((unsigned char)name[1]) ? name : NULL;
}

static bool steps_differ(WitnessPrinter *n, Value a, Value b) {
  for (uint32_t i = 0; a.type == b.type && i < a.type->lane_count; i++) {
    const Type *scalar = a.type->lanes[i].type;
    if (!model_holds(n->choices, a.lanes[i].poison) && strcmp(words_for_lane(n, SIDE_SOURCE, scalar, a.lanes[i]),
                                                              words_for_lane(n, SIDE_TARGET, scalar, b.lanes[i])) != 0)
      return true;
  }
  return false;
}

/* A pass keeps the name of a value that it means to keep. So the marks move up to the first name that stands for
 * different values, if there is one. Only its first iteration in a loop is compared. */
static void find_first_difference(WitnessPrinter *n, Difference *d) {
  Map named = {0};
  const TraceStep *before = n->runs[SIDE_SOURCE]->trace.items, *after = n->runs[SIDE_TARGET]->trace.items;
  for (uint32_t i = d->steps[SIDE_SOURCE]; i--;) {
    const char *name = name_of_step(n, SIDE_SOURCE, &before[i]);
    if (name) map_put(n->arena, &named, hash_text(name), i + 1);
  }
  Map met = {0};
  for (uint32_t j = 0; j < d->steps[SIDE_TARGET]; j++) {
    const char *name = name_of_step(n, SIDE_TARGET, &after[j]);
    uint32_t i = name && !map_get(&met, hash_text(name)) ? (uint32_t)map_get(&named, hash_text(name)) : 0;
    if (!i) continue;
    map_put(n->arena, &met, hash_text(name), 1);
    if (!steps_differ(n, before[i - 1].value, after[j].value)) continue;
    d->steps[SIDE_SOURCE] = i;
    d->steps[SIDE_TARGET] = j + 1;
    return;
  }
}

static const char *explain(WitnessPrinter *n, Difference *d, const Violation *violation) {
  const char *environment = witness_of_float_env(n, violation);
  if (environment) return environment;
  switch (violation->kind) {
  case VIOLATION_INTERFACE: d->steps[SIDE_SOURCE] = d->steps[SIDE_TARGET] = 0; return violation->reason;
  case VIOLATION_EVENT:
  case VIOLATION_PURE_CALL: return events_differ(n, d, violation);
  case VIOLATION_UB:
    d->is_poison = true; /* if an operand of the undefined step is */
    d->steps[SIDE_SOURCE] = 0;
    return arena_printf(n->arena, "only the target is undefined: %s", witness_first_ub(n, SIDE_TARGET)->why);
  case VIOLATION_RESULT:
    return lanes_differ(n, d, "the result", n->runs[SIDE_SOURCE]->returned.result,
                        n->runs[SIDE_TARGET]->returned.result, violation->detail.lane);
  case VIOLATION_MEMORY: return memory_differs(n, d, &violation->detail.memory);
  case VIOLATION_CLAIM: return claim_is_new(n, d, violation);
  case VIOLATION_THREAD: return (violation->claim ? claim_is_new : store_is_seen)(n, d, violation);
  default:
    return arena_printf(n->arena, "the ending: source %s, target %s", witness_of_ending(n, SIDE_SOURCE),
                        witness_of_ending(n, SIDE_TARGET));
  }
}

json_t *witness_describe(const Obligations *o, const Violation *violation, Model *choices) {
  WitnessPrinter n = {.smt = o->smt, .arena = o->arena, .choices = choices, .runs = {o->source, o->target}};
  json_t *description = json_pack("{so}", "inputs", inputs_of(&n));
  Difference d = {json_object(), {o->source->trace.count, o->target->trace.count}, false};
  json_set_text(d.fields, "text", explain(&n, &d, violation));
  SideMarks source = {.seen = d.steps[SIDE_SOURCE]}, target = {.seen = d.steps[SIDE_TARGET], .is_poison = d.is_poison};
  if (violation->kind == VIOLATION_RESULT) find_first_difference(&n, &d);
  source.is_result = target.is_result = violation->kind == VIOLATION_RESULT;
  source.first = d.steps[SIDE_SOURCE];
  target.first = d.steps[SIDE_TARGET];
  json_object_set_new(description, "source", witness_of_side(&n, SIDE_SOURCE, source));
  json_object_set_new(description, "target", witness_of_side(&n, SIDE_TARGET, target));
  json_object_set_new(description, "difference", d.fields);
  json_object_set_new(description, "environment", witness_of_environment(&n));
  json_object_set_new(description, "memory", witness_of_memory(&n));
  return description;
}
