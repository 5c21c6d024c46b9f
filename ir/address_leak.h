/* LangRef, "Pointer Capture". LLVM casts a `captures(none)` parameter to an integer to compare it or to take a
 * distance, so a cast alone is no fault. But an address that is stored, passed or returned may not take the place of
 * poison. */
#pragma once

#include "ir/ir.h"
#include "support/arena.h"

/* Only the target hands on the address of a parameter whose attribute rules that out. */
bool ir_leaks_new_address(Arena *arena, const Pair *pair);
