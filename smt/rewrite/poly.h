/* Polynomials modulo 2^width, up to KNOWN_BITS_WIDTH. Each is interned, so == compares them.
 *
 * An atom is an integer: a term, read as signed or unsigned, divided by a power of two and rounded down. A slice is the
 * difference of two atoms, so fields of one word add up to the word. */
#pragma once

#include "smt/rewrite/rules.h"

enum { MOST_SUMMANDS = 72, MOST_FACTORS = 64 };

typedef struct {
  Term term;
  uint8_t shift, sign;
  uint16_t power;
} Factor;

typedef struct {
  uint64_t count;
  Factor factors[MOST_FACTORS]; /* ordered by atom */
} PowerProduct;

typedef struct {
  Wide coefficient; /* never 0 */
  uint64_t product; /* a Key */
} Summand;

typedef struct {
  uint32_t width, count;
  Wide constant;
  Summand summands[MOST_SUMMANDS]; /* ordered by product */
} PolyData;

/* A Key, or 0 for a polynomial that grew too large. Operations on 0 give 0. */
typedef Key Poly;

static inline const PolyData *poly_data(const Smt *s, Poly p) { return key_data(s, p); }
static inline const PowerProduct *product_of(const Smt *s, const Summand *summand) {
  return key_data(s, (Key)summand->product);
}

Poly poly_intern(Smt *s, const PolyData *data);
Poly poly_constant(Smt *s, uint32_t width, Wide value);
Poly poly_atom(Smt *s, uint32_t width, Term t, uint32_t shift, bool sign);
Poly poly_combine(Smt *s, uint32_t width, Wide x, Poly a, Wide y, Poly b); /* x a + y b */
Poly poly_affine(Smt *s, uint32_t width, Wide x, Poly a, Wide constant);   /* x a + constant */
Poly poly_mul(Smt *s, uint32_t width, Poly a, Poly b);

/* Costs are rough counts of adders. */
enum { COST_OF_PRODUCT = 12, COST_OF_SHIFT = 4 };
uint32_t cost_of_scaling(Wide coefficient);
uint32_t poly_cost(const Smt *s, Poly p); /* of spelling it out */

/* The term that stands for p; if there is none yet, p spelled out. */
Term poly_term(Smt *s, Poly p);

/* ---- The polynomials of terms (views.c) ---- */

typedef struct {
  Poly poly;
  uint32_t cost; /* of the term as it is written, above its atoms */
} PolyView;

static inline uint64_t view_pack(PolyView view) { return (uint64_t)view.cost << 32 | view.poly; }

/* NOTE_MODULAR: t modulo 2^width. NOTE_UNSIGNED, NOTE_SIGNED: its value read that way, modulo 2^KNOWN_BITS_WIDTH.
 * Never 0: a term whose polynomial is too large is an atom. */
PolyView view_of(Smt *s, Term t, KeyRole reading);

/* The modular view of an operation that has not been built; its polynomial may be 0. */
PolyView view_of_shape(Smt *s, Op op, uint32_t width, uint32_t aux, Term a, Term b);

/* Whether a - b is a constant. */
bool constant_difference(Smt *s, Term a, Term b, Wide *difference);
