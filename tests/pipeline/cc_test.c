/* irvalidate cc */
#include <string.h>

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

static const char planted[] = "int planted(int x, int *p) { *p = x * 3; return x / 2 + 1; }\n"
                              "int spared(int x) { return x / 2; }\n";

static const char *plugin_flag(Sandbox *box) {
  return arena_printf(&box->arena, "-fpass-plugin=%s", strrchr(wrong_plugin(box), '=') + 1);
}

static void test_a_plugin_runs(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "a.c", planted);
  Ran ran = IRVALIDATE(box, "cc", "-O2", plugin_flag(box), "a.c");
  assert_status(ran, 1);
  assert_contains(ran.out, "@planted: incorrect: value mismatch (pass PlantedFold)");
  assert_contains(ran.out, "@spared: correct");
  assert_status(IRVALIDATE(box, "cc", "-O2", "a.c"), 0);
}

static void test_a_pass_of_a_plugin_is_reduced(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "a.c", planted);
  assert_contains(IRVALIDATE(box, "cc", "-O2", WRONG_OPT(box), "a.c").out, "(pass PlantedFold)");
  Ran ran = IRVALIDATE(box, "reduce", WRONG_OPT(box), "--format=issue", "1");
  assert_lacks(ran.err, "did not fail again");
  assert_contains(ran.out, "opt -S '-passes=default<O2>' -load-pass-plugin=");
  assert_lacks(ran.out, "store");
}

static void test_flags_shape_the_pipeline(void **state) {
  Sandbox *box = *state;
  /* It is long enough to be checked by its steps, which --verbose lists. */
  sandbox_write(box, "a.c",
                "#define LANE(i) p[i] = q[i] ^ r[i];\n"
                "void mix(int *restrict p, int *q, int *r) { LANE(0) LANE(1) LANE(2) LANE(3) }\n");
  static const struct {
    const char *flags;
    bool vectorises;
  } cases[] = {{"-O2", true},
               {"-O2 -fno-slp-vectorize", false},
               {"-O2 -mllvm -slp-threshold=100", false},
               {"-O2 -mllvm -opt-bisect-limit=12", false}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Ran ran = SHELL(box, arena_printf(&box->arena, "$IRVALIDATE cc --target=x86_64-linux --verbose --strict %s a.c",
                                      cases[i].flags));
    assert_status(ran, 0);
    check_contains(ran.out, "slp-vectorizer", cases[i].vectorises, __FILE__, __LINE__);
  }
}

static void test_what_cannot_be_honoured_is_refused(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "a.c", planted);
  const char *const calls[][3] = {{"-fsanitize=address", "-O2", "asan, which instruments the code"},
                                  {"-fno-vectorize", wrong_opt(box), "--opt would not follow"},
                                  {plugin_flag(box), "--passes=sroa", "-fpass-plugin has no effect"},
                                  {"-fconserve-stack", "-O2", "unknown argument"}};
  for (size_t i = 0; i < COUNT_OF(calls); i++) {
    Ran ran = IRVALIDATE(box, "cc", calls[i][0], calls[i][1], "a.c");
    assert_status(ran, 2);
    assert_contains(ran.err, calls[i][2]);
  }
}

static void test_commands_of_other_compilers(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "src/a.c", "_Static_assert(HOLDS, \"\");\nint f(int x) { return x + 1; }\n");
  sandbox_write(box, "src/flags.rsp", "-DHOLDS=1 @more.rsp\n");
  sandbox_write(box, "src/more.rsp", "-c a.c -o a.o -MD -MF a.d -fstack-usage -fsave-optimization-record\r\n");
  static const char *const commands[] = {
      "/opt/bin/aarch64-linux-gnu-gcc-12 -DHOLDS=__aarch64__ -c a.c",
      "musl-gcc -DHOLDS=1 -fconserve-stack -Wno-class-memaccess -Werror -c a.c",
      "clang -DHOLDS=1 -DUNUSED=a;b -c -o a.o -- a.c",
      "gcc @flags.rsp",
  };
  const char *entries = "{\"directory\": \"/\", \"file\": \"b.S\", \"command\": \"cc -c b.S\"}";
  for (size_t i = 0; i < COUNT_OF(commands); i++)
    entries = arena_printf(&box->arena, "%s, {\"directory\": \"%s/src\", \"file\": \"a.c\", \"command\": \"%s\"}",
                           entries, box->folder, commands[i]);
  sandbox_write(box, "build/compile_commands.json", arena_printf(&box->arena, "[%s]", entries));
  Ran ran = IRVALIDATE(box, "cc", "build");
  assert_status(ran, 0);
  assert_contains(ran.out, "4 functions: 4 correct");
  assert_contains(ran.err, "a.c: left out -fconserve-stack, which clang lacks");
  assert_contains(ran.err, "b.S: skipped");
  assert_string_equal(SHELL(box, "ls . src").out, ".:\nROOT\nbuild\nsrc\n\nsrc:\na.c\nflags.rsp\nmore.rsp\n");
}

static void test_the_main_file_alone(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "src/b.h", "int theirs(int x) { return x * 2; }\n");
  sandbox_write(box, "src/a.c", "#include \"b.h\"\nint ours(int x) { return theirs(x) + 1; }\n");
  assert_contains(IRVALIDATE(box, "cc", "src/a.c").out, "@theirs");
  const char *const paths[] = {"./src/a.c", sandbox_path(box, "src/a.c")};
  for (size_t i = 0; i < COUNT_OF(paths); i++) {
    Ran ran = IRVALIDATE(box, "cc", "--main-file-only", paths[i]);
    assert_contains(ran.out, "@ours: correct");
    assert_lacks(ran.out, "@theirs");
    assert_contains(ran.err, "left out 1 function of other files");
  }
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
                                     SANDBOX_TEST(test_a_plugin_runs),
                                     SANDBOX_TEST(test_a_pass_of_a_plugin_is_reduced),
                                     SANDBOX_TEST(test_flags_shape_the_pipeline),
                                     SANDBOX_TEST(test_what_cannot_be_honoured_is_refused),
                                     SANDBOX_TEST(test_commands_of_other_compilers),
                                     SANDBOX_TEST(test_the_main_file_alone),
                                     SANDBOX_TEST(test_wrong_calls)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
