/* Pipelines: our own LLVM's, the user's opt, RUN lines, and whole modules. */
#include "tests/harness/passes.h"

#include <string.h>

#include "support/util.h"
#include "tests/harness/pairs.h"

static json_t *answer_for(Sandbox *box, Ran ran, const char *function) {
  JSON_EACH (answer, json_lines(box, ran.out))
    if (strcmp(json_text(answer, "function"), function) == 0) return answer;
  fail_msg("no answer for @%s in\n%s%s", function, ran.out, ran.err);
  return NULL;
}

static void test_right_pipelines(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "a.ll", halving_module);
  static const char *const pipelines[] = {"-O1", "-O2", "-O3", "-Os", "--passes=function(sroa,instcombine),globaldce"};
  for (size_t i = 0; i < COUNT_OF(pipelines); i++) {
    Ran ran = IRVALIDATE(box, pipelines[i], "a.ll");
    assert_status(ran, 0);
    assert_contains(ran.out, "2 correct");
    assert_lacks(ran.out, "identical");
  }
  assert_status(SHELL(box, "$IRVALIDATE --passes=sroa - < a.ll"), 0);
}

static void test_the_guilty_pass_is_named(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "a.ll", halving_module);
  Ran ran = IRVALIDATE(box, WRONG_OPT(box), "--passes=sroa,wrong-half,instsimplify", "--json", "a.ll");
  assert_status(ran, 1);
  json_t *f = answer_for(box, ran, "f");
  assert_string_equal(json_text(f, "pass"), "wrong-half");
  assert_lacks(json_text(f, "source_ir"), "alloca");
  assert_contains(json_text(f, "source_ir"), "sdiv");
  assert_contains(json_text(f, "target_ir"), "ashr");
  assert_contains(json_text(f, "target_ir"), "%z = add");
  assert_string_equal(json_text(answer_for(box, ran, "g"), "verdict"), "correct");
  assert_contains(IRVALIDATE(box, WRONG_OPT(box), "--passes=wrong-half", "a.ll").out, "\n  Changed by wrong-half\n");
}

/* Only in reverse is a right pass guilty, so this is how our own LLVM's steps can be seen. */
static void test_steps_in_this_process(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "a.ll", "define i8 @f(i8 %x) {\n  %unused = add i8 %x, 1\n  %r = and i8 %x, 0\n  ret i8 %r\n}\n");
  json_t *f =
      answer_for(box, IRVALIDATE(box, "--passes=dce,sroa,instsimplify,gvn", "--bidirectional", "--json", "a.ll"), "f");
  assert_string_equal(json_text(f, "verdict"), "incorrect");
  assert_string_equal(json_text(f, "pass"), "instsimplify");
  assert_lacks(json_text(f, "source_ir"), "%unused");
  assert_contains(IRVALIDATE(box, "reduce", "1").out, "; pass: instsimplify\n");
}

static void test_steps_prove_what_the_ends_do_not(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "a.ll",
                "define internal i8 @twice(i8 %x) {\n  %r = mul i8 %x, 2\n  ret i8 %r\n}\n"
                "define i8 @f(i8 %x) {\n  %r = call i8 @twice(i8 %x)\n  ret i8 %r\n}\n");
  json_t *gone = answer_for(box, IRVALIDATE(box, "-O2", "--json", "a.ll"), "twice");
  assert_string_equal(json_text(gone, "verdict"), "correct");
  assert_contains(json_text(gone, "decided_by"), "step");
}

static void test_an_internal_function_is_checked_as_it_is_called(void **state) {
  Sandbox *box = *state;
  static const char *const cases[][3] = {
      {"2", "%slot", "correct"}, {"%low", "%slot", "correct"}, {"2", "%inner", "correct"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    sandbox_write(
        box, "a.ll",
        arena_printf(
            &box->arena,
            "define internal i8 @next(i8 %%x, ptr noundef %%p) {\n  %%r = add i8 %%x, 1\n  ret i8 %%r\n}\n"
            "define i8 @f(i8 %%x, ptr nonnull %%p) {\n  %%slot = alloca i8\n  %%low = and i8 %%x, 3\n"
            "  %%inner = getelementptr inbounds i8, ptr %%p, i8 %%x\n  call i8 @next(i8 1, ptr nonnull %%slot)\n"
            "  %%r = call i8 @next(i8 %s, ptr %s)\n  ret i8 %%r\n}\n",
            cases[i][0], cases[i][1]));
    Ran ran = IRVALIDATE(box, "--passes=ipsccp,globaldce", "--json", "a.ll");
    assert_string_equal(json_text(answer_for(box, ran, "next"), "verdict"), cases[i][2]);
  }
}

static void test_the_callers_show_a_new_range(void **state) {
  Sandbox *box = *state;
  sandbox_write(
      box, "a.ll",
      "declare i8 @get()\ndefine internal i8 @next(i8 %x) {\n  %c = icmp ult i8 %x, 4\n"
      "  br i1 %c, label %low, label %high\nlow:\n  %r = add i8 %x, 1\n  ret i8 %r\n"
      "high:\n  %g = call i8 @get()\n  ret i8 %g\n}\n"
      "define i8 @f(i8 noundef %x) {\n  %low = and i8 %x, 3\n  %r = call i8 @next(i8 %low)\n  ret i8 %r\n}\n");
  Ran ran = IRVALIDATE(box, "--passes=ipsccp,function(simplifycfg),cgscc(function-attrs)", "a.ll");
  assert_contains(ran.out, "@next: correct (3 steps, for the calls that are made)");
}

static void test_a_function_may_be_inlined_into_its_own_cycle(void **state) {
  Sandbox *box = *state;
  sandbox_write(
      box, "a.ll",
      "declare i1 @more()\ndefine internal void @inner() {\n  call i1 @more()\n  call void @f()\n  ret void\n}\n"
      "define void @f() noinline {\n  %c = call i1 @more()\n  br i1 %c, label %again, label %end\n"
      "again:\n  call void @inner()\n  ret void\nend:\n  ret void\n}\n");
  Ran ran = IRVALIDATE(box, "--passes=inline,function-attrs", "--json", "a.ll");
  assert_string_equal(json_text(answer_for(box, ran, "inner"), "verdict"), "correct");
}

/* Both are removed in the end, so only their steps are checked. */
static void test_a_cycle_gains_its_attributes_in_one_step(void **state) {
  Sandbox *box = *state;
  sandbox_write(
      box, "a.ll",
      "define linkonce_odr void @root(ptr %p) {\n  call void @even(ptr %p)\n  ret void\n}\n"
      "define internal void @even(ptr %p) {\n  %c = load i1, ptr %p\n  br i1 %c, label %again, label %end\n"
      "again:\n  call void @odd(ptr %p)\n  ret void\nend:\n  ret void\n}\n"
      "define internal void @odd(ptr %p) {\n  store i1 0, ptr %p\n  call void @even(ptr %p)\n  ret void\n}\n");
  Ran ran = IRVALIDATE(box, "--passes=cgscc(function-attrs),globaldce", "--verbose", "a.ll");
  assert_contains(ran.out, "function-attrs on @even: correct");
  assert_contains(ran.out, " 0 incorrect");
}

static void test_an_undecided_result_names_its_step(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "a.ll", "define i20000 @f(i20000 %x) {\n  %r = add i20000 %x, 0\n  ret i20000 %r\n}\n");
  Ran ran = IRVALIDATE(box, "--passes=dce,instsimplify", "--json", "--verbose", "--dump-steps=steps", "a.ll");
  assert_status(ran, 3);
  assert_contains(ran.out, "instsimplify on @f: unsupported");
  assert_contains(sandbox_read(box, "steps/f-1-instsimplify.src.ll"), "%r = add");
  assert_lacks(sandbox_read(box, "steps/f-1-instsimplify.tgt.ll"), "%r = add");
  assert_string_equal(json_text(answer_for(box, ran, "f"), "pass"), "instsimplify");
}

static void test_a_crash_in_a_pass_is_recorded(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "a.ll", halving_module);
  assert_status(IRVALIDATE(box, "sweep", WRONG_OPT(box), "--passes=sroa,give-up", "a.ll"), 2);
  assert_query(box, "SELECT verdict, reason, pass FROM results", "unknown|crash in opt|give-up\n");
  Ran ran = IRVALIDATE(box, "--passes=sroa,trigger-crash-function", "--json", "a.ll");
  assert_status(ran, 3);
  assert_contains(json_text(answer_for(box, ran, ""), "reason"), "crash");
  assert_string_equal(json_text(answer_for(box, ran, ""), "pass"), "trigger-crash-function");
}

static void test_an_older_opt(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "a.ll",
                "define i8 @f(i8* %p, i8 %x) {\n  %slot = alloca i8\n  store i8 %x, i8* %slot\n"
                "  %v = load i8, i8* %slot\n  %r = and i8 %v, 0\n  store i8 %r, i8* %p\n  ret i8 %r\n}\n");
  assert_status(IRVALIDATE(box, "--opt=opt-14", "-O2", "a.ll"), 0);
  Ran ran = IRVALIDATE(box, "--opt=opt-14", "--passes=mem2reg,instcombine", "--bidirectional", "--json", "a.ll");
  assert_string_equal(json_text(answer_for(box, ran, "f"), "pass"), "instcombine");
}

static void test_sweeps_fill_the_pass_column(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "in/a.ll", halving_module);
  write_pair(box, "in/pair.ll", PAIR_RIGHT, 1);
  assert_status(IRVALIDATE(box, "sweep", WRONG_OPT(box), "--passes=sroa,wrong-half", "in"), 1);
  assert_query(box, "SELECT function, pass FROM counterexamples", "f|wrong-half\n");
  assert_query(box, "SELECT function FROM results WHERE verdict = 'correct' ORDER BY 1", "g\nsrc\n");
}

/* With the unused variable gone, an unnamed function would have another number. */
static void test_odd_names_have_steps_in_the_users_opt(void **state) {
  Sandbox *box = *state;
  static const char *const names[] = {"@1", "@\"a,b\""};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    sandbox_write(box, "a.ll",
                  arena_printf(&box->arena,
                               "@0 = internal global [2 x i8] c\"@1\"\ndefine i8 %s(i8 %%x) {\n"
                               "  %%y = add i8 %%x, 0\n  %%r = sdiv i8 %%y, 2\n  ret i8 %%r\n}\n",
                               names[i]));
    Ran ran = IRVALIDATE(box, WRONG_OPT(box), "--passes=globaldce,function(instsimplify,wrong-half)", "a.ll");
    assert_contains(ran.out, "incorrect: value mismatch (pass wrong-half)");
  }
}

/* Inlining, inferred attributes, dead arguments and results, promoted pointers, and globals that shrink or go. */
static void test_whole_modules_give_no_false_alarm(void **state) {
  Sandbox *box = *state;
  sandbox_write(
      box, "a.ll",
      "@never_read = internal global i32 0\n@never_written = internal global i32 4\n@flag = internal global i32 0\n"
      "declare void @out(i32)\n"
      "define internal i32 @helper(ptr %p, i32 %dead, i32 %fixed) noinline {\n  %v = load i32, ptr %p\n"
      "  %s = add i32 %v, %fixed\n  call void @out(i32 %s)\n  ret i32 %s\n}\n"
      "define internal i32 @small() {\n  %v = load i32, ptr @never_written\n  ret i32 %v\n}\n"
      "define void @set() {\n  store i32 9, ptr @flag\n  ret void\n}\n"
      "define i32 @f(i32 %x) {\n  %slot = alloca i32\n  store i32 %x, ptr %slot\n"
      "  call i32 @helper(ptr %slot, i32 %x, i32 3)\n  store i32 %x, ptr @never_read\n"
      "  %a = call i32 @small()\n  %b = load i32, ptr @flag\n  %r = add i32 %a, %b\n  ret i32 %r\n}\n");
  const char *opt = wrong_opt(box) + strlen("--opt=");
  static const char *const pipelines[] = {"default<O3>", "globalopt",    "ipsccp",
                                          "deadargelim", "argpromotion", "function-attrs,inline"};
  for (size_t i = 0; i < COUNT_OF(pipelines); i++) {
    const char *passes = arena_printf(&box->arena, "--passes=%s", pipelines[i]);
    assert_contains(IRVALIDATE(box, passes, "a.ll").out, " 0 incorrect");
    assert_status(RUN(box, opt, passes, "a.ll", "-o", "b.bc"), 0);
    assert_contains(IRVALIDATE(box, "a.ll", "b.bc").out, " 0 incorrect");
  }
}

static void test_a_damaged_symbol_is_a_failure_of_its_own(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "a.ll", arena_printf(&box->arena, "@v = global i8 1\n@gone = global i8 1\n%s", halving_module));
  sandbox_write(box, "b.ll", arena_printf(&box->arena, "@v = global i8 2\n%s", halving_module));
  Ran ran = IRVALIDATE(box, "a.ll", "b.ll");
  assert_status(ran, 1);
  assert_contains(ran.out, "@v: incorrect: initialiser of an exported global changed");
  assert_contains(ran.out, "@gone: incorrect: external definition was removed");
  assert_contains(IRVALIDATE(box, "reduce", "1").err, "a symbol's");
}

static void test_wrong_calls(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "a.ll", "define void @f() {\n  ret void\n}\n");
  static const char *const calls[][2] = {
      {"--passes=novel a.ll", "unknown pass name 'novel'"},
      {"'--passes=function(sroa' a.ll", "invalid pipeline"},
      {"sweep --passes=novel .", "unknown pass name 'novel'"},
      {"--opt=./none -O2 a.ll", "--opt=./none: no such program"},
      {"--opt=opt-14 --passes=novel a.ll", "unknown pass name 'novel'"},
      {"--opt=opt-14 a.ll", "--opt needs a pipeline"},
      {"--opt-arg=-x -O2 a.ll", "--opt-arg needs --opt"},
      {"-O1 -O2 a.ll", "only one of"},
      {"-O2 a.ll a.ll", "takes one file"},
  };
  for (size_t i = 0; i < COUNT_OF(calls); i++) {
    Ran ran = SHELL(box, arena_printf(&box->arena, "$IRVALIDATE %s", calls[i][0]));
    assert_status(ran, 2);
    assert_contains(ran.err, calls[i][1]);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOX_TEST(test_right_pipelines),
      SANDBOX_TEST(test_the_guilty_pass_is_named),
      SANDBOX_TEST(test_steps_in_this_process),
      SANDBOX_TEST(test_steps_prove_what_the_ends_do_not),
      SANDBOX_TEST(test_an_internal_function_is_checked_as_it_is_called),
      SANDBOX_TEST(test_the_callers_show_a_new_range),
      SANDBOX_TEST(test_a_function_may_be_inlined_into_its_own_cycle),
      SANDBOX_TEST(test_a_cycle_gains_its_attributes_in_one_step),
      SANDBOX_TEST(test_an_undecided_result_names_its_step),
      SANDBOX_TEST(test_a_crash_in_a_pass_is_recorded),
      SANDBOX_TEST(test_an_older_opt),
      SANDBOX_TEST(test_sweeps_fill_the_pass_column),
      SANDBOX_TEST(test_odd_names_have_steps_in_the_users_opt),
      SANDBOX_TEST(test_whole_modules_give_no_false_alarm),
      SANDBOX_TEST(test_a_damaged_symbol_is_a_failure_of_its_own),
      SANDBOX_TEST(test_wrong_calls),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
