/* The differential fuzzer as a program, for `make soak`. */
#include <ctype.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/util.h"
#include "tests/differential/fuzzer.h"

static const char usage[] =
    "usage: soak [--seconds=N] [--pairs=N] [--seed=FIRST] [--features=NAME,...] [--cross-check=ONE_IN]\n"
    "            [--milliseconds=EACH] [--budget=N] [--undecided] [--unconfirmed] [--llvm-bugs] [--brief]\n"
    "       soak --write=FOLDER --pairs=N [--seed=FIRST] [--features=NAME,...]\n";

static const struct option flags[] = {
    {"seconds", required_argument, NULL, 't'},
    {"pairs", required_argument, NULL, 'n'},
    {"seed", required_argument, NULL, 's'},
    {"features", required_argument, NULL, 'f'},
    {"cross-check", required_argument, NULL, 'c'},
    {"milliseconds", required_argument, NULL, 'm'},
    {"budget", required_argument, NULL, 'b'},
    {"unconfirmed", no_argument, NULL, 'o'},
    {"undecided", no_argument, NULL, 'u'},
    {"llvm-bugs", no_argument, NULL, 'l'},
    {"brief", no_argument, NULL, 'q'},
    {"write", required_argument, NULL, 'w'},
    {0},
};

/* A mask, or names with commas between them. A name after '-' is left out, of everything if it comes first. It gives 0
 * for a name that is not known. */
static uint32_t parse_features(char *list) {
  if (isdigit((unsigned char)*list)) return (uint32_t)strtoul(list, NULL, 0) & FEATURE_ALL;
  uint32_t features = *list == '-' ? FEATURE_ALL : 0;
  for (const char *name; (name = strsep(&list, ","));) {
    bool is_left_out = *name == '-';
    uint32_t i = 0;
    while (i < FEATURE_COUNT && strcmp(feature_name(i), name + is_left_out) != 0)
      i++;
    if (i == FEATURE_COUNT) return 0;
    features = is_left_out ? features & ~(1u << i) : features | 1u << i;
  }
  return features;
}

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

static void print_tally(const char *name, const Tally *t) {
  uint64_t undecided = t->verdicts[VERDICT_BOUNDED] + t->verdicts[VERDICT_UNKNOWN] + t->verdicts[VERDICT_UNSUPPORTED];
  const uint64_t columns[] = {t->verdicts[VERDICT_CORRECT],
                              t->confirmed[VERDICT_CORRECT],
                              t->exhausted,
                              t->verdicts[VERDICT_INCORRECT],
                              t->confirmed[VERDICT_INCORRECT],
                              undecided,
                              t->missed};
  if (!t->verdicts[VERDICT_CORRECT] && !t->verdicts[VERDICT_INCORRECT] && !undecided) return;
  printf("%-10s", name);
  for (size_t i = 0; i < COUNT_OF(columns); i++)
    printf(" %10" PRIu64, columns[i]);
  printf("\n");
}

static void print_counts(const FuzzerOptions *options, const FuzzerCounts *counts) {
  printf("%" PRIu64 " pairs from seed %" PRIu64 " (%" PRIu64 " identical, %" PRIu64 " cross-checked)\n", counts->pairs,
         options->first_seed, counts->identical, counts->cross_checked);
  printf("              correct  confirmed all inputs  incorrect  confirmed  undecided  but wrong\n");
  print_tally("all", &counts->all);
  for (uint32_t i = 0; i < FEATURE_COUNT; i++)
    print_tally(feature_name(i), &counts->by_feature[i]);
  printf("confirmed failures that need");
  for (Needs needs = 0; needs < NEEDS_COUNT; needs++)
    printf("%s %s: %" PRIu64, needs ? "," : "", needs_name(needs), counts->confirmed_needs[needs]);
  printf("\n%" PRIu64 " incorrect by LLVM's passes alone\n%" PRIu64 " disagreements\n", counts->llvm_bugs,
         counts->disagreements);
}

int main(int argc, char **argv) {
  FuzzerOptions options = {.features = FEATURE_ALL,
                           .cross_check_one_in = 16,
                           .count = UINT64_MAX,
                           .most_disagreements = 20,
                           .timeout = 0.05,
                           .budget = DEFAULT_BUDGET};
  const char *folder = NULL;
  for (int flag; (flag = getopt_long(argc, argv, "", flags, NULL)) != -1;) {
    char *end = "";
    uint64_t number = optarg && flag != 'w' && flag != 'f' ? strtoull(optarg, &end, 0) : 0;
    switch (*end ? '?' : flag) {
    case 't': options.seconds = (double)number; break;
    case 'n': options.count = number; break;
    case 's': options.first_seed = number; break;
    case 'f': options.features = parse_features(optarg); break;
    case 'c': options.cross_check_one_in = (uint32_t)number; break;
    case 'm': options.timeout = (double)number / 1000; break;
    case 'u': options.show |= SHOW_UNDECIDED; break;
    case 'o': options.show |= SHOW_UNCONFIRMED; break;
    case 'b': options.budget = number; break;
    case 'q': options.is_brief = true; break;
    case 'l': options.show |= SHOW_LLVM_BUGS; break;
    case 'w': folder = optarg; break;
    default: fputs(usage, stderr); return 2;
    }
  }
  if (optind < argc || (folder && options.count == UINT64_MAX) || !options.cross_check_one_in || !options.features) {
    fputs(usage, stderr);
    return 2;
  }
  if (options.is_brief) options.most_disagreements = UINT64_MAX;
  if (folder) return write_pairs(&options, folder);
  FuzzerCounts counts = fuzzer_run(&options);
  print_counts(&options, &counts);
  return counts.disagreements > 0;
}
