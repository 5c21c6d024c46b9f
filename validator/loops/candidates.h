/* Guesses at a cut's invariant. Any guess is allowed, since only those that are proved inductive are used. */
#pragma once

#include "validator/loops/product.h"

typedef enum {
  DEPTH_REWRITING,  /* equalities that need no solver */
  DEPTH_EQUALITIES, /* enough where the two bodies compute the same */
  DEPTH_ARITHMETIC, /* also counters, ranges and reductions */
} Depth;

/* Replaces the cut's candidates. The likeliest definitions of each variable come first. */
void candidates_guess(Product *p, ProductCut *cut, Depth depth);

/* The term with what the cut's variables stand for at that moment. `memo` belongs to the cut and the moment. */
Term candidate_at(Product *p, const ProductCut *cut, LoopEdge loop_edge, Map *memo, Term t);

/* Where one of the source's values in the term is poison or undef, so that its bits say nothing. */
Term candidate_excuse(Product *p, const ProductCut *cut, Term t);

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
