/* Why a model of the abstraction is not a real one. The cheapest cure is taken: a fact that was left out, equal results
 * for equal arguments (Ackermann's reduction, a pair at a time), a lemma, and only then the operation itself. */
#include "smt/ackermann.h"
#include "smt/float/float.h"
#include "smt/tactics/cegar.h"
#include "smt/tactics/lemmas.h"
#include "support/util.h"

/* So few applications of one function all get pairwise Ackermann lemmas once two of them disagree. */
enum { FEW_APPLICATIONS = 24 };

typedef struct {
  Problem *problem;
  Subgoal *goal;
  const Flat *query;
  const Term *solution;
  Flat whole;   /* the goal's facts, with nothing abstracted */
  Term *values; /* by node of `whole`, where an abstracted operation has its stand-in's value */
  Model *model;
  AckermannLemmas congruences;
  IndexVec wrong; /* operations whose stand-ins have another value than they do */
  Map tied;       /* functions */
  bool costly, changed;
} Refiner;

static Term view(void *decider, Term t) { return abstract_original(decider, t); }

/* What the solution says of a variable or an abstracted operation; NO_TERM if the query does not have it so. */
static Term solved(const Refiner *r, Term t) {
  Term name = abstract_name(r->problem->decider, t);
  uint32_t node = smt_op(r->whole.smt, name) == OP_VAR ? (uint32_t)map_get(&r->query->index, name) : 0;
  return node && r->query->nodes.items[node].term == name ? r->solution[node] : NO_TERM;
}

static void add(Refiner *r, Term lemma) { r->changed |= goal_activate(r->problem, r->goal, lemma); }

/* An argument for a lemma. The rewriter would take an abstracted operation apart, where its stand-in stays whole. */
static Term named_argument(const Refiner *r, const FlatNode *node, uint32_t k) {
  Term arg = r->whole.nodes.items[node->args[k]].term;
  return arg && solved(r, arg) ? abstract_name(r->problem->decider, arg) : arg;
}

static void congruent(Refiner *r, const AckermannLemma *pair) {
  const FlatNode *a = &r->whole.nodes.items[pair->a], *b = &r->whole.nodes.items[pair->b];
  Smt *s = r->whole.smt;
  Term same = smt_bool(s, true);
  for (uint32_t k = 0; k < a->arity && !smt_is_false(s, same); k++)
    same = smt_and(s, same, smt_eq(s, named_argument(r, a, k), named_argument(r, b, ackermann_counterpart(pair, k))));
  if (smt_is_false(s, same)) return;
  Term a_name = abstract_stand_in(r->problem->decider, a->term);
  add(r, smt_implies(s, same, smt_eq(s, a_name, abstract_stand_in(r->problem->decider, b->term))));
}

static void add_all_congruences(Refiner *r, const FlatNode *like) {
  if (map_get(&r->tied, like->aux)) return;
  map_put(r->whole.arena, &r->tied, like->aux, 1);
  IndexVec all = {0};
  VEC_EACH (node, &r->whole.nodes)
    if (flat_same_operation(&r->whole, node, like) && solved(r, node->term))
      VEC_PUSH(r->whole.arena, &all, (uint32_t)(node - r->whole.nodes.items));
  for (uint32_t i = 0; i < all.count && all.count <= FEW_APPLICATIONS; i++)
    for (uint32_t k = 0; k < i; k++)
      congruent(r, &(AckermannLemma){.a = all.items[k], .b = all.items[i]});
}

static void add_congruences(Refiner *r) {
  ackermann_select(&r->congruences, &r->whole);
  VEC_EACH (each, &r->congruences.list) {
    congruent(r, each);
    const FlatNode *node = &r->whole.nodes.items[each->b];
    if (r->costly && node->op == OP_APPLY) add_all_congruences(r, node);
  }
}

static void evaluate(Refiner *r, uint32_t index) {
  const FlatNode *node = &r->whole.nodes.items[index];
  Term folded = flat_fold(&r->whole, node, r->values), value = solved(r, node->term);
  if (node->op == OP_VAR || node->op == OP_APPLY) {
    if (value) model_set(r->model, folded, value);
    r->values[index] = value ? value : model_eval(r->model, folded);
  } else {
    r->values[index] = value ? value : folded;
    if (value && value != folded) VEC_PUSH(r->whole.arena, &r->wrong, index);
  }
  if (node->op == OP_APPLY || (value && node->arity && !map_get(&r->goal->cut, node->term)))
    ackermann_note(&r->congruences, &r->whole, r->values, index);
}

static void add_violated_facts(Refiner *r) {
  Subgoal *g = r->goal;
  for (uint32_t i = g->near; i < g->facts.count; i++) {
    Term fact = g->facts.items[i];
    if (smt_is_true(r->whole.smt, r->values[map_get(&r->whole.index, fact)]) || map_get(&g->is_active, fact)) continue;
    add(r, fact);
    g->reach = max_u32(g->reach, i + 1);
    if (r->costly && i < g->related) goal_activate_first(r->problem, g, g->related);
  }
}

static void add_violated_lemmas(Refiner *r, uint32_t index, FloatLemma costliest) {
  const FlatNode *node = &r->whole.nodes.items[index];
  Smt *s = r->whole.smt;
  Term args[3], name = abstract_name(r->problem->decider, node->term);
  TermVec checks = {0}, lemmas = {0};
  for (uint32_t k = 0; k < 3; k++)
    args[k] = r->values[node->args[k]];
  lemmas_append(s, r->whole.arena, &checks, node, args, r->values[index]);
  for (uint32_t k = 0; k < 3; k++)
    args[k] = named_argument(r, node, k);
  for (uint32_t i = 0; i < checks.count; i++) {
    if (!smt_is_false(s, checks.items[i]) || (node->op == OP_FLOAT && i > costliest)) continue;
    if (!lemmas.count) lemmas_append(s, r->whole.arena, &lemmas, node, args, name);
    add(r, lemmas.items[i]);
  }
}

/* An operation without a circuit can only be pinned down one point at a time. */
static void make_exact(Refiner *r, uint32_t index) {
  const FlatNode *node = &r->whole.nodes.items[index];
  Decider *d = r->problem->decider;
  if (node->op != OP_FLOAT || abstract_circuit(d, node->term) != node->term) {
    map_put(r->problem->arena, &r->goal->exact, node->term, 1);
    r->changed = true;
    return;
  }
  Term here = smt_bool(d->smt, true), value = flat_fold(&r->whole, node, r->values);
  for (uint32_t k = 0; k < node->arity; k++)
    here = smt_and(d->smt, here, smt_eq(d->smt, named_argument(r, node, k), r->values[node->args[k]]));
  add(r, smt_implies(d->smt, here, smt_eq(d->smt, abstract_name(d, node->term), value)));
}

bool abstract_refine(Problem *p, Subgoal *g, const Flat *query, const Term *solution, bool costly) {
  Refiner r = {p, g, query, solution, .model = model_new(p->smt), .costly = costly};
  r.whole = (Flat){.smt = p->smt, .arena = query->arena, .view = view, .context = p->decider};
  VEC_EACH (node, &query->nodes)
    if (node->op == OP_VAR) flat_add(&r.whole, node->term);
  for (uint32_t i = g->near; i < g->facts.count; i++)
    flat_add(&r.whole, g->facts.items[i]);
  r.values = ARENA_ARRAY(query->arena, Term, r.whole.nodes.count);
  for (uint32_t i = 1; i < r.whole.nodes.count; i++)
    evaluate(&r, i);
  if (problem_offer(p, r.model) == ANSWER_SAT) return true;

  add_congruences(&r);
  add_violated_facts(&r);
  if (r.changed) return true;
  /* A made-up float violates every kind of lemma, and most proofs need only the cheapest. */
  for (FloatLemma costliest = costly ? LEMMA_SIZE : LEMMA_NAN; costliest < FLOAT_LEMMA_COUNT && !r.changed; costliest++)
    VEC_EACH (index, &r.wrong)
      add_violated_lemmas(&r, *index, costliest);
  if (r.changed) return true;
  VEC_EACH (index, &r.wrong)
    make_exact(&r, *index);
  if (r.changed) return true;

  /* Nothing else is left to say. */
  add(&r, p->formula);
  add(&r, p->axioms);
  g->reach = g->facts.count + 1;
  return r.changed;
}
