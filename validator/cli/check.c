/* The plain check: irvalidate BEFORE [AFTER]. */
#include "validator/cli/check.h"

#include <string.h>

#include "support/text.h"
#include "validator/cli/about.h"
#include "validator/cli/options.h"
#include "validator/pipeline/job.h"
#include "validator/pipeline/run_units.h"
#include "validator/sweep/recorder.h"
#include "validator/work/schedule.h"

typedef struct {
  Reporter reporter;
  Recorder recorder;
  bool *func_met; /* for each --func */
  bool unreadable;
  RunLineCounts *run_lines; /* or NULL */
} CheckCommand;

/* Most checks find nothing, and those leave no file behind unless a store was named. */
static void store(CheckCommand *check, json_t *record) {
  const Options *options = check->reporter.options;
  if (options->no_db || (!options->db && record_verdict(record) != VERDICT_INCORRECT)) return;
  if (!check->recorder.store) recorder_open(&check->recorder, options, recorder_describe_run(options, "check"));
  recorder_add(&check->recorder, record);
}

void check_print_error(const char *error) {
  fflush(stdout);
  text_print_lines(stderr, error);
  fputc('\n', stderr);
}

static void on_record(void *context, json_t *record) {
  CheckCommand *check = context;
  if (check->run_lines) run_units_count(check->reporter.options->arena, check->run_lines, record);
  if (json_flag(record, "error")) {
    check_print_error(json_text(record, "reason"));
    check->unreadable = true;
    return;
  }
  const Texts *names = &check->reporter.options->func;
  for (uint32_t i = 0; i < names->count; i++)
    check->func_met[i] |= func_names(names->items[i], json_text(record, "function"));
  store(check, record);
  reporter_add(&check->reporter, record);
}

static void on_compared(void *context, const Unit *unit) {
  CheckCommand *check = context;
  /* Without --db only failures are stored, so a symbol that has no result need not be in order. */
  if (check->reporter.options->db) recorder_add_compared(&check->recorder, unit->file, unit->target_file);
}

static bool on_tick(void *context, uint32_t units_done, bool last) {
  (void)units_done, (void)last;
  CheckCommand *check = context;
  recorder_flush(&check->recorder, &check->reporter.tally);
  return fflush(stdout) == 0;
}

static void explain_nothing(const Options *options, const Unit *unit) {
  if (options->func.count) return;
  if (unit->open != unit_open_pair)
    complain("nothing to compare: %s defines no function", unit->file);
  else if (unit->target_file)
    complain("nothing to compare: %s and %s define no function of the same name", unit->file, unit->target_file);
  else
    complain("nothing to compare: %s does not define @src and @tgt; name a second file, or --passes", unit->file);
}

static Status run_units(const Options *options, const Unit *units, uint32_t count, bool open_here, const Style *style,
                        RunLineCounts *run_lines) {
  CheckCommand check = {.func_met = ARENA_ARRAY(options->arena, bool, options->func.count), .run_lines = run_lines};
  bool many_files = run_lines ? options->operands.count > 1 : count > 1;
  if (!reporter_open(&check.reporter, options, style, many_files)) return STATUS_ERROR;
  Observer observer = {
      .context = &check, .record = on_record, .tick = on_tick, .compared = on_compared, .shares_ir = true};
  bool finished = schedule(options, units, count, open_here, &observer);
  if (finished) recorder_finish(&check.recorder, &check.reporter.tally);
  if (recorder_error(&check.recorder))
    complain("warning: the results were not stored: %s", recorder_error(&check.recorder));
  recorder_close(&check.recorder);
  Status status = reporter_close(&check.reporter);
  if (run_lines) run_units_print_counts(run_lines);
  if (!finished || check.unreadable) return STATUS_ERROR;
  for (uint32_t i = 0; i < options->func.count; i++) {
    if (check.func_met[i]) continue;
    complain("--func=%s: no such function to compare", options->func.items[i]);
    if (status == STATUS_CORRECT && !style) status = STATUS_UNDECIDED;
  }
  if (check.reporter.tally.total || style) return status;
  if (run_lines)
    complain("nothing to compare: no RUN line runs a pass on a function");
  else if (count)
    explain_nothing(options, units);
  return STATUS_ERROR;
}

Status check_units(const Options *options, const Unit *units, uint32_t count, bool open_here, const Style *style) {
  return run_units(options, units, count, open_here, style, NULL);
}

static Status check_run_lines(Options *options) {
  if (!optimizer_prepare(options) || !options_prepare_checks(options)) return STATUS_ERROR;
  Units files = {0};
  VEC_EACH (file, &options->operands)
    VEC_PUSH(options->arena, &files, (Unit){.file = *file, .open = job_open_pair_or_file});
  RunLineCounts counts = {0};
  Units units = run_units_expand(options, files, &counts);
  return run_units(options, units.items, units.count, false, NULL, &counts);
}

static bool prepare_pipeline(Options *options, Unit *unit) {
  if (options->operands.count > 1) {
    complain("a pipeline takes one file; 'sweep --passes' takes many");
    return false;
  }
  if (!optimizer_prepare(options) || !options_prepare_checks(options)) return false;
  const char *error = NULL;
  *unit = (Unit){.file = options->operands.items[0], .open = job_open_file, .data = ARENA_NEW(options->arena, IrInput)};
  if (!ir_input_read(options->arena, unit->file, unit->data, &error)) check_print_error(error);
  return !error;
}

bool check_prepare_files(Options *options, Unit *unit) {
  if (optimizer_pipeline(options)) return prepare_pipeline(options, unit);
  if (options->opt || options->opt_arg.count) {
    complain("--opt needs a pipeline, such as --passes=instcombine or -O2");
    return false;
  }
  const Texts *files = &options->operands;
  *unit = (Unit){files->items[0], files->count > 1 ? files->items[1] : NULL, .open = unit_open_pair};
  if (unit->target_file && strcmp(unit->file, "-") == 0 && strcmp(unit->target_file, "-") == 0) {
    complain("only one of the two files can be standard input");
    return false;
  }
  return options_prepare_checks(options);
}

Status command_check(Options *options) {
  if (options->run_lines) return check_run_lines(options);
  if (options->operands.count > 2) return about_wrong_call(options->command);
  Unit unit;
  if (!check_prepare_files(options, &unit)) return STATUS_ERROR;
  return check_units(options, &unit, 1, unit.open == unit_open_pair, NULL);
}
