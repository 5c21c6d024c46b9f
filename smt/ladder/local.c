/* The steps that work in this process, each for a counted amount of work. */
#include "smt/bits/circuit.h"
#include "smt/ladder/abstract.h"
#include "smt/ladder/facts.h"
#include "smt/sim/sim.h"

/* Efforts, in about nanoseconds. Starting a solver takes two million. */
enum {
  GLANCE = 15000,
  SEARCH = 400000,
  LONG_SEARCH = 30000000,
  TINY_ENUMERATION = 20000,
  ENUMERATION = 4000000,
  LONG_ENUMERATION = 300000000,
};

/* Steps of a decision diagram, of some 30 nanoseconds each. */
enum { DIAGRAM = 40000, LONG_DIAGRAM = 1500000, ROUNDS = 16 };

static Answer simulate(Problem *p, uint64_t effort) {
  Arena scratch = {0};
  TermVec facts = {0};
  facts_append(p->smt, &scratch, &facts, p->formula, false);
  facts_append(p->smt, &scratch, &facts, p->axioms, false);
  Flat flat = {.smt = p->smt, .arena = &scratch};
  flat_add_roots(&flat, facts.items, facts.count);
  Answer answer = problem_offer(p, facts.count ? sim_search(&flat, effort, effort) : model_new(p->smt));
  arena_free(&scratch);
  return answer;
}

Answer step_glance(Problem *p) { return simulate(p, GLANCE); }
Answer step_search(Problem *p) { return simulate(p, SEARCH); }
Answer step_search_long(Problem *p) { return simulate(p, LONG_SEARCH); }

typedef struct {
  uint64_t enumeration, diagram;
} Budget;

static Solution ask_gates(void *context, const Flat *query) {
  const Budget *budget = context;
  Circuit *c = circuit_new(query, budget->diagram ? budget->diagram : DIAGRAM);
  if (!c) return (Solution){.answer = ANSWER_UNKNOWN};
  Answer answer = c->refuted ? ANSWER_UNSAT : circuit_enumerate(c, budget->enumeration, false);
  if (answer == ANSWER_UNKNOWN && budget->diagram) answer = circuit_diagram(c, budget->diagram);
  return circuit_solution(c, answer);
}

static Answer by_gates(Problem *p, Goal *g, Budget budget) {
  return abstract_decide(p, g, &(Engine){ask_gates, &budget, ROUNDS, false});
}

Answer step_bits(Problem *p, Goal *g) { return by_gates(p, g, (Budget){TINY_ENUMERATION, DIAGRAM}); }
Answer step_bits_long(Problem *p, Goal *g) { return by_gates(p, g, (Budget){0, LONG_DIAGRAM}); }
Answer step_enumerate(Problem *p, Goal *g) { return by_gates(p, g, (Budget){ENUMERATION, 0}); }
Answer step_enumerate_long(Problem *p, Goal *g) { return by_gates(p, g, (Budget){LONG_ENUMERATION, 0}); }

static bool is_wiring(const FlatNode *node) {
  return !node->arity || node->op == OP_CONCAT || node->op == OP_EXTRACT || node->op == OP_SEXT || node->op == OP_NOT;
}

/* What both functions compute in the same way seldom matters. Such terms are read more than once. */
Answer step_cut_shared(Problem *p, Goal *g) {
  Arena scratch = {0};
  Flat query = abstract_query(p, g, &scratch);
  uint32_t *users = ARENA_ARRAY(&scratch, uint32_t, query.nodes.count);
  Goal *trial = goal_new(p, g->facts, g->near, g->related);
  for (uint32_t i = query.nodes.count; i-- > 1;) {
    const FlatNode *node = &query.nodes.items[i];
    if (users[i] > 1 && !is_wiring(node) && (node->width > 1 || flat_arg_width(&query, node, 0) > 1))
      map_put(p->arena, &trial->cut, node->term, 1);
    for (uint32_t k = 0; k < node->arity; k++)
      users[node->args[k]] += is_wiring(node) && users[i] > 1 ? 2 : 1;
  }
  arena_free(&scratch);
  Answer answer = trial->cut.count ? by_gates(p, trial, (Budget){TINY_ENUMERATION, DIAGRAM / 2}) : ANSWER_UNKNOWN;
  if (answer == ANSWER_UNSAT) g->used = trial->used;
  return answer;
}
