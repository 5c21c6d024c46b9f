/* irvalidate opt --opt=PATH -- ARG... : a stand-in for opt under llvm-lit.
 * The real opt runs first, on our standard output and error, so the test sees what it always saw. The check comes
 * afterwards. Tests often pipe standard error to FileCheck too, so it prints nothing unless the test is to fail. */
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/text.h"
#include "validator/cli/options.h"
#include "validator/pipeline/job.h"
#include "validator/pipeline/opt_command.h"
#include "validator/pipeline/run_units.h"
#include "validator/sweep/recorder.h"
#include "validator/work/schedule.h"

typedef struct {
  OptCommand command;
  IrInput input;
  Recorder recorder;
  Tally tally;
  json_t *failures; /* that fail the test */
} StandIn;

static bool is_standard_input(const char *operand) {
  return !operand || strcmp(operand, "-") == 0 || strcmp(operand, "/dev/stdin") == 0;
}

static bool is_regular_file(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* After "< %s", standard input is the test's file. */
static const char *input_name(Arena *arena, const char *operand) {
  if (!is_standard_input(operand)) return operand;
  char path[PATH_MAX] = "";
  bool has_path = readlink("/proc/self/fd/0", path, sizeof path - 1) > 0 && is_regular_file(path);
  return has_path ? arena_strdup(arena, path) : "-";
}

static bool put_back_standard_input(const IrInput *input) {
  int copy = memfd_create("input", MFD_CLOEXEC);
  return copy >= 0 && pwrite(copy, input->data, input->size, 0) == (ssize_t)input->size &&
         dup2(copy, STDIN_FILENO) >= 0;
}

/* It is read before opt runs, since opt may write over it. False if opt cannot have it any more; it has said so. */
static bool read_input(Arena *arena, StandIn *s) {
  const char *operand = s->command.input, *error = NULL;
  if (!is_standard_input(operand)) {
    if (!is_regular_file(operand) || !ir_input_read(arena, operand, &s->input, &error))
      s->command.obstacle = "its input cannot be read twice";
    return true;
  }
  if (ir_input_read(arena, "-", &s->input, &error) && put_back_standard_input(&s->input)) return true;
  complain("cannot pass standard input on to opt: %s", error ? error : strerror(errno));
  return false;
}

/* Gives its exit status. If a signal ends it, that ends us too, which `not --crash` asks for. */
static int run_real_opt(Arena *arena, Words argv) {
  VEC_PUSH(arena, &argv, NULL);
  pid_t child = fork();
  if (child == 0) execv(argv.items[0], (char *const *)argv.items);
  if (child <= 0) {
    complain("cannot start %s: %s", argv.items[0], strerror(errno));
    _exit(STATUS_ERROR);
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (WIFEXITED(status)) return WEXITSTATUS(status);
  signal(WTERMSIG(status), SIG_DFL);
  raise(WTERMSIG(status));
  return STATUS_ERROR;
}

static const char *open_call(Batch *batch, Outlet *outlet) {
  const StandIn *s = batch->unit->data;
  if (s->command.obstacle) return run_unit_skip(batch, outlet, s->command.obstacle);
  IrInput input = s->input;
  input.triple = s->command.triple;
  input.layout = s->command.layout;
  return job_open(batch, outlet, input, s->command.pipeline);
}

static bool is_excused(const json_t *failure) {
  const char *status = json_text(failure, "status");
  return strcmp(status, "known") == 0 || strcmp(status, "false-alarm") == 0;
}

static void on_record(void *context, json_t *record) {
  StandIn *s = context;
  tally_add(&s->tally, record);
  recorder_add(&s->recorder, record);
  if (record_verdict(record) == VERDICT_INCORRECT && !is_excused(record))
    json_array_append_new(s->failures, json_copy(record));
}

/* Each call is a run. A proof under another pipeline must not count as the repair of a failure under this one. */
static json_t *describe_run(const Options *options, const OptCommand *command) {
  Arena *arena = options->arena;
  json_t *run = recorder_describe_run(options, "check");
  IrPassRun passes = {.input = {.triple = command->triple, .layout = command->layout}, .pipeline = command->pipeline};
  const char *line = command->obstacle ? "" : optimizer_command(arena, options, &passes);
  json_set_text(run, "question", arena_printf(arena, "%s %s", json_text(run, "question"), line));
  return run;
}

static Status check_call(Options *options, StandIn *s, const char *file) {
  if (!options_prepare_checks(options)) return STATUS_ERROR;
  s->failures = json_array();
  Unit unit = {.file = file, .open = open_call, .data = s};
  bool finished = (options->no_db || recorder_open(&s->recorder, options, describe_run(options, &s->command))) &&
                  schedule(options, &unit, 1, false, &(Observer){.context = s, .record = on_record}) &&
                  recorder_finish(&s->recorder, &s->tally);
  if (recorder_error(&s->recorder)) complain("%s", recorder_error(&s->recorder));
  recorder_close(&s->recorder);
  JSON_EACH (failure, s->failures) {
    terminal_verdict(terminal_new(stderr), failure, true);
    terminal_failure(terminal_new(stderr), failure, false);
  }
  bool has_failed = json_array_size(s->failures);
  json_decref(s->failures);
  return has_failed ? STATUS_INCORRECT : finished ? STATUS_CORRECT : STATUS_ERROR;
}

static bool is_called_rightly(const Options *options) {
  if (!options->opt)
    complain("name the real opt with --opt=PATH");
  else if (optimizer_pipeline(options))
    complain("the arguments for opt come after '--'");
  else if (!options->no_db && (!options->db || *options->db != '/'))
    complain("lit runs each test in another folder, so give --db an absolute path, or use --no-db");
  else
    return true;
  return false;
}

Status command_opt(Options *options) {
  Arena *arena = options->arena;
  if (!is_called_rightly(options) || !optimizer_prepare(options)) return STATUS_ERROR;
  if (!options->jobs) options->jobs = 1; /* lit runs a test on each core */
  Words call = {0}, argv = {0};
  VEC_PUSH(arena, &call, options->opt);
  VEC_PUSH(arena, &argv, options->opt);
  VEC_EACH (argument, &options->opt_arg)
    VEC_PUSH(arena, &argv, *argument);
  VEC_EACH (argument, &options->operands) {
    VEC_PUSH(arena, &call, *argument);
    VEC_PUSH(arena, &argv, *argument);
  }
  StandIn s = {.command = opt_command_parse(arena, call, FROM_THE_USER)};
  const char *file = input_name(arena, s.command.input);
  if (s.command.pipeline.passes && !s.command.obstacle && !read_input(arena, &s)) return STATUS_ERROR;
  int status = run_real_opt(arena, argv);
  if (status) _exit(status);
  return s.command.pipeline.passes || s.command.obstacle ? check_call(options, &s, file) : STATUS_CORRECT;
}
