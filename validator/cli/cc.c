/* irvalidate cc [clang flags] FILE... */
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/affix.h"
#include "support/patterns.h"
#include "support/text.h"
#include "validator/cli/check.h"
#include "validator/cli/compile_commands.h"
#include "validator/cli/options.h"
#include "validator/pipeline/compilation.h"
#include "validator/pipeline/job.h"

typedef struct {
  Words flags, files, databases;
} CcOperands;

/* clang runs in the folder of each entry of a database. A link keeps its name, which may choose the target. */
static const char *absolute(Arena *arena, const char *path) {
  char folder[PATH_MAX];
  return *path != '/' && getcwd(folder, sizeof folder) ? arena_printf(arena, "%s/%s", folder, path) : path;
}

static const char *find_clang(const Options *options) {
  Arena *arena = options->arena;
  const char *version = ir_llvm_version(), *wanted = options->clang;
  const char *numbered = arena_printf(arena, "clang-%.*s", (int)strcspn(version, "."), version);
  const char *path = process_find(arena, wanted ? wanted : numbered);
  if (!path && !wanted) path = process_find(arena, "clang");
  if (!path && wanted) complain("--clang=%s: no such program", wanted);
  if (!path && !wanted) complain("cc needs clang: install %s, or name one with --clang", numbered);
  return path ? absolute(arena, path) : NULL;
}

static const char *database_of(Arena *arena, const char *word) {
  struct stat status;
  if (text_ends_with(word, ".json")) return word;
  bool is_folder = stat(word, &status) == 0 && S_ISDIR(status.st_mode);
  return is_folder ? arena_printf(arena, "%s/compile_commands.json", word) : NULL;
}

static const char *with_absolute_plugin(Arena *arena, const char *flag) {
  static const char prefix[] = "-fpass-plugin=";
  if (!text_starts_with(flag, prefix) || !strchr(flag, '/')) return flag;
  return arena_printf(arena, "%s%s", prefix, absolute(arena, flag + strlen(prefix)));
}

static CcOperands sort_operands(Arena *arena, Words words) {
  static const char *const with_value[] = {
      "-[oILDUBFx]", "-M[FTQJ]", "-include", "-include-pch", "-imacros",  "-isystem",      "-iquote", "-idirafter",
      "-isysroot",   "-X*",      "-mllvm",   "-target",      "--sysroot", "-resource-dir", "--param", NULL};
  CcOperands operands = {0};
  bool any_name = false; /* after -x, a source may have any name */
  for (uint32_t i = 0; i < words.count; i++) {
    const char *word = words.items[i];
    any_name |= text_starts_with(word, "-x");
    if (*word != '-' && database_of(arena, word)) {
      VEC_PUSH(arena, &operands.databases, database_of(arena, word));
    } else if (*word != '-' && (any_name || is_source_file(word))) {
      VEC_PUSH(arena, &operands.files, word);
    } else if (strcmp(word, "--") != 0) {
      VEC_PUSH(arena, &operands.flags, with_absolute_plugin(arena, word));
      if (matches_any(with_value, word) && i + 1 < words.count) VEC_PUSH(arena, &operands.flags, words.items[++i]);
    }
  }
  return operands;
}

static bool find_compilations(const Options *options, Compilations *compilations) {
  Arena *arena = options->arena;
  Words words = {options->operands.items, options->operands.count, options->operands.count};
  if (!expand_response_files(arena, NULL, &words)) return false;
  CcOperands operands = sort_operands(arena, words);
  VEC_EACH (file, &operands.files) {
    Compilation compilation = {.file = *file};
    VEC_EACH (flag, &operands.flags)
      VEC_PUSH(arena, &compilation.flags, *flag);
    VEC_PUSH(arena, &compilation.flags, *file);
    VEC_PUSH(arena, compilations, compilation);
  }
  if (!operands.databases.count && !operands.files.count && access("compile_commands.json", F_OK) == 0)
    VEC_PUSH(arena, &operands.databases, "compile_commands.json");
  VEC_EACH (database, &operands.databases)
    if (!compile_commands_read(arena, *database, operands.flags, compilations)) return false;
  if (!compilations->count) complain("cc found no C or C++ file; name one, or a compile_commands.json");
  return compilations->count;
}

Status command_cc(Options *options) {
  Compilations compilations = {0};
  options->compiles = true;
  const char *clang = optimizer_prepare(options) ? find_clang(options) : NULL;
  if (!clang || !job_try_pipeline(options) || !find_compilations(options, &compilations) ||
      !options_prepare_checks(options))
    return STATUS_ERROR;
  options->clang_path = clang;
  Units units = {0};
  VEC_EACH (compilation, &compilations) {
    compilation->clang = clang;
    VEC_PUSH(options->arena, &units, (Unit){.file = compilation->file, .open = compilation_open, .data = compilation});
  }
  return check_units(options, units.items, units.count, false, NULL);
}
