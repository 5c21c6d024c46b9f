#include "validator/loops/houdini.h"

#include <math.h>

#include "support/clock.h"
#include "support/hash.h"
#include "support/util.h"
#include "validator/loops/candidates.h"
#include "validator/loops/terms.h"
#include "validator/undef/samples.h"

typedef struct {
  Term variable, value;
} Equation;

typedef struct {
  Smt *smt;
  Arena arena;
  VEC(Equation) list; /* no value mentions a variable that is defined */
  Map map;
} Definer;

bool induction_is_standing(const ProductCut *cut, const CandidateInvariant *candidate) {
  for (const CandidateInvariant *c = candidate;
       candidate->superset && c-- > cut->candidates.items && c->superset == candidate->superset;)
    if (!c->refuted) return false;
  return !candidate->refuted;
}

static Term expand(Definer *d, Term t) { return smt_substitute(d->smt, &d->arena, &d->map, t, VAR_INPUT); }

static void define(Definer *d, Term variable, Term value) {
  if (!variable || !value || expand(d, variable) != variable) return;
  value = expand(d, value);
  if (term_mentions(d->smt, value, variable)) return;
  Map one = {0};
  map_put(&d->arena, &one, variable, value);
  VEC_PUSH(&d->arena, &d->list, (Equation){variable, variable});
  d->map = (Map){0};
  VEC_EACH (known, &d->list) {
    known->value = smt_substitute(d->smt, &d->arena, &one, known->value, VAR_INPUT);
    map_put(&d->arena, &d->map, known->variable, known->value);
  }
}

/* An equality is put in place of its variable, which makes the terms of equal computations one. That is allowed where
 * it holds outright, or fails only while the variable plays no part. */
static void define_variables(Induction *in, const ProductCut *cut) {
  Smt *s = in->smt;
  Definer d = {.smt = s};
  VEC_EACH (c, &cut->candidates) {
    if (!induction_is_standing(cut, c)) continue;
    if (c->superset) {
      define(&d, c->superset->bits.now, c->subset->bits.now);
      define(&d, c->superset->set, c->subset->set);
    } else if (c->variable && smt_is_false(s, expand(&d, smt_and(s, c->excuse, smt_not(s, c->idle))))) {
      define(&d, c->variable, c->value);
    }
  }
  VEC_EACH (known, &d.list)
    known->value = induction_simplify(in, known->value);
  VEC_EACH (known, &d.list)
    map_put(in->arena, &in->definitions, known->variable, known->value);
  arena_free(&d.arena);
}

Term induction_simplify(Induction *in, Term t) {
  t = smt_substitute(in->smt, in->arena, &in->chosen, t, VAR_SOURCE_CHOICE);
  return smt_substitute(in->smt, in->arena, &in->definitions, t, VAR_INPUT);
}

bool induction_holds_in(Induction *in, Model *model, Term t) { return model_holds(model, induction_simplify(in, t)); }

void induction_update(Induction *in) {
  Smt *s = in->smt;
  const ProductCutVec *joined = &in->product->joined;
  in->definitions = (Map){0};
  if (!in->chosen.count && in->choices.count) {
    in->chosen = in->choices;
    in->chosen.entries = arena_copy(in->arena, in->choices.entries, in->choices.capacity * sizeof(MapEntry));
  }
  VEC_EACH (cut, joined)
    define_variables(in, *cut);
  in->assumed = ARENA_ARRAY(in->arena, Term, joined->count + 1);
  in->assumed[0] = in->given;
  for (uint32_t i = 0; i < joined->count; i++) {
    const ProductCut *cut = joined->items[i];
    Term invariant = cut->defined;
    VEC_EACH (c, &cut->candidates)
      if (induction_is_standing(cut, c)) invariant = smt_and(s, invariant, c->holds);
    in->assumed[i + 1] =
        smt_and(s, in->assumed[i], smt_implies(s, cut->sides[SIDE_SOURCE].reached[AT_ENTRY], invariant));
  }
}

Term induction_premise_of_all(const Induction *in) {
  return smt_and(in->smt, in->assumed[in->product->joined.count], smt_not(in->smt, in->product->runs[SIDE_SOURCE]->ub));
}

/* On arrival, nothing that follows from the invariant may be used, and that includes the UB of later iterations. */
Term induction_premise(const Induction *in, uint32_t index, LoopEdge loop_edge) {
  Smt *s = in->smt;
  const ProductCut *cut = in->product->joined.items[index];
  const CutSide *source = &cut->sides[SIDE_SOURCE];
  Term known = in->assumed[loop_edge == AT_BACK ? cut->joined_by_back : index];
  return smt_and(s, smt_and(s, known, smt_not(s, source->ub[loop_edge])), source->reached[loop_edge]);
}

Term induction_joint_premise(const Induction *in, uint32_t index, LoopEdge loop_edge) {
  const ProductCut *cut = in->product->joined.items[index];
  Term premise = induction_premise(in, index, loop_edge);
  return cut->paired ? smt_and(in->smt, premise, cut->sides[SIDE_TARGET].reached[loop_edge]) : premise;
}

static Model *known_model(Induction *in, Term formula) {
  enum { MOST_TRIED = 16 };
  if (smt_kinds(in->smt, formula) & VAR_ANY_SOURCE) return NULL;
  for (uint32_t i = in->models->count; i-- && i + MOST_TRIED >= in->models->count;) {
    Model *model = in->models->items[i];
    if (model_holds(model, formula) && model_holds(model, decider_axioms(in->check->decider, formula))) return model;
  }
  return NULL;
}

Decision induction_ask(Induction *in, Term formula, double deadline) {
  static const double slow = 0.004; /* seconds */
  Smt *s = in->smt;
  Term bad = induction_simplify(in, formula);
  if (map_get(&in->refuted, bad)) return (Decision){.answer = ANSWER_UNSAT};
  Model *known = known_model(in, bad);
  if (known) return (Decision){.answer = ANSWER_SAT, .model = known};
  double start = clock_now();
  ForallProblem problem = {
      .assumed = smt_bool(s, true), .legal = smt_bool(s, true), .bad = samples_instantiate(in->product->world, bad)};
  Decision decision = forall_solve(in->check->decider, &problem, fmin(deadline, in->deadline));
  if (decision.answer == ANSWER_UNSAT) map_put(in->arena, &in->refuted, bad, 1);
  if (decision.answer == ANSWER_SAT && clock_now() - start > slow) VEC_PUSH(in->arena, in->models, decision.model);
  return decision;
}

/* One model cannot refute a set-inclusion invariant, since the source's undef is quantified. */
static bool drop_refuted(Induction *in, ProductCut *cut, LoopEdge loop_edge, Model *model) {
  bool dropped = false;
  VEC_EACH (c, &cut->candidates)
    if (!c->refuted && !c->superset && !induction_holds_in(in, model, c->at[loop_edge])) dropped = c->refuted = true;
  return dropped;
}

/* Where the solver cannot tell of all together, each candidate gets a short query of its own. A set inclusion gets
 * more, since nothing else can stand in for it. */
static bool drop_unproved(Induction *in, ProductCut *cut, LoopEdge loop_edge, Term premise, bool inclusions) {
  bool dropped = false;
  VEC_EACH (c, &cut->candidates) {
    if (!induction_is_standing(cut, c) || inclusions != (c->superset != NULL)) continue;
    Term fails = smt_and(in->smt, premise, smt_not(in->smt, c->at[loop_edge]));
    Decision decision = induction_ask(in, fails, clock_share(in->deadline, inclusions ? 0.3 : 0.03));
    if (decision.answer == ANSWER_UNSAT) continue;
    dropped = c->refuted = true;
    if (decision.answer == ANSWER_SAT) drop_refuted(in, cut, loop_edge, decision.model);
    if (decision.answer == ANSWER_SAT || inclusions) break;
  }
  return dropped;
}

/* Choices of the source's that are still open are taken to be like the target's in the same place. */
static bool is_evident(Induction *in, Term t) {
  Smt *s = in->smt;
  t = induction_simplify(in, t);
  if (!(smt_kinds(s, t) & VAR_ANY_SOURCE)) return smt_is_true(s, t);
  Arena scratch = {0};
  Map guesses = guess_counterparts(s, &scratch, &(ForallProblem){0}, t);
  t = smt_substitute(s, &scratch, &guesses, t, VAR_ANY_SOURCE);
  arena_free(&scratch);
  return smt_is_true(s, t);
}

/* Only what rewriting shows to hold is kept. */
static bool drop_unevident(Induction *in, ProductCut *cut, LoopEdge loop_edge) {
  bool dropped = false;
  VEC_EACH (c, &cut->candidates)
    if (!c->refuted && !is_evident(in, c->at[loop_edge])) dropped = c->refuted = true;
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
    if (!induction_holds_in(in, model, induction_joint_premise(in, index, loop_edge))) {
      model_set(model, variable, was);
    } else if (drop_refuted(in, cut, loop_edge, model)) {
      settle_variables(in, cut, model, &(TermVec){0});
      induction_update(in);
    }
  }
}

static bool drop_by_solving(Induction *in, uint32_t index, LoopEdge loop_edge, Term premise) {
  static const double moment_enough = 0.06; /* seconds */
  Smt *s = in->smt;
  ProductCut *cut = in->product->joined.items[index];
  Term all = smt_bool(s, true);
  VEC_EACH (c, &cut->candidates)
    if (induction_is_standing(cut, c)) all = smt_and(s, all, induction_simplify(in, c->at[loop_edge]));
  uint32_t models = in->models->count;
  /* Each stage takes a share of the time that it is given, and most of these queries need only a moment. */
  Term fails = smt_and(s, premise, smt_not(s, all));
  Decision decision = induction_ask(in, fails, clock_now() + moment_enough);
  if (decision.answer == ANSWER_UNKNOWN) decision = induction_ask(in, fails, clock_share(in->deadline, 0.2));
  if (decision.answer == ANSWER_UNSAT) return false;
  if (decision.answer == ANSWER_UNKNOWN || !drop_refuted(in, cut, loop_edge, decision.model))
    return drop_unproved(in, cut, loop_edge, premise, true) || drop_unproved(in, cut, loop_edge, premise, false);
  if (in->models->count > models && !(smt_kinds(s, induction_simplify(in, premise)) & VAR_ANY_SOURCE)) {
    TermVec variables = {0};
    for (uint32_t i = loop_edge == AT_BACK ? index + 1 : index; i--;)
      settle_variables(in, in->product->joined.items[i], decision.model, &variables);
    induction_update(in);
    explore(in, index, loop_edge, model_copy(decision.model), &variables);
  }
  return true;
}

/* One round on one edge of one cut. True if a candidate was dropped. */
static bool weaken(Induction *in, uint32_t index, LoopEdge loop_edge) {
  ProductCut *cut = in->product->joined.items[index];
  Term premise = induction_joint_premise(in, index, loop_edge);
  if (smt_is_false(in->smt, premise)) return false;
  Map memo = {0};
  VEC_EACH (c, &cut->candidates)
    if (!c->refuted && !c->at[loop_edge]) c->at[loop_edge] = candidate_at(in->product, cut, loop_edge, &memo, c->holds);
  bool dropped = in->by_rewriting ? drop_unevident(in, cut, loop_edge) : drop_by_solving(in, index, loop_edge, premise);
  if (dropped) induction_update(in);
  return dropped;
}

static bool weaken_fully(Induction *in, uint32_t index, LoopEdge loop_edge) {
  bool any = false;
  while (clock_now() < in->deadline && weaken(in, index, loop_edge))
    any = true;
  return any;
}

bool induction_filter_entries(Induction *in) {
  for (uint32_t i = 0; i < in->product->joined.count; i++)
    weaken_fully(in, i, AT_ENTRY);
  return clock_now() < in->deadline;
}

/* It ends only after a pass in which every check was made and nothing was dropped. */
bool induction_settle(Induction *in) {
  for (bool again = true; again && clock_now() < in->deadline;) {
    again = false;
    for (uint32_t i = 0; i < in->product->joined.count; i++)
      for (LoopEdge loop_edge = AT_ENTRY; loop_edge < LOOP_EDGE_COUNT; loop_edge++)
        again |= weaken_fully(in, i, loop_edge);
  }
  return clock_now() < in->deadline;
}
