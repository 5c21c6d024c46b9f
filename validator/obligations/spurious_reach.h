/* In the runs, a callee has whole blocks. Aliasing rules may keep it from some of their bytes, and a counterexample
 * must not rest on those. */
#pragma once

#include "validator/obligations/obligations.h"

void spurious_reach_flag(Obligations *o);
