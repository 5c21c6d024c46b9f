/* LangRef, 'llvm.invariant.start': the bytes do not change until an llvm.invariant.end that takes its result.
 *
 * Only the source's promise is used, and only that of a call whose result has no use, so that nothing can end it. */
#pragma once

#include "ir/sem/memory/records.h"

/* The result of a load that found `loaded`. Where such a call covers it, that is what memory held at the call, and the
 * source is UB if the two differ. */
Value invariant_start_load(Exec *x, const PlaceVec *places, Value loaded);
