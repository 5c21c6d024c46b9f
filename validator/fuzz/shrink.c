/* Reducing a failure with the cuts of `irvalidate reduce`. Starting opt costs as much as a hundred small functions do,
 * so many cuts go through it at once, and the first that still fails is kept. */
#include <string.h>

#include "support/clock.h"
#include "validator/fuzz/round.h"

enum { CUTS_AT_ONCE = 48, MOST_BATCHES = 60 };

static const uint32_t variants[] = {
#define CUT(id, variants, modes, bold) variants,
#include "ir/llvm/shrink/cuts.def"
#undef CUT
};

typedef VEC(Reduction) Reductions;

/* Halves before single places, and later places first, since users come after what they use. */
static Reductions list_cuts(Arena *arena, IrText text) {
  Reductions cuts = {0};
  /* The callees are the test's own, and stay. */
  for (CutKind kind = CUT_BRANCH; kind < CUT_COUNT; kind++)
    for (uint32_t variant = 0; variant < variants[kind]; variant++) {
      Reduction cut = {.mode = CUT_FREELY, .kind = kind, .variant = variant};
      uint32_t places = ir_cut_places(&text, cut);
      bool one_by_one = kind == CUT_RETURN || kind >= CUT_LANES;
      for (cut.count = one_by_one ? 1 : places; cut.count; cut.count = cut.count > 3 ? cut.count / 2 : cut.count > 1)
        for (uint32_t end = places; end >= cut.count; end -= cut.count) {
          cut.first = end - cut.count;
          VEC_PUSH(arena, &cuts, cut);
        }
    }
  return cuts;
}

/* The index of the first that is wrong with no rarer an input than before, or -1. It updates `failure`. */
static int32_t first_miscompiled(FuzzRound *round, MutantBatch *batch, IrMutants candidates, MutantFailure *failure) {
  for (uint32_t i = 0; batch->source && i < candidates.count; i++) {
    IrHandle source, target;
    if (!mutant_batch_pair(batch, candidates.items[i], &source, &target)) continue;
    Result result = mutant_batch_check(round, batch, source, target, mutant_time_limit(round, candidates.items[i]));
    if (result.verdict != VERDICT_INCORRECT || result.needs > failure->needs) continue;
    if (mutant_batch_baseline_fails(round, batch, source, target)) continue;
    failure->needs = result.needs;
    failure->change = ir_change_hash(source, target);
    return (int32_t)i;
  }
  return -1;
}

static int32_t first_crashing(FuzzRound *round, MutantBatch *batch, IrMutants candidates,
                              const MutantFailure *failure) {
  if (batch->compilation.end != COMPILE_CRASHED || strcmp(batch->compilation.message, failure->crash) != 0) return -1;
  int32_t culprit = mutant_batch_culprit(round, batch, candidates.items, candidates.count);
  return culprit >= 0 && !mutant_baseline_crashes(round, candidates.items[culprit]) ? culprit : -1;
}

typedef struct {
  FuzzRound *round;
  MutantFailure failure;
  uint32_t next;   /* the first cut that has not been tried on it */
  bool is_smaller; /* than when `next` was last 0 */
} Shrinker;

/* False once no cut is left to try. */
static bool try_some_cuts(Shrinker *s) {
  FuzzRound *round = s->round;
  Arena arena = {0};
  IrMutant current = s->failure.mutant;
  IrText text = {ir_mutants_text(&arena, round->mutator, &current, 1), current.name};
  Reductions cuts = list_cuts(&arena, text);
  IrMutants candidates = {0};
  IndexVec origins = {0};
  for (; s->next < cuts.count && candidates.count < CUTS_AT_ONCE; s->next++) {
    IrText smaller = text;
    IrMutant candidate;
    if (!ir_cut(&arena, &smaller, cuts.items[s->next])) continue;
    if (!ir_mutant_import(round->mutator, smaller, current, &candidate)) continue;
    VEC_PUSH(&arena, &candidates, candidate);
    VEC_PUSH(&arena, &origins, s->next);
  }

  int32_t kept = -1;
  if (candidates.count) {
    MutantBatch batch;
    mutant_batch_compile(round, &batch, candidates.items, candidates.count);
    kept = s->failure.crash ? first_crashing(round, &batch, candidates, &s->failure)
                            : first_miscompiled(round, &batch, candidates, &s->failure);
    mutant_batch_free(&batch);
  }
  for (uint32_t i = 0; i < candidates.count; i++)
    if ((int32_t)i != kept) ir_mutant_discard(candidates.items[i]);

  bool goes_on = kept >= 0 || s->next < cuts.count || s->is_smaller;
  if (kept >= 0) {
    s->failure.mutant = candidates.items[kept];
    s->next = origins.items[kept] < CUTS_AT_ONCE ? 0 : origins.items[kept];
    s->is_smaller = s->next > 0;
  } else if (s->next >= cuts.count) {
    s->next = 0;
    s->is_smaller = false;
  }
  arena_free(&arena);
  return goes_on;
}

MutantFailure shrink_failure(FuzzRound *round, MutantFailure failure) {
  Shrinker shrinker = {.round = round, .failure = failure};
  for (uint32_t batches = 0; batches < MOST_BATCHES && clock_wall() < round->campaign->deadline; batches++)
    if (!try_some_cuts(&shrinker)) break;
  return shrinker.failure;
}
