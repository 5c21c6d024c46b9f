/* Which method is tried on a pair, in what order, and for how long. */
#pragma once

#include "validator/validate.h"

Result strategy_check(Arena *arena, const CheckOptions *options, IrHandle source, IrHandle target, Stats *stats,
                      double deadline);
