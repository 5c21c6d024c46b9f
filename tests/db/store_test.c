/* The store, as people use it: the views, triage, pruning, the manual's queries, and stores that cannot be used. */
#include <stdlib.h>
#include <string.h>

#include "tests/harness/pairs.h"

static void test_what_a_plain_check_stores(void **state) {
  Sandbox *box = *state;
  sandbox_write(
      box, "p.ll",
      arena_printf(&box->arena, "%s%s", pair_text(box, PAIR_RIGHT, 1, "1"), pair_text(box, PAIR_WRONG, 2, "2")));
  assert_status(IRVALIDATE(box, "--no-db", "p.ll"), 1);
  assert_null(sandbox_read(box, "irvalidate.db"));
  assert_status(IRVALIDATE(box, "p.ll"), 1);
  assert_status(IRVALIDATE(box, "--db=irvalidate.db", "p.ll"), 1);
  assert_query(box, "SELECT run, function FROM results ORDER BY 1, 2", "1|src2\n2|src1\n2|src2\n");
  assert_query(box,
               "SELECT id, file, function, inputs, source_result, target_result, status, first_run, last_run FROM "
               "counterexamples",
               "1|p.ll|src2|i8 %x = 0 (0x0)|4 (0x4)|8 (0x8)|new|1|2\n");
  assert_status(SHELL(box, "IRVALIDATE_DB='a?b#%41' $IRVALIDATE p.ll"), 1);
  assert_string_equal(query(box, "a?b#%41", "SELECT correct, incorrect FROM runs"), "1|1\n");
}

static void test_a_failure_outlives_its_files(void **state) {
  Sandbox *box = *state;
  write_pair(box, "p.ll", PAIR_WRONG, 1);
  IRVALIDATE(box, "p.ll");
  sandbox_write(box, "p.ll", "");
  Ran ran = IRVALIDATE(box, "show", "1");
  assert_status(ran, 0);
  assert_contains(ran.out, "i8 %x = 0");
  assert_contains(ran.out, "\ndefine i8 @tgt(i8 %x) {\n");
  assert_string_equal(
      json_text(json_array_get(json_lines(box, IRVALIDATE(box, "show", "--format=json", "1").out), 0), "status"),
      "new");
  assert_status(
      SHELL(
          box,
          "$IRVALIDATE <($IRVALIDATE show --format=source 1) <($IRVALIDATE show --format=target 1 | sed s/@tgt/@src/)"),
      1);
  assert_query(box, "SELECT count(*) FROM counterexamples", "1\n");
  assert_contains(IRVALIDATE(box, "show", "2").err, "there is no counterexample 2");
}

static void test_the_life_of_a_failure(void **state) {
  Sandbox *box = *state;
  static const char status[] = "SELECT id, file, status, note FROM counterexamples";
  write_pair(box, "c/p.ll", PAIR_WRONG, 1);
  write_pair(box, "c/twin.ll", PAIR_RIGHT, 1);
  write_pair(box, "c/copy.ll", PAIR_WRONG, 1);
  Ran ran = IRVALIDATE(box, "sweep", "--fail-on=new", "c");
  assert_status(ran, 1);
  assert_contains(ran.out, " 2 incorrect");
  assert_contains(ran.out, ": 1 new");
  assert_status(IRVALIDATE(box, "triage", "1", "confirmed", "it's 100%; --"), 0);
  assert_status(SHELL(box, "sed 's/%a/%renamed/' c/p.ll >c/q.ll && rm c/p.ll c/copy.ll"), 0);
  assert_status(IRVALIDATE(box, "sweep", "--fail-on=new", "--no-cache", "c"), 0);
  assert_query(box, status, "1|c/q.ll|confirmed|it's 100%; --\n");

  assert_query(box, "UPDATE counterexamples SET status = 'known', note = 'n' WHERE id = 1", "");
  assert_status(IRVALIDATE(box, "triage", "1", "false-alarm"), 0);
  assert_contains(IRVALIDATE(box, "triage", "1", "odd").err, "new, confirmed, known, false-alarm or fixed");
  assert_int_not_equal(RUN(box, "sqlite3", "irvalidate.db", "UPDATE counterexamples SET status = 'odd'").status, 0);
  assert_status(IRVALIDATE(box, "triage", "2", "known"), 2);

  write_pair(box, "c/q.ll", PAIR_RIGHT, 1);
  assert_status(IRVALIDATE(box, "sweep", "--disable-undef-input", "c"), 0);
  assert_query(box, status, "1|c/q.ll|false-alarm|n\n");
  assert_contains(IRVALIDATE(box, "sweep", "c").out, "1 fixed");
  assert_query(box, status, "1|c/q.ll|fixed|n\n");
  write_pair(box, "c/q.ll", PAIR_WRONG, 1);
  assert_status(IRVALIDATE(box, "sweep", "--fail-on=new", "c"), 1);
  assert_query(box, status, "1|c/q.ll|new|n\n");
}

static void test_regressions_clusters_and_pruning(void **state) {
  Sandbox *box = *state;
  static const PairKind before[] = {PAIR_RIGHT, PAIR_RIGHT, PAIR_UNSUPPORTED, PAIR_WRONG, PAIR_WRONG, PAIR_RIGHT};
  static const PairKind after[] = {PAIR_WRONG, PAIR_UNSUPPORTED, PAIR_WRONG, PAIR_UNSUPPORTED, PAIR_WRONG};
  for (int i = 0; i < 6; i++)
    write_pair(box, arena_printf(&box->arena, "c/%d.ll", i), before[i], i);
  assert_status(IRVALIDATE(box, "sweep", "--label=n", "--fail-on=regression", "--jobs=1", "c"), 0);
  for (int i = 0; i < 5; i++)
    write_pair(box, arena_printf(&box->arena, "c/%d.ll", i), after[i], i);
  sandbox_write(box, "c/5.ll", "broken");
  assert_status(IRVALIDATE(box, "sweep", "--label=other", "--fail-on=regression", "c"), 0);
  assert_status(IRVALIDATE(box, "sweep", "--label=n", "--fail-on=regression", "c"), 1);
  assert_query(box, "SELECT file, function, was, now FROM regressions ORDER BY 1",
               "c/0.ll|src|correct|incorrect\nc/1.ll|src|correct|unsupported\nc/2.ll|src|unsupported|incorrect\n"
               "c/5.ll|src|correct|unknown\n");
  assert_query(box, "SELECT signature LIKE '%: mul -> shl', count, example FROM clusters", "1|4|1\n");
  assert_query(box, "SELECT construct <> '', count FROM unsupported", "1|2\n");
  assert_status(IRVALIDATE(box, "sweep", "--label=n", "--fail-on=regression", "c"), 0);

  assert_status(IRVALIDATE(box, "triage", "1", "known", "kept"), 0);
  assert_contains(IRVALIDATE(box, "prune", "--keep=2").out, "1 run\n");
  assert_contains(IRVALIDATE(box, "prune", "--keep=1").out, "1 run\n");
  assert_query(box, "SELECT DISTINCT run FROM results ORDER BY 1; SELECT count(*), max(note) FROM counterexamples",
               "2\n4\n4|kept\n");
  assert_contains(IRVALIDATE(box, "show", "1").out, "kept");
  assert_contains(IRVALIDATE(box, "sweep", "--label=n", "c").out, "5 reused");
}

static void assert_refused(Sandbox *box, const char *making, const char *message) {
  assert_status(SHELL(box, arena_printf(&box->arena, "rm -f s.db*; %s; cp s.db s.db.before", making)), 0);
  Ran ran = IRVALIDATE(box, "sweep", "--db=s.db", "p.ll");
  assert_status(ran, 2);
  assert_contains(ran.err, message);
  ran = IRVALIDATE(box, "--db=s.db", "p.ll");
  assert_status(ran, 1);
  assert_contains(ran.err, message);
  assert_contains(ran.out, "Inputs");
  assert_lacks(ran.out, "[counterexample");
  assert_contains(IRVALIDATE(box, "triage", "--db=s.db", "1", "known").err, message);
  assert_status(RUN(box, "cmp", "s.db", "s.db.before"), 0);
}

static void test_stores_that_cannot_be_used(void **state) {
  Sandbox *box = *state;
  write_pair(box, "p.ll", PAIR_WRONG, 1);
  IRVALIDATE(box, "p.ll");
  assert_refused(box, "cp p.ll s.db", "not an irvalidate store");
  assert_refused(box, "sqlite3 s.db 'CREATE TABLE runs (id)'", "another program's database");
  assert_refused(box, "cp irvalidate.db s.db; sqlite3 s.db 'PRAGMA user_version = 99'", "newer format");
  assert_refused(box, "head -c 5000 irvalidate.db >s.db", "damaged");
  assert_refused(box, "cp irvalidate.db s.db; chmod a-w s.db", "read-only");
  assert_status(IRVALIDATE(box, "show", "--db=s.db", "1"), 0);
  assert_contains(IRVALIDATE(box, "report", "-o", "./irvalidate.db").err, "would overwrite");
  assert_contains(IRVALIDATE(box, "--junit=irvalidate.db", "p.ll").err, "would overwrite");

  Ran ran = RUN(box, "sqlite3", "irvalidate.db", "BEGIN IMMEDIATE", ".system $IRVALIDATE sweep p.ll");
  assert_contains(ran.err, "locked");
  assert_query(box, "SELECT count(*) FROM runs", "1\n");
}

/* tests/db/format-1.sql was dumped from a store that version 1.0.0 wrote. It never changes. */
static void load_first_format(Sandbox *box) { query(box, "irvalidate.db", ".read ROOT/tests/db/format-1.sql"); }

static void test_the_first_format_stays_usable(void **state) {
  Sandbox *box = *state;
  load_first_format(box);
  assert_contains(IRVALIDATE(box, "show", "1").out, "reported upstream");
  assert_contains(IRVALIDATE(box, "report").out, "reported upstream");
  write_pair(box, "c/old.ll", PAIR_WRONG, 1);
  assert_status(IRVALIDATE(box, "sweep", "--label=nightly", "--fail-on=new", "c"),
                0); /* it is still the same failure */
  static const char *const views[] = {
      "id, started, finished, label, llvm_version, solver, correct, incorrect, bounded, unknown, unsupported, cached,"
      " kind, shard, options, version, pruned FROM runs",
      "run, file, function, verdict, reason, ms, bounds, decided_by, pass, warning, construct, cached, target_file,"
      " counterexample FROM results",
      "id, file, function, reason, inputs, source_result, target_result, pass, status, note, first_run, last_run,"
      " difference, signature FROM counterexamples",
      "file, function, was, now, reason, label, run, counterexample FROM regressions",
      "signature, count, example, new FROM clusters",
      "construct, count, file, function FROM unsupported"};
  for (size_t i = 0; i < sizeof views / sizeof *views; i++)
    query(box, "irvalidate.db", arena_printf(&box->arena, "SELECT %s", views[i]));
  assert_contains(query(box, "irvalidate.db", ".schema clusters"), "-- failures that look like one bug");
}

static void test_old_failures_keep_their_ids(void **state) {
  Sandbox *box = *state;
  load_first_format(box);
  const char *before = query(box, "irvalidate.db", "SELECT id, status, note FROM counterexamples");
  /* Whatever an older build computed, the stored IR says which failure it is. */
  query(box, "irvalidate.db", "UPDATE failure SET identity = 'of another build ' || id");
  sandbox_write(box, "c/renamed.ll", pair_text(box, PAIR_WRONG, 1, "_renamed"));
  assert_status(IRVALIDATE(box, "sweep", "--fail-on=new", "c"), 0);
  assert_query(box, "SELECT id, status, note FROM counterexamples", before);
  assert_query(box, "SELECT id, function, needs FROM counterexamples WHERE needs <> ''", "1|src_renamed|values\n");
  write_pair(box, "c/other.ll", PAIR_WRONG, 77);
  assert_contains(IRVALIDATE(box, "sweep", "c").out, "[counterexample 5, new]");
  assert_query(box, "UPDATE counterexamples SET note = 'n' WHERE id = 5; SELECT note FROM failure WHERE id = 5", "n\n");
}

static void test_the_failures_of_a_module_in_the_first_format(void **state) {
  Sandbox *box = *state;
  static const char triage[] = "SELECT id, function, status, note FROM counterexamples";
  query(box, "irvalidate.db", ".read ROOT/tests/db/format-1-module.sql");
  const char *before = query(box, "irvalidate.db", triage);
  assert_contains(before, "4|setting|confirmed|note 4\n");
  for (int id = 1; id <= 3; id++) {
    const char *text = arena_printf(&box->arena, "SELECT target_ir FROM failure WHERE id = %d", id);
    sandbox_write(box, "stored.ll", query(box, "irvalidate.db", text));
    IRVALIDATE(box, "show", "--format=target", "-o", "shown.ll", arena_printf(&box->arena, "%d", id));
    Ran ran = IRVALIDATE(box, "--no-db", "stored.ll", "shown.ll");
    assert_status(ran, 0);
    assert_contains(ran.out, "(identical)");
  }
  assert_status(RUN(box, "cp", "-R", "ROOT/tests/db/format-1-corpus", "c"), 0);
  assert_status(IRVALIDATE(box, "sweep", "--label=nightly", "--jobs=1", "--fail-on=new", "c"), 0);
  assert_query(box, triage, before);
  assert_query(box, "SELECT min(last_run), count(*) FROM counterexamples; SELECT count(*) FROM regressions",
               "2|4\n0\n");
  assert_query(box, "SELECT demangled FROM counterexamples WHERE id = 3", "field(pair*)\n");
}

static void test_a_symbols_triage_outlives_a_shard_of_the_first_format(void **state) {
  Sandbox *box = *state;
  query(box, "0.db", ".read ROOT/tests/db/format-1-module.sql");
  query(box, "0.db", "UPDATE run SET shard = 0, shards = 1, sweep = 's'");
  assert_status(IRVALIDATE(box, "merge", "--fail-on=new", "0.db"), 0);
  assert_status(RUN(box, "cp", "-R", "ROOT/tests/db/format-1-corpus", "c"), 0);
  assert_status(IRVALIDATE(box, "sweep", "--label=nightly", "--fail-on=new", "c"), 0);
  assert_query(box, "SELECT count(*), min(last_run) FROM counterexamples", "4|2\n");
}

static void test_the_first_format_is_a_baseline(void **state) {
  Sandbox *box = *state;
  query(box, "irvalidate.db", ".read ROOT/tests/db/format-1-module.sql");
  assert_status(SHELL(box, "cp -R ROOT/tests/db/format-1-corpus c && sed -i 's/shl i32 %x, 1/shl i32 %x, 2/' c/*"), 0);
  assert_status(IRVALIDATE(box, "sweep", "--label=nightly", "--fail-on=regression", "c"), 1);
  assert_query(box, "SELECT function, was, now FROM regressions", "stays_right|correct|incorrect\n");
}

/* Each function calls the one before it and reads one table, so each failure reaches most of the module. */
static void write_chain(Sandbox *box, int length) {
  for (int side = 0; side < 2; side++) {
    FILE *out = fopen(sandbox_path(box, side ? "a.tgt.ll" : "a.src.ll"), "w");
    fprintf(out, "declare void @e(i8, ptr)\n@t = constant [%d x i8] c\"%0*d\"\n", 40 * length, 40 * length, 7);
    fputs("define void @f0() {\n  ret void\n}\n", out);
    for (int i = 1; i <= length; i++)
      fprintf(out, "define void @f%d() nounwind {\n  call void @e(i8 %d, ptr @t)\n  call void @f%d()\n  ret void\n}\n",
              i, side, i - 1);
    fclose(out);
  }
}

static long size_of_store(Sandbox *box, const char *store) {
  return strtol(query(box, store, "SELECT page_count FROM pragma_page_count"), NULL, 10);
}

static void test_the_store_grows_linearly(void **state) {
  Sandbox *box = *state;
  write_chain(box, 30);
  assert_contains(IRVALIDATE(box, "sweep", "--db=small.db", "a.src.ll").out, ": 30 new");
  write_chain(box, 300);
  assert_contains(IRVALIDATE(box, "sweep", "a.src.ll").out, ": 300 new");
  assert_true(size_of_store(box, "irvalidate.db") <= 10 * size_of_store(box, "small.db"));
  assert_query(box, "SELECT count(*) FROM piece WHERE text LIKE '@t = %' OR text LIKE '%define void @f1()%'", "3\n");

  /* Whether its IR came whole or in parts, a failure is the same one, and comes back whole. */
  assert_status(IRVALIDATE(box, "--func=f200", "a.src.ll", "a.tgt.ll"), 1);
  assert_status(IRVALIDATE(box, "sweep", "a.src.ll"), 1);
  assert_status(IRVALIDATE(box, "prune", "--keep=1"), 0);
  assert_query(box, "SELECT count(*), function FROM counterexamples WHERE function = 'f200' AND id = 200", "1|f200\n");
  assert_query(box, "SELECT count(*) FROM counterexamples", "300\n");
  assert_status(IRVALIDATE(box, "show", "--format=target", "-o", "shown.ll", "200"), 0);
  assert_contains(IRVALIDATE(box, "--no-db", "shown.ll", "a.tgt.ll").out, "201 functions: 201 correct");
}

static void test_a_reader_leaves_the_first_format_alone(void **state) {
  Sandbox *box = *state;
  load_first_format(box);
  assert_status(SHELL(box, "chmod a-w irvalidate.db; cp irvalidate.db before.db"), 0);
  assert_contains(IRVALIDATE(box, "show", "1").out, "reported upstream");
  assert_contains(IRVALIDATE(box, "report").out, "Not met since an older release (2)");
  assert_status(RUN(box, "cmp", "irvalidate.db", "before.db"), 0);
}

static void test_shards_of_both_formats_merge(void **state) {
  Sandbox *box = *state;
  for (int i = 0; i < 8; i++)
    write_pair(box, arena_printf(&box->arena, "c/%d.ll", i), PAIR_WRONG, 1);
  assert_status(IRVALIDATE(box, "sweep", "--label=nightly", "--shard=1/2", "--db=1.db", "c"), 1);
  const char *sweep = query(box, "1.db", "SELECT sweep FROM run");
  query(box, "0.db", ".read ROOT/tests/db/format-1.sql");
  query(box, "0.db",
        arena_printf(&box->arena, "UPDATE run SET shard = 0, shards = 2, sweep = '%.32s' WHERE id = 2", sweep));
  assert_status(IRVALIDATE(box, "merge", "0.db", "1.db"), 1);
  assert_query(box, "SELECT status, note, needs FROM counterexamples", "confirmed|reported upstream|values\nnew||\n");
  assert_string_equal(query(box, "0.db", "PRAGMA user_version"), "1\n");
}

static void test_the_manuals_queries(void **state) {
  Sandbox *box = *state;
  load_first_format(box);
  int count = 0;
  for (const char *at = sandbox_read(box, "ROOT/docs/triage.md"); (at = strstr(at, "```sql\n")); count++) {
    at += strlen("```sql\n");
    const char *sql = arena_strndup(&box->arena, at, (size_t)(strstr(at, "```") - at));
    if (strstr(sql, "UPDATE")) sql = arena_printf(&box->arena, "%s SELECT 1 WHERE total_changes()", sql);
    if (!*query(box, "irvalidate.db", sql)) fail_msg("nothing came of %s", sql);
  }
  assert_int_equal(count, 10);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOX_TEST(test_what_a_plain_check_stores),
      SANDBOX_TEST(test_a_failure_outlives_its_files),
      SANDBOX_TEST(test_the_life_of_a_failure),
      SANDBOX_TEST(test_regressions_clusters_and_pruning),
      SANDBOX_TEST(test_stores_that_cannot_be_used),
      SANDBOX_TEST(test_the_first_format_stays_usable),
      SANDBOX_TEST(test_the_manuals_queries),
      SANDBOX_TEST(test_old_failures_keep_their_ids),
      SANDBOX_TEST(test_the_failures_of_a_module_in_the_first_format),
      SANDBOX_TEST(test_a_symbols_triage_outlives_a_shard_of_the_first_format),
      SANDBOX_TEST(test_the_first_format_is_a_baseline),
      SANDBOX_TEST(test_the_store_grows_linearly),
      SANDBOX_TEST(test_a_reader_leaves_the_first_format_alone),
      SANDBOX_TEST(test_shards_of_both_formats_merge),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
