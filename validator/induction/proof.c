#include "validator/induction/proof.h"

#include "ir/sem/float/float.h"
#include "smt/forall/instance.h"
#include "validator/induction/invariant.h"
#include "validator/induction/terms.h"
#include "validator/obligations/placement.h"

Induction *induction_new(const InductionGoal *goal, Product *p) {
  Run *source = p->runs[SIDE_SOURCE], *target = p->runs[SIDE_TARGET];
  if (p->reshaped) product_refuse(p, "what the loops change does not settle");
  if (p->refusal) return NULL;
  p->end_term = smt_term_count(p->smt);
  aliasing_across_iterations(p);
  Obligations obligations = obligations_between(source, target);
  ForallProblem placement = placement_problem(source, target);
  if (run_failed(source) || run_failed(target)) product_refuse(p, "the formula is too large");
  if (sem_float_approximation(source, target)) product_refuse(p, sem_float_approximation(source, target));
  if (p->refusal) return NULL;

  Induction *in = ARENA_NEW(p->arena, Induction);
  *in = (Induction){.check = goal->check,
                    .product = p,
                    .smt = p->smt,
                    .arena = p->arena,
                    .deadline = goal->limits.deadline,
                    .placement = placement};
  induction_list_violations(in, &obligations, placement.legal);
  in->given = smt_and(p->smt, goal->given, placement.assumed);
  in->last_term = smt_term_count(p->smt);
  return in;
}

/* ---- The source's choices ---- */

static bool is_known_in_time(const Product *p, Term choice, Term guess) {
  if (smt_kinds(p->smt, guess) & (VAR_ANY_SOURCE | VAR_OBSERVER)) return false;
  VEC_EACH (cut, &p->joined)
    if (choice < (*cut)->sides[SIDE_SOURCE].first_term && term_constancy(p, *cut, guess) != STEADY) return false;
  return true;
}

void induction_choose(Induction *in, Term choice, Term guess) {
  if (map_get(&in->choices, choice)) return;
  bool allowed = guess && is_known_in_time(in->product, choice, guess);
  map_put(in->arena, &in->choices, choice, allowed ? guess : smt_zero(in->smt, smt_width(in->smt, choice)));
  in->chosen = (Map){0};
}

TermVec induction_open_choices(const Induction *in) {
  TermVec open = {0};
  for (Term t = in->product->first_term; t < in->last_term; t++)
    if (smt_op(in->smt, t) == OP_VAR && smt_kinds(in->smt, t) == VAR_SOURCE_CHOICE && !map_get(&in->choices, t) &&
        !map_get(&in->product->world->inputs->samples, t))
      VEC_PUSH(in->arena, &open, t);
  return open;
}

/* ---- The check ---- */

Term induction_invariant_fails(Induction *in, uint32_t index, LoopEdge loop_edge) {
  Smt *s = in->smt;
  const ProductCut *cut = in->product->joined.items[index];
  Term all = smt_bool(s, true);
  VEC_EACH (c, &cut->invariants)
    if (invariant_is_standing(cut, c)) all = smt_and(s, all, induction_simplify(in, c->at[loop_edge]));
  return smt_and(s, induction_joint_premise(in, index, loop_edge), smt_not(s, all));
}

static bool is_impossible(Induction *in, Term formula) {
  return smt_is_false(in->smt, formula) || induction_ask(in, formula, in->deadline).answer == ANSWER_UNSAT;
}

static bool is_known_to_hold(Induction *in, uint32_t index, LoopEdge loop_edge) {
  return map_get(&in->refuted, induction_simplify(in, induction_invariant_fails(in, index, loop_edge)));
}

/* The search has shown the parts by rewriting, by one query for all, or by one for each. The cheapest comes first,
 * since each term that is built here is one more for a solver to confirm. */
static bool invariant_holds(Induction *in, uint32_t index, LoopEdge loop_edge) {
  Smt *s = in->smt;
  ProductCut *cut = in->product->joined.items[index];
  Term premise = induction_joint_premise(in, index, loop_edge);
  if (smt_is_false(s, premise)) return true;
  invariants_instantiate(in->product, cut, loop_edge);
  bool is_evident = true;
  VEC_EACH (c, &cut->invariants)
    if (is_evident && invariant_is_standing(cut, c)) is_evident = induction_is_evident(in, c->at[loop_edge]);
  if (is_evident || is_known_to_hold(in, index, loop_edge)) return true;
  VEC_EACH (c, &cut->invariants) {
    if (!invariant_is_standing(cut, c) || induction_is_evident(in, c->at[loop_edge])) continue;
    if (!is_impossible(in, smt_and(s, premise, smt_not(s, c->at[loop_edge])))) return false;
  }
  return true;
}

static bool is_well_formed(Product *p, const ProductCut *cut) {
  VEC_EACH (c, &cut->invariants)
    if (invariant_is_standing(cut, c) && !invariant_is_about_state(p, cut, c->holds)) return false;
  return !cut->ranking.measure || invariant_is_about_state(p, cut, cut->ranking.measure);
}

static bool cut_holds(Induction *in, uint32_t index) {
  const ProductCut *cut = in->product->joined.items[index];
  if (!is_well_formed(in->product, cut)) return false;
  if (!invariant_holds(in, index, AT_ENTRY)) return false;
  if (!invariant_holds(in, index, AT_BACK)) return false;
  Term may_not_end = termination_fails(in, index, cut->ranking);
  return is_impossible(in, may_not_end);
}

bool induction_check(Induction *in) {
  const Product *p = in->product;
  if (p->refusal || p->reshaped || induction_open_choices(in).count) return false;
  induction_update(in);
  for (uint32_t i = 0; i < p->joined.count; i++)
    if (!cut_holds(in, i)) return false;
  for (uint32_t entry = 0; entry <= p->joined.count; entry++)
    if (!is_impossible(in, induction_any_violation(in, entry))) return false;
  return true;
}
