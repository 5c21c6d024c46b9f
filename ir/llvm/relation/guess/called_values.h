/* Guesses which function pointers are one of a few functions, from the !callees that the target has gained. */
#pragma once

#include "ir/llvm/relation/model.h"

typedef VEC(ModuleFact) ModuleFactVec;

ModuleFactVec guess_called_values(Arena *arena, const IrRelation *relation);
