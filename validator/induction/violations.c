/* All that can go wrong in a product: the two sides fall out of step, or an ordinary obligation fails. */
#include "validator/induction/proof.h"

static void add_violation(Induction *in, LoopViolation violation) {
  if (!smt_is_false(in->smt, violation.when)) VEC_PUSH(in->arena, &in->violations, violation);
}

static void add_violations_of_cut(Induction *in, uint32_t index) {
  Smt *s = in->smt;
  const ProductCut *cut = in->product->joined.items[index];
  const CutSide *source = &cut->sides[SIDE_SOURCE], *target = &cut->sides[SIDE_TARGET];
  Term back = source->reached[AT_BACK];
  if (cut->paired) {
    Term astray = smt_or(s, smt_not(s, target->reached[AT_ENTRY]), smt_ne(s, source->previous, target->previous));
    add_violation(in,
                  (LoopViolation){astray, "the source enters the loop without the target", cut->loop_pair, index + 1});
    add_violation(in, (LoopViolation){smt_and(s, in->summarised, smt_ne(s, back, target->reached[AT_BACK])),
                                      "one side leaves the loop before the other", cut->loop_pair, 0});
  }
  VEC_EACH (violation, &cut->violations[AT_ENTRY])
    add_violation(in, (LoopViolation){violation->when, violation->why, cut->loop_pair, index + 1});
  VEC_EACH (violation, &cut->violations[AT_BACK])
    add_violation(in, (LoopViolation){smt_and(s, back, violation->when), violation->why, cut->loop_pair, 0});
}

/* A memset before a loop may be UB for a reason that the source meets only in a late iteration. Such a loop has to end,
 * so that can wait until it does. */
static Term ub_can_wait(const Product *p) {
  Term waits = smt_bool(p->smt, false);
  VEC_EACH (cut, &p->joined) {
    const CutSide *sides = (*cut)->sides;
    if ((*cut)->paired && (*cut)->loop_pair->mod_set.idioms.count)
      waits =
          smt_or(p->smt, waits, smt_and(p->smt, sides[SIDE_SOURCE].reached[AT_BACK], sides[SIDE_TARGET].ub[AT_ENTRY]));
  }
  return waits;
}

/* Likewise the source has written all of that memset's bytes only once the loop has ended. */
static Term is_filling(const Product *p) {
  Term filling = smt_bool(p->smt, false);
  VEC_EACH (cut, &p->joined)
    if ((*cut)->paired && (*cut)->loop_pair->mod_set.idioms.count)
      filling = smt_or(p->smt, filling, (*cut)->sides[SIDE_SOURCE].reached[AT_BACK]);
  return filling;
}

/* And only then has it made all that the memset claims. What the loop's own accesses claim cannot wait. */
static bool is_outside_idioms(const Product *p, const ScopeSite *site) {
  if (!site->inst || site->frame->caller) return false;
  VEC_EACH (cut, &p->joined)
    if ((*cut)->paired && (*cut)->loop_pair->mod_set.idioms.count &&
        cfg_in_loop(site->frame->cfg, site->inst->parent->index, (*cut)->loop_pair->heads[SIDE_TARGET]))
      return false;
  return true;
}

void induction_list_violations(Induction *in, const Obligations *o, Term legal) {
  Smt *s = in->smt;
  const Product *p = in->product;
  in->summarised = smt_bool(s, true);
  VEC_EACH (cut, &p->joined)
    if (!(*cut)->paired)
      in->summarised = smt_and(s, in->summarised, smt_not(s, (*cut)->sides[SIDE_SOURCE].reached[AT_BACK]));
  VEC_EACH (path, &p->unwinding_assertions)
    add_violation(in,
                  (LoopViolation){path->when, "the source takes more iterations than the target", path->loop_pair, 0});
  for (uint32_t i = 0; i < p->joined.count; i++)
    add_violations_of_cut(in, i);
  VEC_EACH (cut, &p->cuts) {
    Term alone = smt_and(s, (*cut)->sides[SIDE_TARGET].reached[AT_ENTRY],
                         smt_not(s, (*cut)->sides[SIDE_SOURCE].reached[AT_ENTRY]));
    add_violation(in, (LoopViolation){smt_and(s, in->summarised, alone),
                                      "the target enters the loop without the source", (*cut)->loop_pair, 0});
  }
  Term judged = smt_and(s, in->summarised, smt_not(s, ub_can_wait(p)));
  Term filled = smt_and(s, in->summarised, smt_not(s, is_filling(p)));
  VEC_EACH (violation, &o->violations) {
    bool is_about_store = violation->kind == VIOLATION_THREAD || violation->kind == VIOLATION_TRANSIENT;
    Term counts = violation->kind == VIOLATION_UB ? judged : is_about_store ? filled : in->summarised;
    if (violation->kind == VIOLATION_CLAIM && is_outside_idioms(p, &violation->site)) counts = filled;
    add_violation(in, (LoopViolation){smt_and(s, counts, violation->when), violation->reason, NULL, 0});
  }
  VEC_EACH (violation, &p->violations)
    add_violation(in, (LoopViolation){violation->when, violation->why, NULL, 0});
  add_violation(in, (LoopViolation){smt_not(s, legal), "the source's locals cannot be placed", NULL, 0});
}

Term induction_any_violation(const Induction *in, uint32_t entry) {
  Smt *s = in->smt;
  Term any = smt_bool(s, false);
  VEC_EACH (violation, &in->violations)
    if (violation->entry == entry) any = smt_or(s, any, violation->when);
  return smt_and(s, any, entry ? induction_premise(in, entry - 1, AT_ENTRY) : induction_premise_of_all(in));
}
