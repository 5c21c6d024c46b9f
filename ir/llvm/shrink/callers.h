/* What has become of the calls of an internal function. */
#pragma once

#include "ir/llvm/passes/snapshots.h"

/* Whether a caller may have dropped a call on the strength of attributes that the function gained in between. */
bool ir_may_have_lost_calls(IrHandle earlier, IrHandle later);
