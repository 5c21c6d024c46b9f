/* The target is always that of the user's opt or clang. But steps are much cheaper to follow in this process than in
 * their dumps, so they come from here if our passes make the same functions. */
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "validator/pipeline/job.h"

/* For fewer, opt's dumps cost no more than finding out. */
enum { FEWEST_FUNCTIONS = 8 };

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

/* In a process of its own: our LLVM may crash or hang on the very input for which the user's has been repaired. */
static bool safely_repeats_the_target(const Options *options, const PipelineJob *job, IrPassRun run) {
  run.starting = NULL;
  pid_t child = fork();
  if (child == 0) {
    close(STDERR_FILENO);
    close(STDOUT_FILENO);
    setrlimit(RLIMIT_CPU, &(struct rlimit){TOOL_SECONDS, TOOL_SECONDS});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    _exit(!repeats_the_target(options, job, &run));
  }
  int status;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

static bool is_worth_trying(const Options *options, const PipelineJob *job) {
  if (options->clang_command) return true;
  uint32_t count;
  ir_module_functions(job->source, &count);
  if (options->func.count) count = options->func.count;
  return options->opt && ir_has_passes() && optimizer_is_standard(job->run.pipeline.passes) &&
         count >= FEWEST_FUNCTIONS;
}

/* clang's list of passes lacks the inliner's thresholds, and the pipeline's name lacks what the flags changed, so both
 * are tried. */
void job_prefer_own_passes(Batch *batch, PipelineJob *job) {
  if (!is_worth_trying(batch->options, job)) return;
  Options *options = arena_copy(&batch->arena, batch->options, sizeof(Options));
  options->opt = NULL;
  options->clang_command = NULL;
  IrPassRun run = job->run;
  bool repeats = run.pipeline.expansion && safely_repeats_the_target(options, job, run);
  if (!repeats) run.pipeline.expansion = NULL;
  if (!repeats && !safely_repeats_the_target(options, job, run)) return;
  job->run = run;
  batch->options = options;
}
