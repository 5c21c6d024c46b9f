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

typedef mpz_srcptr BigInt; /* immutable, in the arena */
typedef uint32_t Var;
typedef uint32_t IntLit; /* twice a proposition, plus 1 if negated */
enum { INT_LIT_TRUE = 0, INT_LIT_FALSE = 1, NO_VAR = 0 };

typedef struct {
  Var var;
  BigInt coefficient;
} FormEntry;

/* Interned, so == compares forms. */
typedef struct FormData {
  uint32_t id, count;
  BigInt constant;
  Var slack;                  /* the variable that stands for this form, if any */
  struct FormData *direction; /* form = scale * direction + constant, with coprime coefficients, the first positive */
  BigInt scale;
  FormEntry entries[]; /* ordered by variable */
} * Form;

typedef struct {
  BigInt value; /* NULL for none */
  IntLit reason;
} IntBound;

typedef struct {
  Var var;
  mpz_t coefficient;
} TableauCell;
typedef VEC(TableauCell) Cells;

/* denominator * var = the sum of the first `count` cells, which now comes to `sum`. */
typedef struct {
  Var var;
  uint32_t count;
  bool unchecked;
  uint64_t mask; /* a bit for each variable, modulo 64 */
  Cells cells;   /* ordered by variable */
  mpz_t denominator, sum;
} TableauRow;

typedef struct {
  uint32_t count;
  bool satisfied; /* by a needed literal */
  IntLit lits[];
} Clause;
typedef VEC(Clause *) Clauses;

typedef struct Need {
  Clause *clause;
  const struct Need *next;
} Need;

typedef struct {
  Form form;          /* itself; for a slack variable, what it stands for */
  BigInt known[2];    /* lower and upper bounds of every solution, or NULL */
  IntBound bounds[2]; /* those that the simplex method has to meet now */
  BigInt value;       /* unless it has a row; NULL for a slack variable that is not in the tableau */
  TableauRow *row;
  VEC(uint32_t) atoms;
  const Need *needs;              /* its definition */
  bool live;                      /* a needed bound speaks of it */
  uint32_t branches, branched_in; /* how often, in which search */
  uint32_t degree;                /* 0 for a slack variable */
  Var factors[MOST_DEGREE];       /* ascending; of a variable that is no product, itself */
} IntVariable;

typedef struct {
  Var var; /* if not NO_VAR, the proposition is var >= bound */
  BigInt bound, below;
  IntLit conjuncts[2]; /* if not 0, it is their conjunction */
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
  IntBound old;
} Undo;

/* How far the prover's lists had come before a decision. */
typedef struct {
  uint32_t trail, undos, needed, live, satisfied, agenda, done;
} DecisionLevel;

typedef struct {
  Form a, b;
} Site; /* where two forms were multiplied */

typedef struct {
  Arena arena;
  int64_t work; /* what is left */
  bool refuted, gave_up;
  mpz_t scratch[3];
  mpq_t value;
  BigInt zero, one, minus_one;

  Map forms, factor_lists, products, gates;
  uint32_t form_count;
  VEC(Site) sites;

  VEC(IntVariable) vars;
  VEC(TableauRow *) rows; /* the first `row_count` are in use */
  uint32_t row_count;
  TableauRow merged; /* scratch */
  VEC(Undo) undos;

  VEC(Proposition) props;
  VEC(IntLit) trail, needed, learned;
  VEC(Var) live;
  Clauses agenda, satisfied;
  VEC(DecisionLevel) levels;
  uint32_t propagated, done; /* of the trail, and of the agenda */
  IntLit supposed;           /* the first decision, unless it is INT_LIT_TRUE */
  uint32_t searches;
  double bump;
} IntSolver;

/* ---- Numbers and forms (form.c). Past a limit they set `gave_up` and return anything. ---- */

BigInt number_copy(IntSolver *p, mpz_srcptr value);
BigInt number_of(IntSolver *p, long value);
BigInt number_power(IntSolver *p, uint32_t exponent); /* of two */
BigInt number_apply(IntSolver *p, void (*operation)(mpz_ptr, mpz_srcptr, mpz_srcptr), BigInt a, BigInt b);
static inline BigInt number_neg(IntSolver *p, BigInt a) { return number_apply(p, mpz_sub, p->zero, a); }

Form form_make(IntSolver *p, BigInt constant, const FormEntry *entries, uint32_t count);
Form form_combine(IntSolver *p, Form a, BigInt factor, Form b); /* a + factor * b */
Form form_direction(IntSolver *p, Form f);                      /* fills in `scale` too; f is no constant */
static inline Form form_constant(IntSolver *p, BigInt value) { return form_make(p, value, NULL, 0); }
static inline Form form_add(IntSolver *p, Form a, Form b) { return form_combine(p, a, p->one, b); }
static inline Form form_sub(IntSolver *p, Form a, Form b) { return form_combine(p, a, p->minus_one, b); }
static inline Form form_scale(IntSolver *p, BigInt k, Form a) {
  return form_combine(p, form_constant(p, p->zero), k, a);
}
static inline Form form_less(IntSolver *p, Form a, BigInt k) { return form_sub(p, a, form_constant(p, k)); }

/* What the present bounds say about f. Outside the search they hold of every solution. */
void form_range(IntSolver *p, Form f, BigInt *low, BigInt *high);

bool form_is_live(const IntSolver *p, Form f); /* all its variables are */

/* ---- The simplex method (simplex.c) ---- */

Form variable_new(IntSolver *p, BigInt low, BigInt high);
Var variable_for(IntSolver *p, Form direction);
void simplex_bound(IntSolver *p, Var var, bool upper, IntBound bound); /* it does not cross the other bound */
void simplex_undo(IntSolver *p, uint32_t undos);
const Clause *simplex_check(IntSolver *p); /* the negation of some bounds that clash, or NULL */
void simplex_value(IntSolver *p, Form f, mpq_t value);
void simplex_free(IntSolver *p);

/* ---- Propositions (logic.c). Only lit_of_bound may be used during the search. ---- */

void int_solver_init(IntSolver *p, int64_t work);
void int_solver_free(IntSolver *p);
Clause *clause_new(IntSolver *p, const IntLit *lits, uint32_t count); /* `lits` may be NULL */

/* Each adds a clause that every real input satisfies. They differ in when a solution has to: always; once the last
 * variable of a form is live; once a literal is needed, which implies one of the others. */
#define LITS(...) (IntLit[]){__VA_ARGS__}, sizeof((IntLit[]){__VA_ARGS__}) / sizeof(IntLit)
#define REQUIRE(p, ...) clause_require(p, LITS(__VA_ARGS__))
#define DEFINE(p, owner, ...) clause_of_form(p, owner, LITS(__VA_ARGS__))
#define IMPLY(p, l, ...) clause_of_lit(p, LITS((l) ^ 1, __VA_ARGS__))
void clause_require(IntSolver *p, const IntLit *lits, uint32_t count);
void clause_of_form(IntSolver *p, Form owner, const IntLit *lits, uint32_t count);
void clause_of_lit(IntSolver *p, const IntLit *lits, uint32_t count);

static inline Proposition *prop(const IntSolver *p, IntLit l) { return &p->props.items[l / 2]; }
IntLit lit_new(IntSolver *p);
IntLit lit_of_bound(IntSolver *p, Var var, BigInt bound);
IntLit lit_at_least(IntSolver *p, Form a, Form b);
IntLit lit_and(IntSolver *p, IntLit a, IntLit b);
IntLit lit_equal(IntSolver *p, Form a, Form b);
static inline IntLit lit_or(IntSolver *p, IntLit a, IntLit b) { return lit_and(p, a ^ 1, b ^ 1) ^ 1; }
static inline bool lit_holds(const IntSolver *p, IntLit l) {
  return prop(p, l)->assigned && prop(p, l)->value != (l & 1);
}

/* ---- Search (cdcl.c) ---- */

/* Lets the clause propagate. Returns what is left of it for a solution to satisfy, or NULL. */
Clause *search_add(IntSolver *p, const IntLit *lits, uint32_t count);

/* Whether there is a solution, in whole numbers if need be, that no lemma on products rules out, and in which
 * `supposed` holds. It stays until search_leave. */
bool search(IntSolver *p, bool whole);
void search_leave(IntSolver *p);

/* ---- What the simplex method does not see ---- */

/* A bound that the present solution neither meets nor fails, as it is not whole; INT_LIT_TRUE if it is (branch.c). */
IntLit branch_on_fraction(IntSolver *p);

/* Products (products.c). Refining leaves the search and adds lemmas, if the present solution breaks any. */
Form form_mul(IntSolver *p, Form a, Form b);
bool cancel_common_factor(IntSolver *p, Form *a, Form *b);
bool refine_products(IntSolver *p);
