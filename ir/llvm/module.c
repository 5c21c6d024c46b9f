#include <llvm/Config/llvm-config.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "ir/llvm/loaded.h"
#include "support/affix.h"
#include "support/hash.h"
#include "support/text.h"

const char *ir_llvm_version(void) { return LLVM_VERSION_STRING; }

char *take_text(Arena *arena, char *text) {
  char *copy = arena_strdup(arena, text);
  free(text);
  return copy;
}

static void add_symbol(IrModule *module, Symbol *symbol, uint32_t *unnamed) {
  Arena *arena = &module->arena;
  size_t length;
  const char *name = LLVMGetValueName2(symbol->value, &length);
  symbol->position = module->by_value.count;
  if (!length)
    symbol->name = arena_printf(arena, "%u", (*unnamed)++);
  else /* Only bitcode can hold a name with a zero byte. Its printed form keeps it apart from others. */
    symbol->name = memchr(name, 0, length) ? take_text(arena, native_print_name(module->native, symbol->value)) : name;
  /* @0 and @"0" are two symbols. */
  while (module_symbol_named(module, symbol->name))
    symbol->name = arena_printf(arena, "\"%s\"", symbol->name);
  uint64_t hash = hash_text(symbol->name);
  symbol->same_hash = map_get_pointer(&module->by_name, hash);
  map_put_pointer(arena, &module->by_name, hash, symbol);
  map_put_pointer(arena, &module->by_value, (uintptr_t)symbol->value, symbol);
  if (LLVMIsAFunction(symbol->value) && !LLVMIsDeclaration(symbol->value)) {
    symbol->handle = (IrHandle){module, symbol->value, symbol->name};
    VEC_PUSH(arena, &module->functions, symbol->handle);
  }
}

IrModule *module_view(LLVMModuleRef llvm) {
  Arena first = {0};
  IrModule *module = ARENA_NEW(&first, IrModule);
  *module =
      (IrModule){.arena = first, .context = LLVMGetModuleContext(llvm), .llvm = llvm, .native = native_cache_new(llvm)};
  return module;
}

void module_close_view(IrModule *view) {
  native_cache_free(view->native);
  Arena arena = view->arena;
  arena_free(&arena);
}

Symbol *module_symbol(IrModule *module, LLVMValueRef global) {
  Symbol *symbol = map_get_pointer(&module->by_value, (uintptr_t)global);
  if (symbol) return symbol;
  size_t length;
  LLVMGetValueName2(global, &length);
  if (!length) LLVMSetValueName2(global, "unnamed", strlen("unnamed")); /* a number would not last */
  symbol = ARENA_NEW(&module->arena, Symbol);
  symbol->value = global;
  add_symbol(module, symbol, &(uint32_t){0});
  return symbol;
}

IrModule *module_adopt(LLVMModuleRef llvm) {
  IrModule *module = module_view(llvm);
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  module->serial = hash_add((uintptr_t)module, (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec) | 1;

  /* This is the order in which LLVM numbers the unnamed. */
  Arena *arena = &module->arena;
  VEC(LLVMValueRef) values = {0};
  for (LLVMValueRef v = LLVMGetFirstGlobal(llvm); v; v = LLVMGetNextGlobal(v))
    VEC_PUSH(arena, &values, v);
  for (LLVMValueRef v = LLVMGetFirstGlobalAlias(llvm); v; v = LLVMGetNextGlobalAlias(v))
    VEC_PUSH(arena, &values, v);
  for (LLVMValueRef v = LLVMGetFirstGlobalIFunc(llvm); v; v = LLVMGetNextGlobalIFunc(v))
    VEC_PUSH(arena, &values, v);
  for (LLVMValueRef v = LLVMGetFirstFunction(llvm); v; v = LLVMGetNextFunction(v))
    VEC_PUSH(arena, &values, v);
  module->symbols = ARENA_ARRAY(arena, Symbol, values.count);
  module->symbol_count = values.count;
  for (uint32_t i = 0, unnamed = 0; i < values.count; i++) {
    module->symbols[i].value = values.items[i];
    add_symbol(module, &module->symbols[i], &unnamed);
  }
  return module;
}

void ir_module_free(IrModule *module) {
  if (!module) return;
  LLVMContextRef context = module->context;
  LLVMModuleRef llvm = module->llvm;
  Ownership owns = module->owns;
  module_close_view(module);
  if (owns == OWNS_CONTEXT) LLVMContextDispose(context);
  if (owns == OWNS_MODULE) LLVMDisposeModule(llvm);
}

bool ir_has_module_flag(IrModule *module, const char *name) {
  return LLVMGetModuleFlag(module->llvm, name, strlen(name));
}

bool ir_has_coroutines(IrModule *module) {
  for (LLVMValueRef f = LLVMGetFirstFunction(module->llvm); f; f = LLVMGetNextFunction(f)) {
    size_t length;
    if (text_starts_with(LLVMGetValueName2(f, &length), "llvm.coro.")) return true;
  }
  return false;
}

uint64_t ir_module_serial(const IrModule *module) { return module->serial; }

Symbol *module_symbol_named(const IrModule *module, const char *name) {
  Symbol *symbol = map_get_pointer(&module->by_name, hash_text(name));
  while (symbol && strcmp(symbol->name, name) != 0)
    symbol = symbol->same_hash;
  return symbol;
}

Symbol *module_symbol_shown_as(const IrModule *module, const char *name) {
  Symbol *symbol = module_symbol_named(module, name);
  if (symbol || !strchr(name, '\\')) return symbol;
  Arena arena = {0};
  for (uint32_t i = 0; i < module->symbol_count && !symbol; i++)
    if (strcmp(text_utf8(&arena, module->symbols[i].name), name) == 0) symbol = &module->symbols[i];
  arena_free(&arena);
  return symbol;
}

const char *module_metadata_name(IrModule *module, unsigned kind) {
  const char *name = map_get_pointer(&module->metadata_names, kind);
  if (name) return name;
  size_t length;
  name = native_metadata_kind(module->context, kind, &length);
  name = arena_strndup(&module->arena, name, length);
  map_put_pointer(&module->arena, &module->metadata_names, kind, name);
  return name;
}

const IrHandle *ir_module_functions(IrModule *module, uint32_t *count) {
  *count = module->functions.count;
  return module->functions.items;
}

const IrHandle *ir_module_find_shown(IrModule *module, const char *name) {
  const Symbol *symbol = module_symbol_shown_as(module, name);
  return symbol && symbol->handle.function ? &symbol->handle : NULL;
}

const IrHandle *ir_module_find(IrModule *module, const char *name) {
  const Symbol *symbol = module_symbol_named(module, name);
  return symbol && symbol->handle.function ? &symbol->handle : NULL;
}

const char *ir_module_triple(IrModule *module) { return LLVMGetTarget(module->llvm); }
