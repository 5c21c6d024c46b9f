/* Each row of tests/faults.tsv can still be planted. scripts/plant-faults, which takes minutes, plants them. */
#include <string.h>

#include "tests/harness/program.h"

enum { COLUMN_FAULT, COLUMN_TEST, COLUMN_FILE, COLUMN_RIGHT, COLUMN_WRONG, COLUMN_COUNT };

static const char *read_source(Sandbox *box, const char *path) {
  return sandbox_read(box, arena_printf(&box->arena, "ROOT/%s", path));
}

/* A test is a program's name. After a colon comes a part of a corpus file's path, or the name of one of its tests. */
static bool test_exists(Sandbox *box, char *test) {
  const char *program = strsep(&test, ":");
  const char *source = read_source(box, arena_printf(&box->arena, "tests/%s_test.c", program));
  if (!source || !test) return source;
  if (strcmp(program, "corpus") != 0) return strstr(source, test);
  return *RUN(box, "find", "ROOT/corpus/", "-path", arena_printf(&box->arena, "*%s*", test), "-name", "*.ll").out;
}

/* NULL if the row is in order. */
static const char *flaw_of(Sandbox *box, char *row) {
  char *columns[COLUMN_COUNT];
  for (int i = 0; i < COLUMN_COUNT; i++)
    columns[i] = strsep(&row, "\t");
  if (!columns[COLUMN_WRONG] || row) return "it needs five columns";
  if (strcmp(columns[COLUMN_RIGHT], columns[COLUMN_WRONG]) == 0) return "it changes nothing";
  if (!test_exists(box, columns[COLUMN_TEST])) return "its test is gone";
  const char *source = read_source(box, columns[COLUMN_FILE]);
  const char *found = source ? strstr(source, columns[COLUMN_RIGHT]) : NULL;
  if (!found) return "its file does not hold the text";
  return strstr(found + 1, columns[COLUMN_RIGHT]) ? "its file holds the text twice" : NULL;
}

static void no_row_is_stale(void **state) {
  Sandbox *box = *state;
  const char *table = read_source(box, "tests/faults.tsv");
  assert_non_null(table);
  char *rest = arena_strdup(&box->arena, table);
  strsep(&rest, "\n"); /* the header */
  uint32_t rows = 0, stale = 0;
  for (char *row; (row = strsep(&rest, "\n")) && *row; rows++) {
    const char *flaw = flaw_of(box, row);
    if (flaw) print_error("\"%s\": %s\n", row, flaw);
    stale += flaw != NULL;
  }
  assert_true(rows > 0);
  assert_int_equal(stale, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOX_TEST(no_row_is_stale)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
