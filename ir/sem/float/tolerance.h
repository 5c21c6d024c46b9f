/* Counterexamples in spite of fast-math flags and inexact library functions, on inputs that are all constants.
 *
 * Under FLOATS_SAMPLED, such a result of the source's is any float within a generous radius of its value as written:
 * what comes of changing each operand and each step by half of the format's digits. The target runs as written, and
 * has to be accurate to well within that. So a result outside the radius is another real number, which no algebraically
 * equivalent expression has. Near overflow, underflow and singularities the source's result is anything at all.
 *
 * Under FLOATS_REWRITTEN the target's operations also make one rewrite each that their own flags allow. */
#pragma once

#include "ir/sem/float/calc.h"

/* Gives the source's operation the central value of each operand that is a range. After the operands are read. */
void tolerance_read(Calc *c);

/* Sets c->outcome.estimate, and gives the number to go on with. */
Term tolerance_apply(Calc *c, Term number);

/* The same for an operation that changes at most the sign of its first operand. */
Term tolerance_copy(Calc *c, Term number);
