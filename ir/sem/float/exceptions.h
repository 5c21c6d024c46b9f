/* The exceptions that one operation raises, after IEEE 754-2019, section 7. */
#pragma once

#include "ir/sem/float/calc.h"

/* Adds them to the environment, as far as the operation's exception behaviour says. `result` is the number, or the
 * integer, that it gave. `poison` is that of its operands. */
void exceptions_raise(Calc *c, Term result, Term poison);

/* Whether the target ignores exceptions only of operations whose exceptions the source ignores. It may err towards
 * false. */
bool exceptions_ignored_alike(const Run *source, const Run *target);
