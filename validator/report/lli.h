#pragma once

#include <jansson.h>

#include "support/arena.h"

/* A module whose @main runs both sides of a failure on its inputs, prints their results, and exits with 1 if they
 * differ. NULL where running would show nothing for certain; `*obstacle` then says why. */
const char *lli_program(Arena *arena, const json_t *failure, const char **obstacle);
