/* What a query may assume: the invariants of the cuts that come before it. */
#include <math.h>

#include "smt/forall/instance.h"
#include "validator/induction/invariant.h"
#include "validator/induction/proof.h"
#include "validator/induction/terms.h"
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
  VEC_EACH (c, &cut->invariants) {
    if (!invariant_is_standing(cut, c)) continue;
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
    VEC_EACH (c, &cut->invariants)
      if (invariant_is_standing(cut, c)) invariant = smt_and(s, invariant, c->holds);
    in->assumed[i + 1] =
        smt_and(s, in->assumed[i], smt_implies(s, cut->sides[SIDE_SOURCE].reached[AT_ENTRY], invariant));
  }
}

/* The source's UB excuses nothing where its locals have impossible places, since those may be what caused it. */
static Term is_defined(const Induction *in, Term ub) {
  return smt_not(in->smt, smt_and(in->smt, ub, in->placement.legal));
}

Term induction_premise_of_all(const Induction *in) {
  return smt_and(in->smt, in->assumed[in->product->joined.count], is_defined(in, in->product->runs[SIDE_SOURCE]->ub));
}

/* On arrival, nothing that follows from the invariant may be used, and that includes the UB of later iterations. */
Term induction_premise(const Induction *in, uint32_t index, LoopEdge loop_edge) {
  Smt *s = in->smt;
  const ProductCut *cut = in->product->joined.items[index];
  const CutSide *source = &cut->sides[SIDE_SOURCE];
  Term known = in->assumed[loop_edge == AT_BACK ? cut->joined_by_back : index];
  return smt_and(s, smt_and(s, known, is_defined(in, source->ub[loop_edge])), source->reached[loop_edge]);
}

Term induction_joint_premise(const Induction *in, uint32_t index, LoopEdge loop_edge) {
  const ProductCut *cut = in->product->joined.items[index];
  Term premise = induction_premise(in, index, loop_edge);
  return cut->paired ? smt_and(in->smt, premise, cut->sides[SIDE_TARGET].reached[loop_edge]) : premise;
}

/* Choices of the source's that are still open are taken to be like the target's in the same place. */
bool induction_is_evident(Induction *in, Term t) {
  Smt *s = in->smt;
  t = induction_simplify(in, t);
  if (!(smt_kinds(s, t) & VAR_ANY_SOURCE)) return smt_is_true(s, t);
  Arena scratch = {0};
  Map guesses = guess_counterparts(s, &scratch, &(ForallProblem){0}, t);
  t = smt_substitute(s, &scratch, &guesses, t, VAR_ANY_SOURCE);
  arena_free(&scratch);
  return smt_is_true(s, t);
}

Decision induction_ask(Induction *in, Term formula, double deadline) {
  Smt *s = in->smt;
  Term bad = induction_simplify(in, formula);
  if (map_get(&in->refuted, bad)) return (Decision){.answer = ANSWER_UNSAT};
  ForallProblem problem = {
      .assumed = smt_bool(s, true), .legal = smt_bool(s, true), .bad = samples_instantiate(in->product->world, bad)};
  Decision decision = forall_solve(in->check->decider, &problem, fmin(deadline, in->deadline));
  if (decision.answer == ANSWER_UNSAT) map_put(in->arena, &in->refuted, bad, 1);
  return decision;
}
