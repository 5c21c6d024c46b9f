/* Shifts as on unbounded integers, with the modifiers of lane/ops.h. Amounts are unsigned, of any size and width. */
#pragma once

#include "smt/term.h"

Term shift_left(Smt *s, uint32_t op, Term a, Term amount);
Term shift_right(Smt *s, uint32_t op, Term a, Term amount);

/* The end of the range on the side of `a`, to which a result of that sign saturates. */
Term saturation_limit(Smt *s, Term a, uint32_t width, bool sign);
