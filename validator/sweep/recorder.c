#include "validator/sweep/recorder.h"

#include <limits.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "db/ir.h"
#include "smt/solver/solvers.h"
#include "support/text.h"
#include "support/util.h"
#include "validator/options/settings.h"
#include "validator/sweep/compiler.h"
#include "validator/work/evidence.h"
#include "validator/work/identity.h"

enum { MOST_WAITING = 2000, LEAST_PATIENCE_SECONDS = 1, SWEEP_PATIENCE_SECONDS = 120 };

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
  compiler_describe(options, run);
  return run;
}

const char *recorder_error(const Recorder *recorder) { return recorder->store ? store_error(recorder->store) : NULL; }

/* Once a sweep is under way, giving up would lose the night, so its --timeout does not bound the wait. */
static double patience(const Options *options, const json_t *run, bool under_way) {
  double timeout = fmax(options->timeout, LEAST_PATIENCE_SECONDS);
  if (!under_way) return fmin(timeout, STORE_PATIENCE_SECONDS);
  return strcmp(json_text(run, "kind"), "sweep") == 0 ? SWEEP_PATIENCE_SECONDS : timeout;
}

bool recorder_open(Recorder *recorder, const Options *options, json_t *run) {
  *recorder = (Recorder){.options = options,
                         .run = run,
                         .results = json_array(),
                         .cache_entries = json_array(),
                         .compared = recorder->compared};
  StoreMode mode = json_object_get(run, "shard") ? STORE_SHARED : STORE_CREATE;
  recorder->store = store_open_within(settings_store_path(options), mode, patience(options, run, false));
  store_begin(recorder->store);
  db_begin_run(recorder->store, run);
  bool begun = store_commit(recorder->store);
  store_set_patience(recorder->store, patience(options, run, true));
  return begun;
}

void recorder_close(Recorder *recorder) {
  store_close(recorder->store);
  json_decref(recorder->run);
  json_decref(recorder->results);
  json_decref(recorder->cache_entries);
  json_decref(recorder->compared);
}

void recorder_count_news(Recorder *recorder) {
  recorder->new_failures = db_count_new_failures(recorder->store, recorder->run);
  recorder->regressions = db_count_regressions(recorder->store, recorder->run);
  recorder->lapses = db_count_lapses(recorder->store, recorder->run);
}

static void write_counts(Recorder *recorder, const Tally *tally) {
  json_t *counts = json_pack("{sI sI sI sI sI sI}", "cached", (json_int_t)tally->cached, "confirmed",
                             (json_int_t)tally->confirmed, "disagreements", (json_int_t)tally->disagreements, "crashes",
                             (json_int_t)tally->crashes, "instructions", (json_int_t)tally->instructions,
                             "instructions_proved", (json_int_t)tally->instructions_proved);
  for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
    json_object_set_new(counts, verdict_name(verdict), json_integer((json_int_t)tally->verdicts[verdict]));
  db_set_counts(recorder->store, recorder->run, counts);
  json_decref(counts);
}

void recorder_write_end(Recorder *recorder, const Tally *tally) {
  write_counts(recorder, tally);
  JSON_EACH (files, recorder->compared)
    db_add_compared(recorder->store, recorder->run, files);
  recorder->fixed = db_finish_run(recorder->store, recorder->run);
  recorder_count_news(recorder);
}

static const char *build_of(Recorder *recorder) {
  if (!json_object_get(recorder->run, "build"))
    json_set_text(recorder->run, "build", settings_build_id(recorder->options->arena));
  return json_text(recorder->run, "build");
}

/* Where neither side has the symbol, as with a module's flags, only the file tells two failures apart. */
static void identify_by_file(json_t *failure) {
  Arena arena = {0};
  const char *text = arena_printf(&arena, "%s %s", json_text(failure, "identity"), json_text(failure, "file"));
  json_set_text(failure, "identity", record_digest(&arena, text_printable(&arena, text), (IrFingerprint){0}));
  arena_free(&arena);
}

/* A failure brings its IR as entities or as text, unless it comes from the cache or a shard. */
static void write_evidence(Recorder *recorder, json_t *failure) {
  static const char *const roots[SIDE_COUNT] = {"source_root", "target_root"};
  db_add_entities(recorder->store, recorder->run, json_object_get(failure, "entities"));
  json_object_del(failure, "entities");
  for (Side side = 0; side < SIDE_COUNT; side++) {
    if (json_object_get(failure, roots[side])) continue;
    IrText ir = record_ir(failure, side);
    const char *name = *ir.name ? ir.name : json_text(failure, "function");
    json_object_set_new(failure, roots[side], db_add_ir(recorder->store, recorder->run, ir.text, name));
  }
  bool has_ir = *json_text(failure, "source_root") || *json_text(failure, "target_root");
  if (!json_object_get(failure, "identity") || !has_ir) failure_identify(failure);
  if (!has_ir) identify_by_file(failure);
}

/* The input on which opt crashed in a fuzzing run is kept as a counterexample is. */
static bool is_failure(const json_t *record) {
  return record_verdict(record) == VERDICT_INCORRECT ||
         (json_flag(record, "crashed") && *json_text(record, "source_ir"));
}

void recorder_write_result(Recorder *recorder, json_t *record) {
  if (is_failure(record)) {
    build_of(recorder);
    write_evidence(recorder, record);
    db_identify_failures(recorder->store, recorder->run, record, failure_identify);
  }
  db_add_result(recorder->store, recorder->run, record);
}

void recorder_copy_result(Recorder *recorder, Store *shard, json_t *record) {
  if (record_verdict(record) == VERDICT_INCORRECT) {
    db_copy_ir(recorder->store, recorder->run, shard, record);
    if (strcmp(json_text(record, "identified_by"), build_of(recorder)) != 0) json_object_del(record, "identity");
    if (!json_object_get(record, "identity") || evidence_is_printed(recorder->options, record))
      db_load_ir(shard, record);
  }
  recorder_write_result(recorder, record);
}

void recorder_add_compared(Recorder *recorder, const char *file, const char *target_file) {
  json_t *files = json_object();
  json_set_text(files, "file", file);
  json_set_text(files, "target_file", target_file);
  if (!recorder->compared) recorder->compared = json_array();
  json_array_append_new(recorder->compared, files);
}

static void begin_with_results(Recorder *recorder) {
  store_begin(recorder->store);
  JSON_EACH (record, recorder->results)
    recorder_write_result(recorder, record);
  json_array_clear(recorder->results);
}

/* A failure's IR is in the store already, and its entry holds only the roots. */
static json_t *for_the_cache(const json_t *record) {
  static const char *const left_out[] = {"stats", "source_ir",   "target_ir", "id",     "status",
                                         "file",  "target_file", "run_line",  "command"};
  json_t *copy = json_copy((json_t *)record);
  for (size_t i = 0; i < COUNT_OF(left_out); i++)
    json_object_del(copy, left_out[i]);
  return copy;
}

/* False if a failure among its records has not been written yet, since it waits for earlier items of its file. */
static bool write_cache_entry(Recorder *recorder, json_t *entry) {
  json_t *records = json_object_get(entry, "records");
  JSON_EACH (record, records)
    if (record_verdict(record) == VERDICT_INCORRECT && !json_int(record, "id")) return false;
  JSON_EACH (record, records)
    json_array_set_new(records, record_index, for_the_cache(record));
  if (json_flag(entry, "transient"))
    db_forget(recorder->store, entry);
  else
    db_remember(recorder->store, recorder->run, entry);
  return true;
}

/* The cache's keys are scattered over its pages, so its entries go in large batches only. */
static void begin_with_waiting(Recorder *recorder) {
  begin_with_results(recorder);
  json_t *still_waiting = json_array();
  JSON_EACH (entry, recorder->cache_entries)
    if (!write_cache_entry(recorder, entry)) json_array_append(still_waiting, entry);
  json_decref(recorder->cache_entries);
  recorder->cache_entries = still_waiting;
}

void recorder_add(Recorder *recorder, json_t *record) {
  if (!recorder->store) return;
  json_array_append(recorder->results, record);
  if (!is_failure(record) && json_array_size(recorder->results) < MOST_WAITING) return;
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
  JSON_EACH (record, records) {
    if (!db_has_ir(recorder->store, record)) {
      json_decref(records);
      return NULL;
    }
    if (record_verdict(record) == VERDICT_INCORRECT && evidence_is_printed(options, record))
      db_load_ir(recorder->store, record);
    json_object_set_new(record, "cached", json_true());
  }
  if (records) json_array_append_new(recorder->cache_entries, json_pack("{ss}", "key", key));
  return records;
}

void recorder_remember(Recorder *recorder, const char *key, json_t *records) {
  json_t *entry = json_pack("{ss so}", "key", key, "records", json_copy(records));
  JSON_EACH (record, records) {
    Verdict verdict = record_verdict(record);
    /* It also casts doubt on an earlier result, which --no-cache has passed over. */
    if (json_flag(record, "transient")) json_object_set_new(entry, "transient", json_true());
    if (verdict == VERDICT_UNKNOWN || verdict == VERDICT_BOUNDED)
      json_object_set_new(entry, "timeout", json_real(recorder->options->timeout));
  }
  json_array_append_new(recorder->cache_entries, entry);
}
