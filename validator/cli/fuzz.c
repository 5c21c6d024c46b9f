/* irvalidate fuzz TEST.ll... */
#include "validator/cli/fuzz.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/clock.h"
#include "support/text.h"
#include "validator/cli/check.h"
#include "validator/cli/options.h"
#include "validator/pipeline/job.h"
#include "validator/pipeline/run_units.h"
#include "validator/sweep/corpus.h"

static bool choose_seed(const char *given, uint64_t *seed) {
  *seed = arc4random();
  if (!given || parse_number(given, INT64_MAX, seed)) return true;
  complain("--seed takes a whole number, not '%s'", given);
  return false;
}

static bool add_folder(const Options *options, const char *folder, Units *files) {
  Options walking = *options;
  walking.operands = (Texts){&folder, 1, 1};
  Corpus corpus;
  if (!corpus_find(&walking, (Shard){0}, job_open_pair_or_file, &corpus)) return false;
  VEC_EACH (unit, &corpus.units)
    VEC_PUSH(options->arena, files, (Unit){.file = unit->file, .open = job_open_pair_or_file});
  return true;
}

/* It may be a pipe, so it is read once: here, or with its RUN lines. */
static bool add_file(const Options *options, const char *path, Units *files) {
  Unit unit = {.file = path, .open = job_open_pair_or_file};
  const char *error = NULL;
  if (!options->run_lines) {
    unit.data = ARENA_NEW(options->arena, IrInput);
    ir_input_read(options->arena, path, unit.data, &error);
  } else if (strcmp(path, "-") != 0 && access(path, R_OK) != 0) {
    error = arena_printf(options->arena, "%s: %s", path, strerror(errno));
  }
  if (error) check_print_error(error);
  VEC_PUSH(options->arena, files, unit);
  return !error;
}

static bool find_tests(const Options *options, Units *tests) {
  Units files = {0};
  VEC_EACH (path, &options->operands) {
    struct stat status;
    bool is_folder = stat(*path, &status) == 0 && S_ISDIR(status.st_mode);
    if (!(is_folder ? add_folder : add_file)(options, *path, &files)) return false;
  }
  *tests = options->run_lines ? run_units_expand(options, files, &(RunLineCounts){0}) : files;
  return true;
}

bool fuzz_open(FuzzCommand *command, Options *options) {
  *command = (FuzzCommand){.options = options};
  if (!optimizer_pipeline(options)) options->run_lines = true;
  uint64_t seed = 0;
  Units tests;
  if (!choose_seed(options->seed, &seed) || !optimizer_prepare(options) || !options_prepare_checks(options) ||
      !find_tests(options, &tests) || !campaign_prepare(&command->campaign, options, tests, seed))
    return false;
  if (options->junit && !junit_open(&command->junit, options->junit)) return false;
  command->failures = json_array();
  complain("seed %" PRIu64, seed);
  return true;
}

void fuzz_add_failure(FuzzCommand *command, json_t *failure) {
  const Options *options = command->options;
  if (!options->no_db && !command->recorder.store)
    recorder_open(&command->recorder, options, recorder_describe_run(options, "fuzz"));
  recorder_add(&command->recorder, failure);
  tally_add(&command->tally, failure);
  recorder_flush(&command->recorder, &command->tally);
  json_array_append(command->failures, failure);
  if (options->junit) junit_add(&command->junit, failure);
  if (options->json) record_print_json(stdout, failure);
}

Status fuzz_close(FuzzCommand *command, bool has_worked) {
  recorder_finish(&command->recorder, &command->tally);
  if (recorder_error(&command->recorder))
    complain("warning: the failures were not stored: %s", recorder_error(&command->recorder));
  recorder_close(&command->recorder);
  bool has_failures = json_array_size(command->failures);
  json_decref(command->failures);
  if (command->options->junit && !junit_close(&command->junit)) return STATUS_ERROR;
  if (has_failures) return STATUS_INCORRECT;
  if (!has_worked) complain("nothing to compare: no function went through the passes");
  return has_worked ? STATUS_CORRECT : STATUS_ERROR;
}

static void on_failure(void *context, json_t *failure) {
  FuzzCommand *command = context;
  fuzz_add_failure(command, failure);
  if (command->options->json) return;
  Terminal terminal = terminal_new(stdout);
  terminal_verdict(terminal, failure, true);
  if (command->options->quiet) return;
  if (record_verdict(failure) == VERDICT_INCORRECT)
    terminal_failure(terminal, failure, command->options->verbose);
  else
    text_print_lines(stdout, json_text(failure, "source_ir"));
}

Status command_fuzz(Options *options) {
  FuzzCommand command;
  if (!fuzz_open(&command, options)) return STATUS_ERROR;
  Campaign *campaign = &command.campaign;
  bool has_ended = campaign_run(campaign, (CampaignListener){&command, on_failure});
  FILE *out = options->json ? stderr : stdout;
  size_t count = json_array_size(command.failures);
  campaign_print_counts(out, campaign);
  fprintf(out, "\n%zu distinct failure%s in %.1f s, with --seed=%" PRIu64 "\n", count, count == 1 ? "" : "s",
          clock_wall() - campaign->started, campaign->seed);
  Status status = fuzz_close(&command, board_counts(campaign->board)->mutants);
  return has_ended ? status : STATUS_ERROR;
}
