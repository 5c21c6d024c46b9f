#include "ir/llvm/relation/copy.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <stdlib.h>

#include "ir/llvm/attribute_list.h"

/* LLVM reads back what it wrote, so this does not fail. */
static LLVMModuleRef moved_to(LLVMContextRef context, LLVMModuleRef module) {
  if (LLVMGetModuleContext(module) == context) return module;
  LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(module);
  LLVMDisposeModule(module);
  if (LLVMParseBitcodeInContext2(context, bitcode, &module)) abort();
  LLVMDisposeMemoryBuffer(bitcode);
  return module;
}

ModuleCopy copy_open(Arena *arena, IrHandle function, uint32_t depth, SymbolVec also, LLVMContextRef context) {
  SymbolVec roots = {0};
  VEC_PUSH(arena, &roots, module_symbol(function.module, function.function));
  VEC_EACH (symbol, &also)
    VEC_PUSH(arena, &roots, *symbol);
  LLVMModuleRef module = moved_to(context, module_extract_several(function.module, roots.items, roots.count, depth));
  return (ModuleCopy){.arena = arena,
                      .module = module,
                      .context = context,
                      .builder = LLVMCreateBuilderInContext(context),
                      .root = LLVMGetNamedFunction(module, function.name)};
}

static bool is_valid(const ModuleCopy *copy) {
  char *complaint = native_verify(copy->module);
  bool valid = !complaint;
  free(complaint);
  return valid;
}

static IrHandle finish(ModuleCopy *copy, bool keep) {
  LLVMDisposeBuilder(copy->builder);
  if (!keep) {
    LLVMDisposeModule(copy->module);
    return (IrHandle){0};
  }
  IrModule *module = module_adopt(copy->module);
  module->owns = OWNS_MODULE;
  return module_symbol(module, copy->root)->handle;
}

IrMadePair copy_close_pair(ModuleCopy *source, ModuleCopy *target, bool succeeded) {
  bool keep = succeeded && is_valid(source) && is_valid(target);
  return (IrMadePair){finish(source, keep), finish(target, keep)};
}

void ir_made_pair_free(IrMadePair pair) {
  ir_module_free(pair.source.module);
  ir_module_free(pair.target.module);
}

bool copy_align_convention(const ModuleCopy *source, Symbol *before, Symbol *after) {
  unsigned convention = LLVMGetFunctionCallConv(after->value);
  if (LLVMGetFunctionCallConv(before->value) == convention) return true;
  if (symbol_usage(before) != USAGE_CALLED || symbol_usage(after) != USAGE_CALLED) return false;
  if (module_convention(before->handle.module, before->value) != module_convention(after->handle.module, after->value))
    return false;
  LLVMSetFunctionCallConv(source->root, convention);
  ValueVec calls = direct_calls_of(source->arena, source->root);
  VEC_EACH (call, &calls)
    LLVMSetInstructionCallConv(*call, convention);
  return true;
}

LLVMValueRef copy_of(const ModuleCopy *copy, const Symbol *symbol) {
  LLVMValueRef function = LLVMGetNamedFunction(copy->module, symbol->name);
  return function ? function : LLVMGetNamedGlobal(copy->module, symbol->name);
}

Symbol *copy_original(const IrModule *module, LLVMValueRef global) {
  return module_symbol_named(module, LLVMGetValueName2(global, &(size_t){0}));
}

const char *copy_name(const ModuleCopy *copy, LLVMValueRef global, const char *suffix) {
  return arena_printf(copy->arena, "%s%s", LLVMGetValueName2(global, &(size_t){0}), suffix);
}

ValueVec direct_calls_of(Arena *arena, LLVMValueRef function) {
  ValueVec calls = {0};
  for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef call = LLVMGetUser(use);
    if (!LLVMIsACallInst(call) && !LLVMIsAInvokeInst(call)) continue;
    bool is_callee = use == LLVMGetOperandUse(call, (unsigned)LLVMGetNumOperands(call) - 1);
    if (is_callee && LLVMGetCalledFunctionType(call) == LLVMGlobalGetValueType(function)) VEC_PUSH(arena, &calls, call);
  }
  return calls;
}

ValueVec returns_of(Arena *arena, LLVMValueRef function) {
  ValueVec returns = {0};
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block))
    if (LLVMIsAReturnInst(LLVMGetLastInstruction(block))) VEC_PUSH(arena, &returns, LLVMGetLastInstruction(block));
  return returns;
}

LLVMValueRef function_of(LLVMValueRef inst) { return LLVMGetBasicBlockParent(LLVMGetInstructionParent(inst)); }

void rename_value(LLVMValueRef value, const char *name) { LLVMSetValueName2(value, name, strlen(name)); }

bool is_plain_access(LLVMUseRef use) {
  LLVMValueRef inst = LLVMGetUser(use);
  if (!LLVMIsALoadInst(inst) && !(LLVMIsAStoreInst(inst) && use == LLVMGetOperandUse(inst, 1))) return false;
  return !LLVMGetVolatile(inst) && LLVMGetOrdering(inst) == LLVMAtomicOrderingNotAtomic;
}

LLVMTypeRef accessed_type(LLVMValueRef load_or_store) {
  return LLVMTypeOf(LLVMIsALoadInst(load_or_store) ? load_or_store : LLVMGetOperand(load_or_store, 0));
}

bool is_offset_from(LLVMUseRef use) {
  LLVMValueRef user = LLVMGetUser(use);
  bool is_gep =
      LLVMIsAGetElementPtrInst(user) || (LLVMIsAConstantExpr(user) && LLVMGetConstOpcode(user) == LLVMGetElementPtr);
  return is_gep && use == LLVMGetOperandUse(user, 0);
}

bool are_same_type(Arena *arena, LLVMTypeRef a, LLVMTypeRef b) {
  if (LLVMGetTypeContext(a) == LLVMGetTypeContext(b)) return a == b;
  return strcmp(take_text(arena, LLVMPrintTypeToString(a)), take_text(arena, LLVMPrintTypeToString(b))) == 0;
}

LLVMAttributeRef attribute_named(LLVMValueRef owner, unsigned index, const char *name) {
  if (LLVMIsAFunction(owner)) return LLVMGetEnumAttributeAtIndex(owner, index, attribute_kind(name));
  return LLVMGetCallSiteEnumAttribute(owner, index, attribute_kind(name));
}

void add_plain_attribute(const ModuleCopy *copy, LLVMValueRef function, unsigned index, const char *name) {
  LLVMAddAttributeAtIndex(function, index, LLVMCreateEnumAttribute(copy->context, attribute_kind(name), 0));
}

bool has_any_attribute(LLVMValueRef owner, unsigned index, const char *const *names) {
  for (; *names; names++)
    if (attribute_named(owner, index, *names)) return true;
  return false;
}

static bool is_among(LLVMAttributeRef attribute, const char *const *names) {
  if (LLVMIsStringAttribute(attribute)) return false;
  for (; *names; names++)
    if (LLVMGetEnumAttributeKind(attribute) == attribute_kind(*names)) return true;
  return false;
}

bool has_only_attributes(Arena *arena, LLVMValueRef owner, unsigned index, const char *const *names) {
  unsigned count;
  LLVMAttributeRef *list = attribute_list(arena, owner, index, &count);
  for (unsigned i = 0; i < count; i++)
    if (!is_among(list[i], names)) return false;
  return true;
}

static void remove_attribute(LLVMValueRef owner, unsigned index, unsigned kind) {
  if (LLVMIsAFunction(owner))
    LLVMRemoveEnumAttributeAtIndex(owner, index, kind);
  else
    LLVMRemoveCallSiteEnumAttribute(owner, index, kind);
}

void remove_attributes(LLVMValueRef owner, unsigned index, const char *const *names) {
  for (; *names; names++)
    remove_attribute(owner, index, attribute_kind(*names));
}

void remove_metadata(LLVMValueRef inst, const char *const *names) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(inst));
  for (; *names; names++)
    LLVMSetMetadata(inst, LLVMGetMDKindIDInContext(context, *names, (unsigned)strlen(*names)), NULL);
}

/* Strings stay, since nothing is known of them. */
void keep_only_attributes(Arena *arena, LLVMValueRef owner, unsigned index, const char *const *names) {
  unsigned count;
  LLVMAttributeRef *list = attribute_list(arena, owner, index, &count);
  for (unsigned i = 0; i < count; i++)
    if (!LLVMIsStringAttribute(list[i]) && !is_among(list[i], names))
      remove_attribute(owner, index, LLVMGetEnumAttributeKind(list[i]));
}

/* Whether memory(...) allows the one effect and rules out the other. */
static bool allows_only(LLVMValueRef owner, Effect allowed, Effect other) {
  LLVMAttributeRef memory = attribute_named(owner, FUNCTION_INDEX, "memory");
  unsigned effects = memory ? native_attribute_effects(memory) : EFFECT_ALL;
  return effects & allowed && !(effects & other);
}

bool favours_argument_memory(LLVMValueRef owner) {
  return allows_only(owner, EFFECT_READ_ARG, EFFECT_READ_OTHER) ||
         allows_only(owner, EFFECT_WRITE_ARG, EFFECT_WRITE_OTHER);
}

bool favours_other_memory(LLVMValueRef owner) {
  return allows_only(owner, EFFECT_READ_OTHER, EFFECT_READ_ARG) ||
         allows_only(owner, EFFECT_WRITE_OTHER, EFFECT_WRITE_ARG) ||
         allows_only(owner, EFFECT_READ_ERRNO, EFFECT_READ_ARG) ||
         allows_only(owner, EFFECT_WRITE_ERRNO, EFFECT_WRITE_ARG);
}

LLVMValueRef copy_offset_pointer(const ModuleCopy *copy, LLVMValueRef base, int64_t offset) {
  if (!offset) return base;
  LLVMValueRef bytes = LLVMConstInt(LLVMInt64TypeInContext(copy->context), (uint64_t)offset, true);
  return LLVMBuildGEP2(copy->builder, LLVMInt8TypeInContext(copy->context), base, &bytes, 1, "");
}
