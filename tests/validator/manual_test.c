/* Runs the commands that the manual shows, and compares their output with what it shows.
 *
 * In a ```console block, a line that starts with "$ " is a command, and the lines after it are its standard output.
 * "..." stands for any text, and alone on a line for any number of lines. Blank lines do not count. A command with no
 * lines after it has to succeed. A ```c block whose first line is "// NAME" is saved as that file. */
#include <fnmatch.h>
#include <string.h>

#include "support/affix.h"
#include "tests/harness/program.h"

typedef VEC(const char *) Lines;

static Lines split_lines(Sandbox *box, const char *text, bool keep_blank) {
  Lines lines = {0};
  while (*text) {
    size_t length = strcspn(text, "\n");
    if (length || keep_blank) VEC_PUSH(&box->arena, &lines, arena_strndup(&box->arena, text, length));
    text += length + (text[length] == '\n');
  }
  VEC_PUSH(&box->arena, &lines, NULL);
  return lines;
}

static bool line_matches(Sandbox *box, const char *shown, const char *actual) {
  char *pattern = arena_alloc(&box->arena, 2 * strlen(shown) + 1), *end = pattern;
  while (*shown) {
    if (text_starts_with(shown, "...")) {
      *end++ = '*';
      shown += strlen("...");
    } else {
      *end++ = '\\';
      *end++ = *shown++;
    }
  }
  return fnmatch(pattern, actual, 0) == 0;
}

/* Both lists end with NULL. */
static bool lines_match(Sandbox *box, const char **shown, const char **actual) {
  if (!*shown) return !*actual;
  if (!strcmp(*shown + strspn(*shown, " "), "..."))
    return lines_match(box, shown + 1, actual) || (*actual && lines_match(box, shown, actual + 1));
  return *actual && line_matches(box, *shown, *actual) && lines_match(box, shown + 1, actual + 1);
}

static bool output_matches(Sandbox *box, const char *shown, const char *actual) {
  return lines_match(box, split_lines(box, shown, false).items, split_lines(box, actual, false).items);
}

/* The limits keep the test quick, and its verdicts the same in a sanitizer's slow build. */
static const char prelude[] = "irvalidate() {\n"
                              "  case $1 in\n"
                              "    review) set -- \"$@\" --rounds=1 ;;\n"
                              "    cc | sweep) set -- \"$@\" --timeout=300 ;;\n"
                              "  esac\n"
                              "  \"$IRVALIDATE\" \"$@\"\n"
                              "}\n";

/* Gives the exit status, which the next command finds in $?. */
static int run_command(Sandbox *box, const char *command, const char *shown, int last_status) {
  Ran ran = SHELL(box, arena_printf(&box->arena, "%s(exit %d); %s", prelude, last_status, command));
  bool is_as_shown = *shown ? output_matches(box, shown, ran.out) : ran.status == 0;
  if (!is_as_shown)
    fail_msg("$ %s\nThe manual shows:\n%s\nIt ended with %d, and printed:\n%s%s", command, shown, ran.status, ran.out,
             ran.err);
  return ran.status;
}

/* The text from the next line up to the end of the block or the next command. It leaves `*line` at its last line. */
static const char *take_text(Sandbox *box, const char ***line) {
  const char *text = "";
  while ((*line)[1] && !text_starts_with((*line)[1], "```") && !text_starts_with((*line)[1], "$ "))
    text = arena_printf(&box->arena, "%s%s\n", text, *++*line);
  return text;
}

/* Gives the number of commands. */
static int run_page(Sandbox *box, const char *page) {
  assert_status(RUN(box, "ln", "-sfn", "ROOT/corpus", "corpus"), 0);
  const char *text = sandbox_read(box, page);
  assert_non_null(text);
  const char *fence = "";
  int commands = 0, status = 0;
  for (const char **line = split_lines(box, text, true).items; *line; line++) {
    if (text_starts_with(*line, "```")) fence = *line;
    if (!strcmp(*line, "```c") && line[1] && text_starts_with(line[1], "// ")) {
      const char *name = line[1] + strlen("// ");
      sandbox_write(box, name, take_text(box, &line));
    } else if (!strcmp(fence, "```console") && text_starts_with(*line, "$ ")) {
      const char *command = *line + strlen("$ ");
      status = run_command(box, command, take_text(box, &line), status);
      commands++;
    }
  }
  return commands;
}

static void test_other_output_does_not_match(void **state) {
  Sandbox *box = *state;
  assert_true(output_matches(box, "a [1]\n...\nd (... s)\n", "a [1]\n\nb\nc\nd (0.1 s)\n"));
  assert_false(output_matches(box, "a [1]\n", "a 1\n"));
  assert_false(output_matches(box, "a\nc\n", "a\nb\nc\n"));
  assert_false(output_matches(box, "a\n", "a\nb\n"));
  assert_false(output_matches(box, "...\nc\n...\nb\n", "a\nb\nc\n"));
}

/* The README's reader has an LLVM checkout with a new test and a build of opt, and a program in src/. */
static void test_the_readme(void **state) {
  Sandbox *box = *state;
  assert_status(SHELL(box, "git init -qb main && git -c user.name=t -c user.email=t@example.invalid commit -qm a "
                           "--allow-empty && mkdir -p build/bin && ln -s \"$(command -v opt-22)\" build/bin/opt"),
                0);
  sandbox_write(box, "test/new.ll",
                "; RUN: opt -passes=instsimplify -S %s\n"
                "define i8 @f(i8 %x) {\n  %r = add i8 %x, 0\n  ret i8 %r\n}\n");
  sandbox_write(box, "src/twice.c", "int twice(int x) { return x + x; }\n");
  assert_int_equal(run_page(box, "ROOT/README.md"), 5);
  assert_contains(sandbox_read(box, "review.md"), "The tests: 1 correct");
  assert_contains(sandbox_read(box, "nightly.html"), "twice");
}

static void test_the_tutorial(void **state) { assert_in_range(run_page(*state, "ROOT/docs/tutorial.md"), 10, 20); }

static void test_the_other_pages(void **state) {
  Sandbox *box = *state;
  Ran pages = SHELL(box, "grep -rl --include='*.md' --exclude=tutorial.md '^```console' ROOT/docs");
  assert_status(pages, 0);
  for (const char **page = split_lines(box, pages.out, false).items; *page; page++)
    assert_int_not_equal(run_page(box, *page), 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOX_TEST(test_other_output_does_not_match),
      SANDBOX_TEST(test_the_readme),
      SANDBOX_TEST(test_the_tutorial),
      SANDBOX_TEST(test_the_other_pages),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
