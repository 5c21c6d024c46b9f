/* irvalidate merge SHARD.db...: one run out of the latest run of each shard's store. */
#include <inttypes.h>
#include <string.h>

#include "db/ir.h"
#include "support/text.h"
#include "validator/options/settings.h"
#include "validator/sweep/conclusion.h"
#include "validator/work/evidence.h"

enum { MOST_MISSING_NAMED = 20 };

typedef struct {
  const Options *options;
  json_t *shards; /* each shard's run with its "path", by its number; null where it is missing */
  Reporter reporter;
  Recorder recorder;
  Store *shard; /* the one that is being copied */
} MergeCommand;

static const char *fault_of(Arena *arena, const json_t *run, const json_t *first, const json_t *same_number) {
  if (!run) return "it holds no shard of a sweep; sweep with --shard=I/N";
  if (!json_object_get(run, "finished")) return "its shard is not finished; the same sweep command finishes it";
  if (first && strcmp(json_text(run, "sweep"), json_text(first, "sweep")) != 0)
    return arena_printf(
        arena, "it is a shard of a different sweep than %s: the label, options, number of shards or files differ",
        json_text(first, "path"));
  if (first && strcmp(json_text(run, "opt_hash"), json_text(first, "opt_hash")) != 0 && *json_text(run, "opt_hash") &&
      *json_text(first, "opt_hash"))
    return arena_printf(arena, "it tested another build of opt than %s", json_text(first, "path"));
  if (json_is_object(same_number) && strcmp(json_text(run, "uid"), json_text(same_number, "uid")) != 0)
    return arena_printf(arena, "shard %" PRId64 " is in %s too", json_int(run, "shard"),
                        json_text(same_number, "path"));
  return NULL;
}

static bool read_shards(MergeCommand *merge) {
  const json_t *first = NULL;
  VEC_EACH (path, &merge->options->operands) {
    Store *store = store_open(*path, STORE_READ);
    json_t *run = db_latest_shard(store);
    size_t number = (size_t)json_int(run, "shard");
    const char *fault = fault_of(merge->options->arena, run, first, json_array_get(merge->shards, number));
    if (store_error(store))
      complain("%s", store_error(store));
    else if (fault)
      complain("%s: %s", *path, fault);
    store_close(store);
    while (!fault && json_array_size(merge->shards) < (size_t)json_int(run, "shards"))
      json_array_append_new(merge->shards, json_null());
    if (!fault && !json_is_object(json_array_get(merge->shards, number))) {
      json_object_set_new(run, "path", json_string_nocheck(*path));
      json_array_set(merge->shards, number, run);
      first = first ? first : run;
    }
    json_decref(run);
    if (fault) return false;
  }
  return true;
}

static bool has_all_shards(const MergeCommand *merge) {
  const char *list = "";
  size_t missing = 0;
  JSON_EACH (shard, merge->shards)
    if (json_is_null(shard) && missing++ < MOST_MISSING_NAMED)
      list = arena_printf(merge->options->arena, "%s%s%zu/%zu", list, *list ? ", " : "", shard_index,
                          json_array_size(merge->shards));
  if (missing)
    complain("missing shard%s %s%s", missing > 1 ? "s" : "", list, missing > MOST_MISSING_NAMED ? ", ..." : "");
  return !missing;
}

static json_t *describe_merge(const MergeCommand *merge) {
  json_t *run = json_copy(json_array_get(merge->shards, 0));
  JSON_EACH (shard, merge->shards)
    if (strcmp(json_text(shard, "started"), json_text(run, "started")) < 0)
      json_object_set(run, "started", json_object_get(shard, "started"));
  json_object_del(run, "shard");
  json_object_del(run, "shards");
  json_object_del(run, "command");
  return run;
}

static void copy_result(void *context, json_t *record) {
  MergeCommand *merge = context;
  recorder_copy_result(&merge->recorder, merge->shard, record);
  reporter_add(&merge->reporter, record);
}

static void repeat_result(void *context, json_t *record) {
  MergeCommand *merge = context;
  if (record_verdict(record) == VERDICT_INCORRECT && evidence_is_printed(merge->options, record))
    db_load_ir(merge->recorder.store, record);
  reporter_add(&merge->reporter, record);
}

static bool copy_shards(MergeCommand *merge) {
  JSON_EACH (shard, merge->shards) {
    Store *store = merge->shard = store_open(json_text(shard, "path"), STORE_READ);
    db_each_result(store, shard, copy_result, merge);
    json_t *compared = db_compared_files(store, shard);
    JSON_EACH (files, compared)
      recorder_add_compared(&merge->recorder, json_text(files, "file"), json_text(files, "target_file"));
    json_decref(compared);
    bool failed = store_error(store);
    if (failed) complain("%s", store_error(store));
    store_close(store);
    if (failed) return false;
  }
  return true;
}

/* All in one transaction, so a merge that is cut short leaves nothing behind. */
static bool write_run(MergeCommand *merge, json_t *uids) {
  Recorder *recorder = &merge->recorder;
  Store *store = recorder->store = store_open(settings_store_path(merge->options), STORE_SHARED);
  recorder->run = describe_merge(merge);
  store_begin(store);
  int64_t earlier = db_find_merge(store, uids);
  if (store_error(store)) return false;
  if (earlier) {
    complain("these shards are run %" PRId64 " already", earlier);
    json_object_set_new(recorder->run, "run", json_integer(earlier));
    db_each_result(store, recorder->run, repeat_result, merge);
    recorder_count_news(recorder);
  } else {
    db_begin_run(store, recorder->run);
    db_note_merge(store, recorder->run, uids);
    if (!copy_shards(merge)) return false;
    recorder_write_end(recorder, &merge->reporter.tally);
  }
  return store_commit(store);
}

Status command_merge(Options *options) {
  MergeCommand merge = {.options = options, .shards = json_array(), .recorder.options = options};
  json_t *uids = json_array();
  bool merged = read_shards(&merge) && has_all_shards(&merge) && reporter_open(&merge.reporter, options, NULL, true);
  JSON_EACH (shard, merge.shards)
    json_array_append(uids, json_object_get(shard, "uid"));
  merged = merged && write_run(&merge, uids);
  if (recorder_error(&merge.recorder)) complain("%s", recorder_error(&merge.recorder));
  Status status = merged ? conclude(&merge.reporter, &merge.recorder, false) : STATUS_ERROR;
  recorder_close(&merge.recorder);
  json_decref(uids);
  json_decref(merge.shards);
  return status;
}
