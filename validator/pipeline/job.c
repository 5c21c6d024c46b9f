#include "validator/pipeline/job.h"

#include <inttypes.h>
#include <string.h>

#include "ir/llvm/relation/relation.h"
#include "ir/llvm/version.h"
#include "ir/llvm/whole.h"
#include "support/stamp.h"
#include "support/text.h"
#include "support/util.h"
#include "validator/pipeline/clang.h"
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

// clang-format off
static const char *const lowering_passes[] = {
    /* These finish what the front end began: they rewrite exports, or use what they know of a run-time library. */
    "lowertypetests", "simplify-type-tests", "cross-dso-cfi", "wholeprogramdevirt", "hipstdpar", "lower-ifunc",
    "lower-global-dtors", "lower-emutls", "expand-variadics", "rewrite-statepoints-for-gc", "lower-allow-check",
    /* These add calls or checks. */
    "safe-stack", "stack-protector", "ee-instrument", "place-safepoints", "jmc-instrumenter",
    /* These are for machines that have no threads, or no exceptions. */
    "lower-atomic", "lower-invoke",
    /* These access more than an object, as far as the page or the word goes. */
    "loop-idiom-vectorize", "atomic-expand",
    /* These rename or remove what they are told to. */
    "metarenamer", "name-anon-globals", "extract-blocks", "embed-bitcode"};
// clang-format on

/* A pass of the pipeline that changes the program on purpose, or NULL. */
static const char *lowering_pass(const PipelineJob *job) {
  const char *passes = job->run.pipeline.passes;
  for (size_t i = 0; i < COUNT_OF(lowering_passes); i++)
    if (strstr(passes, lowering_passes[i])) return lowering_passes[i];
  for (uint32_t i = 0; i < job->run.pipeline.flag_count; i++)
    if (strstr(job->run.pipeline.flags[i], "adce-remove-loops")) return "adce";
  if ((strstr(passes, "coro-") || strstr(passes, "<O")) && ir_has_coroutines(job->source)) return "coro";
  bool may_run_openmp =
      strstr(passes, "openmp-opt") || (strstr(passes, "<O") && ir_has_module_flag(job->source, "openmp-device"));
  return may_run_openmp && ir_has_module_flag(job->source, "openmp") ? "openmp-opt" : NULL;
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
  /* Its steps still count if an internal symbol that it names may have been fitted to it. */
  if (source && target && ir_identical(*source, *target) &&
      (job->single || !ir_internal_symbols_of(&batch->arena, *source, job->target).count))
    item.check = NULL;
  VEC_PUSH(&batch->arena, &batch->items, item);
}

/* A function that only one end has is checked too, for the steps that it lives through: it may have been miscompiled
 * and then inlined. */
static void add_items(Batch *batch, PipelineJob *job) {
  batch->lowering_pass = lowering_pass(job);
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
  IrPassRun reading = job->run;
  reading.pipeline.passes = "verify";
  IrModule *source = keep(batch, optimizer_run(&batch->arena, batch->options, &reading).module);
  if (source) job->source = source;
}

/* Passes are held to the rules of their own LLVM, whichever clang made their input. */
static void use_rules_of_the_passes(Batch *batch, const IrModule *source) {
  const Options *given = batch->options;
  if (given->check.langref || given->clang_command || ir_langref_of(source) == ir_llvm_major()) return;
  Options *options = arena_copy(&batch->arena, given, sizeof(Options));
  options->check.langref = ir_llvm_major();
  batch->options = options;
}

const char *job_open_parsed(Batch *batch, Outlet *outlet, IrInput input, IrPipeline pipeline, IrModule *source) {
  Arena *arena = &batch->arena;
  use_rules_of_the_passes(batch, source);
  PipelineJob *job = ARENA_NEW(arena, PipelineJob);
  *job = (PipelineJob){.run = {input, pipeline, job, announce},
                       .source = source,
                       .single = is_single_pass(pipeline.passes),
                       .outlet = outlet,
                       .pass_seconds = optimizer_seconds(batch->options)};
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
  if (!batch->options->clang_command && sets_attributes(batch->options, &pipeline))
    apply_attributes_to_source(batch, job);
  else
    job_prefer_own_passes(batch, job);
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
