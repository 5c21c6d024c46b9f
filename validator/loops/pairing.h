/* Which loop of the source answers to each of the target's, and how they keep step. These are guesses: a wrong one
 * costs time, and no proof rests on one. */
#pragma once

#include "validator/loops/product.h"

/* A link for each loop of the target. */
LoopPairVec pairing_guess(World *world);

LoopPair *pairing_link(const LoopPairVec *loop_pairs, uint32_t target_head);

/* The link of a loop that the source goes through alone. */
LoopPair *pairing_link_alone(Product *p, uint32_t source_head);

/* Reads the strides of the counters off a product. True if that changed an alignment. */
bool pairing_measure(Product *p);

/* Moves on to the link's next guess. After the last it returns to the first, and gives false. */
bool pairing_advance(World *world, LoopPair *loop_pair);

/* The most iterations that the source seems to take for one of the target's. */
uint32_t pairing_pace(const LoopPairVec *loop_pairs);
