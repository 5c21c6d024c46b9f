#include "ir/sem/float/identity.h"

#include <assert.h>
#include <gmp.h>
#include <stdlib.h>
#include <string.h>

#include "support/hash.h"

enum { MOST_MONOMIALS = 1 << 15, MOST_WORK = 1 << 22, LARGEST_EXPONENT = 1 << 12, MOST_COEFFICIENT_BITS = 1 << 17 };

typedef struct {
  RealExpr base;
  int32_t exponent; /* never 0 */
} RealFactor;

typedef struct {
  RealFactor *items; /* sorted by base */
  uint32_t count;
} Factors;

typedef struct Monomial Monomial;
struct Monomial {
  mpq_t coefficient;
  Factors factors;
  Monomial *next; /* with the same hash */
  bool listed;    /* in Polynomial.live */
};

typedef VEC(Monomial *) MonomialVec;

typedef struct {
  const RealTable *table;
  Arena *arena;
  Map by_hash;
  MonomialVec all;
  MonomialVec live; /* includes all whose coefficient is not 0 */
  uint64_t work;
  bool too_large;
} Polynomial;

static Factors times_power(Polynomial *p, Factors old, RealExpr base, int64_t exponent) {
  Factors result = {ARENA_ARRAY(p->arena, RealFactor, old.count + 1), 0};
  uint32_t i = 0;
  while (i < old.count && old.items[i].base < base)
    result.items[result.count++] = old.items[i++];
  if (i < old.count && old.items[i].base == base) exponent += old.items[i++].exponent;
  if (llabs(exponent) > LARGEST_EXPONENT)
    p->too_large = true;
  else if (exponent)
    result.items[result.count++] = (RealFactor){base, (int32_t)exponent};
  while (i < old.count)
    result.items[result.count++] = old.items[i++];
  p->work += old.count;
  return result;
}

static int32_t exponent_in(Factors factors, RealExpr base) {
  for (uint32_t i = factors.count; i-- && factors.items[i].base >= base;)
    if (factors.items[i].base == base) return factors.items[i].exponent;
  return 0;
}

static Monomial *new_monomial(Polynomial *p, Factors factors) {
  Monomial *m = ARENA_NEW(p->arena, Monomial);
  mpq_init(m->coefficient);
  m->factors = factors;
  VEC_PUSH(p->arena, &p->all, m);
  p->too_large |= p->all.count > MOST_MONOMIALS;
  return m;
}

static void add(Polynomial *p, const mpq_t coefficient, Factors factors) {
  size_t size = factors.count * sizeof(RealFactor);
  uint64_t hash = hash_bytes(0, factors.items, size);
  Monomial *first = map_get_pointer(&p->by_hash, hash), *m = first;
  while (m && (m->factors.count != factors.count || memcmp(m->factors.items, factors.items, size) != 0))
    m = m->next;
  if (!m) {
    m = new_monomial(p, factors);
    m->next = first;
    map_put_pointer(p->arena, &p->by_hash, hash, m);
  }
  mpq_add(m->coefficient, m->coefficient, coefficient);
  if (!m->listed) VEC_PUSH(p->arena, &p->live, m);
  m->listed = true;
}

static size_t bits_of(const mpq_t q) { return mpz_sizeinbase(mpq_numref(q), 2) + mpz_sizeinbase(mpq_denref(q), 2); }

/* Adds coefficient * value^n * rest. */
static void add_with_constant(Polynomial *p, const mpq_t coefficient, Factors rest, double value, int32_t n) {
  assert(value != 0 || n > 0);
  mpq_t power;
  mpq_init(power);
  mpq_set_d(power, value);
  p->too_large |= bits_of(power) * (size_t)abs(n) + bits_of(coefficient) > MOST_COEFFICIENT_BITS;
  if (!p->too_large) {
    if (n < 0) mpq_inv(power, power);
    mpz_pow_ui(mpq_numref(power), mpq_numref(power), (unsigned long)abs(n));
    mpz_pow_ui(mpq_denref(power), mpq_denref(power), (unsigned long)abs(n));
    mpq_mul(power, power, coefficient);
    add(p, power, rest);
  }
  mpq_clear(power);
}

/* Adds coefficient * (a + b)^n * rest, by the binomial theorem. */
static void add_with_sum(Polynomial *p, const mpq_t coefficient, Factors rest, const ExprNode *sum, int32_t n) {
  assert(n >= 0);
  mpq_t term;
  mpq_init(term);
  for (int32_t k = 0; k <= n && !p->too_large; k++) {
    mpq_set_ui(term, 1, 1);
    mpz_bin_uiui(mpq_numref(term), (unsigned long)n, (unsigned long)k);
    mpq_mul(term, term, coefficient);
    add(p, term, times_power(p, times_power(p, rest, sum->a, k), sum->b, n - k));
  }
  mpq_clear(term);
}

/* Moves out the monomials that have the variable, or all of them, and unlists those that are 0. */
static MonomialVec take_out(Polynomial *p, RealExpr variable, bool all) {
  MonomialVec taken = {0};
  uint32_t kept = 0;
  for (uint32_t i = 0; i < p->live.count; i++) {
    Monomial *m = p->live.items[i];
    bool nonzero = mpq_sgn(m->coefficient) != 0;
    m->listed = nonzero && !all && !exponent_in(m->factors, variable);
    if (m->listed) {
      p->live.items[kept++] = m;
    } else if (nonzero) {
      Monomial *copy = new_monomial(p, m->factors);
      mpq_swap(copy->coefficient, m->coefficient);
      VEC_PUSH(p->arena, &taken, copy);
    }
  }
  p->live.count = kept;
  return taken;
}

/* A sum has no negative powers, so the whole polynomial is first multiplied by as many of it as that takes. Only what
 * is not the zero function has a negative exponent, so that does not change whether the polynomial is 0. */
static int32_t power_that_clears(const Polynomial *p, RealExpr variable) {
  int32_t least = 0;
  VEC_EACH (m, &p->live) {
    int32_t exponent = mpq_sgn((*m)->coefficient) ? exponent_in((*m)->factors, variable) : 0;
    if (exponent < least) least = exponent;
  }
  return -least;
}

static void substitute(Polynomial *p, RealExpr variable) {
  const ExprNode *node = &p->table->nodes.items[variable];
  int32_t raised = node->kind == EXPR_SUM ? power_that_clears(p, variable) : 0;
  MonomialVec taken = take_out(p, variable, raised > 0);
  for (uint32_t i = 0; i < taken.count && !p->too_large; i++) {
    const Monomial *m = taken.items[i];
    int32_t n = exponent_in(m->factors, variable);
    Factors rest = times_power(p, m->factors, variable, -n);
    switch (node->kind) {
    case EXPR_CONSTANT: add_with_constant(p, m->coefficient, rest, node->value, n); break;
    case EXPR_SUM: add_with_sum(p, m->coefficient, rest, node, n + raised); break;
    case EXPR_PRODUCT: add(p, m->coefficient, times_power(p, times_power(p, rest, node->a, n), node->b, n)); break;
    default: add(p, m->coefficient, times_power(p, rest, node->a, (int64_t)n * node->exponent));
    }
  }
}

typedef enum { IS_ZERO, HAS_ONLY_ATOMS, HAS_MORE } ExpansionState;

/* Constants go first, since monomials can cancel only once those are in their coefficients. */
static ExpansionState next_variable(Polynomial *p, RealExpr *variable) {
  ExpansionState progress = IS_ZERO;
  uint64_t best = 0;
  VEC_EACH (m, &p->live) {
    if (!mpq_sgn((*m)->coefficient)) continue;
    progress = HAS_ONLY_ATOMS;
    p->work += (*m)->factors.count;
    for (uint32_t i = 0; i < (*m)->factors.count; i++) {
      RealExpr base = (*m)->factors.items[i].base;
      const ExprNode *node = &p->table->nodes.items[base];
      uint64_t rank = (uint64_t)!node->has_atoms << 32 | (base + 1);
      if (node->kind != EXPR_ATOM && rank > best) best = rank;
    }
  }
  *variable = (RealExpr)best - 1;
  return best ? HAS_MORE : progress;
}

static void add_expression(Polynomial *p, long sign, RealExpr e) {
  mpq_t coefficient;
  mpq_init(coefficient);
  mpq_set_si(coefficient, sign, 1);
  add(p, coefficient, times_power(p, (Factors){0}, e, 1));
  mpq_clear(coefficient);
}

bool identity_holds(const RealTable *t, RealExpr a, RealExpr b) {
  Arena scratch = {0};
  Polynomial p = {.table = t, .arena = &scratch};
  add_expression(&p, 1, a);
  add_expression(&p, -1, b);

  RealExpr variable;
  ExpansionState progress = next_variable(&p, &variable);
  while (progress == HAS_MORE && !p.too_large && p.work < MOST_WORK) {
    substitute(&p, variable);
    progress = next_variable(&p, &variable);
  }

  VEC_EACH (m, &p.all)
    mpq_clear((*m)->coefficient);
  arena_free(&scratch);
  return progress == IS_ZERO && !p.too_large;
}
