/* What a pass did to a mutant, coarsely enough that one fold gives few different answers. */
#include "ir/llvm/mutate/mutation.h"

static uint64_t operand_class(LLVMValueRef operand) {
  if (LLVMIsAInstruction(operand)) return 8 + (uint64_t)LLVMGetInstructionOpcode(operand);
  if (LLVMIsAFunction(operand)) return 256 + (uint64_t)LLVMGetIntrinsicID(operand);
  if (!LLVMIsAConstant(operand)) return 0;
  return LLVMIsUndef(operand) ? 1 : LLVMIsNull(operand) ? 2 : 3;
}

static uint64_t instruction_class(LLVMValueRef inst) {
  LLVMTypeRef type = LLVMTypeOf(inst);
  uint64_t hash = hash_add(LLVMGetInstructionOpcode(inst), native_flags(inst).all);
  hash = hash_add(hash, 2 * (uint64_t)(lane_type(type) != type) + (lane_width(type) == 1));
  if (LLVMIsAICmpInst(inst)) hash = hash_add(hash, LLVMGetICmpPredicate(inst));
  if (LLVMIsAFCmpInst(inst)) hash = hash_add(hash, LLVMGetFCmpPredicate(inst));
  /* A sum, so that operands which are only put in order make no difference. */
  uint64_t operands = 0;
  for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(inst); i++)
    operands += hash_mix(operand_class(LLVMGetOperand(inst, i)) + 1);
  return hash_add(hash, operands);
}

/* What both have cancels out. */
uint64_t ir_change_hash(IrHandle before, IrHandle after) {
  uint64_t difference = 0;
  EACH_INSTRUCTION (inst, before.function)
    difference += instruction_class(inst);
  EACH_INSTRUCTION (inst, after.function)
    difference -= instruction_class(inst);
  return difference;
}

bool ir_is_degenerate(IrHandle function) {
  LLVMValueRef first = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function.function));
  if (LLVMIsAUnreachableInst(first)) return true;
  return LLVMIsAReturnInst(first) && LLVMGetNumOperands(first) && LLVMIsUndef(LLVMGetOperand(first, 0));
}
