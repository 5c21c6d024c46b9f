#include "validator/loops/induction.h"

#include <math.h>

#include "support/clock.h"
#include "support/hash.h"
#include "support/util.h"
#include "validator/loops/conjecture.h"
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

bool induction_is_standing(const Cut *cut, const Conjecture *conjecture) {
  for (const Conjecture *c = conjecture;
       conjecture->tied && c-- > cut->conjectures.items && c->tied == conjecture->tied;)
    if (!c->refuted) return false;
  return !conjecture->refuted;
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
static void define_variables(Induction *in, const Cut *cut) {
  Smt *s = in->smt;
  Definer d = {.smt = s};
  VEC_EACH (c, &cut->conjectures) {
    if (!induction_is_standing(cut, c)) continue;
    if (c->tied) {
      define(&d, c->tied->bits.now, c->tie->bits.now);
      define(&d, c->tied->set, c->tie->set);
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
  const CutVec *joined = &in->product->joined;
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
    const Cut *cut = joined->items[i];
    Term invariant = cut->defined;
    VEC_EACH (c, &cut->conjectures)
      if (induction_is_standing(cut, c)) invariant = smt_and(s, invariant, c->holds);
    in->assumed[i + 1] =
        smt_and(s, in->assumed[i], smt_implies(s, cut->sides[SIDE_SOURCE].reached[AT_ENTRY], invariant));
  }
}

Term induction_premise_of_all(const Induction *in) {
  return smt_and(in->smt, in->assumed[in->product->joined.count], smt_not(in->smt, in->product->runs[SIDE_SOURCE]->ub));
}

/* On arrival, nothing that follows from the invariant may be used, and that includes the UB of later turns. */
Term induction_premise(const Induction *in, uint32_t index, Moment moment) {
  Smt *s = in->smt;
  const Cut *cut = in->product->joined.items[index];
  const Course *source = &cut->sides[SIDE_SOURCE];
  Term known = in->assumed[moment == AT_BACK ? cut->joined_by_back : index];
  return smt_and(s, smt_and(s, known, smt_not(s, source->ub[moment])), source->reached[moment]);
}

Term induction_joint_premise(const Induction *in, uint32_t index, Moment moment) {
  const Cut *cut = in->product->joined.items[index];
  Term premise = induction_premise(in, index, moment);
  return cut->paired ? smt_and(in->smt, premise, cut->sides[SIDE_TARGET].reached[moment]) : premise;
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

/* A model says nothing against a tie, which other undefs of the source's may satisfy. */
static bool drop_refuted(Induction *in, Cut *cut, Moment moment, Model *model) {
  bool dropped = false;
  VEC_EACH (c, &cut->conjectures)
    if (!c->refuted && !c->tied && !induction_holds_in(in, model, c->at[moment])) dropped = c->refuted = true;
  return dropped;
}

/* Where the solver cannot tell of all together, each conjecture gets a moment of its own. A tie gets more,
 * since nothing else can stand in for it. */
static bool drop_unproved(Induction *in, Cut *cut, Moment moment, Term premise, bool ties) {
  bool dropped = false;
  VEC_EACH (c, &cut->conjectures) {
    if (!induction_is_standing(cut, c) || ties != (c->tied != NULL)) continue;
    Term fails = smt_and(in->smt, premise, smt_not(in->smt, c->at[moment]));
    Decision decision = induction_ask(in, fails, clock_share(in->deadline, ties ? 0.3 : 0.03));
    if (decision.answer == ANSWER_UNSAT) continue;
    dropped = c->refuted = true;
    if (decision.answer == ANSWER_SAT) drop_refuted(in, cut, moment, decision.model);
    if (decision.answer == ANSWER_SAT || ties) break;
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
static bool drop_unevident(Induction *in, Cut *cut, Moment moment) {
  bool dropped = false;
  VEC_EACH (c, &cut->conjectures)
    if (!c->refuted && !is_evident(in, c->at[moment])) dropped = c->refuted = true;
  return dropped;
}

/* The values of the cut's variables in a model, those that are defined included. */
static void settle_variables(Induction *in, const Cut *cut, Model *model, TermVec *variables) {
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

/* A model that took a solver to find has neighbours that cost only an evaluation, and refute other conjectures. */
static void explore(Induction *in, uint32_t index, Moment moment, Model *model, const TermVec *variables) {
  enum { TRIES_EACH = 6, MOST_TRIES = 200 };
  Cut *cut = in->product->joined.items[index];
  Random random = {variables->count};
  for (uint32_t i = 0; i < min_u32(TRIES_EACH * variables->count, MOST_TRIES); i++) {
    Term variable = variables->items[i % variables->count], was = model_eval(model, variable);
    if (induction_simplify(in, variable) != variable) continue;
    model_set(model, variable, nearby_value(in->smt, &random, was));
    if (!induction_holds_in(in, model, induction_joint_premise(in, index, moment))) {
      model_set(model, variable, was);
    } else if (drop_refuted(in, cut, moment, model)) {
      settle_variables(in, cut, model, &(TermVec){0});
      induction_update(in);
    }
  }
}

static bool drop_by_solving(Induction *in, uint32_t index, Moment moment, Term premise) {
  static const double moment_enough = 0.06; /* seconds */
  Smt *s = in->smt;
  Cut *cut = in->product->joined.items[index];
  Term all = smt_bool(s, true);
  VEC_EACH (c, &cut->conjectures)
    if (induction_is_standing(cut, c)) all = smt_and(s, all, induction_simplify(in, c->at[moment]));
  uint32_t models = in->models->count;
  /* Each stage takes a share of the time that it is given, and most of these queries need only a moment. */
  Term fails = smt_and(s, premise, smt_not(s, all));
  Decision decision = induction_ask(in, fails, clock_now() + moment_enough);
  if (decision.answer == ANSWER_UNKNOWN) decision = induction_ask(in, fails, clock_share(in->deadline, 0.2));
  if (decision.answer == ANSWER_UNSAT) return false;
  if (decision.answer == ANSWER_UNKNOWN || !drop_refuted(in, cut, moment, decision.model))
    return drop_unproved(in, cut, moment, premise, true) || drop_unproved(in, cut, moment, premise, false);
  if (in->models->count > models && !(smt_kinds(s, induction_simplify(in, premise)) & VAR_ANY_SOURCE)) {
    TermVec variables = {0};
    for (uint32_t i = moment == AT_BACK ? index + 1 : index; i--;)
      settle_variables(in, in->product->joined.items[i], decision.model, &variables);
    induction_update(in);
    explore(in, index, moment, model_copy(decision.model), &variables);
  }
  return true;
}

/* One round at one moment of one cut. True if a conjecture was dropped. */
static bool weaken(Induction *in, uint32_t index, Moment moment) {
  Cut *cut = in->product->joined.items[index];
  Term premise = induction_joint_premise(in, index, moment);
  if (smt_is_false(in->smt, premise)) return false;
  Map memo = {0};
  VEC_EACH (c, &cut->conjectures)
    if (!c->refuted && !c->at[moment]) c->at[moment] = conjecture_at(in->product, cut, moment, &memo, c->holds);
  bool dropped = in->by_rewriting ? drop_unevident(in, cut, moment) : drop_by_solving(in, index, moment, premise);
  if (dropped) induction_update(in);
  return dropped;
}

static bool weaken_fully(Induction *in, uint32_t index, Moment moment) {
  bool any = false;
  while (clock_now() < in->deadline && weaken(in, index, moment))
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
      for (Moment moment = AT_ENTRY; moment < MOMENT_COUNT; moment++)
        again |= weaken_fully(in, i, moment);
  }
  return clock_now() < in->deadline;
}
