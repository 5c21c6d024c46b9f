#include <llvm-c/Target.h>

#include "ir/llvm/compare/record.h"
#include "ir/llvm/digests.h"
#include "support/hash.h"

typedef struct {
  Arena arena;
  VEC(Symbol *) symbols;
  Map seen;
  IrFingerprint hash;
} SymbolOutline;

static void reach(SymbolOutline *o, Symbol *symbol) {
  if (map_get(&o->seen, (uintptr_t)symbol)) return;
  map_put(&o->arena, &o->seen, (uintptr_t)symbol, 1);
  VEC_PUSH(&o->arena, &o->symbols, symbol);
}

static void reach_references(SymbolOutline *o, const Record *record) {
  for (uint32_t i = 0; i < record->reference_count; i++)
    reach(o, record->references[i]);
}

static void add_record(SymbolOutline *o, const Record *record) {
  fingerprint_add(&o->hash, record->hash.words[0]);
  fingerprint_add(&o->hash, record->hash.words[1]);
  reach_references(o, record);
}

static void add_variable(SymbolOutline *o, IrModule *module, Symbol *symbol) {
  LLVMValueRef value = symbol->value;
  LLVMTypeRef type = LLVMGlobalGetValueType(value);
  fingerprint_add(&o->hash, LLVMIsGlobalConstant(value) != 0);
  fingerprint_add(&o->hash, LLVMGetThreadLocalMode(value));
  fingerprint_add(&o->hash, LLVMGetAlignment(value));
  if (LLVMTypeIsSized(type)) fingerprint_add(&o->hash, LLVMABISizeOfType(LLVMGetModuleDataLayout(module->llvm), type));
  /* What a variable starts with has no bearing on a failure if it may be written. */
  if (symbol_is_fixed(symbol)) add_record(o, record_body(module, symbol));
}

IrFingerprint ir_outline(IrHandle function) {
  IrModule *module = function.module;
  SymbolOutline o = {0};
  fingerprint_add(&o.hash, hash_text(LLVMGetDataLayoutStr(module->llvm)));
  fingerprint_add(&o.hash, hash_text(LLVMGetTarget(module->llvm)));
  reach(&o, module_symbol(module, function.function));
  for (uint32_t i = 0; i < o.symbols.count; i++) {
    Symbol *symbol = o.symbols.items[i];
    fingerprint_add(&o.hash, LLVMGetLinkage(symbol->value));
    if (LLVMIsAFunction(symbol->value))
      add_record(&o, record_code(module, symbol));
    else if (LLVMIsAGlobalVariable(symbol->value))
      add_variable(&o, module, symbol);
    else
      reach_references(&o, record_interface(module, symbol));
  }
  arena_free(&o.arena);
  return o.hash;
}
