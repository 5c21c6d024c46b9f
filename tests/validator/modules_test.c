/* Verdicts that depend on how two files differ outside the function. */
#include "support/util.h"
#include "tests/harness/program.h"

static const char *verdict_of(Sandbox *box, const char *before, const char *after) {
  sandbox_write(box, "a.ll", before);
  sandbox_write(box, "b.ll", after);
  Ran ran = IRVALIDATE(box, "--json", "--no-db", "--func=f", "a.ll", "b.ll");
  return json_text(json_array_get(json_lines(box, ran.out), 0), "verdict");
}

static void test_a_changed_variable_is_not_accepted(void **state) {
  Sandbox *box = *state;
  static const char form[] = "@v = %s\ndeclare void @use(ptr)\n"
                             "define void @f() {\n  call void @use(ptr @v)\n  ret void\n}\n";
  static const char *const cases[][2] = {
      {"internal global i32 0, align 16", "correct"},
      {"internal global i32 0, align 4", "unknown"},
      {"internal global i16 0, align 8", "unknown"},
      {"internal constant i32 0, align 8", "unknown"},
      {"internal thread_local global i32 0, align 8", "unknown"},
  };
  const char *before = arena_printf(&box->arena, form, "internal global i32 0, align 8");
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_string_equal(verdict_of(box, before, arena_printf(&box->arena, form, cases[i][0])), cases[i][1]);
}

static void test_speculatable_is_the_sources_to_say(void **state) {
  static const char *const plain = "declare i8 @g() memory(none) nounwind willreturn\n"
                                   "define void @f() {\n  ret void\n}\n",
                           *const safe = "declare i8 @g() memory(none) nounwind willreturn speculatable\n"
                                         "define void @f() {\n  ret void\n}\n",
                           *const calls = "declare i8 @g() memory(none) nounwind willreturn speculatable\n"
                                          "define void @f() {\n  call i8 @g()\n  ret void\n}\n";
  assert_string_equal(verdict_of(*state, safe, calls), "correct");
  assert_string_equal(verdict_of(*state, plain, calls), "incorrect");
}

static void test_what_an_internal_variable_holds_may_be_known(void **state) {
  Sandbox *box = *state;
  static const char form[] = "@v = %s global i8 0\n"
                             "define %s i8 @f() {\n  %%old = load i8, ptr @v\n  store i8 7, ptr @v\n"
                             "  ret i8 %%old\n}\n";
  static const char *const cases[][2] = {{"internal", "correct"}, {"", "incorrect"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_string_equal(verdict_of(box, arena_printf(&box->arena, form, cases[i][0], ""),
                                   arena_printf(&box->arena, form, cases[i][0], "range(i8 0, 8)")),
                        cases[i][1]);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOX_TEST(test_a_changed_variable_is_not_accepted),
      SANDBOX_TEST(test_speculatable_is_the_sources_to_say),
      SANDBOX_TEST(test_what_an_internal_variable_holds_may_be_known),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
