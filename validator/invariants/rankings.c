/* Guesses why a loop ends: a value, or the distance between two that it compares, moves one way in every iteration. */
#include "support/clock.h"
#include "validator/induction/terms.h"
#include "validator/invariants/houdini.h"

typedef struct {
  LoopRanking ranking;
  Term progress; /* NO_TERM once a model has refuted it */
} RankingCandidate;

typedef VEC(RankingCandidate) RankingCandidateVec;

static void add_ranking(Product *p, const ProductCut *cut, RankingCandidateVec *candidates, LoopRanking ranking) {
  VEC_PUSH(p->arena, candidates, (RankingCandidate){ranking, termination_progress(p, cut, ranking)});
}

static void add_measure(Product *p, const ProductCut *cut, RankingCandidateVec *candidates, Term measure) {
  for (int is_signed = 0; is_signed < 2; is_signed++)
    for (int grows = 0; grows < 2; grows++)
      add_ranking(p, cut, candidates, (LoopRanking){measure, is_signed, grows});
}

/* The first is none at all, for a loop that never takes an iteration that would have to be counted. */
static RankingCandidateVec candidates_for(Product *p, const ProductCut *cut) {
  RankingCandidateVec candidates = {0};
  add_ranking(p, cut, &candidates, (LoopRanking){0});
  VEC_EACH (c, &cut->carried)
    if (c->storage < STORAGE_DEAD && c->lane_count == 1) add_measure(p, cut, &candidates, c->bits.now);
  VEC_EACH (pair, &cut->comparisons) {
    if (term_constancy(p, cut, pair->a) == TRANSIENT || term_constancy(p, cut, pair->b) == TRANSIENT) continue;
    add_measure(p, cut, &candidates, smt_sub(p->smt, pair->a, pair->b));
    add_measure(p, cut, &candidates, smt_sub(p->smt, pair->b, pair->a));
  }
  return candidates;
}

static bool find_ranking(Houdini *h, uint32_t index) {
  Induction *in = h->induction;
  ProductCut *cut = in->product->joined.items[index];
  cut->ranking = (LoopRanking){0};
  if (smt_is_false(in->smt, termination_fails(in, index, cut->ranking))) return true;
  RankingCandidateVec candidates = candidates_for(in->product, cut);
  VEC_EACH (candidate, &candidates) {
    if (!candidate->progress) continue;
    cut->ranking = candidate->ranking;
    Decision decision = houdini_ask(h, termination_fails(in, index, cut->ranking), in->deadline);
    if (decision.answer != ANSWER_SAT) return decision.answer == ANSWER_UNSAT;
    VEC_EACH (other, &candidates)
      if (other->progress && !houdini_holds_in(in, decision.model, other->progress)) other->progress = NO_TERM;
  }
  return false;
}

const ProductCut *rankings_guess(Houdini *h) {
  const ProductCutVec *joined = &h->induction->product->joined;
  for (uint32_t i = 0; i < joined->count; i++)
    if (!find_ranking(h, i)) return joined->items[i];
  return NULL;
}

Model *rankings_standstill(Houdini *h, const ProductCut *cut) {
  const Induction *in = h->induction;
  Smt *s = in->smt;
  Term still = smt_and(s, induction_premise_of_all(in), cut->sides[SIDE_SOURCE].reached[AT_BACK]);
  VEC_EACH (c, &cut->carried)
    if (c->bits.at[AT_BACK]) still = smt_and(s, still, smt_eq(s, c->bits.now, c->bits.at[AT_BACK]));
  Decision decision = houdini_ask(h, still, clock_share(in->deadline, 0.1));
  return decision.answer == ANSWER_SAT ? decision.model : NULL;
}
