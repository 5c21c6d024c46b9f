/* irvalidate opt, alone and under the real llvm-lit. */
#include <string.h>

#include "tests/harness/passes.h"

static const char *stand_in(Sandbox *box) {
  return arena_printf(&box->arena, "%s opt %s %s --db=%s --", box->program, wrong_opt(box), wrong_plugin(box),
                      sandbox_path(box, "lit.db"));
}

static const char *query(Sandbox *box, const char *sql) { return RUN(box, "sqlite3", "lit.db", sql).out; }

static void write_test(Sandbox *box, const char *name, const char *header) {
  sandbox_write(box, name, arena_printf(&box->arena, "%s%s", header, halving_module));
}

/* LLVM's own configuration finds its tools in this way, which lets -Dopt replace one. */
static const char lit_configuration[] = "import os, lit.formats, lit.llvm\n"
                                        "config.name = 'passes'\n"
                                        "config.test_format = lit.formats.ShTest()\n"
                                        "config.suffixes = ['.ll']\n"
                                        "config.host_triple = config.target_triple = 'x86_64-linux-gnu'\n"
                                        "tools = config.llvm_tools_dir = lit_config.params['tools']\n"
                                        "lit.llvm.initialize(lit_config, config)\n"
                                        "lit.llvm.llvm_config.with_environment('PATH', tools, append_path=True)\n"
                                        "lit.llvm.llvm_config.add_tool_substitutions(['opt', 'FileCheck'], [tools])\n";

static Ran run_lit(Sandbox *box) {
  const char *opt = wrong_opt(box) + strlen("--opt=");
  return SHELL(box, arena_printf(&box->arena,
                                 "tools=$(dirname \"$(realpath \"$(command -v %s)\")\"); "
                                 "\"$tools/lit\" -v -j2 -Dtools=\"$tools\" -Dopt='%s' suite",
                                 opt, stand_in(box)));
}

static void test_under_lit(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "suite/lit.cfg", lit_configuration);
  write_test(
      box, "suite/right.ll",
      "; RUN: opt -passes=sroa %s | opt -S -passes=instsimplify 2>&1 | FileCheck %s --implicit-check-not=correct\n"
      "; RUN: not opt -passes=no-such-pass %s\n"
      "; CHECK: sdiv\n");
  write_test(box, "suite/wrong.ll",
             "; RUN: opt -S -passes=wrong-half < %s | FileCheck %s\n"
             "; RUN: opt -passes=dce -disable-output < %s\n"
             "; CHECK: ashr\n");
  Ran ran = run_lit(box);
  assert_contains(ran.out, "PASS: passes :: right.ll");
  assert_contains(ran.out, "FAIL: passes :: wrong.ll");
  assert_contains(ran.out, "wrong.ll: @f: incorrect: value mismatch (pass wrong-half)");
  assert_string_equal(query(box, "SELECT count(*) FROM results WHERE verdict = 'correct'"), "5\n");

  /* Once it is known, the test goes on. The proof in its second line does not make the failure fixed. */
  assert_status(IRVALIDATE(box, "triage", "--db=lit.db", "1", "known"), 0);
  assert_status(run_lit(box), 0);
  assert_string_equal(query(box, "SELECT function, status FROM counterexamples"), "f|known\n");
}

static void test_it_ends_as_opt_does(void **state) {
  Sandbox *box = *state;
  write_test(box, "a.ll", "");
  Ran ran = SHELL(box, arena_printf(&box->arena, "%s -passes=give-up -S a.ll", stand_in(box)));
  assert_status(ran, 128 + 9);
  ran = SHELL(box, arena_printf(&box->arena, "%s -passes=sroa -S a.ll -o a.ll", stand_in(box)));
  assert_status(ran, 0);
  assert_lacks(sandbox_read(box, "a.ll"), "alloca");
  assert_string_equal(query(box, "SELECT decided_by = 'identical' FROM results WHERE function = 'f'"), "0\n");
}

static void test_what_is_skipped_is_stored(void **state) {
  Sandbox *box = *state;
  write_test(box, "a.ll", "");
  Ran ran = IRVALIDATE(box, "opt", wrong_opt(box), "--db", sandbox_path(box, "lit.db"), "--", "-loop-reduce",
                       "-disable-output", "a.ll");
  assert_status(ran, 0);
  assert_string_equal(ran.err, "");
  assert_contains(query(box, "SELECT reason FROM results"), "legacy pass manager");
}

static void test_wrong_calls(void **state) {
  Sandbox *box = *state;
  assert_contains(IRVALIDATE(box, "opt", "--", "-S").err, "--opt=PATH");
  assert_contains(IRVALIDATE(box, "opt", wrong_opt(box), "--", "-S").err, "absolute path");
  assert_contains(IRVALIDATE(box, "opt", wrong_opt(box), "-O2").err, "after '--'");
}

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOX_TEST(test_under_lit), SANDBOX_TEST(test_it_ends_as_opt_does),
                                     SANDBOX_TEST(test_what_is_skipped_is_stored), SANDBOX_TEST(test_wrong_calls)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
