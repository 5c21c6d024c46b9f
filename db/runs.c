#include "db/runs.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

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
    sql_run(store, "UPDATE run SET host = :host, pid = :pid, sweep = :sweep, solver = :solver WHERE id = :run", run,
            NULL);
  }
  json_decref(other);
  return interrupted;
}

void db_begin_run(Store *store, json_t *run) {
  if (json_object_get(run, "command") && resume(store, run)) return;
  int64_t id =
      sql_number(store,
                 "INSERT INTO run (kind, label, shard, shards, started, version, llvm_version, solver,"
                 "  options, question, command, sweep, host, pid)"
                 " VALUES (:kind, text(:label), :shard, :shards, coalesce(:started, " NOW "), :version,"
                 "  :llvm_version, text(:solver), text(:options), text(:question), :command, :sweep, :host, :pid)"
                 " RETURNING id",
                 run, NULL);
  json_object_set_new(run, "run", json_integer(id));
}

/* Where two come to have one identity, it goes to the one that has been triaged, or else to the older. */
void db_identify_failures(Store *store, const json_t *run, const json_t *record, void (*identify)(json_t *failure)) {
  if (sql_number(store, "SELECT 1 FROM failure WHERE identity = :identity", record, NULL)) return;
  json_t *ids = sql_rows(store,
                         "SELECT id FROM failure WHERE identified_by < :build OR identified_by > :build"
                         " ORDER BY status = 'new' AND note = '', id",
                         run);
  JSON_EACH (id, ids) {
    json_t *failure = sql_row(store,
                              "SELECT id, function, reason, source_function, target_function, source_ir, target_ir"
                              " FROM failure WHERE id = :id",
                              id);
    if (!failure) break;
    identify(failure);
    sql_run(store, "UPDATE OR IGNORE failure SET identity = :identity WHERE id = :id", failure, NULL);
    sql_run(store, "UPDATE failure SET identified_by = :build WHERE id = :id", failure, run);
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
      "  signature, source_function, target_function, witness, source_ir, target_ir, needs, identified_by)"
      " VALUES (:identity, coalesce(nullif(:status, 'fixed'), 'new'), coalesce(:note, ''), :run, :run, text(:file),"
      "  text(:target_file), text(:function), text(:reason), text(:pass), text(:signature),"
      "  coalesce(:source_function, ''), coalesce(:target_function, ''), :counterexample, coalesce(:source_ir, ''),"
      "  coalesce(:target_ir, ''), text(:needs), :build)"
      " ON CONFLICT (identity) DO UPDATE SET"
      "  status = CASE WHEN status = 'fixed' THEN 'new' WHEN status = 'new' AND note = '' THEN excluded.status"
      "    ELSE status END,"
      "  note = iif(note = '', excluded.note, note), last_run = max(last_run, :run), file = excluded.file,"
      "  target_file = excluded.target_file, function = excluded.function, reason = excluded.reason,"
      "  pass = iif(excluded.pass = '', pass, excluded.pass),"
      "  signature = iif(excluded.pass = '' AND pass <> '', signature, excluded.signature),"
      "  source_function = excluded.source_function, target_function = excluded.target_function,"
      "  witness = excluded.witness, source_ir = excluded.source_ir, target_ir = excluded.target_ir,"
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
      "  text(:confirmed_by), coalesce(:disagreement, 0), coalesce(:crashed, 0), coalesce(:departure, 0))",
      record, run);
}

void db_set_counts(Store *store, const json_t *run, const json_t *counts) {
  sql_run(store,
          "UPDATE run SET correct = :correct, incorrect = :incorrect, bounded = :bounded, unknown = :unknown,"
          "  unsupported = :unsupported, cached = :cached, confirmed = :confirmed,"
          "  disagreements = :disagreements WHERE id = :run",
          counts, run);
}

int64_t db_finish_run(Store *store, const json_t *run) {
  sql_run(store,
          "UPDATE run SET finished = " NOW ", previous = (SELECT max(id) FROM run AS earlier WHERE earlier.id < run.id"
          "  AND earlier.finished IS NOT NULL AND " SAME_SERIES("earlier", "run") ") WHERE id = :run",
          run, NULL);
  /* A proof under other assumptions, after other passes or of whatever came through a pipe says nothing about it. */
  return sql_run(store,
                 "UPDATE failure SET status = 'fixed' WHERE status <> 'fixed' AND last_run < :run"
                 " AND '-' NOT IN (file, target_file)"
                 " AND (SELECT min(verdict = 'correct') FROM result WHERE file = failure.file"
                 "   AND function = failure.function AND run = :run AND target_file = failure.target_file)"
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
  return sql_number(store, "SELECT count(*) FROM regressions WHERE run = :run", run, NULL);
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
      "  source_ir, target_ir, nullif(r.needs, '') AS needs, confirmed_by,"
      "  iif(disagreement, 'true', NULL) AS \"disagreement:json\", iif(crashed, 'true', NULL) AS \"crashed:json\","
      "  iif(departure, 'true', NULL) AS \"departure:json\""
      " FROM result AS r LEFT JOIN failure ON failure.id = r.failure WHERE run = :run ORDER BY r.rowid",
      run, visit, context);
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
                    "DELETE FROM cache WHERE run IN (SELECT id FROM run WHERE pruned)");
  return store_commit(store) ? pruned : 0;
}
