/* Copies terms from one store to another, and generalises them on the way: a term that is cut becomes a variable.
 * If the copy of a formula is unsatisfiable, so is the formula.
 *
 * Variables and functions are numbered in the order in which they are met. So two formulas that differ only in their
 * variables, or below their cuts, have one copy. */
#pragma once

#include "smt/term.h"

/* A store, and the numbered variables and functions that all copies into it draw on. */
typedef struct {
  Smt *smt;
  Map numbered;
} CopyStore;

/* Set the first four fields; the rest starts zeroed. The terms that one Copier copies share their variables. */
typedef struct {
  const Smt *from;
  CopyStore *to;
  Arena *arena;
  const Map *cut; /* or NULL */
  Map copies, functions;
  uint32_t count; /* of the variables and functions so far */
} Copier;

Term copy_term(Copier *copier, Term t); /* NO_TERM for NO_TERM */

/* The operations whose first two operands are taken to commute. No SAT solver can prove that of a wide product. */
bool copy_commutes(Op op, uint32_t aux);

/* smt_make, with commuting operands in one order. */
Term copy_make(Smt *s, Op op, uint32_t width, uint32_t aux, Term a, Term b, Term c);
