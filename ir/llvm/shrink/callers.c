/* What the calls of an internal function say about its parameters. */
#include <string.h>

#include "ir/llvm/shrink/draft.h"
#include "ir/llvm/whole.h"

enum { MOST_VALUES = 64 };

static bool is_small_number(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  return LLVMIsAConstantInt(value) && LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) <= 64;
}

/* That the draft's parameter is one of the constants which the calls of `callee` give; NULL if a call gives another
 * kind of value. */
static LLVMValueRef is_as_called(Draft *draft, LLVMValueRef callee, unsigned index) {
  Map seen = {0};
  VEC(uint64_t) values = {0};
  for (LLVMUseRef use = LLVMGetFirstUse(callee); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef argument = LLVMGetOperand(LLVMGetUser(use), index);
    if (!is_small_number(argument) || values.count > MOST_VALUES) return NULL;
    uint64_t value = LLVMConstIntGetZExtValue(argument);
    if (!map_get(&seen, value)) VEC_PUSH(draft->arena, &values, value);
    map_put(draft->arena, &seen, value, 1);
  }
  LLVMValueRef parameter = LLVMGetParam(draft->function, index), any = NULL;
  VEC_EACH (value, &values) {
    LLVMValueRef equal =
        LLVMBuildICmp(draft->builder, LLVMIntEQ, parameter, LLVMConstInt(LLVMTypeOf(parameter), *value, false), "");
    any = any ? LLVMBuildOr(draft->builder, any, equal, "") : equal;
  }
  return any;
}

static bool has_attribute(LLVMValueRef function, unsigned parameter, const char *name) {
  return LLVMGetEnumAttributeAtIndex(function, parameter + 1, LLVMGetEnumAttributeKindForName(name, strlen(name)));
}

static bool is_never_null(LLVMValueRef pointer) {
  LLVMValueRef caller = LLVMIsAArgument(pointer) ? LLVMGetParamParent(pointer) : NULL;
  for (unsigned i = 0; caller && i < LLVMCountParams(caller); i++)
    if (LLVMGetParam(caller, i) == pointer)
      return has_attribute(caller, i, "nonnull") && has_attribute(caller, i, "noundef");
  bool is_object = LLVMIsAAllocaInst(pointer) || (LLVMIsAGlobalVariable(pointer) && !LLVMIsDeclaration(pointer));
  return is_object && !LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
}

/* That the draft's parameter is not null; NULL unless that is plain at each call. */
static LLVMValueRef is_nonnull_as_called(Draft *draft, LLVMValueRef callee, unsigned index) {
  for (LLVMUseRef use = LLVMGetFirstUse(callee); use; use = LLVMGetNextUse(use))
    if (!is_never_null(LLVMGetOperand(LLVMGetUser(use), index))) return NULL;
  return LLVMGetFirstUse(callee) ? LLVMBuildIsNotNull(draft->builder, LLVMGetParam(draft->function, index), "") : NULL;
}

static void assume(Draft *draft, LLVMValueRef fact) {
  unsigned id = LLVMLookupIntrinsicID("llvm.assume", strlen("llvm.assume"));
  LLVMValueRef callee = LLVMGetIntrinsicDeclaration(draft->module, id, NULL, 0);
  LLVMBuildCall2(draft->builder, LLVMGlobalGetValueType(callee), callee, &fact, 1, "");
}

const char *ir_as_called(Arena *arena, IrHandle source, IrHandle target) {
  Draft draft;
  if (symbol_usage(module_symbol(target.module, target.function)) != USAGE_CALLED ||
      !draft_open(arena, (IrText){ir_extract(arena, source, true), source.name}, &draft))
    return NULL;
  LLVMPositionBuilderBefore(draft.builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(draft.function)));
  bool informed = !LLVMGetFirstUse(target.function) && LLVMGetFirstUse(source.function);
  if (informed) assume(&draft, LLVMConstNull(LLVMInt1TypeInContext(LLVMGetModuleContext(draft.module))));
  for (unsigned i = 0; i < LLVMCountParams(draft.function); i++) {
    LLVMValueRef fact = is_as_called(&draft, target.function, i);
    if (!fact) fact = is_nonnull_as_called(&draft, target.function, i);
    if (fact) assume(&draft, fact);
    informed |= fact != NULL;
  }
  const char *text = draft_close(arena, &draft);
  return informed ? text : NULL;
}
