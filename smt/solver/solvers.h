/* The solvers, in the order in which they are asked. No program is started until a query or a version is wanted. */
#pragma once

#include "support/arena.h"

typedef struct Solvers Solvers;

/* From a comma-separated list of solvers' names or paths; a path's file name must start with a solver's name.
 * NULL asks for the default: Boolector, then those of the others that are installed.
 * A malformed list gives NULL and sets `error`. A solver that is not installed is no error: it is passed over. */
Solvers *solvers_new(Arena *arena, const char *list, const char **error);

/* Names each solver that was asked for and is not installed, with the way to install it; NULL if there is none. */
const char *solvers_missing(Solvers *solvers);

/* Such as "boolector 1.5.118, z3 4.8.12". It runs each program. */
const char *solvers_versions(Solvers *solvers);
