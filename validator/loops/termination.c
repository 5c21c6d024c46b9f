/* Loops that keep step go on for ever together. A loop has to be shown to end only where the source alone has it or
 * writes in it, or where going on is UB in the target alone. */
#include <string.h>

#include "ir/sem/control.h"
#include "support/clock.h"
#include "support/util.h"
#include "validator/loops/candidates.h"
#include "validator/loops/houdini.h"
#include "validator/loops/terms.h"

static bool must_progress(const Product *p, const ProductCut *cut, Side side) {
  return control_must_progress(p->runs[side]->now.frame->cfg, cut->loop_pair->heads[side], side);
}

static bool must_return(const Product *p, Side side) {
  return p->world->pair->functions[side]->attrs.flags & FN_WILLRETURN;
}

/* Where a loop's latches disagree, either all of them or any one may count. The same reading holds for both sides. */
static bool gains_progress(const Product *p, const ProductCut *cut) {
  const Cfg *before = p->runs[SIDE_SOURCE]->now.frame->cfg, *after = p->runs[SIDE_TARGET]->now.frame->cfg;
  for (Side reading = SIDE_SOURCE; reading < SIDE_COUNT; reading++)
    if (control_must_progress(after, cut->loop_pair->heads[SIDE_TARGET], reading) &&
        !control_must_progress(before, cut->loop_pair->heads[SIDE_SOURCE], reading))
      return true;
  return false;
}

/* LangRef, 'mustprogress'. Any other callee may return without having done anything that can be observed. */
static bool is_progress(const Event *event) {
  const Function *callee = event->inst->call ? event->inst->call->function : NULL;
  return event->kind != EVENT_CALL || (callee && callee->intrinsic && !strcmp(callee->intrinsic, "llvm.sideeffect"));
}

/* The iterations that the loop may go on taking for ever. */
static Term harmless_iterations(const Product *p, const ProductCut *cut) {
  Smt *s = p->smt;
  if (!cut->paired || cut->loop_pair->mod_set.idioms.count) return smt_bool(s, must_progress(p, cut, SIDE_SOURCE));
  if (must_return(p, SIDE_SOURCE) || !must_progress(p, cut, SIDE_TARGET)) return smt_bool(s, true);
  if (must_return(p, SIDE_TARGET))
    return smt_bool(s, must_progress(p, cut, SIDE_SOURCE) && !cut->loop_pair->mod_set.calls);
  /* The count of events would not tell, since an inner loop renumbers them even if it makes none. */
  Term harmless = smt_bool(s, !gains_progress(p, cut));
  Portion iteration = cut->sides[SIDE_TARGET].events;
  const Event *events = p->runs[SIDE_TARGET]->events.items;
  for (uint32_t i = iteration.begin; i < iteration.end; i++)
    if (is_progress(&events[i])) harmless = smt_or(s, harmless, events[i].executed);
  return harmless;
}

typedef struct {
  Product *product;
  const ProductCut *cut;
  Map memo;
  TermVec falls; /* each says that some number is smaller after an iteration */
} Ranker;

static void add_measure(Ranker *r, Term measure) {
  Product *p = r->product;
  Smt *s = p->smt;
  Term meaningful = smt_not(s, candidate_excuse(p, r->cut, measure));
  Term next = candidate_at(p, r->cut, AT_BACK, &r->memo, measure);
  meaningful = smt_and(s, meaningful, candidate_at(p, r->cut, AT_BACK, &r->memo, meaningful));
  const Term falls[] = {smt_ult(s, next, measure), smt_ult(s, measure, next), smt_slt(s, next, measure),
                        smt_slt(s, measure, next)};
  for (uint32_t i = 0; i < COUNT_OF(falls); i++)
    VEC_PUSH(p->arena, &r->falls, smt_and(s, meaningful, falls[i]));
}

static TermVec measures_of(Product *p, const ProductCut *cut) {
  Ranker r = {.product = p, .cut = cut};
  VEC_PUSH(p->arena, &r.falls, smt_bool(p->smt, false));
  VEC_EACH (c, &cut->carried)
    if (c->storage < STORAGE_DEAD && c->lane_count == 1) add_measure(&r, c->bits.now);
  VEC_EACH (pair, &cut->compared) {
    if (term_constancy(p, cut, pair->a) == TRANSIENT || term_constancy(p, cut, pair->b) == TRANSIENT) continue;
    add_measure(&r, smt_sub(p->smt, pair->a, pair->b));
    add_measure(&r, smt_sub(p->smt, pair->b, pair->a));
  }
  return r.falls;
}

/* A number that moves one way in every iteration cannot do so for ever. */
static bool ends(Induction *in, uint32_t index) {
  Smt *s = in->smt;
  const ProductCut *cut = in->product->joined.items[index];
  Term premise =
      smt_and(s, induction_joint_premise(in, index, AT_BACK), smt_not(s, harmless_iterations(in->product, cut)));

  if (smt_is_false(s, premise)) return true;
  TermVec falls = measures_of(in->product, cut);
  VEC_EACH (fall, &falls) {
    if (!*fall) continue;
    Decision decision = induction_ask(in, smt_and(s, premise, smt_not(s, *fall)), in->deadline);
    if (decision.answer != ANSWER_SAT) return decision.answer == ANSWER_UNSAT;
    VEC_EACH (other, &falls)
      if (*other && !induction_holds_in(in, decision.model, *other)) *other = NO_TERM;
  }
  return false;
}

const ProductCut *termination_unproved(Induction *in) {
  for (uint32_t i = 0; i < in->product->joined.count; i++)
    if (!ends(in, i)) return in->product->joined.items[i];
  return NULL;
}

Model *termination_standstill(Induction *in, const ProductCut *cut) {
  Smt *s = in->smt;
  Term still = smt_and(s, induction_premise_of_all(in), cut->sides[SIDE_SOURCE].reached[AT_BACK]);
  VEC_EACH (c, &cut->carried)
    if (c->bits.at[AT_BACK]) still = smt_and(s, still, smt_eq(s, c->bits.now, c->bits.at[AT_BACK]));
  Decision decision = induction_ask(in, still, clock_share(in->deadline, 0.1));
  return decision.answer == ANSWER_SAT ? decision.model : NULL;
}
