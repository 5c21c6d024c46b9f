#include "validator/report/reporter.h"

#include <inttypes.h>

#include "support/clock.h"
#include "support/util.h"

enum { MOST_DISAGREEMENTS_NAMED = 20 };

bool reporter_open(Reporter *reporter, const Options *options, const Style *style, bool many_files) {
  *reporter = (Reporter){.options = options, .style = style, .many_files = many_files, .started = clock_wall()};
  reporter->terminal = terminal_new(stdout);
  return !options->junit || junit_open(&reporter->junit, options->junit);
}

void record_print_json(FILE *out, const json_t *record) {
  static const char *const internal[] = {
      "identity",   "signature",  "source_function", "target_function", "error",        "crashed",    "departure",
      "read_steps", "in_reverse", "forward_holds",   "transient",       "timed_out",    "differs_in", "symbol",
      "size",       "entities",   "source_root",     "target_root",     "identified_by"};
  json_t *shown = json_copy((json_t *)record);
  for (size_t i = 0; i < COUNT_OF(internal); i++)
    json_object_del(shown, internal[i]);
  if (!*json_text(record, "pass")) {
    json_object_del(shown, "source_ir");
    json_object_del(shown, "target_ir");
  }
  json_dumpf(shown, out, JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(12));
  fputc('\n', out);
  json_decref(shown);
}

static bool is_brief(const Reporter *reporter) {
  return reporter->options->quiet || (reporter->many_files && !reporter->options->verbose);
}

bool reporter_prints(const Reporter *reporter, const json_t *record) {
  return reporter->options->json || !is_brief(reporter) || record_verdict(record) != VERDICT_CORRECT ||
         *json_text(record, "warning");
}

static void print_text(const Reporter *reporter, const json_t *record) {
  if (!reporter_prints(reporter, record)) return;
  terminal_verdict(reporter->terminal, record, reporter->many_files);
  if (!is_brief(reporter)) terminal_advice(reporter->terminal, record);
  /* Among many files, `show` gives the details of a failure that was stored. */
  bool left_to_show = reporter->options->quiet || (is_brief(reporter) && json_int(record, "id"));
  if (record_verdict(record) == VERDICT_INCORRECT && !left_to_show)
    terminal_failure(reporter->terminal, record, reporter->options->verbose);
}

static void add_stats(Stats *stats, const json_t *object) {
  for (uint32_t stage = 0; object && stage < STAGE_COUNT; stage++) {
    const json_t *figures = json_object_get(object, stage_names[stage]);
    stats->asked[stage] += (uint64_t)json_int(figures, "asked");
    stats->decided[stage] += (uint64_t)json_int(figures, "decided");
    stats->seconds[stage] += json_double(figures, "ms") / 1000;
  }
}

void reporter_add(Reporter *reporter, const json_t *record) {
  tally_add(&reporter->tally, record);
  if (json_flag(record, "disagreement") && reporter->tally.disagreements <= MOST_DISAGREEMENTS_NAMED) {
    if (!reporter->disagreements) reporter->disagreements = json_array();
    json_array_append_new(reporter->disagreements, json_copy((json_t *)record));
  }
  add_stats(&reporter->stats, json_object_get(record, "stats"));
  if (reporter->options->junit) junit_add(&reporter->junit, record);
  if (reporter->options->json)
    record_print_json(stdout, record);
  else if (reporter->style)
    reporter->style->record(reporter->style->context, reporter->terminal, reporter->options, record);
  else
    print_text(reporter, record);
}

static void print_stats(FILE *out, const Stats *stats) {
  fprintf(out, "%-12s %10s %10s %12s\n", "stage", "asked", "decided", "ms");
  for (uint32_t stage = 0; stage < STAGE_COUNT; stage++)
    fprintf(out, "%-12s %10" PRIu64 " %10" PRIu64 " %12.2f\n", stage_names[stage], stats->asked[stage],
            stats->decided[stage], stats->seconds[stage] * 1000);
}

static void print_disagreements(FILE *out, const Reporter *reporter) {
  JSON_EACH (record, reporter->disagreements) {
    fputs("BUG in irvalidate: ", out);
    terminal_verdict(terminal_new(out), record, true);
  }
  uint64_t count = reporter->tally.disagreements;
  if (count)
    fprintf(out, "BUG in irvalidate: %" PRIu64 " disagreement%s with the solver; please send us the input\n", count,
            count == 1 ? "" : "s");
}

Status reporter_close(Reporter *reporter) {
  const Options *options = reporter->options;
  const Tally *tally = &reporter->tally;
  Status status = tally->verdicts[VERDICT_INCORRECT]                 ? STATUS_INCORRECT
                  : tally->verdicts[VERDICT_CORRECT] == tally->total ? STATUS_CORRECT
                                                                     : STATUS_UNDECIDED;
  print_disagreements(options->json || reporter->style ? stderr : stdout, reporter);
  json_decref(reporter->disagreements);
  if (options->stats) print_stats(options->json ? stderr : stdout, &reporter->stats);
  if (!options->json && reporter->style)
    status = reporter->style->summary(reporter->style->context, reporter->terminal, options, tally);
  else if (!options->json && tally->total)
    tally_print_summary(stdout, tally, options->confirm_budget || options->paranoid, clock_wall() - reporter->started);
  return !options->junit || junit_close(&reporter->junit) ? status : STATUS_ERROR;
}
