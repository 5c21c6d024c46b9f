/* Where a formula is a real number. An identity holds only where both sides are: sqrt(a * b) is not sqrt(a) * sqrt(b),
 * and a is not a * b / b. */
#pragma once

#include "ir/sem/float/formula.h"

/* Whether the operation is undefined for some real operands. */
bool domain_is_restricted(MathOp op);

/* Whether `wide` is defined wherever `narrow` is. It may err towards false. */
bool domain_contains(Exec *x, const Formula *wide, const Formula *narrow);
