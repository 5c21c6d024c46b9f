/* The solver's part. Starting it takes longer than most claims do, so easy ones are asked together: none of them can
 * be true if their disjunction cannot. */
#include <stdlib.h>

#include "smt/confirm/search/search.h"
#include "smt/solver/smtlib.h"
#include "smt/solver/solver.h"
#include "support/clock.h"

enum { BATCH_COST = 400 };

/* A solver has this share of the remaining time if another comes after it. */
static const double SOLVER_SHARE = 0.4;

/* A bit for each solver that may be asked. CaDiCaL is left out, since it gets its clauses from our own bit-blaster. */
static uint32_t candidates(const Confirmer *c) {
  Solvers *solvers = c->options->solvers;
  uint32_t found = 0;
  for (uint32_t i = 0; i < solvers->list.count && (!found || c->options->paranoid); i++) {
    Solver *solver = &solvers->list.items[i];
    if (solver->kind->dialect != DIALECT_BUILT_IN && solver_installed(solvers, solver)) found |= 1u << i;
  }
  return found;
}

bool batch_has_solver(Confirmer *c) {
  if (candidates(c)) return true;
  const char *missing = solvers_missing(c->options->solvers);
  confirmer_fail(c, UNCONFIRMED, missing ? missing : "no external solver is listed");
  return false;
}

static Model *model_of(const Flat *query, const Term *values) {
  Model *model = model_new(query->smt);
  for (uint32_t i = 1; i < query->nodes.count; i++)
    if (query->nodes.items[i].op == OP_VAR) model_set(model, query->nodes.items[i].term, values[i]);
  return model;
}

/* Sets `answered` to the position of the solver that did. */
static Decision ask(Confirmer *c, Term formula, uint32_t *answered) {
  Solvers *solvers = c->options->solvers;
  Arena scratch = {0};
  Flat query = {.smt = c->smt, .arena = &scratch};
  flat_add_roots(&query, &formula, 1);
  if (c->options->dump_dir) smtlib_dump(&query, c->options, ".confirm", &c->dumps);
  Decision decision = {.answer = ANSWER_UNKNOWN};
  double last = clock_share(c->deadline, c->share);
  for (uint32_t left = candidates(c); left && decision.answer == ANSWER_UNKNOWN; left &= left - 1) {
    *answered = (uint32_t)__builtin_ctz(left);
    Solver *solver = &solvers->list.items[*answered];
    double deadline = left & (left - 1) ? clock_share(last, SOLVER_SHARE) : last;
    Solution solution = solver_ask_plainly(solvers, solver, &query, deadline);
    decision.answer = solution.answer;
    c->mishaps += solution.mishap;
    if (solution.answer == ANSWER_SAT) decision.model = model_of(&query, solution.values);
    if (solution.why && !decision.why) decision.why = arena_printf(c->arena, "%s %s", solver->kind->name, solution.why);
  }
  arena_free(&scratch);
  if (decision.answer == ANSWER_UNSAT) c->solvers |= 1u << *answered;
  if (decision.answer == ANSWER_UNKNOWN) confirmer_fail(c, UNCONFIRMED, decision.why ? decision.why : OUT_OF_TIME);
  return decision;
}

Decision batch_ask(Confirmer *c, Term formula) { return ask(c, formula, &(uint32_t){0}); }

static int by_cost(const void *a, const void *b) {
  const Queued *x = a, *y = b;
  return x->cost != y->cost ? (x->cost > y->cost) - (x->cost < y->cost) : (x->claim > y->claim) - (x->claim < y->claim);
}

/* Each claim has variables of its own, so that the search in one sets nothing off in the others. */
static Term any_of(Confirmer *c, const Queued *claims, uint32_t count) {
  Arena scratch = {0};
  Copier copier = {.from = c->smt, .to = &c->store, .arena = &scratch};
  Term any = smt_bool(c->smt, false);
  for (uint32_t i = 0; i < count; i++) {
    copier.copies = (Map){0};
    any = smt_or(c->smt, any, copy_term(&copier, claims[i].claim));
  }
  arena_free(&scratch);
  return any;
}

/* Our own stages have called each claim in the queue unsatisfiable, and solver_ask has evaluated the model. */
static void refute(Confirmer *c, const Queued *claims, uint32_t count) {
  uint32_t position = 0;
  Answer answer = ask(c, any_of(c, claims, count), &position).answer;
  const char *name = c->options->solvers->list.items[position].kind->name;
  if (answer == ANSWER_SAT)
    confirmer_fail(c, DISAGREEMENT, arena_printf(c->arena, "%s has a counterexample to a step of the proof", name));
  for (uint32_t i = 0; i < count && answer == ANSWER_UNSAT; i++)
    cache_add(c, claims[i].claim, 1u << position);
}

void batch_add(Confirmer *c, Term claim, uint64_t cost) {
  if (claim_is_done(c, &c->queued, claim)) return;
  VEC_PUSH(c->arena, &c->queue, (Queued){claim, cost ? cost : cost_of(c->smt, claim)});
  map_put(c->arena, &c->queued, claim, 1);
}

void batch_run(Confirmer *c) {
  Queued *queue = c->queue.items;
  uint32_t count = c->queue.count;
  if (count) qsort(queue, count, sizeof *queue, by_cost);
  for (uint32_t first = 0, end; first < count && confirmer_goes_on(c); first = end) {
    uint64_t cost = queue[first].cost;
    for (end = first + 1; end < count && cost + queue[end].cost <= BATCH_COST; end++)
      cost += queue[end].cost;
    refute(c, queue + first, end - first);
  }
}
