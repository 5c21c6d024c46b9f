/* Conflict-driven search over the propositions. The problems are small, so nothing is watched or forgotten. */
#include <string.h>

#include "smt/algebra/integers/prover.h"

static Proposition *prop(Prover *p, Lit l) { return &p->props.items[l / 2]; }

static void assign(Prover *p, Lit l, const Clause *reason) {
  Proposition *x = prop(p, l);
  x->assigned = true, x->value = !(l & 1), x->level = p->levels.count, x->reason = reason;
  VEC_PUSH(&p->arena, &p->trail, l);
}

Lit lit_new(Prover *p) {
  VEC_PUSH(&p->arena, &p->props, (Proposition){0});
  return 2 * (p->props.count - 1);
}

void prover_init(Prover *p, int64_t work) {
  *p = (Prover){.work = work, .bump = 1};
  mpz_inits(p->scratch[0], p->scratch[1], p->scratch[2], NULL);
  p->zero = number_of(p, 0), p->one = number_of(p, 1), p->minus_one = number_of(p, -1);
  VEC_PUSH(&p->arena, &p->vars, (Variable){0});
  assign(p, lit_new(p), NULL);
}

void prover_free(Prover *p) {
  simplex_free(p);
  mpz_clears(p->scratch[0], p->scratch[1], p->scratch[2], NULL);
  arena_free(&p->arena);
}

Clause *clause_new(Prover *p, const Lit *lits, uint32_t count) {
  Clause *clause = arena_alloc(&p->arena, sizeof *clause + count * sizeof(Lit));
  clause->count = count;
  memcpy(clause->lits, lits, count * sizeof(Lit));
  return clause;
}

static void attach(Prover *p, const Clause *clause) {
  for (const Lit *l = clause->lits; l < clause->lits + clause->count; l++)
    VEC_PUSH(&p->arena, &prop(p, *l)->clauses[*l & 1], clause);
}

/* A bound settles the weaker ones on its variable, and then goes to the simplex method. */
static const Clause *propagate_bound(Prover *p, Lit l) {
  const Proposition *x = prop(p, l);
  bool upper = l & 1;
  VEC_EACH (other, &p->vars.items[x->var].atoms) {
    int order = mpz_cmp(p->props.items[*other].bound, x->bound);
    Lit implied = 2 * *other + upper;
    if ((upper ? order <= 0 : order >= 0) || lit_holds(p, implied)) continue;
    const Clause *reason = clause_new(p, (Lit[]){implied, l ^ 1}, 2);
    if (prop(p, implied)->assigned) return reason;
    assign(p, implied, reason);
  }
  p->work -= p->vars.items[x->var].atoms.count;
  simplex_bound(p, x->var, upper, (Bound){upper ? number_apply(p, mpz_sub, x->bound, p->one) : x->bound, l});
  return NULL;
}

/* Whether the clause is false. If one literal is left, that is made true. */
static bool propagate_clause(Prover *p, const Clause *clause) {
  Lit open = LIT_FALSE;
  for (const Lit *l = clause->lits; l < clause->lits + clause->count; l++) {
    if (lit_holds(p, *l ^ 1) || *l == open) continue;
    if (lit_holds(p, *l) || open != LIT_FALSE) return false;
    open = *l;
  }
  if (open != LIT_FALSE) assign(p, open, clause);
  return open == LIT_FALSE;
}

static const Clause *propagate(Prover *p) {
  while (p->propagated < p->trail.count) {
    Lit l = p->trail.items[p->propagated++];
    const Clause *conflict = prop(p, l)->var ? propagate_bound(p, l) : NULL;
    if (conflict) return conflict;
    p->work -= prop(p, l)->clauses[!(l & 1)].count;
    VEC_EACH (clause, &prop(p, l)->clauses[!(l & 1)])
      if (propagate_clause(p, *clause)) return *clause;
  }
  return NULL;
}

void clause_add(Prover *p, const Lit *lits, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    if (lit_holds(p, lits[i])) return;
  if (p->refuted || p->gave_up) return;
  const Clause *clause = clause_new(p, lits, count);
  attach(p, clause);
  p->refuted = propagate_clause(p, clause) || propagate(p);
}

Lit lit_of_bound(Prover *p, Var var, Number bound) {
  VEC_EACH (atom, &p->vars.items[var].atoms)
    if (!mpz_cmp(p->props.items[*atom].bound, bound)) return 2 * *atom;
  Lit l = lit_new(p);
  prop(p, l)->var = var, prop(p, l)->bound = bound;
  VEC_PUSH(&p->arena, &p->vars.items[var].atoms, l / 2);
  return l;
}

Lit lit_at_least(Prover *p, Form a, Form b) {
  Form f = form_sub(p, a, b);
  Number low, high;
  form_range(p, f, &low, &high);
  if (mpz_sgn(low) >= 0 || mpz_sgn(high) < 0) return mpz_sgn(low) >= 0 ? LIT_TRUE : LIT_FALSE;
  Var var = variable_for(p, form_direction(p, f));
  /* Rounding the bound is where being whole first pays. */
  Number limit = number_neg(p, f->constant);
  if (mpz_sgn(f->scale) > 0) return lit_of_bound(p, var, number_apply(p, mpz_cdiv_q, limit, f->scale));
  return lit_of_bound(p, var, number_apply(p, mpz_add, number_apply(p, mpz_fdiv_q, limit, f->scale), p->one)) ^ 1;
}

Lit lit_and(Prover *p, Lit a, Lit b) {
  if (lit_holds(p, a ^ 1) || lit_holds(p, b ^ 1) || a == (b ^ 1)) return LIT_FALSE;
  if (lit_holds(p, a) || a == b) return b;
  if (lit_holds(p, b)) return a;
  uint64_t key = (uint64_t)min_u32(a, b) << 32 | max_u32(a, b);
  Lit gate = (Lit)map_get(&p->gates, key);
  if (gate) return gate;
  map_put(&p->arena, &p->gates, key, gate = lit_new(p));
  CLAUSE(p, gate ^ 1, a);
  CLAUSE(p, gate ^ 1, b);
  CLAUSE(p, gate, a ^ 1, b ^ 1);
  return gate;
}

Lit lit_equal(Prover *p, Form a, Form b) {
  Lit at_least = lit_at_least(p, a, b);
  return lit_and(p, at_least, lit_at_least(p, b, a));
}

static void backtrack(Prover *p, uint32_t level) {
  if (p->levels.count <= level) return;
  Level start = p->levels.items[level];
  while (p->trail.count > start.trail)
    prop(p, VEC_POP(&p->trail))->assigned = false;
  simplex_undo(p, start.undos);
  p->propagated = start.trail;
  p->levels.count = level;
}

void search_leave(Prover *p) { backtrack(p, 0); }

/* Resolves up to the first literal that alone stands for its level, and goes back to where that one is forced. */
static void learn(Prover *p, const Clause *clause) {
  uint32_t level = 0, back = 0, open = 0;
  for (uint32_t i = 0; i < clause->count; i++)
    level = max_u32(level, prop(p, clause->lits[i])->level);
  p->refuted = level == 0;
  if (p->refuted) return;
  backtrack(p, level);

  VEC(Lit) learned = {0};
  Lit last = LIT_TRUE;
  for (uint32_t at = p->trail.count;; clause = prop(p, last)->reason) {
    for (const Lit *l = clause->lits; l < clause->lits + clause->count; l++) {
      Proposition *x = prop(p, *l);
      if (*l == last || x->seen || x->level == 0) continue;
      x->seen = true, x->activity += p->bump;
      open += x->level == level;
      if (x->level == level) continue;
      VEC_PUSH(&p->arena, &learned, *l);
      back = max_u32(back, x->level);
    }
    do
      last = p->trail.items[--at];
    while (!prop(p, last)->seen);
    prop(p, last)->seen = false;
    if (--open == 0) break;
  }
  VEC_PUSH(&p->arena, &learned, last ^ 1);
  VEC_EACH (l, &learned)
    prop(p, *l)->seen = false;
  backtrack(p, back);
  clause = clause_new(p, learned.items, learned.count);
  attach(p, clause);
  assign(p, last ^ 1, clause);
  if (p->bump < 1e300) p->bump *= 1.05;
}

/* A bound goes the way that the present solution has it, which costs no pivot. LIT_TRUE if all are assigned. */
static Lit next_decision(Prover *p) {
  const Proposition *best = NULL;
  VEC_EACH (x, &p->props)
    if (!x->assigned && (!best || x->activity >= best->activity)) best = x;
  p->work -= p->props.count / 16;
  if (!best) return LIT_TRUE;
  bool value = best->value;
  if (best->var) {
    const Variable *v = &p->vars.items[best->var];
    if (v->basic) mpz_mul(p->scratch[0], best->bound, p->rows[v->place]->denominator);
    value = (v->basic ? mpz_cmp(p->rows[v->place]->sum, p->scratch[0]) : mpz_cmp(v->value, best->bound)) >= 0;
  }
  return 2 * (Lit)(best - p->props.items) + !value;
}

bool search(Prover *p) {
  while (!p->refuted && !p->gave_up) {
    const Clause *conflict = propagate(p);
    if (!conflict) conflict = simplex_check(p);
    if (conflict) learn(p, conflict);
    p->gave_up |= p->work <= 0 && !p->refuted;
    if (conflict || p->gave_up) continue;

    Lit decision = next_decision(p);
    if (decision == LIT_TRUE && refine_products(p)) continue;
    if (decision == LIT_TRUE) decision = branch_on_fraction(p);
    if (decision == LIT_TRUE) return !p->gave_up;
    VEC_PUSH(&p->arena, &p->levels, (Level){p->trail.count, p->undos.count});
    assign(p, decision, NULL);
  }
  return false;
}
