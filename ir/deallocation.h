/* LangRef, 'dereferenceable': up to LLVM 22, no unknown callee frees the memory of such a parameter. A deallocator
 * does, and from LLVM 23 on, so may any call that is not `nofree`. */
#pragma once

#include "ir/ir.h"
#include "support/arena.h"

bool ir_may_deallocate(const Function *f, bool follows_llvm_23);

/* By register: whether such a call may have been made before the instruction. */
const bool *ir_may_follow_deallocation(Arena *arena, const Function *f, bool follows_llvm_23);
