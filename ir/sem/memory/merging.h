/* LangRef, "Global Variables" and "Functions": a constant or a function with unnamed_addr may be merged with an equal
 * one, as late as by the linker. Each has a block of its own here, and the axioms let such blocks share an address. */
#pragma once

#include "ir/sem/world.h"

/* The pair's globals that may be merged with another of them. */
typedef VEC(const Global *) Mergeable;
Mergeable merging_candidates(const Pair *pair, Arena *arena);

/* An input, without which no two globals are merged. No counterexample rests on it. */
Term merging_allowed(World *world);

/* The two external blocks may have been merged. It errs towards true for a block that is not a constant. */
Term merging_may_join(World *world, const Mergeable *candidates, Term first, Term second);
