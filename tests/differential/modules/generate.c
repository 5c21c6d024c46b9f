#include "tests/differential/modules/generate.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "support/util.h"
#include "support/vec.h"

enum { MOST_HELPERS = 4, MOST_PARAMETERS = 3, SCALAR_COUNT = 2 };

/* An internal function. It calls only later ones, and perhaps itself with a smaller first argument. */
typedef struct {
  uint32_t parameter_count;
  bool takes_pointer, is_recursive;
  int usual[MOST_PARAMETERS]; /* the constant that calls tend to pass, or -1 */
} Helper;

typedef struct {
  Arena *arena;
  Random *random;
  const char *text;
  uint32_t names; /* no two values of the module share one, so each line is unique */
  Helper helpers[MOST_HELPERS];
  uint32_t helper_count;
  int usual_stores[SCALAR_COUNT + 2];

  /* Of the function in hand. */
  uint32_t first_callee;
  VEC(const char *) values;
  const char *pointer; /* a parameter, or NULL */
  const char *block;
} ModuleWriter;

#define EMIT(w, ...) ((w)->text = arena_printf((w)->arena, "%s%s\n", (w)->text, arena_printf((w)->arena, __VA_ARGS__)))

static uint32_t below(ModuleWriter *w, uint32_t limit) { return random_below(w->random, limit); }
static bool one_in(ModuleWriter *w, uint32_t n) { return below(w, n) == 0; }
static const char *number(ModuleWriter *w, int value) { return arena_printf(w->arena, "%d", value); }
static const char *small_number(ModuleWriter *w) { return number(w, (int)below(w, 8)); }
static const char *new_name(ModuleWriter *w) { return arena_printf(w->arena, "v%u", w->names++); }

static const char *define(ModuleWriter *w, const char *instruction) {
  const char *value = arena_printf(w->arena, "%%%s", new_name(w));
  EMIT(w, "  %s = %s", value, instruction);
  return value;
}

static void keep(ModuleWriter *w, const char *value) { VEC_PUSH(w->arena, &w->values, value); }

/* The latest values are the likeliest. */
static const char *any_value(ModuleWriter *w) {
  if (!w->values.count || one_in(w, 6)) return small_number(w);
  return w->values.items[max_u32(below(w, w->values.count), below(w, w->values.count))];
}

static const char *usual_or_any(ModuleWriter *w, int usual) {
  return usual >= 0 && !one_in(w, 8) ? number(w, usual) : any_value(w);
}

static const char *variable(ModuleWriter *w, uint32_t i) {
  if (i < SCALAR_COUNT) return arena_printf(w->arena, "@g%u", i);
  return i == SCALAR_COUNT ? "@pair" : "getelementptr inbounds (i8, ptr @pair, i64 1)";
}

static void write_arithmetic(ModuleWriter *w) {
  static const char *const operations[] = {"add", "add", "and", "and", "or", "xor", "mul", "sub"};
  const char *operation = operations[below(w, COUNT_OF(operations))], *left = any_value(w);
  const char *right = one_in(w, 3) ? any_value(w) : small_number(w);
  keep(w, define(w, arena_printf(w->arena, "%s i8 %s, %s", operation, left, right)));
}

static const char *pointer_argument(ModuleWriter *w) {
  if (w->pointer && one_in(w, 2)) return w->pointer;
  if (one_in(w, 3)) return variable(w, 0);
  const char *slot = define(w, "alloca i8");
  EMIT(w, "  store i8 %s, ptr %s", any_value(w), slot);
  return slot;
}

/* `depth` is the first argument of a recursive call, and otherwise NULL. */
static const char *call_helper(ModuleWriter *w, uint32_t callee, const char *depth) {
  const Helper *helper = &w->helpers[callee];
  const char *arguments = "";
  for (uint32_t i = 0; i < helper->parameter_count; i++) {
    const char *value = !i && depth ? depth : usual_or_any(w, helper->usual[i]);
    arguments = arena_printf(w->arena, "%s%si8 %s", arguments, i ? ", " : "", value);
  }
  if (helper->takes_pointer)
    arguments = arena_printf(w->arena, "%s, ptr %s", arguments, depth ? w->pointer : pointer_argument(w));
  return define(w, arena_printf(w->arena, "call i8 @h%u(%s)", callee, arguments));
}

static void write_call(ModuleWriter *w) {
  if (w->first_callee == w->helper_count) return;
  const char *result = call_helper(w, w->first_callee + below(w, w->helper_count - w->first_callee), NULL);
  if (!one_in(w, 4)) keep(w, result);
}

static void write_access(ModuleWriter *w, bool stores) {
  uint32_t i = below(w, COUNT_OF(w->usual_stores));
  const char *address = w->pointer && one_in(w, stores ? 6 : 2) ? w->pointer : variable(w, i);
  if (stores)
    EMIT(w, "  store i8 %s, ptr %s", usual_or_any(w, w->usual_stores[i]), address);
  else
    keep(w, define(w, arena_printf(w->arena, "load i8, ptr %s", address)));
}

static void write_statement(ModuleWriter *w) {
  uint32_t kind = below(w, 10);
  if (kind < 3)
    write_arithmetic(w);
  else if (kind < 6)
    write_call(w);
  else if (kind < 9)
    write_access(w, kind == 8);
  else
    EMIT(w, "  call void @out(i8 %s)", any_value(w));
}

static void write_branch(ModuleWriter *w) {
  static const char *const predicates[] = {"eq", "ne", "ult", "ugt"};
  const char *predicate = predicates[below(w, COUNT_OF(predicates))], *value = any_value(w), *skipped = any_value(w);
  const char *condition = define(w, arena_printf(w->arena, "icmp %s i8 %s, %s", predicate, value, small_number(w)));
  const char *before = w->block, *arm = new_name(w), *join = new_name(w);
  EMIT(w, "  br i1 %s, label %%%s, label %%%s\n%s:", condition, arm, join, arm);
  uint32_t count = w->values.count;
  write_statement(w);
  const char *taken = any_value(w);
  w->values.count = count;
  EMIT(w, "  br label %%%s\n%s:", join, join);
  w->block = join;
  keep(w, define(w, arena_printf(w->arena, "phi i8 [%s, %%%s], [%s, %%%s]", skipped, before, taken, arm)));
}

static void write_statements(ModuleWriter *w) {
  for (uint32_t count = 1 + below(w, 4); count; count--)
    (one_in(w, 5) ? write_branch : write_statement)(w);
}

static void start_body(ModuleWriter *w) {
  w->block = new_name(w);
  EMIT(w, "%s:", w->block);
}

/* It goes at most three calls deep. */
static void write_recursion(ModuleWriter *w, uint32_t own) {
  const char *depth = define(w, arena_printf(w->arena, "and i8 %s, 3", w->values.items[0]));
  const char *is_last = define(w, arena_printf(w->arena, "icmp eq i8 %s, 0", depth));
  const char *again = new_name(w), *done = new_name(w);
  EMIT(w, "  br i1 %s, label %%%s, label %%%s\n%s:", is_last, done, again, again);
  const char *result = call_helper(w, own, define(w, arena_printf(w->arena, "sub i8 %s, 1", depth)));
  if (one_in(w, 2))
    result = define(w, arena_printf(w->arena, "%s i8 %s, %s", one_in(w, 2) ? "add" : "xor", result, any_value(w)));
  EMIT(w, "  ret i8 %s\n%s:", one_in(w, 6) ? any_value(w) : result, done);
}

static void write_helper(ModuleWriter *w, uint32_t own) {
  const Helper *helper = &w->helpers[own];
  const char *parameters = "";
  w->values.count = 0;
  for (uint32_t i = 0; i < helper->parameter_count; i++) {
    keep(w, arena_printf(w->arena, "%%%s", new_name(w)));
    parameters = arena_printf(w->arena, "%s%si8 %s", parameters, i ? ", " : "", VEC_LAST(&w->values));
  }
  w->pointer = helper->takes_pointer ? arena_printf(w->arena, "%%%s", new_name(w)) : NULL;
  if (w->pointer) parameters = arena_printf(w->arena, "%s, ptr %s", parameters, w->pointer);
  w->first_callee = own + 1;
  EMIT(w, "define internal i8 @h%u(%s) noinline {", own, parameters);
  start_body(w);
  write_statements(w);
  if (helper->is_recursive) write_recursion(w, own);
  EMIT(w, "  ret i8 %s\n}", any_value(w));
}

static void write_export(ModuleWriter *w, uint32_t own) {
  w->values.count = 0;
  w->pointer = NULL;
  w->first_callee = 0;
  EMIT(w, "define i8 @e%u(i8 noundef %%a, i8 noundef %%b) {", own);
  start_body(w);
  for (const char *name = "ab"; *name; name++) {
    const char *low = define(w, arena_printf(w->arena, "trunc i8 %%%c to i2", *name));
    keep(w, define(w, arena_printf(w->arena, "zext i2 %s to i8", low)));
  }
  write_call(w);
  write_statements(w);
  EMIT(w, "  ret i8 %s\n}", any_value(w));
}

const char *module_generate(Arena *arena, Random *random) {
  ModuleWriter writer = {.arena = arena, .random = random, .text = ""}, *w = &writer;
  w->helper_count = 1 + below(w, MOST_HELPERS);
  for (Helper *helper = w->helpers; helper < w->helpers + w->helper_count; helper++) {
    helper->parameter_count = 1 + below(w, MOST_PARAMETERS);
    helper->takes_pointer = one_in(w, 3);
    helper->is_recursive = one_in(w, 6);
    for (uint32_t i = 0; i < MOST_PARAMETERS; i++)
      helper->usual[i] = one_in(w, 2) ? (int)below(w, 8) : -1;
  }
  for (uint32_t i = 0; i < COUNT_OF(w->usual_stores); i++)
    w->usual_stores[i] = one_in(w, 3) ? -1 : (int)below(w, 2);
  for (uint32_t i = 0; i < SCALAR_COUNT; i++)
    EMIT(w, "@g%u = internal global i8 %u", i, below(w, 2));
  uint32_t first = below(w, 2), second = below(w, 2);
  EMIT(w, "@pair = internal global {i8, i8} {i8 %u, i8 %u}", first, second);
  EMIT(w, "%s", "declare void @out(i8) nounwind willreturn");
  for (uint32_t i = 0; i < w->helper_count; i++)
    write_helper(w, i);
  for (uint32_t i = 0; i < EXPORT_COUNT; i++)
    write_export(w, i);
  return w->text;
}

/* ---- Mistakes ---- */

typedef VEC(const char *) Places;

/* The numbers that stand alone, but for alignments, offsets and what comments say. */
static Places numbers_in(Arena *arena, const char *text) {
  Places places = {0};
  for (const char *c = text; *c; c++) {
    if (*c == ';') c += strcspn(c, "\n") - 1;
    if (c - text < 6 || !isdigit((unsigned char)*c) || c[-1] != ' ') continue;
    if (strncmp(c - 6, "align ", 6) != 0 && strncmp(c - 4, "i64 ", 4) != 0 && strncmp(c - 4, "i32 ", 4) != 0)
      VEC_PUSH(arena, &places, c);
  }
  return places;
}

static const char *with_number(Arena *arena, const char *text, const char *place, uint32_t change) {
  char *rest;
  unsigned long value = strtoul(place, &rest, 10);
  return arena_printf(arena, "%.*s%lu%s", (int)(place - text), text, value ^ change, rest);
}

static const char *with_word(Arena *arena, Random *random, const char *text, const char *word, const char *other) {
  Places places = {0};
  for (const char *c = text; (c = strstr(c, word)); c++)
    VEC_PUSH(arena, &places, c);
  if (!places.count) return NULL;
  const char *place = places.items[random_below(random, places.count)];
  return arena_printf(arena, "%.*s%s%s", (int)(place - text), text, other, place + strlen(word));
}

const char *module_mutate_target(Arena *arena, Random *random, const char *target) {
  static const char *const changes[][2] = {{"i1 false", "i1 true"},
                                           {"i1 true", "i1 false"},
                                           {"@pair.0,", "@pair.1,"},
                                           {"ptr @g0,", "ptr @g1,"},
                                           {"  store ", "  ; store "}};
  const char *const *change = changes[random_below(random, COUNT_OF(changes))];
  const char *changed = random_below(random, 3) ? NULL : with_word(arena, random, target, change[0], change[1]);
  Places places = numbers_in(arena, target);
  if (changed || !places.count) return changed ? changed : target;
  return with_number(arena, target, places.items[random_below(random, places.count)], 1u << random_below(random, 3));
}

void module_mutate_both(Arena *arena, Random *random, const char **source, const char **target) {
  Places places = numbers_in(arena, *source);
  for (uint32_t tries = 0; tries < 20 && places.count; tries++) {
    const char *place = places.items[random_below(random, places.count)], *start = place;
    while (start > *source && start[-1] != '\n')
      start--;
    const char *twin = strstr(*target, arena_strndup(arena, start, strcspn(start, "\n")));
    if (!twin) continue;
    uint32_t change = 1u << random_below(random, 4);
    *target = with_number(arena, *target, twin + (place - start), change);
    *source = with_number(arena, *source, place, change);
    return;
  }
}
