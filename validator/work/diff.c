#include "validator/work/diff.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "support/affix.h"
#include "support/hash.h"
#include "support/map.h"
#include "support/util.h"
#include "support/vec.h"

enum { CONTEXT_LINES = 2, MOST_CELLS = 1 << 22, MOST_LINES = 400 };
#define UNMATCHED UINT32_MAX

typedef struct {
  const char *text;
  uint64_t shape;   /* a hash of the text without its numbering */
  IndexVec numbers; /* of the unnamed values and blocks in it */
  uint32_t defined; /* how many of those, from the first, it defines */
  uint32_t partner; /* on the other side, or UNMATCHED */
} DiffLine;

typedef VEC(DiffLine) DiffLines;

static void remove_debug_attachment(char *line, const char *mark) {
  char *start = strstr(line, mark);
  if (!start) return;
  const char *rest = start + strlen(mark);
  rest += strspn(rest, "0123456789");
  memmove(start, rest, strlen(rest) + 1);
}

/* False for a line that is blank or only debug information. */
static bool tidy(char *line) {
  char *predecessors = strstr(line, "  ; preds = ");
  for (; predecessors && predecessors > line && *predecessors == ' '; predecessors--)
    *predecessors = 0;
  remove_debug_attachment(line, ", !dbg !");
  remove_debug_attachment(line, " !dbg !");
  return *line && !text_starts_with(line, "    #dbg_");
}

/* The two functions of one file differ in their names, which is no change. */
static DiffLine describe_line(Arena *arena, const char *text) {
  DiffLine line = {.text = text, .partner = UNMATCHED};
  bool is_header = text_starts_with(text, "define ");
  const char *own_name = is_header ? strchr(text, '@') : NULL;
  for (const char *c = text; *c;) {
    bool is_local = isdigit((unsigned char)*c) && (c == text || c[-1] == '%');
    bool is_module_wide = isdigit((unsigned char)*c) && c > text && (c[-1] == '!' || c[-1] == '#');
    if (is_local) VEC_PUSH(arena, &line.numbers, (uint32_t)strtoul(c, NULL, 10));
    if (is_local && (is_header || c == text || c == text + strlen("  %"))) line.defined++;
    if (is_local || is_module_wide)
      c += strspn(c, "0123456789");
    else if (c == own_name)
      c += strcspn(c, "(");
    else
      line.shape = hash_add(line.shape, (unsigned char)*c++);
  }
  return line;
}

static DiffLines split_lines(Arena *arena, const char *text) {
  DiffLines lines = {0};
  for (char *rest = arena_strdup(arena, text); rest;) {
    char *line = strsep(&rest, "\n");
    if (tidy(line)) VEC_PUSH(arena, &lines, describe_line(arena, line));
  }
  return lines;
}

static void match(DiffLines *a, DiffLines *b, uint32_t i, uint32_t j) {
  a->items[i].partner = j;
  b->items[j].partner = i;
}

/* The longest common subsequence of the `rows` and `columns` lines that follow the first `start`. */
static void match_middle(Arena *arena, DiffLines *a, DiffLines *b, uint32_t start, uint32_t rows, uint32_t columns) {
  size_t width = (size_t)columns + 1;
  uint16_t *longest = ARENA_ARRAY(arena, uint16_t, width * (rows + 1));
  for (uint32_t i = rows; i--;)
    for (uint32_t j = columns; j--;) {
      uint16_t *cell = &longest[i * width + j];
      bool same = a->items[start + i].shape == b->items[start + j].shape;
      *cell = (uint16_t)(same ? cell[width + 1] + 1u : max_u32(cell[width], cell[1]));
    }
  for (uint32_t i = 0, j = 0; i < rows && j < columns;) {
    const uint16_t *cell = &longest[i * width + j];
    if (a->items[start + i].shape == b->items[start + j].shape)
      match(a, b, start + i++, start + j++);
    else if (cell[width] >= cell[1])
      i++;
    else
      j++;
  }
}

/* A middle that is too large for the table counts as changed throughout. */
static void match_shapes(Arena *arena, DiffLines *a, DiffLines *b) {
  uint32_t start = 0, a_end = a->count, b_end = b->count;
  for (; start < a_end && start < b_end && a->items[start].shape == b->items[start].shape; start++)
    match(a, b, start, start);
  while (a_end > start && b_end > start && a->items[a_end - 1].shape == b->items[b_end - 1].shape)
    match(a, b, --a_end, --b_end);
  uint32_t rows = a_end - start, columns = b_end - start;
  if ((uint64_t)rows * columns <= MOST_CELLS) match_middle(arena, a, b, start, rows, columns);
}

/* Matched lines pair the values that they define. A line whose operands are not paired has changed after all. */
static void unmatch_other_operands(Arena *arena, DiffLines *a, DiffLines *b) {
  Map forward = {0}, backward = {0}; /* numbers, plus one */
  VEC_EACH (line, a) {
    for (uint32_t k = 0; line->partner != UNMATCHED && k < line->defined; k++) {
      const IndexVec *others = &b->items[line->partner].numbers;
      if (k >= others->count) break;
      map_put(arena, &forward, line->numbers.items[k], others->items[k] + 1ull);
      map_put(arena, &backward, others->items[k], line->numbers.items[k] + 1ull);
    }
  }
  VEC_EACH (line, a) {
    if (line->partner == UNMATCHED) continue;
    DiffLine *other = &b->items[line->partner];
    bool same = line->numbers.count == other->numbers.count;
    for (uint32_t k = 0; same && k < line->numbers.count; k++) {
      uint32_t here = line->numbers.items[k], there = other->numbers.items[k];
      bool is_paired = map_get(&forward, here) || map_get(&backward, there);
      same = is_paired ? map_get(&forward, here) == there + 1ull : here == there;
    }
    if (!same) line->partner = other->partner = UNMATCHED;
  }
}

typedef VEC(const char *) MarkedLines;

static MarkedLines mark_lines(Arena *arena, const DiffLines *a, const DiffLines *b) {
  MarkedLines marked = {0};
  for (uint32_t i = 0, j = 0; i < a->count || j < b->count;) {
    if (i < a->count && a->items[i].partner == UNMATCHED) {
      VEC_PUSH(arena, &marked, arena_printf(arena, "-%s", a->items[i++].text));
    } else if (j < b->count && b->items[j].partner == UNMATCHED) {
      VEC_PUSH(arena, &marked, arena_printf(arena, "+%s", b->items[j++].text));
    } else {
      VEC_PUSH(arena, &marked, arena_printf(arena, " %s", a->items[i++].text));
      j++;
    }
  }
  return marked;
}

static bool is_near_a_change(const MarkedLines *marked, uint32_t index) {
  uint32_t end = min_u32(index + CONTEXT_LINES + 1, marked->count);
  for (uint32_t i = index - min_u32(index, CONTEXT_LINES); i < end; i++)
    if (*marked->items[i] != ' ') return true;
  return false;
}

json_t *diff_of_functions(const char *source, const char *target) {
  Arena arena = {0};
  DiffLines a = split_lines(&arena, source), b = split_lines(&arena, target);
  match_shapes(&arena, &a, &b);
  unmatch_other_operands(&arena, &a, &b);
  MarkedLines marked = mark_lines(&arena, &a, &b);
  json_t *diff = json_array();
  bool left_out = false;
  for (uint32_t i = 0; i < marked.count; i++) {
    if (json_array_size(diff) >= MOST_LINES) {
      json_array_append_new(diff, json_sprintf("@@ and %u more lines", marked.count - i));
      break;
    }
    bool shown = is_near_a_change(&marked, i);
    if (shown && left_out && json_array_size(diff)) json_array_append_new(diff, json_string("@@"));
    if (shown) json_array_append_new(diff, json_from_bytes(marked.items[i]));
    left_out = !shown;
  }
  arena_free(&arena);
  return diff;
}
