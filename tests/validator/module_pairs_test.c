/* Runs the pairs of modules in corpus/modules/NAME.cases. A case starts with a line
 *   == TITLE | VERDICT | WORDS OF THE REASON | OPTIONS
 * of which the last two may be left out. Its other lines are IR: those that start with '-' are the source's alone, and
 * those with '+' the target's. With --passes among the options, the passes make the target. The verdict is the worst
 * that anything in the modules gets. */
#include <glob.h>
#include <string.h>

#include "support/util.h"
#include "tests/harness/program.h"

typedef struct {
  const char *title, *verdict, *words;
  char *options;
  const char *texts[2];
} Case;

static const char *next_field(char **rest) {
  char *field = *rest ? strsep(rest, "|") : NULL;
  if (!field) return "";
  field += strspn(field, " ");
  for (size_t length = strlen(field); length && field[length - 1] == ' '; length--)
    field[length - 1] = 0;
  return field;
}

static size_t severity(const json_t *answer) {
  static const char *const order[] = {"correct", "bounded", "unknown", "unsupported", "incorrect"};
  size_t i = 0;
  while (i + 1 < COUNT_OF(order) && strcmp(order[i], json_text(answer, "verdict")) != 0)
    i++;
  return i;
}

static Ran run_case(Sandbox *box, const Case *c) {
  sandbox_write(box, "a.ll", c->texts[0]);
  sandbox_write(box, "b.ll", c->texts[1]);
  bool has_passes = strstr(c->options, "--passes");
  VEC(const char *) command = {0};
  const char *const common[] = {box->program, "--json", "--no-db", "--jobs=1", "--timeout=120", "a.ll"};
  for (size_t i = 0; i < COUNT_OF(common); i++)
    VEC_PUSH(&box->arena, &command, common[i]);
  if (!has_passes) VEC_PUSH(&box->arena, &command, "b.ll");
  for (char *rest = c->options; rest && *rest;)
    VEC_PUSH(&box->arena, &command, strsep(&rest, " "));
  VEC_PUSH(&box->arena, &command, NULL);
  return sandbox_finish(box, sandbox_start(box, command.items));
}

static bool holds(Sandbox *box, const Case *c) {
  Ran ran = run_case(box, c);
  const json_t *worst = NULL;
  bool explained = false;
  JSON_EACH (answer, json_lines(box, ran.out)) {
    if (!worst || severity(answer) > severity(worst)) worst = answer;
    explained |= strcmp(json_text(answer, "verdict"), c->verdict) == 0 && strstr(json_text(answer, "reason"), c->words);
  }
  bool names_reason = *c->words || strcmp(c->verdict, "correct") == 0;
  if (worst && strcmp(json_text(worst, "verdict"), c->verdict) == 0 && explained && names_reason) return true;
  print_error("%s: expected %s (%s), and @%s is %s (%s)\n%s", c->title, c->verdict, c->words,
              json_text(worst, "function"), json_text(worst, "verdict"), json_text(worst, "reason"),
              worst ? "" : ran.err);
  return false;
}

static void check_file(Sandbox *box, const char *text, uint32_t *count, uint32_t *wrong) {
  Case c = {0};
  for (char *rest = arena_printf(&box->arena, "%s\n==", text); rest;) {
    char *line = strsep(&rest, "\n");
    if (strncmp(line, "==", 2) == 0) {
      *count += c.title != NULL;
      *wrong += c.title && !holds(box, &c);
      line += 2;
      c = (Case){.texts = {"", ""}};
      c.title = next_field(&line);
      c.verdict = next_field(&line);
      c.words = next_field(&line);
      c.options = arena_strdup(&box->arena, next_field(&line));
      continue;
    }
    for (int side = 0; c.title && side < 2; side++)
      if (*line != "+-"[side])
        c.texts[side] = arena_printf(&box->arena, "%s%s\n", c.texts[side], line + (*line == "-+"[side]));
  }
}

static void test_cases(void **state) {
  Sandbox *box = *state;
  glob_t files;
  assert_int_equal(glob("corpus/modules/*.cases", 0, NULL, &files), 0);
  uint32_t count = 0, wrong = 0;
  for (size_t i = 0; i < files.gl_pathc; i++)
    check_file(box, sandbox_read(box, arena_printf(&box->arena, "ROOT/%s", files.gl_pathv[i])), &count, &wrong);
  globfree(&files);
  assert_int_not_equal(count, 0);
  assert_int_equal(wrong, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOX_TEST(test_cases)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
