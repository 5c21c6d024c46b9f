/* A conjunction is asked in an abstract form: some of its facts, with a variable for each application, float operation
 * and wide product or quotient. Where that has a model, the form is refined. The advisor finds the models while it
 * can, so that the solver is started only for the last form. */
#include <assert.h>

#include "smt/ackermann.h"
#include "smt/confirm/search/search.h"
#include "smt/float/float.h"
#include "smt/tactics/cegar.h"
#include "smt/term/store.h"
#include "support/clock.h"

/* The advisor has this share of the remaining time for one form. */
static const double ADVICE_SHARE = 0.2;

typedef struct {
  Confirmer *confirmer;
  Smt *smt;
  Arena arena;
  TermVec facts;
  TermVec active; /* some of the facts, and lemmas that always hold */
  Map is_active;
  Map exact;          /* operations that stay as they are, or become circuits */
  bool has_stand_ins; /* in the present form */
} Abstraction;

static bool activate(Abstraction *a, Term fact) {
  if (map_get(&a->is_active, fact)) return false;
  map_put(&a->arena, &a->is_active, fact, 1);
  VEC_PUSH(&a->arena, &a->active, fact);
  return true;
}

static bool is_abstracted(const Abstraction *a, Term t) {
  return op_of(a->smt, t) == OP_APPLY || (abstract_is_hard(a->smt, t) && !map_get(&a->exact, t));
}

Term confirmer_stand_in(Confirmer *c, Term t) {
  Term variable = (Term)map_get(&c->stand_ins, t);
  if (variable) return variable;
  VarInfo info = {.name = "abstract", .width = width_of(c->smt, t), .kind = VAR_INPUT};
  variable = smt_var(c->smt, op_of(c->smt, t) == OP_APPLY ? *smt_var_info(c->smt, t) : info);
  map_put(c->arena, &c->stand_ins, t, variable);
  return variable;
}

static Term abstract_node(void *context, Term t, const Term operands[3]) {
  Abstraction *a = context;
  if (!is_abstracted(a, t)) {
    if (op_of(a->smt, t) != OP_FLOAT) return smt_remake(a->smt, t, operands);
    Term circuit = float_circuit(a->smt, aux_of(a->smt, t), operands[0], operands[1], operands[2]);
    if (circuit) return circuit;
  }
  a->has_stand_ins = true;
  return confirmer_stand_in(a->confirmer, t);
}

static Term abstract_form(Abstraction *a) {
  Term form = smt_bool(a->smt, true);
  Arena scratch = {0};
  Map rebuilt = {0};
  a->has_stand_ins = false;
  VEC_EACH (fact, &a->active)
    form = smt_and(a->smt, form, walk_rebuild(a->smt, &scratch, &rebuilt, *fact, 0, abstract_node, a));
  arena_free(&scratch);
  return form;
}

/* Ackermann's lemma for two uses of one operation. */
static Term congruence(const Flat *flat, const AckermannLemma *congruent) {
  Smt *s = flat->smt;
  const FlatNode *x = &flat->nodes.items[congruent->a], *y = &flat->nodes.items[congruent->b];
  assert(flat_same_operation(flat, x, y) && (!congruent->crossed || copy_commutes(x->op, x->aux)));
  Term same = smt_bool(s, true);
  for (uint32_t k = 0; k < x->arity; k++) {
    Term left = arg_of(s, x->term, k), right = arg_of(s, y->term, ackermann_counterpart(congruent, k));
    if (left != right) same = smt_and(s, same, smt_eq(s, left, right));
  }
  return smt_implies(s, same, smt_eq(s, x->term, y->term));
}

/* A model of the abstract form, carried over to all the facts. */
typedef struct {
  Flat flat;
  Map solved;   /* each variable of the form -> its value */
  Term *values; /* by node. An abstracted operation has the value of its variable */
  Model *real;  /* the same values for the variables and applications */
  AckermannLemmas congruences;
  TermVec wrong; /* abstracted operations whose variables have another value than they do */
} CandidateModel;

static void evaluate(const Abstraction *a, CandidateModel *x, uint32_t index) {
  const FlatNode *node = &x->flat.nodes.items[index];
  Term folded = flat_fold(&x->flat, node, x->values);
  Term variable = node->op == OP_VAR ? node->term : (Term)map_get(&a->confirmer->stand_ins, node->term);
  Term value = (Term)map_get(&x->solved, variable);
  if (node->op == OP_VAR || node->op == OP_APPLY) {
    if (value) model_set(x->real, folded, value);
    folded = model_eval(x->real, folded);
  }
  x->values[index] = value ? value : folded;
  if (x->values[index] != folded) VEC_PUSH(x->flat.arena, &x->wrong, node->term);
  if (node->op == OP_APPLY || (value && node->arity)) ackermann_note(&x->congruences, &x->flat, x->values, index);
}

static bool all_hold(const Abstraction *a, Model *model) {
  VEC_EACH (fact, &a->facts)
    if (!model_holds(model, *fact)) return false;
  return true;
}

/* Takes the cheapest change that rules the candidate out. False if there is none. */
static bool rule_out(Abstraction *a, CandidateModel *x) {
  bool changed = false;
  ackermann_select(&x->congruences, &x->flat);
  VEC_EACH (congruent, &x->congruences.list)
    changed |= activate(a, congruence(&x->flat, congruent));
  VEC_EACH (fact, &a->facts)
    if (smt_is_false(a->smt, x->values[map_get(&x->flat.index, *fact)])) changed |= activate(a, *fact);
  if (changed) return true;
  VEC_EACH (t, &x->wrong) {
    changed |= !map_get(&a->exact, *t);
    map_put(&a->arena, &a->exact, *t, 1);
  }
  return changed;
}

static void refine(Abstraction *a, Term form, Model *model) {
  Arena scratch = {0};
  CandidateModel x = {.flat = {.smt = a->smt, .arena = &scratch}, .real = model_new(a->smt)};
  TermVec variables = smt_variables(a->smt, &scratch, &form, 1, VAR_ALL);
  VEC_EACH (variable, &variables)
    map_put(&scratch, &x.solved, *variable, model_eval(model, *variable));
  flat_add_roots(&x.flat, a->active.items, a->active.count);
  flat_add_roots(&x.flat, a->facts.items, a->facts.count);
  x.values = ARENA_ARRAY(&scratch, Term, x.flat.nodes.count);
  for (uint32_t i = 1; i < x.flat.nodes.count; i++)
    evaluate(a, &x, i);
  if (all_hold(a, x.real))
    confirmer_fail(a->confirmer, DISAGREEMENT, "a step of the proof has a counterexample");
  else if (!rule_out(a, &x))
    confirmer_fail(a->confirmer, UNCONFIRMED, "a float operation has no circuit");
  arena_free(&scratch);
}

/* Whether each model of the present form is one of the facts. */
static bool is_exact(const Abstraction *a) {
  VEC_EACH (fact, &a->facts)
    if (!map_get(&a->is_active, *fact)) return false;
  return !a->has_stand_ins;
}

void confirm_conjunction(Confirmer *c, TermVec facts, uint32_t own) {
  Abstraction a = {.confirmer = c, .smt = c->smt, .facts = facts};
  for (uint32_t i = 0; i < own; i++)
    activate(&a, facts.items[i]);
  for (bool advised = true; confirmer_goes_on(c);) {
    Term form = abstract_form(&a);
    if (is_exact(&a)) {
      confirm_plain(c, form);
      break;
    }
    Decision decision =
        advised ? advisor_decide(c->advisor, form, clock_share(c->deadline, ADVICE_SHARE)) : batch_ask(c, form);
    if (decision.answer == ANSWER_UNSAT) {
      if (advised) confirm_plain(c, form);
      break;
    }
    if (decision.answer == ANSWER_SAT) {
      refine(&a, form, decision.model);
      continue;
    }
    advised = false;
    VEC_EACH (fact, &facts)
      activate(&a, *fact);
  }
  arena_free(&a.arena);
}
