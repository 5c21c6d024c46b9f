/* What one side executed. */
#include <string.h>

#include "ir/llvm/extract.h"
#include "support/json.h"
#include "validator/witness/dependences.h"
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

static json_t *add_step(WitnessPrinter *n, Side side, json_t *trace, const TraceStep *step, bool follows_a_gap) {
  const Listing *listing = words_listing(n, step->function);
  const Inst *inst = step->inst;
  if (inst == inst->parent->insts || follows_a_gap) {
    const char *label = listing->labels[inst->parent->index];
    if (step->function != n->runs[side]->exec.function)
      label = arena_printf(n->arena, "@%s, %s", step->function->name, label);
    json_array_append_new(trace, json_pack("{so}", "block", json_from_bytes(label)));
  }
  json_t *entry = json_object();
  json_set_text(entry, "inst", listing->lines[inst->reg]);
  json_set_text(entry, "value", words_for_value(n, side, step->value));
  json_set_text(entry, "origin", listing->origins[inst->reg]);
  if (inst->call && inst->call->function)
    json_set_text(entry, "callee", ir_demangle(n->arena, inst->call->function->name));
  json_array_append_new(trace, entry);
  return entry;
}

/* The last executed step up to that number, or NO_STEP. */
static uint32_t executed_by(const ExecutedSteps *steps, uint32_t number) {
  uint32_t count = 0;
  while (count < steps->count && steps->items[count].number <= number)
    count++;
  return count ? count - 1 : NO_STEP;
}

/* A `ret` and a phi only hand on a value that another step has computed. */
static uint32_t step_that_computed(const ExecutedSteps *steps, uint32_t index) {
  for (;;) {
    const ExecutedStep *step = &steps->items[index];
    Opcode opcode = step->traced->inst->opcode;
    if ((opcode != INST_RET && opcode != INST_PHI) || !step->sources.count) return index;
    index = step->sources.items[0];
  }
}

/* Of a long run: the difference, the mark and the ending, with the nearest steps that they depend on. */
static bool *steps_that_matter(WitnessPrinter *n, const ExecutedSteps *steps, uint32_t seen, uint32_t mark) {
  enum { SHORT_RUN = 20, NEAR_THE_DIFFERENCE = 10, NEAR_THE_MARK = 4 };
  bool *matters = ARENA_ARRAY(n->arena, bool, steps->count);
  if (steps->count <= SHORT_RUN) return memset(matters, true, steps->count * sizeof *matters);
  dependences_slice(n, steps, seen != NO_STEP ? seen : steps->count - 1, NEAR_THE_DIFFERENCE, matters);
  if (mark != NO_STEP && mark != seen) dependences_slice(n, steps, mark, NEAR_THE_MARK, matters);
  matters[steps->count - 1] = true;
  return matters;
}

/* A very long run keeps only its start, its end and the steps that matter. */
json_t *witness_of_side(WitnessPrinter *n, Side side, SideMarks marks) {
  enum { KEPT_AT_EACH_END = 100, KEPT_AROUND_THE_MARK = 10 };
  const Run *run = n->runs[side];
  const Note *ub = witness_first_ub(n, side);
  ExecutedSteps steps = dependences_of_run(n, side, ub ? ub->step : run->trace.count);
  uint32_t seen = executed_by(&steps, marks.seen), mark = executed_by(&steps, marks.first);
  if (marks.is_result && mark != NO_STEP && mark == seen) mark = step_that_computed(&steps, mark);
  if (marks.is_poison && seen != NO_STEP) mark = dependences_poison_origin(n, &steps, seen);
  const bool *matters = steps_that_matter(n, &steps, seen, mark);
  json_t *trace = json_array();
  json_int_t skipped = 0;
  for (uint32_t k = 0; k < steps.count; k++) {
    bool is_near_an_end = k < KEPT_AT_EACH_END || k + KEPT_AT_EACH_END >= steps.count;
    bool is_near_the_mark = mark != NO_STEP && k + KEPT_AROUND_THE_MARK >= mark && k <= mark + KEPT_AROUND_THE_MARK;
    if (!matters[k] && !is_near_an_end && !is_near_the_mark) {
      skipped++;
      continue;
    }
    if (skipped) json_array_append_new(trace, json_pack("{sI}", "skipped", skipped));
    json_t *entry = add_step(n, side, trace, steps.items[k].traced, skipped);
    skipped = 0;
    bool is_undefined = ub && ub->inst && k + 1 == steps.count;
    if (is_undefined) json_set_text(entry, "value", "UB");
    if (k == mark || (is_undefined && k == seen)) json_object_set_new(entry, "differs", json_true());
    if (!matters[k]) json_object_set_new(entry, "aside", json_true());
  }
  return json_pack("{so so so}", "header", json_from_bytes(words_listing(n, run->exec.function)->header), "trace",
                   trace, "result", json_from_bytes(witness_of_ending(n, side)));
}
