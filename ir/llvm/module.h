/* LLVM modules, behind handles. Only ir/llvm/ includes LLVM's headers. */
#pragma once

#include <stddef.h>

#include "ir/ir.h"
#include "ir/llvm/input.h"
#include "support/merkle.h"
#include "support/vec.h"

typedef struct IrModule IrModule;

/* A function with a body. It is valid as long as its module. */
typedef struct {
  IrModule *module;
  void *function;
  const char *name; /* without the '@'; the number of an unnamed one */
} IrHandle;

typedef VEC(IrHandle) IrHandles;
typedef VEC(const char *) IrNames;

const char *ir_llvm_version(void);

/* Parses, upgrades and verifies text or bitcode; "-" is standard input. On failure it gives NULL, and `*error` is
 * "file:line:column: message", in the arena. */
IrModule *ir_module_read(Arena *arena, const char *path, const char **error);
IrModule *ir_module_parse(Arena *arena, const char *name, const char *data, size_t size, const char **error);
void ir_module_free(IrModule *module);
bool ir_has_module_flag(IrModule *module, const char *name);
bool ir_has_coroutines(IrModule *module);
uint64_t ir_module_serial(const IrModule *module); /* no other module of this process has it */

bool ir_input_read(Arena *arena, const char *path, IrInput *input, const char **error);
IrInput ir_input_text(const char *name, const char *text);
IrModule *ir_input_parse(Arena *arena, const IrInput *input, const char **error);
const char *ir_module_triple(IrModule *module); /* "" if it has none */
char *ir_module_text(Arena *arena, IrModule *module);

/* The functions that have a body, in the file's order. */
const IrHandle *ir_module_functions(IrModule *module, uint32_t *count);
const IrHandle *ir_module_find(IrModule *module, const char *name); /* in constant time; NULL if it has no body */

/* Text that parses alone: the function, with the target lines and the declarations, globals, attributes and metadata
 * that it needs. With `bodies`, the functions that it reaches keep theirs. */
char *ir_extract(Arena *arena, IrHandle function, bool bodies);

/* "file.c:12" from the debug information, or NULL. */
const char *ir_origin(Arena *arena, IrHandle function);

/* Hashes of a function and of all that its verdict can depend on. They do not change with the names of the function,
 * its values and blocks, with debug information, or with anything else in the file. */
typedef Digest IrFingerprint;
IrFingerprint ir_fingerprint(IrHandle function);

/* Whether the two are the same up to names, with the same attributes, metadata, callees, globals and layout. */
bool ir_identical(IrHandle source, IrHandle target);
/* Whether their own text is the same up to names, whatever the globals that they mention are. */
bool ir_same_code(IrHandle a, IrHandle b);

uint32_t ir_instruction_count(IrHandle function);

uint32_t ir_block_count(IrHandle function);

/* Some block branches to one that does not come after it. */
bool ir_may_loop(IrHandle function);
