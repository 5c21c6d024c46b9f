/* A bare address is a pointer that is tied to no object, so each access through it finds whichever object lies there.
 * Two pointers that are computed from the same one may then lead into different objects. */
#pragma once

#include "ir/ir.h"

/* Either function, or the initialiser of a global, has an `inttoptr`, or a pointer whose null is a valid address. */
bool ir_may_have_bare_addresses(const Pair *pair);

/* The same, of the initialisers alone. */
bool ir_globals_may_hold_bare_addresses(const Pair *pair);
