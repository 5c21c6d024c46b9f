/* Undef. A value that holds undef variables stands for the set of values that they can give it.
 * Every use takes an element afresh, which is a renaming of those variables. */
#pragma once

#include "ir/sem/exec.h"

Term undef_variable(Exec *x, VarInfo info);

/* Any set is the range of some function, so UNDEF_SETS has an unknown function of a draw. Two draws have no relation
 * but equality, and no formula has 2^31 of them, so one that holds for draws of this width holds for all sets. */
enum { DRAW_BITS = 31 };

/* The element that `draw` takes of a set whose element 0 is `first`. `info` and `key`, which may be NO_TERM, name the
 * set. */
Term undef_element(World *world, VarInfo info, Term first, Term draw, Term key);

bool undef_in_lanes(const Smt *s, const Lane *lanes, uint32_t count);

/* Renames the undef variables of the terms together, in place. NO_TERM is passed over. */
void undef_rename(Exec *x, Term *const *terms, uint32_t count);

/* The same, but a variable that `renaming` has met before gets the name that it got then. */
void undef_rename_with(Exec *x, Map *renaming, Term *const *terms, uint32_t count);

/* The element of the set that comes of taking every undef variable for 0. */
Lane undef_first_element(Exec *x, Lane lane);

/* Whether two reads found different things, where the undef that they found is one and the same. */
Term undef_lanes_differ(Exec *x, Lane a, Lane b);

/* Whether two lanes of the value share an undef variable. */
bool undef_ties_lanes(const Smt *s, Value value);

/* The value for one more use. */
Value undef_use(Exec *x, Value value);
Lane undef_use_lane(Exec *x, Lane lane);

/* One element of the set, which no later use changes. */
Value undef_fix(Exec *x, Value value);
Term undef_fix_term(Exec *x, Term t);

/* UB if the value is poison or undef where `enabled` holds. Gives the one value that it otherwise has. */
Value undef_require_defined(Exec *x, Value value, Term enabled, const char *why);
Lane undef_require_defined_lane(Exec *x, Lane lane, Term enabled, const char *why);

Value sem_freeze(Exec *x, Value value);
