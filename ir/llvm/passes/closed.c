/* A proof under the relation takes a snapshot for all that can use its internal symbols. The steps of the functions
 * answer for their code. Nothing else answers for the rest of a snapshot, since only the two ends are compared symbol
 * by symbol. So a snapshot must not hide a way to a symbol that both ends have. */
#include "ir/llvm/loaded.h"
#include "ir/llvm/passes/snapshots.h"

typedef struct {
  VEC(LLVMValueRef) functions; /* whose instructions name it, perhaps several times each */
  bool is_held;                /* an initialiser, an alias or the like has its address */
} SymbolUsers;

static SymbolUsers users_of(Arena *arena, const Symbol *symbol) {
  SymbolUsers users = {0};
  VEC(LLVMValueRef) used = {0}; /* the symbol, and the constants that are made of it */
  Map seen = {0};
  VEC_PUSH(arena, &used, symbol->value);
  while (used.count) {
    LLVMValueRef value = VEC_POP(&used);
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
      LLVMValueRef user = LLVMGetUser(use);
      if (LLVMIsAInstruction(user)) {
        VEC_PUSH(arena, &users.functions, LLVMGetBasicBlockParent(LLVMGetInstructionParent(user)));
      } else if (LLVMIsAGlobalValue(user)) {
        users.is_held = true;
      } else if (!map_get(&seen, (uintptr_t)user)) {
        map_put(arena, &seen, (uintptr_t)user, 1);
        VEC_PUSH(arena, &used, user);
      }
    }
  }
  return users;
}

/* Whether more than the module's own instructions can reach it. */
static bool is_open(Arena *arena, const Symbol *symbol) {
  if (!symbol_is_internal(symbol) || users_of(arena, symbol).is_held) return true;
  if (!LLVMIsAGlobalVariable(symbol->value)) return false;
  const char *section = LLVMGetSection(symbol->value);
  return !symbol_has_initializer(symbol) || (section && *section);
}

/* Whether the snapshot lacks a function that both ends define, and that names the target's symbol. */
static bool lacks_a_user(Arena *arena, IrEnds ends, IrModule *snapshot, const Symbol *last) {
  SymbolUsers users = users_of(arena, last);
  VEC_EACH (function, &users.functions) {
    const char *name = module_symbol(ends.target, *function)->name;
    if (ir_module_find(ends.source, name) && !ir_module_find(snapshot, name)) return true;
  }
  return false;
}

const char *ir_symbol_closed_for_a_while(IrEnds ends, IrModule *snapshot) {
  Arena arena = {0};
  const char *name = NULL;
  for (const Symbol *symbol = snapshot->symbols; symbol < snapshot->symbols + snapshot->symbol_count; symbol++) {
    const Symbol *last = module_symbol_named(ends.target, symbol->name);
    if (!last || symbol_is_private_constant(symbol) || is_open(&arena, symbol)) continue;
    const Symbol *first = module_symbol_named(ends.source, symbol->name);
    bool is_open_at_both_ends = first && is_open(&arena, first) && is_open(&arena, last);
    if (is_open_at_both_ends || lacks_a_user(&arena, ends, snapshot, last)) name = symbol->name;
  }
  arena_free(&arena);
  return name;
}

IrNames ir_functions_that_decide(Arena *arena, IrModule *module, const char *variable) {
  IrNames names = {0};
  SymbolVec pending = {0};
  Map seen = {0};
  if (module_symbol_named(module, variable)) VEC_PUSH(arena, &pending, module_symbol_named(module, variable));
  while (pending.count) {
    SymbolUsers users = users_of(arena, VEC_POP(&pending));
    VEC_EACH (function, &users.functions) {
      if (map_get(&seen, (uintptr_t)*function)) continue;
      map_put(arena, &seen, (uintptr_t)*function, 1);
      Symbol *user = module_symbol(module, *function);
      VEC_PUSH(arena, &names, user->name);
      if (symbol_is_internal(user)) VEC_PUSH(arena, &pending, user);
    }
  }
  return names;
}
