#pragma once

#include "ir/llvm/relation/model.h"

/* Which of the source's parameters each of the target's comes from; NULL if there is no way. It uses the facts. */
const ChangedSignature *guess_signature(Arena *arena, const IrRelation *relation, Symbol *before, Symbol *after);
