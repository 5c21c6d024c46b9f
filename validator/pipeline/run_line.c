#include "validator/pipeline/run_line.h"

#include <stdbool.h>
#include <string.h>

#include "support/util.h"
#include "validator/pipeline/shell_split.h"

/* opt's own, which do not change the result. */
static const char *const ignored[] = {"S",
                                      "f",
                                      "disable-output",
                                      "disable-verify",
                                      "verify-each",
                                      "debugify-each",
                                      "enable-debugify",
                                      "debugify-quiet",
                                      "debug-pass-manager",
                                      "debug",
                                      "debug-only",
                                      "stats",
                                      "pass-remarks",
                                      "pass-remarks-missed",
                                      "pass-remarks-analysis",
                                      "preserve-ll-uselistorder",
                                      "verify-analysis-invalidation",
                                      "opaque-pointers"};

/* LLVM's other options may have a number or a truth value. These may have a word. */
static const char *const worded[] = {"prefer-predicate-over-epilogue", "force-tail-folding-style", "replexitval",
                                     "scalable-vectorization"};

/* In the name of an option or a pass, these suggest that it loads code, opens files or starts programs. */
static const char *const dangerous[] = {"plugin",    "file",  "filename", "output",  "path",    "dir",
                                        "directory", "dump",  "dot",      "view",    "print",   "help",
                                        "version",   "exec",  "gcov",     "pgo",     "log",     "trace",
                                        "save",      "write", "profile",  "memprof", "channel", "import"};

static bool is_among(const char *const *names, size_t count, const char *name, size_t length) {
  for (size_t i = 0; i < count; i++)
    if (strlen(names[i]) == length && strncasecmp(names[i], name, length) == 0) return true;
  return false;
}

static bool sounds_dangerous(const char *text) {
  static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  for (size_t length; *text; text += length ? length : 1) {
    length = strspn(text, letters);
    if (is_among(dangerous, COUNT_OF(dangerous), text, length)) return true;
  }
  return false;
}

/* print<...> only writes to standard error, and tests often have one. */
bool run_line_is_safe_pipeline(Arena *arena, const char *passes) {
  char *copy = arena_strdup(arena, passes);
  for (char *print = copy; (print = strstr(print, "print<"));)
    memset(print, ' ', strlen("print"));
  return !sounds_dangerous(copy) && !strpbrk(passes, "/%$`");
}

static bool is_plain_value(const char *value) {
  return !value || strcasecmp(value, "true") == 0 || strcasecmp(value, "false") == 0 ||
         (*value && !value[strspn(value, "-0123456789")]);
}

typedef struct {
  Arena *arena;
  RunLine line;
  Words flags;
  bool reads_the_file;
} Parser;

static const char **text_field(Parser *p, const char *name) {
  const struct {
    const char *name, **field;
  } fields[] = {{"passes", &p->line.pipeline.passes},
                {"p", &p->line.pipeline.passes},
                {"aa-pipeline", &p->line.pipeline.alias_analyses},
                {"mcpu", &p->line.pipeline.cpu},
                {"mattr", &p->line.pipeline.features},
                {"mtriple", &p->line.triple},
                {"data-layout", &p->line.layout}};
  for (size_t i = 0; i < COUNT_OF(fields); i++)
    if (strcmp(name, fields[i].name) == 0) return fields[i].field;
  return NULL;
}

static bool is_no_file(const char *path) { return path && (strcmp(path, "-") == 0 || strcmp(path, "/dev/null") == 0); }

/* `next` is the word that follows, or NULL. Gives how many words were used, or 0 to refuse. */
static uint32_t take_option(Parser *p, const char *word, const char *next) {
  word += word[1] == '-' ? 2 : 1;
  size_t length = strcspn(word, "=");
  const char *name = arena_strndup(p->arena, word, length), *value = word[length] ? word + length + 1 : NULL;
  const char **field = text_field(p, name);
  if (field || strcmp(name, "o") == 0) {
    uint32_t used = value ? 1 : 2;
    if (!value) value = next;
    if (field) *field = value;
    return (field ? value != NULL : is_no_file(value)) ? used : 0;
  }
  if (length == 2 && *name == 'O' && strchr("0123sz", name[1]) && !value) {
    p->line.pipeline.passes = arena_printf(p->arena, "default<%s>", name);
    return 1;
  }
  if (is_among(ignored, COUNT_OF(ignored), name, length)) return 1;
  if (!length || strchr(word, '/') || strcmp(name, "load") == 0 || sounds_dangerous(name)) return 0;
  if (!is_plain_value(value) && !is_among(worded, COUNT_OF(worded), name, length)) return 0;
  uint32_t used = !value && next && strspn(next, "0123456789") && is_plain_value(next) ? 2 : 1;
  VEC_PUSH(p->arena, &p->flags,
           used == 2 ? arena_printf(p->arena, "-%s=%s", name, next) : arena_printf(p->arena, "-%s", word));
  return used;
}

static uint32_t take_word(Parser *p, const char *word, const char *next) {
  if (strcmp(word, "%s") == 0) p->reads_the_file = true;
  if (strcmp(word, "%s") == 0 || strcmp(word, "<") == 0 || strcmp(word, "-") == 0) return 1;
  if (strcmp(word, ">") == 0 || strcmp(word, "2>") == 0) return 2; /* the shell's doing, and there is no shell */
  return *word == '-' ? take_option(p, word, next) : 0;
}

static RunLine parse(Arena *arena, Words words) {
  Parser p = {.arena = arena};
  for (uint32_t i = 1, used; i < words.count; i += used) {
    used = take_word(&p, words.items[i], i + 1 < words.count ? words.items[i + 1] : NULL);
    if (!used)
      return (RunLine){.refusal = arena_printf(arena, "%.*s", (int)strcspn(words.items[i], "="), words.items[i])};
  }
  const char *passes = p.line.pipeline.passes;
  if (!p.reads_the_file || !passes || !*passes) return (RunLine){0};
  if (!run_line_is_safe_pipeline(arena, passes)) return (RunLine){.refusal = arena_printf(arena, "-passes=%s", passes)};
  p.line.pipeline.flags = p.flags.items;
  p.line.pipeline.flag_count = p.flags.count;
  return p.line;
}

/* The next command, with the lines that a backslash joins to it; NULL at the end. */
static const char *next_command(Arena *arena, const char **cursor) {
  VEC(char) command = {0};
  for (bool continued = true; continued;) {
    const char *part = strstr(*cursor, "RUN:");
    if (!part) return NULL;
    part += strlen("RUN:");
    size_t length = strcspn(part, "\r\n");
    *cursor = part + length;
    while (length && strchr(" \t", part[length - 1]))
      length--;
    continued = length && part[length - 1] == '\\';
    for (size_t i = 0; i + continued < length; i++)
      VEC_PUSH(arena, &command, part[i]);
  }
  VEC_PUSH(arena, &command, 0);
  return command.items;
}

RunLine run_line_find(Arena *arena, const char *text) {
  const char *refusal = NULL;
  for (const char *command; (command = next_command(arena, &text));) {
    Words words = words_split(arena, command);
    if (!words.count || strcmp(words.items[0], "opt") != 0) continue;
    RunLine line = parse(arena, words);
    if (line.pipeline.passes) return line;
    if (!refusal) refusal = line.refusal;
  }
  return (RunLine){.refusal = refusal};
}
