#include "validator/sweep/recorder.h"

#include <limits.h>
#include <unistd.h>

#include "smt/solver/solvers.h"
#include "validator/options/settings.h"
#include "validator/sweep/identity.h"

enum { MOST_WAITING = 2000, PATIENCE_SECONDS = 120 };

json_t *recorder_describe_run(const Options *options, const char *kind) {
  char host[HOST_NAME_MAX + 1] = "";
  gethostname(host, HOST_NAME_MAX);
  json_t *run = json_pack("{ss ss ss si}", "kind", kind, "version", IRVALIDATE_VERSION, "llvm_version",
                          ir_llvm_version(), "pid", getpid());
  json_set_text(run, "host", host);
  json_set_text(run, "label", options->label);
  json_set_text(run, "solver", solvers_versions(options->check.decide.solvers));
  json_set_text(run, "options", settings_text(options, SETTINGS_ALL));
  json_set_text(run, "question", settings_text(options, SETTINGS_QUESTION));
  return run;
}

const char *recorder_error(const Recorder *recorder) { return recorder->store ? store_error(recorder->store) : NULL; }

bool recorder_open(Recorder *recorder, const Options *options, json_t *run) {
  *recorder = (Recorder){.options = options, .run = run, .results = json_array(), .cache_entries = json_array()};
  recorder->store = store_open(settings_store_path(options), STORE_CREATE);
  store_begin(recorder->store);
  db_begin_run(recorder->store, run);
  bool begun = store_commit(recorder->store);
  store_set_patience(recorder->store, PATIENCE_SECONDS); /* from here on, giving up loses work */
  return begun;
}

void recorder_close(Recorder *recorder) {
  store_close(recorder->store);
  json_decref(recorder->run);
  json_decref(recorder->results);
  json_decref(recorder->cache_entries);
}

void recorder_count_news(Recorder *recorder) {
  recorder->new_failures = db_count_new_failures(recorder->store, recorder->run);
  recorder->regressions = db_count_regressions(recorder->store, recorder->run);
}

static void write_counts(Recorder *recorder, const Tally *tally) {
  json_t *counts = json_pack("{sI sI sI}", "cached", (json_int_t)tally->cached, "confirmed",
                             (json_int_t)tally->confirmed, "disagreements", (json_int_t)tally->disagreements);
  for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
    json_object_set_new(counts, verdict_name(verdict), json_integer((json_int_t)tally->verdicts[verdict]));
  db_set_counts(recorder->store, recorder->run, counts);
  json_decref(counts);
}

void recorder_write_end(Recorder *recorder, const Tally *tally) {
  write_counts(recorder, tally);
  recorder->fixed = db_finish_run(recorder->store, recorder->run);
  recorder_count_news(recorder);
}

void recorder_write_result(Recorder *recorder, json_t *record) {
  if (record_verdict(record) == VERDICT_INCORRECT) {
    if (!json_object_get(recorder->run, "build"))
      json_set_text(recorder->run, "build", settings_build_id(recorder->options->arena));
    failure_identify(record);
    db_identify_failures(recorder->store, recorder->run, record, failure_identify);
  }
  db_add_result(recorder->store, recorder->run, record);
}

static void begin_with_results(Recorder *recorder) {
  store_begin(recorder->store);
  JSON_EACH (record, recorder->results)
    recorder_write_result(recorder, record);
  json_array_clear(recorder->results);
}

/* The cache's keys are scattered over its pages, so its entries go in large batches only. */
static void begin_with_waiting(Recorder *recorder) {
  begin_with_results(recorder);
  JSON_EACH (entry, recorder->cache_entries) {
    if (json_flag(entry, "transient"))
      db_forget(recorder->store, entry);
    else
      db_remember(recorder->store, recorder->run, entry);
  }
  json_array_clear(recorder->cache_entries);
}

void recorder_add(Recorder *recorder, json_t *record) {
  if (!recorder->store) return;
  json_array_append(recorder->results, record);
  if (record_verdict(record) != VERDICT_INCORRECT && json_array_size(recorder->results) < MOST_WAITING) return;
  begin_with_results(recorder);
  if (store_commit(recorder->store)) return;
  json_object_del(record, "id");
  json_object_del(record, "status");
}

bool recorder_flush(Recorder *recorder, const Tally *tally) {
  if (!json_array_size(recorder->results) && !json_array_size(recorder->cache_entries))
    return !recorder_error(recorder);
  begin_with_waiting(recorder);
  write_counts(recorder, tally);
  return store_commit(recorder->store);
}

bool recorder_finish(Recorder *recorder, const Tally *tally) {
  if (!recorder->store) return true;
  begin_with_waiting(recorder);
  recorder_write_end(recorder, tally);
  return store_commit(recorder->store);
}

json_t *recorder_recall(Recorder *recorder, const char *key) {
  const Options *options = recorder->options;
  /* Even --no-cache does not repeat what this very run did before it was interrupted. */
  if (options->no_cache && !json_flag(recorder->run, "resumed")) return NULL;
  json_t *records = db_recall(recorder->store, recorder->run, key, options->timeout, options->no_cache);
  JSON_EACH (record, records)
    json_object_set_new(record, "cached", json_true());
  if (records) json_array_append_new(recorder->cache_entries, json_pack("{ss}", "key", key));
  return records;
}

void recorder_remember(Recorder *recorder, const char *key, json_t *records) {
  json_t *copies = json_array(), *entry = json_pack("{ss so}", "key", key, "records", copies);
  JSON_EACH (record, records) {
    Verdict verdict = record_verdict(record);
    /* It also casts doubt on an earlier result, which --no-cache has passed over. */
    if (json_flag(record, "transient")) json_object_set_new(entry, "transient", json_true());
    if (verdict == VERDICT_UNKNOWN || verdict == VERDICT_BOUNDED)
      json_object_set_new(entry, "timeout", json_real(recorder->options->timeout));
    json_array_append_new(copies, json_copy(record));
    json_object_del(json_array_get(copies, record_index), "stats");
  }
  json_array_append_new(recorder->cache_entries, entry);
}
