/* `nonnull` and `range` that a pass gives the parameters of an internal function, because every call bears them out. */
#include <string.h>

#include "ir/llvm/attribute_list.h"
#include "ir/llvm/loaded.h"
#include "ir/llvm/passes/snapshots.h"
#include "support/util.h"

static const char *const PRECONDITIONS[] = {"nonnull", "range"};

static unsigned kind_of(size_t precondition) {
  return LLVMGetEnumAttributeKindForName(PRECONDITIONS[precondition], strlen(PRECONDITIONS[precondition]));
}

/* The target's attribute on that parameter, if it is not the source's. Attributes are unique within their context. */
static LLVMAttributeRef added(IrHandle source, IrHandle target, unsigned parameter, size_t precondition) {
  LLVMAttributeRef own = LLVMGetEnumAttributeAtIndex(target.function, parameter + 1, kind_of(precondition));
  return own == LLVMGetEnumAttributeAtIndex(source.function, parameter + 1, kind_of(precondition)) ? NULL : own;
}

bool ir_adds_preconditions(IrHandle source, IrHandle target) {
  if (LLVMGlobalGetValueType(source.function) != LLVMGlobalGetValueType(target.function)) return false;
  for (unsigned i = 0; i < LLVMCountParams(target.function); i++)
    for (size_t k = 0; k < COUNT_OF(PRECONDITIONS); k++)
      if (added(source, target, i, k)) return true;
  return false;
}

static const IrHandle *adopt(LLVMModuleRef llvm, const char *name) {
  IrModule *module = module_adopt(llvm);
  module->owns = OWNS_MODULE;
  return ir_module_find(module, name);
}

const IrHandle *ir_with_preconditions(IrHandle source, IrHandle target) {
  LLVMModuleRef llvm = module_extract(source, UINT32_MAX, false);
  LLVMValueRef function = LLVMGetNamedFunction(llvm, source.name);
  for (unsigned i = 0; i < LLVMCountParams(function); i++)
    for (size_t k = 0; k < COUNT_OF(PRECONDITIONS); k++)
      if (added(source, target, i, k)) LLVMAddAttributeAtIndex(function, i + 1, added(source, target, i, k));
  return adopt(llvm, source.name);
}

bool ir_list_callers(Arena *arena, IrHandle callee, IrHandles *callers) {
  if (symbol_usage(module_symbol(callee.module, callee.function)) != USAGE_CALLED) return false;
  Map seen = {0};
  for (LLVMUseRef use = LLVMGetFirstUse(callee.function); use; use = LLVMGetNextUse(use)) {
    if (!LLVMIsACallInst(LLVMGetUser(use)) && !LLVMIsAInvokeInst(LLVMGetUser(use))) return false;
    LLVMValueRef caller = LLVMGetBasicBlockParent(LLVMGetInstructionParent(LLVMGetUser(use)));
    if (!map_get(&seen, (uintptr_t)caller)) VEC_PUSH(arena, callers, module_symbol(callee.module, caller)->handle);
    map_put(arena, &seen, (uintptr_t)caller, 1);
  }
  return true;
}

/* The attribute may be from another context. Those with a type or a string say how the function is called. */
static bool had_attribute(IrHandle source, unsigned index, LLVMAttributeRef attribute) {
  if (LLVMIsStringAttribute(attribute) || LLVMIsTypeAttribute(attribute)) return true;
  LLVMAttributeRef own = LLVMGetEnumAttributeAtIndex(source.function, index, LLVMGetEnumAttributeKind(attribute));
  return own == attribute ||
         (own && LLVMIsEnumAttribute(own) && LLVMGetEnumAttributeValue(own) == LLVMGetEnumAttributeValue(attribute));
}

/* A declaration without the preconditions, so that the calls have to show them. Nor has it any attribute that the
 * source lacks: that may hold only under the preconditions, and would excuse a call that breaks them. */
static LLVMValueRef plain_declaration(LLVMModuleRef llvm, LLVMValueRef callee, IrHandle source) {
  Arena arena = {0};
  LLVMValueRef plain = LLVMAddFunction(llvm, "callee.without.preconditions", LLVMGlobalGetValueType(callee));
  LLVMSetFunctionCallConv(plain, LLVMGetFunctionCallConv(callee));
  for (unsigned index = FUNCTION_INDEX; index != LLVMCountParams(callee) + 1; index++) {
    unsigned count;
    LLVMAttributeRef *list = attribute_list(&arena, callee, index, &count);
    for (unsigned i = 0; i < count; i++)
      if (had_attribute(source, index, list[i])) LLVMAddAttributeAtIndex(plain, index, list[i]);
    for (size_t k = 0; k < COUNT_OF(PRECONDITIONS) && index && index != FUNCTION_INDEX; k++)
      LLVMRemoveEnumAttributeAtIndex(plain, index, kind_of(k));
  }
  arena_free(&arena);
  return plain;
}

const IrHandle *ir_caller_with_preconditions(IrHandle caller, IrHandle source, IrHandle target, Side side) {
  LLVMModuleRef llvm = module_extract(caller, 0, false);
  LLVMValueRef callee = LLVMGetNamedFunction(llvm, target.name), plain = plain_declaration(llvm, callee, source);
  LLVMReplaceAllUsesWith(callee, plain);
  for (LLVMUseRef use = LLVMGetFirstUse(plain); use && side == SIDE_TARGET; use = LLVMGetNextUse(use))
    for (unsigned i = 0; i < LLVMCountParams(plain); i++)
      for (size_t k = 0; k < COUNT_OF(PRECONDITIONS); k++)
        if (added(source, target, i, k))
          LLVMAddCallSiteAttribute(LLVMGetUser(use), i + 1,
                                   native_copy_attribute(LLVMGetModuleContext(llvm), added(source, target, i, k)));
  return adopt(llvm, caller.name);
}

bool ir_has_same_parameters(Arena *arena, IrHandle a, IrHandle b) {
  char *type = take_text(arena, LLVMPrintTypeToString(LLVMGlobalGetValueType(a.function)));
  char *other = take_text(arena, LLVMPrintTypeToString(LLVMGlobalGetValueType(b.function)));
  return !strcmp(strchr(type, '('), strchr(other, '('));
}
