/* LangRef, "Global Variables" and "Functions": a constant or a function with unnamed_addr may be merged with an equal
 * one, as late as by the linker. Each has a block of its own here, so comparisons have to allow for that. */
#pragma once

#include "ir/sem/memory/records.h"

/* The two point into different globals that have been merged. Both sides get the same answer, and no counterexample
 * rests on it. */
Term merging_joins(Exec *x, const Type *type, Lane a, Lane b);
