/* Where the steps of a function come from. chain.c links them to the two ends. */
#include <string.h>

#include "support/clock.h"
#include "support/hash.h"
#include "validator/pipeline/chain.h"

/* Whether the passes make the same functions of a part of the module as they did of the whole. */
static bool repeats_the_target(Inquiry *inquiry, const IrPassRun *part) {
  IrModule *made = optimizer_run(inquiry->arena, inquiry->batch->options, part).module;
  if (!made) return false;
  uint32_t count;
  const IrHandle *functions = ir_module_functions(made, &count);
  bool repeats = true;
  for (uint32_t i = 0; i < count && repeats; i++) {
    const IrHandle *twin = ir_module_find(inquiry->ends.target, functions[i].name);
    repeats = twin && ir_same_code(functions[i], *twin);
  }
  ir_module_free(made);
  return repeats;
}

/* The job's run on the function's group alone, if that serves. All functions of a group choose alike, so a callee and
 * its callers see the same modules between the passes, as a proof for the calls that are made needs. */
static IrPassRun run_for(Inquiry *inquiry, Arena *arena, const char *function) {
  const IrHandle *source = ir_module_find(inquiry->ends.source, function);
  IrPassRun part = inquiry->job->run;
  part.input.data = source ? ir_extract_group(arena, *source) : NULL;
  part.input.size = part.input.data ? strlen(part.input.data) : 0;
  return part.input.data && repeats_the_target(inquiry, &part) ? part : inquiry->job->run;
}

static void trace_module(Inquiry *inquiry) {
  Batch *batch = inquiry->batch;
  PipelineJob *job = inquiry->job;
  if (batch->options->func.count == 1 && batch->items.count == 1)
    job->run = run_for(inquiry, &batch->arena, batch->items.items[0].name);
  IrTrace trace = ir_trace_passes(&batch->arena, &job->run, NULL);
  VEC_PUSH(&batch->arena, &batch->modules, trace.context);
  job->traced = true;
  job->steps = trace.steps;
  VEC_EACH (step, &job->steps) {
    uint64_t hash = hash_text(step->function);
    IrSteps *list = map_get_pointer(&job->steps_by_name, hash);
    if (!list) map_put_pointer(&batch->arena, &job->steps_by_name, hash, list = ARENA_NEW(&batch->arena, IrSteps));
    VEC_PUSH(&batch->arena, list, *step);
  }
}

static IrSteps from_own_passes(Inquiry *inquiry, const char *function) {
  if (!inquiry->job->traced) trace_module(inquiry);
  const IrSteps *list = map_get_pointer(&inquiry->job->steps_by_name, hash_text(function));
  IrSteps steps = {0};
  for (uint32_t i = 0; list && i < list->count; i++)
    if (strcmp(list->items[i].function, function) == 0) VEC_PUSH(inquiry->arena, &steps, list->items[i]);
  return steps;
}

/* opt prints all of its module around each pass. With the whole file for each function, that would be quadratic. */
static IrSteps from_dumps(Inquiry *inquiry, const char *function) {
  PipelineJob *job = inquiry->job;
  const Options *options = inquiry->batch->options;
  if (!job->opt_pass_names) job->opt_pass_names = opt_pass_names(&inquiry->batch->arena, options, &job->run);
  IrPassRun run = run_for(inquiry, inquiry->arena, function);
  return opt_trace(inquiry->arena, options, &run, job->opt_pass_names, function);
}

IrSteps inquiry_steps(Inquiry *inquiry, const char *function) {
  double start = clock_now();
  IrSteps steps = inquiry->batch->options->opt ? from_dumps(inquiry, function) : from_own_passes(inquiry, function);
  inquiry->deadline += clock_now() - start; /* the passes' time is not the check's */
  return steps;
}
