/* Vectorised reductions over memory that may hold undef (docs/internals/undef.md, "Loops"). */
#pragma once

#include "ir/sem/world.h"

/* Fills `fixed`, by side and register, with loads that may be taken to fix one draw each: if the pair is correct then,
 * it is correct. False if there are none, or no vector of the target accumulates them. */
bool reductions_fixed_loads(World *world, const bool *fixed[SIDE_COUNT]);
