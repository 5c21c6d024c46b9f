#include "validator/pipeline/run_line.h"

#include "support/util.h"
#include "tests/harness/program.h"

static void test_pipelines_are_found(void **state) {
  Sandbox *box = *state;
  static const char *const cases[][2] = {
      {"; RUN: opt < %s -passes=instcombine -S | FileCheck %s\n", "instcombine"},
      {"; RUN: opt -S --passes 'function(sroa,gvn)' %s 2>&1 | FileCheck %s\r\n", "function(sroa,gvn)"},
      {"; RUN: opt -S %s \\\n; RUN:   -p \"loop-mssa(licm)\" -o - > %t\n", "loop-mssa(licm)"},
      {"; RUN: llc < %s\n; RUN: opt -O3 -S %s", "default<O3>"},
      {"; RUN: opt -load-pass-plugin=x.so -passes=x %s\n; RUN: opt -passes=dce %s; rm x\n", "dce"},
      {"; RUN: opt -passes='print<loops>,adce' -disable-output %s\n", "print<loops>,adce"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_string_equal(run_line_find(&box->arena, cases[i][0]).pipeline.passes, cases[i][1]);
}

static void test_settings_are_kept(void **state) {
  Sandbox *box = *state;
  RunLine line =
      run_line_find(&box->arena, "; RUN: opt -mtriple=aarch64 -mattr +sve -data-layout=E -passes=loop-unroll "
                                 "-unroll-count 2 --unroll-runtime=true %s\n");
  assert_string_equal(line.triple, "aarch64");
  assert_string_equal(line.layout, "E");
  assert_string_equal(line.pipeline.features, "+sve");
  assert_int_equal(line.pipeline.flag_count, 2);
  assert_string_equal(line.pipeline.flags[0], "-unroll-count=2");
  assert_string_equal(line.pipeline.flags[1], "-unroll-runtime=true");
}

static void test_what_loads_or_writes_is_refused(void **state) {
  Sandbox *box = *state;
  static const char *const cases[][2] = {
      {"-load=x.so", "-load"},
      {"-load x.so", "-load"},
      {"--load-pass-plugin=x.so", "--load-pass-plugin"},
      {"-o out.ll", "-o"},
      {"-pass-remarks-output=x.yaml", "-pass-remarks-output"},
      {"-some-new-option=name", "-some-new-option"},
      {"-a/b", "-a/b"},
      {"@more-flags", "@more-flags"},
      {"$(true)", "$(true)"},
      {"-passes=dot-cfg", "-passes=dot-cfg"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    RunLine line =
        run_line_find(&box->arena, arena_printf(&box->arena, "; RUN: opt -passes=dce %%s %s\n", cases[i][0]));
    assert_null(line.pipeline.passes);
    assert_string_equal(line.refusal, cases[i][1]);
  }
}

static void test_other_lines_are_passed_over(void **state) {
  Sandbox *box = *state;
  static const char *const cases[] = {"", "; RUN:", "; RUN: not opt -passes=dce %s", "; RUN: opt -S %s",
                                      "; RUN: opt \\"};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    RunLine line = run_line_find(&box->arena, cases[i]);
    assert_null(line.pipeline.passes);
    assert_null(line.refusal);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOX_TEST(test_pipelines_are_found), SANDBOX_TEST(test_settings_are_kept),
                                     SANDBOX_TEST(test_what_loads_or_writes_is_refused),
                                     SANDBOX_TEST(test_other_lines_are_passed_over)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
