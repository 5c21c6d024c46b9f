#include "validator/sweep/compiler.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "smt/solver/process.h"
#include "support/clock.h"
#include "support/merkle.h"
#include "support/util.h"

enum { SECONDS_TO_ANSWER = 10, MOST_BYTES = 1 << 16 };

/* What the program prints; "" if it fails to. */
static const char *ask(const Options *options, const char *program, const char *argument) {
  ProcessCall call = {.argv = (const char *[]){program, argument, NULL},
                      .input = "",
                      .output_limit = MOST_BYTES,
                      .deadline = clock_now() + SECONDS_TO_ANSWER};
  return program ? process_run(options->arena, &call).output : "";
}

static void add_file(Digest *digest, const char *path) {
  FILE *file = fopen(path, "re");
  if (!file) return;
  uint64_t words[1024] = {0};
  for (size_t size = 0; (size = fread(words, 1, sizeof words, file)); digest_add(digest, size))
    for (size_t i = 0; i * sizeof *words < size; i++)
      digest_add(digest, words[i]);
  fclose(file);
}

/* In a shared build the passes are in the libraries, and opt itself seldom changes. ldd prints "NAME => PATH (...)". */
static void add_llvm_libraries(const Options *options, const char *program, Digest *digest) {
  const char *list = ask(options, process_find(options->arena, "ldd"), program);
  for (char *rest = arena_strdup(options->arena, list); rest;) {
    char *line = strsep(&rest, "\n"), *arrow = strstr(line, " => "), *end = strrchr(line, '(');
    if (!arrow || !end || end < arrow || !(strstr(line, "libLLVM") || strstr(line, "libclang"))) continue;
    end[-1] = 0;
    add_file(digest, arrow + strlen(" => "));
  }
}

/* The line such as "LLVM version 22.1.8". */
static const char *version_of(const Options *options, const char *program) {
  for (char *rest = arena_strdup(options->arena, ask(options, program, "--version")); rest;) {
    const char *line = strsep(&rest, "\n");
    if (strstr(line, "version")) return line + strspn(line, " ");
  }
  return "unknown";
}

static const char *absolute_path(Arena *arena, const char *path) {
  char resolved[PATH_MAX];
  return realpath(path, resolved) ? arena_strdup(arena, resolved) : path;
}

/* The file of a flag that loads a plugin, which follows an '=' or is the next argument; otherwise NULL. */
static const char *plugin_in(const Texts *arguments, uint32_t index) {
  static const char *const flags[] = {"load-pass-plugin", "load", "fpass-plugin"};
  const char *argument = arguments->items[index], *name = argument + strspn(argument, "-");
  for (size_t i = 0; name != argument && i < COUNT_OF(flags); i++) {
    size_t length = strlen(flags[i]);
    if (strncmp(name, flags[i], length) != 0) continue;
    if (name[length] == '=') return name + length + 1;
    if (!name[length] && index + 1 < arguments->count) return arguments->items[index + 1];
  }
  return NULL;
}

static const char *describe_plugins(Arena *arena, const Texts *arguments) {
  const char *list = "";
  for (uint32_t i = 0; i < arguments->count; i++) {
    const char *plugin = plugin_in(arguments, i);
    if (!plugin) continue;
    Digest digest = {0};
    add_file(&digest, plugin);
    list = arena_printf(arena, "%s%s%s (%s)", list, *list ? ", " : "", absolute_path(arena, plugin),
                        digest_text(arena, digest));
  }
  return list;
}

void compiler_describe(const Options *options, json_t *run) {
  const char *program = options->opt ? options->opt : options->clang_path;
  if (!program) return;
  Digest digest = {0};
  add_file(&digest, program);
  add_llvm_libraries(options, program, &digest);
  json_set_text(run, "opt", absolute_path(options->arena, program));
  json_set_text(run, "opt_version", version_of(options, program));
  json_set_text(run, "opt_hash", digest_text(options->arena, digest));
  const Texts *arguments = options->opt ? &options->opt_arg : &options->operands;
  json_set_text(run, "plugins", describe_plugins(options->arena, arguments));
}
