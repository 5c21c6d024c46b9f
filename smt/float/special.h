/* What IEEE 754 prescribes for infinities, NaNs and invalid operations. Circuits and lemmas share it. */
#pragma once

#include "smt/float/float.h"

typedef struct {
  Term applies, result; /* where it does not apply, the result is no NaN and comes from rounding a real number */
  Term nan;
} Special;

/* For the arithmetic operations that give a float. */
Special float_special(Smt *s, FloatOp op, Term a, Term b, Term c);
