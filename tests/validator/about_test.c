/* What the program says about itself, and that the manual and the tests keep up with its options. */
#include <string.h>

#include "tests/harness/program.h"
#include "validator/cli/about.h"

static void test_help_fits_a_screen(void **state) {
  Ran ran = IRVALIDATE((Sandbox *)*state, "--help");
  assert_status(ran, 0);
  assert_contains(ran.out, "Examples:");
  int lines = 0;
  for (const char *line = ran.out; *line; line += strcspn(line, "\n") + 1, lines++)
    assert_in_range(strcspn(line, "\n"), 0, 80);
  assert_in_range(lines, 10, 24);
}

static void test_a_command_lists_its_own_options(void **state) {
  const char *help = IRVALIDATE((Sandbox *)*state, "prune", "-h").out;
  assert_contains(help, "--keep=N");
  assert_lacks(help, "--timeout");
}

static void test_version_and_intrinsics(void **state) {
  Sandbox *box = *state;
  const char *version = IRVALIDATE(box, "--version").out;
  assert_contains(version, "\nLLVM ");
  assert_contains(version, "boolector ");
  assert_contains(IRVALIDATE(box, "--list-intrinsics").out, "llvm.ctpop\t");
}

static void test_every_option_is_documented_and_tested(void **state) {
  Sandbox *box = *state;
  const char *help = IRVALIDATE(box, "--help-all").out;
  const char *man = SHELL(box, "$IRVALIDATE --print-man-page | sed 's/\\\\-/-/g'").out;
  const char *manual = SHELL(box, "cat ROOT/docs/*.md").out,
             *tests = SHELL(box, "grep -rh -e- ROOT/tests; grep -rh FLAGS: ROOT/corpus").out;
  for (const OptionInfo *option = option_table; option->name; option++) {
    const char *name = arena_printf(&box->arena, "-%s", option->name);
    assert_contains(help, option_spelling(&box->arena, option));
    assert_contains(man, option_spelling(&box->arena, option));
    if (!strstr(manual, name) || !strstr(tests, name)) fail_msg("%s is not in both the manual and a test", name);
  }
}

static const char *completions(Sandbox *box, const char *words) {
  return SHELL(box, arena_printf(&box->arena,
                                 "eval \"$($IRVALIDATE --print-completion)\"; COMP_WORDS=(irvalidate %s);"
                                 "COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _irvalidate; echo ${COMPREPLY[*]}",
                                 words))
      .out;
}

static void test_completion(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "swap.ll", "");
  assert_string_equal(completions(box, "sw"), "sweep swap.ll\n");
  assert_string_equal(completions(box, "--time"), "--timeout=\n");
  assert_string_equal(completions(box, "sweep --sha"), "--shard=\n");
  assert_string_equal(completions(box, "show --sha"), "\n");
  assert_string_equal(completions(box, "a.ll --uninit ="), "undef poison\n");
  assert_string_equal(completions(box, "sweep --fail-on = r"), "regression\n");
  assert_string_equal(completions(box, "triage 1 f"), "false-alarm fixed\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOX_TEST(test_help_fits_a_screen),
      SANDBOX_TEST(test_a_command_lists_its_own_options),
      SANDBOX_TEST(test_version_and_intrinsics),
      SANDBOX_TEST(test_every_option_is_documented_and_tested),
      SANDBOX_TEST(test_completion),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
