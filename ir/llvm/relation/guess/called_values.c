#include "ir/llvm/relation/guess/called_values.h"

#include <string.h>

#include "ir/llvm/metadata.h"
#include "ir/llvm/relation/copy.h"

/* The way back from one call's callee to the functions that it may be. */
typedef struct {
  Arena *arena;
  IrModule *source;
  SymbolVec callees;
  ValueVec work;
  Map seen; /* values, and the globals that have a fact */
  ModuleFactVec *facts;
} CalleeSearch;

static bool is_new(CalleeSearch *s, LLVMValueRef value) {
  bool is_first = !map_get(&s->seen, (uintptr_t)value);
  map_put(s->arena, &s->seen, (uintptr_t)value, 1);
  return is_first;
}

static void follow(CalleeSearch *s, LLVMValueRef value) {
  if (!LLVMIsAConstant(value) && is_new(s, value)) VEC_PUSH(s->arena, &s->work, value);
}

static void follow_operands(CalleeSearch *s, ValueVec insts, unsigned index) {
  VEC_EACH (inst, &insts)
    follow(s, LLVMGetOperand(*inst, index));
}

static void add_fact(CalleeSearch *s, FactKind kind, LLVMValueRef global, unsigned parameter) {
  ModuleFact fact = {kind, module_symbol(s->source, global), parameter, .callees = s->callees};
  VEC_PUSH(s->arena, s->facts, fact);
}

static void follow_parameter(CalleeSearch *s, LLVMValueRef parameter) {
  LLVMValueRef function = LLVMGetParamParent(parameter);
  unsigned index = 0;
  while (LLVMGetParam(function, index) != parameter)
    index++;
  add_fact(s, FACT_ON_PARAMETER, function, index);
  follow_operands(s, direct_calls_of(s->arena, function), index);
}

static void follow_variable(CalleeSearch *s, LLVMValueRef variable) {
  if (!variable || !is_new(s, variable)) return;
  add_fact(s, FACT_ON_VARIABLE, variable, 0);
  for (LLVMUseRef use = LLVMGetFirstUse(variable); use; use = LLVMGetNextUse(use))
    if (LLVMIsAStoreInst(LLVMGetUser(use))) follow(s, LLVMGetOperand(LLVMGetUser(use), 0));
}

static void follow_result(CalleeSearch *s, LLVMValueRef call) {
  LLVMValueRef function = LLVMIsAFunction(LLVMGetCalledValue(call));
  if (!function || LLVMGlobalGetValueType(function) != LLVMGetCalledFunctionType(call) || !is_new(s, function)) return;
  add_fact(s, FACT_ON_RESULT, function, 0);
  follow_operands(s, returns_of(s->arena, function), 0);
}

static void follow_back(CalleeSearch *s, LLVMValueRef callee) {
  for (follow(s, callee); s->work.count;) {
    LLVMValueRef value = VEC_POP(&s->work);
    if (LLVMIsAArgument(value)) follow_parameter(s, value);
    if (LLVMIsALoadInst(value)) follow_variable(s, LLVMIsAGlobalVariable(LLVMGetOperand(value, 0)));
    if (LLVMIsACallInst(value)) follow_result(s, value);
    if (!LLVMIsASelectInst(value) && !LLVMIsAPHINode(value)) continue;
    for (unsigned i = LLVMIsASelectInst(value) ? 1 : 0; i < (unsigned)LLVMGetNumOperands(value); i++)
      follow(s, LLVMGetOperand(value, i));
  }
}

static ValueVec indirect_calls(Arena *arena, LLVMValueRef function) {
  ValueVec calls = {0};
  EACH_INSTRUCTION (inst, function)
    if ((LLVMIsACallInst(inst) || LLVMIsAInvokeInst(inst)) && !LLVMIsAConstant(LLVMGetCalledValue(inst)))
      VEC_PUSH(arena, &calls, inst);
  return calls;
}

static LLVMValueRef listed_callees(const IrModule *module, LLVMValueRef call) {
  return LLVMGetMetadata(call, LLVMGetMDKindIDInContext(module->context, "callees", strlen("callees")));
}

/* The source's symbols for those of a list in the target. */
static SymbolVec callees_in_source(Arena *arena, const IrRelation *relation, LLVMValueRef list) {
  SymbolVec callees = {0};
  uint32_t count;
  LLVMValueRef *items = metadata_operands(arena, list, &count);
  for (uint32_t i = 0; i < count; i++) {
    Symbol *callee = items[i] && LLVMIsAFunction(items[i]) ? copy_original(relation->source, items[i]) : NULL;
    if (callee) VEC_PUSH(arena, &callees, callee);
  }
  return callees;
}

ModuleFactVec guess_called_values(Arena *arena, const IrRelation *relation) {
  ModuleFactVec facts = {0};
  Map searches = {0}; /* by the list, so that calls with the same one share their facts */
  IrModule *source = relation->source;
  for (const Symbol *before = source->symbols; before < source->symbols + source->symbol_count; before++) {
    const IrHandle *after = before->handle.function ? ir_module_find(relation->target, before->name) : NULL;
    ValueVec new = after ? indirect_calls(arena, after->function) : (ValueVec){0};
    ValueVec old = new.count ? indirect_calls(arena, before->value) : new;
    for (uint32_t i = 0; i < new.count &&old.count == new.count; i++) {
      LLVMValueRef list = listed_callees(relation->target, new.items[i]);
      if (!list || listed_callees(source, old.items[i])) continue;
      if (!map_get(&searches, (uintptr_t)list)) {
        CalleeSearch search = {arena, source, callees_in_source(arena, relation, list), .facts = &facts};
        map_put_pointer(arena, &searches, (uintptr_t)list, arena_copy(arena, &search, sizeof search));
      }
      CalleeSearch *search = map_get_pointer(&searches, (uintptr_t)list);
      if (search->callees.count) follow_back(search, LLVMGetCalledValue(old.items[i]));
    }
  }
  return facts;
}
