/* Calls that the source may leave out: one of an allocator whose block it can do without, and the repetition of a call
 * that reads nothing.
 *
 * That is a choice of the source's. It is made without a quantifier: the source leaves such a call out unless the
 * target makes one in the same place. Any way of choosing is safe for a proof. Where another might have matched the
 * target, Event.optional withholds the counterexample. */
#pragma once

#include "ir/sem/call/event.h"

/* Whether the target's next event is like this one of the source's, and with `by_arguments` has its numbers too. A
 * block that nobody sees is then no match for one that escapes. */
Term optional_target_makes(Exec *x, const Event *event, bool by_arguments);

/* Runs a call, unless it repeats the one before and is left out. */
Value optional_run_unless_repeated(Exec *x, Event event);
