/* Propositions, and the clauses that define them. */
#include "smt/algebra/integers/int_solver.h"

void int_solver_init(IntSolver *p, int64_t work) {
  *p = (IntSolver){.work = work, .bump = 1};
  mpz_inits(p->scratch[0], p->scratch[1], p->scratch[2], NULL);
  mpq_init(p->value);
  p->zero = number_of(p, 0), p->one = number_of(p, 1), p->minus_one = number_of(p, -1);
  VEC_PUSH(&p->arena, &p->vars, (IntVariable){0});
  VEC_PUSH(&p->arena, &p->props, (Proposition){.assigned = true, .value = true, .needed = true});
}

void int_solver_free(IntSolver *p) {
  simplex_free(p);
  mpz_clears(p->scratch[0], p->scratch[1], p->scratch[2], NULL);
  mpq_clear(p->value);
  arena_free(&p->arena);
}

Clause *clause_new(IntSolver *p, const IntLit *lits, uint32_t count) {
  Clause *clause = arena_alloc(&p->arena, sizeof *clause + count * sizeof(IntLit));
  clause->count = count;
  for (uint32_t i = 0; lits && i < count; i++)
    clause->lits[i] = lits[i];
  return clause;
}

static void need_with(IntSolver *p, const Need **list, Clause *clause) {
  if (clause) *list = arena_copy(&p->arena, &(Need){clause, *list}, sizeof(Need));
}

void clause_require(IntSolver *p, const IntLit *lits, uint32_t count) {
  Clause *clause = search_add(p, lits, count);
  if (clause) VEC_PUSH(&p->arena, &p->agenda, clause);
}

void clause_of_form(IntSolver *p, Form owner, const IntLit *lits, uint32_t count) {
  IntVariable *v = owner->count ? &p->vars.items[owner->entries[owner->count - 1].var] : NULL;
  if (v && !v->live)
    need_with(p, &v->needs, search_add(p, lits, count));
  else
    clause_require(p, lits, count);
}

void clause_of_lit(IntSolver *p, const IntLit *lits, uint32_t count) {
  if (prop(p, lits[0])->needed)
    clause_require(p, lits, count);
  else
    need_with(p, &prop(p, lits[0])->needs[!(lits[0] & 1)], search_add(p, lits, count));
}

IntLit lit_new(IntSolver *p) {
  VEC_PUSH(&p->arena, &p->props, (Proposition){0});
  p->work -= 4;
  return 2 * (p->props.count - 1);
}

IntLit lit_of_bound(IntSolver *p, Var var, BigInt bound) {
  IntVariable *v = &p->vars.items[var];
  p->work -= v->atoms.count / 4;
  VEC_EACH (atom, &v->atoms)
    if (!mpz_cmp(p->props.items[*atom].bound, bound)) return 2 * *atom;
  IntLit l = lit_new(p);
  prop(p, l)->var = var, prop(p, l)->bound = bound;
  VEC_PUSH(&p->arena, &v->atoms, l / 2);
  return l;
}

IntLit lit_at_least(IntSolver *p, Form a, Form b) {
  Form f = form_sub(p, a, b);
  BigInt low, high;
  form_range(p, f, &low, &high);
  if (mpz_sgn(low) >= 0 || mpz_sgn(high) < 0) return mpz_sgn(low) >= 0 ? INT_LIT_TRUE : INT_LIT_FALSE;
  Var var = variable_for(p, form_direction(p, f));
  /* Rounding the bound is where being whole first pays. */
  BigInt limit = number_neg(p, f->constant);
  if (mpz_sgn(f->scale) > 0) return lit_of_bound(p, var, number_apply(p, mpz_cdiv_q, limit, f->scale));
  return lit_of_bound(p, var, number_apply(p, mpz_add, number_apply(p, mpz_fdiv_q, limit, f->scale), p->one)) ^ 1;
}

IntLit lit_and(IntSolver *p, IntLit a, IntLit b) {
  if (lit_holds(p, a ^ 1) || lit_holds(p, b ^ 1) || a == (b ^ 1)) return INT_LIT_FALSE;
  if (lit_holds(p, a) || a == b) return b;
  if (lit_holds(p, b)) return a;
  uint64_t key = (uint64_t)min_u32(a, b) << 32 | max_u32(a, b);
  IntLit gate = (IntLit)map_get(&p->gates, key);
  if (gate) return gate;
  map_put(&p->arena, &p->gates, key, gate = lit_new(p));
  prop(p, gate)->conjuncts[0] = a, prop(p, gate)->conjuncts[1] = b;
  IMPLY(p, gate, a);
  IMPLY(p, gate, b);
  IMPLY(p, gate ^ 1, a ^ 1, b ^ 1);
  return gate;
}

IntLit lit_equal(IntSolver *p, Form a, Form b) {
  IntLit at_least = lit_at_least(p, a, b);
  return lit_and(p, at_least, lit_at_least(p, b, a));
}
