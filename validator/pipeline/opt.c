/* The user's own opt, or clang, as a child process. Its dumps of the IR around each change give the steps. */
#include <ctype.h>
#include <string.h>

#include "ir/llvm/limits.h"
#include "ir/llvm/passes/unnamed.h"
#include "smt/solver/process.h"
#include "support/affix.h"
#include "support/clock.h"
#include "support/hash.h"
#include "support/util.h"
#include "validator/pipeline/clang.h"
#include "validator/pipeline/opt_command.h"
#include "validator/pipeline/optimizer.h"

static void add_setting(Arena *arena, Words *argv, const char *name, const char *value) {
  if (value) VEC_PUSH(arena, argv, arena_printf(arena, "-%s=%s", name, value));
}

static bool is_among(const char *word, const Texts *words) {
  VEC_EACH (other, words)
    if (strcmp(word, *other) == 0) return true;
  return false;
}

/* The user's arguments come first, as a plugin must be loaded before its options are read. */
Words opt_arguments(Arena *arena, const Options *options, const IrPassRun *run) {
  Words argv = {0};
  VEC_PUSH(arena, &argv, options->opt ? options->opt : "opt");
  VEC_EACH (argument, &options->opt_arg)
    VEC_PUSH(arena, &argv, *argument);
  Words pipeline = {0};
  opt_command_add_pipeline(arena, &pipeline, &run->pipeline);
  VEC_EACH (word, &pipeline)
    if (!is_among(*word, &options->opt_arg)) VEC_PUSH(arena, &argv, *word);
  add_setting(arena, &argv, "mtriple", run->input.triple);
  add_setting(arena, &argv, "data-layout", run->input.layout);
  return argv;
}

static const char *tool_name(const Options *options) { return options->clang_command ? "clang" : "opt"; }

/* Of the options for opt, clang needs only those that ask for dumps. */
static ProcessResult call_clang(Arena *arena, const Options *options, const IrInput *input, const char *const *extra) {
  Words flags = {0};
  for (; *extra; extra++) {
    if (text_starts_with(*extra, "-print-") || text_starts_with(*extra, "-filter-")) {
      VEC_PUSH(arena, &flags, "-mllvm");
      VEC_PUSH(arena, &flags, *extra);
    }
    if (strcmp(*extra, "-debug-pass-manager") == 0) VEC_PUSH(arena, &flags, "-fdebug-pass-manager");
  }
  VEC_PUSH(arena, &flags, NULL);
  ClangCall call = {flags.items, "ir", input->data, input->size, optimizer_seconds(options)};
  return clang_run(arena, options->clang_command, call);
}

/* `argv` is for opt. `extra` has more of its options, and ends with NULL. */
static ProcessResult call_tool(Arena *arena, const Options *options, Words argv, const IrInput *input,
                               const char *const *extra) {
  if (options->clang_command) return call_clang(arena, options, input, extra);
  do
    VEC_PUSH(arena, &argv, *extra);
  while (*extra++);
  return process_run(arena, &(ProcessCall){.argv = argv.items,
                                           .input = input->data,
                                           .input_length = input->size,
                                           .output_limit = LIMIT_FILE_BYTES / 2,
                                           .deadline = clock_now() + optimizer_seconds(options),
                                           .keep_errors = true});
}

static ProcessResult call_opt(Arena *arena, const Options *options, const IrPassRun *run, const char *const *extra) {
  if (run->starting) run->starting(run->context, NULL);
  IrInput input = ir_input_with_named_globals(arena, run->input);
  return call_tool(arena, options, opt_arguments(arena, options, run), &input, extra);
}

static const char *first_line(Arena *arena, const char *text) {
  text += strspn(text, "\n");
  return arena_strndup(arena, text, strcspn(text, "\n"));
}

static bool same_letters(const char *a, const char *a_end, const char *b, const char *b_end) {
  for (;; a++, b++) {
    a += a < a_end && *a == '-';
    if (a == a_end || b == b_end || tolower(*a) != tolower(*b)) return a == a_end && b == b_end;
  }
}

/* opt reports a pass by its class, InstCombinePass. Most are spelt nearly so among its `names`: instcombine. */
static const char *pipeline_name(Arena *arena, const char *names, const char *class, size_t length) {
  static const char *const others[][2] = {{"InlinerPass", "inline"},
                                          {"PromotePass", "mem2reg"},
                                          {"CorrelatedValuePropagationPass", "correlated-propagation"},
                                          {"PostOrderFunctionAttrsPass", "function-attrs"},
                                          {"IndVarSimplifyPass", "indvars"},
                                          {"LoopIdiomRecognizePass", "loop-idiom"},
                                          {"LoopFullUnrollPass", "loop-unroll-full"}};
  const char *whole = arena_strndup(arena, class, length);
  for (const char *colons; !strchr(whole, '<') && (colons = strstr(whole, "::"));) /* the namespaces */
    whole = colons + strlen("::");
  length = strlen(whole);
  for (size_t i = 0; i < COUNT_OF(others); i++)
    if (strcmp(whole, others[i][0]) == 0) return others[i][1];
  size_t stem = length > 4 && strcmp(whole + length - 4, "Pass") == 0 ? length - 4 : length;
  for (size_t size; *names; names += size ? size : 1) {
    size = strspn(names, "-0123456789abcdefghijklmnopqrstuvwxyz");
    if (size && same_letters(names, names + size, whole, whole + stem)) return arena_strndup(arena, names, size);
  }
  return whole;
}

/* A plugin's passes are not in opt's list, but they are in the pipeline. */
const char *opt_pass_names(Arena *arena, const Options *options, const IrPassRun *run) {
  if (options->clang_command) return run->pipeline.expansion ? run->pipeline.expansion : "";
  const char *list = call_opt(arena, options, run, (const char *const[]){"-print-passes", NULL}).output;
  return arena_printf(arena, "%s %s", run->pipeline.passes, list);
}

/* In "CLASS on UNIT". A class may have blanks, as "(anonymous namespace)::MyFold" has. */
static size_t class_length(const char *title) {
  size_t line = strcspn(title, "\n");
  const char *unit = memmem(title, line, " on ", strlen(" on "));
  return unit ? (size_t)(unit - title) : line;
}

/* The last that opt announces before it dies. */
static const char *crashing_pass(Arena *arena, const Options *options, const IrPassRun *run) {
  static const char mark[] = "Running pass: ";
  const char *const extra[] = {"-disable-output", "-debug-pass-manager", NULL}, *last = NULL;
  for (const char *p = call_opt(arena, options, run, extra).errors; (p = strstr(p, mark));) {
    p += strlen(mark);
    if (strncmp(p, "VerifierPass", strlen("VerifierPass")) != 0) last = p;
  }
  return last ? pipeline_name(arena, opt_pass_names(arena, options, run), last, class_length(last)) : NULL;
}

Optimized opt_run(Arena *arena, const Options *options, const IrPassRun *run) {
  ProcessResult ran = call_opt(arena, options, run, (const char *const[]){"-S", NULL});
  if (ran.end == PROCESS_NOT_STARTED) return (Optimized){.error = arena_printf(arena, "cannot start %s", options->opt)};
  const char *tool = tool_name(options);
  if (ran.end == PROCESS_TIMED_OUT)
    return (Optimized){.error = arena_printf(arena, "timeout in %s", tool), .lost = true};
  if (ran.end == PROCESS_FLOODED)
    return (Optimized){.error = arena_printf(arena, "%s printed too much", tool), .lost = true};
  if (ran.end == PROCESS_CRASHED || (ran.status && (options->clang_command || strstr(ran.errors, "LLVM ERROR"))))
    return (Optimized){
        .error = arena_printf(arena, "crash in %s%s%s", tool, *ran.errors ? ": " : "", first_line(arena, ran.errors)),
        .lost = true,
        .crashed = true,
        .pass = crashing_pass(arena, options, run)};
  if (ran.status)
    return (Optimized){.error = *ran.errors ? arena_strndup(arena, ran.errors, strlen(ran.errors) - 1)
                                            : arena_printf(arena, "%s ended with status %d", options->opt, ran.status)};
  Optimized result = {.interprocedural = true, .output_hash = hash_bytes(0, ran.output, ran.length)};
  if (!options->clang_command) result.text = ran.output;
  const char *name = arena_printf(arena, "the output of %s", tool);
  result.module = ir_module_parse(arena, name, ran.output, ran.length, &result.error);
  return result;
}

static const char *next_dump(const char *text) {
  const char *found = strstr(text, "\n*** IR ");
  return found ? found + 1 : text + strlen(text);
}

/* The filter of dumps is a list with commas, so a function with one in its name gets the steps of all functions.
 * "*** IR Dump Before PASS on UNIT ***", the module, and then the same with "After". A cycle's unit is "(f, g)". */
IrSteps opt_trace(Arena *arena, const Options *options, const IrPassRun *run, const char *pass_names,
                  const char *function) {
  static const char before_mark[] = "*** IR Dump Before ", after_mark[] = "*** IR Dump After ";
  const char *const extra[] = {"-disable-output",
                               "-print-changed=quiet",
                               "-print-before-changed",
                               "-print-module-scope",
                               strchr(function, ',') ? NULL : arena_printf(arena, "-filter-print-funcs=%s", function),
                               NULL};
  const char *dumps = call_opt(arena, options, run, extra).errors;
  IrSteps steps = {0};
  IrSnapshot *before = NULL;
  for (const char *head = dumps, *end; *head; head = end) {
    end = next_dump(head);
    const char *title = first_line(arena, head), *unit = strstr(title, " on ");
    IrSnapshot *snapshot = ARENA_NEW(arena, IrSnapshot);
    const char *text = head + strcspn(head, "\n");
    snapshot->text = arena_strndup(arena, text, text < end ? (size_t)(end - text) : 0);
    if (before && unit && strncmp(title, after_mark, strlen(after_mark)) == 0) {
      const char *class = title + strlen(after_mark);
      const char *pass = pipeline_name(arena, pass_names, class, class_length(class));
      VEC_PUSH(arena, &steps, (IrStep){function, pass, unit[4] == '[' || unit[4] == '(', before, snapshot});
    }
    before = strncmp(title, before_mark, strlen(before_mark)) == 0 ? snapshot : NULL;
  }
  return steps;
}
