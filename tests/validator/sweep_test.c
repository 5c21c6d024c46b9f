/* Sweeps: what they find, the cache, interruptions, shards and the recipes. */
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "support/clock.h"
#include "support/hash.h"
#include "tests/harness/pairs.h"

static const char outcome[] =
    "SELECT file, function, verdict, reason, bounds FROM results WHERE run = (SELECT max(id) FROM runs) ORDER BY 1, 2;"
    "SELECT file, function, reason, inputs, source_result, target_result, status FROM counterexamples ORDER BY 1, 2;"
    "SELECT correct, incorrect, unknown, unsupported, finished IS NULL FROM runs ORDER BY id DESC LIMIT 1";

static void generate(Sandbox *box, const char *count) {
  assert_status(RUN(box, "ROOT/scripts/generate-pairs", count, "c"), 0);
}

static void test_what_a_folder_holds(void **state) {
  Sandbox *box = *state;
  static const char function[] = "define void @f() {\n  ret void\n}\n";
  static const char *const files[] = {"c/a.src.ll",    "c/a.tgt.ll", "c/d/b.before.ll", "c/d/b.after.ll",
                                      "c/half.tgt.ll", "c/plain.ll", "c/notes.txt"};
  for (size_t i = 0; i < sizeof files / sizeof *files; i++)
    sandbox_write(box, files[i], function);
  write_pair(box, "c/d/caf\xc3\xa9 1.ll", PAIR_WRONG, 1);
  sandbox_write(box, "c/broken.ll", "define");
  assert_status(SHELL(box, "ln -s .. c/d/loop && mkfifo c/fifo.ll"), 0);
  Ran ran = IRVALIDATE(box, "sweep", "./c/", "c/a.src.ll");
  assert_status(ran, 1);
  assert_contains(ran.out, "c/broken.ll:1:");
  assert_contains(ran.out, "run 1 in irvalidate.db: 1 new, 0 regressed, 0 fixed\n");
  assert_query(box, "SELECT file, target_file, function, verdict FROM results ORDER BY 1",
               "c/a.src.ll|c/a.tgt.ll|f|correct\nc/broken.ll|||unknown\nc/d/b.before.ll|c/d/b.after.ll|f|correct\n"
               "c/d/caf\xc3\xa9 1.ll||src|incorrect\nc/half.src.ll|c/half.tgt.ll||unknown\n");

  assert_contains(IRVALIDATE(box, "sweep", "--no-db", "--include=*.tgt.ll", "--exclude=half*", "c").out,
                  "1 function: 1 correct");
  assert_contains(IRVALIDATE(box, "sweep", "--no-db", "--include=d/*", "c").out, "2 functions: 1 correct, 1 incorrect");
  assert_status(IRVALIDATE(box, "sweep", "--no-db", "--exclude=d", "c"), 3);
}

static void test_the_cache(void **state) {
  Sandbox *box = *state;
  static const char caller[] = "define internal i8 @g() {\n  ret i8 %d\n}\ndefine i8 @src() {\n  %%r = call i8 @g()\n"
                               "  ret i8 %%r\n}\ndefine i8 @tgt() {\n  ret i8 1\n}\n";
  write_pair(box, "c/right.ll", PAIR_RIGHT, 1);
  write_pair(box, "c/wrong.ll", PAIR_WRONG, 2);
  sandbox_write(box, "c/callee.ll", arena_printf(&box->arena, caller, 1));
  IRVALIDATE(box, "sweep", "c");
  Ran ran = IRVALIDATE(box, "sweep", "--json", "--include=wrong.ll", "c");
  assert_contains(ran.out, "\"cached\":true");
  assert_contains(ran.out, "\"counterexample\":{\"");
  sandbox_write(box, "c/callee.ll", arena_printf(&box->arena, caller, 2));
  assert_status(RUN(box, "mv", "c/right.ll", "c/moved.ll"), 0);
  IRVALIDATE(box, "sweep", "--jobs=1", "c");
  IRVALIDATE(box, "sweep", "--no-cache", "c");
  IRVALIDATE(box, "sweep", "--disable-undef-input", "c");
  assert_query(box, "SELECT group_concat(cached, ' ') FROM runs", "0 1 2 0 0\n");
  assert_query(box, "SELECT file FROM results WHERE run = 3 AND NOT cached", "c/callee.ll\n");
}

static void test_an_unknown_is_tried_again_with_more_time(void **state) {
  Sandbox *box = *state;
  write_hanging_solver(box);
  static const char *const timeouts[] = {"--timeout=0.1", "--timeout=0.1", "--timeout=0.05", "--timeout=0.15"};
  for (size_t i = 0; i < sizeof timeouts / sizeof *timeouts; i++)
    assert_status(IRVALIDATE(box, "sweep", HARD_FLAGS, timeouts[i], "hard.ll"), 3);
  assert_query(box, "SELECT group_concat(cached, ' ') FROM runs", "0 1 1 0\n");
}

static void test_an_interrupted_sweep_goes_on(void **state) {
  Sandbox *box = *state;
  write_hanging_solver(box);
  write_pair(box, "first.ll", PAIR_UNSUPPORTED, 1);
#define SWEEP box->program, "sweep", HARD_FLAGS, "--jobs=1", "--no-cache", "--timeout=600", "first.ll", "hard.ll"
  Started started = START(box, SWEEP);
  await_solver(box);
  kill(started.pid, SIGINT);
  Ran ran = sandbox_finish(box, started);
  assert_status(ran, 128 + SIGINT);
  assert_contains(ran.err, "stopped after 1 of 2 files");
  assert_query(box, "SELECT finished IS NULL, unsupported FROM runs", "1|1\n");
  write_pair(box, "hard.ll", PAIR_UNSUPPORTED, 2);
  assert_contains(RUN(box, SWEEP).err, "taking up run 1 again");
  assert_query(box, "SELECT finished IS NULL, unsupported, cached, (SELECT count(*) FROM results) FROM runs",
               "0|2|1|2\n");
}

static void test_killed_at_random_moments(void **state) {
  Sandbox *box = *state;
  generate(box, "40");
  double start = clock_wall();
  assert_status(IRVALIDATE(box, "sweep", "--db=whole.db", "c"), 1);
  double duration = clock_wall() - start;
  const char *expected = query(box, "whole.db", outcome);
  Random random = {1};
  for (int round = 0; round < 20; round++) {
    const char *store = arena_printf(&box->arena, "%d.db", round);
    Started started = START(box, box->program, "sweep", "--db", store, "c");
    usleep(random_below(&random, (uint32_t)(duration * 1e6)));
    kill(started.pid, SIGKILL);
    sandbox_finish(box, started);
    assert_string_equal(query(box, store, "PRAGMA integrity_check"), "ok\n");
    assert_status(IRVALIDATE(box, "sweep", "--db", store, "c"), 1);
    assert_string_equal(query(box, store, outcome), expected);
    assert_string_equal(query(box, store, "SELECT count(*) FROM runs WHERE finished IS NULL"), "0\n");
  }
}

/* A limit on the size of files stands in for the disk. */
static void test_a_full_disk(void **state) {
  Sandbox *box = *state;
  generate(box, "200");
  Ran ran = SHELL(box, "ulimit -f 160; $IRVALIDATE sweep c");
  assert_status(ran, 2);
  assert_contains(ran.err, "irvalidate.db: ");
  assert_query(box, "PRAGMA integrity_check; SELECT finished IS NULL FROM runs", "ok\n1\n");
  assert_status(IRVALIDATE(box, "sweep", "c"), 1);
  assert_query(box, "SELECT correct, incorrect, (SELECT count(*) FROM results) FROM runs", "190|10|200\n");
}

static void test_two_sweeps_and_a_reader(void **state) {
  Sandbox *box = *state;
  generate(box, "100");
  Started first = START(box, box->program, "sweep", "--label=a", "c"),
          second = START(box, box->program, "sweep", "--label=b", "c");
  assert_status(sandbox_finish(box, first), 1);
  assert_status(sandbox_finish(box, second), 1);
  /* This sweep runs while the shell is in the middle of reading, and the shell keeps its view. */
  Ran ran = RUN(box, "sqlite3", "irvalidate.db", "BEGIN; SELECT count(*) FROM results",
                ".system $IRVALIDATE sweep --fail-on=regression c", "SELECT 'still', count(*) FROM results");
  assert_contains(ran.out, "still|200\n");
  assert_query(box, "SELECT count(*) FROM results; SELECT count(*) FROM counterexamples", "300\n5\n");
}

static void sweep_shard(Sandbox *box, int index, const char *store, const char *flag) {
  Ran ran = IRVALIDATE(box, "sweep", arena_printf(&box->arena, "--shard=%d/3", index), "--db", store, flag, "c");
  assert_int_not_equal(ran.status, 2);
}

static void test_shards_merge_into_one_sweep(void **state) {
  Sandbox *box = *state;
  generate(box, "40");
  write_pair(box, "c/other.ll", PAIR_UNSUPPORTED, 1);
  sandbox_write(box, "c/broken.ll", "?");
  IRVALIDATE(box, "sweep", "--db=whole.db", "--label=n", "c");
  for (int i = 0; i < 3; i++)
    sweep_shard(box, i, arena_printf(&box->arena, "%d.db", i), "--label=n");
  assert_status(IRVALIDATE(box, "merge", "0.db", "2.db", "1.db"), 1);
  assert_string_equal(query(box, "irvalidate.db", outcome), query(box, "whole.db", outcome));
  assert_query(box, "UPDATE counterexamples SET status = 'known', note = 'seen'", "");

  Ran again = IRVALIDATE(box, "merge", "--fail-on=new", "0.db", "1.db", "2.db", "0.db");
  assert_status(again, 0);
  assert_contains(again.err, "run 1 already");
  assert_query(box, "SELECT label, shard, (SELECT count(*) FROM results) FROM runs", "n||42\n");

  sweep_shard(box, 1, "1.db", "--label=n");
  assert_status(IRVALIDATE(box, "merge", "--fail-on=new", "0.db", "1.db", "2.db"), 0);
  assert_query(box, "SELECT status, note, first_run, last_run FROM counterexamples",
               "known|seen|1|2\nknown|seen|1|2\n");
}

static void assert_refused(Sandbox *box, const char *other, const char *message) {
  Ran ran = IRVALIDATE(box, "merge", "0.db", other);
  assert_status(ran, 2);
  assert_contains(ran.err, message);
  assert_null(sandbox_read(box, "irvalidate.db"));
}

static void test_merge_refuses_what_does_not_fit(void **state) {
  Sandbox *box = *state;
  generate(box, "3");
  sweep_shard(box, 0, "0.db", "--quiet");
  assert_refused(box, "0.db", "missing shards 1/3, 2/3");
  assert_refused(box, "none.db", "none.db");
  sweep_shard(box, 0, "twin.db", "--quiet");
  assert_refused(box, "twin.db", "shard 0 is in 0.db too");
  sweep_shard(box, 1, "flags.db", "--uninit=poison");
  assert_refused(box, "flags.db", "different sweep");
  IRVALIDATE(box, "sweep", "--db=whole.db", "c");
  assert_refused(box, "whole.db", "holds no shard");
  write_pair(box, "c/0/0.ll", PAIR_RIGHT, 1);
  sweep_shard(box, 1, "later.db", "--quiet");
  assert_refused(box, "later.db", "different sweep");
  query(box, "later.db", "UPDATE run SET finished = NULL");
  assert_refused(box, "later.db", "not finished");
}

static void test_progress_on_a_terminal(void **state) {
  Sandbox *box = *state;
  write_hanging_solver(box);
  const char *command = arena_printf(&box->arena, "$IRVALIDATE sweep %s %s --timeout=1 hard.ll", HARD_FLAGS);
  assert_contains(RUN(box, "env", "TERM=xterm", "script", "-qc", command, "/dev/null").out, "0/1 files, ");
  assert_lacks(SHELL(box, command).err, "\r");
}

static void test_the_cron_recipe_speaks_only_of_news(void **state) {
  Sandbox *box = *state;
  write_pair(box, "c/p.ll", PAIR_WRONG, 1);
  Ran ran = RUN(box, "ROOT/corpus/nightly/cron-sweep", "night", "c");
  assert_status(ran, 1);
  assert_contains(ran.out, "c/p.ll: @src: incorrect");
  assert_contains(sandbox_read(box, "night/report.html"), "c/p.ll");
  assert_status(IRVALIDATE(box, "triage", "--db=night/irvalidate.db", "1", "known"), 0);
  ran = RUN(box, "ROOT/corpus/nightly/cron-sweep", "night", "c");
  assert_status(ran, 0);
  assert_string_equal(ran.out, "");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOX_TEST(test_what_a_folder_holds),
      SANDBOX_TEST(test_the_cache),
      SANDBOX_TEST(test_an_unknown_is_tried_again_with_more_time),
      SANDBOX_TEST(test_an_interrupted_sweep_goes_on),
      SANDBOX_TEST(test_killed_at_random_moments),
      SANDBOX_TEST(test_a_full_disk),
      SANDBOX_TEST(test_two_sweeps_and_a_reader),
      SANDBOX_TEST(test_shards_merge_into_one_sweep),
      SANDBOX_TEST(test_merge_refuses_what_does_not_fit),
      SANDBOX_TEST(test_progress_on_a_terminal),
      SANDBOX_TEST(test_the_cron_recipe_speaks_only_of_news),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
