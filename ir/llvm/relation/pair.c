/* The pair that stands for two functions under the relation. */
#include "ir/llvm/compare/record.h"
#include "ir/llvm/relation/variables.h"
#include "ir/llvm/whole.h"

/* The callees need their bodies, to count as functions with checks of their own. Theirs matter only after inlining. */
static uint32_t depth_for(IrHandle source, IrHandle target) {
  const Record *body = record_body(source.module, module_symbol(source.module, source.function));
  for (uint32_t i = 0; i < body->reference_count; i++)
    if (body->references[i]->handle.function && !ir_mentions(target, body->references[i]->name)) return UINT32_MAX;
  return 1;
}

IrMadePair ir_related_pair(const IrRelation *relation, IrHandle source, IrHandle target, IndexVec facts,
                           RetypedCallees callees) {
  Arena arena = {0};
  Symbol *before = module_symbol(source.module, source.function),
         *after = module_symbol(target.module, target.function);
  uint32_t depth = callees == RETYPED_CALLEES_ARE_RUN ? UINT32_MAX : depth_for(source, target);
  LLVMContextRef context = source.module->context;
  ModuleCopy first = copy_open(&arena, source, depth, facts_bases(&arena, relation, facts), context);
  ModuleCopy second = copy_open(&arena, target, depth, (SymbolVec){0}, context);
  facts_assume(&first, relation, facts);
  bool fits = variables_split(&first, relation);
  unused_drop_stores(&first, &second, relation, facts);
  unused_starve_parameters(&first, relation, before);
  unused_ignore_result(&first, relation, before);
  IrHandles aligned =
      callees == RETYPED_CALLEES_ARE_ALIGNED ? ir_retyped_callees(&arena, relation, target) : (IrHandles){0};
  fits = fits && copy_align_convention(&first, before, after) &&
         signatures_align(&first, &second, relation, before, aligned);
  IrMadePair pair = copy_close_pair(&first, &second, fits);
  arena_free(&arena);
  return pair;
}

bool ir_changes_type(IrHandle source, IrHandle target) {
  Arena arena = {0};
  bool same = are_same_type(&arena, LLVMGlobalGetValueType(source.function), LLVMGlobalGetValueType(target.function));
  arena_free(&arena);
  return !same;
}

/* Those that the function names, and itself. */
static SymbolVec symbols_of(Arena *arena, IrHandle function) {
  Symbol *own = module_symbol(function.module, function.function);
  const Record *body = record_body(function.module, own);
  SymbolVec symbols = {0};
  VEC_PUSH(arena, &symbols, own);
  for (uint32_t i = 0; i < body->reference_count; i++)
    VEC_PUSH(arena, &symbols, body->references[i]);
  return symbols;
}

IrHandles ir_retyped_callees(Arena *arena, const IrRelation *relation, IrHandle target) {
  IrHandles callees = {0};
  SymbolVec symbols = symbols_of(arena, target);
  VEC_EACH (symbol, &symbols)
    if ((*symbol)->value != target.function &&
        relation_lists(&relation->retyped_functions, module_symbol_named(relation->source, (*symbol)->name)))
      VEC_PUSH(arena, &callees, (*symbol)->handle);
  return callees;
}

bool ir_list_other_callers(Arena *arena, IrHandle source, IrHandle target, IrHandles *callers) {
  if (!ir_is_only_called(source) || !ir_is_only_called(target)) return false;
  Map seen = {0};
  ValueVec calls = direct_calls_of(arena, target.function);
  VEC_EACH (call, &calls) {
    LLVMValueRef caller = function_of(*call);
    if (caller == target.function) return false;
    if (!map_get(&seen, (uintptr_t)caller)) VEC_PUSH(arena, callers, module_symbol(target.module, caller)->handle);
    map_put(arena, &seen, (uintptr_t)caller, 1);
  }
  return callers->count;
}

IrNames ir_starved_callees(Arena *arena, const IrRelation *relation, IrHandle source) {
  IrNames names = {0};
  SymbolVec symbols = symbols_of(arena, source);
  VEC_EACH (symbol, &symbols)
    if ((*symbol)->value != source.function && relation_lists(&relation->starved_functions, *symbol))
      VEC_PUSH(arena, &names, (*symbol)->name);
  return names;
}

IrNames ir_split_variables_of(Arena *arena, const IrRelation *relation, IrHandle source, IrHandle target) {
  IrNames names = {0};
  SymbolVec symbols = symbols_of(arena, source), theirs = symbols_of(arena, target);
  VEC_EACH (symbol, &theirs)
    VEC_PUSH(arena, &symbols, map_get_pointer(&relation->wholes, (uintptr_t)*symbol));
  VEC_EACH (symbol, &symbols)
    if (relation_lists(&relation->split_variables, *symbol)) VEC_PUSH(arena, &names, (*symbol)->name);
  return names;
}

void ir_list_pieces(Arena *arena, const IrRelation *relation, const char *variable, IrNames *pieces) {
  const Symbol *whole = module_symbol_named(relation->source, variable);
  const SymbolVec *symbols = map_get_pointer(&relation->split_variables, (uintptr_t)whole);
  VEC_EACH (piece, symbols)
    if (*piece) VEC_PUSH(arena, pieces, (*piece)->name);
}

IrNames ir_internal_symbols_of(Arena *arena, IrHandle function, IrModule *module) {
  IrNames names = {0};
  SymbolVec symbols = symbols_of(arena, function);
  VEC_EACH (symbol, &symbols) {
    bool is_constant = LLVMIsAGlobalVariable((*symbol)->value) && LLVMIsGlobalConstant((*symbol)->value);
    if (symbol_is_internal(*symbol) && !is_constant && module_symbol_named(module, (*symbol)->name))
      VEC_PUSH(arena, &names, (*symbol)->name);
  }
  return names;
}

bool ir_relation_binds(const IrRelation *relation, const char *name) {
  const Symbol *symbol = module_symbol_named(relation->source, name);
  const IndexVec *facts = map_get_pointer(&relation->facts_by_symbol, (uintptr_t)symbol);
  for (uint32_t i = 0; facts && i < facts->count; i++)
    if (relation->facts.items[facts->items[i]].kind != FACT_ON_RESULT) return true;
  return relation_lists(&relation->retyped_functions, symbol) || relation_lists(&relation->ignored_results, symbol) ||
         relation_lists(&relation->dropped_stores, symbol) || relation_lists(&relation->split_variables, symbol) ||
         map_get(&relation->wholes, (uintptr_t)module_symbol_named(relation->target, name));
}

const char *ir_related_symbol(Arena *arena, const IrRelation *relation, IrHandle source) {
  IrNames names = ir_internal_symbols_of(arena, source, source.module);
  VEC_EACH (name, &names)
    if (ir_relation_binds(relation, *name)) return *name;
  return NULL;
}
