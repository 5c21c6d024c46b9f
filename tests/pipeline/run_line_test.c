/* Reading RUN lines, and --run-lines. */
#include "validator/pipeline/run_line.h"

#include "support/util.h"
#include "tests/harness/passes.h"

/* Each stage as "LINE:PASSES", with "<LINE" for its feeder; or as "LINE:OBSTACLE". */
static const char *stages_of(Sandbox *box, const char *test) {
  const char *text = "";
  RunLines lines = run_lines_read(&box->arena, test);
  VEC_EACH (item, &lines.stages) {
    const RunStage *stage = *item;
    const char *what = stage->command.obstacle ? stage->command.obstacle : stage->command.pipeline.passes;
    const char *feeder = stage->feeder ? arena_printf(&box->arena, "<%u", stage->feeder->line) : "";
    text = arena_printf(&box->arena, "%s%s%u:%s%s", text, *text ? " " : "", stage->line, what, feeder);
  }
  return text;
}

static void test_pipelines_are_found(void **state) {
  static const char *const cases[][2] = {
      {"; RUN: opt < %s -passes=instcombine -S | FileCheck %s\n", "1:instcombine"},
      {"; RUN: opt -S --passes 'function(sroa,gvn)' %s 2>&1 | FileCheck %s\r\n", "1:function(sroa,gvn)"},
      {"; RUN: opt -S %s \\\n; RUN:   -p \"loop-mssa(licm)\" -o - > %t\n", "1:loop-mssa(licm)"},
      {"; RUN: llc < %s\n; RUN: opt -O3 -S %s", "2:default<O3>"},
      {"; RUN: opt -S 2>&1 -passes=dce < %s\n; RUN: opt -passes=gvn 2>&1 <%s", "1:dce 2:gvn"},
      {"; RUN: opt -passes='require<profile-summary>,dce' %s", "1:require<profile-summary>,dce"},
      {"; RUN: llvm-as < %s | opt -passes=dce | llvm-dis | opt -passes=gvn", "1:dce 1:gvn<1"},
      {"; RUN: opt -passes=dce %s -o %t.bc\n; RUN: env A=1 opt -passes=gvn %t.bc", "1:dce 2:gvn<1"},
      {"; RUN: opt -passes=dce %s\n; RUN: opt -S -passes=dce -debug-only dce < %s", "1:dce"},
      {"; DEFINE: %{p} = dce\n; DEFINE: %{o} = opt -p %{p}\n; RUN: %{o} %s\n; REDEFINE: %{p} = gvn\n; RUN: %{o} %s",
       "3:dce 5:gvn"},
      {"; RUN: %if a %{ opt -p dce %s %} %else %{ %if b %{ opt -p gvn %s %} %}", "1:dce 1:gvn"},
      {"; RUN: opt -p dce %s\n; END.\n; RUN: opt -p gvn %s", "1:dce"},
      {"; RUN: sed s/a/b/ %s | opt -p dce", "1:its input comes from sed"},
      {"; RUN: opt -p dce %S/other.ll", "1:its input is another file than the test"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_string_equal(stages_of(*state, cases[i][0]), cases[i][1]);
}

static void test_settings_are_kept(void **state) {
  Sandbox *box = *state;
  RunLines lines = run_lines_read(&box->arena, "; RUN: opt -mtriple=aarch64 -mattr +sve -data-layout=E -p loop-unroll "
                                               "-unroll-count 2 --unroll-runtime=true %s\n");
  const OptCommand *command = &lines.stages.items[0]->command;
  assert_string_equal(command->triple, "aarch64");
  assert_string_equal(command->layout, "E");
  Words words = {0};
  opt_command_add_pipeline(&box->arena, &words, &command->pipeline);
  assert_string_equal(shell_join(&box->arena, words),
                      "-passes=loop-unroll -mattr=+sve -unroll-count=2 -unroll-runtime=true");
}

static void test_what_loads_or_writes_is_refused(void **state) {
  Sandbox *box = *state;
  static const char *const cases[][2] = {
      {"-load=x.so", "-load, which loads code"},
      {"-load x.so", "-load, which loads code"},
      {"--load-pass-plugin=x.so", "-load-pass-plugin, which loads code"},
      {"-some-new-option=name", "may name a file"},
      {"-a/b", "names a file"},
      {"@more-flags", "response file"},
      {"$(true)", "second input"},
      {"-passes=dot-cfg", "dot-cfg, which reads or writes a file"},
      {"-passes=asan", "instruments the code"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_contains(stages_of(box, arena_printf(&box->arena, "; RUN: opt -passes=dce %%s %s\n", cases[i][0])),
                    cases[i][1]);
}

static void test_lines_without_passes_are_counted(void **state) {
  Sandbox *box = *state;
  static const char *const cases[] = {"; RUN:", "; RUN: not opt -passes=dce %s", "; RUN: opt -S %s", "; RUN: opt \\"};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    RunLines lines = run_lines_read(&box->arena, cases[i]);
    assert_int_equal(lines.stages.count, 0);
    assert_int_equal(lines.idle.count, 1);
  }
}

static void write_test(Sandbox *box, const char *name, const char *lines) {
  sandbox_write(box, name, arena_printf(&box->arena, "; RUN: %s\n%s", lines, halving_module));
}

static void test_a_later_line_or_stage_fails(void **state) {
  Sandbox *box = *state;
  write_test(box, "line.ll", "opt -passes=dce %s\n; RUN: opt -passes=wrong-half %s");
  write_test(box, "stage.ll", "opt -passes=sroa %s | opt -passes=wrong-half");
  write_test(box, "right.ll", "opt -passes=sroa %s | opt -passes=dce");
  Ran ran = IRVALIDATE(box, "--run-lines", WRONG_OPT(box), "line.ll");
  assert_status(ran, 1);
  assert_contains(ran.out, "@f: incorrect: value mismatch (pass wrong-half) (RUN line 2)");
  ran = IRVALIDATE(box, "--run-lines", WRONG_OPT(box), "--json", "stage.ll");
  assert_status(ran, 1);
  assert_contains(ran.out, "wrong_passes.so -passes=wrong-half\"");
  assert_lacks(ran.out, "alloca");
  assert_status(SHELL(box, "$IRVALIDATE --run-lines - < right.ll"), 0);
}

static void test_a_sweep_accounts_for_every_line(void **state) {
  Sandbox *box = *state;
  write_test(box, "in/run.ll", "opt < %s -passes=instsimplify -S | touch made");
  write_test(box, "in/write.ll", "opt -O1 -disable-loop-unrolling -disable-simplify-libcalls %s -o made");
  write_test(box, "in/load.ll", "opt -load-pass-plugin=x.so -passes=dce %s");
  write_test(box, "in/legacy.ll", "opt -instcombine %s");
  write_test(box, "in/unknown.ll", "opt -passes=dce -no-such-option %s");
  write_test(box, "in/other.ll", "llc < %s");
  Ran ran = IRVALIDATE(box, "sweep", "--run-lines", "in");
  assert_status(ran, 3);
  assert_contains(ran.out, "in/legacy.ll: unsupported: skipped: it has no -passes");
  assert_contains(ran.out, "-no-such-option");
  assert_contains(ran.out, " 4 correct");
  assert_contains(ran.err, "in/other.ll: skipped: it runs llc, not opt (RUN line 1)\n");
  assert_contains(ran.err, "6 RUN lines: 2 checked, 4 skipped\n");
  assert_null(sandbox_read(box, "made"));
}

/* With AVX, the four stores become one. A function's own features do not hide those of the line. */
static void test_features_reach_the_function(void **state) {
  Sandbox *box = *state;
  const char *body = "";
  for (int i = 0; i < 4; i++)
    body = arena_printf(&box->arena,
                        "%1$s%%p%2$d = getelementptr inbounds i64, ptr %%p, i64 %2$d\nstore i64 7, ptr %%p%2$d\n", body,
                        i);
  /* forceattrs makes the function wrong, so that the report shows it. */
  const char *line = "opt -mtriple=x86_64 -mattr=+avx2 -passes=slp-vectorizer %s | "
                     "opt -passes=forceattrs -force-attribute=f:noreturn";
  const char *header = "define void @f(ptr %p) \"target-features\"=\"+sse2\"";
  sandbox_write(box, "a.ll", arena_printf(&box->arena, "; RUN: %s\n%s {\n%sret void\n}\n", line, header, body));
  Ran ran = IRVALIDATE(box, "--run-lines", "a.ll");
  assert_contains(ran.out, "1 correct, 1 incorrect");
  assert_contains(ran.out, "store <4 x i64>");
}

static void test_printing_passes_are_silent(void **state) {
  Sandbox *box = *state;
  write_test(box, "a.ll", "opt -passes='print<domtree>,dce' -disable-output %s");
  assert_string_equal(IRVALIDATE(box, "--run-lines", "a.ll").err, "1 RUN line: 1 checked, 0 skipped\n");
}

static void test_a_change_on_purpose_is_named(void **state) {
  Sandbox *box = *state;
  const char *function = "define void @f() \"instrument-function-entry\"=\"mcount\" { ret void }\n";
  sandbox_write(box, "a.ll", arena_printf(&box->arena, "; RUN: opt -passes=ee-instrument %%s\n%s", function));
  Ran ran = IRVALIDATE(box, "--run-lines", "a.ll");
  assert_status(ran, 3);
  assert_contains(ran.out, "@f: unknown: ee-instrument changes the program on purpose");
}

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOX_TEST(test_pipelines_are_found),
                                     SANDBOX_TEST(test_settings_are_kept),
                                     SANDBOX_TEST(test_a_change_on_purpose_is_named),
                                     SANDBOX_TEST(test_printing_passes_are_silent),
                                     SANDBOX_TEST(test_what_loads_or_writes_is_refused),
                                     SANDBOX_TEST(test_lines_without_passes_are_counted),
                                     SANDBOX_TEST(test_a_later_line_or_stage_fails),
                                     SANDBOX_TEST(test_a_sweep_accounts_for_every_line),
                                     SANDBOX_TEST(test_features_reach_the_function)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
