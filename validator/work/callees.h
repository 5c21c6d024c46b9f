/* A proof may rest on attributes that the target adds to a callee, because that callee is a pair of its own. Where only
 * some functions are to be checked, it may not be among them, and has to be checked for its callers' sake. */
#pragma once

#include "validator/validate.h"

/* validate(), and then the same for each callee that has gained attributes, and for theirs. The verdict is no better
 * than any of those. `options->timeout` covers them all. */
Result validate_with_callees(Arena *arena, const CheckOptions *options, IrHandle source, IrHandle target);
