/* The exact test of whether two rational functions are identical.
 *
 * Their difference is held as a polynomial with rational coefficients, whose variables are expressions and whose
 * exponents may be negative. The newest expression in it is replaced by its definition, again and again, until the
 * polynomial is 0 or has only atoms. What both sides share is therefore seldom expanded. */
#pragma once

#include "ir/sem/float/real.h"

/* False also where the polynomial grows too large. */
bool identity_holds(const RealTable *t, RealExpr a, RealExpr b);
