/* Conjunctions as lists of conjuncts. */
#pragma once

#include "smt/term.h"

/* Appends the parts of t: its conjuncts, or with `disjuncts` the cases in which it is true. */
void conjuncts_append(Smt *s, Arena *arena, TermVec *parts, Term t, bool disjuncts);

/* Simplifies each fact by the others, and `*also`, if given, by them all. The conjunction keeps its meaning.
 * Returns false if it has become false. */
bool conjuncts_propagate(Smt *s, Arena *arena, TermVec *facts, Term *also);
