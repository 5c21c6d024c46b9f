#include "validator/pipeline/job.h"

#include <inttypes.h>
#include <string.h>

#include "ir/llvm/whole.h"
#include "support/stamp.h"
#include "support/text.h"
#include "support/util.h"
#include "validator/pipeline/run_line.h"
#include "validator/work/symbols.h"

static void announce(void *context, const char *pass) {
  const PipelineJob *job = context;
  outlet_step(job->outlet, pass, job->pass_seconds);
}

static bool is_single_pass(const char *passes) {
  return !strchr(passes, ',') && !strstr(passes, "<O") && !strstr(passes, "wrapper");
}

static uint64_t add_setting(uint64_t hash, const char *text) { return hash_add(hash, text ? hash_text(text) : 0); }

/* The module, the pipeline, and the user's opt with the files that its arguments name, such as a plugin. */
static uint64_t hash_of_run(const Options *options, const IrPassRun *run) {
  const IrPipeline *pipeline = &run->pipeline;
  const char *const settings[] = {run->input.triple, run->input.layout, pipeline->alias_analyses, pipeline->cpu,
                                  pipeline->features};
  uint64_t hash = hash_bytes(0, run->input.data, run->input.size);
  for (size_t i = 0; i < COUNT_OF(settings); i++)
    hash = add_setting(hash, settings[i]);
  for (uint32_t i = 0; i < pipeline->flag_count; i++)
    hash = add_setting(hash, pipeline->flags[i]);
  if (options->opt) hash = hash_add(hash, file_stamp(options->opt));
  VEC_EACH (argument, &options->opt_arg)
    hash = hash_add(hash, file_stamp(strchr(*argument, '=') ? strchr(*argument, '=') + 1 : *argument));
  return hash;
}

/* A finding about the two ends holds whoever made them. The steps between them depend on all of the run, and nothing
 * tells us that the user's opt would take the same steps again, unless there is just one and its output is the same. */
static void set_salts(Batch *batch, PipelineJob *job, uint64_t output_hash) {
  const Options *options = batch->options;
  job->salt = arena_printf(&batch->arena, "%s %d", job->run.pipeline.passes, job->interprocedural);
  if (options->opt && !job->single) return;
  uint64_t hash = hash_add(hash_of_run(options, &job->run), output_hash);
  job->steps_salt = arena_printf(&batch->arena, "%s steps %016" PRIx64, job->salt, hash);
}

static void add_item(Batch *batch, PipelineJob *job, const IrHandle *source, const IrHandle *target) {
  Item item = {.name = (source ? source : target)->name, .check = job_check_function, .data = job};
  if (!batch_wants(batch, item.name)) return;
  if (source) item.source = *source;
  if (target) item.target = *target;
  if (source && target) {
    item.salt = job->salt;
    item.steps_salt = job->steps_salt;
  }
  if (source && target && ir_identical(*source, *target)) item.check = NULL;
  VEC_PUSH(&batch->arena, &batch->items, item);
}

/* A function that only one end has is checked too, for the steps that it lives through: it may have been miscompiled
 * and then inlined. */
static void add_items(Batch *batch, PipelineJob *job) {
  uint32_t count;
  const IrHandle *functions = ir_module_functions(job->source, &count);
  for (uint32_t i = 0; i < count; i++) {
    const IrHandle *twin = ir_module_find(job->target, functions[i].name);
    if (twin || (!job->single && !ir_is_required(functions[i]))) add_item(batch, job, &functions[i], twin);
  }
  functions = ir_module_functions(job->target, &count);
  for (uint32_t i = 0; i < count && !job->single; i++)
    if (!ir_module_find(job->source, functions[i].name)) add_item(batch, job, NULL, &functions[i]);
  batch_add_symbol_violations(batch, job->source, job->target, strstr(job->run.pipeline.passes, "internalize"));
}

static IrModule *keep(Batch *batch, IrModule *module) {
  if (module) VEC_PUSH(&batch->arena, &batch->modules, module);
  return module;
}

static const char *open_parsed(Batch *batch, Outlet *outlet, IrInput input, IrPipeline pipeline, IrModule *source) {
  Arena *arena = &batch->arena;
  PipelineJob *job = ARENA_NEW(arena, PipelineJob);
  *job = (PipelineJob){.run = {input, pipeline, job, announce},
                       .source = source,
                       .single = is_single_pass(pipeline.passes),
                       .outlet = outlet,
                       .pass_seconds = batch->options->timeout + TOOL_SECONDS};
  job->tolerates_departures = !batch->options->strict && (!job->single || batch->options->compiles);
  Optimized optimized = optimizer_run(arena, batch->options, &job->run);
  announce(job, NULL);
  if (optimized.lost) {
    outlet_send(outlet, (Finding){.result = {.verdict = VERDICT_UNKNOWN, .reason = optimized.error},
                                  .pass = optimized.pass,
                                  .crashed = optimized.crashed});
    return NULL;
  }
  if (!optimized.module) return arena_printf(arena, "%s: %s", input.name, optimized.error);
  job->target = keep(batch, optimized.module);
  job->interprocedural = optimized.interprocedural;
  set_salts(batch, job, optimized.output_hash);
  add_items(batch, job);
  return NULL;
}

const char *job_open(Batch *batch, Outlet *outlet, IrInput input, IrPipeline pipeline) {
  const char *error = NULL;
  IrModule *source = keep(batch, ir_input_parse(&batch->arena, &input, &error));
  return source ? open_parsed(batch, outlet, input, pipeline, source) : error;
}

const char *job_open_file(Batch *batch, Outlet *outlet) {
  return job_open(batch, outlet, *(IrInput *)batch->unit->data,
                  (IrPipeline){.passes = optimizer_pipeline(batch->options)});
}

const char *job_open_in_sweep(Batch *batch, Outlet *outlet) {
  Arena *arena = &batch->arena;
  const char *error = NULL;
  IrInput input;
  if (!ir_input_read(arena, batch->unit->file, &input, &error)) return error;
  RunLine line = {.pipeline = {.passes = optimizer_pipeline(batch->options)}};
  if (batch->options->run_lines) line = run_line_find(arena, input.data);
  if (line.refusal) {
    const char *construct = arena_printf(arena, "RUN line with %s", line.refusal);
    const char *reason = arena_printf(arena, "refused the %s", construct);
    outlet_send(outlet,
                (Finding){.result = {.verdict = VERDICT_UNSUPPORTED, .reason = reason, .construct = construct}});
    return NULL;
  }
  /* Among LLVM's tests, those for other tools may well be invalid on purpose. */
  if (!line.pipeline.passes && strstr(input.data, "RUN:") && !strstr(input.data, "@tgt")) return NULL;
  input.triple = line.triple;
  input.layout = line.layout;
  IrModule *source = keep(batch, ir_input_parse(arena, &input, &error));
  if (!source) return error;
  if (!batch->options->run_lines || !line.pipeline.passes) batch_match_by_suffix(batch, source);
  if (batch->items.count || !line.pipeline.passes) return NULL;
  batch->notes.count = 0;
  return open_parsed(batch, outlet, input, line.pipeline, source);
}

bool job_try_pipeline(const Options *options) {
  const char *passes = optimizer_pipeline(options);
  if (!passes) return true;
  IrPassRun run = {.input = ir_input_text("", "source_filename = \"\"\n"), .pipeline = {.passes = passes}};
  Optimized optimized = optimizer_run(options->arena, options, &run);
  ir_module_free(optimized.module);
  if (!optimized.module && !optimized.lost) complain("%s", optimized.error);
  return optimized.module || optimized.lost;
}
