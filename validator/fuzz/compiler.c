#include "validator/fuzz/compiler.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ir/llvm/limits.h"
#include "smt/solver/process.h"
#include "support/clock.h"
#include "support/text.h"
#include "support/util.h"

enum { OPAQUE_POINTERS_SINCE = 15, FIXPOINT_CHECK_SINCE = 18 };

static uint32_t major_version(const char *text) { return (uint32_t)strtoul(text, NULL, 10); }

bool compiler_prepare(Compiler *compiler, const Options *options, const char *opt, Texts arguments) {
  /* A stack trace with names takes longer than a thousand mutants. */
  setenv("LLVM_DISABLE_SYMBOLIZATION", "1", true);
  *compiler = (Compiler){.options = *options, .major = major_version(ir_llvm_version())};
  compiler->options.opt = opt;
  compiler->options.opt_arg = arguments;
  if (!opt) return true;
  ProcessCall call = {.argv = (const char *const[]){opt, "--version", NULL},
                      .output_limit = 1 << 20,
                      .deadline = clock_now() + TOOL_SECONDS};
  ProcessResult ran = process_run(options->arena, &call);
  const char *version = strstr(ran.output, "LLVM version ");
  if (version) compiler->major = major_version(version + strlen("LLVM version "));
  if (ran.end == PROCESS_NOT_STARTED) complain("cannot start %s", opt);
  return ran.end != PROCESS_NOT_STARTED;
}

const char *compiler_plain_passes(Arena *arena, const char *passes) {
  static const char parameter[] = "<no-verify-fixpoint>";
  for (const char *found; (found = strstr(passes, parameter));)
    passes = arena_printf(arena, "%.*s%s", (int)(found - passes), passes, found + strlen(parameter));
  return passes;
}

/* That instcombine leaves work for a second round is no miscompilation, and many mutants make it do so. */
IrPipeline compiler_pipeline(Arena *arena, const Compiler *compiler, IrPipeline pipeline) {
  if (compiler->major >= FIXPOINT_CHECK_SINCE)
    pipeline = ir_pipeline_without_fixpoint_check(arena, pipeline);
  else
    pipeline.passes = compiler_plain_passes(arena, pipeline.passes);
  if (compiler->major >= OPAQUE_POINTERS_SINCE) return pipeline;
  const char **flags = ARENA_ARRAY(arena, const char *, pipeline.flag_count + 1);
  flags[0] = "-opaque-pointers";
  for (uint32_t i = 0; i < pipeline.flag_count; i++)
    flags[i + 1] = pipeline.flags[i];
  pipeline.flags = flags;
  pipeline.flag_count++;
  return pipeline;
}

/* The child, where there is no --opt. It behaves as opt does. */
static int run_own_passes(const void *run) {
  Arena arena = {0};
  IrPassResult result = ir_run_passes(&arena, run);
  if (!result.module) {
    fprintf(stderr, "%s%s\n", result.breaker ? "LLVM ERROR: invalid IR: " : "", result.error);
    return EXIT_FAILURE;
  }
  FILE *out = fdopen(1, "w"); /* `stdout` may hold what the parent has not written yet */
  fputs(ir_module_text(&arena, result.module), out);
  return fclose(out) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

static const char *line_at(Arena *arena, const char *text) { return arena_strndup(arena, text, strcspn(text, "\n")); }

/* The line that names the cause, if there is one. The verifier's complaint comes before its error. */
static const char *crash_message(Arena *arena, const char *errors) {
  static const char *const marks[] = {"Assertion ", "UNREACHABLE ", "LLVM ERROR: "};
  const char *cause = strstr(errors, "LLVM ERROR: Broken") ? errors + strspn(errors, "\n") : NULL;
  for (size_t i = 0; i < COUNT_OF(marks) && !cause; i++)
    cause = strstr(errors, marks[i]);
  return cause ? arena_printf(arena, "crash in opt: %s", line_at(arena, cause)) : "crash in opt";
}

static CompileResult refusal(Arena *arena, const char *errors) {
  const char *message = line_at(arena, errors), *place = strstr(message, "<stdin>:");
  uint32_t line = place ? (uint32_t)strtoul(place + strlen("<stdin>:"), NULL, 10) : 0;
  return (CompileResult){.end = COMPILE_REFUSED, .message = *message ? message : "opt failed", .line = line};
}

CompileResult compiler_run(Arena *arena, const Compiler *compiler, IrPipeline pipeline, const char *text,
                           double seconds) {
  IrPassRun run = {.input = ir_input_text("<stdin>", text), .pipeline = compiler_pipeline(arena, compiler, pipeline)};
  ProcessCall call = {.output_limit = LIMIT_FILE_BYTES / 2, .deadline = clock_now() + seconds, .keep_errors = true};
  if (compiler->options.opt) {
    Words argv = opt_arguments(arena, &compiler->options, &run);
    /* Our reader upgrades an older bitcode, but no longer knows all of the older text. */
    if (compiler->major >= major_version(ir_llvm_version())) VEC_PUSH(arena, &argv, "-S");
    VEC_PUSH(arena, &argv, NULL);
    call.argv = argv.items;
    call.input = text;
    call.input_length = strlen(text);
  } else {
    call.function = run_own_passes;
    call.argument = &run;
  }
  ProcessResult ran = process_run(arena, &call);
  if (ran.end == PROCESS_TIMED_OUT || ran.end == PROCESS_FLOODED)
    return (CompileResult){.end = COMPILE_HUNG, .message = "timeout in opt"};
  if (ran.end == PROCESS_CRASHED || (ran.status && strstr(ran.errors, "LLVM ERROR")))
    return (CompileResult){.end = COMPILE_CRASHED, .message = crash_message(arena, ran.errors)};
  if (ran.end != PROCESS_EXITED || ran.status) return refusal(arena, ran.errors);
  const char *error = NULL;
  IrModule *module = ir_module_parse(arena, "the output of opt", ran.output, ran.length, &error);
  return module ? (CompileResult){.end = COMPILED, .module = module} : refusal(arena, error);
}
