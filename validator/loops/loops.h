/* Pairs that may loop. */
#pragma once

#include "validator/check/check.h"

/* The verdict without undef inputs. */
Outcome loops_check(Check *c);

/* Whether a proof by induction goes through where some of these inputs are undef. */
bool loops_prove_with_undef(Check *c, const Outcome *proof, const bool *undef_inputs);

/* deep.c: looks for a counterexample by long concrete runs, first on the leads that are not NULL.
 * The outcome is `incorrect` or `unknown`. */
Outcome loops_run_deep(Check *c, Model *const *leads, uint32_t lead_count, double deadline);
