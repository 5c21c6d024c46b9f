/* Runs each .ll file under corpus/ against its "; EXPECT: VERDICT" lines, with the options of its "; FLAGS:" line.
 * An argument narrows that to the files whose path contains it. */
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/harness/program.h"

typedef VEC(const char *) Words;

typedef struct {
  Words command, functions, verdicts;
} Case;

static const char *after(const char *line, const char *prefix) {
  return strncmp(line, prefix, strlen(prefix)) == 0 ? line + strlen(prefix) : NULL;
}

static void read_case(Arena *arena, const char *text, Case *c) {
  for (char *rest = arena_strdup(arena, text); rest;) {
    char *line = strsep(&rest, "\n");
    const char *verdict = after(line, "; EXPECT: ");
    if (verdict)
      VEC_PUSH(arena, &c->verdicts, arena_strndup(arena, verdict, strspn(verdict, "abcdefghijklmnopqrstuvwxyz")));
    for (char *flags = (char *)after(line, "; FLAGS: "); flags;) {
      const char *flag = strsep(&flags, " ");
      if (*flag) VEC_PUSH(arena, &c->command, flag);
    }
    if (after(line, "define ") && c->functions.count < c->verdicts.count) {
      const char *name = strchr(line, '@') + 1;
      VEC_PUSH(arena, &c->functions, arena_strndup(arena, name, strcspn(name, "(")));
    }
  }
}

static int setup(void **state) {
  const char *path = *state;
  if (sandbox_setup(state)) return -1;
  Sandbox *box = *state;
  return symlink(arena_printf(&box->arena, "ROOT/%s", path), sandbox_path(box, "pair.ll"));
}

static void test_file(void **state) {
  Sandbox *box = *state;
  const char *const common[] = {box->program, "pair.ll", "--json", "--no-db", "--jobs=1", "--timeout=120"};
  Case c = {0};
  for (size_t i = 0; i < sizeof common / sizeof *common; i++)
    VEC_PUSH(&box->arena, &c.command, common[i]);
  read_case(&box->arena, sandbox_read(box, "pair.ll"), &c);
  VEC_PUSH(&box->arena, &c.command, NULL);
  Ran ran = sandbox_finish(box, sandbox_start(box, c.command.items));
  json_t *answers = json_lines(box, ran.out);
  if (!c.functions.count || json_array_size(answers) != c.functions.count)
    fail_msg("%u EXPECT lines and %zu answers\n%s", c.functions.count, json_array_size(answers), ran.err);
  uint32_t wrong = 0;
  JSON_EACH (answer, answers) {
    const char *verdict = json_text(answer, "verdict"), *reason = json_text(answer, "reason");
    assert_string_equal(json_text(answer, "function"), c.functions.items[answer_index]);
    if (strcmp(verdict, c.verdicts.items[answer_index]) == 0 && !after(reason, "crash")) continue;
    print_error("@%s: %s (%s), not %s\n", c.functions.items[answer_index], verdict, reason,
                c.verdicts.items[answer_index]);
    wrong++;
  }
  assert_int_equal(wrong, 0);
}

static int by_name(const FTSENT **a, const FTSENT **b) { return strcmp((*a)->fts_name, (*b)->fts_name); }

int main(int argc, char **argv) {
  Arena arena = {0};
  VEC(struct CMUnitTest) tests = {0};
  FTS *walk = fts_open((char *[]){"corpus", NULL}, FTS_PHYSICAL | FTS_NOCHDIR, by_name);
  for (const FTSENT *entry = NULL; walk && (entry = fts_read(walk));) {
    const char *extension = strrchr(entry->fts_name, '.');
    if (!extension || strcmp(extension, ".ll") != 0 || (argc > 1 && !strstr(entry->fts_path, argv[1]))) continue;
    char *path = arena_strdup(&arena, entry->fts_path);
    VEC_PUSH(&arena, &tests, (struct CMUnitTest){path, test_file, setup, sandbox_teardown, path});
  }
  if (walk) fts_close(walk);
  int failed = !tests.count || _cmocka_run_group_tests("corpus", tests.items, tests.count, NULL, NULL);
  arena_free(&arena);
  return failed;
}
