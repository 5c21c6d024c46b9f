/* irvalidate cc */
#include "support/util.h"
#include "tests/harness/passes.h"

static const char source[] = "int next(int x) { return x + STEP; }\n"
                             "int half(int x) {\n"
                             "  return x / 2;\n"
                             "}\n";

static void test_c_and_cpp(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "a.c", source);
  sandbox_write(box, "b.cpp", "template <class T> T twice(T x) { return x + x; }\nint f(int x) { return twice(x); }\n");
  Ran ran = IRVALIDATE(box, "cc", "-O3", "-D", "STEP=1", "-c", "-o", "a.o", "-MD", "a.c");
  assert_status(ran, 0);
  assert_contains(ran.out, "a.c:2: @half: correct");
  assert_null(sandbox_read(box, "a.o"));
  assert_null(sandbox_read(box, "a.d"));
  assert_contains(IRVALIDATE(box, "cc", "--json", "b.cpp").out, "\"origin\":\"b.cpp:2\"");
}

static void test_a_failure_points_to_its_line(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "a.c", source);
  Ran ran = IRVALIDATE(box, "cc", WRONG_OPT(box), "--passes=sroa,wrong-half", "-DSTEP=1", "a.c");
  assert_status(ran, 1);
  assert_contains(ran.out, "a.c:2: @half: incorrect: value mismatch (pass wrong-half)");
  assert_contains(ran.out, " at a.c:3\n");
}

static void test_a_known_departure_is_bounded(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "a.c",
                "struct pair { short a, b; };\n"
                "void copy(struct pair *to, struct pair *from) { *to = *from; }\n"
                "void back(struct pair *to, struct pair *from) { *from = *to; }\n");
  Ran ran = IRVALIDATE(box, "cc", "-O2", "a.c");
  assert_status(ran, 3);
  assert_contains(ran.out, "@copy: bounded by exact-copies (pass instcombine)\n");
  assert_contains(ran.out, "\n2 bounded by a known departure of LLVM from the LangRef: --exact-copies accepts it");
  assert_status(IRVALIDATE(box, "cc", "--passes=instcombine", "a.c"), 3);
  assert_status(IRVALIDATE(box, "cc", "-O2", "--exact-copies", "a.c"), 0);
  ran = IRVALIDATE(box, "cc", "-O2", "--strict", "a.c");
  assert_status(ran, 1);
  assert_contains(ran.out, "(pass instcombine) (needs copy)");
  assert_contains(IRVALIDATE(box, "reduce", "1").out, "; needs: copy\n; pass: instcombine\n");
}

/* SROA goes on to take the copied word apart, which the two ends alone cannot tell from a mistake. */
static void test_a_departure_in_an_inlined_callee(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "a.c",
                "struct pair { short a, b; };\n"
                "void copy(struct pair *to, struct pair *from) { *to = *from; }\n"
                "void bump(struct pair *to, struct pair *from) {\n"
                "  struct pair p;\n  copy(&p, from);\n  p.a++;\n  copy(to, &p);\n}\n");
  assert_contains(IRVALIDATE(box, "cc", "-O2", "--func=bump", "a.c").out, "@bump: bounded by exact-copies");
}

static void test_a_project(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "src/a.c", source);
  sandbox_write(box, "src/b c.c", "int one(void) { return sizeof NAME; }\n");
  sandbox_write(
      box, "compile_commands.json",
      arena_printf(&box->arena,
                   "[{\"directory\": \"%1$s/src\", \"file\": \"a.c\", \"arguments\": [\"absent-cc\", \"-DSTEP=1\", "
                   "\"-c\", \"a.c\", \"-o\", \"a.o\"]},\n"
                   " {\"directory\": \"%1$s/src\", \"file\": \"b c.c\", \"command\": \"ccache gcc -O1 "
                   "-DNAME='\\\"x y\\\"' -c 'b c.c'\"}]",
                   box->folder));
  Ran ran = IRVALIDATE(box, "cc");
  assert_status(ran, 0);
  assert_contains(ran.out, "3 functions: 3 correct");
  assert_null(sandbox_read(box, "src/a.o"));
}

static void test_wrong_calls(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "a.c", source);
  sandbox_write(box, "cut.json", "[{\"file\":");
  sandbox_write(box, "short.json", "[{\"file\": \"a.c\"}]");
  static const char *const calls[][2] = {
      {"a.c", "a.c:1:30: error: use of undeclared identifier 'STEP'"},
      {"none.c", "none.c"},
      {"-O2", "no C or C++ file"},
      {"--clang=./none a.c", "no such program"},
      {"cut.json", "cut.json:1:"},
      {"short.json", "entry 1 needs"},
  };
  for (size_t i = 0; i < COUNT_OF(calls); i++) {
    Ran ran = SHELL(box, arena_printf(&box->arena, "$IRVALIDATE cc %s", calls[i][0]));
    assert_status(ran, 2);
    assert_contains(ran.err, calls[i][1]);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOX_TEST(test_c_and_cpp),
                                     SANDBOX_TEST(test_a_failure_points_to_its_line),
                                     SANDBOX_TEST(test_a_known_departure_is_bounded),
                                     SANDBOX_TEST(test_a_departure_in_an_inlined_callee),
                                     SANDBOX_TEST(test_a_project),
                                     SANDBOX_TEST(test_wrong_calls)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
