/* Which symbols must exist, and how the linker resolves them. LangRef, "Linkage Types", "Comdats" and "Intrinsic Global
 * Variables". */
#include <string.h>

#include "ir/llvm/compare/comparison.h"
#include "ir/llvm/native_symbols.h"

static Objection wrong(const char *reason) { return (Objection){reason, true}; }
static Objection unsure(const char *reason) { return (Objection){reason, false}; }

static bool is_emitted(const Symbol *symbol) {
  return symbol && !LLVMIsDeclaration(symbol->value) && LLVMGetLinkage(symbol->value) != LLVMAvailableExternallyLinkage;
}

static bool is_odr(LLVMLinkage linkage) {
  return linkage == LLVMLinkOnceODRLinkage || linkage == LLVMWeakODRLinkage ||
         linkage == LLVMAvailableExternallyLinkage;
}

/* "Discarding the whole comdat is allowed but discarding a subset is not." Other copies of the comdat have their own
 * internal members. */
static bool leaves_rest_of_comdat(const ModuleComparison *c) {
  NativeFields fields = native_symbol_fields(c->before->value);
  if (!fields.comdat_selection || symbol_is_internal(c->before) || c->internalizes) return false;
  return native_comdat_has_members(c->target->llvm, fields.comdat, fields.comdat_length);
}

/* The source emits a definition, and the target does not. */
static Objection definition_lost(const ModuleComparison *c) {
  bool referenced = c->after && symbol_is_referenced(c->target, c->after);
  if (c->internalizes && !referenced) return (Objection){0};
  if (!symbol_is_discardable(c->before) || LLVMGetDLLStorageClass(c->before->value) == LLVMDLLExportStorageClass)
    return wrong("external definition was removed");
  if (referenced) return wrong("definition was removed, and is still referred to");
  if (leaves_rest_of_comdat(c)) return wrong("definition was removed without the rest of its comdat");
  return (Objection){0};
}

/* Nobody can tell a private copy from the shared definition if that is known, never changes, and has an address that
 * does not matter. */
static Objection became_internal(const ModuleComparison *c) {
  if (c->internalizes) return (Objection){0};
  if (!symbol_is_discardable(c->before)) return wrong("external definition became internal");
  if (leaves_rest_of_comdat(c)) return wrong("definition became internal without the rest of its comdat");
  if (!symbol_is_referenced(c->target, c->after)) return (Objection){0};
  LLVMValueRef value = c->before->value;
  bool is_mutable = LLVMIsAGlobalVariable(value) && !LLVMIsGlobalConstant(value);
  if (is_mutable || !is_odr(LLVMGetLinkage(value))) return wrong("shared definition became internal");
  bool compared = symbol_address_uses(c->target, c->after) & ADDRESS_COMPARED;
  if (compared && symbol_address_is_significant(c->source, c->before))
    return unsure("shared definition became internal, and so has another address");
  return (Objection){0};
}

/* Both sides emit a definition that other modules can name. */
static Objection export_changed(const ModuleComparison *c) {
  LLVMLinkage before = LLVMGetLinkage(c->before->value), after = LLVMGetLinkage(c->after->value);
  if (before == LLVMLinkOnceAnyLinkage && after == LLVMWeakAnyLinkage) return (Objection){0};
  if (before == LLVMLinkOnceODRLinkage && after == LLVMWeakODRLinkage) return (Objection){0};
  if (!symbol_is_discardable(c->before) && symbol_is_discardable(c->after))
    return wrong("external definition may now be discarded");
  if (before == LLVMExternalLinkage) return wrong("another module's definition may now replace this one");
  if (after == LLVMExternalLinkage) return wrong("definition now clashes with those of other modules");
  if (is_odr(after) && !is_odr(before)) return wrong("definitions in other modules must now be equivalent to this one");
  return unsure("linkage changed");
}

/* Neither side emits a definition. The definition that available_externally shows is a promise. */
static Objection reference_changed(const ModuleComparison *c) {
  LLVMLinkage before = LLVMGetLinkage(c->before->value), after = LLVMGetLinkage(c->after->value);
  if (before == LLVMAvailableExternallyLinkage && after == LLVMExternalLinkage) return (Objection){0};
  if (before == LLVMExternalWeakLinkage && symbol_is_referenced(c->target, c->after))
    return wrong("weak reference now needs a definition");
  return unsure("linkage changed");
}

/* A new function, or a new internal symbol, matters through its users, whose checks see it, unless the linker does
 * something with it. A function with the name of the library's would take that one's place. */
static Objection added(const ModuleComparison *c) {
  LLVMValueRef value = c->after->value;
  if (!is_emitted(c->after)) {
    bool is_intrinsic = LLVMIsAFunction(value) && LLVMGetIntrinsicID(value);
    if (is_intrinsic || !symbol_is_referenced(c->target, c->after)) return (Objection){0};
    return properties_of_new_declaration(c);
  }
  bool is_own_function = LLVMIsAFunction(value) && !native_is_familiar(c->target->native, value);
  if (!symbol_is_internal(c->after) && !is_own_function) return unsure("only the target exports this symbol");
  NativeFields fields = native_symbol_fields(value);
  if (fields.comdat_selection) return unsure("only the target has this member of a comdat");
  if (fields.section_length && LLVMIsAGlobalVariable(value)) return unsure("only the target puts this in its section");
  if (LLVMIsAGlobalIFunc(value)) return unsure("only the target has this ifunc, whose resolver the loader runs");
  return LLVMIsAFunction(value) && LLVMGetFirstUse(value) ? properties_of_new_function(c) : (Objection){0};
}

Objection linkage_compare(const ModuleComparison *c) {
  if (!c->before) return added(c);
  if (is_emitted(c->before) && !is_emitted(c->after)) return definition_lost(c);
  if (!c->after || LLVMGetLinkage(c->before->value) == LLVMGetLinkage(c->after->value)) {
    bool gains_definition = c->after && !is_emitted(c->before) && is_emitted(c->after);
    return gains_definition ? unsure("only the target defines this symbol") : (Objection){0};
  }
  if (!is_emitted(c->after)) return reference_changed(c);
  if (LLVMIsDeclaration(c->before->value)) return unsure("only the target defines this symbol");
  if (symbol_is_internal(c->before))
    return symbol_is_internal(c->after) ? (Objection){0} : unsure("internal symbol is now exported");
  return symbol_is_internal(c->after) ? became_internal(c) : export_changed(c);
}

static bool is_listed(IrModule *module, const char *list_name, const Symbol *symbol) {
  const Symbol *list = module_symbol_named(module, list_name);
  if (!list || !symbol || !symbol_is_listed_as_used(module, symbol)) return false;
  const Record *entries = record_body(module, (Symbol *)list);
  for (uint32_t i = 0; i < entries->reference_count; i++)
    if (entries->references[i] == symbol) return true;
  return false;
}

/* A listed symbol has a reference that nobody can see. llvm.used says so to the linker too, so it may stand in for
 * llvm.compiler.used. A longer list only keeps more. */
Objection linkage_compare_used_lists(const ModuleComparison *c) {
  bool for_linker = is_listed(c->source, "llvm.used", c->before);
  if (!for_linker && !is_listed(c->source, "llvm.compiler.used", c->before)) return (Objection){0};
  bool kept = is_listed(c->target, "llvm.used", c->after) ||
              (!for_linker && is_listed(c->target, "llvm.compiler.used", c->after));
  const char *list = for_linker ? "llvm.used" : "llvm.compiler.used";
  if (is_emitted(c->before) && !is_emitted(c->after))
    return wrong(arena_printf(c->arena, "definition was removed although %s lists it", list));
  if (kept) return (Objection){0};
  return (Objection){arena_printf(c->arena, "%s no longer lists it", list), is_emitted(c->before)};
}
