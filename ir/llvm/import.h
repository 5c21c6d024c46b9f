/* From LLVM's functions to the compact IR. */
#pragma once

#include "ir/llvm/module.h"

typedef struct {
  uint32_t vscale;  /* at least 1 */
  bool bodies;      /* import the bodies of the functions that the pair reaches too, where that succeeds */
  uint32_t langref; /* the major version of LLVM whose rules hold; 0 to go by the modules and by this build */
} ImportOptions;

/* Something that we do not model. */
typedef struct {
  const char *construct; /* short, and the same wherever it is met: "callbr", "metadata !foo" */
  Side side;
  const char *where; /* "block %loop, instruction 3", or "" */
} Unsupported;

/* NULL if something is unsupported, which includes types that differ, layouts that disagree on something that the
 * functions use, and input past the limits. */
const Pair *ir_import_pair(Arena *arena, IrHandle source, IrHandle target, ImportOptions options, Unsupported *why);

/* A function as LLVM prints it, without debug records. Printing is slow, so it waits until it is needed. */
typedef struct {
  const char *header;         /* "define ... {" */
  const char *const *labels;  /* by block index, without the '%' */
  const char *const *names;   /* by register: "%x", "%3", or "" for a void instruction */
  const char *const *lines;   /* by register: the instruction on one line; "" for a parameter */
  const char *const *origins; /* by register: "file.c:12" from the debug information, or NULL */
} Listing;

Listing ir_listing(Arena *arena, const Function *function);

/* Constructs that a pair is refused for, which callers tell apart. */
#define CONSTRUCT_OTHER_RETURN_TYPE "return types that differ"
#define CONSTRUCT_OTHER_PARAMETERS "function types that differ"
