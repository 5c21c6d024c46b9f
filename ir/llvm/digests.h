/* Digests by which the store knows a pair again. */
#pragma once

#include "ir/llvm/module.h"

/* What ir_surroundings() has worked out about two modules. A zeroed one is empty. It must not outlive them. */
typedef struct {
  const IrModule *modules[SIDE_COUNT];
  IrFingerprint header, whole;
  bool has_whole;
} IrSurroundingsCache;

/* All that a check of the pair may read, in both modules: the two functions, all that they reach, the other module's
 * counterpart of each of those, the users of the internal ones, and what a module says outside its symbols. */
IrFingerprint ir_surroundings(IrSurroundingsCache *cache, IrHandle source, IrHandle target);

/* A function of an extract (ir_extract) with all that it reaches, but for its own name and those of values and blocks.
 * It covers only what every release has kept in an extract, so an old and a new extract of one function agree. */
IrFingerprint ir_outline(IrHandle function);
