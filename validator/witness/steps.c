/* What one side executed. */
#include "support/json.h"
#include "validator/witness/printer.h"

const Note *witness_first_ub(WitnessPrinter *n, Side side) {
  VEC_EACH (note, &n->runs[side]->ub_notes)
    if (model_holds(n->choices, note->when)) return note;
  return NULL;
}

const char *witness_of_ending(WitnessPrinter *n, Side side) {
  const Run *run = n->runs[side];
  const Note *ub = witness_first_ub(n, side);
  if (ub) return arena_printf(n->arena, "UB: %s", ub->why);
  if (model_holds(n->choices, run->unwound.when)) return "unwinds";
  if (!model_holds(n->choices, run->returned.when))
    return model_holds(n->choices, run->cut) ? "goes on" : "never returns";
  return run->returned.result.type ? words_for_value(n, side, run->returned.result) : "void";
}

static void add_step(WitnessPrinter *n, Side side, json_t *trace, const TraceStep *step, bool differs,
                     bool is_undefined) {
  const Listing *listing = words_listing(n, step->function);
  const Inst *inst = step->inst;
  if (inst == inst->parent->insts) {
    const char *label = listing->labels[inst->parent->index];
    if (step->function != n->runs[side]->exec.function)
      label = arena_printf(n->arena, "@%s, %s", step->function->name, label);
    json_array_append_new(trace, json_pack("{so}", "block", json_from_bytes(label)));
  }
  json_t *entry = json_object();
  json_set_text(entry, "inst", listing->lines[inst->reg]);
  json_set_text(entry, "value", is_undefined ? "UB" : words_for_value(n, side, step->value));
  json_set_text(entry, "origin", listing->origins[inst->reg]);
  if (differs) json_object_set_new(entry, "differs", json_true());
  json_array_append_new(trace, entry);
}

/* A long run is shown by its start, its end and the steps around the difference. */
json_t *witness_of_side(WitnessPrinter *n, Side side, uint32_t marked) {
  enum { SHOWN = 100, AROUND = 10 };
  const Run *run = n->runs[side];
  const Note *ub = witness_first_ub(n, side);
  IndexVec executed = {0};
  uint32_t mark = 0;
  for (uint32_t i = 0; i < (ub ? ub->step : run->trace.count); i++) {
    if (!model_holds(n->choices, run->trace.items[i].reached)) continue;
    VEC_PUSH(n->arena, &executed, i);
    if (i < marked) mark = executed.count;
  }
  json_t *trace = json_array();
  json_int_t skipped = 0;
  for (uint32_t k = 1; k <= executed.count; k++) {
    if (k > SHOWN && k + SHOWN <= executed.count && (k + AROUND < mark || k > mark + AROUND)) {
      skipped++;
      continue;
    }
    if (skipped) json_array_append_new(trace, json_pack("{sI}", "skipped", skipped));
    skipped = 0;
    add_step(n, side, trace, &run->trace.items[executed.items[k - 1]], k == mark,
             ub && ub->inst && k == executed.count);
  }
  return json_pack("{so so so}", "header", json_from_bytes(words_listing(n, run->exec.function)->header), "trace",
                   trace, "result", json_from_bytes(witness_of_ending(n, side)));
}
