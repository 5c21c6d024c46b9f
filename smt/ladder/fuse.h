#pragma once

#include "smt/term.h"

/* Facts, one for each that was given, that can be true if those can. None if there are no bytes to fuse. */
TermVec fuse_bytes(Smt *s, Arena *arena, const Term *facts, uint32_t count);
