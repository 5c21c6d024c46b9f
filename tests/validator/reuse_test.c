/* A sweep reuses a result only while all that its verdict read is the same. */
#include <string.h>
#include <sys/stat.h>

#include "support/util.h"
#include "tests/harness/pairs.h"
#include "tests/harness/passes.h"
#include "validator/sweep/recorder.h"

static const char latest[] = "SELECT verdict, cached FROM results WHERE function = 'f' ORDER BY run DESC LIMIT 1";

static void sweep_two_files(Sandbox *box, const char *source, const char *target) {
  sandbox_write(box, "c/a.src.ll", source);
  sandbox_write(box, "c/a.tgt.ll", target);
  assert_int_not_equal(IRVALIDATE(box, "sweep", "c").status, 2);
}

static void write_script(Sandbox *box, const char *name, const char *text) {
  sandbox_write(box, name, text);
  assert_int_equal(chmod(sandbox_path(box, name), 0755), 0);
}

#define ECHO(result) "define internal i8 @f(i8 %x) {\n  ret i8 " result "\n}\n"
#define PASSES(value) "define i8 @main(i8 %y) {\n  %r = call i8 @f(i8 " value ")\n  ret i8 %r\n}\n"
#define TABLE "@table = constant ptr @f\n"
#define UNRELATED "define i8 @other() {\n  ret i8 3\n}\n"

static void test_the_callers_count(void **state) {
  Sandbox *box = *state;
  sweep_two_files(box, ECHO("%x") PASSES("5"), ECHO("5") PASSES("5"));
  assert_query(box, latest, "correct|0\n");
  sweep_two_files(box, UNRELATED ECHO("%x") PASSES("5"), UNRELATED ECHO("5") PASSES("5"));
  assert_query(box, latest, "correct|1\n");
  sweep_two_files(box, ECHO("%x") PASSES("%y"), ECHO("5") PASSES("%y"));
  assert_query(box, latest, "incorrect|0\n");
  sweep_two_files(box, TABLE ECHO("%x") PASSES("5"), TABLE ECHO("5") PASSES("5"));
  assert_query(box, latest, "incorrect|0\n");
}

#define LOADS "@mode = internal global i8 1\ndefine i8 @f() {\n  %v = load i8, ptr @mode\n  ret i8 %v\n}\n"
#define FOLDED "define i8 @f() {\n  ret i8 1\n}\n"
#define SETTER "define void @set() {\n  store i8 2, ptr @mode\n  ret void\n}\n"

static void test_other_users_of_a_variable_count(void **state) {
  Sandbox *box = *state;
  sweep_two_files(box, LOADS, FOLDED);
  assert_query(box, latest, "correct|0\n");
  /* The target's function does not even mention the variable. */
  sweep_two_files(box, LOADS, FOLDED "@mode = internal global i8 1\n" SETTER);
  assert_query(box, "SELECT cached FROM results WHERE function = 'f' AND run = 2", "0\n");
  sweep_two_files(box, LOADS SETTER, FOLDED "@mode = internal global i8 1\n" SETTER);
  assert_query(box, latest, "incorrect|0\n");
}

#define ACCESSORS(name)                                                                                                \
  "define i8 @f() {\n  %v = load i8, ptr @" name "\n  ret i8 %v\n}\n"                                                  \
  "define void @init() {\n  store i8 9, ptr @" name "\n  ret void\n}\n"                                                \
  "define void @reset() {\n  call void @init()\n  ret void\n}\n"
#define WHOLE "@v = internal global {i8} zeroinitializer\n" ACCESSORS("v")
#define SPLIT "@v.0 = internal global i8 0\n" ACCESSORS("v.0")
#define RUNS_INIT                                                                                                      \
  "@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 1, ptr @init, ptr null}]\n"

static void test_a_lost_constructor_counts_for_a_split_variable(void **state) {
  Sandbox *box = *state;
  sweep_two_files(box, WHOLE, SPLIT);
  assert_query(box, latest, "correct|0\n");
  sweep_two_files(box, WHOLE RUNS_INIT, SPLIT);
  assert_query(box, latest, "unknown|0\n");
}

#define WRITER(attributes)                                                                                             \
  "@seen = global i8 0\ndefine void @out() " attributes " {\n  store i8 1, ptr @seen\n  ret void\n}\n"

static void test_func_asks_more_of_a_verdict(void **state) {
  Sandbox *box = *state;
  sweep_two_files(box, WRITER("") "define i8 @f() {\n  call void @out()\n  ret i8 1\n}\n",
                  WRITER("memory(none) nounwind") "define i8 @f() {\n  call void @out()\n  ret i8 1\n}\n");
  assert_query(box, latest, "correct|0\n");
  IRVALIDATE(box, "sweep", "--func=f", "c");
  assert_query(box, latest, "unknown|0\n");
}

#define WCHAR(size) "!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"wchar_size\", i32 " #size "}\n"

static void test_module_flags_and_names_count(void **state) {
  Sandbox *box = *state;
  sweep_two_files(box, LOADS WCHAR(4), FOLDED WCHAR(4));
  sweep_two_files(box, LOADS WCHAR(2), FOLDED WCHAR(2));
  assert_query(box, latest, "correct|0\n");
  write_pair(box, "p.ll", PAIR_WRONG, 1);
  IRVALIDATE(box, "sweep", "p.ll");
  assert_status(SHELL(box, "sed -i 's/%x/%renamed/' p.ll"), 0);
  assert_contains(IRVALIDATE(box, "sweep", "--verbose", "p.ll").out, "i8 %renamed = ");
}

/* Only the steps prove it, for the argument that is passed. */
#define RANGED                                                                                                         \
  "declare i8 @out(i8)\ndefine internal i8 @f(i8 %x) {\n  %r = call i8 @out(i8 %x)\n  ret i8 %r\n}\n" PASSES("5")

static void test_steps_depend_on_the_whole_run(void **state) {
  Sandbox *box = *state;
  static const char *const modules[] = {RANGED, RANGED, RANGED UNRELATED};
  for (size_t i = 0; i < COUNT_OF(modules); i++) {
    sandbox_write(box, "a.ll", modules[i]);
    assert_status(IRVALIDATE(box, "sweep", "--passes=ipsccp,globaldce", "a.ll"), 0);
  }
  for (int i = 0; i < 2; i++)
    assert_status(IRVALIDATE(box, "sweep", wrong_opt(box), "--passes=ipsccp,globaldce", "a.ll"), 0);
  assert_query(box, "SELECT group_concat(cached, ' ') FROM results WHERE function = 'f'", "0 1 0 0 0\n");
}

static void test_a_proof_of_the_ends_outlives_the_opt(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "a.ll", "define i8 @f(i8 %x) {\n  %r = add i8 %x, 0\n  ret i8 %r\n}\n");
  static const char *const results[][2] = {{"%x", "correct|0\n"}, {"%x ", "correct|1\n"}, {"0", "incorrect|0\n"}};
  for (size_t i = 0; i < COUNT_OF(results); i++) {
    write_script(box, "opt",
                 arena_printf(&box->arena, "#!/bin/sh\ncat >/dev/null\necho 'define i8 @f(i8 %%x) { ret i8 %s }'\n",
                              results[i][0]));
    IRVALIDATE(box, "sweep", "--opt=./opt", "--passes=one,two", "a.ll");
    assert_query(box, latest, results[i][1]);
  }
}

static void test_a_solver_that_fails_or_is_replaced(void **state) {
  Sandbox *box = *state;
  write_hanging_solver(box);
  static const char start[] = "#!/bin/sh\ncase $* in *version*) echo 1.5.118; exit;; esac\n";
  static const char *const ends[] = {"kill -SEGV $$\n", "exec boolector \"$@\"\n", "exec boolector \"$@\" # anew\n"};
  for (size_t i = 0; i < COUNT_OF(ends); i++) {
    write_script(box, "boolector", arena_printf(&box->arena, "%s%s", start, ends[i]));
    for (int night = 0; night < 2; night++)
      IRVALIDATE(box, "sweep", HARD_FLAGS, "hard.ll");
  }
  assert_query(box, "SELECT verdict, cached FROM results ORDER BY run",
               "unknown|0\nunknown|0\ncorrect|0\ncorrect|1\ncorrect|0\ncorrect|1\n");
}

static bool is_kept(const Options *options, Recorder *recorder, Finding finding) {
  finding.function = "f";
  json_t *records = json_pack("[o]", record_new(options, &finding, 0));
  recorder_remember(recorder, "key", records);
  assert_true(recorder_flush(recorder, &(Tally){0}));
  json_t *recalled = recorder_recall(recorder, "key");
  bool kept = recalled;
  json_decref(recalled);
  json_decref(records);
  return kept;
}

static void test_a_disagreement_or_a_crash_drops_the_earlier_result(void **state) {
  Sandbox *box = *state;
  Options options = {.arena = &box->arena, .db = sandbox_path(box, "irvalidate.db"), .timeout = 1};
  Recorder recorder = {0};
  assert_true(recorder_open(&recorder, &options,
                            json_pack("{ss ss ss}", "kind", "sweep", "version", "0", "llvm_version", "0")));
  const Finding transient[] = {{.result = {.verdict = VERDICT_UNKNOWN, .disagreement = true}},
                               {.result = {.verdict = VERDICT_UNKNOWN}, .crashed = true}};
  for (size_t i = 0; i < COUNT_OF(transient); i++) {
    assert_true(is_kept(&options, &recorder, (Finding){.result.verdict = VERDICT_CORRECT}));
    assert_false(is_kept(&options, &recorder, transient[i]));
  }
  recorder_close(&recorder);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOX_TEST(test_the_callers_count),
      SANDBOX_TEST(test_other_users_of_a_variable_count),
      SANDBOX_TEST(test_a_lost_constructor_counts_for_a_split_variable),
      SANDBOX_TEST(test_func_asks_more_of_a_verdict),
      SANDBOX_TEST(test_module_flags_and_names_count),
      SANDBOX_TEST(test_steps_depend_on_the_whole_run),
      SANDBOX_TEST(test_a_proof_of_the_ends_outlives_the_opt),
      SANDBOX_TEST(test_a_solver_that_fails_or_is_replaced),
      SANDBOX_TEST(test_a_disagreement_or_a_crash_drops_the_earlier_result),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
