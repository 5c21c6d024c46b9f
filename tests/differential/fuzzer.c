#include "tests/differential/fuzzer.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "smt/solver/solvers.h"
#include "support/clock.h"

enum { HANG_SECONDS = 300 };

static bool is_llvm_bug(const Trial *trial, const Judgement *j) {
  return j->verdict == VERDICT_INCORRECT && !trial->mistake && trial->passes[SIDE_TARGET];
}

/* Why the pair is printed, or NULL. */
static const char *heading(uint32_t show, const Trial *trial, const Judgement *j) {
  if (j->disagreement) return j->disagreement;
  if (show & SHOW_UNCONFIRMED && j->verdict == VERDICT_INCORRECT && j->truth == TRUTH_LIKELY) return "unconfirmed";
  if (show & SHOW_LLVM_BUGS && is_llvm_bug(trial, j)) return "LLVM's mistake";
  return show & SHOW_UNDECIDED && j->verdict > VERDICT_INCORRECT ? "undecided" : NULL;
}

static void report(Arena *arena, const FuzzerOptions *options, const TrialOptions *trial_options, Trial *trial,
                   Judgement j) {
  if (j.verdict <= VERDICT_INCORRECT && !options->is_brief) trial_shrink(arena, trial_options, trial, &j);
  printf("; ======== seed %" PRIu64 ", %s: %s%s", trial->seed, trial->mistake ? trial->mistake : "passes",
         heading(options->show, trial, &j), options->is_brief ? " " : "\n");
  printf("; %s: %s", verdict_name(j.verdict), j.reason);
  if (j.verdict == VERDICT_INCORRECT) printf(" (needs %s)", needs_name(j.needs));
  printf("\n");
  for (Side side = 0; side < SIDE_COUNT && !options->is_brief; side++)
    printf("%s\n", trial_side_text(arena, trial, side));
  fflush(stdout);
}

static void add_to_tally(Tally *tally, const Judgement *j) {
  tally->verdicts[j->verdict]++;
  tally->confirmed[j->verdict] += judgement_is_confirmed(j);
  tally->exhausted += j->verdict == VERDICT_CORRECT && j->truth == TRUTH_REFINES;
  tally->missed += j->verdict > VERDICT_INCORRECT && j->truth == TRUTH_FAILS;
}

static void count(FuzzerCounts *counts, const Trial *trial, const Judgement *j) {
  counts->identical += j->identical;
  counts->cross_checked += j->cross_checked;
  counts->disagreements += j->disagreement != NULL;
  counts->llvm_bugs += is_llvm_bug(trial, j);
  if (j->identical) return;
  add_to_tally(&counts->all, j);
  uint32_t features = trial_features(trial);
  for (uint32_t i = 0; i < FEATURE_COUNT; i++)
    if (features >> i & 1) add_to_tally(&counts->by_feature[i], j);
  if (j->verdict == VERDICT_INCORRECT) counts->confirmed_needs[j->needs] += judgement_is_confirmed(j);
}

static void run_trial(const FuzzerOptions *options, const TrialOptions *trial_options, FuzzerCounts *counts) {
  Arena arena = {0};
  Trial trial = trial_from_seed(options->first_seed + counts->pairs, options->features);
  Judgement j = trial_judge(&arena, trial_options, &trial);
  count(counts, &trial, &j);
  if (heading(options->show, &trial, &j)) report(&arena, options, trial_options, &trial, j);
  counts->pairs++;
  arena_free(&arena);
}

static bool is_over(const FuzzerOptions *options, const FuzzerCounts *counts, double start) {
  return counts->pairs >= options->count || counts->disagreements >= options->most_disagreements ||
         (options->seconds > 0 && clock_wall() > start + options->seconds);
}

static _Noreturn void run_trials(const FuzzerOptions *options, FuzzerCounts *counts, double start) {
  Arena arena = {0};
  const char *error;
  TrialOptions trial_options = {options->features,
                                options->cross_check_one_in,
                                options->timeout,
                                options->budget,
                                solvers_new(&arena, NULL, &error),
                                solvers_new(&arena, "boolector", &error),
                                solvers_new(&arena, "z3", &error)};
  while (!is_over(options, counts, start)) {
    alarm(HANG_SECONDS);
    run_trial(options, &trial_options, counts);
  }
  _exit(EXIT_SUCCESS);
}

/* The trials run in a child that shares its counts, so a crash has a seed too and the run goes on after it.
 * An interrupt ends the child alone, which leaves the counts. */
FuzzerCounts fuzzer_run(const FuzzerOptions *options) {
  FuzzerCounts *shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) return (FuzzerCounts){.disagreements = 1};
  for (double start = clock_wall(); !is_over(options, shared, start);) {
    fflush(NULL);
    int status = 0;
    pid_t child = fork();
    if (child == 0) run_trials(options, shared, start);
    sighandler_t on_interrupt = signal(SIGINT, SIG_IGN);
    bool waited = child > 0 && waitpid(child, &status, 0) == child;
    signal(SIGINT, on_interrupt);
    if (waited && (status == 0 || (WIFSIGNALED(status) && (WTERMSIG(status) == SIGINT || WTERMSIG(status) == SIGTERM))))
      break;
    printf("; ======== seed %" PRIu64 ": crash, wait status %d\n", options->first_seed + shared->pairs++, status);
    shared->disagreements++;
  }
  FuzzerCounts counts = *shared;
  munmap(shared, sizeof *shared);
  return counts;
}
