#pragma once

#include "ir/llvm/input.h"
#include "support/arena.h"

/* For another opt: the text with @"0" in place of each @0, so that the numbers do not shift when a pass removes a
 * global, and a function can be asked for by name. Bitcode stays as it is. */
IrInput ir_input_with_named_globals(Arena *arena, IrInput input);
