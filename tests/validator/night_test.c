/* A night that goes wrong must not look like a quiet one. */
#include <signal.h>
#include <string.h>
#include <sys/stat.h>

#include "support/util.h"
#include "tests/harness/pairs.h"
#include "tests/harness/passes.h"

static const char *const policies[] = {"--fail-on=any", "--fail-on=new", "--fail-on=regression"};
static const char doubling[] = "define i8 @f(i8 %x) {\n  %r = mul i8 %x, 2\n  ret i8 %r\n}\n";

static void write_script(Sandbox *box, const char *name, const char *text) {
  sandbox_write(box, name, arena_printf(&box->arena, "#!/bin/bash\n%s\n", text));
  assert_int_equal(chmod(sandbox_path(box, name), 0755), 0);
}

/* It changes nothing, and crashes on a module that says so. */
static void write_opt(Sandbox *box, const char *version) {
  write_script(box, "opt",
               arena_printf(&box->arena,
                            "[ \"$1\" = --version ] && exec echo '  LLVM version %s'\n"
                            "text=$(cat); [[ $text == *CRASH* ]] && kill -SEGV $$; echo \"$text\"",
                            version));
}

static void write_global(Sandbox *box, const char *name, const char *before, const char *after) {
  const char *const values[] = {before, after};
  for (int side = 0; side < 2; side++)
    sandbox_write(box, arena_printf(&box->arena, "c/%s.%s.ll", name, side ? "tgt" : "src"),
                  arena_printf(&box->arena, "@table = global %s\n", values[side]));
}

static void test_symbols_have_identities(void **state) {
  Sandbox *box = *state;
  write_global(box, "one", "i32 1", "i32 2");
  IRVALIDATE(box, "sweep", "c");
  assert_status(IRVALIDATE(box, "triage", "1", "false-alarm", "about one"), 0);
  write_global(box, "two", "i32 1", "i32 3");
  assert_status(IRVALIDATE(box, "sweep", "--fail-on=new", "c"), 1);
  assert_status(SHELL(box, "mkdir c/moved && mv c/one.* c/moved"), 0);
  IRVALIDATE(box, "sweep", "c");
  assert_query(box, "SELECT id, file, status, note FROM counterexamples",
               "1|c/moved/one.src.ll|false-alarm|about one\n2|c/two.src.ll|new|\n");
  assert_contains(IRVALIDATE(box, "show", "2").out, "@table = global i32 3");
  assert_contains(IRVALIDATE(box, "reduce", "2").err, "a symbol's");
}

static void test_symbols_have_life_cycles(void **state) {
  Sandbox *box = *state;
  write_pair(box, "c/pair.ll", PAIR_RIGHT, 1);
  write_global(box, "a", "i32 1", "i32 1");
  assert_status(IRVALIDATE(box, "sweep", "c"), 0);
  write_global(box, "a", "i32 1", "i32 2");
  assert_status(IRVALIDATE(box, "sweep", "--fail-on=regression", "c"), 1);
  assert_status(IRVALIDATE(box, "sweep", "--fail-on=regression", "c"), 0);
  assert_status(IRVALIDATE(box, "triage", "1", "confirmed"), 0);

  write_global(box, "a", "i32 1", "i32 1");
  assert_contains(IRVALIDATE(box, "sweep", "--func=src", "c").out, "0 fixed");
  assert_contains(IRVALIDATE(box, "sweep", "c/pair.ll").out, "0 fixed");
  assert_contains(IRVALIDATE(box, "sweep", "c").out, "1 fixed");
  write_global(box, "a", "i32 1", "i32 2");
  assert_status(IRVALIDATE(box, "sweep", "--fail-on=regression", "c"), 1);
  assert_query(box, "SELECT function, was, now FROM regressions; SELECT id, status FROM counterexamples",
               "table|correct|incorrect\n1|new\n");
}

static void test_a_merge_sees_that_a_symbol_is_repaired(void **state) {
  Sandbox *box = *state;
  write_pair(box, "c/pair.ll", PAIR_RIGHT, 1);
  static const char night[] = "$IRVALIDATE sweep --shard=0/1 --db=0.db c >/dev/null; $IRVALIDATE merge 0.db";
  write_global(box, "a", "i32 1", "i32 2");
  assert_contains(SHELL(box, night).out, "1 new");
  assert_contains(SHELL(box, night).out, "[counterexample 1, new]");
  write_global(box, "a", "i32 1", "i32 1");
  assert_contains(SHELL(box, night).out, "1 fixed");
}

static void test_a_crash_of_opt_is_news(void **state) {
  Sandbox *box = *state;
  write_opt(box, "1.2.3");
  sandbox_write(box, "c/bad.ll", arena_printf(&box->arena, "; CRASH\n%s", doubling));
  for (size_t i = 0; i < COUNT_OF(policies); i++) {
    Ran ran = IRVALIDATE(box, "sweep", policies[i], "--opt=./opt", "--passes=dce", "c");
    assert_status(ran, 2);
    assert_contains(ran.err, "no function could be checked");
  }
  Ran ran = RUN(box, "ROOT/corpus/nightly/cron-sweep", "night", "--opt=./opt", "--passes=dce", "c");
  assert_status(ran, 2);
  assert_contains(ran.out, "c/bad.ll: unknown: crash in opt");
  assert_contains(sandbox_read(box, "night/report.html"), "crash in opt");

  sandbox_write(box, "c/good.ll", doubling);
  for (size_t i = 0; i < COUNT_OF(policies); i++)
    assert_status(IRVALIDATE(box, "sweep", policies[i], "--opt=./opt", "--passes=dce", "c"), 1);
  ran = RUN(box, "ROOT/corpus/nightly/cron-sweep", "night", "--opt=./opt", "--passes=dce", "c");
  assert_status(ran, 1);
  assert_contains(ran.out, "c/bad.ll: unknown: crash in opt");
  assert_contains(ran.out, "1 check ended in a crash");
}

static void test_a_merge_of_nothing_is_news(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "c/a.ll", "junk");
  assert_status(IRVALIDATE(box, "sweep", "--shard=0/1", "--db=0.db", "--fail-on=new", "c"), 1);
  Ran ran = IRVALIDATE(box, "merge", "--fail-on=new", "0.db");
  assert_status(ran, 2);
  assert_contains(ran.err, "no function could be checked");
}

static void test_the_baseline_is_the_last_real_verdict(void **state) {
  Sandbox *box = *state;
  write_pair(box, "c/p.ll", PAIR_RIGHT, 1);
  write_pair(box, "c/q.ll", PAIR_RIGHT, 2);
  assert_status(IRVALIDATE(box, "sweep", "c"), 0);
  assert_status(IRVALIDATE(box, "sweep", "--func=none", "c"), 2);
  assert_status(IRVALIDATE(box, "sweep", "c/q.ll"), 0);
  sandbox_write(box, "c/p.ll", "junk");
  Ran ran = IRVALIDATE(box, "sweep", "--fail-on=new", "c");
  assert_status(ran, 1);
  assert_contains(ran.err, "1 function could be checked before");
  assert_status(IRVALIDATE(box, "sweep", "--fail-on=regression", "c"), 0);
  assert_status(IRVALIDATE(box, "prune", "--keep=1"), 0);
  write_pair(box, "c/p.ll", PAIR_UNSUPPORTED, 1);
  assert_status(IRVALIDATE(box, "sweep", "--fail-on=regression", "c"), 1);
  assert_query(box, "SELECT file, was, now FROM regressions", "c/p.ll|correct|unsupported\n");
}

static void test_a_run_records_its_compiler(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "c/a.ll", doubling);
#define SWEEP(...)                                                                                                     \
  IRVALIDATE(box, "sweep", "--opt=./opt", "--opt-arg=-load-pass-plugin=my.so", "--passes=dce", __VA_ARGS__)
  write_opt(box, "1.2.3");
  sandbox_write(box, "my.so", "one");
  assert_status(SWEEP("c"), 0);
  assert_status(SWEEP("--shard=0/2", "--db=0.db", "c"), 0);
  sandbox_write(box, "my.so", "two");
  assert_status(SWEEP("c"), 0);
  write_opt(box, "1.2.4");
  assert_status(SWEEP("c"), 0);
  assert_query(box,
               "SELECT opt LIKE '/%/opt', plugins LIKE '/%/my.so (%)', opt_version FROM runs WHERE id = 3;"
               "SELECT count(DISTINCT opt_hash), count(DISTINCT plugins) FROM runs",
               "1|1|LLVM version 1.2.4\n2|2\n");
  assert_contains(IRVALIDATE(box, "report").out, "LLVM version 1.2.4");
  assert_status(SWEEP("--shard=1/2", "--db=1.db", "c"), 0);
  assert_contains(IRVALIDATE(box, "merge", "0.db", "1.db").err, "another build of opt");
}

static void test_cc_records_its_clang(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "a.c", "int one(void) { return 1; }\n");
  assert_status(IRVALIDATE(box, "cc", "--db=irvalidate.db", "a.c"), 0);
  assert_query(box, "SELECT opt LIKE '%clang%', opt_version LIKE '%clang version%', length(opt_hash) FROM runs",
               "1|1|32\n");
}

/* opt prints its whole module around each pass, which for a large one takes far longer than any --timeout. */
static void test_one_function_of_many_is_traced_alone(void **state) {
  Sandbox *box = *state;
  const char *module = halving_module;
  for (int i = 0; i < 100; i++)
    module = arena_printf(&box->arena, "%sdefine i8 @other%d(i8 %%x) {\n  %%r = add i8 %%x, 0\n  ret i8 %%r\n}\n",
                          module, i);
  sandbox_write(box, "a.ll", module);
  write_script(box, "opt",
               arena_printf(&box->arena,
                            "[[ $* == *-print-module-scope* ]] && exec < <(tee -a traced.ll)\nexec %s \"$@\"",
                            strchr(wrong_opt(box), '=') + 1));
  Ran ran =
      IRVALIDATE(box, "--no-db", "--opt=./opt", wrong_plugin(box), "--passes=sroa,wrong-half", "--func=f", "a.ll");
  assert_contains(ran.out, "(pass wrong-half)");
  assert_contains(sandbox_read(box, "traced.ll"), "@f(");
  assert_lacks(sandbox_read(box, "traced.ll"), "@other");
}

static void test_shards_have_no_write_ahead_log(void **state) {
  Sandbox *box = *state;
  write_pair(box, "c/p.ll", PAIR_WRONG, 1);
  IRVALIDATE(box, "sweep", "--db=0.db", "c");
  assert_string_equal(query(box, "0.db", "PRAGMA journal_mode"), "wal\n");
  IRVALIDATE(box, "sweep", "--shard=0/1", "--db=0.db", "c");
  assert_status(IRVALIDATE(box, "prune", "--db=0.db", "--keep=1"), 0);
  assert_string_equal(query(box, "0.db", "PRAGMA journal_mode"), "delete\n");
  IRVALIDATE(box, "merge", "0.db");
  assert_status(IRVALIDATE(box, "triage", "1", "known"), 0);
  assert_query(box, "PRAGMA journal_mode", "delete\n");
}

/* The note is still in the write-ahead log, since the shell has the store open. */
static void test_a_store_behind_a_link(void **state) {
  Sandbox *box = *state;
  write_pair(box, "p.ll", PAIR_WRONG, 1);
  IRVALIDATE(box, "p.ll");
  assert_status(SHELL(box, "mkdir other && ln -s ../irvalidate.db other/link.db"), 0);
  Ran ran = RUN(box, "sqlite3", "irvalidate.db", "UPDATE counterexamples SET note = 'just now'",
                ".system chmod a-w irvalidate.db", ".system $IRVALIDATE show --db=other/link.db 1");
  assert_contains(ran.out, "just now");
}

static void test_linked_folders_are_walked_once(void **state) {
  Sandbox *box = *state;
  write_pair(box, "c/real/p.ll", PAIR_RIGHT, 1);
  write_pair(box, "outside/q.ll", PAIR_RIGHT, 2);
  assert_status(SHELL(box, "ln -s real c/alias && ln -s ../outside c/x && ln -s ../outside c/y && ln -s c d"), 0);
  assert_status(IRVALIDATE(box, "sweep", "c", "d"), 0);
  assert_query(box, "SELECT file FROM results ORDER BY 1", "c/real/p.ll\nc/x/q.ll\n");
}

static void test_a_report_that_cannot_be_written_leaves_the_old_one(void **state) {
  Sandbox *box = *state;
  for (int i = 0; i < 20; i++)
    write_pair(box, arena_printf(&box->arena, "c/%d.ll", i), PAIR_WRONG, i);
  IRVALIDATE(box, "sweep", "c");
  sandbox_write(box, "out/page.html", "<old>");
  sandbox_write(box, "out/results.xml", "<old>");
  Ran ran = SHELL(box, "cp irvalidate.db at-rest.db; chmod a-w at-rest.db;"
                       " ulimit -f 4; $IRVALIDATE report --db=at-rest.db -o out/page.html");
  assert_status(ran, 2);
  assert_contains(ran.err, "out/page.html: File too large");
  assert_status(IRVALIDATE(box, "sweep", "--junit=out/results.xml", "--db=c/0.ll", "c"), 2);
  assert_string_equal(SHELL(box, "cat out/*").out, "<old><old>");
  assert_status(SHELL(box, "ln -s out/page.html link.html && $IRVALIDATE report -o link.html && test -L link.html"), 0);
  assert_contains(sandbox_read(box, "out/page.html"), "20 failures");
}

/* The solver takes the lock and gives up, so the sweep meets the lock when it is under way. */
static void test_an_interrupt_ends_the_wait_for_a_lock(void **state) {
  Sandbox *box = *state;
  write_hanging_solver(box);
  write_script(box, "boolector",
               "case $* in *version*) echo 1.5.118; exit;; esac\necho $$ >>pids\n"
               "until [ -e locked ]; do sleep 0.02; done");
  Started sweep = START(box, box->program, "sweep", HARD_FLAGS, "--timeout=600", "hard.ll");
  await_solver(box);
  const char *interrupt = arena_printf(&box->arena, ".system touch locked; sleep 1; kill -INT %d", sweep.pid);
  Started holder = START(box, "sqlite3", "irvalidate.db", ".timeout 60000", "BEGIN IMMEDIATE", interrupt,
                         ".system until test -e done; do sleep 0.02; done");
  Ran ran = sandbox_finish(box, sweep);
  sandbox_write(box, "done", "");
  sandbox_finish(box, holder);
  assert_status(ran, 128 + SIGINT);
}

static void test_reduce_tells_a_timeout_from_a_pair_that_passes(void **state) {
  Sandbox *box = *state;
  write_hanging_solver(box);
  sandbox_write(box, "factors.ll",
                "define i1 @src(i64 noundef %x, i64 noundef %y) {\n  ret i1 false\n}\n"
                "define i1 @tgt(i64 noundef %x, i64 noundef %y) {\n  %a = zext i64 %x to i128\n"
                "  %b = zext i64 %y to i128\n  %p = mul i128 %a, %b\n"
                "  %r = icmp eq i128 %p, 170141183460469231731687303715884105727\n  ret i1 %r\n}\n");
  Ran ran = IRVALIDATE(box, "reduce", "--solver=./boolector", "--timeout=0.05", "factors.ll");
  assert_status(ran, 3);
  assert_contains(ran.err, "cannot tell whether @src fails: timeout");
  ran = IRVALIDATE(box, "reduce", "hard.ll");
  assert_status(ran, 2);
  assert_contains(ran.err, "no function is incorrect");
}

static void test_reduce_with_an_opt_that_hangs(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "a.ll", halving_module);
  assert_status(IRVALIDATE(box, WRONG_OPT(box), "--passes=sroa,wrong-half", "a.ll"), 1);
  write_script(box, "opt", "echo $$ >>pids; exec sleep 600");
  Ran ran = IRVALIDATE(box, "reduce", "--opt=./opt", "--timeout=0.3", "1");
  assert_status(ran, 0);
  assert_contains(ran.err, "wrong-half could not be run again (timeout in opt)");
  assert_string_equal(SHELL(box, "wc -l <pids; rm pids").out, "2\n"); /* for its version, and for one pipeline */

  Started started = START(box, box->program, "reduce", "--opt=./opt", "--timeout=600", "1");
  pid_t opt = await_solver(box);
  kill(started.pid, SIGINT);
  assert_status(sandbox_finish(box, started), 128 + SIGINT);
  assert_int_equal(kill(opt, 0), -1);
}

static void test_reduce_a_name_that_is_not_text(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "a.ll", "define i8 @\"g\\FE\"(i8 %x) {\n  %r = add i8 %x, 1\n  ret i8 %r\n}\n");
  sandbox_write(box, "b.ll", "define i8 @\"g\\FE\"(i8 %x) {\n  %r = add i8 %x, 2\n  ret i8 %r\n}\n");
  assert_contains(IRVALIDATE(box, "reduce", "a.ll", "b.ll").out, "define i8 @tgt(");
  assert_status(IRVALIDATE(box, "--func=g\\FE", "a.ll", "b.ll"), 1);
  assert_contains(IRVALIDATE(box, "reduce", "1").out, "define i8 @tgt(");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOX_TEST(test_symbols_have_identities),
      SANDBOX_TEST(test_symbols_have_life_cycles),
      SANDBOX_TEST(test_a_merge_sees_that_a_symbol_is_repaired),
      SANDBOX_TEST(test_a_crash_of_opt_is_news),
      SANDBOX_TEST(test_a_merge_of_nothing_is_news),
      SANDBOX_TEST(test_the_baseline_is_the_last_real_verdict),
      SANDBOX_TEST(test_a_run_records_its_compiler),
      SANDBOX_TEST(test_cc_records_its_clang),
      SANDBOX_TEST(test_one_function_of_many_is_traced_alone),
      SANDBOX_TEST(test_shards_have_no_write_ahead_log),
      SANDBOX_TEST(test_a_store_behind_a_link),
      SANDBOX_TEST(test_linked_folders_are_walked_once),
      SANDBOX_TEST(test_a_report_that_cannot_be_written_leaves_the_old_one),
      SANDBOX_TEST(test_an_interrupt_ends_the_wait_for_a_lock),
      SANDBOX_TEST(test_reduce_tells_a_timeout_from_a_pair_that_passes),
      SANDBOX_TEST(test_reduce_with_an_opt_that_hangs),
      SANDBOX_TEST(test_reduce_a_name_that_is_not_text),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
