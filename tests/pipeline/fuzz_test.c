/* `fuzz` and `review`, on the folds of careless_folds.cpp. Each run is bounded by rounds, and not by time. */
#include <string.h>

#include "support/util.h"
#include "tests/harness/pairs.h"
#include "tests/harness/passes.h"

#define FOLDS "ROOT/tests/pipeline/careless_folds.ll"
#define FIXED "--seed=1", "--seconds=1000"

static const char *plugin_path(Sandbox *box) {
  int folder = (int)(strrchr(box->program, '/') - box->program);
  return arena_printf(&box->arena, "%.*s/tests/careless_folds.so", folder, box->program);
}

#define CARELESS_OPT(box)                                                                                              \
  wrong_opt(box), arena_printf(&(box)->arena, "--opt-arg=-load-pass-plugin=%s", plugin_path(box))

/* An opt that ignores its pipeline, and runs `passes` of the plugin. */
static void write_opt(Sandbox *box, const char *name, const char *passes) {
  sandbox_write(box, name,
                arena_printf(&box->arena,
                             "#!/bin/bash\nkept=()\nfor a; do [[ $a = -passes=* ]] || kept+=(\"$a\"); done\n"
                             "exec %s -load-pass-plugin=%s '-passes=%s' \"${kept[@]}\"\n",
                             wrong_opt(box) + strlen("--opt="), plugin_path(box), passes));
  assert_status(RUN(box, "chmod", "+x", name), 0);
}

static const char division[] = "; RUN: opt -passes=careless-folds -S %s | FileCheck %s\n"
                               "define i32 @halve(i32 %x, i32 %y) {\n"
                               "  %a = xor i32 %x, %y\n"
                               "  %d = sdiv exact i32 %a, 8\n"
                               "  %r = or i32 %d, %y\n"
                               "  ret i32 %r\n"
                               "}\n";

static void test_the_folds_are_right_on_their_tests(void **state) {
  Sandbox *box = *state;
  Ran ran = IRVALIDATE(box, "--run-lines", CARELESS_OPT(box), FOLDS, "--json");
  assert_status(ran, 0);
  size_t folded = 0;
  JSON_EACH (record, json_lines(box, ran.out))
    folded += strcmp(json_text(record, "decided_by"), "identical") != 0;
  assert_int_equal(folded, 20);
}

static void test_most_folds_are_found_at_once(void **state) {
  Sandbox *box = *state;
  Ran ran = IRVALIDATE(box, "fuzz", CARELESS_OPT(box), FIXED, "--rounds=2", "--json", FOLDS);
  assert_status(ran, 1);
  json_t *failures = json_lines(box, ran.out);
  assert_in_range(json_array_size(failures), 12, 24);
  JSON_EACH (failure, failures) {
    assert_string_equal(json_text(failure, "verdict"), "incorrect");
    assert_string_equal(json_text(failure, "pass"), "careless-folds");
    assert_string_equal(json_text(failure, "file"), FOLDS);
    assert_int_equal(json_int(failure, "seed"), 1);
  }
  assert_query(box, "SELECT count(*) FROM counterexamples",
               arena_printf(&box->arena, "%zu\n", json_array_size(failures)));
}

static void test_a_failure_is_reduced_and_repeats(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "a.ll", division);
  const char *texts[2];
  for (size_t i = 0; i < COUNT_OF(texts); i++) {
    Ran ran =
        IRVALIDATE(box, "fuzz", CARELESS_OPT(box), "--passes=careless-folds<1>", FIXED, "--rounds=1", "--json", "a.ll");
    json_t *failures = json_lines(box, ran.out);
    assert_int_equal(json_array_size(failures), 1);
    assert_string_equal(json_text(json_array_get(failures, 0), "function"), "halve");
    texts[i] = json_text(json_array_get(failures, 0), "source_ir");
  }
  assert_string_equal(texts[0], texts[1]);
  assert_contains(texts[0], "= sdiv i");
  assert_lacks(texts[0], "xor");
  assert_contains(IRVALIDATE(box, "show", "1").out, "ashr");
  /* The test itself is right, which does not mend its mutant. */
  assert_status(IRVALIDATE(box, "sweep", CARELESS_OPT(box), "--passes=careless-folds<1>", "a.ll"), 0);
  assert_query(box, "SELECT status FROM counterexamples", "new\n");
}

static void test_right_passes_in_process_give_nothing(void **state) {
  Sandbox *box = *state;
  sandbox_write(
      box, "tests/a.ll",
      "define i8 @f(i8 %x) {\n  %a = add i8 %x, 1\n  %b = add i8 %x, 1\n  %r = xor i8 %a, %b\n  ret i8 %r\n}\n");
  Ran ran = IRVALIDATE(box, "fuzz", "--passes=early-cse", "--disable-undef-input", FIXED, "--rounds=1", "tests");
  assert_status(ran, 0);
  assert_contains(ran.out, " correct");
  assert_contains(ran.out, "0 distinct failures");
  assert_null(sandbox_read(box, "irvalidate.db"));
}

static void test_a_crash_is_a_finding(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "a.ll", division);
  Ran ran = IRVALIDATE(box, "fuzz", CARELESS_OPT(box), "--passes=fragile", FIXED, "--rounds=1", "--json", "a.ll");
  assert_status(ran, 1);
  json_t *failures = json_lines(box, ran.out);
  assert_int_equal(json_array_size(failures), 1);
  assert_contains(json_text(json_array_get(failures, 0), "reason"), "crash in opt: LLVM ERROR: a negative divisor");
  assert_contains(json_text(json_array_get(failures, 0), "source_ir"), "sdiv exact");
  assert_lacks(json_text(json_array_get(failures, 0), "source_ir"), "xor");
  assert_contains(IRVALIDATE(box, "show", "--format=source", "1").out, "sdiv exact");
}

static void test_what_cannot_be_fuzzed_is_named(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "a.ll", division);
  sandbox_write(box, "plain.ll", strchr(division, '\n'));
  Ran ran = IRVALIDATE(box, "fuzz", FIXED, "a.ll", "plain.ll");
  assert_status(ran, 2);
  assert_contains(ran.err, "a.ll: not fuzzed: unknown pass name 'careless-folds'");
  assert_contains(ran.err, "plain.ll: not fuzzed: it has no RUN line");
  assert_contains(IRVALIDATE(box, "fuzz", "gone.ll").err, "gone.ll: No such file");
  assert_contains(IRVALIDATE(box, "fuzz", "--seed=x", "a.ll").err, "--seed takes a whole number");
  assert_contains(IRVALIDATE(box, "review", "a.ll").err, "--opt=PATH");
}

static void test_review_leaves_out_what_the_baseline_gets_wrong(void **state) {
  Sandbox *box = *state;
  write_opt(box, "old", "careless-folds<1>");
  write_opt(box, "new", "careless-folds<..2>");
  sandbox_write(
      box, "a.ll",
      arena_printf(&box->arena, "%s%s", division,
                   "define i8 @old_bug(i8 %x) {\n  %r = sdiv i8 %x, 2\n  ret i8 %r\n}\n"
                   "define i8 @sum(i8 %x) {\n  %a = add nsw i8 %x, 3\n  %r = add nsw i8 %a, 5\n  ret i8 %r\n}\n"));
  Ran ran = IRVALIDATE(box, "review", "--opt=./new", "--baseline=./old", FIXED, "--rounds=1", "a.ll");
  assert_status(ran, 1);
  assert_contains(ran.out, "## irvalidate: 1 new failure\n");
  assert_contains(ran.out, "the baseline fails on 1 of those too");
  assert_contains(ran.out, " @src(");
  assert_contains(ran.out, " @tgt(");
  assert_lacks(ran.out, "sdiv");
  ran = IRVALIDATE(box, "review", "--opt=./old", "--baseline=./old", FIXED, "--rounds=1", "a.ll");
  assert_status(ran, 0);
  assert_contains(ran.out, "no new failure found");
}

static void test_the_baseline_may_have_other_arguments(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "a.ll", division);
  const char *baseline = arena_printf(&box->arena, "--baseline=%s", wrong_opt(box) + strlen("--opt="));
  assert_status(IRVALIDATE(box, "fuzz", CARELESS_OPT(box), baseline, FIXED, "--rounds=1", "a.ll"), 0);
  assert_status(IRVALIDATE(box, "fuzz", CARELESS_OPT(box), baseline, "--baseline-arg=-S", FIXED, "--rounds=1", "a.ll"),
                1);
}

#define GIT "git -c user.name=t -c user.email=t@example.invalid "

static void test_review_takes_the_tests_of_the_patch(void **state) {
  Sandbox *box = *state;
  static const char test[] = "; RUN: opt -passes=dce %s\ndefine void @f() {\n  ret void\n}\n";
  static const char *const names[] = {"old.ll", "committed.ll", "edited.ll", "deleted.ll", "new file.ll"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    sandbox_write(box, arena_printf(&box->arena, "repo/test/%s", names[i]), test);
  assert_status(SHELL(box,
                      "cd repo && git init -qb main && git add test/{old,edited,deleted}.ll && " GIT "commit -qm a &&"
                      "git switch -qc patch && git add test/committed.ll && " GIT "commit -qm b &&"
                      "echo >> test/edited.ll && rm test/deleted.ll && mkdir build"),
                0);
  const char *review = arena_printf(&box->arena, "cd repo/build && $IRVALIDATE review %s --rounds=1", wrong_opt(box));
  Ran ran = SHELL(box, review);
  assert_status(ran, 0);
  assert_contains(ran.err, "reviewing ../test/committed.ll");
  assert_contains(ran.err, "reviewing ../test/edited.ll");
  assert_contains(ran.err, "reviewing ../test/new file.ll");
  assert_contains(ran.out, "The tests: 3 correct");

  assert_status(SHELL(box, "cd repo && git add -A && " GIT "commit -qm c && git branch -qf main"), 0);
  assert_contains(SHELL(box, review).out, "The tests: 2 correct");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOX_TEST(test_the_folds_are_right_on_their_tests),
      SANDBOX_TEST(test_most_folds_are_found_at_once),
      SANDBOX_TEST(test_a_failure_is_reduced_and_repeats),
      SANDBOX_TEST(test_right_passes_in_process_give_nothing),
      SANDBOX_TEST(test_a_crash_is_a_finding),
      SANDBOX_TEST(test_what_cannot_be_fuzzed_is_named),
      SANDBOX_TEST(test_review_leaves_out_what_the_baseline_gets_wrong),
      SANDBOX_TEST(test_the_baseline_may_have_other_arguments),
      SANDBOX_TEST(test_review_takes_the_tests_of_the_patch),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
