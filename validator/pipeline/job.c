#include "validator/pipeline/job.h"

#include <inttypes.h>
#include <string.h>

#include "ir/llvm/whole.h"
#include "support/stamp.h"
#include "support/text.h"
#include "support/util.h"
#include "validator/pipeline/opt_command.h"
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
  const char *const settings[] = {run->input.triple, run->input.layout, pipeline->alias_analyses};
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

static bool sets_attributes(const Options *options, const IrPipeline *pipeline) {
  for (uint32_t i = 0; i < pipeline->flag_count; i++)
    if (opt_option_sets_attributes(pipeline->flags[i])) return true;
  VEC_EACH (argument, &options->opt_arg)
    if (opt_option_sets_attributes(*argument)) return true;
  return false;
}

/* opt writes options such as -mattr into each function as it reads the module. The source is what the passes get. */
static void apply_attributes_to_source(Batch *batch, PipelineJob *job) {
  if (!sets_attributes(batch->options, &job->run.pipeline)) return;
  IrPassRun reading = job->run;
  reading.pipeline.passes = "verify";
  IrModule *source = keep(batch, optimizer_run(&batch->arena, batch->options, &reading).module);
  if (source) job->source = source;
}

static bool have_identical_functions(IrModule *a, IrModule *b) {
  uint32_t count, count_of_b;
  const IrHandle *functions = ir_module_functions(a, &count);
  ir_module_functions(b, &count_of_b);
  for (uint32_t i = 0; i < count; i++) {
    const IrHandle *twin = ir_module_find(b, functions[i].name);
    if (!twin || !ir_identical(functions[i], *twin)) return false;
  }
  return count == count_of_b;
}

/* The target has been read from a file, and reading resets the attributes of intrinsics. So ours is read too. */
static bool repeats_the_target(const Options *options, const PipelineJob *job, const IrPassRun *run) {
  Arena arena = {0};
  IrModule *made = optimizer_run(&arena, options, run).module;
  IrInput text = ir_input_text("", made ? ir_module_text(&arena, made) : "");
  ir_module_free(made);
  IrModule *read = ir_input_parse(&arena, &text, &(const char *){NULL});
  bool repeats = read && have_identical_functions(read, job->target);
  ir_module_free(read);
  arena_free(&arena);
  return repeats;
}

/* The target is always clang's. Steps are much cheaper to follow in this process than in clang's dumps, so they come
 * from here if our passes make the same functions. clang's list of passes lacks the inliner's thresholds, and the
 * pipeline's name lacks what the flags changed, so both are tried. */
static void prefer_own_passes(Batch *batch, PipelineJob *job) {
  Options *options = arena_copy(&batch->arena, batch->options, sizeof(Options));
  options->opt = NULL;
  options->clang_command = NULL;
  IrPassRun run = job->run;
  bool repeats = run.pipeline.expansion && repeats_the_target(options, job, &run);
  if (!repeats) run.pipeline.expansion = NULL;
  if (!repeats && !repeats_the_target(options, job, &run)) return;
  job->run = run;
  batch->options = options;
}

const char *job_open_parsed(Batch *batch, Outlet *outlet, IrInput input, IrPipeline pipeline, IrModule *source) {
  Arena *arena = &batch->arena;
  PipelineJob *job = ARENA_NEW(arena, PipelineJob);
  *job = (PipelineJob){.run = {input, pipeline, job, announce},
                       .source = source,
                       .single = is_single_pass(pipeline.passes),
                       .outlet = outlet,
                       .pass_seconds = batch->options->timeout + TOOL_SECONDS};
  job->tolerates_departures = !batch->options->strict && (!job->single || batch->options->compiles);
  batch->command = optimizer_command(arena, batch->options, &job->run);
  Optimized optimized = optimizer_run(arena, batch->options, &job->run);
  announce(job, NULL);
  if (optimized.lost) {
    outlet_send(outlet, (Finding){.result = {.verdict = VERDICT_UNKNOWN, .reason = optimized.error},
                                  .pass = optimized.pass,
                                  .crashed = optimized.crashed});
    return NULL;
  }
  if (!optimized.module) return optimized.error;
  job->target = keep(batch, optimized.module);
  if (batch->options->clang_command)
    prefer_own_passes(batch, job);
  else
    apply_attributes_to_source(batch, job);
  announce(job, NULL);
  job->interprocedural = optimized.interprocedural;
  set_salts(batch, job, optimized.output_hash);
  add_items(batch, job);
  return NULL;
}

static const char *with_name(Batch *batch, const IrInput *input, const char *error) {
  return error ? arena_printf(&batch->arena, "%s: %s", input->name, error) : NULL;
}

const char *job_open(Batch *batch, Outlet *outlet, IrInput input, IrPipeline pipeline) {
  const char *error = NULL;
  IrModule *source = batch_parse(batch, &input, &error);
  return source ? with_name(batch, &input, job_open_parsed(batch, outlet, input, pipeline, source)) : error;
}

const char *job_open_file(Batch *batch, Outlet *outlet) {
  return job_open(batch, outlet, *(IrInput *)batch->unit->data,
                  (IrPipeline){.passes = optimizer_pipeline(batch->options)});
}

const char *job_open_pair_or_file(Batch *batch, Outlet *outlet) {
  const char *error = NULL;
  IrInput input;
  if (batch->unit->data)
    input = *(const IrInput *)batch->unit->data;
  else if (!ir_input_read(&batch->arena, batch->unit->file, &input, &error))
    return error;
  IrModule *source = batch_parse(batch, &input, &error);
  if (!source) return error;
  batch_match_by_suffix(batch, source);
  if (batch->items.count) return NULL;
  batch->notes.count = 0;
  IrPipeline pipeline = {.passes = optimizer_pipeline(batch->options)};
  return with_name(batch, &input, job_open_parsed(batch, outlet, input, pipeline, source));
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
