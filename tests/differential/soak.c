/* The differential fuzzer as a program, for `make soak`. */
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/util.h"
#include "tests/differential/fuzzer.h"

static const char usage[] =
    "usage: soak [--seconds=N] [--pairs=N] [--seed=FIRST] [--features=MASK] [--cross-check=ONE_IN]\n"
    "            [--milliseconds=EACH] [--undecided] [--llvm-bugs]\n"
    "       soak --write=FOLDER --pairs=N [--seed=FIRST] [--features=MASK]\n";

static const struct option flags[] = {
    {"seconds", required_argument, NULL, 't'},     {"pairs", required_argument, NULL, 'n'},
    {"seed", required_argument, NULL, 's'},        {"features", required_argument, NULL, 'f'},
    {"cross-check", required_argument, NULL, 'c'}, {"milliseconds", required_argument, NULL, 'm'},
    {"undecided", no_argument, NULL, 'u'},         {"llvm-bugs", no_argument, NULL, 'l'},
    {"write", required_argument, NULL, 'w'},       {0},
};

static int write_pairs(const FuzzerOptions *options, const char *folder) {
  bool written = true;
  for (uint64_t seed = options->first_seed; written && seed - options->first_seed < options->count; seed++) {
    Arena arena = {0};
    Trial trial = trial_from_seed(seed, options->features);
    for (Side side = 0; written && side < SIDE_COUNT; side++) {
      char *path = arena_printf(&arena, "%s/%" PRIu64 ".%s.ll", folder, seed, side == SIDE_SOURCE ? "src" : "tgt");
      FILE *file = fopen(path, "w");
      written = file && (fputs(trial_side_text(&arena, &trial, side), file) >= 0) & (fclose(file) == 0);
      if (!written) perror(path);
    }
    arena_free(&arena);
  }
  return written ? 0 : 2;
}

static void print_counts(const FuzzerOptions *options, const FuzzerCounts *counts) {
  printf("%" PRIu64 " pairs from seed %" PRIu64 " (%" PRIu64 " identical, %" PRIu64 " cross-checked)\n", counts->pairs,
         options->first_seed, counts->identical, counts->cross_checked);
  for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
    printf("  %-12s %9" PRIu64, verdict_name(verdict), counts->verdicts[verdict]);
    if (verdict <= VERDICT_INCORRECT) printf("  (%" PRIu64 " confirmed by brute force)", counts->confirmed[verdict]);
    printf("\n");
  }
  printf("%" PRIu64 " incorrect by LLVM's passes alone\n%" PRIu64 " disagreements\n", counts->llvm_bugs,
         counts->disagreements);
}

int main(int argc, char **argv) {
  FuzzerOptions options = {.features = FEATURE_ALL,
                           .cross_check_one_in = 16,
                           .count = UINT64_MAX,
                           .most_disagreements = 20,
                           .timeout = 0.05};
  const char *folder = NULL;
  for (int flag; (flag = getopt_long(argc, argv, "", flags, NULL)) != -1;) {
    char *end = "";
    uint64_t number = optarg && flag != 'w' ? strtoull(optarg, &end, 0) : 0;
    switch (*end ? '?' : flag) {
    case 't': options.seconds = (double)number; break;
    case 'n': options.count = number; break;
    case 's': options.first_seed = number; break;
    case 'f': options.features = (uint32_t)number; break;
    case 'c': options.cross_check_one_in = (uint32_t)number; break;
    case 'm': options.timeout = (double)number / 1000; break;
    case 'u': options.show_undecided = true; break;
    case 'l': options.show_llvm_bugs = true; break;
    case 'w': folder = optarg; break;
    default: fputs(usage, stderr); return 2;
    }
  }
  if (optind < argc || (folder && options.count == UINT64_MAX) || !options.cross_check_one_in) {
    fputs(usage, stderr);
    return 2;
  }
  if (folder) return write_pairs(&options, folder);
  FuzzerCounts counts = fuzzer_run(&options);
  print_counts(&options, &counts);
  return counts.disagreements > 0;
}
