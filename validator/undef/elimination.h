/* When a proof without undef inputs holds with them too. */
#pragma once

#include "ir/sem/world.h"

typedef enum {
  ELIMINATION_NONE,            /* the input's choices have to be encoded */
  ELIMINATION_DEFINED,         /* the source rules undef out by an attribute */
  ELIMINATION_FIXED,           /* the target settles on one value of it, or ignores it */
  ELIMINATION_LIKE_POISON,     /* the source does no better with undef than with poison */
  ELIMINATION_POINTWISE,       /* each value that the target returns, stores or passes uses it at most once */
  ELIMINATION_IF_WELL_DEFINED, /* the same, if the source is UB wherever the target needs one value and gets several */
} UndefElimination;

/* Other than ELIMINATION_NONE, and on its condition: if the pair is correct while this input is never undef, then it is
 * correct, whichever of the other inputs may be undef in both statements. Inputs are numbered as in uses.h. */
UndefElimination undef_elimination(World *world, uint32_t input);

/* Whether the source makes a choice, such as a freeze, that could follow what the target draws from the outside. */
bool undef_source_adapts(World *world);
