#include "validator/pipeline/lit_script.h"

#include <string.h>

#include "support/affix.h"

enum { LONGEST_LINE = 1 << 16, MOST_TEXTS = 64 };

typedef enum { KEYWORD_RUN, KEYWORD_DEFINE, KEYWORD_REDEFINE, KEYWORD_END, KEYWORD_NONE } LitKeyword;
static const char *const keywords[] = {"RUN:", "DEFINE:", "REDEFINE:", "END."};

typedef struct {
  const char *name, *value; /* the name is "%{...}" */
} LitSubstitution;

typedef struct {
  Arena *arena;
  VEC(LitSubstitution) substitutions;
  LitScript script;
} LitReader;

static const char *trimmed(Arena *arena, const char *start, const char *end) {
  while (start < end && strchr(" \t", *start))
    start++;
  while (start < end && strchr(" \t\r", end[-1]))
    end--;
  return arena_strndup(arena, start, (size_t)(end - start));
}

/* The first keyword counts, wherever in the line it stands. `*rest` is what follows it. */
static LitKeyword find_keyword(const char *line, const char *end, const char **rest) {
  for (const char *p = line; p < end; p++) {
    if (*p != 'R' && *p != 'D' && *p != 'E') continue;
    for (LitKeyword keyword = 0; keyword < KEYWORD_NONE; keyword++) {
      if (!text_starts_with(p, keywords[keyword])) continue;
      *rest = p + strlen(keywords[keyword]);
      return keyword;
    }
  }
  return KEYWORD_NONE;
}

static void define(LitReader *reader, const char *text) {
  const char *equals = strchr(text, '=');
  if (!equals || !text_starts_with(text, "%{")) return;
  LitSubstitution new = {trimmed(reader->arena, text, equals),
                         trimmed(reader->arena, equals + 1, equals + strlen(equals))};
  VEC_EACH (old, &reader->substitutions) {
    if (strcmp(old->name, new.name) != 0) continue;
    *old = new;
    return;
  }
  VEC_PUSH(reader->arena, &reader->substitutions, new);
}

/* NULL if the result is too long. */
static const char *substitute(Arena *arena, const char *text, LitSubstitution substitution) {
  if (!strstr(text, substitution.name)) return text;
  VEC(char) result = {0};
  while (*text && result.count <= LONGEST_LINE) {
    if (!text_starts_with(text, substitution.name)) {
      VEC_PUSH(arena, &result, *text++);
      continue;
    }
    for (const char *c = substitution.value; *c; c++)
      VEC_PUSH(arena, &result, *c);
    text += strlen(substitution.name);
  }
  VEC_PUSH(arena, &result, 0);
  return result.count <= LONGEST_LINE ? result.items : NULL;
}

/* Gives what is between the next "%{" and its "%}", and moves past that. NULL if there is no such block. */
static const char *read_block(Arena *arena, const char **cursor) {
  const char *start = strstr(*cursor, "%{");
  uint32_t depth = 1;
  for (const char *p = start; p && *p; p++) {
    if (text_starts_with(p, "%if ") || text_starts_with(p, "%else")) depth++;
    if (!text_starts_with(p, "%}") || --depth) continue;
    *cursor = p + strlen("%}");
    return arena_strndup(arena, start + strlen("%{"), (size_t)(p - start) - strlen("%{"));
  }
  return NULL;
}

/* "%if FEATURES %{ A %} %else %{ B %}" gives A and B. */
static Words expand_conditions(Arena *arena, const char *line) {
  Words waiting = {0}, done = {0};
  VEC_PUSH(arena, &waiting, line);
  while (waiting.count) {
    if (waiting.count + done.count > MOST_TEXTS) return (Words){0};
    const char *text = VEC_POP(&waiting), *condition = strstr(text, "%if "), *rest = condition;
    const char *then = condition ? read_block(arena, &rest) : NULL;
    if (!then) {
      VEC_PUSH(arena, &done, text);
      continue;
    }
    const char *otherwise = text_starts_with(rest + strspn(rest, " \t"), "%else") ? read_block(arena, &rest) : NULL;
    int before = (int)(condition - text);
    VEC_PUSH(arena, &waiting, arena_printf(arena, "%.*s%s%s", before, text, otherwise ? otherwise : "", rest));
    VEC_PUSH(arena, &waiting, arena_printf(arena, "%.*s%s%s", before, text, then, rest));
  }
  return done;
}

/* The latest definition is applied first, so it may use the earlier ones. */
static void add_line(LitReader *reader, uint32_t number, const char *text) {
  if (strlen(text) >= LONGEST_LINE) text = NULL;
  for (uint32_t i = reader->substitutions.count; i && text; i--)
    text = substitute(reader->arena, text, reader->substitutions.items[i - 1]);
  LitLine line = {.number = number};
  if (text) line.texts = expand_conditions(reader->arena, text);
  VEC_PUSH(reader->arena, &reader->script, line);
}

LitScript lit_script_read(Arena *arena, const char *test) {
  LitReader reader = {.arena = arena};
  VEC(char) joined = {0};
  uint32_t number = 0, first_number = 0; /* of the directive that `joined` has begun */
  for (const char *line = test, *end, *rest; *line; line = end + (*end == '\n')) {
    end = line + strcspn(line, "\n");
    number++;
    LitKeyword keyword = find_keyword(line, end, &rest);
    if (keyword == KEYWORD_NONE) continue;
    const char *part = trimmed(arena, rest, end);
    if (keyword == KEYWORD_END && !*part) break;
    if (keyword == KEYWORD_END) continue;
    if (!joined.count) first_number = number;
    for (const char *c = part; *c; c++)
      VEC_PUSH(arena, &joined, *c);
    if (text_ends_with(part, "\\")) {
      VEC_LAST(&joined) = ' ';
      continue;
    }
    VEC_PUSH(arena, &joined, 0);
    if (keyword == KEYWORD_RUN)
      add_line(&reader, first_number, arena_strdup(arena, joined.items));
    else
      define(&reader, joined.items);
    joined.count = 0;
  }
  if (joined.count) add_line(&reader, first_number, arena_strndup(arena, joined.items, joined.count));
  return reader.script;
}
