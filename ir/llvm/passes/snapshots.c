#include "ir/llvm/passes/snapshots.h"

#include <string.h>

#include "ir/llvm/attribute_list.h"
#include "ir/llvm/compare/comparison.h"
#include "support/util.h"

/* The function of that name, if the module has its one and only definition. */
static LLVMValueRef exact_function(IrModule *module, const char *name) {
  const Symbol *symbol = module_symbol_named(module, name);
  return symbol && symbol->handle.function && symbol_definition(symbol) == DEFINITION_EXACT ? symbol->value : NULL;
}

static bool is_checked_itself(IrEnds ends, const char *name) {
  return exact_function(module_symbol_named(ends.source, name) ? ends.source : ends.target, name);
}

static void remove_inferred_attributes(LLVMValueRef function) {
  static const char *const inferred[] = {
      "align",    "captures",    "cold",      "dereferenceable", "dereferenceable_or_null",
      "memory",   "initializes", "noalias",   "mustprogress",    "nofpclass",
      "nofree",   "nonnull",     "norecurse", "noreturn",        "nosync",
      "noundef",  "nounwind",    "range",     "readnone",        "readonly",
      "returned", "willreturn",  "writeonly"};
  for (size_t i = 0; i < COUNT_OF(inferred); i++)
    for (unsigned index = FUNCTION_INDEX; index != LLVMCountParams(function) + 1; index++)
      LLVMRemoveEnumAttributeAtIndex(function, index, attribute_kind(inferred[i]));
}

static bool is_only_called(LLVMValueRef function) {
  for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef call = LLVMGetUser(use);
    if (!LLVMIsACallInst(call) && !LLVMIsAInvokeInst(call)) return false;
    if (use != LLVMGetOperandUse(call, (unsigned)LLVMGetNumOperands(call) - 1)) return false;
  }
  return true;
}

static void add_library_attributes(Arena *arena, IrModule *module, LLVMValueRef function) {
  LLVMValueRef twin = native_library_twin(module->native, function);
  if (!twin || twin == function) return;
  for (unsigned index = FUNCTION_INDEX; index != LLVMCountParams(function) + 1; index++) {
    unsigned count;
    LLVMAttributeRef *list = attribute_list(arena, twin, index, &count);
    for (unsigned i = 0; i < count; i++)
      LLVMAddAttributeAtIndex(function, index, list[i]);
  }
}

static bool has_function_attribute(LLVMValueRef function, const char *name) {
  return LLVMGetEnumAttributeAtIndex(function, FUNCTION_INDEX, attribute_kind(name));
}

/* LangRef, 'mustprogress': willreturn implies it. LLVM spells that out on declarations. */
static void add_implied_attributes(IrModule *module, LLVMValueRef function) {
  if (has_function_attribute(function, "willreturn"))
    LLVMAddAttributeAtIndex(function, FUNCTION_INDEX,
                            LLVMCreateEnumAttribute(module->context, attribute_kind("mustprogress"), 0));
}

static void normalize_callee(Arena *arena, IrEnds ends, IrModule *module, const Symbol *callee) {
  if (is_checked_itself(ends, callee->name))
    remove_inferred_attributes(callee->value);
  else
    add_library_attributes(arena, module, callee->value);
  add_implied_attributes(module, callee->value);
  if (is_only_called(callee->value)) LLVMSetUnnamedAddress(callee->value, LLVMNoUnnamedAddr);
}

const IrHandle *ir_isolate(IrEnds ends, IrHandle function) {
  Arena arena = {0};
  IrModule *module = module_adopt(module_extract(function, 0, false));
  module->owns = OWNS_MODULE;
  const IrHandle *root = ir_module_find(module, function.name);
  /* No record has been made of the module yet, so it may still change. */
  for (uint32_t i = 0; root && i < module->symbol_count; i++) {
    const Symbol *symbol = &module->symbols[i];
    if (LLVMIsAFunction(symbol->value) && symbol->value != root->function)
      normalize_callee(&arena, ends, module, symbol);
  }
  if (!root) ir_module_free(module);
  arena_free(&arena);
  return root;
}

/* Both are of one kind. They may be of two contexts. */
static bool attribute_implies(Arena *arena, LLVMAttributeRef strong, LLVMAttributeRef weak) {
  if (!LLVMIsEnumAttribute(weak))
    return strcmp(take_text(arena, native_attribute_text(strong)), take_text(arena, native_attribute_text(weak))) == 0;
  unsigned kind = LLVMGetEnumAttributeKind(weak);
  uint64_t a = LLVMGetEnumAttributeValue(strong), b = LLVMGetEnumAttributeValue(weak);
  /* These two have a bit for each thing that they allow. */
  if (kind == attribute_kind("memory") || kind == attribute_kind("captures")) return (a & ~b) == 0;
  if (kind == attribute_kind("nofpclass")) return (b & ~a) == 0;
  if (kind == attribute_kind("align") || kind == attribute_kind("dereferenceable")) return a >= b;
  return a == b;
}

static bool has_attribute(Arena *arena, LLVMValueRef function, unsigned index, LLVMAttributeRef wanted) {
  if (!function) return false;
  unsigned kind = LLVMGetEnumAttributeKind(wanted);
  LLVMAttributeRef own = LLVMGetEnumAttributeAtIndex(function, index, kind);
  if (own) return attribute_implies(arena, own, wanted);
  bool limits_access = kind == attribute_kind("readonly") || kind == attribute_kind("writeonly");
  return limits_access && LLVMGetEnumAttributeAtIndex(function, index, attribute_kind("readnone"));
}

static LLVMValueRef if_same_arity(LLVMValueRef function, LLVMValueRef model) {
  return function && LLVMCountParams(function) == LLVMCountParams(model) ? function : NULL;
}

/* Whether each attribute of `callee` is one of `first` or of `second`. Either may be NULL. */
static bool is_borne_out(Arena *arena, LLVMValueRef callee, LLVMValueRef first, LLVMValueRef second) {
  first = if_same_arity(first, callee);
  second = if_same_arity(second, callee);
  for (unsigned index = FUNCTION_INDEX; index != LLVMCountParams(callee) + 1; index++) {
    unsigned count;
    LLVMAttributeRef *list = attribute_list(arena, callee, index, &count);
    for (unsigned i = 0; i < count; i++) {
      /* An extract adds nobuiltin to a function whose body it leaves out. */
      if (LLVMIsStringAttribute(list[i]) || LLVMGetEnumAttributeKind(list[i]) == attribute_kind("nobuiltin")) continue;
      if (!has_attribute(arena, first, index, list[i]) && !has_attribute(arena, second, index, list[i])) return false;
    }
  }
  return true;
}

bool ir_bears_out(IrHandle definition, IrModule *module) {
  Arena arena = {0};
  bool borne_out = is_borne_out(&arena, module_symbol_named(module, definition.name)->value, definition.function, NULL);
  arena_free(&arena);
  return borne_out;
}

/* What the function refers to, directly or through constants and aliases. */
static SymbolVec reached_symbols(Arena *arena, IrHandle function) {
  SymbolVec symbols = {0};
  Map seen = {0};
  Symbol *root = module_symbol(function.module, function.function);
  map_put(arena, &seen, (uintptr_t)root, 1);
  for (uint32_t i = 0; i <= symbols.count; i++) {
    const Record *record =
        i ? record_interface(function.module, symbols.items[i - 1]) : record_body(function.module, root);
    for (uint32_t k = 0; k < record->reference_count; k++) {
      Symbol *symbol = record->references[k];
      if (!map_get(&seen, (uintptr_t)symbol)) VEC_PUSH(arena, &symbols, symbol);
      map_put(arena, &seen, (uintptr_t)symbol, 1);
    }
  }
  return symbols;
}

IrNames ir_unvouched_callees(Arena *arena, IrEnds ends, IrHandle function, bool all_are_checked) {
  IrNames names = {0};
  SymbolVec symbols = reached_symbols(arena, function);
  VEC_EACH (entry, &symbols) {
    const Symbol *callee = *entry;
    if (!LLVMIsAFunction(callee->value)) continue;
    if (!is_checked_itself(ends, callee->name) && !exact_function(function.module, callee->name)) continue;
    LLVMValueRef first = exact_function(ends.source, callee->name);
    LLVMValueRef last = all_are_checked ? exact_function(ends.target, callee->name) : NULL;
    if (!is_borne_out(arena, callee->value, first, last)) VEC_PUSH(arena, &names, callee->name);
  }
  return names;
}

static bool has_same_initializer(IrModule *source, Symbol *original, IrModule *module, Symbol *variable) {
  return symbol_has_initializer(original) && initializers_correspond(source, original, module, variable) &&
         record_equal(record_content(source, original), record_content(module, variable));
}

bool ir_starts_as_in_source(IrEnds ends, IrModule *module, const char *variable) {
  Symbol *original = module_symbol_named(ends.source, variable);
  if (!original) return true;
  return has_same_initializer(ends.source, original, module, module_symbol_named(module, variable)) &&
         !structors_changed_around(ends.source, ends.target, original);
}

bool ir_keeps_initializer(IrModule *module, IrModule *later, const char *variable) {
  Symbol *kept = module_symbol_named(later, variable);
  return !kept || (symbol_has_initializer(kept) &&
                   has_same_initializer(module, module_symbol_named(module, variable), later, kept));
}

IrFrozenVariables ir_frozen_variables(IrEnds ends, IrHandle function) {
  Arena arena = {0};
  IrFrozenVariables frozen = {0};
  SymbolVec symbols = reached_symbols(&arena, function);
  VEC_EACH (entry, &symbols) {
    Symbol *variable = *entry, *original = module_symbol_named(ends.source, variable->name);
    if (!original || !symbol_is_fixed(variable) || symbol_is_fixed(original)) continue;
    frozen.any = true;
    if (!has_same_initializer(ends.source, original, function.module, variable)) frozen.changed = variable->name;
    /* The check of the constructors lets a store go if the target no longer reads the variable. */
    Symbol *last = module_symbol_named(ends.target, variable->name);
    if ((last && !symbol_is_fixed(last)) || structors_changed_around(ends.source, ends.target, original))
      frozen.unvouched = variable->name;
  }
  arena_free(&arena);
  return frozen;
}

static bool may_be_merged(const Symbol *symbol) {
  return LLVMGetUnnamedAddress(symbol->value) == LLVMGlobalUnnamedAddr;
}

/* `last` is NULL if the target lacks the symbol, which it may have merged into another. */
static bool is_loosened(const Symbol *original, const Symbol *symbol, const Symbol *last) {
  if (LLVMIsAFunction(symbol->value) && is_only_called(symbol->value)) return false;
  if (may_be_merged(original) && !may_be_merged(symbol) && (!last || may_be_merged(last))) return true;
  if (!last) return false;
  uint64_t align = native_global_alignment(symbol->value);
  return align > native_global_alignment(original->value) && align > native_global_alignment(last->value);
}

const char *ir_loosened_symbol(IrEnds ends, IrHandle function) {
  Arena arena = {0};
  const char *name = NULL;
  SymbolVec symbols = reached_symbols(&arena, function);
  VEC_EACH (entry, &symbols) {
    const Symbol *symbol = *entry, *original = module_symbol_named(ends.source, symbol->name);
    if (original && is_loosened(original, symbol, module_symbol_named(ends.target, symbol->name))) name = symbol->name;
  }
  arena_free(&arena);
  return name;
}

IrBody ir_body_of(IrModule *module, const char *name) {
  const Symbol *symbol = module_symbol_named(module, name);
  if (!symbol) return BODY_NO_SYMBOL;
  return symbol->handle.function && symbol_definition(symbol) >= DEFINITION_EQUIVALENT ? BODY_BINDING
                                                                                       : BODY_NOT_BINDING;
}

bool ir_may_be_replaced(IrModule *module, const char *name) {
  const Symbol *symbol = module_symbol_named(module, name);
  return symbol && symbol_definition(symbol) != DEFINITION_EXACT;
}

bool ir_is_compiled_alike(IrHandle earlier, IrHandle later) { return symbols_let_code_move(earlier, later); }

bool ir_copies_memory(IrHandle function) {
  EACH_INSTRUCTION (inst, function.function)
    if (LLVMIsAMemCpyInst(inst) || LLVMIsAMemMoveInst(inst)) return true;
  return false;
}

IrHandle ir_handle_of(const Function *function) { return *(const IrHandle *)function->handle; }
