/* reduce, and the forms in which a failure is filed. */
#include <string.h>

#include "ir/llvm/module.h"
#include "support/util.h"
#include "tests/harness/passes.h"

static const char halved[] = "define i8 @src(i8 %sum) {\nentry:\n  %h = sdiv i8 %sum, 2\n  ret i8 %h\n}\n\n"
                             "define i8 @tgt(i8 %sum) {\nentry:\n  %half = ashr i8 %sum, 1\n  ret i8 %half\n}\n";

static void test_the_guilty_pass_is_run_again(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "a.ll", halving_module);
  Ran ran =
      IRVALIDATE(box, "reduce", WRONG_OPT(box), "--passes=sroa,wrong-half,instsimplify", "--format=issue", "a.ll");
  assert_status(ran, 0);
  assert_contains(ran.out, "# [wrong-half] Miscompilation: value mismatch\n");
  assert_contains(ran.out, "opt -S -passes=wrong-half -load-pass-plugin=");
  assert_contains(ran.out, "```llvm\ndefine i8 @f(i8 %sum) {\nentry:\n  %h = sdiv i8 %sum, 2\n  ret i8 %h\n}\n```");
  assert_contains(ran.err, "to 2 instructions");
  assert_lacks(ran.err, "cut together");
  assert_null(sandbox_read(box, "irvalidate.db"));
}

static void test_a_stored_failure_needs_no_file_and_runs_no_program(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "a.ll", halving_module);
  assert_status(IRVALIDATE(box, WRONG_OPT(box), "--passes=sroa,wrong-half", "a.ll"), 1);
  RUN(box, "rm", "a.ll");
  Ran ran = IRVALIDATE(box, "reduce", "1", "-o", "small.ll");
  assert_status(ran, 0);
  assert_contains(ran.err, "give that --opt again");
  assert_contains(sandbox_read(box, "small.ll"), halved);
  assert_status(IRVALIDATE(box, "--no-db", "small.ll"), 1);
  assert_contains(IRVALIDATE(box, "show", "1", "--format=issue").out, "  %half = ashr i32 %sum, 1\n");
  assert_status(IRVALIDATE(box, "reduce", "1", "-o", "irvalidate.db"), 2);
  assert_status(IRVALIDATE(box, "show", "1"), 0);
}

/* The two sides of a pair differ only in the "%s" of `form`. */
static const char *reduce_pair(Sandbox *box, const char *form, const char *source, const char *target) {
  sandbox_write(box, "a.ll", arena_printf(&box->arena, form, source));
  sandbox_write(box, "b.ll", arena_printf(&box->arena, form, target));
  Ran ran = IRVALIDATE(box, "reduce", "a.ll", "b.ll");
  assert_status(ran, 0);
  return ran.out;
}

static void test_blocks_effects_and_flags_go(void **state) {
  const char *out =
      reduce_pair(*state,
                  "@g = global i64 0\ndeclare void @log(i64)\n"
                  "define i64 @f(i64 %%a, i64 %%b, i64 %%n) nounwind {\nentry:\n  br label %%loop\nloop:\n"
                  "  %%i = phi i64 [0, %%entry], [%%next, %%loop]\n  call void @log(i64 %%i)\n"
                  "  %%next = add i64 %%i, 1\n  %%more = icmp ult i64 %%next, %%n\n"
                  "  br i1 %%more, label %%loop, label %%end\nend:\n  store i64 %%b, ptr @g\n"
                  "  %%x = xor i64 %%a, %%b\n  %%r = %s i64 %%x, 1\n  ret i64 %%r\n}\n",
                  "add", "add nuw nsw");
  assert_contains(out, "; incorrect: target is more poisonous\n");
  assert_contains(out, "define i8 @src(i8 %x) {\nentry:\n  %r = add i8 %x, 1\n  ret i8 %r\n}");
  assert_lacks(out, "nuw nsw");
  assert_lacks(out, "@log");
  assert_lacks(out, "@g");
}

static void test_the_wrong_lane_stays(void **state) {
  const char *out = reduce_pair(*state,
                                "define <4 x i32> @f(<4 x i32> %%v) {\n"
                                "  %%r = lshr <4 x i32> %%v, <i32 1, i32 2, i32 %s, i32 4>\n  ret <4 x i32> %%r\n}\n",
                                "31", "3");
  assert_contains(out, "%r = lshr i8 %v, 7\n");
  assert_contains(out, "%r = lshr i8 %v, 3\n");
}

/* Without the mask, the right flag would be the failure. */
static void test_what_justifies_a_change_stays(void **state) {
  const char *out =
      reduce_pair(*state, "define i8 @f(i8 %%x, i8 %%y) {\n  %%low = and i8 %%x, 7\n%s\n  ret i8 %%r\n}\n",
                  "%a = add i8 %low, 1\n%r = sub i8 %y, %a", "%a = add nuw i8 %low, 1\n%r = sub nsw i8 %y, %a");
  assert_contains(out, "sub nsw");
  assert_lacks(out, "add nuw");
}

static void test_sides_that_disagree_on_a_global_stay_apart(void **state) {
  const char *out = reduce_pair(
      *state, "@t = constant i8 %s\ndefine i8 @f() {\n  %%r = load i8, ptr @t\n  ret i8 %%r\n}\n", "1", "2");
  assert_contains(out, ";--- before.ll\n\n@t = constant i8 1\n");
  assert_contains(out, ";--- after.ll\n\n@t = constant i8 2\n");
}

static void test_lli_shows_a_wrong_value(void **state) {
  Sandbox *box = *state;
  static const char *const cases[][4] = {
      {"i8", "add i8 %x, 1", "add i8 %x, 2", "source: 0x1\ntarget: 0x2\n"},
      {"i1", "xor i1 %x, true", "or i1 %x, true", "source: 0x0\ntarget: 0x1\n"},
      {"i72", "sdiv i72 %x, 2", "ashr i72 %x, 1", "source: 0x00000000000000000\ntarget: 0xffffffffffffffffff\n"},
      {"<2 x i8>", "xor <2 x i8> %x, <i8 1, i8 2>", "or <2 x i8> %x, <i8 1, i8 3>", NULL},
      {"float", "fneg float %x", "fsub float 0.0, %x", "source: 0x80000000\ntarget: 0x0\n"},
      {"<2 x double>", "fneg <2 x double> %x", "fsub <2 x double> zeroinitializer, %x", NULL},
  };
  const char *lli = arena_printf(&box->arena, "lli-%.*s", (int)strcspn(ir_llvm_version(), "."), ir_llvm_version());
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    for (int side = 1; side <= 2; side++)
      sandbox_write(box, side == 1 ? "a.ll" : "b.ll",
                    arena_printf(&box->arena, "define %1$s @f(%1$s %%x, ptr %%p) {\n  %%r = %2$s\n  ret %1$s %%r\n}\n",
                                 cases[i][0], cases[i][side]));
    assert_status(IRVALIDATE(box, "a.ll", "b.ll"), 1);
    assert_status(IRVALIDATE(box, "show", arena_printf(&box->arena, "%zu", i + 1), "--format=lli", "-o", "run.ll"), 0);
    Ran ran = RUN(box, lli, "run.ll");
    assert_string_equal(ran.err, "");
    assert_status(ran, 1);
    assert_contains(ran.out, cases[i][3] ? cases[i][3] : "\ntarget: 0x");
  }
}

static void test_refusals(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "p.ll", "define i8 @src() {\n  ret i8 1\n}\ndefine i8 @tgt() {\n  ret i8 poison\n}\n");
  sandbox_write(box, "kept", "as it was");
  static const char *const calls[][2] = {{"p.ll --format=lli", "not a plain wrong value"},
                                         {"p.ll p.ll", "no function is incorrect"},
                                         {"none.ll", "none.ll:1:1"},
                                         {"7", "irvalidate.db"}};
  for (size_t i = 0; i < COUNT_OF(calls); i++) {
    Ran ran = SHELL(box, arena_printf(&box->arena, "$IRVALIDATE reduce -o kept %s", calls[i][0]));
    assert_status(ran, 2);
    assert_contains(ran.err, calls[i][1]);
    assert_string_equal(sandbox_read(box, "kept"), "as it was");
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOX_TEST(test_the_guilty_pass_is_run_again),
      SANDBOX_TEST(test_a_stored_failure_needs_no_file_and_runs_no_program),
      SANDBOX_TEST(test_blocks_effects_and_flags_go),
      SANDBOX_TEST(test_the_wrong_lane_stays),
      SANDBOX_TEST(test_what_justifies_a_change_stays),
      SANDBOX_TEST(test_sides_that_disagree_on_a_global_stay_apart),
      SANDBOX_TEST(test_lli_shows_a_wrong_value),
      SANDBOX_TEST(test_refusals),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
