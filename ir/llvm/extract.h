/* The IR that a failure is kept with. */
#pragma once

#include "ir/llvm/module.h"

/* A symbol with all that it reaches, so that a pair keeps its verdict when both sides are extracted. `other` is the
 * module of the other side. "" if the module has no symbol of that name. */
char *ir_extract_symbol(Arena *arena, IrModule *module, const char *name, IrModule *other);
/* All of the module, with each symbol as in its own extract. */
char *ir_extract_all(Arena *arena, IrModule *module, IrModule *other);

/* As ir_module_find(), for a name from a record or the store, where bytes that are not UTF-8 are escaped. */
const IrHandle *ir_module_find_shown(IrModule *module, const char *name);

/* The function's own text. It does not parse alone. */
char *ir_function_text(Arena *arena, IrHandle function);

/* The name in the source, for a mangled name of C++, Rust or D; otherwise NULL. */
const char *ir_demangle(Arena *arena, const char *name);
