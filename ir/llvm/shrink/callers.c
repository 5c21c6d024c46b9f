/* What the calls of an internal function say about its parameters and its result. */
#include "ir/llvm/shrink/callers.h"

#include <string.h>

#include "ir/llvm/attribute_list.h"
#include "ir/llvm/passes/snapshots.h"
#include "ir/llvm/shrink/draft.h"
#include "support/util.h"

enum { MOST_VALUES = 64 };

static bool is_small_number(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  return LLVMIsAConstantInt(value) && LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) <= 64;
}

/* That the draft's parameter is one of the constants which the calls give; NULL if a call gives another
 * kind of value. */
static LLVMValueRef is_as_called(DraftModule *draft, Values calls, unsigned index) {
  Map seen = {0};
  VEC(uint64_t) values = {0};
  VEC_EACH (call, &calls) {
    LLVMValueRef argument = LLVMGetOperand(*call, index);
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

static unsigned kind_named(const char *name) { return LLVMGetEnumAttributeKindForName(name, strlen(name)); }

static bool has_attribute(LLVMValueRef function, unsigned index, const char *name) {
  return LLVMGetEnumAttributeAtIndex(function, index, kind_named(name));
}

static bool is_never_null(LLVMValueRef pointer) {
  LLVMValueRef caller = LLVMIsAArgument(pointer) ? LLVMGetParamParent(pointer) : NULL;
  for (unsigned i = 0; caller && i < LLVMCountParams(caller); i++)
    if (LLVMGetParam(caller, i) == pointer)
      return has_attribute(caller, i + 1, "nonnull") && has_attribute(caller, i + 1, "noundef");
  if (LLVMIsAAllocaInst(pointer) && has_attribute(LLVMGetBasicBlockParent(LLVMGetInstructionParent(pointer)),
                                                  FUNCTION_INDEX, "null_pointer_is_valid"))
    return false;
  bool is_object = LLVMIsAAllocaInst(pointer) || (LLVMIsAGlobalVariable(pointer) && !LLVMIsDeclaration(pointer));
  return is_object && !LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
}

/* That the draft's parameter is not null; NULL unless that is plain at each call. */
static LLVMValueRef is_nonnull_as_called(DraftModule *draft, Values calls, unsigned index) {
  VEC_EACH (call, &calls)
    if (!is_never_null(LLVMGetOperand(*call, index))) return NULL;
  return calls.count ? LLVMBuildIsNotNull(draft->builder, LLVMGetParam(draft->function, index), "") : NULL;
}

static void assume(DraftModule *draft, LLVMValueRef fact) {
  unsigned id = LLVMLookupIntrinsicID("llvm.assume", strlen("llvm.assume"));
  LLVMValueRef callee = LLVMGetIntrinsicDeclaration(draft->module, id, NULL, 0);
  LLVMBuildCall2(draft->builder, LLVMGlobalGetValueType(callee), callee, &fact, 1, "");
}

/* The two may belong to different contexts. */
static bool have_same_type(Arena *arena, IrHandle a, IrHandle b) {
  char *type = take_text(arena, LLVMPrintTypeToString(LLVMGlobalGetValueType(a.function)));
  return strcmp(type, take_text(arena, LLVMPrintTypeToString(LLVMGlobalGetValueType(b.function)))) == 0;
}

/* False if something else than a direct call may reach the function, or its parameters are no longer the step's. */
static bool add_calls(Arena *arena, Values *calls, IrHandle function, IrHandle model) {
  if (!function.function) return true;
  if (symbol_usage(module_symbol(function.module, function.function)) != USAGE_CALLED) return false;
  if (!have_same_type(arena, function, model)) return false;
  for (LLVMUseRef use = LLVMGetFirstUse(function.function); use; use = LLVMGetNextUse(use))
    VEC_PUSH(arena, calls, LLVMGetUser(use));
  return true;
}

static bool ignores_result(LLVMValueRef call) {
  /* With any of these, a poison result is undefined behaviour even if it is not used. */
  static const char *const binding[] = {"noundef", "dereferenceable", "dereferenceable_or_null"};
  for (size_t i = 0; i < COUNT_OF(binding); i++)
    if (LLVMGetCallSiteEnumAttribute(call, LLVMAttributeReturnIndex, kind_named(binding[i]))) return false;
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
    if (LLVMGetCallSiteEnumAttribute(call, i + 1, kind_named("returned"))) return false;
  return !LLVMGetFirstUse(call);
}

/* Where no call looks at the result, the draft returns poison and promises nothing of it. */
static bool drop_result(DraftModule *draft, Values calls) {
  LLVMValueRef function = draft->function;
  LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(function));
  if (LLVMGetTypeKind(type) == LLVMVoidTypeKind || LLVMGetFirstUse(function)) return false;
  VEC_EACH (call, &calls)
    if (!ignores_result(*call)) return false;
  unsigned count;
  LLVMAttributeRef *attributes = attribute_list(draft->arena, function, LLVMAttributeReturnIndex, &count);
  for (unsigned i = 0; i < count; i++) {
    unsigned kind = LLVMIsStringAttribute(attributes[i]) ? 0 : LLVMGetEnumAttributeKind(attributes[i]);
    bool is_abi = kind == kind_named("zeroext") || kind == kind_named("signext") || kind == kind_named("inreg");
    if (kind && !is_abi) LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeReturnIndex, kind);
  }
  for (unsigned i = 0; i < LLVMCountParams(function); i++)
    LLVMRemoveEnumAttributeAtIndex(function, i + 1, kind_named("returned"));
  EACH_INSTRUCTION (inst, function)
    if (LLVMIsAReturnInst(inst)) LLVMSetOperand(inst, 0, LLVMGetPoison(type));
  return true;
}

static bool returns_only_poison(LLVMValueRef function) {
  EACH_INSTRUCTION (inst, function)
    if (LLVMIsAReturnInst(inst) && (!LLVMGetNumOperands(inst) || !LLVMIsPoison(LLVMGetOperand(inst, 0)))) return false;
  return true;
}

/* A call can be deleted only if it is known to return, which the call, its callee or any of its callers may say. */
static bool may_lose_calls(IrHandle function) {
  if (has_attribute(function.function, FUNCTION_INDEX, "mustprogress")) return true;
  for (LLVMUseRef use = LLVMGetFirstUse(function.function); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef call = LLVMGetUser(use);
    if (!LLVMIsACallInst(call) && !LLVMIsAInvokeInst(call)) return true;
    if (LLVMGetCallSiteEnumAttribute(call, FUNCTION_INDEX, kind_named("willreturn")) ||
        LLVMGetCallSiteEnumAttribute(call, FUNCTION_INDEX, kind_named("mustprogress")))
      return true;
  }
  VEC_EACH (other, &function.module->functions)
    if (has_attribute(other->function, FUNCTION_INDEX, "willreturn")) return true;
  return false;
}

/* LLVM keeps two bits for each kind of memory, those of the arguments' first. The higher one is for writes. */
static bool may_write_beyond_arguments(LLVMValueRef function) {
  LLVMAttributeRef memory = LLVMGetEnumAttributeAtIndex(function, FUNCTION_INDEX, kind_named("memory"));
  return !memory || LLVMGetEnumAttributeValue(memory) & 0xaaaaaaa8;
}

bool ir_may_have_lost_calls(IrHandle earlier, IrHandle later) {
  return earlier.function && later.function && !may_write_beyond_arguments(later.function) &&
         !ir_bears_out(earlier, later.module) && may_lose_calls(earlier);
}

/* A caller's check takes the attributes that the function gains to hold of the earlier calls too, and may delete one of
 * those on their strength. So the proof must then cover the earlier calls. */
static bool add_deletable_calls(Arena *arena, Values *calls, IrHandle earlier, IrHandle later, IrHandle model) {
  if (!earlier.function || !later.function || ir_bears_out(earlier, later.module)) return true;
  /* Calls that have no effect and never return are all alike, so one may take another's place. */
  if (!may_lose_calls(earlier) && !has_attribute(later.function, FUNCTION_INDEX, "noreturn")) return true;
  return add_calls(arena, calls, earlier, model);
}

/* That the calls pass what the source's did, and need no more of the result, is for the callers' own checks to show. */
const char *ir_narrowed_to_calls(Arena *arena, IrHandle source, IrHandle target, IrHandle first, IrHandle last) {
  Values remaining = {0}, calls = {0};
  DraftModule draft;
  if (!have_same_type(arena, source, target)) return NULL;
  if (!add_calls(arena, &remaining, target, target) || !add_calls(arena, &remaining, last, target)) return NULL;
  VEC_EACH (call, &remaining)
    VEC_PUSH(arena, &calls, *call);
  if (!add_deletable_calls(arena, &calls, source, target, target) ||
      !add_deletable_calls(arena, &calls, first, last, target) ||
      !draft_open(arena, (IrText){ir_extract(arena, source, true), source.name}, &draft))
    return NULL;
  LLVMPositionBuilderBefore(draft.builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(draft.function)));
  bool informed = !calls.count && LLVMGetFirstUse(source.function);
  if (informed) assume(&draft, LLVMConstNull(LLVMInt1TypeInContext(LLVMGetModuleContext(draft.module))));
  for (unsigned i = 0; i < LLVMCountParams(draft.function); i++) {
    LLVMValueRef fact = is_as_called(&draft, calls, i);
    if (!fact) fact = is_nonnull_as_called(&draft, calls, i);
    if (fact) assume(&draft, fact);
    informed |= fact != NULL;
  }
  if (returns_only_poison(target.function)) informed |= drop_result(&draft, remaining);
  const char *text = draft_close(arena, &draft);
  return informed ? text : NULL;
}
