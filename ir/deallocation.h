/* LangRef, 'dereferenceable': up to LLVM 22, no unknown callee frees the memory of such a parameter. A deallocator
 * does, and so may an indirect call where the pair knows one. From LLVM 23 on, so may any call that is not `nofree`,
 * and another thread after a release. */
#pragma once

#include "ir/ir.h"
#include "support/arena.h"

/* After a release, another thread may free what this one has been using. */
static inline bool order_releases(Ordering order) { return order >= ORDER_RELEASE; }

bool ir_may_deallocate(const Pair *pair, const Function *f);

/* It also looks into the bodies of callees, and of theirs. */
bool ir_may_deallocate_within(Arena *arena, const Pair *pair, const Function *f);

/* By register: whether such a call may have been made before the instruction; or that one call. */
const bool *ir_may_follow_deallocation(Arena *arena, const Pair *pair, const Function *f);
const bool *ir_may_follow_call(Arena *arena, const Function *f, const Inst *call);
