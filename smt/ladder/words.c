/* The steps that reason about words and numbers (smt/algebra/). */
#include "smt/algebra/algebra.h"
#include "smt/ladder/ladder.h"
#include "smt/term/store.h"

/* In the integer prover's units, of some 20 nanoseconds each. */
enum { INTEGERS = 60000, LONG_INTEGERS = 5000000 };

Answer step_context(Problem *p, Goal *g) {
  if (!p->smt->rewriter) return ANSWER_UNKNOWN;
  TermVec facts = algebra_simplify(p->smt, p->arena, g->facts.items, g->near);
  if (facts.count != 1 || facts.items[0] != TERM_FALSE) return ANSWER_UNKNOWN;
  g->used = g->near;
  return ANSWER_UNSAT;
}

static Answer by_integers(Problem *p, Goal *g, int64_t work) {
  if (!p->smt->rewriter) return ANSWER_UNKNOWN;
  IntegerResult result = algebra_by_integers(p->smt, &g->facts, g->near, work);
  g->used = result.used;
  return result.answer == ANSWER_SAT ? problem_offer(p, result.model) : result.answer;
}

Answer step_integers(Problem *p, Goal *g) { return by_integers(p, g, INTEGERS); }
Answer step_integers_long(Problem *p, Goal *g) { return by_integers(p, g, LONG_INTEGERS); }
