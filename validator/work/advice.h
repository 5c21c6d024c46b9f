/* For a verdict that is not decided: where the check stuck, and what to try. */
#pragma once

#include "validator/work/unit.h"

/* One line, or NULL if there is nothing to add to the reason. */
const char *advice_for(Arena *arena, const Options *options, const Finding *finding);
