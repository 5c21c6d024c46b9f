/* Runs each .ll file under corpus/ against its "; EXPECT: VERDICT: WORDS" lines, with the options of its "; FLAGS:"
 * line. The words are a part of the reason, or of a bound. `unknown` and `unsupported` must have them, and after
 * `correct` they are only a remark. An argument narrows the run to the files whose path contains it. */
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/harness/program.h"

typedef struct {
  const char *function, *verdict, *words;
} Expectation;

typedef struct {
  VEC(const char *) command;
  VEC(Expectation) expected;
} Case;

static const char *after(const char *line, const char *prefix) {
  return strncmp(line, prefix, strlen(prefix)) == 0 ? line + strlen(prefix) : NULL;
}

static Expectation read_expectation(Arena *arena, const char *text) {
  size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz");
  const char *words = after(text + length, ": ");
  return (Expectation){.function = "", .verdict = arena_strndup(arena, text, length), .words = words ? words : ""};
}

static void read_case(Arena *arena, const char *text, Case *c) {
  for (char *rest = arena_strdup(arena, text); rest;) {
    char *line = strsep(&rest, "\n");
    const char *expectation = after(line, "; EXPECT: ");
    if (expectation) VEC_PUSH(arena, &c->expected, read_expectation(arena, expectation));
    for (char *flags = (char *)after(line, "; FLAGS: "); flags;) {
      const char *flag = strsep(&flags, " ");
      if (*flag) VEC_PUSH(arena, &c->command, flag);
    }
    if (after(line, "define ") && c->expected.count && !*VEC_LAST(&c->expected).function) {
      const char *name = strchr(line, '@') + 1;
      VEC_LAST(&c->expected).function = arena_strndup(arena, name, strcspn(name, "("));
    }
  }
}

/* The reason, and then the bounds. */
static const char *explanation(Arena *arena, const json_t *answer) {
  const char *text = json_text(answer, "reason");
  JSON_EACH (bound, json_object_get(answer, "bounds"))
    text = arena_printf(arena, "%s%s%s", text, *text ? ", " : "", json_string_value(bound));
  return text;
}

/* NULL if the answer is the one expected. */
static const char *complaint(const Expectation *expected, const char *verdict, const char *why) {
  if (strcmp(verdict, expected->verdict) != 0) return "another verdict is expected";
  if (strcmp(verdict, "correct") == 0) return NULL;
  if (after(why, "crash") || after(why, "timeout")) return "a crash or a timeout never passes";
  bool needs_words = strcmp(verdict, "unknown") == 0 || strcmp(verdict, "unsupported") == 0;
  if (needs_words && !*expected->words) return "the EXPECT line must name the reason";
  return strstr(why, expected->words) ? NULL : "another reason is expected";
}

static int setup(void **state) {
  const char *path = *state;
  if (sandbox_setup(state)) return -1;
  Sandbox *box = *state;
  return symlink(arena_printf(&box->arena, "ROOT/%s", path), sandbox_path(box, "pair.ll"));
}

/* Small pairs seldom get as far as the proof by regions, so it is tried on each wrong one. */
static uint32_t count_false_region_proofs(Sandbox *box, Case *c) {
  VEC_LAST(&c->command) = "--method=regions";
  VEC_PUSH(&box->arena, &c->command, "--no-confirm");
  VEC_PUSH(&box->arena, &c->command, NULL);
  json_t *answers = json_lines(box, sandbox_finish(box, sandbox_start(box, c->command.items)).out);
  assert_int_equal(json_array_size(answers), c->expected.count);
  uint32_t wrong = 0;
  JSON_EACH (answer, answers) {
    bool is_false = !strcmp(json_text(answer, "verdict"), "correct") &&
                    !strcmp(c->expected.items[answer_index].verdict, "incorrect");
    if (!is_false && !after(json_text(answer, "reason"), "crash")) continue;
    print_error("@%s: %s (%s) by regions\n", json_text(answer, "function"), json_text(answer, "verdict"),
                json_text(answer, "reason"));
    wrong++;
  }
  return wrong;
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
  if (!c.expected.count || json_array_size(answers) != c.expected.count)
    fail_msg("%u EXPECT lines and %zu answers\n%s", c.expected.count, json_array_size(answers), ran.err);
  uint32_t wrong = 0;
  JSON_EACH (answer, answers) {
    const Expectation *expected = &c.expected.items[answer_index];
    assert_string_equal(json_text(answer, "function"), expected->function);
    const char *verdict = json_text(answer, "verdict"), *why = explanation(&box->arena, answer);
    const char *problem = complaint(expected, verdict, why);
    if (!problem) continue;
    print_error("@%s: %s (%s), but %s: %s (%s)\n", expected->function, verdict, why, problem, expected->verdict,
                expected->words);
    wrong++;
  }
  assert_int_equal(wrong + count_false_region_proofs(box, &c), 0);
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
