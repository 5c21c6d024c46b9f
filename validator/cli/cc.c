/* irvalidate cc [clang flags] FILE... : clang makes the unoptimised IR, and the pipeline of its -O level runs on that.
 */
#include <string.h>
#include <sys/stat.h>

#include "ir/llvm/limits.h"
#include "smt/solver/process.h"
#include "support/clock.h"
#include "support/json.h"
#include "support/text.h"
#include "support/util.h"
#include "validator/cli/check.h"
#include "validator/cli/options.h"
#include "validator/pipeline/job.h"
#include "validator/pipeline/shell_split.h"

typedef struct {
  const char *clang;
  Texts flags; /* with the file */
  const char *level;
} Compilation;

static bool is_one_of(const char *word, const char *const *list) {
  for (; *list; list++)
    if (strcmp(word, *list) == 0) return true;
  return false;
}

static bool has_prefix(const char *word, const char *prefix) { return strncmp(word, prefix, strlen(prefix)) == 0; }

static const char *extension(const char *path) { return strrchr(path, '.') ? strrchr(path, '.') : ""; }

static bool is_source(const char *word) {
  static const char *const kinds[] = {".c", ".i", ".cc", ".cpp", ".cxx", ".c++", ".C", ".ii", NULL};
  return *word != '-' && is_one_of(extension(word), kinds);
}

/* Those that name an output, or would make clang write one. */
static uint32_t words_to_drop(const char *word) {
  static const char *const with_value[] = {"-o", "-MF", "-MT", "-MQ", "-MJ", "--serialize-diagnostics", NULL};
  static const char *const alone[] = {"-c", "-S", "-E", "-fsyntax-only", "--coverage", "-ftest-coverage", NULL};
  static const char *const prefixes[] = {"-M", "-o", "-Wp,-M", "-flto", "-save-temps", "-ftime-trace", "-gsplit-dwarf"};
  if (is_one_of(word, with_value)) return 2;
  for (size_t i = 0; i < COUNT_OF(prefixes); i++)
    if (has_prefix(word, prefixes[i])) return 1;
  return is_one_of(word, alone);
}

/* The level of the last -O, as LLVM's pipelines spell it. */
static const char *level_of(const char *word, const char *earlier) {
  static const char *const levels[] = {"-O0", "-O1", "-O2", "-O3", "-Os", "-Oz", NULL};
  if (!has_prefix(word, "-O")) return earlier;
  return is_one_of(word, levels) ? word + 1 : strcmp(word, "-O") == 0 || strcmp(word, "-Og") == 0 ? "O1" : "O3";
}

static void add_flags(Arena *arena, Compilation *c, const char *const *words, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    uint32_t dropped = i && strcmp(words[i - 1], "-Xclang") == 0 ? 0 : words_to_drop(words[i]);
    c->level = level_of(words[i], c->level);
    if (!dropped) VEC_PUSH(arena, &c->flags, words[i]);
    i += dropped == 2;
  }
}

static const char *open_source(Batch *batch, Outlet *outlet) {
  static const char *const ours[] = {"-S",
                                     "-emit-llvm",
                                     "-o",
                                     "-",
                                     "-Xclang",
                                     "-disable-llvm-passes",
                                     "-w",
                                     "-gline-tables-only",
                                     "-fno-discard-value-names",
                                     "-Qunused-arguments",
                                     NULL};
  Arena *arena = &batch->arena;
  const Compilation *c = batch->unit->data;
  Texts argv = {0};
  VEC_PUSH(arena, &argv, c->clang);
  VEC_PUSH(arena, &argv, arena_printf(arena, "-%s", c->level));
  VEC_EACH (flag, &c->flags)
    VEC_PUSH(arena, &argv, *flag);
  for (size_t i = 0; i < COUNT_OF(ours); i++)
    VEC_PUSH(arena, &argv, ours[i]);
  double seconds = batch->options->timeout + TOOL_SECONDS;
  outlet_step(outlet, NULL, seconds);
  ProcessResult ran = process_run(arena, &(ProcessCall){.argv = argv.items,
                                                        .input = "",
                                                        .output_limit = LIMIT_FILE_BYTES,
                                                        .deadline = clock_now() + seconds,
                                                        .keep_errors = true});
  if (ran.end != PROCESS_EXITED || ran.status)
    return arena_printf(arena, "%s%s: clang could not compile it", ran.errors, batch->unit->file);
  const char *passes = optimizer_pipeline(batch->options);
  return job_open(batch, outlet, ir_input_text(batch->unit->file, ran.output),
                  (IrPipeline){.passes = passes ? passes : arena_printf(arena, "default<%s>", c->level)});
}

static Compilation *add_unit(Arena *arena, Units *units, const char *clang, const char *file) {
  Compilation *c = ARENA_NEW(arena, Compilation);
  *c = (Compilation){.clang = clang, .level = "O2"};
  VEC_PUSH(arena, units, (Unit){.file = file, .open = open_source, .data = c});
  return c;
}

static Words entry_words(Arena *arena, const json_t *entry) {
  Words words = shell_words(arena, json_text(entry, "command"));
  JSON_EACH (argument, json_object_get(entry, "arguments")) {
    if (!argument_index) words.count = 0;
    if (json_is_string(argument)) VEC_PUSH(arena, &words, arena_strdup(arena, json_string_value(argument)));
  }
  return words;
}

/* The entry's compiler is never run: only its flags are taken, and the user's come after them. */
static void add_entry(Arena *arena, Units *units, const char *clang, const json_t *entry, const Texts *flags) {
  Words words = entry_words(arena, entry);
  Compilation *c = add_unit(arena, units, clang, arena_strdup(arena, json_text(entry, "file")));
  uint32_t first = 0;
  while (first < words.count && *words.items[first] != '-' && *words.items[first] != '@' &&
         !is_source(words.items[first]))
    if (strstr(words.items[first++], "++")) VEC_PUSH(arena, &c->flags, "--driver-mode=g++");
  VEC_PUSH(arena, &c->flags, arena_printf(arena, "-working-directory=%s", json_text(entry, "directory")));
  add_flags(arena, c, words.items + first, words.count - first);
  add_flags(arena, c, flags->items, flags->count);
}

static bool add_project(Arena *arena, Units *units, const char *clang, const char *path, const Texts *flags) {
  json_error_t problem;
  json_t *entries = json_load_file(path, 0, &problem);
  bool valid = json_is_array(entries);
  if (!entries && problem.line > 0)
    complain("%s:%d:%d: %s", path, problem.line, problem.column, problem.text);
  else if (!valid)
    complain("%s", entries ? arena_printf(arena, "%s: expected an array of commands", path) : problem.text);
  JSON_EACH (entry, valid ? entries : NULL) {
    valid = *json_text(entry, "file") && *json_text(entry, "directory") && entry_words(arena, entry).count;
    if (!valid) {
      complain("%s: entry %zu needs \"directory\", \"file\", and \"command\" or \"arguments\"", path, entry_index + 1);
      break;
    }
    if (is_source(json_text(entry, "file"))) add_entry(arena, units, clang, entry, flags);
  }
  json_decref(entries);
  return valid;
}

static const char *find_clang(const Options *options) {
  Arena *arena = options->arena;
  const char *version = ir_llvm_version(), *wanted = options->clang;
  const char *numbered = arena_printf(arena, "clang-%.*s", (int)strcspn(version, "."), version);
  const char *path = process_find(arena, wanted ? wanted : numbered);
  if (!path && !wanted) path = process_find(arena, "clang");
  if (!path && wanted) complain("--clang=%s: no such program", wanted);
  if (!path && !wanted) complain("cc needs clang: install %s, or name one with --clang", numbered);
  return path;
}

static const char *project_of(Arena *arena, const char *word) {
  struct stat status;
  if (*word == '-') return NULL;
  if (strcmp(extension(word), ".json") == 0) return word;
  return stat(word, &status) == 0 && S_ISDIR(status.st_mode) ? arena_printf(arena, "%s/compile_commands.json", word)
                                                             : NULL;
}

static bool find_units(const Options *options, const char *clang, Units *units) {
  static const char *const with_value[] = {
      "-o",       "-I",      "-L",         "-D",        "-B",        "-include",      "-imacros",
      "-isystem", "-iquote", "-idirafter", "-isysroot", "--sysroot", "-resource-dir", "-Xclang",
      NULL};
  Arena *arena = options->arena;
  Texts flags = {0}, files = {0};
  const char *project = NULL;
  bool any_file = false; /* after -x, a source may have any name */
  for (uint32_t i = 0; i < options->operands.count; i++) {
    const char *word = options->operands.items[i], *previous = i ? options->operands.items[i - 1] : "";
    bool is_value = is_one_of(previous, with_value) || strcmp(previous, "-x") == 0;
    any_file |= has_prefix(word, "-x");
    if (!is_value && project_of(arena, word))
      project = project_of(arena, word);
    else if (!is_value && (is_source(word) || (any_file && *word != '-')))
      VEC_PUSH(arena, &files, word);
    else
      VEC_PUSH(arena, &flags, word);
  }
  VEC_EACH (file, &files) {
    Compilation *c = add_unit(arena, units, clang, *file);
    add_flags(arena, c, flags.items, flags.count);
    VEC_PUSH(arena, &c->flags, *file);
  }
  struct stat status;
  if (!project && !files.count && stat("compile_commands.json", &status) == 0) project = "compile_commands.json";
  if (project && !add_project(arena, units, clang, project, &flags)) return false;
  if (!units->count) complain("cc found no C or C++ file; name one, or a compile_commands.json");
  return units->count;
}

Status command_cc(Options *options) {
  Units units = {0};
  options->compiles = true;
  const char *clang = optimizer_prepare(options) ? find_clang(options) : NULL;
  if (!clang || !job_try_pipeline(options) || !find_units(options, clang, &units) || !options_prepare_checks(options))
    return STATUS_ERROR;
  return check_units(options, units.items, units.count, false, NULL);
}
