#include "validator/pipeline/optimizer.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "ir/llvm/version.h"
#include "smt/solver/process.h"
#include "support/affix.h"
#include "support/clock.h"
#include "support/text.h"
#include "support/util.h"
#include "validator/pipeline/clang.h"

double optimizer_seconds(const Options *options) {
  return options->timeout + (options->hurries_tools ? 0 : TOOL_SECONDS);
}

const char *optimizer_pipeline(const Options *options) {
  return options->passes ? options->passes
         : options->o3   ? "default<O3>"
         : options->o2   ? "default<O2>"
         : options->os   ? "default<Os>"
         : options->o1   ? "default<O1>"
                         : NULL;
}

bool optimizer_is_standard(const char *passes) {
  return passes && text_starts_with(passes, "default<") && !strchr(passes, ',');
}

/* It comes back only if that fails. */
static void become_twin(const Options *options) {
  static const char *const places[] = {"", "/../lib/irvalidate"}; /* as built, and as installed */
  char folder[PATH_MAX] = "";
  if (readlink("/proc/self/exe", folder, sizeof folder - 1) > 0) *strrchr(folder, '/') = 0;
  for (size_t i = 0; i < COUNT_OF(places); i++)
    execv(arena_printf(options->arena, "%s%s/irvalidate-passes", folder, places[i]), options->argv);
  if (!options->opt)
    complain("cannot start irvalidate-passes, which belongs in %s; build or install again, or use --opt", folder);
}

/* 0 if its rules are those of this build anyway, or if it does not say. */
static uint32_t langref_of_opt(const Options *options) {
  enum { MOST_BYTES = 1 << 16 };
  ProcessCall call = {.argv = (const char *const[]){options->opt, "--version", NULL},
                      .input = "",
                      .output_limit = MOST_BYTES,
                      .deadline = clock_now() + optimizer_seconds(options)};
  uint32_t version = ir_version_in_text(process_run(options->arena, &call).output);
  return version >= LLVM_23 || ir_llvm_major() >= LLVM_23 ? version : 0;
}

bool optimizer_prepare(Options *options) {
  if (options->o1 + options->o2 + options->o3 + options->os + options->run_lines + (options->passes != NULL) > 1) {
    complain("give only one of --passes, -O1, -O2, -O3, -Os and --run-lines");
    return false;
  }
  if (options->opt_arg.count && !options->opt) {
    complain("--opt-arg needs --opt");
    return false;
  }
  /* Our passes may spare the dumps of the user's opt: see own_passes.c. */
  if (!ir_has_passes() && (!options->opt || optimizer_is_standard(optimizer_pipeline(options)))) become_twin(options);
  if (!options->opt) return ir_has_passes();
  const char *path = process_find(options->arena, options->opt);
  if (!path) complain("--opt=%s: no such program", options->opt);
  options->opt = path;
  if (path && !options->langref) options->langref = langref_of_opt(options);
  return path;
}

Optimized optimizer_run(Arena *arena, const Options *options, const IrPassRun *run) {
  if (options->opt) return opt_run(arena, options, run);
  IrPassResult result = ir_run_passes(arena, run);
  Optimized optimized = {.module = result.module,
                         .error = result.error,
                         .lost = result.breaker,
                         .crashed = result.breaker,
                         .pass = result.breaker,
                         .interprocedural = result.interprocedural};
  if (result.breaker) optimized.error = arena_printf(arena, "crash: the pass left invalid IR: %s", result.error);
  return optimized;
}

const char *optimizer_command(Arena *arena, const Options *options, const IrPassRun *run) {
  if (options->clang_command) return options->clang_command->driver_line;
  return shell_join(arena, opt_arguments(arena, options, run));
}
