/* What the report of a failure, or of an undecided function, tells its reader. */
#include <string.h>

#include "support/util.h"
#include "tests/harness/pairs.h"
#include "tests/harness/passes.h"
#include "validator/work/diff.h"

static const char *report_of(Sandbox *box, const char *pair, const char *flag) {
  sandbox_write(box, "pair.ll", pair);
  return IRVALIDATE(box, "--no-db", "--timeout=60", "pair.ll", flag).out;
}

static const char *from(const char *text, const char *part) {
  assert_contains(text, part);
  return strstr(text, part);
}

static void test_the_input_the_difference_and_the_diff_come_first(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "a.ll", halving_module);
  const char *out = IRVALIDATE(box, "--no-db", WRONG_OPT(box), "--passes=sroa,wrong-half", "a.ll").out;
  const char *diff = from(from(from(out, "\n  Inputs\n"), "\n  Difference: "), "\n  Changed by wrong-half\n");
  from(from(from(diff, "    -  %h = sdiv i32 %sum, 2\n"), "    +  %half = ashr i32 %sum, 1\n"), "\n  Source\n");
  assert_lacks(out, "; Before");
  out = IRVALIDATE(box, "--no-db", "--verbose", WRONG_OPT(box), "--passes=sroa,wrong-half", "a.ll").out;
  assert_contains(out, "; Before wrong-half\n");
}

static const char *diff_text(Sandbox *box, const char *source, const char *target) {
  json_t *diff = diff_of_functions(source, target);
  const char *text = "";
  JSON_EACH (line, diff)
    text = arena_printf(&box->arena, "%s%s\n", text, json_string_value(line));
  json_decref(diff);
  return text;
}

static void test_renumbering_is_no_change(void **state) {
  Sandbox *box = *state;
  static const char source[] =
      "define i8 @f(i8 %0) #1 {\n  %2 = not i8 %0\n  %3 = neg i8 %0, !dbg !7\n  %4 = inc i8 %3\n"
      "  %5 = dec i8 %4, !tbaa !2\n  %6 = sub i8 %5, %4\n  ret i8 %6\n}\n";
  static const char target[] = "define i8 @f(i8 %%0) #0 {\n  %%2 = neg i8 %%0\n  %%3 = inc i8 %%2\n"
                               "  %%4 = dec i8 %%3, !tbaa !9\n  %%5 = sub i8 %s\n  ret i8 %%5\n}\n";
  assert_string_equal(diff_text(box, source, source), "");
  assert_string_equal(diff_text(box, source, arena_printf(&box->arena, target, "%4, %3")),
                      " define i8 @f(i8 %0) #1 {\n-  %2 = not i8 %0\n   %3 = neg i8 %0\n   %4 = inc i8 %3\n");
  assert_contains(diff_text(box, source, arena_printf(&box->arena, target, "%3, %4")),
                  "-  %6 = sub i8 %5, %4\n+  %5 = sub i8 %3, %4\n");
}

static void test_the_mark_is_where_poison_was_made(void **state) {
  Sandbox *box = *state;
  static const char form[] =
      "define i8 @%s(i8 noundef %%0) {\n  %%2 = alloca i8\n  %%3 = add %s i8 %%0, 1\n"
      "  store i8 %%3, ptr %%2\n  %%5 = load i8, ptr %%2\n  %%6 = xor i8 %%5, 7\n%s  ret i8 %%6\n}\n";
  static const char *const endings[] = {"", "  %7 = or i8 %6, 1\n  %8 = udiv i8 1, %7\n"};
  for (size_t i = 0; i < COUNT_OF(endings); i++) {
    const char *pair = arena_printf(&box->arena, "%s%s", arena_printf(&box->arena, form, "src", "", ""),
                                    arena_printf(&box->arena, form, "tgt", "nsw", endings[i]));
    const char *target = from(report_of(box, pair, NULL), "\n  Target\n");
    assert_contains(target, "=>  %3 = add nsw i8 %0, 1");
    assert_lacks(target, "=>  ret");
    if (i) assert_contains(target, "=>  %7 = udiv");
  }
}

static void test_the_mark_is_where_the_result_was_computed(void **state) {
  const char *out = report_of(*state,
                              "define i8 @src(i8 %0) {\n  %2 = sdiv i8 %0, 2\n  ret i8 %2\n}\n"
                              "define i8 @tgt(i8 %0) {\n  %2 = ashr i8 %0, 1\n  ret i8 %2\n}\n",
                              NULL);
  from(from(out, "=>  %2 = sdiv"), "=>  %2 = ashr");
}

static void test_a_long_trace_shows_what_the_difference_depends_on(void **state) {
  Sandbox *box = *state;
  const char *pair = "";
  for (int side = 0; side < 2; side++) {
    pair = arena_printf(&box->arena, "%sdefine i8 @%s(i8 noundef %%x, i8 %%n0) {\n  %%cause = add i8 %%x, %d\n", pair,
                        side ? "tgt" : "src", side + 1);
    for (int i = 1; i < 40; i++)
      pair = arena_printf(&box->arena, "%s  %%n%d = mul i8 %%n%d, 3\n", pair, i, i - 1);
    pair = arena_printf(&box->arena, "%s  %%r = xor i8 %%cause, 5\n  ret i8 %%r\n}\n", pair);
  }
  const char *out = from(report_of(box, pair, NULL), "\n  Source\n");
  assert_contains(out, "=>  %cause = add i8 %x, 2");
  assert_contains(out, "%r = xor");
  assert_lacks(out, "= mul");
  assert_contains(out, "--verbose has the rest");
  assert_contains(report_of(box, pair, "--verbose"), "%n20 = mul");
}

static void test_memory_shows_the_poison_bytes(void **state) {
  Sandbox *box = *state;
  static const char copy[] = "(ptr noalias %to, ptr noalias %from) {\n"
                             "  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 4, i1 false)\n  ret void\n}\n";
  static const char move[] = "(ptr noalias %%to, ptr noalias %%from) {\n  %%v = load %s, ptr %%from, align 1\n"
                             "  store %s %%v, ptr %%to, align 1\n  ret void\n}\n";
  static const char pair[] = "define void @src%sdefine void @tgt%s";
  const char *padded = arena_printf(&box->arena, move, "{i8, i16}", "{i8, i16}");
  assert_contains(report_of(box, arena_printf(&box->arena, pair, padded, copy), NULL), " 1 byte of poison\n");
  const char *out =
      report_of(box, arena_printf(&box->arena, pair, copy, arena_printf(&box->arena, move, "i32", "i32")), NULL);
  assert_contains(out, " 1 byte of poison\n");
  assert_lacks(out, "i32 poison");
}

/* The target is wrong only from the 38th element on. */
static void test_a_loop_gets_the_fewest_iterations_and_zeros(void **state) {
  Sandbox *box = *state;
  static const char form[] =
      "define i8 @%s(ptr noundef %%p, i32 noundef %%n) {\ne:\n  br label %%l\nl:\n  %%i = phi i32 [0, %%e], [%%next, "
      "%%l]\n"
      "  %%s = phi i8 [0, %%e], [%%t, %%l]\n  %%q = getelementptr i8, ptr %%p, i32 %%i\n  %%v = load i8, ptr %%q\n"
      "  %%late = icmp uge i32 %%i, 37\n  %%w = select i1 %%late, i8 %s, i8 %%v\n  %%t = add i8 %%s, %%w\n"
      "  %%next = add i32 %%i, 1\n  %%more = icmp ult i32 %%next, %%n\n  br i1 %%more, label %%l, label %%x\n"
      "x:\n  ret i8 %%t\n}\n";
  sandbox_write(box, "pair.ll",
                arena_printf(&box->arena, "%s%s", arena_printf(&box->arena, form, "src", "%v"),
                             arena_printf(&box->arena, form, "tgt", "0")));
  const char *out = IRVALIDATE(box, "--no-db", "--timeout=20", "--method=whole", "pair.ll").out;
  assert_contains(out, "i32 %n = 38 (0x26)\n");
  assert_contains(out, "; zeros but for these\n      +37    i8 1 (0x1)\n\n");
  int lines = 0;
  for (const char *c = out; *c; c++)
    lines += *c == '\n';
  assert_in_range(lines, 20, 90);
}

static void test_a_source_that_is_always_poison(void **state) {
  static const char pair[] =
      "define i8 @src.a(i8 %x, i8 %c) {\n  %big = icmp ugt i8 %c, 9\n  call void @llvm.assume(i1 %big)\n"
      "  %r = lshr i8 %x, %c\n  ret i8 %r\n}\ndefine i8 @tgt.a(i8 %x, i8 %c) {\n  ret i8 3\n}\n"
      "define i8 @src.b(i8 %c) {\n  %r = lshr i8 0, %c\n  ret i8 %r\n}\n"
      "define i8 @tgt.b(i8 %c) {\n  ret i8 0\n}\n";
  const char *out = from(from(report_of(*state, pair, NULL), "@src.a: correct"), "warning: the source returns poison");
  assert_lacks(from(out, "@src.b: correct"), "warning");
}

static void test_an_undecided_verdict_says_what_to_try(void **state) {
  Sandbox *box = *state;
  write_hanging_solver(box);
  assert_contains(IRVALIDATE(box, HARD_FLAGS, "--timeout=0.1", "hard.ll").out,
                  "\n  stuck in the solver; try --timeout=0.6");
  assert_contains(report_of(box, collatz_pair, "--unroll=2"), "\n  --unroll rules out a proof");
  write_pair(box, "c/p.ll", PAIR_UNSUPPORTED, 1);
  assert_lacks(IRVALIDATE(box, "sweep", "c").out, "stuck");
  assert_query(box, "SELECT advice LIKE 'stuck at a construct%' FROM results", "1\n");
}

static void test_the_summary_and_the_steps_of_a_pipeline(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "a.ll", halving_module);
  const char *out = IRVALIDATE(box, "sweep", WRONG_OPT(box), "--passes=sroa,wrong-half", "a.ll").out;
  assert_contains(from(out, "% of the code ("), " instructions); blocked by wrong-half ");
  assert_query(box, "SELECT pass, incorrect FROM blockers; SELECT functions, functions_proved FROM coverage",
               "wrong-half|1\n2|1\n");
  assert_contains(from(IRVALIDATE(box, "report").out, "Passes at which proofs stopped"), "<td>wrong-half<td>");

  sandbox_write(box, "copy.ll",
                "define void @f(ptr noalias %a, ptr noalias %b) {\n  %dead = alloca i8\n  store i8 0, ptr %dead\n"
                "  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 4, i1 false)\n  ret void\n}\n");
  out = IRVALIDATE(box, "--verbose", "--passes=sroa,instcombine", "copy.ll").out;
  assert_contains(out, "instcombine on @f: bounded by exact-copies");
}

static void test_names_are_demangled(void **state) {
  Sandbox *box = *state;
  static const char form[] =
      "declare i8 @_Z1gv()\ndefine i8 @_ZN2ns1fEc(i8 %%x) {\n  %%g = call i8 @_Z1gv()\n  ret i8 %d\n}\n";
  sandbox_write(box, "a.ll", arena_printf(&box->arena, form, 1));
  sandbox_write(box, "b.ll", arena_printf(&box->arena, form, 2));
  const char *out = IRVALIDATE(box, "--func=ns::f(char)", "a.ll", "b.ll").out;
  assert_contains(from(out, "ns::f(char) @_ZN2ns1fEc: incorrect"), " from g()\n");
  assert_query(box, "SELECT function, demangled FROM results; SELECT demangled FROM counterexamples",
               "_ZN2ns1fEc|ns::f(char)\nns::f(char)\n");
}

/* The mistake shows only after a billion iterations. */
static void test_an_undecided_function_shows_the_values_that_differ(void **state) {
  static const char function[] = "define i32 @%s(i32 noundef %%a, i32 noundef %%b) {\n"
                                 "entry:\n  br label %%loop\n"
                                 "loop:\n  %%i = phi i32 [ 0, %%entry ], [ %%next, %%loop ]\n"
                                 "  call void @tick()\n  %%next = add i32 %%i, 1\n"
                                 "  %%more = icmp ult i32 %%next, 1000000000\n"
                                 "  br i1 %%more, label %%loop, label %%done\n"
                                 "done:\n  %%gap = sub i32 %s\n  %%r = xor i32 %%gap, 5\n  ret i32 %%r\n}\n";
  Sandbox *box = *state;
  const char *pair =
      arena_printf(&box->arena, "declare void @tick()\n%s%s", arena_printf(&box->arena, function, "src", "%a, %b"),
                   arena_printf(&box->arena, function, "tgt", "%b, %a"));
  const char *out = report_of(box, pair, "--timeout=3");
  out = from(from(out, "no input was found that leads here"), "source: %gap = sub i32 %a, %b  ; ");
  from(from(out, "target: %gap = sub i32 %b, %a  ; "), "with the source's %a = ");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOX_TEST(test_the_input_the_difference_and_the_diff_come_first),
      SANDBOX_TEST(test_renumbering_is_no_change),
      SANDBOX_TEST(test_the_mark_is_where_poison_was_made),
      SANDBOX_TEST(test_the_mark_is_where_the_result_was_computed),
      SANDBOX_TEST(test_a_long_trace_shows_what_the_difference_depends_on),
      SANDBOX_TEST(test_memory_shows_the_poison_bytes),
      SANDBOX_TEST(test_a_loop_gets_the_fewest_iterations_and_zeros),
      SANDBOX_TEST(test_a_source_that_is_always_poison),
      SANDBOX_TEST(test_an_undecided_verdict_says_what_to_try),
      SANDBOX_TEST(test_the_summary_and_the_steps_of_a_pipeline),
      SANDBOX_TEST(test_names_are_demangled),
      SANDBOX_TEST(test_an_undecided_function_shows_the_values_that_differ),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
