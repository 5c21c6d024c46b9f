#pragma once

#include "smt/tactics/tactics.h"

/* Facts, one for each that was given, that can be true if those can. None if there are no bytes to fuse. */
TermVec fuse_bytes(Decider *d, Arena *arena, const Term *facts, uint32_t count);
