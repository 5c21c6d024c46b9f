/* An integer finds a local object only once that is exposed (docs/internals/memory.md). In the value graph a ptrtoint
 * has no side effect, so it may move or go. */
#pragma once

#include "validator/regions/proof.h"

/* Whether that could matter to this pair. */
bool exposure_may_be_lost(Proof *p);

/* When a `noalias` parameter is exposed decides which callees may use it. Whether that could matter to this side. */
bool exposure_of_parameter_may_move(Proof *p, Side side);
