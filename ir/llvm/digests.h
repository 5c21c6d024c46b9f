/* Digests by which the store knows a pair again. */
#pragma once

#include "ir/llvm/module.h"
#include "support/merkle.h"

/* What ir_surroundings() has worked out about two modules. It starts with its arena alone, and must neither move nor
 * outlive the modules. */
typedef struct {
  Arena *arena;
  IrModule *modules[SIDE_COUNT];
  IrFingerprint header;
  Merkle *symbols;
} IrSurroundingsCache;

/* All that a check of the pair may read, in both modules: the two functions, all that they reach, the other module's
 * counterpart of each of those, the users of the internal ones, and what a module says outside its symbols. */
IrFingerprint ir_surroundings(IrSurroundingsCache *cache, IrHandle source, IrHandle target);

/* A symbol of an extract (ir/llvm/extract.h) with all that it reaches, but for its own name and those of values and
 * blocks. It covers only what every release has kept in an extract, so an old and a new extract of one function agree.
 * False if there is no such symbol. */
bool ir_outline(IrModule *module, const char *name, IrFingerprint *outline);
