/* The fact that a pointer is one of some functions, on which CalledValuePropagation bases !callees.
 *
 * It is owed and assumed by the same instructions, which give poison where the pointer is none of them. The obligation
 * shows that they change nothing, also if the pointer holds undef. */
#include "ir/llvm/relation/copy.h"

bool callees_include(const ModuleFact *fact, LLVMValueRef value) {
  VEC_EACH (callee, &fact->callees)
    if ((*callee)->value == value) return true;
  return LLVMIsAConstantPointerNull(value);
}

LLVMValueRef callees_or_poison(const ModuleCopy *copy, const ModuleFact *fact, LLVMValueRef pointer) {
  /* The comparisons would break these. */
  for (unsigned i = 0; i < LLVMCountParams(copy->root); i++)
    remove_attributes(copy->root, i + 1, NAMES("captures"));
  LLVMValueRef is_listed = LLVMBuildIsNull(copy->builder, pointer, "");
  VEC_EACH (callee, &fact->callees) {
    LLVMValueRef is_same = LLVMBuildICmp(copy->builder, LLVMIntEQ, pointer, copy_of(copy, *callee), "");
    is_listed = LLVMBuildOr(copy->builder, is_listed, is_same, "");
  }
  return LLVMBuildSelect(copy->builder, is_listed, pointer, LLVMGetPoison(LLVMTypeOf(pointer)), "");
}

/* The result of an invoke has no such place, and stays as it is. */
static LLVMValueRef first_after(const ModuleCopy *copy, LLVMValueRef value) {
  if (LLVMIsAArgument(value)) return LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(copy->root));
  return function_of(value) == copy->root ? LLVMGetNextInstruction(value) : NULL;
}

void callees_assume(const ModuleCopy *copy, const ModuleFact *fact, LLVMValueRef pointer) {
  LLVMValueRef place = first_after(copy, pointer);
  if (!place) return;
  ValueVec users = {0};
  for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use))
    VEC_PUSH(copy->arena, &users, LLVMGetUser(use));
  LLVMPositionBuilderBefore(copy->builder, place);
  LLVMValueRef listed = callees_or_poison(copy, fact, pointer);
  VEC_EACH (user, &users)
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(*user); i++)
      if (LLVMGetOperand(*user, i) == pointer) LLVMSetOperand(*user, i, listed);
}
