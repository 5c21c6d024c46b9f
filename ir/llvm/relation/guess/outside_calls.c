/* Guesses which calls from the outside would show a mistake in a symbol: those that reach it, after one that sets a
 * variable which it reads, or before one that reads a variable which it sets. */
#include "ir/llvm/compare/record.h"
#include "ir/llvm/relation/copy.h"

enum { MOST_ENTRIES = 4, MOST_VARIABLES = 4, MOST_SEQUENCES = 16 };

typedef VEC(const char *) EntryNames;

/* The functions that the outside can call and that lead to the symbol, the nearest first. */
static EntryNames entries_to(Arena *arena, IrModule *source, IrModule *target, const Symbol *symbol) {
  EntryNames entries = {0};
  ValueVec reached = {0};
  Map seen = {0};
  VEC_PUSH(arena, &reached, symbol->value);
  map_put(arena, &seen, (uintptr_t)symbol->value, 1);
  for (uint32_t i = 0; i < reached.count && entries.count < MOST_ENTRIES; i++) {
    LLVMValueRef value = reached.items[i];
    const char *name = LLVMIsAFunction(value) ? module_symbol(source, value)->name : NULL;
    if (name && ir_outside_can_call(source, target, name)) {
      VEC_PUSH(arena, &entries, name);
      continue;
    }
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
      LLVMValueRef user = LLVMGetUser(use);
      if (LLVMIsAInstruction(user)) user = function_of(user);
      if (!map_get(&seen, (uintptr_t)user)) VEC_PUSH(arena, &reached, user);
      map_put(arena, &seen, (uintptr_t)user, 1);
    }
  }
  return entries;
}

/* The internal variables of the function and of its callees, the nearest first. */
static SymbolVec variables_of(Arena *arena, IrModule *source, Symbol *function) {
  SymbolVec functions = {0}, variables = {0};
  Map seen = {0};
  VEC_PUSH(arena, &functions, function);
  for (uint32_t i = 0; i < functions.count; i++) {
    const Record *body = record_body(source, functions.items[i]);
    for (uint32_t k = 0; k < body->reference_count && variables.count < MOST_VARIABLES; k++) {
      Symbol *symbol = body->references[k];
      if (map_get(&seen, (uintptr_t)symbol)) continue;
      map_put(arena, &seen, (uintptr_t)symbol, 1);
      if (symbol->handle.function) VEC_PUSH(arena, &functions, symbol);
      if (LLVMIsAGlobalVariable(symbol->value) && symbol_is_internal(symbol) && !symbol_is_fixed(symbol))
        VEC_PUSH(arena, &variables, symbol);
    }
  }
  return variables;
}

static void add_sequence(Arena *arena, OutsideCallsVec *sequences, const char *first, const char *second) {
  VEC_EACH (known, sequences)
    if (known->functions[0] == first && known->functions[1] == second) return;
  if (sequences->count < MOST_SEQUENCES) VEC_PUSH(arena, sequences, (OutsideCalls){{first, second}, second ? 2 : 1});
}

OutsideCallsVec ir_outside_calls_for(Arena *arena, IrModule *source, IrModule *target, const char *symbol) {
  OutsideCallsVec sequences = {0};
  EntryNames entries = entries_to(arena, source, target, module_symbol_named(source, symbol));
  VEC_EACH (entry, &entries)
    add_sequence(arena, &sequences, *entry, NULL);
  VEC_EACH (entry, &entries) {
    SymbolVec variables = variables_of(arena, source, module_symbol_named(source, *entry));
    VEC_EACH (variable, &variables) {
      EntryNames users = entries_to(arena, source, target, *variable);
      VEC_EACH (user, &users) {
        add_sequence(arena, &sequences, *user, *entry);
        add_sequence(arena, &sequences, *entry, *user);
      }
    }
  }
  return sequences;
}
