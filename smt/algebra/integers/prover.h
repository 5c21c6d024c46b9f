/* Bit-vector formulas as formulas over the integers, where sums, quotients and products need no circuits.
 *
 * A term becomes a linear form over integer variables: inputs, quotients (a wrap-around is one) and products of other
 * variables. Conflict-driven search picks the bounds that hold, the simplex method checks them, and what it cannot see,
 * that values are whole and that products are products, comes in as branches and lemmas. Every real input gives a
 * solution, so a refutation is a proof. A solution is only a candidate. */
#pragma once

#include <gmp.h>

#include "smt/model.h"
#include "support/util.h"

enum { MOST_DEGREE = 6, MOST_ENTRIES = 96 };

typedef mpz_srcptr Number; /* immutable, in the arena */
typedef uint32_t Var;
typedef uint32_t Lit; /* twice a proposition, plus 1 if negated */
enum { LIT_TRUE = 0, LIT_FALSE = 1, NO_VAR = 0 };

typedef struct {
  Var var;
  Number coefficient;
} Entry;

/* Interned, so == compares forms. */
typedef struct FormData {
  uint32_t id, count;
  Number constant;
  Var slack;                  /* the variable that stands for this form, if any */
  struct FormData *direction; /* form = scale * direction + constant, with coprime coefficients, the first positive */
  Number scale;
  Entry entries[]; /* ordered by variable */
} * Form;

typedef struct {
  Number value; /* NULL for none */
  Lit reason;
} Bound;

typedef struct {
  Var var;
  mpz_t coefficient;
} Cell;
typedef VEC(Cell) Cells;

/* denominator * var = the sum of the first `count` cells, which now comes to `sum`. */
typedef struct {
  Var var;
  uint32_t count;
  bool unchecked;
  uint64_t mask; /* a bit for each variable, modulo 64 */
  Cells cells;   /* ordered by variable */
  mpz_t denominator, sum;
} Row;

typedef struct {
  uint32_t count;
  bool satisfied; /* by a needed literal */
  Lit lits[];
} Clause;
typedef VEC(Clause *) Clauses;

typedef struct Need {
  Clause *clause;
  const struct Need *next;
} Need;

typedef struct {
  Form form;       /* itself; for a slack variable, what it stands for */
  Number known[2]; /* lower and upper bounds of every solution, or NULL */
  Bound bounds[2]; /* those that the simplex method has to meet now */
  Number value;    /* unless it has a row; NULL for a slack variable that is not in the tableau */
  Row *row;
  VEC(uint32_t) atoms;
  const Need *needs;              /* its definition */
  bool live;                      /* a needed bound speaks of it */
  uint32_t branches, branched_in; /* how often, in which search */
  uint32_t degree;                /* 0 for a slack variable */
  Var factors[MOST_DEGREE];       /* ascending; of a variable that is no product, itself */
} Variable;

typedef struct {
  Var var; /* if not NO_VAR, the proposition is var >= bound */
  Number bound, below;
  Lit conjuncts[2]; /* if not 0, it is their conjunction */
  bool assigned, value, needed, seen;
  uint32_t level;
  double activity;
  const Clause *reason;
  Clauses watches[2]; /* by the low bit of the literal, and so are the needs */
  const Need *needs[2];
} Proposition;

typedef struct {
  Var var;
  bool upper;
  Bound old;
} Undo;

/* How far the prover's lists had come before a decision. */
typedef struct {
  uint32_t trail, undos, needed, live, satisfied, agenda, done;
} Level;

typedef struct {
  Form a, b;
} Site; /* where two forms were multiplied */

typedef struct {
  Arena arena;
  int64_t work; /* what is left */
  bool refuted, gave_up;
  mpz_t scratch[3];
  mpq_t value;
  Number zero, one, minus_one;

  Map forms, factor_lists, products, gates;
  uint32_t form_count;
  VEC(Site) sites;

  VEC(Variable) vars;
  VEC(Row *) rows; /* the first `row_count` are in use */
  uint32_t row_count;
  Row merged; /* scratch */
  VEC(Undo) undos;

  VEC(Proposition) props;
  VEC(Lit) trail, needed, learned;
  VEC(Var) live;
  Clauses agenda, satisfied;
  VEC(Level) levels;
  uint32_t propagated, done; /* of the trail, and of the agenda */
  Lit supposed;              /* the first decision, unless it is LIT_TRUE */
  uint32_t searches;
  double bump;
} Prover;

/* ---- Numbers and forms (form.c). Past a limit they set `gave_up` and return anything. ---- */

Number number_copy(Prover *p, mpz_srcptr value);
Number number_of(Prover *p, long value);
Number number_power(Prover *p, uint32_t exponent); /* of two */
Number number_apply(Prover *p, void (*operation)(mpz_ptr, mpz_srcptr, mpz_srcptr), Number a, Number b);
static inline Number number_neg(Prover *p, Number a) { return number_apply(p, mpz_sub, p->zero, a); }

Form form_make(Prover *p, Number constant, const Entry *entries, uint32_t count);
Form form_combine(Prover *p, Form a, Number factor, Form b); /* a + factor * b */
Form form_direction(Prover *p, Form f);                      /* fills in `scale` too; f is no constant */
static inline Form form_constant(Prover *p, Number value) { return form_make(p, value, NULL, 0); }
static inline Form form_add(Prover *p, Form a, Form b) { return form_combine(p, a, p->one, b); }
static inline Form form_sub(Prover *p, Form a, Form b) { return form_combine(p, a, p->minus_one, b); }
static inline Form form_scale(Prover *p, Number k, Form a) { return form_combine(p, form_constant(p, p->zero), k, a); }
static inline Form form_less(Prover *p, Form a, Number k) { return form_sub(p, a, form_constant(p, k)); }

/* What the present bounds say about f. Outside the search they hold of every solution. */
void form_range(Prover *p, Form f, Number *low, Number *high);

bool form_is_live(const Prover *p, Form f); /* all its variables are */

/* ---- The simplex method (simplex.c) ---- */

Form variable_new(Prover *p, Number low, Number high);
Var variable_for(Prover *p, Form direction);
void simplex_bound(Prover *p, Var var, bool upper, Bound bound); /* it does not cross the other bound */
void simplex_undo(Prover *p, uint32_t undos);
const Clause *simplex_check(Prover *p); /* the negation of some bounds that clash, or NULL */
void simplex_value(Prover *p, Form f, mpq_t value);
void simplex_free(Prover *p);

/* ---- Propositions (logic.c). Only lit_of_bound may be used during the search. ---- */

void prover_init(Prover *p, int64_t work);
void prover_free(Prover *p);
Clause *clause_new(Prover *p, const Lit *lits, uint32_t count); /* `lits` may be NULL */

/* Each adds a clause that every real input satisfies. They differ in when a solution has to: always; once the last
 * variable of a form is live; once a literal is needed, which implies one of the others. */
#define LITS(...) (Lit[]){__VA_ARGS__}, sizeof((Lit[]){__VA_ARGS__}) / sizeof(Lit)
#define REQUIRE(p, ...) clause_require(p, LITS(__VA_ARGS__))
#define DEFINE(p, owner, ...) clause_of_form(p, owner, LITS(__VA_ARGS__))
#define IMPLY(p, l, ...) clause_of_lit(p, LITS((l) ^ 1, __VA_ARGS__))
void clause_require(Prover *p, const Lit *lits, uint32_t count);
void clause_of_form(Prover *p, Form owner, const Lit *lits, uint32_t count);
void clause_of_lit(Prover *p, const Lit *lits, uint32_t count);

static inline Proposition *prop(const Prover *p, Lit l) { return &p->props.items[l / 2]; }
Lit lit_new(Prover *p);
Lit lit_of_bound(Prover *p, Var var, Number bound);
Lit lit_at_least(Prover *p, Form a, Form b);
Lit lit_and(Prover *p, Lit a, Lit b);
Lit lit_equal(Prover *p, Form a, Form b);
static inline Lit lit_or(Prover *p, Lit a, Lit b) { return lit_and(p, a ^ 1, b ^ 1) ^ 1; }
static inline bool lit_holds(const Prover *p, Lit l) { return prop(p, l)->assigned && prop(p, l)->value != (l & 1); }

/* ---- Search (search.c) ---- */

/* Lets the clause propagate. Returns what is left of it for a solution to satisfy, or NULL. */
Clause *search_add(Prover *p, const Lit *lits, uint32_t count);

/* Whether there is a solution, in whole numbers if need be, that no lemma on products rules out, and in which
 * `supposed` holds. It stays until search_leave. */
bool search(Prover *p, bool whole);
void search_leave(Prover *p);

/* ---- What the simplex method does not see ---- */

/* A bound that the present solution neither meets nor fails, as it is not whole; LIT_TRUE if it is (branch.c). */
Lit branch_on_fraction(Prover *p);

/* Products (products.c). Refining leaves the search and adds lemmas, if the present solution breaks any. */
Form form_mul(Prover *p, Form a, Form b);
bool cancel_common_factor(Prover *p, Form *a, Form *b);
bool refine_products(Prover *p);
