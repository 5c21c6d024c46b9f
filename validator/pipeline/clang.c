#include "validator/pipeline/clang.h"

#include <string.h>

#include "ir/llvm/limits.h"
#include "ir/llvm/version.h"
#include "support/affix.h"
#include "support/clock.h"
#include "support/patterns.h"

// clang-format off
/* Flags of the driver that would make it stop early, or split the work into several commands. */
static const char *const choosing_the_action[] = {
    "-S", "-E", "-M", "-MM", "-MG", "-fsyntax-only", "-save-temps*", "--save-temps*", "-fembed-bitcode*", NULL};

/* Flags of the compiler proper that write files or reports. */
static const char *const writing_with_value[] = {
    "-o", "-dependency-file", "-dependency-dot", "-MT", "-module-dependency-dir", "-header-include-file",
    "-split-dwarf-file", "-split-dwarf-output", "-stack-usage-file", "-opt-record-*", "-serialize-diagnostic-file",
    "-diagnostic-log-file", NULL};
static const char *const writing[] = {
    "-v", "-H", "-MP", "-MV", "-sys-header-deps", "-ftime-trace*", "-ftime-report*", "-stats-file=*",
    "-fthin-link-bitcode=*", "-fmodule-output*", "-Rpass*", NULL};

/* Names and source lines are for the reports, and change no code. */
static const char *const our_flags[] = {
    "-###", "-c", "-emit-llvm", "-o", "-", "-w", "-Qunused-arguments", "-fno-color-diagnostics", "-gline-tables-only",
    "-fno-discard-value-names", NULL};
// clang-format on

static ProcessResult run(Arena *arena, Words argv, const char *directory, ClangCall call) {
  for (const char *const *word = call.extra; *word; word++)
    VEC_PUSH(arena, &argv, *word);
  VEC_PUSH(arena, &argv, NULL);
  return process_run(arena, &(ProcessCall){.argv = argv.items,
                                           .directory = directory,
                                           .input = call.input ? call.input : "",
                                           .input_length = call.input_size,
                                           .output_limit = LIMIT_FILE_BYTES / 2,
                                           .deadline = clock_now() + call.seconds,
                                           .keep_errors = true});
}

static bool is_value_for_the_compiler(const Words *flags, uint32_t index) {
  return index && (strcmp(flags->items[index - 1], "-Xclang") == 0 || strcmp(flags->items[index - 1], "-mllvm") == 0);
}

/* Without any -O, it is -O2. */
static Words driver_words(Arena *arena, const Compilation *compilation, const bool *is_left_out) {
  Words words = {0};
  VEC_PUSH(arena, &words, compilation->clang);
  bool has_level = false;
  VEC_EACH (flag, &compilation->flags)
    has_level |= text_starts_with(*flag, "-O");
  if (!has_level) VEC_PUSH(arena, &words, "-O2");
  for (uint32_t i = 0; i < compilation->flags.count; i++) {
    const char *flag = compilation->flags.items[i];
    bool chooses = matches_any(choosing_the_action, flag) && !is_value_for_the_compiler(&compilation->flags, i);
    if (!is_left_out[i] && !chooses) VEC_PUSH(arena, &words, flag);
  }
  return words;
}

/* The driver quotes a flag that it does not know, or that it knows only as one of gcc's. */
static bool is_unknown_flag(Arena *arena, const char *errors, const char *flag) {
  static const char *const complaints[] = {"unknown argument: ", "unknown argument ", "unsupported option ", NULL};
  for (const char *const *complaint = complaints; *complaint; complaint++)
    if (strstr(errors, arena_printf(arena, "error: %s'%s'", *complaint, flag))) return true;
  return false;
}

/* False if there is none to leave out. */
static bool leave_out_unknown(Arena *arena, const Compilation *compilation, const char *errors, bool *is_left_out,
                              Words *left_out) {
  uint32_t before = left_out->count;
  for (uint32_t i = 0; i < compilation->foreign_flags; i++) {
    if (is_left_out[i] || !is_unknown_flag(arena, errors, compilation->flags.items[i])) continue;
    is_left_out[i] = true;
    VEC_PUSH(arena, left_out, compilation->flags.items[i]);
  }
  return left_out->count > before;
}

static const char *error_lines(Arena *arena, const char *errors) {
  const char *lines = "";
  for (char *rest = arena_strdup(arena, errors); rest;) {
    const char *line = strsep(&rest, "\n");
    if (*line != ' ' && strstr(line, "error: ")) lines = arena_printf(arena, "%s%s\n", lines, line);
  }
  return lines;
}

/* The line ends with "-x LANGUAGE FILE". */
static ClangCommand parse_command(Arena *arena, Words words, uint32_t version) {
  ClangCommand command = {.language = words.items[words.count - 2], .source = VEC_LAST(&words)};
  for (uint32_t i = 0; i + 3 < words.count; i++) {
    bool is_llvm_option = i && strcmp(words.items[i - 1], "-mllvm") == 0;
    if (!is_llvm_option && matches_any(writing_with_value, words.items[i]))
      i++;
    else if (is_llvm_option || !matches_any(writing, words.items[i]))
      VEC_PUSH(arena, &command.words, words.items[i]);
  }
  VEC_PUSH(arena, &command.words, "-o");
  VEC_PUSH(arena, &command.words, "-");
  /* Our LLVM may refuse a newer one's bitcode, or read it with a part missing. Of text, it reads all or nothing. */
  VEC_EACH (word, &command.words) {
    if (strcmp(*word, "-emit-llvm-bc") != 0) continue;
    command.makes_code = true;
    if (version > ir_llvm_major()) *word = "-emit-llvm";
  }
  return command;
}

/* Gives how many of the driver's commands compile the file. */
static uint32_t find_command(Arena *arena, const char *listing, const char *file, ClangCommand *command) {
  uint32_t count = 0;
  for (char *rest = arena_strdup(arena, listing); rest;) {
    const char *line = strsep(&rest, "\n");
    Words words = text_starts_with(line, " \"") ? shell_words(arena, line) : (Words){0};
    if (words.count < 5 || strcmp(words.items[1], "-cc1") != 0) continue;
    if (strcmp(words.items[words.count - 3], "-x") != 0) continue;
    if (strcmp(basename(VEC_LAST(&words)), basename(file)) != 0) continue;
    *command = parse_command(arena, words, ir_version_in_text(listing));
    count++;
  }
  return count;
}

const char *clang_plan(Arena *arena, const Compilation *compilation, double seconds, ClangCommand *command) {
  bool *is_left_out = ARENA_ARRAY(arena, bool, compilation->flags.count);
  Words left_out = {0}, words;
  ProcessResult ran;
  do {
    words = driver_words(arena, compilation, is_left_out);
    ran = run(arena, words, compilation->directory, (ClangCall){.extra = our_flags, .seconds = seconds});
  } while (leave_out_unknown(arena, compilation, ran.errors, is_left_out, &left_out));

  const char *errors = error_lines(arena, ran.errors), *file = compilation->file;
  if (ran.end == PROCESS_NOT_STARTED && compilation->directory)
    return arena_printf(arena, "%s: cannot start clang in %s", file, compilation->directory);
  if (ran.end != PROCESS_EXITED || ran.status || *errors)
    return arena_printf(arena, "%s%s: clang could not compile it", errors, file);
  uint32_t count = find_command(arena, ran.errors, file, command);
  if (!count) return arena_printf(arena, "%s: its command does not compile it", file);
  if (count > 1) return arena_printf(arena, "%s: its command compiles it %u times; choose one target", file, count);
  command->directory = compilation->directory;
  command->driver_line = shell_join(arena, words);
  command->left_out = left_out.count ? shell_join(arena, left_out) : NULL;
  return NULL;
}

const char *clang_flag(const ClangCommand *command, const char *prefix) {
  const char *last = NULL;
  VEC_EACH (word, &command->words)
    if (text_starts_with(*word, prefix)) last = *word;
  return last;
}

Words clang_values(Arena *arena, const ClangCommand *command, const char *flag) {
  Words values = {0};
  for (uint32_t i = 0; i + 1 < command->words.count; i++)
    if (strcmp(command->words.items[i], flag) == 0) VEC_PUSH(arena, &values, command->words.items[++i]);
  return values;
}

ProcessResult clang_run(Arena *arena, const ClangCommand *command, ClangCall call) {
  Words argv = {0};
  VEC_EACH (word, &command->words)
    VEC_PUSH(arena, &argv, *word);
  VEC_PUSH(arena, &argv, "-x");
  VEC_PUSH(arena, &argv, call.language ? call.language : command->language);
  VEC_PUSH(arena, &argv, call.language ? "-" : command->source);
  return run(arena, argv, command->directory, call);
}

/* The last pass writes the output. */
const char *clang_pipeline(Arena *arena, const ClangCommand *command, double seconds) {
  const char *const extra[] = {"-mllvm", "-print-pipeline-passes", NULL};
  ProcessResult ran = clang_run(arena, command, (ClangCall){.extra = extra, .language = "ir", .seconds = seconds});
  const char *writer = strrchr(ran.output, ',');
  if (ran.end != PROCESS_EXITED || ran.status || !writer ||
      (!strstr(writer, "Writer") && !text_starts_with(writer, ",print")))
    return NULL;
  return arena_strndup(arena, ran.output, (size_t)(writer - ran.output));
}
