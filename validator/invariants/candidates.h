/* Guesses at a cut's invariant. Any guess is allowed, since only those that are proved inductive are used. */
#pragma once

#include "validator/induction/product.h"

typedef enum {
  DEPTH_REWRITING,  /* equalities that need no solver */
  DEPTH_EQUALITIES, /* enough where the two bodies compute the same */
  DEPTH_ARITHMETIC, /* also counters, ranges and reductions */
} Depth;

/* Replaces the cut's candidates. The likeliest definitions of each variable come first. */
void candidates_guess(Product *p, ProductCut *cut, Depth depth);

/* ---- For arithmetic.c ---- */

typedef struct {
  Product *product;
  Smt *smt;
  ProductCut *cut;
  Map seen;
} CandidateGuesser;

void guess(CandidateGuesser *g, Term holds);

/* That the variable, which is part of `of`, equals the value. */
void guess_value(CandidateGuesser *g, const Carried *of, Term variable, Term value);

void guess_arithmetic(CandidateGuesser *g);
