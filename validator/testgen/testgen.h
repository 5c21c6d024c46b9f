/* Counterexamples deep in a large function, where a formula for all paths is too much for a solver.
 *
 * Both sides run on plain numbers, millions of instructions a second. Memory and the results of calls are drawn when
 * they are first read, so linked structures come into being as the code walks them. Inputs that reach new branches are
 * kept and mutated, guided by the comparisons that they met.
 *
 * None of that is trusted. When the two runs differ, the semantics run along the same path with the same values, a
 * solver fills in the rest of the input, and the ordinary replay gives the verdict. */
#pragma once

#include "validator/check/check.h"

/* `incorrect`, or `unknown`. The pair has been imported with its callees' bodies. */
Result testgen_refute(Arena *arena, const CheckOptions *options, const Pair *pair, Stats *stats, double deadline);
