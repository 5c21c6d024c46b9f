/* Vector instructions as one scalar instruction for each lane, in the compact IR.
 *
 * The result can do all that the function can, and perhaps more: lanes that shared an undef vary independently, and a
 * mask that is poison is UB. So it may stand in for a target, and never for a source. */
#pragma once

#include "ir/ir.h"
#include "support/arena.h"

/* Splits those of the target's instructions that are chosen, by register, and that can be split. The others get their
 * vectors from `insertelement`. NULL if the function has to stay as it is. */
const Function *ir_scalarize(Arena *arena, const Pair *pair, const bool *chosen);
