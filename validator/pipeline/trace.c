/* Where the steps of a function come from. chain.c links them to the two ends. */
#include <string.h>

#include "support/clock.h"
#include "support/hash.h"
#include "validator/pipeline/chain.h"

static void trace_module(Batch *batch, PipelineJob *job) {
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
  if (!inquiry->job->traced) trace_module(inquiry->batch, inquiry->job);
  const IrSteps *list = map_get_pointer(&inquiry->job->steps_by_name, hash_text(function));
  IrSteps steps = {0};
  for (uint32_t i = 0; list && i < list->count; i++)
    if (strcmp(list->items[i].function, function) == 0) VEC_PUSH(inquiry->arena, &steps, list->items[i]);
  return steps;
}

/* Whether opt makes the same functions of a part of the module as it did of the whole. */
static bool repeats_the_target(Inquiry *inquiry, const IrPassRun *part) {
  IrModule *made = opt_run(inquiry->arena, inquiry->batch->options, part).module;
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

/* opt prints all of its module around each pass, and that for each function would be quadratic. So it gets only the
 * function's group, if that serves. All functions of a group choose alike, so a callee and its callers see the same
 * modules between the passes, as a proof for the calls that are made needs. */
static IrSteps from_dumps(Inquiry *inquiry, const char *function) {
  PipelineJob *job = inquiry->job;
  const Options *options = inquiry->batch->options;
  if (!job->opt_pass_names) job->opt_pass_names = opt_pass_names(&inquiry->batch->arena, options, &job->run);
  const IrHandle *source = ir_module_find(inquiry->ends.source, function);
  IrPassRun part = job->run;
  part.input.data = source ? ir_extract_group(inquiry->arena, *source) : NULL;
  part.input.size = part.input.data ? strlen(part.input.data) : 0;
  bool serves = part.input.data && repeats_the_target(inquiry, &part);
  return opt_trace(inquiry->arena, options, serves ? &part : &job->run, job->opt_pass_names, function);
}

IrSteps inquiry_steps(Inquiry *inquiry, const char *function) {
  double start = clock_now();
  IrSteps steps = inquiry->batch->options->opt ? from_dumps(inquiry, function) : from_own_passes(inquiry, function);
  inquiry->deadline += clock_now() - start; /* the passes' time is not the check's */
  return steps;
}
