/* Loops that keep step go on for ever together. A loop has to be shown to end only where the source alone has it or
 * writes in it, or where going on is UB in the target alone. */
#include <string.h>

#include "ir/sem/control.h"
#include "validator/induction/proof.h"
#include "validator/induction/terms.h"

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

/* A number that moves one way in every iteration cannot do so for ever. */
Term termination_progress(Product *p, const ProductCut *cut, LoopRanking ranking) {
  Smt *s = p->smt;
  if (!ranking.measure) return smt_bool(s, false);
  Map memo = {0};
  Term meaningful = smt_not(s, term_excuse(p, cut, ranking.measure));
  meaningful = smt_and(s, meaningful, term_at_edge(p, cut, AT_BACK, &memo, meaningful));
  Term next = term_at_edge(p, cut, AT_BACK, &memo, ranking.measure);
  Term low = ranking.grows ? ranking.measure : next, high = ranking.grows ? next : ranking.measure;
  return smt_and(s, meaningful, ranking.is_signed ? smt_slt(s, low, high) : smt_ult(s, low, high));
}

Term termination_fails(Induction *in, uint32_t index, LoopRanking ranking) {
  Smt *s = in->smt;
  const ProductCut *cut = in->product->joined.items[index];
  Term must_end =
      smt_and(s, induction_joint_premise(in, index, AT_BACK), smt_not(s, harmless_iterations(in->product, cut)));
  return smt_and(s, must_end, smt_not(s, termination_progress(in->product, cut, ranking)));
}
