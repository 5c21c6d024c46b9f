#pragma once

#include "ir/llvm/module.h"

/* Whether the debug information places the function outside the file that was compiled, as in a header. */
bool ir_is_from_another_file(Arena *arena, IrHandle function);
