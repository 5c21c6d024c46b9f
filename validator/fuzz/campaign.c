#include "validator/fuzz/campaign.h"

#include <inttypes.h>
#include <string.h>

#include "smt/solver/process.h"
#include "support/clock.h"
#include "support/text.h"
#include "support/util.h"
#include "validator/fuzz/round.h"
#include "validator/pipeline/job.h"
#include "validator/pipeline/run_units.h"
#include "validator/sweep/progress.h"

/* The workers wait for each other at the end of a lap, so a lap has many rounds for each of them. */
enum { FEWEST_ROUNDS_IN_A_LAP = 512 };
/* After the deadline, failures that are in hand are still reported. */
enum { SECONDS_TO_FINISH = 10 };

uint64_t campaign_retired_key(const Unit *test) { return hash_add(hash_text("retired"), (uintptr_t)test); }

static bool prepare_baseline(Campaign *campaign, const Options *options) {
  if (!options->baseline) {
    if (options->baseline_arg.count) complain("--baseline-arg needs --baseline");
    return !options->baseline_arg.count;
  }
  const char *path = process_find(options->arena, options->baseline);
  if (!path) complain("--baseline=%s: no such program", options->baseline);
  campaign->baseline = ARENA_NEW(options->arena, Compiler);
  Texts arguments = options->baseline_arg.count ? options->baseline_arg : options->opt_arg;
  return path && compiler_prepare(campaign->baseline, options, path, arguments);
}

bool campaign_prepare(Campaign *campaign, const Options *options, Units tests, uint64_t seed) {
  *campaign = (Campaign){.options = options, .seed = seed, .tests = tests, .board = board_new()};
  campaign->causes.arena = options->arena;
  if (!campaign->board) complain("out of memory");
  return campaign->board && prepare_baseline(campaign, options) &&
         compiler_prepare(&campaign->tested, options, options->opt, options->opt_arg);
}

void campaign_print_counts(FILE *out, const Campaign *campaign) {
  FuzzCounts *counts = board_counts(campaign->board);
  fprintf(out, "%" PRIu64 " mutants, %" PRIu64 " changed", counts->mutants, board_changed(campaign->board));
  const char *separator = ": ";
  for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
    if (!counts->verdicts[verdict]) continue;
    fprintf(out, "%s%" PRIu64 " %s", separator, counts->verdicts[verdict], verdict_name(verdict));
    if (verdict == VERDICT_INCORRECT && counts->old_failures)
      fprintf(out, " (%" PRIu64 " with the baseline too)", counts->old_failures);
    separator = ", ";
  }
  if (counts->refused) fprintf(out, "; %" PRIu64 " more were dropped where opt failed", counts->refused);
}

typedef struct {
  Campaign *campaign;
  CampaignListener listener;
  Progress progress;
  uint32_t found;
} CampaignRun;

/* A crash of opt comes with its input in place of an explanation. Other records get their name from their IR. */
static void complete(json_t *record, const Campaign *campaign) {
  if (json_flag(record, "crashed")) {
    json_object_set(record, "source_ir", json_object_get(record, "explanation"));
    json_object_del(record, "explanation");
    json_object_set(record, "signature", json_object_get(record, "reason"));
    json_object_set_new(record, "counterexample", json_object());
  } else {
    json_object_set(record, "function", json_object_get(record, "source_function"));
  }
  json_object_set_new(record, "seed", json_integer((json_int_t)campaign->seed));
  json_set_text(record, "pass", compiler_plain_passes(campaign->options->arena, json_text(record, "pass")));
}

static void on_record(void *context, json_t *record) {
  CampaignRun *run = context;
  bool is_crash_of_opt = json_flag(record, "crashed") && *json_text(record, "explanation");
  if (!is_crash_of_opt && record_verdict(record) != VERDICT_INCORRECT) {
    if (!record_is_error(record)) return; /* alone and step by step, the mutant does not fail */
    progress_hide(&run->progress);
    complain("%s: a round was lost: %s", json_text(record, "file"), json_text(record, "reason"));
    return;
  }
  complete(record, run->campaign);
  if (!causes_add(&run->campaign->causes, record)) return;
  run->found++;
  progress_hide(&run->progress);
  run->listener.found(run->listener.context, record);
  fflush(stdout);
}

static void on_note(void *context, const char *note) {
  progress_hide(&((CampaignRun *)context)->progress);
  complain("%s", note);
}

static bool on_tick(void *context, uint32_t rounds_done, bool last) {
  (void)rounds_done;
  CampaignRun *run = context;
  const Campaign *campaign = run->campaign;
  if (!last && progress_begin_line(&run->progress)) {
    double elapsed = clock_wall() - campaign->started;
    fprintf(stderr, "%.0f of %.0f s, %u found, %.0f checks/s: ", elapsed, campaign->options->seconds, run->found,
            (double)board_changed(campaign->board) / elapsed);
    campaign_print_counts(stderr, campaign);
    progress_end_line(&run->progress);
  }
  if (last) progress_hide(&run->progress);
  return clock_wall() < campaign->deadline + SECONDS_TO_FINISH;
}

/* The next rounds of each test that can be fuzzed, the tests in a random order. */
static Units plan_lap(Arena *arena, const Campaign *campaign, Random *random, uint32_t *next_number) {
  VEC(const Unit *) tests = {0};
  VEC_EACH (test, &campaign->tests) {
    if (board_marks(campaign->board, campaign_retired_key(test))) continue;
    VEC_PUSH(arena, &tests, test);
    uint32_t other = random_below(random, tests.count);
    VEC_LAST(&tests) = tests.items[other];
    tests.items[other] = test;
  }
  Units rounds = {0};
  uint32_t last = campaign->options->rounds ? campaign->options->rounds : UINT32_MAX;
  for (; tests.count && rounds.count < FEWEST_ROUNDS_IN_A_LAP && *next_number < last; ++*next_number)
    VEC_EACH (test, &tests) {
      RoundOrder *order = arena_copy(arena, &(RoundOrder){campaign, *test, *next_number}, sizeof *order);
      VEC_PUSH(arena, &rounds,
               (Unit){.file = (*test)->file, .open = round_open, .data = order, .run_line = (*test)->run_line});
    }
  return rounds;
}

bool campaign_run(Campaign *campaign, CampaignListener listener) {
  campaign->started = clock_wall();
  campaign->deadline = campaign->started + campaign->options->seconds;
  CampaignRun run = {.campaign = campaign, .listener = listener, .progress = progress_new(0)};
  Observer observer = {.context = &run, .record = on_record, .note = on_note, .tick = on_tick};
  Options keeping = *campaign->options;
  keeping.no_db = false; /* only a record that may be stored has its IR */
  Random random = {campaign->seed};
  bool goes_on = true, has_rounds = true;
  for (uint32_t next_number = 0; goes_on && has_rounds && clock_wall() < campaign->deadline;) {
    Arena arena = {0};
    Units rounds = plan_lap(&arena, campaign, &random, &next_number);
    has_rounds = rounds.count;
    goes_on = schedule(&keeping, rounds.items, rounds.count, false, &observer);
    arena_free(&arena);
  }
  return goes_on || clock_wall() > campaign->deadline;
}
