/* Whether another thread can get at the memory that a write of the target goes to. threads.c asks. */
#pragma once

#include "validator/obligations/obligations.h"

/* An `unordered` store of a pointer comes before the write, and may have handed its memory to another thread. Which
 * pointers a published one leads to is not asked. */
Term publication_may_precede(Obligations *o, const Access *write);

/* A local that has not escaped can still get to another thread without a further release: by a relaxed store here, in
 * a callee or in the caller. That thread then relies on a release that came before this write. */
Term publication_may_follow(Obligations *o, const Access *write);

/* A fence, and after it a monotonic store of the local's address, are that publication beyond doubt. */
Term publication_surely_follows(Obligations *o, const Access *write);

/* A block that ends its life before the next synchronising event is no other thread's to use. */
Term publication_block_may_end_first(Obligations *o, const Access *write);

/* LangRef, 'writable': the callee stores to such an argument on entry. */
Term publication_is_passed_as_writable(Obligations *o, const Access *write);
