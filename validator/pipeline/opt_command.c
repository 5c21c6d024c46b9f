#include "validator/pipeline/opt_command.h"

#include <fnmatch.h>
#include <string.h>

#include "support/affix.h"
#include "support/patterns.h"

// clang-format off
/* These choose what opt prints, writes or verifies. The passes give the same IR without them. */
static const char *const reporting[] = {
    "S", "f", "disable-output", "disable-verify", "module-summary", "module-hash", "thinlto-bc",
    "thinlto-split-lto-unit", "thin-link-bitcode-file", "preserve-*-uselistorder", "opaque-pointers", "run-twice",
    "strip-debug", "debug", "debug-only", "debug-pass", "debug-pass-manager", "debugify*", "enable-debugify", "stats",
    "stats-json", "time-*", "*info-output-file", "pass-remarks*", "verify-*", "print-*", "*-print-*",
    "filter-print-funcs", "*-dump-*", "dot-*", "*-dot-*", "*-to-dot", "view-*", "*-view-*", "*-write-summary", NULL};

/* These never take the next word as their value, and these always do. */
static const char *const switches[] = {"S", "f", "O?", "disable-output", NULL};
static const char *const valued[] = {
    "o", "p", "passes", "aa-pipeline", "mtriple", "march", "mcpu", "mtune", "mattr", "data-layout", "load",
    "load-pass-plugin", "debug-only", "pass-remarks", "pass-remarks-missed", "pass-remarks-analysis",
    "pass-remarks-output", "*-file", "*-filename", "*-path", "*-read-summary", "*-write-summary", NULL};

static const char *const loading[] = {"load", "*plugin*", "exec-*", "*-exec-on-*", "*-channel-*", NULL};
static const char *const with_files[] = {
    "*-file", "*-file-*", "*filename*", "*-output", "*-output-*", "*-path", "*-dir", "*-directory", "*-log",
    "*-read-summary", "*-inline-replay", "ml-*-model*", "use-ctx-profile", "memprof-import-summary", "save-*",
    "*-export", NULL};
static const char *const not_running[] = {"h", "help*", "version", NULL};

/* Any option may have a number or a truth value. With a word it might name a file, so only these may have one. */
static const char *const worded[] = {
    "march", "mcpu", "mtune", "mattr", "target-abi", "float-abi", "code-model", "relocation-model", "thread-model",
    "exception-model", "frame-pointer", "fp-contract", "denormal-fp-math*", "vector-library", "enable-builtin",
    "disable-builtin", "amdgpu-*-strategy", "attributor-enable", "cost-kind", "expand-variadics-override",
    "expandvp-override-*", "force-attribute", "force-remove-attribute", "force-tail-folding-style",
    "inline-priority-mode", "inliner-function-import-stats", "internalize-public-api-list", "intrinsic-cost-strategy",
    "loop-fusion-dependence-analysis", "loop-idiom-vectorize-style", "loop-interchange-profitabilities",
    "lowertypetests-drop-type-tests", "*-summary-action", "lsr-preferred-addressing-mode", "matrix-default-layout",
    "prefer-predicate-over-epilogue", "rename-exclude-*", "replexitval", "sbvec-passes", "scalable-vectorization",
    "sve-tail-folding", "tail-predication", "wholeprogramdevirt-check", "wholeprogramdevirt-skip", NULL};

static const char *const setting_attributes[] = {
    "march=*", "mcpu=*", "mtune=*", "mattr=*", "frame-pointer=*", "disable-tail-calls*", "stackrealign*",
    "enable-*-fp-math*", "denormal-fp-math*", "trap-func=*", NULL};

/* Their output does more than their input, on purpose. */
static const char *const instrumenting_passes[] = {
    "asan", "hwasan", "msan", "tsan", "tsan-module", "dfsan", "nsan", "tysan", "rtsan", "sancov-module", "sanmd-module",
    "memprof", "memprof-module", "instrprof", "pgo-instr-gen", "ctx-instr-gen", "ctx-instr-lower",
    "insert-gcov-profiling", "bounds-checking", "kcfi", NULL};
static const char *const passes_with_files[] = {"dot-*", "view-*", "*-dot", "sample-profile", "pgo-instr-use",
                                                "memprof-use", "function-import", NULL};
// clang-format on

static const char *without_dashes(const char *option) {
  return option + (option[0] == '-') + (option[0] && option[1] == '-');
}

bool opt_option_sets_attributes(const char *option) {
  return *option == '-' && matches_any(setting_attributes, without_dashes(option));
}

const char *opt_pipeline_obstacle(Arena *arena, const char *passes, OptOrigin origin) {
  for (char *rest = arena_strdup(arena, passes); rest;) {
    char *parameters = strsep(&rest, ",() ");
    const char *name = strsep(&parameters, "<");
    if (matches_any(instrumenting_passes, name))
      return arena_printf(arena, "it has the pass %s, which instruments the code", name);
    bool names_a_file = parameters && (strpbrk(parameters, "/%") || strstr(parameters, "filename"));
    if (origin == FROM_A_FILE && (names_a_file || strpbrk(name, "/%") || matches_any(passes_with_files, name)))
      return arena_printf(arena, "it has the pass %s, which reads or writes a file", name);
  }
  return NULL;
}

static bool is_number(const char *text) { return *text && !text[strspn(text, "-.,0123456789")]; }

static bool is_plain_value(const char *value) {
  return !value || is_number(value) || strcasecmp(value, "true") == 0 || strcasecmp(value, "false") == 0;
}

/* What is wrong with an option that a file asks for, or NULL. */
static const char *danger_of(const char *name, const char *value) {
  if (matches_any(loading, name)) return "loads code";
  if (strchr(name, '/') || (value && strpbrk(value, "/%"))) return "names a file";
  if (matches_any(worded, name)) return NULL;
  if (matches_any(with_files, name) && !text_starts_with(name, "enable-")) return "names a file";
  return is_plain_value(value) ? NULL : "may name a file";
}

typedef struct {
  Arena *arena;
  OptOrigin origin;
  OptCommand command;
  Words flags;
} OptParser;

static void obstruct(OptParser *p, const char *word, const char *fault) {
  if (!p->command.obstacle) p->command.obstacle = arena_printf(p->arena, "it has %s, which %s", word, fault);
}

static const char **text_field(OptCommand *command, const char *name) {
  if (strcmp(name, "passes") == 0 || strcmp(name, "p") == 0) return &command->pipeline.passes;
  if (strcmp(name, "aa-pipeline") == 0) return &command->pipeline.alias_analyses;
  if (strcmp(name, "mtriple") == 0) return &command->triple;
  if (strcmp(name, "data-layout") == 0) return &command->layout;
  return strcmp(name, "o") == 0 ? &command->output : NULL;
}

/* `value` may be NULL. */
static void take_option(OptParser *p, const char *name, const char *value) {
  const char **field = text_field(&p->command, name);
  const char *spelled = arena_printf(p->arena, "-%s", name);
  const char *danger = p->origin == FROM_A_FILE ? danger_of(name, value) : NULL;
  if (field)
    *field = value;
  else if (fnmatch("O[0123sz]", name, 0) == 0)
    p->command.pipeline.passes = arena_printf(p->arena, "default<%s>", name);
  else if (matches_any(not_running, name) || !*name)
    obstruct(p, spelled, "runs no pass");
  else if (matches_any(reporting, name))
    return;
  else if (danger)
    obstruct(p, spelled, danger);
  else
    VEC_PUSH(p->arena, &p->flags, value ? arena_printf(p->arena, "%s=%s", spelled, value) : spelled);
}

static bool looks_like_input(const char *word) {
  return strpbrk(word, "%/@$") || text_ends_with(word, ".ll") || text_ends_with(word, ".bc");
}

/* Only LLVM knows which of its thousands of options take a value, so for most the next word has to tell. */
static bool takes_as_value(const char *name, const char *next) {
  if (matches_any(valued, name)) return true;
  if (matches_any(switches, name) || strcmp(next, "-") == 0) return false;
  return is_number(next) || (*next != '-' && !looks_like_input(next));
}

static void take_operand(OptParser *p, const char *word) {
  if (*word == '@')
    obstruct(p, word, "is a response file");
  else if (p->command.input)
    obstruct(p, word, "is a second input");
  else
    p->command.input = word;
}

/* Without -passes, any option that has no value may be a pass of the legacy pass manager. */
static bool may_name_a_pass(Words flags) {
  VEC_EACH (flag, &flags)
    if (!strchr(*flag, '=')) return true;
  return false;
}

OptCommand opt_command_parse(Arena *arena, Words words, OptOrigin origin) {
  OptParser p = {.arena = arena, .origin = origin};
  for (uint32_t i = 1; i < words.count; i++) {
    const char *word = words.items[i];
    if (*word != '-' || !word[1]) {
      take_operand(&p, word);
      continue;
    }
    char *after_equals = arena_strdup(arena, without_dashes(word));
    const char *name = strsep(&after_equals, "="), *value = after_equals;
    if (!value && i + 1 < words.count && takes_as_value(name, words.items[i + 1])) value = words.items[++i];
    take_option(&p, name, value);
  }
  IrPipeline *pipeline = &p.command.pipeline;
  pipeline->flags = p.flags.items;
  pipeline->flag_count = p.flags.count;
  if (pipeline->passes && !*pipeline->passes) pipeline->passes = NULL;
  if (pipeline->passes && !p.command.obstacle)
    p.command.obstacle = opt_pipeline_obstacle(arena, pipeline->passes, origin);
  if (!pipeline->passes && !p.command.obstacle && may_name_a_pass(p.flags))
    p.command.obstacle = "it has no -passes, and the legacy pass manager is not supported";
  return p.command;
}

void opt_command_add_pipeline(Arena *arena, Words *words, const IrPipeline *pipeline) {
  VEC_PUSH(arena, words, arena_printf(arena, "-passes=%s", pipeline->passes));
  if (pipeline->alias_analyses)
    VEC_PUSH(arena, words, arena_printf(arena, "-aa-pipeline=%s", pipeline->alias_analyses));
  for (uint32_t i = 0; i < pipeline->flag_count; i++)
    VEC_PUSH(arena, words, pipeline->flags[i]);
}

static bool has_passes(Words words) {
  VEC_EACH (word, &words)
    if (text_starts_with(*word, "-passes=")) return true;
  return false;
}

static Words clang_flags_for_opt(Arena *arena, Words clang) {
  static const char plugin[] = "-fpass-plugin=";
  Words words = {0};
  VEC_PUSH(arena, &words, "opt");
  for (uint32_t i = 1; i < clang.count; i++) {
    const char *word = clang.items[i];
    if (strcmp(clang.items[i - 1], "-mllvm") == 0 || fnmatch("-O[0123sz]", word, 0) == 0)
      VEC_PUSH(arena, &words, word);
    else if (text_starts_with(word, plugin))
      VEC_PUSH(arena, &words, arena_printf(arena, "-load-pass-plugin=%s", word + strlen(plugin)));
  }
  return words;
}

IrPipeline opt_pipeline_of_failure(Arena *arena, const char *command, OptOrigin origin) {
  Words words = shell_words(arena, command), kept = {0};
  IrPipeline pipeline =
      opt_command_parse(arena, has_passes(words) ? words : clang_flags_for_opt(arena, words), origin).pipeline;
  if (pipeline.passes && opt_pipeline_obstacle(arena, pipeline.passes, origin)) pipeline.passes = NULL;
  for (uint32_t i = 0; i < pipeline.flag_count; i++)
    if (!opt_option_sets_attributes(pipeline.flags[i])) VEC_PUSH(arena, &kept, pipeline.flags[i]);
  pipeline.flags = kept.items;
  pipeline.flag_count = kept.count;
  return pipeline;
}
