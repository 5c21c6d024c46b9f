/* Looks for a counterexample that no fast-math rewrite and no maths library can explain, by replaying the pair on a few
 * ordinary numbers (ir/sem/float/tolerance.h). */
#pragma once

#include "validator/check/check.h"

/* `approximated` is an attempt whose only counterexample rested on an approximation. Any verdict but `incorrect` says
 * nothing. */
Outcome samples_refute(Check *c, const Outcome *approximated);
