/* Questions about the terms of a product. */
#pragma once

#include "validator/induction/product.h"

/* The term with 0 for every undef in it. */
Term term_first_element(Product *p, Term t);

/* The same, and for every sample that was drawn from an undef to see whether it varies. */
Term term_plain(Product *p, Term t);

/* A condition without undef, outside which the term's undef plays no part. */
Term term_looseness(Product *p, Term t);
Term lane_looseness(Product *p, Lane lane);

/* That of a pointer into a block of the outside's, or into none. It means the same on both sides. */
Term provenance_is_external(Smt *s, Term provenance);

/* For the target: a condition on new draws, which some of them satisfy if the lane has more than one value. It tells
 * a comparison that is well defined from one that is not, though both have an operand that holds undef. */
Term lane_sampled_looseness(Product *p, Lane lane);

/* The term with what the cut's variables stand for on that edge. `memo` belongs to the cut and the edge. */
Term term_at_edge(Product *p, const ProductCut *cut, LoopEdge loop_edge, Map *memo, Term t);

/* Where the value's bits and provenance play no part. */
Term carried_is_idle(Smt *s, const Carried *c);

/* Where one of the source's values in the term is poison or undef, so that its bits say nothing. */
Term term_excuse(Product *p, const ProductCut *cut, Term t);

/* One term for all that says where a place is. */
Term term_of_place(Smt *s, const Place *place);

typedef enum {
  STEADY,    /* it has one value throughout the loop, known on arrival */
  STATEFUL,  /* that, but for the cut's own variables */
  TRANSIENT, /* it depends on what an iteration reads, is given or chooses */
} Constancy;

Constancy term_constancy(const Product *p, const ProductCut *cut, Term t);

/* The same, where the subterms in `steady` are known to be that. */
Constancy term_constancy_given(const Product *p, const ProductCut *cut, Term t, const Map *steady);

/* Steady and free of choices, so that a mod set can keep it for the next walk. */
bool term_is_fixed(const Product *p, const ProductCut *cut, Term t);

bool term_mentions(const Smt *s, Term t, Term variable);
