/* What a step changed in a function, as a unified diff. */
#pragma once

#include "support/json.h"

/* From two functions as LLVM prints them, an array of lines. Each starts with ' ', '-' or '+', or is "@@" where
 * unchanged lines are left out. LLVM numbers unnamed values, blocks, attribute groups and metadata afresh each time, so
 * a line that differs only by such renumbering is unchanged. It is shown as the source has it. */
json_t *diff_of_functions(const char *source, const char *target);
