#include "validator/reduce/trial.h"

#include <fcntl.h>
#include <unistd.h>

#include "ir/llvm/extract.h"
#include "validator/pipeline/job.h"
#include "validator/work/pair.h"
#include "validator/work/schedule.h"

typedef struct {
  IrText texts[SIDE_COUNT];
  IrPipeline pipeline; /* without passes for a pair */
} ReducerTrial;

static void collect(void *records, json_t *record) { json_array_append(records, record); }

json_t *trial_of_units(const Options *options, const Unit *units, uint32_t count, bool open_here) {
  Options keeping = *options;
  keeping.no_db = false; /* only a record that may be stored has its IR */
  json_t *records = json_array();
  schedule(&keeping, units, count, open_here, &(Observer){.context = records, .record = collect});
  return records;
}

/* The rest of the module is gone, and had its say when the failure was found. */
static void check_alone(Arena *arena, Batch *batch, const Item *item, Outlet *outlet) {
  Result result = pair_check(arena, batch->options, item->source, item->target, 0, batch->options->timeout);
  outlet_send(outlet, (Finding){.result = result, .source = item->source, .target = item->target});
}

static const char *open_pair(Batch *batch, Outlet *outlet) {
  (void)outlet;
  const ReducerTrial *trial = batch->unit->data;
  const IrHandle *functions[SIDE_COUNT];
  for (Side side = 0; side < SIDE_COUNT; side++) {
    const char *error = NULL;
    IrInput input = ir_input_text("the stored IR", trial->texts[side].text);
    IrModule *module = ir_input_parse(&batch->arena, &input, &error);
    if (!module) return error;
    VEC_PUSH(&batch->arena, &batch->modules, module);
    functions[side] = ir_module_find_shown(module, trial->texts[side].name);
    if (!functions[side]) return "the stored IR lacks the function";
  }
  VEC_PUSH(&batch->arena, &batch->items,
           (Item){functions[0]->name, *functions[0], *functions[1], .check = check_alone});
  return NULL;
}

static const char *open_passes(Batch *batch, Outlet *outlet) {
  const ReducerTrial *trial = batch->unit->data;
  if (!batch->options->no_fork)
    dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO); /* the passes' complaints */
  return job_open(batch, outlet, ir_input_text("", trial->texts[0].text), trial->pipeline);
}

static json_t *run(const Options *options, ReducerTrial trial) {
  Options alone = *options;
  alone.jobs = 1;
  alone.func = (Texts){&trial.texts[0].name, 1, 1};
  Unit unit = {.file = "", .open = trial.pipeline.passes ? open_passes : open_pair, .data = &trial};
  json_t *records = trial_of_units(&alone, &unit, 1, false);
  json_t *record = json_array_size(records) ? json_incref(json_array_get(records, 0)) : json_object();
  json_decref(records);
  return record;
}

json_t *trial_of_pair(const Options *options, IrText source, IrText target) {
  return run(options, (ReducerTrial){.texts = {source, target}});
}

json_t *trial_of_passes(const Options *options, IrText source, IrPipeline pipeline) {
  return run(options, (ReducerTrial){{source}, pipeline});
}
