/* Where to cut a solution that is not whole. Branching on one variable with 2^32 values would never end, so the cut
 * goes across a direction in which the solutions are thin: the narrowly bounded forms, taken in turn, are made into a
 * basis of the integer lattice by Euclid's algorithm, and the first member with a fractional value is the one. */
#include <stdlib.h>

#include "smt/algebra/integers/int_solver.h"

/* Plain rounding is tried first, so often on each variable. It is enough where solutions are many. */
enum { PLAIN_BRANCHES = 2, BYTE_BRANCHES = 16 };

typedef struct {
  size_t bits; /* in the distance between its bounds */
  Var var;
} BranchCandidate;

/* Column j is a member of the basis, and how much of it each variable holds. */
typedef struct {
  Form member, holders;
  BigInt weight; /* in the form at hand */
  bool settled;
} BasisColumn;

static int narrower(const void *a, const void *b) {
  const BranchCandidate *x = a, *y = b;
  return x->bits != y->bits ? (x->bits < y->bits ? -1 : 1) : x->var < y->var ? -1 : 1;
}

static bool is_whole(const IntVariable *v) { return !v->row || mpz_divisible_p(v->row->sum, v->row->denominator); }

/* INT_LIT_TRUE if the form's value is whole. */
static IntLit cut(IntSolver *p, Form f) {
  Form direction = form_direction(p, f);
  mpq_t value;
  mpq_init(value);
  simplex_value(p, direction, value);
  IntLit l = INT_LIT_TRUE;
  if (mpz_cmp_ui(mpq_denref(value), 1)) {
    BigInt above = number_apply(p, mpz_cdiv_q, mpq_numref(value), mpq_denref(value));
    l = lit_of_bound(p, variable_for(p, direction), above) ^ (mpz_sgn(above) > 0); /* towards 0 first */
  }
  mpq_clear(value);
  return l;
}

static BigInt dot(IntSolver *p, Form a, Form b) {
  mpz_set_ui(p->scratch[1], 0);
  for (uint32_t i = 0, j = 0; i < a->count && j < b->count;) {
    Var x = a->entries[i].var, y = b->entries[j].var;
    if (x == y) mpz_addmul(p->scratch[1], a->entries[i].coefficient, b->entries[j].coefficient);
    i += x <= y, j += y <= x;
  }
  p->work--;
  return mpz_sgn(p->scratch[1]) ? number_copy(p, p->scratch[1]) : p->zero;
}

/* Moves as much of the other column's weight as it can into the lead. */
static void reduce(IntSolver *p, BasisColumn *lead, BasisColumn *other) {
  BigInt rounded = number_apply(p, mpz_add, other->weight, number_apply(p, mpz_tdiv_q, lead->weight, number_of(p, 2)));
  BigInt quotient = number_apply(p, mpz_fdiv_q, rounded, lead->weight);
  if (!mpz_sgn(quotient)) return;
  other->weight = number_apply(p, mpz_sub, other->weight, number_apply(p, mpz_mul, quotient, lead->weight));
  other->holders = form_combine(p, other->holders, number_neg(p, quotient), lead->holders);
  lead->member = form_combine(p, lead->member, quotient, other->member);
}

/* Changes the basis until f needs one member beyond the settled ones; NULL if it needs none. */
static BasisColumn *isolate(IntSolver *p, BasisColumn *columns, uint32_t count, Form f) {
  for (BasisColumn *c = columns; c < columns + count; c++)
    c->weight = dot(p, f, c->holders);
  for (;;) {
    BasisColumn *lead = NULL;
    uint32_t open = 0;
    for (BasisColumn *c = columns; c < columns + count; c++) {
      if (c->settled || !mpz_sgn(c->weight)) continue;
      open++;
      if (!lead || mpz_cmpabs(c->weight, lead->weight) < 0) lead = c;
    }
    for (BasisColumn *c = columns; lead && c < columns + count; c++)
      if (c != lead && mpz_sgn(c->weight) && (open == 1 || !c->settled)) reduce(p, lead, c);
    if (open <= 1 || p->gave_up) return lead;
  }
}

static size_t range_bits(IntSolver *p, const IntVariable *v) {
  mpz_sub(p->scratch[0], v->bounds[1].value, v->bounds[0].value);
  return mpz_sgn(p->scratch[0]) ? mpz_sizeinbase(p->scratch[0], 2) : 0;
}

static Var root_of(Var *parents, Var var) {
  while (parents[var] && parents[var] != var)
    var = parents[var] = parents[parents[var]] ? parents[parents[var]] : parents[var];
  return var;
}

static bool is_bounded(const IntVariable *v) {
  return v->bounds[0].value && v->bounds[1].value && (v->live || !v->degree);
}

/* By variable, its parent among those that bounded forms link it to. */
static Var *link_variables(IntSolver *p, Arena *scratch) {
  Var *parents = ARENA_ARRAY(scratch, Var, p->vars.count);
  VEC_EACH (v, &p->vars)
    for (uint32_t i = 1; is_bounded(v) && i < v->form->count; i++) {
      Var a = root_of(parents, v->form->entries[0].var), b = root_of(parents, v->form->entries[i].var);
      parents[max_u32(a, b)] = min_u32(a, b);
    }
  return parents;
}

static IntLit cut_lattice(IntSolver *p, Arena *scratch, Var fractional) {
  VEC(BranchCandidate) candidates = {0};
  VEC(BasisColumn) columns = {0};
  Var *parents = link_variables(p, scratch), root = root_of(parents, fractional);
  for (Var var = 1; var < p->vars.count; var++) {
    const IntVariable *v = &p->vars.items[var];
    if (!is_bounded(v) || root_of(parents, v->form->entries[0].var) != root) continue;
    if (v->degree) VEC_PUSH(scratch, &columns, (BasisColumn){.member = v->form, .holders = v->form});
    VEC_PUSH(scratch, &candidates, (BranchCandidate){range_bits(p, v), var});
  }
  p->work -= p->vars.count;
  if (candidates.count) qsort(candidates.items, candidates.count, sizeof(BranchCandidate), narrower);
  for (uint32_t i = 0; i < candidates.count && !p->gave_up && p->work > 0; i++) {
    BasisColumn *lead = isolate(p, columns.items, columns.count, p->vars.items[candidates.items[i].var].form);
    if (!lead || p->gave_up) continue;
    lead->settled = true;
    IntLit l = cut(p, lead->member);
    if (l != INT_LIT_TRUE && !p->gave_up) return l;
  }
  return cut(p, p->vars.items[fractional].form);
}

IntLit branch_on_fraction(IntSolver *p) {
  BranchCandidate best = {0};
  VEC_EACH (var, &p->live) {
    const IntVariable *v = &p->vars.items[*var];
    if (is_whole(v)) continue;
    size_t bits = range_bits(p, v);
    if (!best.var || bits < best.bits) best = (BranchCandidate){bits, *var};
  }
  p->work -= p->live.count / 2;
  if (!best.var) return INT_LIT_TRUE;
  IntVariable *v = &p->vars.items[best.var];
  if (v->branched_in != p->searches) v->branched_in = p->searches, v->branches = 0;
  if (best.bits <= 2 || v->branches++ < (best.bits <= 8 ? BYTE_BRANCHES : PLAIN_BRANCHES)) return cut(p, v->form);
  Arena scratch = {0};
  IntLit l = cut_lattice(p, &scratch, best.var);
  arena_free(&scratch);
  return l;
}
