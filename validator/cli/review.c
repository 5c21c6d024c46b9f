/* irvalidate review --opt=NEW [--baseline=OLD] [TEST.ll...] */
#include "validator/report/review.h"

#include <stdlib.h>
#include <string.h>

#include "support/text.h"
#include "validator/cli/check.h"
#include "validator/cli/fuzz.h"
#include "validator/cli/options.h"
#include "validator/fuzz/patch.h"
#include "validator/pipeline/opt_command.h"
#include "validator/reduce/reduce.h"

typedef struct {
  FuzzCommand fuzz;
  ReviewSummary summary;
  bool has_unreadable_test;
} ReviewCommand;

static bool is_failure(const json_t *record) {
  return record_verdict(record) == VERDICT_INCORRECT || json_flag(record, "crashed");
}

static bool is_same_case(const json_t *a, const json_t *b) {
  return strcmp(json_text(a, "file"), json_text(b, "file")) == 0 &&
         json_int(a, "run_line") == json_int(b, "run_line") &&
         strcmp(json_text(a, "function"), json_text(b, "function")) == 0;
}

/* A patch that makes plain values go wrong, where undef did before, has brought that. */
static bool fails_in_baseline(const json_t *failure, json_t *old_records) {
  JSON_EACH (old, old_records)
    if (is_failure(old) && is_same_case(old, failure) && record_verdict(old) == record_verdict(failure) &&
        record_needs(old) <= record_needs(failure))
      return true;
  return false;
}

/* Standard output is for the summary. */
static void on_failure(void *context, json_t *failure) {
  ReviewCommand *review = context;
  fuzz_add_failure(&review->fuzz, failure);
  if (!review->fuzz.options->json) terminal_verdict(terminal_new(stderr), failure, true);
}

static bool slipped_into_old_bug(const Campaign *campaign, const json_t *reduced) {
  if (!campaign->baseline || !*json_text(reduced, "passes")) return false;
  Arena *arena = campaign->options->arena;
  IrPipeline pipeline = opt_pipeline_of_failure(arena, json_text(reduced, "command"), FROM_A_FILE);
  pipeline.passes = json_text(reduced, "passes");
  json_t *old = trial_of_passes(&campaign->baseline->options, record_ir(reduced, SIDE_SOURCE), pipeline);
  bool fails = record_verdict(old) == VERDICT_INCORRECT;
  json_decref(old);
  return fails;
}

static void add_failure_of_test(ReviewCommand *review, json_t *failure) {
  Campaign *campaign = &review->fuzz.campaign;
  json_t *reduced = *json_text(failure, "source_function") ? reduce(campaign->options, failure) : NULL;
  if (record_verdict(reduced) == VERDICT_INCORRECT && !slipped_into_old_bug(campaign, reduced)) {
    static const char *const kept[] = {"file", "function", "pass", "command", "run_line"};
    for (size_t i = 0; i < sizeof kept / sizeof *kept; i++)
      json_object_del(reduced, kept[i]);
    json_object_update(failure, reduced);
  }
  json_decref(reduced);
  causes_add(&campaign->causes, failure);
  on_failure(review, failure);
}

static void check_tests(ReviewCommand *review) {
  const Campaign *campaign = &review->fuzz.campaign;
  json_t *records = trial_of_units(campaign->options, campaign->tests.items, campaign->tests.count, false);
  json_t *old_records = NULL;
  JSON_EACH (record, records) {
    if (json_flag(record, "error")) {
      check_print_error(json_text(record, "reason"));
      review->has_unreadable_test = true;
      continue;
    }
    tally_add(&review->summary.tests, record);
    if (!is_failure(record)) {
      if (record_verdict(record) != VERDICT_CORRECT) terminal_verdict(terminal_new(stderr), record, true);
      continue;
    }
    if (campaign->baseline && !old_records)
      old_records = trial_of_units(&campaign->baseline->options, campaign->tests.items, campaign->tests.count, false);
    if (fails_in_baseline(record, old_records))
      review->summary.old_failures++;
    else
      add_failure_of_test(review, record);
  }
  json_decref(records);
  json_decref(old_records);
}

static void print_summary(ReviewCommand *review) {
  char *counts;
  size_t size;
  FILE *text = open_memstream(&counts, &size);
  campaign_print_counts(text, &review->fuzz.campaign);
  fclose(text);
  review->summary.mutants = counts;
  review->summary.seed = review->fuzz.campaign.seed;
  review->summary.failures = review->fuzz.failures;
  if (review->fuzz.options->json)
    complain("%s", counts);
  else
    review_print(stdout, &review->summary);
  free(counts);
}

Status command_review(Options *options) {
  if (!options->opt) {
    complain("review needs the opt that was built with the patch: --opt=PATH");
    return STATUS_ERROR;
  }
  if (!options->operands.count) {
    if (!patch_find_tests(options->arena, &options->operands)) return STATUS_ERROR;
    VEC_EACH (test, &options->operands)
      complain("reviewing %s", *test);
  }
  ReviewCommand review = {.summary.options = options};
  if (!fuzz_open(&review.fuzz, options)) return STATUS_ERROR;
  check_tests(&review);
  bool has_ended = campaign_run(&review.fuzz.campaign, (CampaignListener){&review, on_failure});
  const Tally *tests = &review.summary.tests;
  bool has_worked = board_counts(review.fuzz.campaign.board)->mutants || tests->verdicts[VERDICT_CORRECT] ||
                    review.summary.old_failures;
  if (has_worked || json_array_size(review.fuzz.failures)) print_summary(&review);
  Status status = fuzz_close(&review.fuzz, has_worked);
  return !has_ended || (review.has_unreadable_test && status == STATUS_CORRECT) ? STATUS_ERROR : status;
}
