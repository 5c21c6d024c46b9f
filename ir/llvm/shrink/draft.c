#include "ir/llvm/shrink/draft.h"

#include <stdlib.h>
#include <string.h>

#include "ir/llvm/attribute_list.h"
#include "ir/llvm/extract.h"

Values draft_instructions(Arena *arena, LLVMValueRef function) {
  Values values = {0};
  EACH_INSTRUCTION (inst, function)
    VEC_PUSH(arena, &values, inst);
  return values;
}

bool draft_open(Arena *arena, IrText text, DraftModule *draft) {
  const char *error;
  IrInput input = ir_input_text("", text.text);
  IrModule *module = ir_input_parse(arena, &input, &error);
  const IrHandle *function = module ? ir_module_find_shown(module, text.name) : NULL;
  if (!function) {
    ir_module_free(module);
    return false;
  }
  *draft = (DraftModule){arena, module->llvm, function->function, LLVMCreateBuilderInContext(module->context), {0}};
  for (uint32_t i = 0; i < module->functions.count; i++)
    EACH_INSTRUCTION (inst, module->functions.items[i].function)
      if (!LLVMGetFirstUse(inst)) map_put(arena, &draft->unused, (uintptr_t)inst, 1);
  module_close_view(module);
  return true;
}

void draft_discard(DraftModule *draft) {
  LLVMDisposeBuilder(draft->builder);
  LLVMContextDispose(LLVMGetModuleContext(draft->module));
}

void draft_replace(LLVMValueRef inst, LLVMValueRef value) {
  if (value) LLVMReplaceAllUsesWith(inst, value);
  LLVMInstructionEraseFromParent(inst);
}

static bool only_gives_a_value(LLVMValueRef inst) {
  if (LLVMGetTypeKind(LLVMTypeOf(inst)) == LLVMVoidTypeKind || LLVMIsATerminatorInst(inst)) return false;
  if (LLVMIsACallInst(inst)) return LLVMIsAIntrinsicInst(inst);
  return !LLVMIsALandingPadInst(inst) && !LLVMIsAtomic(inst) && !(LLVMIsALoadInst(inst) && LLVMGetVolatile(inst));
}

static void remove_orphans(DraftModule *draft, LLVMValueRef function) {
  for (bool removed = true; removed;) {
    removed = false;
    for (Values values = draft_instructions(draft->arena, function); values.count;) {
      LLVMValueRef inst = VEC_POP(&values);
      if (LLVMGetFirstUse(inst) || map_get(&draft->unused, (uintptr_t)inst) || !only_gives_a_value(inst)) continue;
      draft_replace(inst, NULL);
      removed = true;
    }
  }
}

const char *draft_close(Arena *arena, DraftModule *draft) {
  for (LLVMValueRef f = LLVMGetFirstFunction(draft->module); f; f = LLVMGetNextFunction(f)) {
    if (LLVMIsDeclaration(f)) continue;
    draft_tidy_blocks(draft, f);
    remove_orphans(draft, f);
  }
  char *complaint = native_verify(draft->module);
  const char *text = NULL;
  if (!complaint) {
    IrModule *module = module_adopt(draft->module);
    text = ir_extract(arena, module_symbol(module, draft->function)->handle, true);
    module_close_view(module);
  }
  free(complaint);
  draft_discard(draft);
  return text;
}

static void copy_attributes(DraftModule *draft, unsigned from, LLVMValueRef function, unsigned to) {
  unsigned count;
  LLVMAttributeRef *list = attribute_list(draft->arena, draft->function, from, &count);
  for (unsigned i = 0; i < count; i++)
    LLVMAddAttributeAtIndex(function, to, list[i]);
}

static void take_name(Arena *arena, LLVMValueRef value, LLVMValueRef old) {
  size_t length;
  const char *name = LLVMGetValueName2(old, &length);
  name = arena_strndup(arena, name, length);
  LLVMSetValueName2(old, "", 0);
  LLVMSetValueName2(value, name, length);
}

void draft_retype(DraftModule *draft, LLVMTypeRef result, Values values) {
  LLVMValueRef old = draft->function;
  LLVMTypeRef old_type = LLVMGlobalGetValueType(old), *types = ARENA_ARRAY(draft->arena, LLVMTypeRef, values.count);
  for (uint32_t i = 0; i < values.count; i++)
    types[i] = LLVMTypeOf(values.items[i]);
  LLVMValueRef function =
      LLVMAddFunction(draft->module, "", LLVMFunctionType(result, types, values.count, LLVMIsFunctionVarArg(old_type)));
  take_name(draft->arena, function, old);
  LLVMSetFunctionCallConv(function, LLVMGetFunctionCallConv(old));
  if (LLVMHasPersonalityFn(old)) LLVMSetPersonalityFn(function, LLVMGetPersonalityFn(old));
  copy_attributes(draft, FUNCTION_INDEX, function, FUNCTION_INDEX);
  if (result == LLVMGetReturnType(old_type))
    copy_attributes(draft, LLVMAttributeReturnIndex, function, LLVMAttributeReturnIndex);
  for (LLVMBasicBlockRef block; (block = LLVMGetFirstBasicBlock(old));) {
    LLVMRemoveBasicBlockFromParent(block);
    LLVMAppendExistingBasicBlock(function, block);
  }
  for (uint32_t i = 0, from = 0; i < values.count; i++) {
    LLVMValueRef value = values.items[i], parameter = LLVMGetParam(function, i);
    take_name(draft->arena, parameter, value);
    LLVMReplaceAllUsesWith(value, parameter);
    if (LLVMIsAInstruction(value)) {
      draft_replace(value, NULL);
      continue;
    }
    while (LLVMGetParam(old, from) != value)
      from++;
    copy_attributes(draft, from + 1, function, i + 1);
  }
  LLVMDeleteFunction(old);
  draft->function = function;
}

uint32_t ir_text_instructions(IrText text) {
  Arena arena = {0};
  DraftModule draft;
  uint32_t count = 0;
  if (draft_open(&arena, text, &draft)) {
    count = draft_instructions(&arena, draft.function).count;
    draft_discard(&draft);
  }
  arena_free(&arena);
  return count;
}
