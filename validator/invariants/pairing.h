/* Which loop of the source answers to each of the target's, and how they keep step. These are guesses: a wrong one
 * costs time, and no proof rests on one. */
#pragma once

#include "validator/induction/product.h"

/* The likeliest plan. */
LoopPlan pairing_guess(World *world);

/* Reads the strides of the counters off a product. If that changes an alignment, it sets Product.reshaped. */
void pairing_measure(Product *p);

/* Moves on to the pair's next guess. After the last it returns to the first, and gives false. */
bool pairing_advance(World *world, LoopPair *loop_pair);

/* The most iterations that the source seems to take for one of the target's. */
uint32_t pairing_pace(const LoopPlan *plan);
