#pragma once

#include "support/arena.h"

/* What the failures from one bug have in common: the reason, the pass, and the operations that one side has more of
 * than the other. Names, types and constants play no part. "value differs in instcombine: mul nsw -> shl nsw" */
const char *failure_signature(Arena *arena, const char *reason, const char *pass, const char *source_ir,
                              const char *target_ir);
