/* Where the addresses of a function's blocks go. */
#pragma once

#include "ir/ir.h"
#include "support/arena.h"

enum { LABELS_ARE_SHOWN = UINT32_MAX };

/* How many operands of the function's instructions are a blockaddress. Gives LABELS_ARE_SHOWN unless each goes only
 * through selects and phis into an indirectbr, and no indirectbr takes any other address. */
uint32_t labels_only_branched_to(Arena *arena, const Function *function);
