/* The solver has no word-level reasoning, so each adder that a proof does not need is in its way. From the top down,
 * terms are cut for as long as the advisor still refutes the claim. */
#include <math.h>

#include "smt/confirm/search/search.h"
#include "smt/term/store.h"
#include "support/clock.h"

enum { CHEAP_CLAIM = 300, CHEAP_OPERATION = 8 };

/* A claim has so many seconds for each unit of its cost, and at most a share of the remaining time. */
static const double SECONDS_PER_COST = 8e-6, CLAIM_SHARE = 0.1;
static const double TRY_SHARE = 0.25; /* of the claim's time, for one try */

typedef struct {
  Confirmer *confirmer;
  Arena *arena;
  Term claim;
  TermVec terms; /* of the claim, operands first */
  Map facts;     /* its conjuncts */
  TermVec cut;
  Map live; /* the terms that are still in the claim */
} Minimiser;

static Map as_set(Arena *arena, const TermVec *terms) {
  Map set = {0};
  VEC_EACH (t, terms)
    map_put(arena, &set, *t, 1);
  return set;
}

static void find_live(Minimiser *m) {
  const Smt *s = m->confirmer->smt;
  Arena scratch = {0};
  Map cut = as_set(&scratch, &m->cut);
  map_clear(&m->live);
  map_put(m->arena, &m->live, m->claim, 1);
  for (uint32_t i = m->terms.count; i--;) {
    Term t = m->terms.items[i];
    for (uint32_t k = 0; k < smt_arity(s, t) && map_get(&m->live, t) && !map_get(&cut, t); k++)
      map_put(m->arena, &m->live, arg_of(s, t, k), 1);
  }
  arena_free(&scratch);
}

static bool is_candidate(const Minimiser *m, Term t) {
  return t != m->claim && map_get(&m->live, t) &&
         (map_get(&m->facts, t) || cost_of_operation(m->confirmer->smt, t) >= CHEAP_OPERATION);
}

/* The variables keep their names, so that the advisor rewrites again only what lies above a new cut. */
static bool still_holds(Minimiser *m, double deadline) {
  Confirmer *c = m->confirmer;
  Arena scratch = {0};
  Map replaced = {0};
  VEC_EACH (t, &m->cut)
    map_put(&scratch, &replaced, *t, confirmer_stand_in(c, *t));
  Term general = smt_substitute(c->smt, &scratch, &replaced, m->claim, 0);
  arena_free(&scratch);
  return advisor_answer(c->advisor, general, deadline) == ANSWER_UNSAT;
}

Map minimise_claim(Confirmer *c, Arena *arena, Term claim) {
  uint64_t cost = cost_of(c->smt, claim);
  if (cost <= CHEAP_CLAIM) return (Map){0};
  Minimiser m = {.confirmer = c, .arena = arena, .claim = claim, .terms = smt_subterms(c->smt, arena, &claim, 1, 0)};
  TermVec facts = claim_parts(c->smt, arena, claim, OP_AND);
  m.facts = as_set(arena, &facts);
  find_live(&m);
  double deadline = fmin(clock_share(c->deadline, CLAIM_SHARE), clock_now() + SECONDS_PER_COST * (double)cost);
  double each = (deadline - clock_now()) * TRY_SHARE;

  /* After a success, twice as many terms are tried at once. After a failure, one. */
  for (uint32_t next = m.terms.count, stride = 1; next && clock_now() < deadline;) {
    uint32_t kept = m.cut.count, end = next;
    for (; end && m.cut.count < kept + stride; end--)
      if (is_candidate(&m, m.terms.items[end - 1])) VEC_PUSH(arena, &m.cut, m.terms.items[end - 1]);
    if (m.cut.count == kept) break;
    if (still_holds(&m, fmin(deadline, clock_now() + each))) {
      find_live(&m);
      next = end;
      stride *= 2;
    } else {
      if (m.cut.count == kept + 1) next = end;
      m.cut.count = kept;
      stride = 1;
    }
  }
  return as_set(arena, &m.cut);
}
