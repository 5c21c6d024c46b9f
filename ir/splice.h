/* Inlining, in the compact IR. The result refines the function: it only loses some promises that the callee and the
 * call made. So it may stand in for a source, and never for a target. */
#pragma once

#include "ir/ir.h"
#include "support/arena.h"

/* Calls of intrinsics to take as models. Each may be NULL. */
typedef struct {
  const Inst *start, *end; /* llvm.lifetime.start and llvm.lifetime.end */
  const Inst *declaration; /* llvm.experimental.noalias.scope.decl. Without it, a spliced body has no alias scopes */
  const Inst *copy;        /* llvm.memcpy, for `byval` */
} SpliceModels;

/* Whether the call's callee has a body that ir_splice() can put in its place. */
bool ir_can_splice(const Function *caller, const Inst *call, const SpliceModels *models);

/* `chosen` is by register. Each chosen call must be one that can be spliced. NULL if the callees have different
 * personalities. */
const Function *ir_splice(Arena *arena, const Function *caller, const bool *chosen, const SpliceModels *models);

/* With calls in place of the chosen invokes, where ir/invokes.h allows that. NULL if the function has a
 * blockaddress, or a personality that handles traps. */
const Function *ir_lower_invokes(Arena *arena, const Function *f, const bool *chosen);

/* The block that a label of the imported function leads to; NULL if it is of another function. */
const Block *ir_block_of_label(const Function *f, const Block *label);
