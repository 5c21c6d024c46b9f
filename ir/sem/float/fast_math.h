/* The flags that allow rewrites (reassoc, arcp, contract and afn) and !fpmath. Those of one operation are its flag set.
 *
 * The target runs first and computes each operation as it is written. Where the source may be rewritten into an
 * expression of the target's, it takes over that expression's value (rewrite.h). So a proof shows that the target, as
 * written, refines one permitted rewrite of the source.
 *
 * The target may be rewritten further, so no observable result may depend on a fast-math flag that the source's does
 * not. That is plain if every operation of the source has those flags. Otherwise the pair is proved again with the flag
 * sets traced: each flagged result goes through an unknown function that stands for its flag set. A source operation
 * may use the function of any flag set that its own covers. Those functions follow the values through selects, memory,
 * calls and loops. */
#pragma once

#include "ir/sem/float/calc.h"

static inline bool fast_math_covers(FastMath wide, FastMath narrow) {
  return !(narrow.flags & ~wide.flags) && narrow.ulps <= wide.ulps;
}

static inline FastMath fast_math_common(FastMath a, FastMath b) {
  return (FastMath){a.flags & b.flags, a.ulps < b.ulps ? a.ulps : b.ulps};
}

/* Completes c->outcome, whose number is set. It may put another number in its place. */
void fast_math_apply(Calc *c);

/* The same for a negation, which needs no flags and passes on its operand's. */
void fast_math_negate(Calc *c);

/* A comparison under reassoc may be regrouped with an operand's operation that has it too. The second says whether the
 * target has no such comparison that the source may lack. */
void fast_math_compare(Calc *c, Term result);
bool fast_math_comparisons_agree(const Run *source, const Run *target);

/* The name under which operations with this result are filed. It ignores the sign. */
Term fast_math_key(Exec *x, FloatFormat f, Term number);

/* The flag set that all of the source's operations with this key have so far, or NULL if there is none. */
const FastMath *fast_math_granted(Exec *x, Term key);
void fast_math_grant(Exec *x, Term key, FastMath fmf);

/* As sem_float_check_flags(). */
FlagsCheck fast_math_check(const Run *source, Run *target, Term formula);
