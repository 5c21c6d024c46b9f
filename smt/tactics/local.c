/* The steps that work in this process, each for a counted amount of work. */
#include "smt/bits/circuit.h"
#include "smt/sim/sim.h"
#include "smt/tactics/cegar.h"
#include "smt/tactics/conjuncts.h"
#include "support/util.h"

/* What a step of a decision diagram costs, in units of effort. */
enum { DIAGRAM_STEP = 30, UNCACHED_STEP = 100, CACHED_EFFORT = 12000000 };
enum { TINY_ENUMERATION = 20000, FEW_INPUTS = 32, FEW_GATES = 40000, PRODUCT_DIAGRAM = 100000, ROUNDS = 16 };

Answer step_simulate(Problem *p) {
  Arena scratch = {0};
  TermVec facts = {0};
  conjuncts_append(p->smt, &scratch, &facts, p->formula, false);
  conjuncts_append(p->smt, &scratch, &facts, p->axioms, false);
  Flat flat = {.smt = p->smt, .arena = &scratch};
  flat_add_roots(&flat, facts.items, facts.count);
  Answer answer = problem_offer(p, facts.count ? sim_search(&flat, p->effort, p->effort) : model_new(p->smt));
  arena_free(&scratch);
  return answer;
}

/* The rounds of one step draw on one budget. */
typedef struct {
  uint64_t enumeration, diagram;
  uint64_t *spent;
} Budget;

static Solution ask_gates(void *context, const Flat *query) {
  Budget *budget = context;
  Circuit *c = circuit_new(query, max_u64(budget->diagram / 2, FEW_GATES));
  /* The diagram of a product is small or hopeless. */
  VEC_EACH (node, &query->nodes)
    if (node->arity && abstract_is_hard(query->smt, node->term))
      budget->diagram = min_u64(budget->diagram, PRODUCT_DIAGRAM);
  if (!c) return (Solution){.answer = ANSWER_UNKNOWN};
  uint64_t steps = budget->diagram;
  Answer answer = c->refuted ? ANSWER_UNSAT : circuit_enumerate(c, budget->enumeration, false);
  if (answer == ANSWER_UNKNOWN && budget->diagram) answer = circuit_diagram(c, &budget->diagram);
  *budget->spent += DIAGRAM_STEP * (steps - budget->diagram + c->gates.list.count);
  return circuit_solution(c, answer);
}

static Answer by_gates(Problem *p, Subgoal *g, Budget budget) {
  budget.spent = &p->decider->spent;
  if (g->suits_integers) budget.diagram /= UNSUITED_SHARE;
  return abstract_decide(p, g, &(Engine){ask_gates, &budget, ROUNDS, false});
}

/* A step costs more once the diagram has outgrown the cache. */
static uint64_t diagram_steps(uint64_t effort) {
  uint64_t cached = min_u64(effort, CACHED_EFFORT);
  return cached / DIAGRAM_STEP + (effort - cached) / UNCACHED_STEP;
}

Answer step_bits(Problem *p, Subgoal *g) {
  return by_gates(p, g, (Budget){.enumeration = TINY_ENUMERATION, .diagram = diagram_steps(p->effort)});
}

static bool has_few_inputs(Problem *p, const Subgoal *g) {
  Arena scratch = {0};
  TermVec terms = smt_subterms(p->smt, &scratch, g->facts.items, g->near, VAR_ALL);
  uint64_t bits = 0;
  VEC_EACH (t, &terms)
    if (smt_op(p->smt, *t) == OP_VAR || smt_op(p->smt, *t) == OP_APPLY) bits += smt_width(p->smt, *t);
  arena_free(&scratch);
  return bits <= FEW_INPUTS;
}

/* A stand-in is more bits to try, so where the real ones are few, nothing is abstracted. */
Answer step_enumerate(Problem *p, Subgoal *g) {
  uint32_t disabled = p->disabled;
  if (has_few_inputs(p, g)) p->disabled |= 1u << STAGE_ABSTRACT;
  Answer answer = by_gates(p, g, (Budget){.enumeration = p->effort});
  p->disabled = disabled;
  return answer;
}

/* What both functions compute in the same way seldom matters. Such terms are read more than once. */
Answer step_cut_shared(Problem *p, Subgoal *g) {
  Arena scratch = {0};
  Flat query = abstract_query(p, g, &scratch);
  uint32_t *users = ARENA_ARRAY(&scratch, uint32_t, query.nodes.count);
  Subgoal *trial = goal_new(p, g->facts, g->near, g->related);
  trial->suits_integers = g->suits_integers;
  for (uint32_t i = query.nodes.count; i-- > 1;) {
    const FlatNode *node = &query.nodes.items[i];
    if (users[i] > 1 && !is_wiring(node->op) && (node->width > 1 || flat_arg_width(&query, node, 0) > 1))
      map_put(p->arena, &trial->cut, node->term, 1);
    for (uint32_t k = 0; k < node->arity; k++)
      users[node->args[k]] += is_wiring(node->op) && users[i] > 1 ? 2 : 1;
  }
  arena_free(&scratch);
  Answer answer = trial->cut.count ? step_bits(p, trial) : ANSWER_UNKNOWN;
  if (answer == ANSWER_UNSAT) g->used = trial->used;
  return answer;
}
