#include "validator/work/signature.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "support/vec.h"

enum { MOST_OPERATIONS_NAMED = 6 };

typedef struct {
  const char *name;
  int weight; /* 1 in the source, -1 in the target */
} WeightedOpcode;

typedef VEC(WeightedOpcode) Operations;

static size_t word_length(const char *text) { return strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_"); }

/* Whether it can be a flag or a predicate: types either have a digit or are few. */
static bool is_modifier(Arena *arena, const char *word, size_t length) {
  if (!length || word[length] != ' ' || strcspn(word, "0123456789") < length) return false;
  return !strstr(" void ptr half bfloat float double label ", arena_printf(arena, " %.*s ", (int)length, word));
}

/* "llvm.fshl" for "llvm.fshl.v4i32(": overloaded types are the last parts, and start with a letter and a digit. */
static const char *intrinsic_name(Arena *arena, const char *name) {
  size_t length = word_length(name);
  while (name[length] == '.') {
    const char *part = name + length + 1;
    bool is_type = (*part && strchr("ifvp", *part) && isdigit((unsigned char)part[1])) || strncmp(part, "nxv", 3) == 0;
    if (is_type) break;
    length += 1 + word_length(part);
  }
  return arena_strndup(arena, name, length);
}

/* The opcode with its flags and predicate, from an instruction as LLVM prints it. */
static const char *operation_name(Arena *arena, const char *line) {
  const char *intrinsic = strstr(line, "@llvm.");
  if (intrinsic) return intrinsic_name(arena, intrinsic + 1);
  const char *assigned = *line == '%' ? strstr(line, " = ") : NULL;
  if (assigned) line = assigned + strlen(" = ");
  size_t length = word_length(line);
  while (line[length] == ' ' && is_modifier(arena, line + length + 1, word_length(line + length + 1)))
    length += 1 + word_length(line + length + 1);
  return arena_strndup(arena, line, length);
}

static void collect(Arena *arena, Operations *operations, const char *ir, int weight) {
  for (char *rest = arena_strdup(arena, ir); rest;) {
    const char *line = strsep(&rest, "\n");
    if (strspn(line, " ") != 2) continue;
    const char *name = operation_name(arena, line + 2);
    if (*name) VEC_PUSH(arena, operations, (WeightedOpcode){name, weight});
  }
}

static int by_name(const void *a, const void *b) {
  return strcmp(((const WeightedOpcode *)a)->name, ((const WeightedOpcode *)b)->name);
}

static const char *surplus(Arena *arena, const Operations *sorted, int side) {
  const char *list = NULL;
  int balance = 0, named = 0;
  for (uint32_t i = 0; i < sorted->count; i++) {
    balance += side * sorted->items[i].weight;
    if (i + 1 < sorted->count && by_name(&sorted->items[i], &sorted->items[i + 1]) == 0) continue;
    if (balance > 0 && named++ == MOST_OPERATIONS_NAMED) return arena_printf(arena, "%s, ...", list);
    if (balance > 0) list = list ? arena_printf(arena, "%s, %s", list, sorted->items[i].name) : sorted->items[i].name;
    balance = 0;
  }
  return list;
}

const char *failure_signature(Arena *arena, const char *reason, const char *pass, const char *source_ir,
                              const char *target_ir) {
  Operations operations = {0};
  collect(arena, &operations, source_ir, 1);
  collect(arena, &operations, target_ir, -1);
  const char *cause = *pass ? arena_printf(arena, "%s in %s", reason, pass) : reason;
  if (!operations.count) return cause;
  qsort(operations.items, operations.count, sizeof(WeightedOpcode), by_name);
  const char *removed = surplus(arena, &operations, 1), *added = surplus(arena, &operations, -1);
  if (removed || added)
    return arena_printf(arena, "%s: %s -> %s", cause, removed ? removed : "nothing", added ? added : "nothing");
  /* Only operands or attributes changed, so the operations that are there say the most. */
  VEC_EACH (operation, &operations)
    operation->weight = strcmp(operation->name, "ret") != 0;
  const char *kept = surplus(arena, &operations, 1);
  return arena_printf(arena, "%s: operands or attributes of %s", cause, kept ? kept : "ret");
}
