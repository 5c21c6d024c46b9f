#include "validator/loops/induction.h"

#include <math.h>

#include "smt/forall.h"
#include "support/clock.h"
#include "validator/loops/conjecture.h"
#include "validator/loops/terms.h"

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
  Term known = moment == AT_BACK ? induction_premise_of_all(in)
                                 : smt_and(s, in->assumed[index], smt_not(s, cut->sides[SIDE_SOURCE].ub_before));
  return smt_and(s, known, cut->sides[SIDE_SOURCE].reached[moment]);
}

Decision induction_ask(Induction *in, Term formula, double deadline) {
  Smt *s = in->smt;
  ForallProblem problem = {
      .assumed = smt_bool(s, true), .legal = smt_bool(s, true), .bad = induction_simplify(in, formula)};
  if (map_get(&in->refuted, problem.bad)) return (Decision){.answer = ANSWER_UNSAT};
  Decision decision = forall_solve(in->check->decider, &problem, fmin(deadline, in->deadline));
  if (decision.answer == ANSWER_UNSAT) map_put(in->arena, &in->refuted, problem.bad, 1);
  return decision;
}

static double share_of_time(const Induction *in, double share) {
  double now = clock_now();
  return now + (in->deadline - now) * share;
}

/* A model says nothing against a tie, which other undefs of the source's may satisfy. */
static bool drop_refuted(Induction *in, Cut *cut, Moment moment, Model *model) {
  bool dropped = false;
  for (Conjecture *c = cut->conjectures.items + cut->conjectures.count; c-- > cut->conjectures.items;)
    if (induction_is_standing(cut, c) && !c->tied && !induction_holds_in(in, model, c->at[moment]))
      dropped = c->refuted = true;
  return dropped;
}

/* Where the solver cannot tell of all together, each conjecture gets a moment of its own. */
static bool drop_unproved(Induction *in, Cut *cut, Moment moment, Term premise, bool ties) {
  VEC_EACH (c, &cut->conjectures) {
    if (!induction_is_standing(cut, c) || ties != (c->tied != NULL)) continue;
    Decision decision =
        induction_ask(in, smt_and(in->smt, premise, smt_not(in->smt, c->at[moment])), share_of_time(in, 0.1));
    if (decision.answer == ANSWER_UNSAT) continue;
    if (decision.answer == ANSWER_SAT) drop_refuted(in, cut, moment, decision.model);
    return c->refuted = true;
  }
  return false;
}

/* One round at one moment of one cut. True if a conjecture was dropped. */
static bool weaken(Induction *in, uint32_t index, Moment moment) {
  Smt *s = in->smt;
  Cut *cut = in->product->joined.items[index];
  Term premise = induction_premise(in, index, moment), all = smt_bool(s, true);
  if (cut->paired) premise = smt_and(s, premise, cut->sides[SIDE_TARGET].reached[moment]);
  if (smt_is_false(s, premise)) return false;
  Map memo = {0};
  VEC_EACH (c, &cut->conjectures) {
    if (!induction_is_standing(cut, c)) continue;
    if (!c->at[moment]) c->at[moment] = conjecture_at(in->product, cut, moment, &memo, c->holds);
    all = smt_and(s, all, induction_simplify(in, c->at[moment]));
  }
  Decision decision = induction_ask(in, smt_and(s, premise, smt_not(s, all)), share_of_time(in, 0.3));
  if (decision.answer == ANSWER_UNSAT) return false;
  bool dropped = (decision.answer == ANSWER_SAT && drop_refuted(in, cut, moment, decision.model)) ||
                 drop_unproved(in, cut, moment, premise, true) || drop_unproved(in, cut, moment, premise, false);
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
