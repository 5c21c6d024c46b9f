#include "validator/invariants/houdini.h"

#include "support/clock.h"
#include "support/hash.h"
#include "support/util.h"
#include "validator/induction/invariant.h"

bool houdini_holds_in(Induction *in, Model *model, Term t) { return model_holds(model, induction_simplify(in, t)); }

static Model *known_model(Houdini *h, Term formula) {
  Induction *in = h->induction;
  enum { MOST_TRIED = 16 };
  if (smt_kinds(in->smt, formula) & VAR_ANY_SOURCE) return NULL;
  for (uint32_t i = h->models->count; i-- && i + MOST_TRIED >= h->models->count;) {
    Model *model = h->models->items[i];
    if (model_holds(model, formula) && model_holds(model, decider_axioms(in->check->decider, formula))) return model;
  }
  return NULL;
}

Decision houdini_ask(Houdini *h, Term formula, double deadline) {
  static const double slow = 0.004; /* seconds */
  Induction *in = h->induction;
  Term bad = induction_simplify(in, formula);
  Model *known = map_get(&in->refuted, bad) ? NULL : known_model(h, bad);
  if (known) return (Decision){.answer = ANSWER_SAT, .model = known};
  double start = clock_now();
  Decision decision = induction_ask(in, formula, deadline);
  if (decision.answer == ANSWER_SAT && clock_now() - start > slow) VEC_PUSH(in->arena, h->models, decision.model);
  return decision;
}

/* One model cannot refute a set-inclusion invariant, since the source's undef is quantified. */
static bool drop_refuted(Induction *in, ProductCut *cut, LoopEdge loop_edge, Model *model) {
  bool dropped = false;
  VEC_EACH (c, &cut->invariants)
    if (!c->refuted && !c->superset && !houdini_holds_in(in, model, c->at[loop_edge])) dropped = c->refuted = true;
  return dropped;
}

/* Where the solver cannot tell of all together, each candidate gets a short query of its own. A set inclusion gets
 * more, since nothing else can stand in for it. */
static bool drop_unproved(Houdini *h, ProductCut *cut, LoopEdge loop_edge, Term premise, bool inclusions) {
  Induction *in = h->induction;
  bool dropped = false;
  VEC_EACH (c, &cut->invariants) {
    if (!invariant_is_standing(cut, c) || inclusions != (c->superset != NULL)) continue;
    Term fails = smt_and(in->smt, premise, smt_not(in->smt, c->at[loop_edge]));
    Decision decision = houdini_ask(h, fails, clock_share(in->deadline, inclusions ? 0.3 : 0.03));
    if (decision.answer == ANSWER_UNSAT) continue;
    dropped = c->refuted = true;
    if (decision.answer == ANSWER_SAT) drop_refuted(in, cut, loop_edge, decision.model);
    if (decision.answer == ANSWER_SAT || inclusions) break;
  }
  return dropped;
}

/* Only what rewriting shows to hold is kept. */
static bool drop_unevident(Induction *in, ProductCut *cut, LoopEdge loop_edge) {
  bool dropped = false;
  VEC_EACH (c, &cut->invariants)
    if (!c->refuted && !induction_is_evident(in, c->at[loop_edge])) dropped = c->refuted = true;
  return dropped;
}

/* The values of the cut's variables in a model, those that are defined included. */
static void settle_variables(Induction *in, const ProductCut *cut, Model *model, TermVec *variables) {
  VEC_EACH (c, &cut->carried)
    for (uint32_t k = 0; k < PART_COUNT; k++) {
      Term variable = carried_part(c, k)->now;
      if (!variable) continue;
      model_set(model, variable, model_eval(model, induction_simplify(in, variable)));
      VEC_PUSH(in->arena, variables, variable);
    }
}

static Term nearby_value(Smt *s, Random *random, Term value) {
  uint32_t width = smt_width(s, value);
  switch (random_below(random, 6)) {
  case 0: return smt_add(s, value, smt_const(s, width, 1 + random_below(random, 4)));
  case 1: return smt_sub(s, value, smt_const(s, width, 1 + random_below(random, 4)));
  case 2: return smt_int_max(s, width);
  case 3: return smt_not(s, value);
  default:
    return smt_xor(s, value, smt_shl(s, smt_const(s, width, 1), smt_const(s, width, random_below(random, width))));
  }
}

/* A model that took a solver to find has neighbours that cost only an evaluation, and refute other candidates. */
static void explore(Induction *in, uint32_t index, LoopEdge loop_edge, Model *model, const TermVec *variables) {
  enum { TRIES_EACH = 6, MOST_TRIES = 200 };
  ProductCut *cut = in->product->joined.items[index];
  Random random = {variables->count};
  for (uint32_t i = 0; i < min_u32(TRIES_EACH * variables->count, MOST_TRIES); i++) {
    Term variable = variables->items[i % variables->count], was = model_eval(model, variable);
    if (induction_simplify(in, variable) != variable) continue;
    model_set(model, variable, nearby_value(in->smt, &random, was));
    if (!houdini_holds_in(in, model, induction_joint_premise(in, index, loop_edge))) {
      model_set(model, variable, was);
    } else if (drop_refuted(in, cut, loop_edge, model)) {
      settle_variables(in, cut, model, &(TermVec){0});
      induction_update(in);
    }
  }
}

static bool drop_by_solving(Houdini *h, uint32_t index, LoopEdge loop_edge, Term premise) {
  Induction *in = h->induction;
  static const double moment_enough = 0.06; /* seconds */
  Smt *s = in->smt;
  ProductCut *cut = in->product->joined.items[index];
  uint32_t models = h->models->count;
  /* Each stage takes a share of the time that it is given, and most of these queries need only a moment. */
  Term fails = induction_invariant_fails(in, index, loop_edge);
  Decision decision = houdini_ask(h, fails, clock_now() + moment_enough);
  if (decision.answer == ANSWER_UNKNOWN) decision = houdini_ask(h, fails, clock_share(in->deadline, 0.2));
  if (decision.answer == ANSWER_UNSAT) return false;
  if (decision.answer == ANSWER_UNKNOWN || !drop_refuted(in, cut, loop_edge, decision.model))
    return drop_unproved(h, cut, loop_edge, premise, true) || drop_unproved(h, cut, loop_edge, premise, false);
  if (h->models->count > models && !(smt_kinds(s, induction_simplify(in, premise)) & VAR_ANY_SOURCE)) {
    TermVec variables = {0};
    for (uint32_t i = loop_edge == AT_BACK ? index + 1 : index; i--;)
      settle_variables(in, in->product->joined.items[i], decision.model, &variables);
    induction_update(in);
    explore(in, index, loop_edge, model_copy(decision.model), &variables);
  }
  return true;
}

/* One round on one edge of one cut. True if a candidate was dropped. */
static bool weaken(Houdini *h, uint32_t index, LoopEdge loop_edge) {
  Induction *in = h->induction;
  ProductCut *cut = in->product->joined.items[index];
  Term premise = induction_joint_premise(in, index, loop_edge);
  if (smt_is_false(in->smt, premise)) return false;
  invariants_instantiate(in->product, cut, loop_edge);
  bool dropped = h->by_rewriting ? drop_unevident(in, cut, loop_edge) : drop_by_solving(h, index, loop_edge, premise);
  if (dropped) induction_update(in);
  return dropped;
}

static bool weaken_fully(Houdini *h, uint32_t index, LoopEdge loop_edge) {
  Induction *in = h->induction;
  bool any = false;
  while (clock_now() < in->deadline && weaken(h, index, loop_edge))
    any = true;
  return any;
}

bool houdini_filter_entries(Houdini *h) {
  Induction *in = h->induction;
  for (uint32_t i = 0; i < in->product->joined.count; i++)
    weaken_fully(h, i, AT_ENTRY);
  return clock_now() < in->deadline;
}

/* It ends only after a pass in which every check was made and nothing was dropped. */
bool houdini_settle(Houdini *h) {
  Induction *in = h->induction;
  for (bool again = true; again && clock_now() < in->deadline;) {
    again = false;
    for (uint32_t i = 0; i < in->product->joined.count; i++)
      for (LoopEdge loop_edge = AT_ENTRY; loop_edge < LOOP_EDGE_COUNT; loop_edge++)
        again |= weaken_fully(h, i, loop_edge);
  }
  return clock_now() < in->deadline;
}
