/* An internal variable that is only loaded and stored at constant offsets is as good as one variable for each offset.
 */
#pragma once

#include "ir/llvm/relation/copy.h"

typedef struct {
  int64_t offset;
  LLVMTypeRef type;
  ValueVec loads, stores;
} VariableSlot;
typedef VEC(VariableSlot) VariableSlots;

/* By offset. False if the address has another use, or if accesses overlap in part or leave the variable. */
bool variable_slots(Arena *arena, LLVMValueRef variable, VariableSlots *slots);

/* Rewrites the source's accesses to each variable that the relation splits. False if the relation does not fit. */
bool variables_split(const ModuleCopy *source, const IrRelation *relation);
