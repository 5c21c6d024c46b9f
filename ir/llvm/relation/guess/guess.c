/* Guesses the relation. A wrong guess costs only the proof. */
#include "ir/llvm/attribute_list.h"
#include "ir/llvm/compare/record.h"
#include "ir/llvm/relation/copy.h"
#include "ir/llvm/relation/guess/called_values.h"
#include "ir/llvm/relation/guess/parameters.h"
#include "ir/llvm/relation/guess/pieces.h"
#include "ir/llvm/relation/guess/propagation.h"
#include "ir/llvm/whole.h"

typedef struct {
  Arena *arena;
  IrRelation *relation;
} RelationGuess;

/* ---- Facts ---- */

static IndexVec facts_of(const IrRelation *relation, const Symbol *symbol) {
  const IndexVec *facts = map_get_pointer(&relation->facts_by_symbol, (uintptr_t)symbol);
  return facts ? *facts : (IndexVec){0};
}

static void add_fact(const RelationGuess *g, ModuleFact fact) {
  IrRelation *relation = g->relation;
  IndexVec *facts = map_get_pointer(&relation->facts_by_symbol, (uintptr_t)fact.symbol);
  if (!facts) facts = ARENA_NEW(g->arena, IndexVec);
  map_put_pointer(g->arena, &relation->facts_by_symbol, (uintptr_t)fact.symbol, facts);
  VEC_EACH (number, facts) {
    const ModuleFact *known = &relation->facts.items[*number];
    if (known->kind == fact.kind && known->parameter == fact.parameter && fact.attribute &&
        known->attribute == fact.attribute)
      return;
  }
  VEC_PUSH(g->arena, facts, relation->facts.count);
  VEC_PUSH(g->arena, &relation->facts, fact);
}

static bool has_facts_of_kind(const IrRelation *relation, const Symbol *symbol, FactKind kind) {
  IndexVec facts = facts_of(relation, symbol);
  VEC_EACH (number, &facts)
    if (relation->facts.items[*number].kind == kind) return true;
  return false;
}

/* A function that is cut out of its module has no calls. It would be correct whatever became of it, which helps
 * nobody. So that is assumed only if the target has emptied it. */
static bool was_emptied(const IrRelation *relation, const Symbol *function) {
  const IrHandle *after = ir_module_find(relation->target, function->name);
  return !after || ir_is_emptied(*after);
}

static void add_propagated(void *context, Propagated what) {
  const RelationGuess *g = context;
  IrModule *source = g->relation->source;
  ModuleFact fact = {.symbol = module_symbol(source, what.global),
                     .is_of_field = what.field >= 0,
                     .field = (unsigned)what.field,
                     .constant = what.constant,
                     .base = what.base ? module_symbol(source, what.base) : NULL,
                     .offset = what.offset,
                     .attribute = what.attribute};
  switch (what.place) {
  case PROPAGATED_RESULT: fact.kind = FACT_ON_RESULT; break;
  case PROPAGATED_CONTENTS: fact.kind = FACT_ON_VARIABLE; break;
  case PROPAGATED_NO_CALL: fact.kind = FACT_NEVER_CALLED; break;
  default: fact.kind = FACT_ON_PARAMETER; fact.parameter = (unsigned)what.place;
  }
  if (fact.kind != FACT_NEVER_CALLED || was_emptied(g->relation, fact.symbol)) add_fact(g, fact);
}

static bool has_other_caller(Arena *arena, LLVMValueRef function) {
  ValueVec calls = direct_calls_of(arena, function);
  VEC_EACH (call, &calls)
    if (function_of(*call) != function) return true;
  return false;
}

static LLVMAttributeRef in_context(LLVMContextRef context, LLVMAttributeRef attribute) {
  if (!LLVMIsEnumAttribute(attribute)) return native_copy_attribute(context, attribute);
  return LLVMCreateEnumAttribute(context, LLVMGetEnumAttributeKind(attribute), LLVMGetEnumAttributeValue(attribute));
}

/* What the target newly says of a parameter was probably inferred from the calls. */
static void add_gained_attributes(const RelationGuess *g, Symbol *before, const Symbol *after) {
  const ChangedSignature *signature = relation_signature(g->relation, before);
  for (unsigned i = 0; i < LLVMCountParams(after->value); i++) {
    if (signature && signature->origins[i].load) continue;
    unsigned parameter = signature ? signature->origins[i].parameter : i;
    for (const char *const *name = NAMES("range", "nonnull", "align", "nofpclass", "noundef"); *name; name++) {
      LLVMAttributeRef gained = attribute_named(after->value, i + 1, *name);
      if (gained) gained = in_context(g->relation->source->context, gained);
      if (gained && gained != attribute_named(before->value, parameter + 1, *name))
        add_fact(g, (ModuleFact){FACT_ON_PARAMETER, before, parameter, .attribute = gained});
    }
  }
}

/* ---- What the target leaves out ---- */

static bool returns_poison(Arena *arena, LLVMValueRef function) {
  ValueVec returns = returns_of(arena, function);
  VEC_EACH (ret, &returns)
    if (!LLVMGetNumOperands(*ret) || !LLVMIsUndef(LLVMGetOperand(*ret, 0))) return false;
  return returns.count;
}

static bool is_starved(Arena *arena, LLVMValueRef function) {
  ValueVec calls = direct_calls_of(arena, function);
  for (unsigned i = 0; i < LLVMCountParams(function); i++) {
    if (LLVMGetFirstUse(LLVMGetParam(function, i))) continue;
    VEC_EACH (call, &calls)
      if (LLVMIsUndef(LLVMGetOperand(*call, i))) return true;
  }
  return false;
}

static void list(const RelationGuess *g, Map *symbols, const Symbol *symbol) {
  map_put(g->arena, symbols, (uintptr_t)symbol, 1);
}

static void relate_functions(const RelationGuess *g, Symbol *before, Symbol *after) {
  IrRelation *relation = g->relation;
  bool is_called = symbol_usage(before) == USAGE_CALLED && symbol_usage(after) == USAGE_CALLED;
  if (are_same_type(g->arena, LLVMGlobalGetValueType(before->value), LLVMGlobalGetValueType(after->value))) {
    if (is_starved(g->arena, after->value)) list(g, &relation->starved_functions, before);
    if (is_called && returns_poison(g->arena, after->value) && has_other_caller(g->arena, before->value))
      list(g, &relation->ignored_results, before);
  } else {
    if (is_called) list(g, &relation->retyped_functions, before);
    const ChangedSignature *signature = is_called ? guess_signature(g->arena, relation, before, after) : NULL;
    if (!signature) return;
    map_put_pointer(g->arena, &relation->signatures, (uintptr_t)before, signature);
  }
  if (is_called && has_other_caller(g->arena, before->value)) add_gained_attributes(g, before, after);
}

static bool has_lost_stores(const IrRelation *relation, const Symbol *before, const Symbol *after) {
  if (!symbol_is_internal(before) || !(symbol_address_uses(relation->source, before) & ADDRESS_WRITTEN)) return false;
  AddressUses uses = after ? symbol_address_uses(relation->target, after) : 0;
  return !(uses & ADDRESS_WRITTEN) || !(uses & ADDRESS_READ);
}

const IrRelation *ir_relation_guess(Arena *arena, IrModule *source, IrModule *target) {
  IrRelation *relation = arena_copy(arena, &(IrRelation){.source = source, .target = target}, sizeof(IrRelation));
  RelationGuess g = {arena, relation};
  propagate_constants(source->llvm, add_propagated, &g);
  ModuleFactVec called = guess_called_values(arena, relation);
  VEC_EACH (fact, &called)
    add_fact(&g, *fact);
  for (Symbol *before = source->symbols; before < source->symbols + source->symbol_count; before++) {
    Symbol *after = module_symbol_named(target, before->name);
    if (before->handle.function && after && after->handle.function) relate_functions(&g, before, after);
    if (!LLVMIsAGlobalVariable(before->value)) continue;
    guess_pieces(arena, relation, before);
    if (has_lost_stores(relation, before, after)) list(&g, &relation->dropped_stores, before);
  }
  return relation;
}

/* ---- What concerns one function ---- */

static const Record *body_of(IrHandle function) {
  return record_body(function.module, module_symbol(function.module, function.function));
}

bool ir_may_be_related(IrHandle source) {
  const Record *body = body_of(source);
  for (uint32_t i = 0; i < body->reference_count; i++) {
    const Symbol *symbol = body->references[i];
    if (symbol->handle.function || (symbol_is_internal(symbol) && !symbol_is_private_constant(symbol))) return true;
  }
  return body->calls_itself || symbol_is_internal(module_symbol(source.module, source.function));
}

uint32_t ir_fact_count(const IrRelation *relation) { return relation->facts.count; }

static bool is_in_scope(const ModuleFact *fact, FactScope scope) {
  bool is_input = fact->kind != FACT_ON_RESULT || fact_is_constant(fact) || fact->callees.count;
  return scope >= (is_input ? FACTS_OF_INPUTS : FACTS_ALL);
}

static bool uses_result(Arena *arena, IrHandle caller, const Symbol *callee) {
  ValueVec calls = direct_calls_of(arena, callee->value);
  VEC_EACH (call, &calls)
    if (function_of(*call) == caller.function && LLVMGetFirstUse(*call)) return true;
  return false;
}

static void add_facts(Arena *arena, const IrRelation *relation, const Symbol *symbol, FactKind kind, FactScope scope,
                      IndexVec *wanted) {
  IndexVec facts = facts_of(relation, symbol);
  VEC_EACH (number, &facts) {
    const ModuleFact *fact = &relation->facts.items[*number];
    if (fact->kind == kind && is_in_scope(fact, scope)) VEC_PUSH(arena, wanted, *number);
  }
}

static void add_result_facts(Arena *arena, const IrRelation *relation, IrHandle caller, const Symbol *callee,
                             FactScope scope, IndexVec *wanted) {
  if (has_facts_of_kind(relation, callee, FACT_ON_RESULT) && uses_result(arena, caller, callee))
    add_facts(arena, relation, callee, FACT_ON_RESULT, scope, wanted);
}

IndexVec ir_facts_for(Arena *arena, const IrRelation *relation, IrHandle function, FactScope scope) {
  IndexVec wanted = {0};
  const Symbol *own = module_symbol(function.module, function.function);
  add_facts(arena, relation, own, FACT_NEVER_CALLED, scope, &wanted);
  add_facts(arena, relation, own, FACT_ON_PARAMETER, scope, &wanted);
  add_result_facts(arena, relation, function, own, scope, &wanted);
  const Record *body = body_of(function);
  for (uint32_t i = 0; i < body->reference_count; i++) {
    const Symbol *symbol = body->references[i];
    add_facts(arena, relation, symbol, FACT_ON_VARIABLE, scope, &wanted);
    if (symbol != own) add_result_facts(arena, relation, function, symbol, scope, &wanted);
  }
  return wanted;
}

/* The target's parameter for one of the source's, or NULL. */
static LLVMValueRef parameter_after(const IrRelation *relation, const ModuleFact *fact, LLVMValueRef after) {
  const ChangedSignature *signature = relation_signature(relation, fact->symbol);
  for (unsigned i = 0; i < LLVMCountParams(after); i++)
    if (signature ? signature->origins[i].parameter == fact->parameter : i == fact->parameter)
      return LLVMGetParam(after, i);
  return NULL;
}

/* A constant in the source alone would not match the value that the target still uses. */
static bool target_still_uses(Arena *arena, const IrRelation *relation, const ModuleFact *fact, IrHandle target) {
  const Symbol *after = module_symbol_named(relation->target, fact->symbol->name);
  if (!after) return false;
  if (fact->kind == FACT_ON_RESULT)
    return !fact->is_of_field && after->handle.function && uses_result(arena, target, after);
  if (fact->kind == FACT_ON_PARAMETER) {
    LLVMValueRef parameter = parameter_after(relation, fact, target.function);
    return parameter && LLVMGetFirstUse(parameter);
  }
  for (LLVMUseRef use = LLVMGetFirstUse(after->value); use; use = LLVMGetNextUse(use))
    if (LLVMIsALoadInst(LLVMGetUser(use)) && function_of(LLVMGetUser(use)) == target.function) return true;
  return false;
}

IndexVec ir_facts_for_pair(Arena *arena, const IrRelation *relation, IrHandle source, IrHandle target,
                           FactScope scope) {
  IndexVec all = ir_facts_for(arena, relation, source, scope), wanted = {0};
  VEC_EACH (number, &all) {
    const ModuleFact *fact = &relation->facts.items[*number];
    if (!fact_is_constant(fact) || !target_still_uses(arena, relation, fact, target)) VEC_PUSH(arena, &wanted, *number);
  }
  return wanted;
}

bool ir_is_reshaped(const IrRelation *relation, IrHandle source) {
  const Symbol *own = module_symbol(source.module, source.function);
  const Record *body = body_of(source);
  for (uint32_t i = 0; i < body->reference_count; i++) {
    const Symbol *symbol = body->references[i];
    if (relation_signature(relation, symbol) || relation_lists(&relation->starved_functions, symbol) ||
        relation_lists(&relation->dropped_stores, symbol) || relation_lists(&relation->split_variables, symbol))
      return true;
  }
  return relation_lists(&relation->retyped_functions, own) || relation_lists(&relation->ignored_results, own) ||
         (body->calls_itself && relation_lists(&relation->starved_functions, own));
}
