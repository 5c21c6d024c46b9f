/* What linkage and uses say about a global. */
#include <string.h>

#include "ir/llvm/attribute_list.h"
#include "ir/llvm/loaded.h"
#include "ir/llvm/whole.h"
#include "support/util.h"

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

bool symbol_is_discardable(const Symbol *symbol) {
  LLVMLinkage linkage = LLVMGetLinkage(symbol->value);
  return symbol_is_internal(symbol) || linkage == LLVMLinkOnceAnyLinkage || linkage == LLVMLinkOnceODRLinkage ||
         linkage == LLVMAvailableExternallyLinkage;
}

bool symbol_is_reserved(const Symbol *symbol) { return strncmp(symbol->name, "llvm.", strlen("llvm.")) == 0; }

/* LangRef, "Aliases": not if either may be replaced. The linker may also choose another copy of an odr variable, which
 * is then not the one that the alias names, or of an odr alias, which then does not name this exact definition. */
bool alias_is_transparent(IrModule *module, LLVMValueRef value) {
  if (!LLVMIsAGlobalAlias(value) || native_is_interposable(value)) return false;
  int64_t offset;
  const Symbol *object = symbol_object(module, module_symbol(module, value), &offset);
  if (!object || native_is_interposable(object->value)) return false;
  if (symbol_definition(object) != DEFINITION_EXACT) return !LLVMIsAGlobalVariable(object->value);
  return symbol_definition(module_symbol(module, value)) == DEFINITION_EXACT;
}

bool symbol_has_initializer(const Symbol *symbol) {
  return LLVMIsAGlobalVariable(symbol->value) && symbol_definition(symbol) >= DEFINITION_EQUIVALENT &&
         !LLVMIsExternallyInitialized(symbol->value);
}

bool symbol_is_private_constant(const Symbol *symbol) {
  return symbol_is_internal(symbol) && symbol_has_initializer(symbol) && LLVMIsGlobalConstant(symbol->value);
}

static Usage variable_use(LLVMValueRef user, LLVMUseRef use) {
  if (LLVMIsALoadInst(user)) return LLVMGetVolatile(user) ? USAGE_WRITTEN : USAGE_READ;
  if (LLVMIsAStoreInst(user)) return use == LLVMGetOperandUse(user, 1) ? USAGE_WRITTEN : USAGE_ESCAPED;
  if (!LLVMIsAMemIntrinsic(user)) return USAGE_ESCAPED;
  return use == LLVMGetOperandUse(user, 1) && LLVMIsNull(LLVMGetOperand(user, 3)) ? USAGE_READ : USAGE_WRITTEN;
}

static Usage variable_usage(LLVMValueRef variable) {
  Arena arena = {0};
  VEC(LLVMValueRef) pointers = {0};
  Map seen = {0};
  VEC_PUSH(&arena, &pointers, variable);
  Usage usage = USAGE_READ;
  while (usage != USAGE_ESCAPED && pointers.count) {
    LLVMValueRef pointer = VEC_POP(&pointers);
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use && usage != USAGE_ESCAPED; use = LLVMGetNextUse(use)) {
      LLVMValueRef user = LLVMGetUser(use);
      if (LLVMIsAGetElementPtrInst(user) || LLVMIsAPHINode(user) || LLVMIsASelectInst(user) ||
          (LLVMIsAConstantExpr(user) && LLVMGetConstOpcode(user) == LLVMGetElementPtr)) {
        if (!map_get(&seen, (uintptr_t)user)) VEC_PUSH(&arena, &pointers, user);
        map_put(&arena, &seen, (uintptr_t)user, 1);
      } else {
        usage = max_u32(usage, variable_use(user, use));
      }
    }
  }
  arena_free(&arena);
  return usage;
}

static Usage function_usage(LLVMValueRef function) {
  for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef call = LLVMGetUser(use);
    if ((!LLVMIsACallInst(call) && !LLVMIsAInvokeInst(call)) ||
        use != LLVMGetOperandUse(call, (unsigned)LLVMGetNumOperands(call) - 1) ||
        LLVMGetInstructionCallConv(call) != LLVMGetFunctionCallConv(function) ||
        LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(function))
      return USAGE_ESCAPED;
  }
  return USAGE_CALLED;
}

static bool has_callback_metadata(LLVMValueRef function) {
  static const char name[] = "callback";
  unsigned kind = LLVMGetMDKindIDInContext(LLVMGetModuleContext(LLVMGetGlobalParent(function)), name, sizeof name - 1);
  size_t count;
  LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(function, &count);
  bool found = false;
  for (unsigned i = 0; i < count; i++)
    found |= LLVMValueMetadataEntriesGetKind(entries, i) == kind;
  LLVMDisposeValueMetadataEntries(entries);
  return found;
}

bool symbol_is_replaceable_alwaysinline(const Symbol *callee) {
  unsigned kind = attribute_kind("alwaysinline");
  return callee->handle.function && symbol_definition(callee) < DEFINITION_EQUIVALENT &&
         LLVMGetEnumAttributeAtIndex(callee->value, (LLVMAttributeIndex)LLVMAttributeFunctionIndex, kind);
}

bool symbol_is_broker(const Symbol *symbol) {
  return LLVMIsAFunction(symbol->value) && has_callback_metadata(symbol->value);
}

bool symbol_has_unusual_callers(const Symbol *symbol) {
  if (!symbol_is_internal(symbol) || !LLVMIsAFunction(symbol->value)) return false;
  for (LLVMUseRef use = LLVMGetFirstUse(symbol->value); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef call = LLVMGetUser(use);
    if (!LLVMIsACallInst(call) && !LLVMIsAInvokeInst(call)) continue;
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
    if (callee == symbol->value && LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(callee)) return true;
    if (callee && callee != symbol->value && has_callback_metadata(callee)) return true;
  }
  return false;
}

Usage symbol_usage(Symbol *symbol) {
  if (!symbol->usage)
    symbol->usage = !symbol_is_internal(symbol)            ? USAGE_ESCAPED
                    : LLVMIsAFunction(symbol->value)       ? function_usage(symbol->value)
                    : LLVMIsAGlobalVariable(symbol->value) ? variable_usage(symbol->value)
                                                           : USAGE_ESCAPED;
  return symbol->usage;
}

bool ir_is_internal_variable(IrModule *module, const char *name) {
  const Symbol *symbol = module_symbol_named(module, name);
  return symbol && LLVMIsAGlobalVariable(symbol->value) && symbol_is_internal(symbol);
}

bool ir_is_only_called(IrHandle function) {
  return symbol_usage(module_symbol(function.module, function.function)) == USAGE_CALLED;
}

bool symbol_is_fixed(Symbol *symbol) {
  return symbol_has_initializer(symbol) && (LLVMIsGlobalConstant(symbol->value) || symbol_usage(symbol) == USAGE_READ);
}

unsigned module_convention(IrModule *module, LLVMValueRef value) {
  bool is_function = LLVMIsAFunction(value);
  unsigned convention = is_function ? LLVMGetFunctionCallConv(value) : LLVMGetInstructionCallConv(value);
  if (convention != LLVMFastCallConv && convention != LLVMColdCallConv) return convention;
  LLVMValueRef function = is_function ? value : LLVMIsAFunction(LLVMGetCalledValue(value));
  bool hidden = function && LLVMGetFirstUse(function) && symbol_usage(module_symbol(module, function)) == USAGE_CALLED;
  return hidden ? LLVMCCallConv : convention;
}
