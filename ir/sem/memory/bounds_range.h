/* Accesses at constant distances from one offset lie in their block exactly if the range that spans them all does. So
 * they make one condition between them, however many they are, and so do the inbounds steps that lead to them. */
#pragma once

#include "ir/sem/run.h"

/* Notes that `poison`, the result of an inbounds step from `base`, is that of the base or else says that the range
 * from `low` to `high` bytes after the base leaves the block. */
void bounds_range_note_step(Exec *x, const Type *type, Lane base, const Place *place, int64_t low, int64_t high,
                            Term poison);

/* Takes over the UB of the access's leaving its block, if it can, and then also that part of the pointer's poison. */
bool bounds_range_require(Exec *x, const Type *type, const Place *place, Term length, Lane *pointer);

/* Adds the UB of the windows that have grown. */
void bounds_range_flush(Exec *x);

/* The target's UB, but for what plainly makes the source undefined too. */
Term bounds_range_new_ub(const Run *source, const Run *target);
