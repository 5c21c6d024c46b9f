/* Digests of a symbol with all that it reaches. A record names the symbols that it refers to. */
#include <llvm-c/Target.h>

#include "ir/llvm/compare/record.h"
#include "ir/llvm/digests.h"
#include "support/hash.h"

static void refer(Merkle *merkle, const Record *record) {
  for (uint32_t i = 0; i < record->reference_count; i++)
    merkle_refer(merkle, (uintptr_t)record->references[i]);
}

static void add_record(Merkle *merkle, const Record *record) {
  merkle_add(merkle, record->hash.words);
  refer(merkle, record);
}

static IrFingerprint digest_of(IrModule *module, Merkle *merkle, Symbol *symbol) {
  Digest digest = merkle_digest(merkle, (uintptr_t)symbol);
  digest_add_text(&digest, LLVMGetDataLayoutStr(module->llvm));
  digest_add_text(&digest, LLVMGetTarget(module->llvm));
  return (IrFingerprint){{digest.words[0], digest.words[1]}};
}

/* The initialiser of a variable that may be written has no bearing on a verdict. */
static void describe_meaning(Merkle *merkle, void *module, uintptr_t node) {
  Symbol *symbol = (Symbol *)node;
  add_record(merkle, record_interface(module, symbol));
  if (symbol->handle.function) add_record(merkle, record_body(module, symbol));
}

IrFingerprint ir_fingerprint(IrHandle function) {
  IrModule *module = function.module;
  if (!module->fingerprints) module->fingerprints = merkle_new(&module->arena, describe_meaning, module);
  return digest_of(module, module->fingerprints, module_symbol(module, function.function));
}

static void describe_variable(Merkle *merkle, IrModule *module, Symbol *symbol) {
  LLVMValueRef value = symbol->value;
  LLVMTypeRef type = LLVMGlobalGetValueType(value);
  uint64_t size = LLVMTypeIsSized(type) ? LLVMABISizeOfType(LLVMGetModuleDataLayout(module->llvm), type) : 0;
  merkle_add(merkle, (uint64_t[]){LLVMIsGlobalConstant(value) != 0, LLVMGetThreadLocalMode(value)});
  merkle_add(merkle, (uint64_t[]){LLVMGetAlignment(value), size});
  /* What a variable starts with has no bearing on a function's failure if it may be written. */
  if (symbol_is_fixed(symbol)) add_record(merkle, record_body(module, symbol));
}

static void describe_outline(Merkle *merkle, void *module, uintptr_t node) {
  Symbol *symbol = (Symbol *)node;
  merkle_add(merkle, (uint64_t[]){LLVMGetLinkage(symbol->value), 0});
  if (LLVMIsAFunction(symbol->value))
    add_record(merkle, record_code(module, symbol));
  else if (LLVMIsAGlobalVariable(symbol->value))
    describe_variable(merkle, module, symbol);
  else
    refer(merkle, record_interface(module, symbol));
}

bool ir_outline(IrModule *module, const char *name, IrFingerprint *outline) {
  Symbol *symbol = module_symbol_shown_as(module, name);
  if (!symbol) return false;
  if (!module->outlines) module->outlines = merkle_new(&module->arena, describe_outline, module);
  *outline = digest_of(module, module->outlines, symbol);
  if (LLVMIsAFunction(symbol->value)) return true;
  const Record *contents =
      LLVMIsAGlobalVariable(symbol->value) ? record_body(module, symbol) : record_interface(module, symbol);
  digest_add(outline, contents->hash.words[0]);
  digest_add(outline, contents->hash.words[1]);
  return true;
}
