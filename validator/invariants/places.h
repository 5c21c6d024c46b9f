/* Guesses about memory: what was hoisted out of a loop, kept in a register during it, loaded an iteration early, or
 * made a memset or memcpy. */
#pragma once

#include "validator/induction/product.h"

/* Adds to the mod sets of the plan. If it does, it sets Product.reshaped. */
void places_guess(Product *p);

/* Gives variables to the places that an invariant is likely to speak of. */
void places_watch(Product *p);

/* idioms.c, for places_guess(). */
void idioms_guess(Product *p, const ProductCut *cut);
