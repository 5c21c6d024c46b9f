#pragma once

#include "ir/ir.h"
#include "support/vec.h"

/* The callees whose bodies were run in place of their calls, each once. The verdict rests on those bodies. */
typedef struct InlinedCallees {
  VEC(const Function *) sides[SIDE_COUNT];
} InlinedCallees;
