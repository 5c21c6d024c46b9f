/* What SVE's predicated instructions share. */
#pragma once

#include "ir/sem/intrinsics/generic/vector.h"

/* In a variant: where the governing predicate is false, a lane is undefined or zero. Otherwise it is kept.
 * LLVM may leave an operand in an undefined lane, so it is poison if one of them is. */
enum { UNDEFINED = 1 << 28, ZEROING = 1 << 29 };

/* The lane of the result, given what it is when active and what would be kept. */
Lane sve_govern(Exec *x, uint32_t variant, Lane predicate, Lane active, Lane kept);
