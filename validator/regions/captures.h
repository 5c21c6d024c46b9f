/* An alloca that escapes is out of every callee's reach until it does, and no pointer that is loaded before then leads
 * to it. Up to 32 such allocas are *tracked*: each has a bit in NodeInfo.uncaptured. */
#pragma once

#include "validator/regions/proof.h"

/* By the source's register: the bit of an alloca, or 0. */
const uint32_t *captures_choose_tracked(Proof *p);
