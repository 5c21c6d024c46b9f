/* A pipeline treats a function by what it refers to and by what refers to it. So a module falls into groups that it
 * treats apart. They share only declarations, and plain data whose users cannot bear on each other. */
#include <stdlib.h>

#include "ir/llvm/compare/record.h"
#include "ir/llvm/passes/snapshots.h"

typedef struct {
  Arena arena;
  IrModule *module;
  VEC(Symbol *) symbols;
  Map members;
  VEC(LLVMValueRef) used; /* globals and constants whose users have not been added yet */
  Map seen;               /* all that have been in `used` */
  uint32_t bodies;
} SymbolGroup;

static void want_users(SymbolGroup *group, LLVMValueRef value) {
  if (map_get(&group->seen, (uintptr_t)value)) return;
  map_put(&group->arena, &group->seen, (uintptr_t)value, 1);
  VEC_PUSH(&group->arena, &group->used, value);
}

static bool may_be_shared(IrModule *module, Symbol *symbol) {
  if (LLVMIsDeclaration(symbol->value)) return true;
  if (!LLVMIsAGlobalVariable(symbol->value) || record_body(module, symbol)->reference_count) return false;
  return !symbol_is_internal(symbol) || symbol_is_private_constant(symbol);
}

static void add(SymbolGroup *group, Symbol *symbol) {
  if (map_get(&group->members, (uintptr_t)symbol)) return;
  map_put(&group->arena, &group->members, (uintptr_t)symbol, 1);
  VEC_PUSH(&group->arena, &group->symbols, symbol);
  group->bodies += symbol->handle.function != NULL;
  if (!may_be_shared(group->module, symbol)) want_users(group, symbol->value);
}

static void add_users(SymbolGroup *group, LLVMValueRef value) {
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAInstruction(user))
      add(group, module_symbol(group->module, LLVMGetBasicBlockParent(LLVMGetInstructionParent(user))));
    else if (LLVMIsAGlobalValue(user))
      add(group, module_symbol(group->module, user));
    else
      want_users(group, user);
  }
}

static void add_references(SymbolGroup *group, const Record *record) {
  for (uint32_t i = 0; i < record->reference_count; i++)
    add(group, record->references[i]);
}

/* False once it has more than so many functions with a body. */
static bool close_group(SymbolGroup *group, uint32_t most_bodies) {
  for (uint32_t next = 0; group->bodies <= most_bodies;) {
    if (group->used.count) {
      add_users(group, VEC_POP(&group->used));
    } else if (next < group->symbols.count) {
      Symbol *symbol = group->symbols.items[next++];
      add_references(group, record_interface(group->module, symbol));
      add_references(group, record_body(group->module, symbol));
    } else {
      return true;
    }
  }
  return false;
}

static LLVMModuleRef extract_group(SymbolGroup *group) {
  qsort(group->symbols.items, group->symbols.count, sizeof(Symbol *), symbol_compare_positions);
  NativeExport *items = ARENA_ARRAY(&group->arena, NativeExport, group->symbols.count);
  for (uint32_t i = 0; i < group->symbols.count; i++) {
    const Symbol *symbol = group->symbols.items[i];
    bool defined = !LLVMIsDeclaration(symbol->value) && !LLVMIsAGlobalIFunc(symbol->value);
    items[i] = (NativeExport){.global = symbol->value, .name = symbol->name, .defined = defined};
  }
  return native_extract(group->module->llvm, items, group->symbols.count, true, false);
}

const char *ir_extract_group(Arena *arena, IrHandle function) {
  SymbolGroup group = {.module = function.module};
  add(&group, module_symbol(function.module, function.function));
  bool is_small = close_group(&group, function.module->functions.count / 2);
  const char *text = is_small ? take_text(arena, native_print_extract(extract_group(&group))) : NULL;
  arena_free(&group.arena);
  return text;
}
