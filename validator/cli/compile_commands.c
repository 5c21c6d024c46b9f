#include "validator/cli/compile_commands.h"

#include <string.h>

#include "ir/llvm/module.h"
#include "support/affix.h"
#include "support/json.h"
#include "support/patterns.h"
#include "support/text.h"

enum { MOST_RESPONSE_FILES = 100 }; /* for one command, since they may name each other */

bool is_source_file(const char *word) {
  static const char *const names[] = {"*.c", "*.i", "*.cc", "*.cpp", "*.cxx", "*.c++", "*.C", "*.ii", NULL};
  return *word != '-' && matches_any(names, word);
}

static const char *path_in(Arena *arena, const char *directory, const char *path) {
  return directory && *path != '/' ? arena_printf(arena, "%s/%s", directory, path) : path;
}

static void push_reversed(Arena *arena, Words *stack, Words words) {
  while (words.count)
    VEC_PUSH(arena, stack, VEC_POP(&words));
}

bool expand_response_files(Arena *arena, const char *directory, Words *words) {
  Words waiting = {0}, done = {0};
  push_reversed(arena, &waiting, *words);
  for (uint32_t files = 0; waiting.count;) {
    const char *word = VEC_POP(&waiting), *error = NULL;
    if (*word != '@') {
      VEC_PUSH(arena, &done, word);
      continue;
    }
    IrInput file;
    if (++files > MOST_RESPONSE_FILES)
      error = arena_printf(arena, "%s: a command has more than %d response files", word, MOST_RESPONSE_FILES);
    if (error || !ir_input_read(arena, path_in(arena, directory, word + 1), &file, &error)) {
      complain("%s", error);
      return false;
    }
    push_reversed(arena, &waiting, shell_words(arena, file.data));
  }
  *words = done;
  return true;
}

static Words entry_words(Arena *arena, const json_t *entry) {
  if (!json_array_size(json_object_get(entry, "arguments"))) return shell_words(arena, json_text(entry, "command"));
  Words words = {0};
  JSON_EACH (argument, json_object_get(entry, "arguments"))
    if (json_is_string(argument)) VEC_PUSH(arena, &words, arena_strdup(arena, json_string_value(argument)));
  return words;
}

/* The "aarch64-linux-gnu" of aarch64-linux-gnu-gcc-12, or NULL. A single word, as in musl-gcc, is seldom a target. */
static const char *target_in_name(Arena *arena, const char *compiler) {
  static const char *const tools[] = {"-clang", "-clang++", "-gcc", "-g++", "-cc", "-c++", NULL};
  static const char *const targets[] = {"*-*", "avr", "msp430", "bpf", "wasm32", NULL};
  char *name = arena_strdup(arena, basename(compiler));
  for (char *dash; (dash = strrchr(name, '-'));) {
    bool is_tool = matches_any(tools, dash);
    *dash = 0;
    if (is_tool) return matches_any(targets, name) ? name : NULL;
  }
  return NULL;
}

/* The compiler may come after a launcher such as ccache. Gives how many words those are. */
static uint32_t add_compiler_flags(Arena *arena, Words words, Words *flags) {
  uint32_t count = 0;
  while (count < words.count && *words.items[count] != '-' && !is_source_file(words.items[count])) {
    const char *program = basename(words.items[count++]), *target = target_in_name(arena, program);
    if (strstr(program, "++")) VEC_PUSH(arena, flags, "--driver-mode=g++");
    if (target) VEC_PUSH(arena, flags, arena_printf(arena, "--target=%s", target));
  }
  return count;
}

static bool add_entry(Arena *arena, const json_t *entry, const char *directory, Words user_flags, Compilations *all) {
  Compilation compilation = {.directory = directory, .file = arena_strdup(arena, json_text(entry, "file"))};
  Words words = entry_words(arena, entry), *flags = &compilation.flags;
  if (!expand_response_files(arena, directory, &words)) return false;
  bool only_files_follow = false;
  for (uint32_t i = add_compiler_flags(arena, words, flags); i < words.count; i++) {
    const char *word = words.items[i];
    if (!only_files_follow && strcmp(word, "--") == 0)
      only_files_follow = true;
    else
      VEC_PUSH(arena, flags, only_files_follow && *word == '-' ? path_in(arena, ".", word) : word);
  }
  compilation.foreign_flags = flags->count;
  VEC_EACH (flag, &user_flags)
    VEC_PUSH(arena, flags, *flag);
  VEC_PUSH(arena, all, compilation);
  return true;
}

static bool add_entries(Arena *arena, const char *path, json_t *entries, Words user_flags, Compilations *all) {
  JSON_EACH (entry, entries) {
    const char *file = json_text(entry, "file"), *directory = arena_strdup(arena, json_text(entry, "directory"));
    if (!*file || !*directory || !entry_words(arena, entry).count) {
      complain("%s: entry %zu needs \"directory\", \"file\", and \"command\" or \"arguments\"", path, entry_index + 1);
      return false;
    }
    if (!is_source_file(path_in(arena, ".", file)))
      complain("%s: skipped: it is neither C nor C++", file);
    else if (!add_entry(arena, entry, directory, user_flags, all))
      return false;
  }
  return true;
}

bool compile_commands_read(Arena *arena, const char *path, Words user_flags, Compilations *compilations) {
  IrInput file;
  const char *error = NULL;
  if (!ir_input_read(arena, path, &file, &error)) {
    complain("%s", error);
    return false;
  }
  json_error_t problem;
  json_t *entries = json_loadb(file.data, file.size, 0, &problem);
  if (!entries)
    complain("%s:%d:%d: %s", path, problem.line, problem.column, problem.text);
  else if (!json_is_array(entries))
    complain("%s: expected an array of commands", path);
  bool valid = json_is_array(entries) && add_entries(arena, path, entries, user_flags, compilations);
  json_decref(entries);
  return valid;
}
