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

static void report(Arena *arena, const TrialOptions *options, Trial *trial, const Judgement *judgement) {
  Judgement j = *judgement;
  if (j.verdict <= VERDICT_INCORRECT) trial_shrink(arena, options, trial, &j);
  const char *what = j.disagreement ? j.disagreement : j.verdict == VERDICT_INCORRECT ? "LLVM's mistake" : "undecided";
  printf("; ======== seed %" PRIu64 ": %s\n; %s: %s\n%s%s\n", trial->seed, what, verdict_name(j.verdict), j.reason,
         trial_side_text(arena, trial, SIDE_SOURCE), trial_side_text(arena, trial, SIDE_TARGET));
  fflush(stdout);
}

static void run_trial(const FuzzerOptions *options, const TrialOptions *trial_options, FuzzerCounts *counts) {
  Arena arena = {0};
  Trial trial = trial_from_seed(options->first_seed + counts->pairs, options->features);
  Judgement j = trial_judge(&arena, trial_options, &trial);
  bool llvm_bug = j.verdict == VERDICT_INCORRECT && !trial.mutated && trial.passes[SIDE_TARGET];
  if (j.disagreement || (llvm_bug && options->show_llvm_bugs) ||
      (j.verdict > VERDICT_INCORRECT && options->show_undecided))
    report(&arena, trial_options, &trial, &j);
  counts->verdicts[j.verdict]++;
  counts->confirmed[j.verdict] += j.truth == (j.verdict == VERDICT_INCORRECT ? TRUTH_FAILS : TRUTH_REFINES);
  counts->identical += j.identical;
  counts->cross_checked += j.cross_checked;
  counts->disagreements += j.disagreement != NULL;
  counts->llvm_bugs += llvm_bug;
  counts->pairs++;
  arena_free(&arena);
}

static bool is_over(const FuzzerOptions *options, const FuzzerCounts *counts, double start) {
  return counts->pairs >= options->count || counts->disagreements >= options->most_disagreements ||
         (options->seconds > 0 && clock_now() > start + options->seconds);
}

static _Noreturn void run_trials(const FuzzerOptions *options, FuzzerCounts *counts, double start) {
  Arena arena = {0};
  const char *error;
  TrialOptions trial_options = {options->features,
                                options->cross_check_one_in,
                                options->timeout,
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
  for (double start = clock_now(); !is_over(options, shared, start);) {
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
