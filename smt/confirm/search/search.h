/* The search for claims that the solver can do. Nothing here is trusted: it only chooses which terms to cut. */
#pragma once

#include "smt/confirm/confirmer.h"

/* Our own rewriter and ladder, in a store of their own, for the formulas of `claims`. */
Advisor *advisor_new(Arena *arena, Smt *claims);

/* The formula has no applications. A model is one of the store `claims`. */
Decision advisor_decide(Advisor *advisor, Term formula, double deadline);

/* The same without a model. */
Answer advisor_answer(Advisor *advisor, Term formula, double deadline);

/* A rewrite depends only on the top of its terms. This gives the terms of the step's store at which to cut, as near to
 * the top as the advisor allows. It is empty if there are none. */
Map window_find(Confirmer *c, Arena *arena, const LoggedStep *step);

/* The facts and costly subterms of a claim that the advisor can do without. */
Map minimise_claim(Confirmer *c, Arena *arena, Term claim);

/* A guess at the solver's work on a formula, about one for each gate that it has to reason about. */
uint64_t cost_of(const Smt *s, Term formula);
uint64_t cost_of_operation(const Smt *s, Term t);
