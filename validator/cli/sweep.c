/* irvalidate sweep PATH... */
#include <inttypes.h>
#include <string.h>

#include "support/hash.h"
#include "support/text.h"
#include "validator/cli/options.h"
#include "validator/options/settings.h"
#include "validator/pipeline/job.h"
#include "validator/pipeline/run_units.h"
#include "validator/sweep/conclusion.h"
#include "validator/sweep/corpus.h"
#include "validator/sweep/progress.h"
#include "validator/work/schedule.h"

enum { MAX_SHARDS = 100000 };

typedef struct {
  Reporter reporter;
  Recorder recorder;
  Progress progress;
  uint32_t unit_count;
  RunLineCounts run_lines;
} SweepCommand;

static void on_record(void *context, json_t *record) {
  SweepCommand *sweep = context;
  run_units_count(sweep->reporter.options->arena, &sweep->run_lines, record);
  recorder_add(&sweep->recorder, record);
  if (reporter_prints(&sweep->reporter, record)) progress_hide(&sweep->progress);
  reporter_add(&sweep->reporter, record);
}

static void on_note(void *context, const char *note) {
  progress_hide(&((SweepCommand *)context)->progress);
  complain("%s", note);
}

static bool on_tick(void *context, uint32_t units_done, bool last) {
  SweepCommand *sweep = context;
  fflush(stdout);
  bool stored = recorder_flush(&sweep->recorder, &sweep->reporter.tally);
  if (!last) {
    progress_show(&sweep->progress, units_done, &sweep->reporter.tally);
    return stored;
  }
  progress_hide(&sweep->progress);
  if (units_done < sweep->unit_count && sweep->recorder.store)
    complain("stopped after %u of %u files; the same command finishes the sweep", units_done, sweep->unit_count);
  return stored;
}

static void on_compared(void *context, const Unit *unit) {
  recorder_add_compared(&((SweepCommand *)context)->recorder, unit->file, unit->target_file);
}

static json_t *on_recall(void *context, const char *key) {
  return recorder_recall(&((SweepCommand *)context)->recorder, key);
}

static void on_remember(void *context, const char *key, json_t *records) {
  recorder_remember(&((SweepCommand *)context)->recorder, key, records);
}

static bool parse_shard(const Options *options, Shard *shard) {
  *shard = (Shard){0};
  if (!options->shard) return true;
  char *second = arena_strdup(options->arena, options->shard);
  const char *first = strsep(&second, "/");
  uint64_t index = 0, count = 0;
  if (!second || !parse_number(first, MAX_SHARDS, &index) || !parse_number(second, MAX_SHARDS, &count) ||
      index >= count) {
    complain("--shard takes I/N with I from 0 to N-1 and N up to %d, not '%s'", MAX_SHARDS, options->shard);
    return false;
  }
  *shard = (Shard){(uint32_t)index, (uint32_t)count};
  return true;
}

static void set_digest(Arena *arena, json_t *run, const char *field, const char *text) {
  json_set_text(run, field, record_digest(arena, text, (IrFingerprint){0}));
}

static json_t *describe_sweep(const Options *options, Shard shard, const Corpus *corpus) {
  Arena *arena = options->arena;
  json_t *run = recorder_describe_run(options, "sweep");
  const char *shared = arena_printf(arena, "%s\n%s\n%s\n%s\n%u", IRVALIDATE_VERSION, ir_llvm_version(),
                                    json_text(run, "label"), json_text(run, "options"), shard.count);
  uint64_t paths = shard.index;
  VEC_EACH (path, &options->operands)
    paths = hash_add(paths, hash_text(*path));
  set_digest(arena, run, "command", arena_printf(arena, "%s\n%" PRIx64, shared, paths));
  if (!shard.count) return run;
  set_digest(arena, run, "sweep", arena_printf(arena, "%s\n%" PRIx64, shared, corpus->digest));
  json_object_set_new(run, "shard", json_integer(shard.index));
  json_object_set_new(run, "shards", json_integer(shard.count));
  return run;
}

/* With any --func, a verdict also answers for the attributes that callees gain. */
static const char *cache_salt(const Options *options, const json_t *run) {
  return arena_printf(options->arena, "%s\n%s\n%s\n%s\n%d", settings_build_id(options->arena), json_text(run, "solver"),
                      settings_solver_stamp(options), settings_text(options, SETTINGS_METHOD), options->func.count > 0);
}

static Status run_sweep(const Options *options, Shard shard, const Corpus *corpus, SweepCommand *sweep) {
  Observer observer = {.context = sweep, .record = on_record, .note = on_note, .tick = on_tick, .shares_ir = true};
  if (!reporter_open(&sweep->reporter, options, NULL, true)) return STATUS_ERROR;
  if (!options->no_db) {
    if (!recorder_open(&sweep->recorder, options, describe_sweep(options, shard, corpus))) return STATUS_ERROR;
    const json_t *run = sweep->recorder.run;
    if (json_flag(run, "resumed")) complain("taking up run %" PRId64 " again", json_int(run, "run"));
    observer.cache_salt = cache_salt(options, run);
    observer.compared = on_compared;
    observer.recall = on_recall;
    observer.remember = on_remember;
  }
  const Tally *tally = &sweep->reporter.tally;
  if (!schedule(options, corpus->units.items, corpus->units.count, false, &observer) ||
      !recorder_finish(&sweep->recorder, tally))
    return STATUS_ERROR;
  Status status = conclude(&sweep->reporter, &sweep->recorder, shard.count);
  if (options->run_lines) run_units_print_counts(&sweep->run_lines);
  return status;
}

Status command_sweep(Options *options) {
  Shard shard;
  Corpus corpus;
  if (options->no_db && options->fail_on) {
    complain("--fail-on needs the store to know what came before; leave out --no-db");
    return STATUS_ERROR;
  }
  bool runs_passes = optimizer_pipeline(options) || options->run_lines;
  if (runs_passes && (!optimizer_prepare(options) || !job_try_pipeline(options))) return STATUS_ERROR;
  if (!parse_shard(options, &shard) || !options_prepare_checks(options) ||
      !corpus_find(options, shard, runs_passes ? job_open_pair_or_file : unit_open_pair, &corpus))
    return STATUS_ERROR;
  if (!corpus.total) {
    complain("nothing to compare: found no .ll or .bc file");
    return STATUS_ERROR;
  }
  SweepCommand sweep = {0};
  if (options->run_lines) corpus.units = run_units_expand(options, corpus.units, &sweep.run_lines);
  sweep.progress = progress_new(corpus.units.count);
  sweep.unit_count = corpus.units.count;
  Status status = run_sweep(options, shard, &corpus, &sweep);
  if (recorder_error(&sweep.recorder)) complain("%s", recorder_error(&sweep.recorder));
  recorder_close(&sweep.recorder);
  return status;
}
