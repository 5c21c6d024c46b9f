/* The search for claims that the solver can do. Nothing here is trusted: it only chooses which terms to cut. */
#pragma once

#include "smt/confirm/confirmer.h"

/* Whether the advisor refutes a claim within so many seconds. The answer is remembered. */
bool advised_to_hold(Confirmer *c, Term claim, double seconds);

/* A claim that holds, with variables for some constants of this one, which `instance` maps back; or NO_TERM. */
Term schema_find(Confirmer *c, Arena *arena, Term claim, Map *instance);

/* A rewrite depends only on the top of its terms. This gives the terms of the step's store at which to cut, as near to
 * the top as the advisor allows. It is empty if there are none. */
Map window_find(Confirmer *c, Arena *arena, const LoggedStep *step);

/* The facts and costly subterms of a claim that the advisor can do without. */
Map minimise_claim(Confirmer *c, Arena *arena, Term claim);

/* A guess at the solver's work on a formula, about one for each gate that it has to reason about. */
uint64_t cost_of(const Smt *s, Term formula);
uint64_t cost_of_operation(const Smt *s, Term t);

/* Whether the solver is likely to be quicker with these claims than with the one of the store `s` that they prove. */
bool chain_pays(Confirmer *c, const TermVec *claims, const Smt *s, Term whole);

/* Words that are operands of each other, with the truth values that have them as operands. */
typedef struct {
  TermVec terms;            /* operands first */
  const int32_t *positions; /* by term: where its lowest bit lies among those of the others */
} WordGroup;

typedef VEC(WordGroup) WordGroupVec;

/* The groups of a claim that are best proved bit by bit. */
WordGroupVec groups_find(const Smt *s, Arena *arena, Term claim);

typedef struct {
  Term formula;
  Map inputs; /* with variables for these wires, it still follows from the invariant before it */
} Invariant;

typedef VEC(Invariant) InvariantVec;

/* A chain for the group's circuit. The last says which values the outputs can have together.
 * It is empty if that takes more effort, which is counted in about nanoseconds. */
InvariantVec invariants_find(Smt *s, Arena *arena, const WordGroup *group, const TermVec *outputs, uint64_t effort);
