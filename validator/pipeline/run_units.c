#include "validator/pipeline/run_units.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/affix.h"
#include "support/hash.h"
#include "support/text.h"
#include "validator/pipeline/job.h"
#include "validator/pipeline/run_line.h"
#include "validator/work/record.h"

typedef struct {
  const IrInput *test; /* NULL if the file can be read again, so that a sweep need not hold them all */
  uint32_t stage;
} RunUnit;

const char *run_unit_skip(Batch *batch, Outlet *outlet, const char *obstacle) {
  Arena *arena = &batch->arena;
  int length = (int)strcspn(obstacle, "\n");
  Result result = {.verdict = VERDICT_UNSUPPORTED,
                   .reason = arena_printf(arena, "skipped: %.*s", length, obstacle),
                   .construct = arena_printf(arena, "RUN line: %.*s", length, obstacle)};
  outlet_send(outlet, (Finding){.result = result});
  return NULL;
}

static const char *read_test(Batch *batch, const Unit *unit, IrInput *test) {
  const RunUnit *data = unit->data;
  const char *error = NULL;
  if (data->test)
    *test = *data->test;
  else
    ir_input_read(&batch->arena, unit->file, test, &error);
  return error;
}

static IrInput for_stage(IrInput input, const RunStage *stage) {
  input.triple = stage->command.triple;
  input.layout = stage->command.layout;
  return input;
}

/* Takes the test through the stages before this one. False if one of them fails; its own unit says how. */
static bool run_feeders(Batch *batch, Outlet *outlet, const RunStage *stage, IrInput *input) {
  Arena *arena = &batch->arena;
  VEC(const RunStage *) feeders = {0};
  for (const RunStage *feeder = stage->feeder; feeder; feeder = feeder->feeder)
    VEC_PUSH(arena, &feeders, feeder);
  while (feeders.count) {
    const RunStage *feeder = VEC_POP(&feeders);
    outlet_step(outlet, NULL, optimizer_seconds(batch->options));
    IrPassRun run = {.input = for_stage(*input, feeder), .pipeline = feeder->command.pipeline};
    Optimized optimized = optimizer_run(arena, batch->options, &run);
    if (!optimized.module) return false;
    *input = ir_input_text(input->name, optimized.text ? optimized.text : ir_module_text(arena, optimized.module));
    ir_module_free(optimized.module);
  }
  return true;
}

/* Many tests run passes that print, such as print<loops>. A worker's own results go through its channel. */
static void silence_passes(const Options *options) {
  int nowhere = options->no_fork ? -1 : open("/dev/null", O_WRONLY | O_CLOEXEC);
  if (nowhere < 0) return;
  dup2(nowhere, STDOUT_FILENO);
  dup2(nowhere, STDERR_FILENO);
  close(nowhere);
}

/* Gives the error in reading the test, or else may set `*obstacle`. */
static const char *load_stage(Batch *batch, Outlet *outlet, const Unit *unit, IrPassRun *run, const char **obstacle) {
  const RunUnit *data = unit->data;
  const char *error = read_test(batch, unit, &run->input);
  if (error) return error;
  RunLines lines = run_lines_read(&batch->arena, run->input.data);
  if (data->stage >= lines.stages.count) return "the file changed while it was being checked";
  const RunStage *stage = lines.stages.items[data->stage];
  *obstacle = stage->command.obstacle;
  if (!*obstacle && !run_feeders(batch, outlet, stage, &run->input))
    *obstacle = "its input comes from a command that fails";
  run->input = for_stage(run->input, stage);
  run->pipeline = stage->command.pipeline;
  return NULL;
}

static const char *open_stage(Batch *batch, Outlet *outlet) {
  silence_passes(batch->options);
  IrPassRun run = {0};
  const char *obstacle = NULL, *error = load_stage(batch, outlet, batch->unit, &run, &obstacle);
  if (error) return error;
  if (obstacle) return run_unit_skip(batch, outlet, obstacle);
  IrModule *source = batch_parse(batch, &run.input, &error);
  if (!source) return error;
  const char *rejection = job_open_parsed(batch, outlet, run.input, run.pipeline, source);
  return rejection ? run_unit_skip(batch, outlet, rejection) : NULL;
}

const char *run_unit_load(Batch *batch, Outlet *outlet, const Unit *unit, IrPassRun *run) {
  const char *obstacle = NULL, *error = NULL;
  if (unit->open == open_stage) {
    silence_passes(batch->options);
    error = load_stage(batch, outlet, unit, run, &obstacle);
    return error ? error : obstacle;
  }
  run->pipeline = (IrPipeline){.passes = optimizer_pipeline(batch->options)};
  if (unit->open == job_open_pair_or_file && unit->data)
    run->input = *(const IrInput *)unit->data;
  else if (!ir_input_read(&batch->arena, unit->file, &run->input, &error))
    return error;
  return run->pipeline.passes ? NULL : "it has no RUN line that runs a pass; --passes gives it one";
}

static const char *open_as_pair(Batch *batch, Outlet *outlet) {
  (void)outlet;
  IrInput input;
  const char *error = read_test(batch, batch->unit, &input);
  IrModule *module = error ? NULL : batch_parse(batch, &input, &error);
  if (module) batch_match_by_suffix(batch, module);
  return error;
}

static bool can_be_read_again(const char *path) {
  struct stat status;
  return strcmp(path, "-") != 0 && !text_starts_with(path, "/dev/") && stat(path, &status) == 0 &&
         S_ISREG(status.st_mode);
}

static void add_unit(Arena *arena, Units *units, Unit unit, RunUnit data) {
  unit.data = arena_copy(arena, &data, sizeof data);
  VEC_PUSH(arena, units, unit);
}

static void add_units(const Options *options, Arena *scratch, const char *file, Units *units, RunLineCounts *counts) {
  Arena *arena = options->arena;
  bool keeps_text = !can_be_read_again(file);
  IrInput *test = ARENA_NEW(keeps_text ? arena : scratch, IrInput);
  if (!ir_input_read(keeps_text ? arena : scratch, file, test, &(const char *){NULL})) {
    add_unit(arena, units, (Unit){.file = file, .open = open_as_pair}, (RunUnit){0}); /* which gives the error */
    return;
  }
  RunLines lines = run_lines_read(scratch, test->data);
  counts->lines += lines.count;
  counts->repeats += lines.repeats;
  counts->skipped += lines.idle.count;
  counts->files_without += !lines.count;
  VEC_EACH (idle, &lines.idle)
    complain("%s: skipped: %s (RUN line %u)", file, idle->reason, idle->line);
  RunUnit data = {.test = keeps_text ? test : NULL};
  /* Among LLVM's tests, those for other tools may well be invalid on purpose. */
  if (!lines.stages.count && (!lines.count || strstr(test->data, arena_printf(scratch, "@%s", options->tgt_fn))))
    add_unit(arena, units, (Unit){.file = file, .open = open_as_pair}, data);
  for (; data.stage < lines.stages.count; data.stage++) {
    Unit unit = {.file = file, .open = open_stage, .run_line = lines.stages.items[data.stage]->line};
    add_unit(arena, units, unit, data);
  }
}

Units run_units_expand(const Options *options, Units units, RunLineCounts *counts) {
  Units expanded = {0};
  VEC_EACH (unit, &units) {
    Arena scratch = {0};
    if (unit->open == job_open_pair_or_file)
      add_units(options, &scratch, unit->file, &expanded, counts);
    else
      VEC_PUSH(options->arena, &expanded, *unit);
    arena_free(&scratch);
  }
  return expanded;
}

void run_units_count(Arena *arena, RunLineCounts *counts, const json_t *record) {
  bool is_skipped = record_verdict(record) == VERDICT_UNSUPPORTED || json_flag(record, "error");
  if (!is_skipped || !json_int(record, "run_line") || *json_text(record, "function")) return;
  uint64_t key = hash_add(hash_text(json_text(record, "file")), (uint64_t)json_int(record, "run_line"));
  counts->skipped += !map_get(&counts->skipped_lines, key);
  map_put(arena, &counts->skipped_lines, key, 1);
}

void run_units_print_counts(const RunLineCounts *counts) {
  fflush(stdout);
  fprintf(stderr, "%" PRIu64 " RUN line%s: %" PRIu64 " checked, %" PRIu64 " skipped", counts->lines,
          counts->lines == 1 ? "" : "s", counts->lines - counts->repeats - counts->skipped, counts->skipped);
  if (counts->repeats) fprintf(stderr, ", %" PRIu64 " the same as an earlier one", counts->repeats);
  if (counts->files_without)
    fprintf(stderr, "; %" PRIu64 " %s none", counts->files_without,
            counts->files_without == 1 ? "file has" : "files have");
  fputc('\n', stderr);
}
