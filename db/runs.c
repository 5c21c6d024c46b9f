#include "db/runs.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "db/baseline.h"
#include "db/ir.h"
#include "db/query.h"

#define NOW "strftime('%Y-%m-%d %H:%M:%S', 'now')"
/* Runs are compared, and kept, within a series. */
#define SAME_SERIES(a, b) a ".label = " b ".label AND " a ".kind = " b ".kind AND " a ".shard IS " b ".shard"

/* One on another host counts as dead: a store is shared on one host only, and a batch job may restart elsewhere. */
static bool still_running(const json_t *other, const json_t *run) {
  pid_t pid = (pid_t)json_int(other, "pid");
  return strcmp(json_text(other, "host"), json_text(run, "host")) == 0 && pid != getpid() &&
         (kill(pid, 0) == 0 || errno == EPERM);
}

static bool resume(Store *store, json_t *run) {
  json_t *other = sql_row(store,
                          "SELECT id, host, pid FROM run WHERE command = :command AND finished IS NULL AND NOT pruned"
                          " AND NOT EXISTS (SELECT 1 FROM run AS later WHERE later.id > run.id"
                          "   AND later.finished IS NOT NULL AND " SAME_SERIES("later", "run") ") ORDER BY id DESC",
                          run);
  bool interrupted = other && !still_running(other, run);
  if (interrupted) {
    json_object_set(run, "run", json_object_get(other, "id"));
    json_object_set_new(run, "resumed", json_true());
    /* They come back from the cache, which knows whether the files have changed meanwhile. */
    sql_run(store, "DELETE FROM result WHERE run = :run", run, NULL);
    sql_run(store, "DELETE FROM compared WHERE run = :run", run, NULL);
    sql_run(store,
            "UPDATE run SET host = :host, pid = :pid, sweep = :sweep, solver = :solver, opt = text(:opt),"
            "  opt_version = text(:opt_version), opt_hash = text(:opt_hash), plugins = text(:plugins) WHERE id = :run",
            run, NULL);
  }
  json_decref(other);
  return interrupted;
}

void db_begin_run(Store *store, json_t *run) {
  if (json_object_get(run, "command") && resume(store, run)) return;
  int64_t id =
      sql_number(store,
                 "INSERT INTO run (kind, label, shard, shards, started, version, llvm_version, solver,"
                 "  options, question, command, sweep, host, pid, opt, opt_version, opt_hash, plugins)"
                 " VALUES (:kind, text(:label), :shard, :shards, coalesce(:started, " NOW "), :version,"
                 "  :llvm_version, text(:solver), text(:options), text(:question), :command, :sweep, :host, :pid,"
                 "  text(:opt), text(:opt_version), text(:opt_hash), text(:plugins))"
                 " RETURNING id",
                 run, NULL);
  json_object_set_new(run, "run", json_integer(id));
}

static bool knows_identity(Store *store, const json_t *record) {
  return sql_number(store, "SELECT 1 FROM failure WHERE identity = :identity", record, NULL);
}

/* A symbol's failure in the same file is the same one if format 1, which kept no IR for it, wrote either of the two; or
 * if the IR is the same and another build has worded the reason differently. */
static void adopt_failure_of_symbol(Store *store, const json_t *run, const json_t *record) {
  sql_run(store,
          "UPDATE failure SET identity = :identity WHERE id = (SELECT id FROM failure"
          "  WHERE file = text(:file) AND function = text(:function) AND target_file = text(:target_file) AND symbol"
          "  AND iif(source_root = :source_root AND target_root = :target_root, identified_by <> :build,"
          "    '' IN (source_root || target_root, :source_root || :target_root))"
          "  ORDER BY reason = text(:reason) DESC, last_run DESC LIMIT 1)",
          record, run);
}

/* Where two come to have one identity, it goes to the one that has been triaged, or else to the older. */
void db_identify_failures(Store *store, const json_t *run, const json_t *record, void (*identify)(json_t *failure)) {
  if (knows_identity(store, record)) return;
  if (json_flag(record, "symbol")) adopt_failure_of_symbol(store, run, record);
  json_t *parameters = json_pack("{sO sI}", "build", json_object_get(run, "build"), "size", json_int(record, "size"));
  json_t *ids = sql_rows(store,
                         "SELECT id FROM (SELECT * FROM failure WHERE size IN (0, :size) AND identified_by < :build"
                         "  UNION ALL SELECT * FROM failure WHERE size IN (0, :size) AND identified_by > :build)"
                         " WHERE source_root || target_root <> '' ORDER BY status = 'new' AND note = '', id",
                         parameters);
  json_decref(parameters);
  JSON_EACH (id, ids) {
    json_t *failure = sql_row(store,
                              "SELECT id, function, reason, source_function, target_function, source_root, target_root"
                              " FROM failure WHERE id = :id",
                              id);
    if (!failure) break;
    db_load_ir(store, failure);
    identify(failure);
    sql_run(store, "UPDATE OR IGNORE failure SET identity = :identity WHERE id = :id", failure, NULL);
    sql_run(store, "UPDATE failure SET identified_by = :build, size = :size WHERE id = :id", failure, run);
    json_decref(failure);
  }
  json_decref(ids);
}

/* A record from a shard brings that store's status and note. They count where nobody has said anything here. */
static void add_failure(Store *store, const json_t *run, json_t *record) {
  json_t *parameters = json_copy(record);
  json_object_set(parameters, "run", json_object_get(run, "run"));
  json_object_set(parameters, "build", json_object_get(run, "build"));
  json_t *row = sql_row(
      store,
      "INSERT INTO failure (identity, status, note, first_run, last_run, file, target_file, function, reason, pass,"
      "  signature, source_function, target_function, witness, source_root, target_root, needs, identified_by,"
      "  size, symbol, command, demangled)"
      " VALUES (:identity, coalesce(nullif(:status, 'fixed'), 'new'), coalesce(:note, ''), :run, :run, text(:file),"
      "  text(:target_file), text(:function), text(:reason), text(:pass), text(:signature),"
      "  coalesce(:source_function, ''), coalesce(:target_function, ''), :counterexample, :source_root,"
      "  :target_root, text(:needs), :build, coalesce(:size, 0), coalesce(:symbol, 0), coalesce(:command, ''),"
      "  nullif(text(:demangled), ''))"
      " ON CONFLICT (identity) DO UPDATE SET"
      "  status = CASE WHEN status = 'fixed' THEN 'new' WHEN status = 'new' AND note = '' THEN excluded.status"
      "    ELSE status END,"
      "  note = iif(note = '', excluded.note, note), last_run = max(last_run, :run), file = excluded.file,"
      "  target_file = excluded.target_file, function = excluded.function, reason = excluded.reason,"
      "  pass = iif(excluded.pass = '', pass, excluded.pass),"
      "  signature = iif(excluded.pass = '' AND pass <> '', signature, excluded.signature),"
      "  source_function = excluded.source_function, target_function = excluded.target_function,"
      "  witness = excluded.witness, source_root = excluded.source_root, target_root = excluded.target_root,"
      "  size = excluded.size, symbol = excluded.symbol, command = excluded.command, demangled = excluded.demangled,"
      "  needs = iif(excluded.needs = '', needs, excluded.needs), identified_by = excluded.identified_by"
      " RETURNING id, status",
      parameters);
  json_object_update(record, row);
  json_decref(row);
  json_decref(parameters);
}

void db_add_result(Store *store, const json_t *run, json_t *record) {
  if (json_object_get(record, "identity")) add_failure(store, run, record);
  sql_run(
      store,
      "INSERT INTO result VALUES (:run, text(:file), text(:target_file), text(:function), :verdict, text(:reason),"
      "  text(:construct), iif(:bounds = '[]', '', text((SELECT group_concat(value, ',') FROM json_each(:bounds)))),"
      "  text(:decided_by), text(:pass), text(:warning), :ms, coalesce(:cached, 0), :id, text(:needs),"
      "  text(:confirmed_by), coalesce(:disagreement, 0), coalesce(:crashed, 0), coalesce(:departure, 0),"
      "  coalesce(:transient, 0), coalesce(:symbol, 0), coalesce(:instructions, 0), :run_line,"
      "  nullif(text(:demangled), ''), text(:advice))",
      record, run);
}

void db_add_compared(Store *store, const json_t *run, const json_t *files) {
  sql_run(store, "INSERT OR IGNORE INTO compared VALUES (:run, text(:file), text(:target_file))", files, run);
}

void db_set_counts(Store *store, const json_t *run, const json_t *counts) {
  sql_run(store,
          "UPDATE run SET correct = :correct, incorrect = :incorrect, bounded = :bounded, unknown = :unknown,"
          "  unsupported = :unsupported, cached = :cached, confirmed = :confirmed,"
          "  disagreements = :disagreements, crashes = :crashes, instructions = :instructions,"
          "  instructions_proved = :instructions_proved WHERE id = :run",
          counts, run);
}

/* A symbol that is in order has no result. */
int64_t db_finish_run(Store *store, const json_t *run) {
  sql_run(store, "UPDATE run SET finished = " NOW " WHERE id = :run", run, NULL);
  db_advance_baseline(store, run);
  /* A proof under other assumptions, after other passes or of whatever came through a pipe says nothing about it.
   * Nor does a proof of a test say anything of its mutants. */
  return sql_run(store,
                 "UPDATE failure SET status = 'fixed' WHERE status <> 'fixed' AND last_run < :run"
                 " AND '-' NOT IN (file, target_file) AND (SELECT kind FROM run WHERE id = last_run) <> 'fuzz'"
                 " AND coalesce((SELECT min(verdict = 'correct') FROM result WHERE file = failure.file"
                 "     AND function = failure.function AND run = :run AND target_file = failure.target_file),"
                 "   symbol AND EXISTS (SELECT 1 FROM compared WHERE run = :run AND file = failure.file"
                 "     AND target_file = failure.target_file))"
                 " AND (SELECT question FROM run WHERE id = last_run) = (SELECT question FROM run WHERE id = :run)",
                 run, NULL);
}

int64_t db_count_new_failures(Store *store, const json_t *run) {
  return sql_number(store,
                    "SELECT count(*) FROM failure WHERE status = 'new'"
                    " AND id IN (SELECT failure FROM result WHERE run = :run AND verdict = 'incorrect')",
                    run, NULL);
}

int64_t db_count_regressions(Store *store, const json_t *run) {
  return sql_number(store, "SELECT count(*) FROM regression WHERE run = :run", run, NULL);
}

int64_t db_count_lapses(Store *store, const json_t *run) {
  return sql_number(store, "SELECT count(*) FROM regression WHERE run = :run AND lapse", run, NULL);
}

json_t *db_recall(Store *store, const json_t *run, const char *key, double timeout, bool own) {
  json_t *parameters =
      json_pack("{ss sf sO*}", "key", key, "timeout", timeout, "run", own ? json_object_get(run, "run") : NULL);
  json_t *row = sql_row(store,
                        "SELECT records AS \"records:json\" FROM cache WHERE key = :key"
                        " AND coalesce(timeout >= :timeout, 1) AND coalesce(run = :run, 1)",
                        parameters);
  json_t *records = json_incref(json_object_get(row, "records"));
  json_decref(row);
  json_decref(parameters);
  return records;
}

void db_remember(Store *store, const json_t *run, const json_t *entry) {
  sql_run(store,
          json_object_get(entry, "records") ? "REPLACE INTO cache VALUES (:key, :run, :timeout, :records)"
                                            : "UPDATE cache SET run = :run WHERE key = :key",
          entry, run);
}

void db_forget(Store *store, const json_t *entry) { sql_run(store, "DELETE FROM cache WHERE key = :key", entry, NULL); }

json_t *db_latest_shard(Store *store) {
  return sql_row(store, "SELECT id AS run, * FROM run WHERE shard IS NOT NULL ORDER BY id DESC LIMIT 1", NULL);
}

void db_each_result(Store *store, const json_t *run, void (*visit)(void *context, json_t *record), void *context) {
  sql_each(
      store,
      "SELECT r.function, verdict, r.reason,"
      "  iif(bounds = '', '[]', '[\"' || replace(bounds, ',', '\",\"') || '\"]') AS \"bounds:json\", decided_by, ms,"
      "  r.file, nullif(r.target_file, '') AS target_file, nullif(construct, '') AS construct,"
      "  nullif(warning, '') AS warning, nullif(r.pass, '') AS pass, iif(cached, 'true', NULL) AS \"cached:json\","
      "  witness AS \"counterexample:json\", id, signature, status, note, source_function, target_function,"
      "  source_root, target_root, identity, identified_by, size, nullif(command, '') AS command, r.demangled,"
      "  instructions, run_line, nullif(advice, '') AS advice, iif(transient, 'true', NULL) AS \"transient:json\","
      "  iif(r.symbol, 'true', NULL) AS \"symbol:json\", nullif(r.needs, '') AS needs, confirmed_by,"
      "  iif(disagreement, 'true', NULL) AS \"disagreement:json\", iif(crashed, 'true', NULL) AS \"crashed:json\","
      "  iif(departure, 'true', NULL) AS \"departure:json\""
      " FROM result AS r LEFT JOIN failure ON failure.id = r.failure WHERE run = :run ORDER BY r.rowid",
      run, visit, context);
}

json_t *db_compared_files(Store *store, const json_t *run) {
  return sql_rows(store, "SELECT file, target_file FROM compared WHERE run = :run", run);
}

int64_t db_find_merge(Store *store, json_t *uids) {
  json_t *parameters = json_pack("{sO}", "uids", uids);
  int64_t run = sql_number(store,
                           "SELECT run FROM merged WHERE uid IN (SELECT value FROM json_each(:uids))"
                           " GROUP BY run HAVING count(*) = json_array_length(:uids)",
                           parameters, NULL);
  json_decref(parameters);
  return run;
}

void db_note_merge(Store *store, const json_t *run, json_t *uids) {
  json_t *parameters = json_pack("{sO}", "uids", uids);
  sql_run(store, "INSERT INTO merged SELECT value, :run FROM json_each(:uids)", parameters, run);
  json_decref(parameters);
}

int64_t db_prune(Store *store, uint32_t keep) {
  json_t *parameters = json_pack("{si}", "keep", (int)keep);
  store_begin(store);
  int64_t pruned =
      sql_run(store,
              "UPDATE run SET pruned = 1 WHERE NOT pruned AND id < (SELECT id FROM (SELECT id FROM run AS kept"
              "  WHERE finished IS NOT NULL AND " SAME_SERIES("kept", "run") " ORDER BY id DESC"
                                                                             "  LIMIT 1 OFFSET :keep - 1))",
              parameters, NULL);
  json_decref(parameters);
  sql_script(store, "DELETE FROM result WHERE run IN (SELECT id FROM run WHERE pruned);"
                    "DELETE FROM regression WHERE run IN (SELECT id FROM run WHERE pruned);"
                    "DELETE FROM compared WHERE run IN (SELECT id FROM run WHERE pruned);"
                    "DELETE FROM cache WHERE run IN (SELECT id FROM run WHERE pruned)");
  db_prune_ir(store);
  return store_commit(store) ? pruned : 0;
}
