/* One seeded pair, and the ways in which a verdict on it can be shown wrong. */
#pragma once

#include "tests/differential/generator/program.h"
#include "tests/differential/oracle/oracle.h"
#include "validator/validate.h"

typedef struct {
  uint32_t features;
  uint32_t cross_check_one_in; /* how seldom a pair also meets a law, a smaller portfolio or a lone solver */
  double timeout;
  uint64_t budget; /* the oracle's */
  Solvers *solvers, *boolector, *z3;
} TrialOptions;

typedef struct {
  uint64_t seed;
  Program programs[SIDE_COUNT];
  const char *passes[SIDE_COUNT]; /* LLVM runs them on that side first, unless they are NULL */
  const char *mistake;            /* the mutation's name, or NULL */
} Trial;

typedef struct {
  Verdict verdict;
  bool has_region_proof;
  Needs needs;
  bool needs_partial_undef;
  Truth truth;
  bool identical;
  bool cross_checked;
  const char *reason;       /* the validator's */
  const char *disagreement; /* or NULL. Its start, up to any colon, is the same for all of one kind. */
} Judgement;

Trial trial_from_seed(uint64_t seed, uint32_t features);
uint32_t trial_features(const Trial *trial); /* those in which a mutation has made the sides differ */
Judgement trial_judge(Arena *arena, const TrialOptions *options, const Trial *trial);

/* Whether the oracle says the same. It confirms `correct` by trying every input, or else many. */
bool judgement_is_confirmed(const Judgement *judgement);

/* Simplifies both sides for as long as the judgement stays of the same kind. */
void trial_shrink(Arena *arena, const TrialOptions *options, Trial *trial, Judgement *judgement);

/* A module that defines @f. */
char *trial_side_text(Arena *arena, const Trial *trial, Side side);
