/* Invokes that do no more than a call would, as SimplifyCFG finds them. */
#pragma once

#include "ir/ir.h"
#include "support/arena.h"

typedef enum {
  INVOKE_MATTERS,
  INVOKE_PASSES_ON,     /* its landing pad only resumes the exception */
  INVOKE_NEVER_UNWINDS, /* it is `nounwind`, or to land is UB */
} InvokeKind;

/* LangRef, 'nounwind': with SEH, a trap in any callee may reach the pad. */
bool ir_handles_traps(const Global *personality);

/* Under a personality that handles no traps. */
InvokeKind ir_invoke_kind(const Inst *invoke);

const Inst *ir_landingpad_of(const Block *pad);

/* With calls in place of the chosen invokes, where they do not matter. `chosen` is by register. The result refines the
 * function. NULL if that has a blockaddress, or a personality that handles traps. */
const Function *ir_lower_invokes(Arena *arena, const Function *f, const bool *chosen);
