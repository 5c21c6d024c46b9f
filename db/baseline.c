#include "db/baseline.h"

#include "db/query.h"

/* From best to worst: correct; bounded; unknown and unsupported; incorrect. */
#define RANK(verdict) "CASE " verdict " WHEN 'correct' THEN 0 WHEN 'bounded' THEN 1 WHEN 'incorrect' THEN 3 ELSE 2 END"
/* Several RUN lines give one function several results. The worst counts. */
#define WORST_RESULTS                                                                                                  \
  "(SELECT file, target_file, function, verdict, reason, failure, transient, symbol, max(" RANK(                       \
      "verdict") ") AS rank"                                                                                           \
                 " FROM result WHERE run = :run GROUP BY file, target_file, function)"
#define OF_FILE(other)                                                                                                 \
  " series = :series AND baseline.file = " other ".file AND baseline.target_file = " other ".target_file"
#define LACKS_RESULT                                                                                                   \
  " NOT EXISTS (SELECT 1 FROM result WHERE file = baseline.file AND function = baseline.function AND run = :run"       \
  "  AND target_file = baseline.target_file)"

/* A symbol that is in order has no result. So it was correct whenever its file was compared and it had none. */
static void assume_quiet_symbols_were_correct(Store *store, const json_t *run) {
  sql_run(store,
          "INSERT OR IGNORE INTO baseline"
          " SELECT series, new.file, new.target_file, new.function, 'correct', 1, baseline.run, 0"
          " FROM result AS new CROSS JOIN baseline ON" OF_FILE("new") " AND baseline.function = ''"
                                                                      " WHERE new.run = :run AND new.symbol",
          run, NULL);
}

static void record_worse_verdicts(Store *store, const json_t *run) {
  sql_run(store,
          "INSERT INTO regression SELECT :run, new.file, new.target_file, new.function, baseline.verdict, new.verdict,"
          "  reason, failure, transient"
          " FROM " WORST_RESULTS " AS new CROSS JOIN baseline ON" OF_FILE(
              "new") " AND baseline.function = new.function"
                     " WHERE new.function <> '' AND rank > " RANK("baseline.verdict") " AND NOT (transient AND lapsed)",
          run, NULL);
}

/* A file that cannot be checked takes with it the functions that it had when it was last checked. */
static void record_lost_files(Store *store, const json_t *run) {
  sql_run(store,
          "WITH lost AS MATERIALIZED (SELECT *, (SELECT max(run) FROM baseline WHERE" OF_FILE(
              "new") ") AS last_checked"
                     "  FROM " WORST_RESULTS " AS new WHERE function = '')"
                     " INSERT INTO regression SELECT :run, lost.file, lost.target_file, baseline.function, "
                     "baseline.verdict,"
                     "  lost.verdict, reason, NULL, 1"
                     " FROM lost CROSS JOIN baseline ON" OF_FILE(
                         "lost") " AND baseline.run = last_checked"
                                 " WHERE baseline.function <> '' AND baseline.verdict IN ('correct', 'bounded') AND "
                                 "NOT lapsed AND" LACKS_RESULT,
          run, NULL);
}

static void adopt_verdicts(Store *store, const json_t *run) {
  sql_run(store,
          "UPDATE baseline SET lapsed = 1 WHERE series = :series AND (file, target_file, function) IN"
          " (SELECT file, target_file, function FROM regression WHERE run = :run AND lapse)",
          run, NULL);
  sql_run(store,
          "REPLACE INTO baseline SELECT :series, file, target_file, function, verdict, symbol, :run, 0"
          " FROM " WORST_RESULTS " WHERE function <> '' AND NOT transient",
          run, NULL);
  sql_run(store,
          "DELETE FROM baseline WHERE series = :series AND symbol AND"
          " (file, target_file) IN (SELECT file, target_file FROM compared WHERE run = :run) AND" LACKS_RESULT,
          run, NULL);
  sql_run(store,
          "REPLACE INTO baseline SELECT :series, file, target_file, '', 'correct', 1, :run, 0"
          " FROM compared WHERE run = :run",
          run, NULL);
}

void db_advance_baseline(Store *store, const json_t *run) {
  json_t *series =
      sql_row(store, "SELECT id AS run, json_array(label, kind, shard) AS series FROM run WHERE id = :run", run);
  assume_quiet_symbols_were_correct(store, series);
  record_worse_verdicts(store, series);
  record_lost_files(store, series);
  adopt_verdicts(store, series);
  json_decref(series);
}
