/* What a caller's verdict may take from the attributes that its callees gain. */
#include <string.h>

#include "tests/harness/program.h"

/* The verdict and the reason for @caller. */
static const char *check_caller(Sandbox *box, const char *before, const char *after, const char *option) {
  sandbox_write(box, "a.ll", before);
  sandbox_write(box, "b.ll", after);
  Ran ran = IRVALIDATE(box, "--json", "--no-db", option, "a.ll", "b.ll");
  JSON_EACH (answer, json_lines(box, ran.out))
    if (strcmp(json_text(answer, "function"), "caller") == 0)
      return arena_printf(&box->arena, "%s: %s", json_text(answer, "verdict"), json_text(answer, "reason"));
  return ran.err;
}

/* @caller calls @middle, which calls @leaf. All three gain nounwind. */
static const char *check_chain(Sandbox *box, const char *leaf_body, const char *option) {
  static const char form[] = "declare void @any()\n"
                             "define void @leaf() %s {\n  %s\n  ret void\n}\n"
                             "define void @middle() %s {\n  call void @leaf()\n  ret void\n}\n"
                             "define void @caller() %s {\n  call void @middle()\n  ret void\n}\n";
  const char *before = arena_printf(&box->arena, form, "", leaf_body, "", "");
  const char *after = arena_printf(&box->arena, form, "nounwind", leaf_body, "nounwind", "nounwind");
  return check_caller(box, before, after, option);
}

static void test_a_callee_that_is_checked_too_takes_the_blame(void **state) {
  assert_string_equal(check_chain(*state, "call void @any()", "--jobs=1"), "correct: ");
}

static void test_func_checks_the_callees_that_the_proof_rests_on(void **state) {
  assert_string_equal(check_chain(*state, "", "--func=caller"), "correct: ");
  assert_contains(check_chain(*state, "call void @any()", "--func=caller"),
                  "unknown: the proof rests on attributes that @leaf gains, which is incorrect");
}

static void test_a_cycle_does_not_justify_its_own_willreturn(void **state) {
  Sandbox *box = *state;
  static const char form[] = "define void @other() %s {\n  call void @caller()\n  ret void\n}\n"
                             "define void @caller() %s {\n  call void @other()\n  ret void\n}\n";
  static const char *const attributes[] = {"willreturn", "mustprogress", "norecurse"};
  const char *before = arena_printf(&box->arena, form, "", "");
  for (size_t i = 0; i < sizeof attributes / sizeof *attributes; i++)
    assert_contains(
        check_caller(box, before, arena_printf(&box->arena, form, attributes[i], attributes[i]), "--jobs=1"),
        "unknown: ");
  assert_string_equal(
      check_caller(box, before, arena_printf(&box->arena, form, "nounwind", "nounwind"), "--func=caller"), "correct: ");
}

static void test_a_replaceable_callee_lends_no_attributes(void **state) {
  Sandbox *box = *state;
  static const char form[] = "define %s void @callee() %s {\n  ret void\n}\n"
                             "define void @caller() %s {\n  call void @callee()\n  ret void\n}\n";
  static const char *const linkages[] = {"weak", "linkonce_odr"};
  for (size_t i = 0; i < sizeof linkages / sizeof *linkages; i++) {
    const char *before = arena_printf(&box->arena, form, linkages[i], "", "");
    const char *after = arena_printf(&box->arena, form, linkages[i], "memory(none)", "memory(none)");
    assert_string_not_equal(check_caller(box, before, after, "--jobs=1"), "correct: ");
  }
}

/* The range was inferred from the call, so it cannot excuse a change to the call. */
static void test_an_internal_callees_new_range_excuses_no_argument(void **state) {
  Sandbox *box = *state;
  static const char form[] = "declare void @use(i8)\n"
                             "define internal void @callee(i8 %s %%x) {\n  call void @use(i8 %%x)\n  ret void\n}\n"
                             "define void @caller() {\n  call void @callee(i8 %d)\n  ret void\n}\n";
  const char *before = arena_printf(&box->arena, form, "", 6);
  assert_string_equal(check_caller(box, before, arena_printf(&box->arena, form, "range(i8 6, 7)", 6), "--jobs=1"),
                      "correct: ");
  assert_string_not_equal(check_caller(box, before, arena_printf(&box->arena, form, "range(i8 5, 6)", 5), "--jobs=1"),
                          "correct: ");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOX_TEST(test_a_callee_that_is_checked_too_takes_the_blame),
      SANDBOX_TEST(test_func_checks_the_callees_that_the_proof_rests_on),
      SANDBOX_TEST(test_a_cycle_does_not_justify_its_own_willreturn),
      SANDBOX_TEST(test_a_replaceable_callee_lends_no_attributes),
      SANDBOX_TEST(test_an_internal_callees_new_range_excuses_no_argument),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
