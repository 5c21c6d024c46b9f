/* Undoes loop-idiom in the target: a memset, memcpy or memmove before a loop is spread over that loop's iterations.
 * The result can do all that the target can, so a proof for it is one for the target. docs/internals/vector-loops.md
 * has the argument. */
#pragma once

#include "ir/ir.h"
#include "support/vec.h"

typedef struct {
  const Inst *before; /* the instruction of the loop before which it is stored */
  const Type *type;
} SpreadPiece;

typedef struct {
  const Inst *call;
  VEC(SpreadPiece) pieces; /* what each iteration stores, side by side, from the lowest address up */
  bool descends;           /* the first iteration stores the last bytes */
} SpreadCall;

typedef VEC(SpreadCall) SpreadCallVec;

/* The calls are in one block, in order, and that block jumps to the loop. NULL if they cannot be spread. */
const Function *spread_calls(Arena *arena, const Pair *pair, const SpreadCallVec *calls);
