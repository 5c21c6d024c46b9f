#pragma once

#include "ir/llvm/relation/model.h"

/* Adds the variable to the relation's `split_variables`, if the target lacks it or has it as a boolean. */
void guess_pieces(Arena *arena, IrRelation *relation, Symbol *whole);
