/* Inlining, in the compact IR. The result refines the function: it only loses or repeats promises that the callee and
 * the call made. So it may stand in for a source, and never for a target. */
#pragma once

#include "ir/ir.h"
#include "support/arena.h"
#include "support/map.h"

/* Calls of intrinsics to take as models, each of which may be NULL, and what else a splice needs. */
typedef struct {
  const Inst *start, *end; /* llvm.lifetime.start and llvm.lifetime.end */
  const Inst *declaration; /* llvm.experimental.noalias.scope.decl. Without it, a spliced body has no alias scopes */
  const Inst *copy;        /* llvm.memcpy, for `byval` */
  const Pair *pair;
  Map *kept_callees; /* an earlier splice relies on their staying calls. It is the same for all splices of a function */
} SpliceModels;

/* Whether the call's callee has a body that ir_splice() can put in its place. */
bool ir_can_splice(const Function *caller, const Inst *call, const SpliceModels *models);

/* `chosen` is by register. Each chosen call must be one that can be spliced. NULL if the callees have different
 * personalities. */
const Function *ir_splice(Arena *arena, const Function *caller, const bool *chosen, const SpliceModels *models);
