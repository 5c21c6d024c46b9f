/* Random modules of several functions and internal variables, and mistakes in what passes make of them. */
#pragma once

#include "support/arena.h"
#include "support/hash.h"

/* The exports are `i8 @e0(i8, i8)` and so on. They look at only so many values of each argument. */
enum { EXPORT_COUNT = 2, ARGUMENT_VALUES = 4 };

/* It has no UB, no poison and no choices, and each call returns. All that it shows goes to `void @out(i8)` or is
 * returned. */
const char *module_generate(Arena *arena, Random *random);

/* Changes one constant or attribute of the target. */
const char *module_mutate_target(Arena *arena, Random *random, const char *target);

/* Changes one constant in a line that both have, so that what a pass concluded from that line may be false. */
void module_mutate_both(Arena *arena, Random *random, const char **source, const char **target);
