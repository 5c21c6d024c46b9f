/* What the calls of an internal function say about its parameters. */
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
static LLVMValueRef is_as_called(Draft *draft, Values calls, unsigned index) {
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

static LLVMAttributeRef attribute_of(LLVMValueRef function, unsigned index, const char *name) {
  return LLVMGetEnumAttributeAtIndex(function, index, LLVMGetEnumAttributeKindForName(name, strlen(name)));
}

static bool has_attribute(LLVMValueRef function, unsigned index, const char *name) {
  return attribute_of(function, index, name);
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
static LLVMValueRef is_nonnull_as_called(Draft *draft, Values calls, unsigned index) {
  VEC_EACH (call, &calls)
    if (!is_never_null(LLVMGetOperand(*call, index))) return NULL;
  return calls.count ? LLVMBuildIsNotNull(draft->builder, LLVMGetParam(draft->function, index), "") : NULL;
}

static void assume(Draft *draft, LLVMValueRef fact) {
  unsigned id = LLVMLookupIntrinsicID("llvm.assume", strlen("llvm.assume"));
  LLVMValueRef callee = LLVMGetIntrinsicDeclaration(draft->module, id, NULL, 0);
  LLVMBuildCall2(draft->builder, LLVMGlobalGetValueType(callee), callee, &fact, 1, "");
}

/* False if something else than a direct call may reach the function, or its parameters are no longer the step's. */
static bool add_calls(Arena *arena, Values *calls, IrHandle function, IrHandle model) {
  if (!function.function) return true;
  if (symbol_usage(module_symbol(function.module, function.function)) != USAGE_CALLED) return false;
  char *type = take_text(arena, LLVMPrintTypeToString(LLVMGlobalGetValueType(function.function)));
  if (strcmp(type, take_text(arena, LLVMPrintTypeToString(LLVMGlobalGetValueType(model.function)))) != 0) return false;
  for (LLVMUseRef use = LLVMGetFirstUse(function.function); use; use = LLVMGetNextUse(use))
    VEC_PUSH(arena, calls, LLVMGetUser(use));
  return true;
}

/* Whether the later function rules out some argument by an attribute that the earlier one lacks. */
static bool gains_precondition(Arena *arena, IrHandle earlier, IrHandle later) {
  static const char *const names[] = {
      "align", "dereferenceable", "dereferenceable_or_null", "nofpclass", "nonnull", "noundef", "range"};
  if (!earlier.function || !later.function) return false;
  for (unsigned index = 1; index <= LLVMCountParams(later.function); index++) {
    for (size_t i = 0; i < COUNT_OF(names); i++) {
      LLVMAttributeRef had = attribute_of(earlier.function, index, names[i]);
      LLVMAttributeRef has = attribute_of(later.function, index, names[i]);
      if (has && (!had || strcmp(take_text(arena, native_attribute_text(had)),
                                 take_text(arena, native_attribute_text(has))) != 0))
        return true;
    }
  }
  return false;
}

/* That the remaining calls pass what the earlier ones did is for the callers' own checks to show. But those lend a
 * callee's new attributes to the earlier calls, and would excuse one that broke them. So then the earlier calls count.
 */
static bool find_calls(Arena *arena, IrHistory h, Values *calls) {
  if (!add_calls(arena, calls, h.after, h.after) || !add_calls(arena, calls, h.last, h.after)) return false;
  if (gains_precondition(arena, h.before, h.after) && !add_calls(arena, calls, h.before, h.after)) return false;
  return !gains_precondition(arena, h.first, h.last) || add_calls(arena, calls, h.first, h.after);
}

const char *ir_narrowed_to_calls(Arena *arena, IrHistory history) {
  IrHandle source = history.before;
  Values calls = {0};
  Draft draft;
  if (!find_calls(arena, history, &calls) ||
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
  const char *text = draft_close(arena, &draft);
  return informed ? text : NULL;
}
