/* For each guess at how the loops keep step: build the product, find its invariants, and look for a violation. */
#include "validator/invariants/search.h"

#include "support/clock.h"
#include "validator/invariants/pairing.h"
#include "validator/invariants/places.h"

enum { MOST_PLANS = 16, MOST_PRODUCTS_OF_A_PLAN = 16 };

/* The search within one plan. */
typedef struct {
  Houdini houdini;

  /* Why it failed. */
  const char *why;
  LoopPairVec suspects;
  Model *lead;
} PlanSearch;

static void suspect(PlanSearch *search, LoopPair *loop_pair) {
  VEC_EACH (known, &search->suspects)
    if (*known == loop_pair) return;
  if (loop_pair) VEC_PUSH(search->houdini.induction->arena, &search->suspects, loop_pair);
}

static bool fail(PlanSearch *search, const char *why, LoopPair *loop_pair) {
  search->why = why;
  search->suspects.count = 0;
  suspect(search, loop_pair);
  return false;
}

/* The loops that the model went through are suspect, the latest most; then those that it might have entered. */
static bool blame(PlanSearch *search, uint32_t entry, Model *model) {
  Induction *in = search->houdini.induction;
  const Product *p = in->product;
  fail(search, "a violation remains", NULL);
  search->lead = model;
  VEC_EACH (violation, &in->violations)
    if (violation->entry == entry && houdini_holds_in(in, model, violation->when)) {
      fail(search, violation->why, violation->loop_pair);
      break;
    }
  for (uint32_t i = entry ? entry : p->joined.count; i--;)
    if (houdini_holds_in(in, model, p->joined.items[i]->sides[SIDE_SOURCE].reached[AT_ENTRY]))
      suspect(search, p->joined.items[i]->loop_pair);
  if (search->suspects.count) return false;
  VEC_EACH (loop_pair, &p->plan->pairs)
    suspect(search, *loop_pair);
  VEC_EACH (cut, &p->cuts)
    suspect(search, (*cut)->loop_pair);
  VEC_EACH (path, &p->unwinding_assertions)
    suspect(search, path->loop_pair);
  return false;
}

/* `briefly` asks only whether a violation is easy to find. */
static bool has_no_violation(PlanSearch *search, bool briefly, double deadline) {
  Induction *in = search->houdini.induction;
  for (uint32_t i = 0, count = in->product->joined.count + 1; i < count; i++) {
    uint32_t entry = (i + 1) % count;
    Term formula = induction_any_violation(in, entry);
    Decision decision = houdini_ask(&search->houdini, formula, deadline);
    if (decision.answer == ANSWER_SAT) return blame(search, entry, decision.model);
    if (decision.answer == ANSWER_UNKNOWN) return briefly || fail(search, decision.why, NULL);
  }
  return true;
}

/* Everything that a query may hold. */
static Term all_questions(PlanSearch *search) {
  Induction *in = search->houdini.induction;
  Smt *s = in->smt;
  TermVec terms = {0};
  for (uint32_t entry = 0; entry <= in->product->joined.count; entry++)
    VEC_PUSH(in->arena, &terms, induction_any_violation(in, entry));
  VEC_EACH (cut, &in->product->joined)
    VEC_EACH (c, &(*cut)->invariants)
      for (LoopEdge loop_edge = AT_ENTRY; loop_edge < LOOP_EDGE_COUNT; loop_edge++)
        if (!c->refuted && c->at[loop_edge]) VEC_PUSH(in->arena, &terms, smt_not(s, c->at[loop_edge]));
  Term any = smt_bool(s, false);
  VEC_EACH (t, &terms)
    any = smt_or(s, any, induction_simplify(in, *t));
  return any;
}

/* Makes the source's choices that are still open, each like the target's choice in the same place. False if there were
 * none. */
static bool make_choices(PlanSearch *search) {
  Induction *in = search->houdini.induction;
  TermVec open = induction_open_choices(in);
  if (!open.count) return false;
  Map guesses = guess_counterparts(in->smt, in->arena, &(ForallProblem){0}, all_questions(search));
  VEC_EACH (choice, &open)
    induction_choose(in, *choice, (Term)map_get(&guesses, *choice));
  induction_update(in);
  return true;
}

/* ---- One plan ---- */

static void guess_invariants(PlanSearch *search, Depth depth) {
  Induction *in = search->houdini.induction;
  in->choices = in->chosen = (Map){0};
  for (uint32_t i = 0; i < in->placement.guess_count; i++)
    induction_choose(in, in->placement.guesses[i].choice, in->placement.guesses[i].guess);
  VEC_EACH (cut, &in->product->joined)
    candidates_guess(in->product, *cut, depth);
  search->houdini.by_rewriting = depth == DEPTH_REWRITING;
  induction_update(in);
}

static bool prove_at(PlanSearch *search, double share) {
  Induction *in = search->houdini.induction;
  if (!houdini_settle(&search->houdini) || (make_choices(search) && !houdini_settle(&search->houdini)))
    return fail(search, OUT_OF_TIME, NULL);
  if (!has_no_violation(search, false, clock_share(in->deadline, share))) return false;
  const ProductCut *endless = rankings_guess(&search->houdini);
  if (endless) search->lead = rankings_standstill(&search->houdini, endless);
  return !endless || fail(search, "it is not known to end", endless->loop_pair);
}

/* What holds on arrival describes the first iteration, which is enough to show most wrong plans up. */
static bool is_plausible(PlanSearch *search) {
  Induction *in = search->houdini.induction;
  if (!houdini_filter_entries(&search->houdini)) return fail(search, OUT_OF_TIME, NULL);
  return has_no_violation(search, true, clock_share(in->deadline, 0.03));
}

static bool prove_plan(LoopProver *prover, PlanSearch *search) {
  static const double shares[] = {[DEPTH_REWRITING] = 0.25, [DEPTH_EQUALITIES] = 0.15, [DEPTH_ARITHMETIC] = 1};
  for (Depth depth = prover->depth; depth <= DEPTH_ARITHMETIC; depth++) {
    guess_invariants(search, depth);
    if (depth == DEPTH_EQUALITIES && !is_plausible(search)) return false;
    if (!prove_at(search, shares[depth])) continue;
    prover->depth = depth;
    prover->has_proved = true;
    return true;
  }
  return false;
}

/* Tries the next alignment of the most suspect loop first. */
static bool next_plan(World *world, const LoopPairVec *suspects) {
  VEC_EACH (loop_pair, suspects)
    if (pairing_advance(world, *loop_pair)) return true;
  return false;
}

LoopProver *loop_prover_new(Check *c) {
  LoopProver *prover = ARENA_NEW(c->arena, LoopProver);
  prover->plan = pairing_guess(c->world);
  return prover;
}

/* Each product may show more of how the loops use memory, and of their strides. */
static Product *settle_plan(InductionGoal *goal, const LoopPlan *plan) {
  for (uint32_t products = 1;; products++) {
    Product *p = product_build(goal, plan);
    if (p->refusal) return p;
    places_guess(p);
    if (!p->reshaped) pairing_measure(p);
    if (!p->reshaped) places_watch(p);
    if (!p->reshaped || products == MOST_PRODUCTS_OF_A_PLAN) return p;
  }
}

static const char *explain_failure(const Product *p, const PlanSearch *search) {
  if (!search->suspects.count) return arena_printf(p->arena, "no invariant was found: %s", search->why);
  return arena_printf(p->arena, "no invariant was found for %s: %s", explain_loop(p, search->suspects.items[0]),
                      search->why);
}

Induction *loop_prover_search(LoopProver *prover, InductionGoal *goal) {
  const Check *c = goal->check;
  prover->explanation = NULL;
  for (uint32_t plans = 0; plans < (prover->has_proved ? 1 : MOST_PLANS); plans++) {
    Product *p = settle_plan(goal, &prover->plan);
    uint32_t start = proof_log_position(c->smt);
    Induction *in = induction_new(goal, p);
    PlanSearch search = {.houdini = {.induction = in, .models = &prover->models}, .why = p->refusal};
    if (in && prove_plan(prover, &search)) {
      prover->explanation = c->options->explain ? explain_invariants(in) : NULL;
      return in;
    }
    proof_log_drop_queries(c->smt, start, proof_log_position(c->smt));
    if (!plans) prover->lead = search.lead;
    if (!plans && c->options->explain) prover->explanation = explain_failure(p, &search);
    if (clock_now() > goal->limits.deadline || !next_plan(c->world, &search.suspects)) break;
  }
  return NULL;
}
