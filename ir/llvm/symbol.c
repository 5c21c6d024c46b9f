/* What linkage and uses say about a global. */
#include "ir/llvm/loaded.h"

Definition symbol_definition(const Symbol *symbol) {
  if (LLVMIsDeclaration(symbol->value)) return DEFINITION_NONE;
  if (native_is_interposable(symbol->value) || LLVMIsAGlobalIFunc(symbol->value)) return DEFINITION_REPLACEABLE;
  switch (LLVMGetLinkage(symbol->value)) {
  case LLVMExternalLinkage:
  case LLVMInternalLinkage:
  case LLVMPrivateLinkage: return DEFINITION_EXACT;
  case LLVMAvailableExternallyLinkage:
  case LLVMLinkOnceODRLinkage:
  case LLVMWeakODRLinkage: return DEFINITION_EQUIVALENT;
  default: return DEFINITION_REPLACEABLE;
  }
}

bool symbol_is_internal(const Symbol *symbol) {
  LLVMLinkage linkage = LLVMGetLinkage(symbol->value);
  return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage;
}

bool symbol_has_initializer(const Symbol *symbol) {
  return LLVMIsAGlobalVariable(symbol->value) && symbol_definition(symbol) >= DEFINITION_EQUIVALENT &&
         !LLVMIsExternallyInitialized(symbol->value);
}

bool symbol_is_private_constant(const Symbol *symbol) {
  return symbol_is_internal(symbol) && symbol_has_initializer(symbol) && LLVMIsGlobalConstant(symbol->value);
}

static bool is_copy_source(LLVMValueRef user, LLVMUseRef use) {
  return (LLVMIsAMemCpyInst(user) || LLVMIsAMemMoveInst(user)) && use == LLVMGetOperandUse(user, 1) &&
         LLVMIsNull(LLVMGetOperand(user, 3));
}

static bool is_only_read(LLVMValueRef variable) {
  Arena arena = {0};
  VEC(LLVMValueRef) pointers = {0};
  Map seen = {0};
  VEC_PUSH(&arena, &pointers, variable);
  bool only_read = true;
  while (only_read && pointers.count) {
    LLVMValueRef pointer = VEC_POP(&pointers);
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use && only_read; use = LLVMGetNextUse(use)) {
      LLVMValueRef user = LLVMGetUser(use);
      if (LLVMIsAGetElementPtrInst(user) || LLVMIsAPHINode(user) || LLVMIsASelectInst(user) ||
          (LLVMIsAConstantExpr(user) && LLVMGetConstOpcode(user) == LLVMGetElementPtr)) {
        if (!map_get(&seen, (uintptr_t)user)) VEC_PUSH(&arena, &pointers, user);
        map_put(&arena, &seen, (uintptr_t)user, 1);
      } else {
        only_read = (LLVMIsALoadInst(user) && !LLVMGetVolatile(user)) || is_copy_source(user, use);
      }
    }
  }
  arena_free(&arena);
  return only_read;
}

bool symbol_is_fixed(Symbol *symbol) {
  if (!symbol_has_initializer(symbol)) return false;
  if (LLVMIsGlobalConstant(symbol->value)) return true;
  if (symbol->writes == WRITES_UNKNOWN)
    symbol->writes = symbol_is_internal(symbol) && is_only_read(symbol->value) ? WRITES_NONE : WRITES_SOME;
  return symbol->writes == WRITES_NONE;
}
