/* The three forms that a part of a cut's invariant can have. */
#pragma once

#include "validator/induction/product.h"

/* The condition holds, unless one of the source's values in it is poison or undef. */
LoopInvariant invariant_fact(Product *p, const ProductCut *cut, Term holds);

/* The same for the condition that the variable, which is part of `of`, equals the value. */
LoopInvariant invariant_equality(Product *p, const ProductCut *cut, const Carried *of, Term variable, Term value);

/* The source's value is a set that includes the target's. */
LoopInvariant invariant_inclusion(Product *p, const Carried *source, const Carried *target);

/* It has not been given up. A set inclusion counts only while no earlier one for the same value stands. */
bool invariant_is_standing(const ProductCut *cut, const LoopInvariant *invariant);

/* Fills in LoopInvariant.at for that edge. */
void invariants_instantiate(Product *p, ProductCut *cut, LoopEdge loop_edge);

/* The term has only the cut's variables, and what is known on arrival. What one iteration reads or chooses has another
 * value in the next, so neither an invariant nor a ranking function may speak of it. */
bool invariant_is_about_state(Product *p, const ProductCut *cut, Term t);
