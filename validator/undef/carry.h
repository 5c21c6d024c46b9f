/* When a proof without undef inputs holds with them too. */
#pragma once

#include "ir/sem/world.h"

typedef enum {
  CARRY_NOT,         /* the input's choices have to be encoded */
  CARRY_DEFINED,     /* the source rules undef out by an attribute */
  CARRY_FIXED,       /* the target settles on one value of it, or ignores it */
  CARRY_LIKE_POISON, /* the source does no better with undef than with poison */
  CARRY_POINTWISE,   /* each thing that the target shows draws from it once */
  CARRY_IF_STEADY,   /* the same, if the source is UB wherever the target needs one value and gets several */
} Carry;

/* Other than CARRY_NOT, and on its condition: if the pair is correct while this input is never undef, then it is
 * correct, whichever of the other inputs may be undef in both statements. Inputs are numbered as in uses.h. */
Carry carry_over(World *world, uint32_t input);

/* Whether the source makes a choice, such as a freeze, that could follow what the target draws from the outside. */
bool carry_source_adapts(World *world);
