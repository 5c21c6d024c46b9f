#include "db/failures.h"

#include <inttypes.h>

#include "db/ir.h"
#include "db/query.h"

#define FAILURE_COLUMNS                                                                                                \
  " failure.id, function, demangled, 'incorrect' AS verdict, reason, file, nullif(target_file, '') AS target_file,"    \
  " nullif(needs, '') AS needs, nullif(pass, '') AS pass, status, note, first_run, last_run, options, signature,"      \
  " witness AS \"counterexample:json\", source_function, target_function, source_root, target_root,"                   \
  " nullif(failure.command, '') AS command"
#define FAILURES "SELECT" FAILURE_COLUMNS " FROM failure JOIN run ON run.id = last_run"
#define OF_LABEL " (:label IS NULL OR label = text(:label))"
#define PLAINEST_FIRST " instr('values poison undef copy thread ?', iif(failure.needs = '', '?', failure.needs))"

enum { MOST_BYTES_OF_IR_ON_THE_PAGE = 20000 };

/* Each cluster gets its first row before any gets a second, and none gets more than ten. */
static const char new_failures[] =
    "WITH member AS (SELECT failure.id, row_number() OVER (cluster ORDER BY size, failure.id) AS place,"
    "    count(*) OVER cluster AS cluster_size, max(first_run) OVER cluster AS newest"
    "  FROM failure JOIN run ON run.id = last_run WHERE status = 'new' AND" OF_LABEL
    "  WINDOW cluster AS (PARTITION BY needs, signature) ORDER BY place, newest DESC, cluster_size DESC LIMIT :limit)"
    " SELECT" FAILURE_COLUMNS ", place, cluster_size FROM member JOIN failure USING (id) JOIN run ON run.id = last_run"
    " WHERE place <= 10 ORDER BY" PLAINEST_FIRST ", newest DESC, cluster_size DESC, signature, place";

static void fail_for_id(Store *store, int64_t id) { store_fail(store, "there is no counterexample %" PRId64, id); }

json_t *db_failure(Store *store, int64_t id) {
  json_t *parameters = json_pack("{sI}", "id", (json_int_t)id);
  json_t *failure = sql_row(store, FAILURES " WHERE failure.id = :id", parameters);
  json_decref(parameters);
  if (failure)
    db_load_ir(store, failure);
  else
    fail_for_id(store, id);
  json_object_del(failure, "source_root");
  json_object_del(failure, "target_root");
  return failure;
}

void db_triage(Store *store, int64_t id, const char *status, const char *note) {
  json_t *parameters = json_pack("{sI so so*}", "id", (json_int_t)id, "status", json_from_bytes(status), "note",
                                 note ? json_from_bytes(note) : NULL);
  if (!sql_run(store, "UPDATE failure SET status = :status, note = coalesce(:note, note) WHERE id = :id", parameters,
               NULL))
    fail_for_id(store, id);
  json_decref(parameters);
}

json_t *db_overview(Store *store, const char *label, uint32_t limit) {
  static const struct {
    const char *name, *sql;
  } lists[] = {
      {"disagreements", "SELECT *, count(*) OVER () AS total FROM disagreements WHERE" OF_LABEL " LIMIT :limit"},
      {"new", new_failures},
      {"needs",
       "SELECT needs, count(*) AS count FROM failure JOIN run ON run.id = last_run WHERE status = 'new' AND" OF_LABEL
       " GROUP BY needs"},
      {"triaged", FAILURES " WHERE status <> 'new' AND" OF_LABEL
                           " ORDER BY status = 'fixed', last_run DESC, failure.id LIMIT :limit"},
      {"regressions", "SELECT *, count(*) OVER () AS total FROM regressions WHERE" OF_LABEL
                      " ORDER BY now <> 'incorrect', file, function LIMIT :limit"},
      {"trend", "SELECT * FROM (SELECT runs.* FROM runs JOIN runs AS latest ON latest.id = :run"
                "  AND runs.label = latest.label AND runs.kind = latest.kind AND runs.shard IS latest.shard"
                "  WHERE runs.finished IS NOT NULL ORDER BY runs.id DESC LIMIT 60) ORDER BY id"},
      {"coverage", "SELECT *, 100.0 * instructions_proved / instructions AS share, count(*) OVER () AS total"
                   " FROM coverage WHERE run = :run AND instructions_proved < instructions"
                   " ORDER BY instructions - instructions_proved DESC, file LIMIT 15"},
      {"blockers", "SELECT blockers.*, 100 - 100.0 * blockers.instructions / run.instructions AS share,"
                   "  functions - blockers.incorrect - blockers.bounded AS undecided, count(*) OVER () AS total"
                   " FROM blockers JOIN run ON run.id = :run WHERE run = :run"
                   " ORDER BY blockers.instructions DESC, pass LIMIT 30"},
      {"crashes", "SELECT file, coalesce(demangled, function) AS demangled, pass, reason, count(*) OVER () AS total"
                  " FROM result WHERE run = :run AND verdict = 'unknown' AND (crashed OR function = '')"
                  " ORDER BY NOT crashed, file LIMIT 30"},
      {"clusters", "SELECT *, count(*) OVER () AS total FROM clusters LIMIT :limit"},
      {"slowest",
       "SELECT ms, file, demangled, verdict, decided_by FROM results WHERE run = :run ORDER BY ms DESC LIMIT 10"},
      {"unsupported", "SELECT *, count(*) OVER () AS total FROM unsupported LIMIT :limit"},
  };
  json_t *parameters = json_pack("{si}", "limit", (int)limit), *overview = json_object();
  json_set_text(parameters, "label", label);
  store_begin(store);
  json_t *latest =
      sql_row(store, "SELECT * FROM runs WHERE" OF_LABEL " ORDER BY finished IS NULL, kind <> 'sweep', id DESC LIMIT 1",
              parameters);
  if (label && !latest) store_fail(store, "no run has the label '%s'", label);
  json_object_set(parameters, "run", json_object_get(latest, "id"));
  json_object_set_new(overview, "latest", latest);
  json_object_set_new(overview, "statuses",
                      sql_row(store,
                              "SELECT total(status = 'new') AS new, total(status <> 'new') AS triaged"
                              " FROM failure JOIN run ON run.id = last_run WHERE" OF_LABEL,
                              parameters));
  for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
    json_object_set_new(overview, lists[i].name, sql_rows(store, lists[i].sql, parameters));
  JSON_EACH (failure, json_object_get(overview, "new"))
    db_load_short_ir(store, failure, MOST_BYTES_OF_IR_ON_THE_PAGE);
  JSON_EACH (failure, json_object_get(overview, "triaged"))
    db_load_short_ir(store, failure, MOST_BYTES_OF_IR_ON_THE_PAGE);
  store_commit(store);
  json_decref(parameters);
  return overview;
}
