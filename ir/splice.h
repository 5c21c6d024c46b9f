/* Inlining, in the compact IR. The result refines the function: it only loses or repeats promises that the callee and
 * the call made. So it may stand in for a source, and never for a target. */
#pragma once

#include "ir/ir.h"
#include "support/arena.h"

/* Calls of intrinsics to take as models. Each may be NULL. */
typedef struct {
  const Inst *start, *end; /* llvm.lifetime.start and llvm.lifetime.end */
  const Inst *declaration; /* llvm.experimental.noalias.scope.decl. Without it, a spliced body has no alias scopes */
  const Inst *copy;        /* llvm.memcpy, for `byval` */
  bool follows_llvm_23;    /* as the pair does */
} SpliceModels;

/* Whether the call's callee has a body that ir_splice() can put in its place. */
bool ir_can_splice(const Function *caller, const Inst *call, const SpliceModels *models);

/* `chosen` is by register. Each chosen call must be one that can be spliced. NULL if the callees have different
 * personalities. */
const Function *ir_splice(Arena *arena, const Function *caller, const bool *chosen, const SpliceModels *models);
