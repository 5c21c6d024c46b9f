/* The subterms of some roots as one array, arguments before their users: what simulation, the circuit builder and the
 * solvers' printer work from. Node 0 stands for no argument. */
#pragma once

#include "smt/decide.h"

typedef struct {
  Term term;
  Op op;
  uint32_t width, aux, arity;
  uint32_t args[3];
} FlatNode;

/* What stands for t in the array: t itself, or a term to look at in its place. */
typedef Term (*FlatView)(void *context, Term t);

/* Set the first two fields, and the view if there is one; the rest starts zeroed. */
typedef struct {
  Smt *smt;
  Arena *arena;
  FlatView view;
  void *context;
  VEC(FlatNode) nodes;
  IndexVec roots;
  Map index; /* term -> node */
} Flat;

uint32_t flat_add(Flat *flat, Term t);
void flat_add_roots(Flat *flat, const Term *roots, uint32_t count);

static inline uint32_t flat_arg_width(const Flat *flat, const FlatNode *node, uint32_t i) {
  return flat->nodes.items[node->args[i]].width;
}

bool flat_same_operation(const Flat *flat, const FlatNode *a, const FlatNode *b);
bool flat_commutes(const FlatNode *node); /* in its first two arguments */

/* The node's operation on the values of its arguments: a constant, or a variable or application to look up. */
Term flat_fold(const Flat *flat, const FlatNode *node, const Term *values);

/* Whether the roots can all be true, for an array without applications and floats. */
typedef struct {
  Answer answer;
  Term *values;    /* for ANSWER_SAT: by node, a constant for each variable */
  const char *why; /* for ANSWER_UNKNOWN; NULL where a budget ran out */
  bool mishap;     /* for ANSWER_UNKNOWN: the solver misbehaved */
} Solution;

/* Fills in the values of all other nodes, and returns whether every root is true. */
bool flat_satisfied(const Flat *flat, Term *values);
