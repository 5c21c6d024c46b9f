#pragma once

#include "validator/validate.h"

typedef Result (*Validator)(Arena *arena, const CheckOptions *options, IrHandle source, IrHandle target);

/* As `run`, which takes a recursive call for an unknown one. Where the source calls itself, a proof may also turn its
 * tail calls into a loop, and a counterexample may go a few calls deep. */
Result validate_with_recursion(Arena *arena, Validator run, const CheckOptions *options, IrHandle source,
                               IrHandle target);
