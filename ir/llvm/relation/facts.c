/* Facts about the source: who owes them, and how they are assumed.
 *
 * A fact is owed where its value is made: at each call, each `ret` or each store. It is assumed where the value is
 * received. Take the first time at which a run breaks any fact of a set. Until then all of them have held, so the
 * obligation of the function that breaks it would have failed. Hence a set is true if all its obligations hold, each
 * assuming only facts of the set. That is one induction over the run, so it covers recursion and callbacks. */
#include <math.h>

#include "ir/llvm/attribute_list.h"
#include "ir/llvm/relation/copy.h"
#include "ir/llvm/relation/native_edit.h"

/* ---- Where a fact is owed, and where it is received ---- */

static ValueVec users_that_are(Arena *arena, LLVMValueRef value, LLVMValueRef (*is_wanted)(LLVMValueRef)) {
  ValueVec users = {0};
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
    if (is_wanted(LLVMGetUser(use))) VEC_PUSH(arena, &users, LLVMGetUser(use));
  return users;
}

/* `global` is the fact's symbol, or a copy of it. */
static ValueVec owing_instructions(Arena *arena, const ModuleFact *fact, LLVMValueRef global) {
  if (fact->kind == FACT_ON_RESULT) return returns_of(arena, global);
  if (fact->kind == FACT_ON_VARIABLE) return users_that_are(arena, global, LLVMIsAStoreInst);
  return direct_calls_of(arena, global);
}

static bool is_access_to_field(LLVMValueRef inst, unsigned field) {
  return LLVMGetNumIndices(inst) == 1 && *LLVMGetIndices(inst) == field;
}

/* For a field that is not plain to see, it is the struct that has it. */
static LLVMValueRef owed_value(const ModuleFact *fact, LLVMValueRef inst) {
  LLVMValueRef value = LLVMGetOperand(inst, fact->kind == FACT_ON_PARAMETER ? fact->parameter : 0);
  if (!fact->is_of_field) return value;
  enum { MOST_INSERTIONS = 64 }; /* unreachable code may have a cycle of them */
  for (int i = 0; i < MOST_INSERTIONS && LLVMIsAInsertValueInst(value) && LLVMGetNumIndices(value) == 1; i++) {
    if (is_access_to_field(value, fact->field)) return LLVMGetOperand(value, 1);
    value = LLVMGetOperand(value, 0);
  }
  LLVMValueRef element = LLVMIsAConstant(value) ? LLVMGetAggregateElement(value, fact->field) : NULL;
  return element ? element : value;
}

static LLVMTypeRef type_of_value(const ModuleFact *fact) {
  LLVMTypeRef type = LLVMGlobalGetValueType(fact->symbol->value);
  if (fact->kind == FACT_ON_PARAMETER) return LLVMTypeOf(LLVMGetParam(fact->symbol->value, fact->parameter));
  if (fact->kind == FACT_ON_VARIABLE) return type;
  return fact->is_of_field ? LLVMStructGetTypeAtIndex(LLVMGetReturnType(type), fact->field) : LLVMGetReturnType(type);
}

/* ---- Which facts can be proved in this way ---- */

static bool is_plain_constant(LLVMValueRef value) {
  return LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value) || LLVMIsAConstantPointerNull(value) ||
         LLVMIsAConstantDataVector(value) || LLVMIsAConstantAggregateZero(value);
}

static bool is_attribute(const ModuleFact *fact, const char *name) {
  return fact->attribute && strcmp(native_attribute_name(fact->attribute), name) == 0;
}

static bool is_well_formed(const ModuleFact *fact) {
  if (fact->constant) return is_plain_constant(fact->constant) && LLVMTypeOf(fact->constant) == type_of_value(fact);
  if (fact->base) {
    LLVMValueRef base = fact->base->value;
    bool is_one_address = LLVMIsAFunction(base) || (LLVMIsAGlobalVariable(base) && !LLVMIsThreadLocal(base));
    return is_one_address && LLVMTypeOf(base) == type_of_value(fact);
  }
  if (fact->is_of_field) return false;
  VEC_EACH (callee, &fact->callees)
    if (!LLVMIsAFunction((*callee)->value) || LLVMTypeOf((*callee)->value) != type_of_value(fact)) return false;
  if (fact->callees.count) return true;
  if (fact->kind == FACT_ON_VARIABLE) return is_attribute(fact, "range");
  if (fact->kind == FACT_ON_RESULT) return is_attribute(fact, "range") || is_attribute(fact, "nonnull");
  for (const char *const *known = NAMES("range", "nonnull", "align", "nofpclass", "noundef"); *known; known++)
    if (is_attribute(fact, *known)) return true;
  return false;
}

static bool is_nonnull_alloca(LLVMValueRef value) {
  return LLVMIsAAllocaInst(value) && !LLVMGetPointerAddressSpace(LLVMTypeOf(value)) &&
         !attribute_named(function_of(value), FUNCTION_INDEX, "null_pointer_is_valid");
}

static bool plainly_keeps(const ModuleFact *fact, LLVMValueRef value) {
  if (fact->callees.count) return callees_include(fact, value);
  if (is_attribute(fact, "nonnull")) return is_nonnull_alloca(value);
  if (fact->constant) return value == fact->constant;
  if (fact->base) return value == fact->base->value && !fact->offset;
  return native_range_contains(fact->attribute, value);
}

/* A constant and noundef rule out poison. They are owed of the value that is given, and assumed of the one that is
 * received, so nothing on the way may change it. */
static bool rules_out_poison(const ModuleFact *fact) { return fact_is_constant(fact) || is_attribute(fact, "noundef"); }

static bool has_metadata(LLVMValueRef inst, const char *name) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(inst));
  return LLVMGetMetadata(inst, LLVMGetMDKindIDInContext(context, name, (unsigned)strlen(name)));
}

/* With noundef, that would be UB instead. */
static bool metadata_may_add_poison(LLVMValueRef inst) {
  bool restricts = has_metadata(inst, "range") || has_metadata(inst, "nonnull") || has_metadata(inst, "align") ||
                   has_metadata(inst, "nofpclass");
  return restricts && !has_metadata(inst, "noundef");
}

static bool attributes_may_add_poison(LLVMValueRef owner, unsigned index) {
  return has_any_attribute(owner, index, NAMES("range", "nonnull", "align", "nofpclass")) &&
         !attribute_named(owner, index, "noundef");
}

static bool is_finite_and_not_zero(LLVMValueRef constant) {
  LLVMBool is_inexact = true;
  double value = constant && LLVMIsAConstantFP(constant) ? LLVMConstRealGetDouble(constant, &is_inexact) : 0;
  return !is_inexact && isnormal(value);
}

/* LangRef, "Fast-Math Flags": they speak of a NaN, an infinity or a zero among a call's arguments and its result. */
static bool flags_may_change(LLVMValueRef call, const ModuleFact *fact) {
  if (is_finite_and_not_zero(fact->constant)) return false;
  LLVMTypeKind kind = LLVMGetTypeKind(type_of_value(fact));
  return kind != LLVMIntegerTypeKind && kind != LLVMPointerTypeKind && LLVMCanValueUseFastMathFlags(call) &&
         LLVMGetFastMathFlags(call);
}

/* For a parameter or a result. `index` is that of its attributes. */
static bool arrives_unchanged(Arena *arena, const ModuleFact *fact, unsigned index) {
  LLVMValueRef function = fact->symbol->value;
  bool is_result = fact->kind == FACT_ON_RESULT;
  bool poison_is_ub = !is_result && attribute_named(function, index, "noundef");
  if (attributes_may_add_poison(function, index)) return false;
  ValueVec calls = direct_calls_of(arena, function);
  VEC_EACH (call, &calls) {
    if (flags_may_change(*call, fact)) return false;
    if (!poison_is_ub && attributes_may_add_poison(*call, index)) return false;
    if (is_result && metadata_may_add_poison(*call)) return false;
  }
  return true;
}

static bool has_noalias_parameter(LLVMValueRef function) {
  for (unsigned i = 0; i < LLVMCountParams(function); i++)
    if (attribute_named(function, i + 1, "noalias")) return true;
  return false;
}

/* A global's address is not based on any parameter. Where it takes the place of a pointer that is, memory(argmem) would
 * be broken in the functions and calls that passed the pointer on. So would noalias, if the global can be written. */
static bool keeps_provenance(Arena *arena, const ModuleFact *fact) {
  bool is_parameter = fact->kind == FACT_ON_PARAMETER;
  bool is_writable = LLVMIsAGlobalVariable(fact->base->value) && !LLVMIsGlobalConstant(fact->base->value);
  if (is_parameter && favours_argument_memory(fact->symbol->value)) return false;
  ValueVec owing = owing_instructions(arena, fact, fact->symbol->value);
  VEC_EACH (inst, &owing) {
    if (is_parameter && favours_argument_memory(*inst)) return false;
    if (is_parameter && is_writable && attribute_named(*inst, fact->parameter + 1, "noalias")) return false;
    if (LLVMIsAConstant(owed_value(fact, *inst))) continue;
    LLVMValueRef caller = function_of(*inst);
    if (!is_parameter || favours_argument_memory(caller) || (is_writable && has_noalias_parameter(caller)))
      return false;
  }
  return true;
}

/* Nothing but whole loads and stores reaches the variable, and it starts as the fact says. */
static bool variable_is_tracked(const ModuleFact *fact) {
  LLVMValueRef variable = fact->symbol->value;
  if (!symbol_is_internal(fact->symbol) || !symbol_has_initializer(fact->symbol)) return false;
  const char *section = LLVMGetSection(variable);
  if (section && *section) return false;
  for (LLVMUseRef use = LLVMGetFirstUse(variable); use; use = LLVMGetNextUse(use)) {
    if (!is_plain_access(use) || accessed_type(LLVMGetUser(use)) != LLVMGlobalGetValueType(variable)) return false;
    if (fact_is_constant(fact) && LLVMIsALoadInst(LLVMGetUser(use)) && metadata_may_add_poison(LLVMGetUser(use)))
      return false;
  }
  return plainly_keeps(fact, LLVMGetInitializer(variable));
}

/* With these, the parameter points to a copy or is no ordinary value. */
static bool is_passed_as_it_is(Arena *arena, LLVMValueRef function, unsigned index) {
  const char *const *const special = NAMES("byval", "inalloca", "preallocated", "swifterror");
  ValueVec calls = direct_calls_of(arena, function);
  VEC_EACH (call, &calls)
    if (has_any_attribute(*call, index, special)) return false;
  return !has_any_attribute(function, index, special);
}

/* The target may call a speculatable function where the source does not. */
static bool has_known_calls(const IrRelation *relation, Symbol *function) {
  Symbol *after = module_symbol_named(relation->target, function->name);
  return symbol_usage(function) == USAGE_CALLED && (!after || symbol_usage(after) == USAGE_CALLED) &&
         !attribute_named(function->value, FUNCTION_INDEX, "speculatable");
}

static bool function_is_tracked(Arena *arena, const IrRelation *relation, const ModuleFact *fact) {
  LLVMValueRef function = fact->symbol->value;
  if (!fact->symbol->handle.function || symbol_definition(fact->symbol) != DEFINITION_EXACT) return false;
  if (has_any_attribute(function, FUNCTION_INDEX, NAMES("naked", "presplitcoroutine", "returns_twice"))) return false;
  if (fact->kind != FACT_ON_RESULT && !has_known_calls(relation, fact->symbol)) return false;
  if (fact->kind == FACT_NEVER_CALLED) return true;
  unsigned index = fact->kind == FACT_ON_RESULT ? LLVMAttributeReturnIndex : fact->parameter + 1;
  return is_passed_as_it_is(arena, function, index) &&
         (!rules_out_poison(fact) || arrives_unchanged(arena, fact, index));
}

static bool is_admissible(Arena *arena, const IrRelation *relation, const ModuleFact *fact) {
  if (fact->kind == FACT_NEVER_CALLED) return function_is_tracked(arena, relation, fact);
  if (!is_well_formed(fact)) return false;
  if (!(fact->kind == FACT_ON_VARIABLE ? variable_is_tracked(fact) : function_is_tracked(arena, relation, fact)))
    return false;
  return !fact->base || keeps_provenance(arena, fact);
}

static void add_function_of(Arena *arena, const IrRelation *relation, LLVMValueRef inst, IrHandles *functions) {
  VEC_EACH (known, functions)
    if (known->function == function_of(inst)) return;
  VEC_PUSH(arena, functions, module_symbol(relation->source, function_of(inst))->handle);
}

bool ir_fact_debtors(Arena *arena, const IrRelation *relation, uint32_t number, IrHandles *debtors) {
  const ModuleFact *fact = &relation->facts.items[number];
  if (!is_admissible(arena, relation, fact)) return false;
  ValueVec owing = owing_instructions(arena, fact, fact->symbol->value);
  VEC_EACH (inst, &owing)
    if (fact->kind == FACT_NEVER_CALLED || !plainly_keeps(fact, owed_value(fact, *inst)))
      add_function_of(arena, relation, *inst, debtors);
  return true;
}

void ir_fact_origins(Arena *arena, const IrRelation *relation, uint32_t number, IrHandles *functions,
                     IrNames *variables) {
  const ModuleFact *fact = &relation->facts.items[number];
  if (fact->kind == FACT_ON_RESULT) VEC_PUSH(arena, functions, fact->symbol->handle);
  if (fact->kind != FACT_ON_VARIABLE) return;
  VEC_PUSH(arena, variables, fact->symbol->name);
  ValueVec stores = owing_instructions(arena, fact, fact->symbol->value);
  VEC_EACH (store, &stores)
    add_function_of(arena, relation, *store, functions);
}

/* ---- Assuming a fact ----
 *
 * That must change nothing in a run that keeps the fact. Even to take poison away would be wrong, since an obligation
 * could then prove that a value is not poison. */

static void add_bases(Arena *arena, const ModuleFact *fact, SymbolVec *bases) {
  if (fact->base) VEC_PUSH(arena, bases, fact->base);
  VEC_EACH (callee, &fact->callees)
    VEC_PUSH(arena, bases, *callee);
}

SymbolVec facts_bases(Arena *arena, const IrRelation *relation, IndexVec facts) {
  SymbolVec bases = {0};
  VEC_EACH (number, &facts)
    add_bases(arena, &relation->facts.items[*number], &bases);
  return bases;
}

static LLVMValueRef constant_of(const ModuleCopy *copy, const ModuleFact *fact) {
  return fact->base ? copy_offset_pointer(copy, copy_of(copy, fact->base), fact->offset) : fact->constant;
}

static void assume_of_parameter(const ModuleCopy *copy, const ModuleFact *fact) {
  unsigned index = fact->parameter + 1;
  if (fact->callees.count) return callees_assume(copy, fact, LLVMGetParam(copy->root, fact->parameter));
  if (fact->attribute) return LLVMAddAttributeAtIndex(copy->root, index, fact->attribute);
  LLVMReplaceAllUsesWith(LLVMGetParam(copy->root, fact->parameter), constant_of(copy, fact));
  /* These would now be broken, since the body no longer uses the parameter. */
  remove_attributes(copy->root, index, NAMES("initializes", "returned"));
}

static void assume_of_field(const ModuleCopy *copy, const ModuleFact *fact, LLVMValueRef call) {
  ValueVec fields = users_that_are(copy->arena, call, LLVMIsAExtractValueInst);
  VEC_EACH (field, &fields)
    if (is_access_to_field(*field, fact->field)) LLVMReplaceAllUsesWith(*field, constant_of(copy, fact));
}

static void assume_of_result(const ModuleCopy *copy, const ModuleFact *fact, LLVMValueRef function) {
  ValueVec calls = direct_calls_of(copy->arena, function);
  VEC_EACH (call, &calls) {
    if (fact->is_of_field)
      assume_of_field(copy, fact, *call);
    else if (fact->callees.count)
      callees_assume(copy, fact, *call);
    else if (fact_is_constant(fact))
      LLVMReplaceAllUsesWith(*call, constant_of(copy, fact));
    else if (is_attribute(fact, "range"))
      native_narrow_range(*call, fact->attribute);
    else
      LLVMAddCallSiteAttribute(*call, LLVMAttributeReturnIndex, fact->attribute);
  }
}

static void assume_of_variable(const ModuleCopy *copy, const ModuleFact *fact, LLVMValueRef variable) {
  ValueVec loads = users_that_are(copy->arena, variable, LLVMIsALoadInst);
  VEC_EACH (load, &loads) {
    if (fact->attribute) {
      native_narrow_range(*load, fact->attribute);
    } else if (fact->callees.count) {
      callees_assume(copy, fact, *load);
    } else {
      LLVMReplaceAllUsesWith(*load, constant_of(copy, fact));
      LLVMInstructionEraseFromParent(*load);
    }
  }
}

static void assume_never_called(const ModuleCopy *copy) {
  LLVMBasicBlockRef first = LLVMInsertBasicBlockInContext(copy->context, LLVMGetEntryBasicBlock(copy->root), "");
  LLVMPositionBuilderAtEnd(copy->builder, first);
  LLVMBuildUnreachable(copy->builder);
}

void facts_assume(const ModuleCopy *source, const IrRelation *relation, IndexVec facts) {
  VEC_EACH (number, &facts) {
    const ModuleFact *fact = &relation->facts.items[*number];
    LLVMValueRef global = copy_of(source, fact->symbol);
    if (!global) continue;
    if (fact->kind == FACT_ON_RESULT) assume_of_result(source, fact, global);
    if (fact->kind == FACT_ON_VARIABLE) assume_of_variable(source, fact, global);
    if (fact->kind == FACT_ON_PARAMETER && global == source->root) assume_of_parameter(source, fact);
    if (fact->kind == FACT_NEVER_CALLED && global == source->root) assume_never_called(source);
  }
}

/* ---- The obligation ---- */

/* An unknown function that may not return, and does nothing with a pointer but look at it. */
static LLVMValueRef new_observer(const ModuleCopy *copy, LLVMTypeRef type) {
  LLVMTypeRef signature = LLVMFunctionType(LLVMVoidTypeInContext(copy->context), &type, 1, false);
  LLVMValueRef observer = LLVMAddFunction(copy->module, "fact.owed", signature);
  add_plain_attribute(copy, observer, FUNCTION_INDEX, "nounwind");
  native_restrict_to_inaccessible_memory(observer);
  if (LLVMGetTypeKind(type) == LLVMPointerTypeKind) add_plain_attribute(copy, observer, 1, "captures");
  return observer;
}

static LLVMValueRef observe_before(const ModuleCopy *copy, LLVMValueRef inst, LLVMValueRef value) {
  LLVMValueRef observer = new_observer(copy, LLVMTypeOf(value));
  LLVMPositionBuilderBefore(copy->builder, inst);
  return LLVMBuildCall2(copy->builder, LLVMGlobalGetValueType(observer), observer, &value, 1, "");
}

/* The target's observation refines the source's only if the fact holds there. */
static void observe_owed(const ModuleCopy *copy, const ModuleFact *fact, LLVMValueRef inst, Side side) {
  if (fact->kind == FACT_NEVER_CALLED) {
    observe_before(copy, inst, LLVMConstInt(LLVMInt1TypeInContext(copy->context), side == SIDE_TARGET, false));
  } else if (fact_is_constant(fact)) {
    LLVMValueRef value = owed_value(fact, inst);
    LLVMPositionBuilderBefore(copy->builder, inst);
    if (LLVMTypeOf(value) != type_of_value(fact)) value = LLVMBuildExtractValue(copy->builder, value, fact->field, "");
    observe_before(copy, inst, side == SIDE_SOURCE ? constant_of(copy, fact) : value);
  } else if (fact->callees.count) {
    LLVMPositionBuilderBefore(copy->builder, inst);
    LLVMValueRef value = owed_value(fact, inst), listed = callees_or_poison(copy, fact, value);
    observe_before(copy, inst, side == SIDE_SOURCE ? value : listed);
  } else {
    LLVMValueRef observation = observe_before(copy, inst, owed_value(fact, inst));
    if (side == SIDE_TARGET) LLVMAddCallSiteAttribute(observation, 1, fact->attribute);
  }
}

/* In the order of the text, so that both sides name their observers alike. */
static ValueVec owing_in_root(const ModuleCopy *copy, const ModuleFact *fact) {
  LLVMValueRef global = copy_of(copy, fact->symbol);
  ValueVec owing = global ? owing_instructions(copy->arena, fact, global) : (ValueVec){0}, ordered = {0};
  Map owes = {0};
  VEC_EACH (inst, &owing)
    map_put(copy->arena, &owes, (uintptr_t)*inst, 1);
  EACH_INSTRUCTION (inst, copy->root)
    if (map_get(&owes, (uintptr_t)inst)) VEC_PUSH(copy->arena, &ordered, inst);
  return ordered;
}

/* An obligation holds trivially where the source has UB, even later in the run or for another choice of a `freeze`.
 * That would be circular if the UB came from assuming a fact that the run has just broken. So each place that can break
 * a fact must be one at which the run may end: calls lose willreturn and the like, and a store to a variable with an
 * assumed fact gets a call in front of it. */
static void keep_later_ub_apart(const ModuleCopy *copy, const IrRelation *relation, IndexVec assumed) {
  const char *const *const promises = NAMES("willreturn", "mustprogress", "speculatable", "memory");
  for (LLVMValueRef f = LLVMGetFirstFunction(copy->module); f; f = LLVMGetNextFunction(f))
    if (!LLVMGetIntrinsicID(f)) remove_attributes(f, FUNCTION_INDEX, promises);
  EACH_INSTRUCTION (inst, copy->root)
    if ((LLVMIsACallInst(inst) || LLVMIsAInvokeInst(inst)) && !LLVMIsAIntrinsicInst(inst))
      remove_attributes(inst, FUNCTION_INDEX, promises);
  VEC_EACH (number, &assumed) {
    const ModuleFact *fact = &relation->facts.items[*number];
    ValueVec stores = fact->kind == FACT_ON_VARIABLE ? owing_in_root(copy, fact) : (ValueVec){0};
    VEC_EACH (store, &stores)
      observe_before(copy, *store, owed_value(fact, *store));
  }
}

IrMadePair ir_fact_obligation(const IrRelation *relation, uint32_t number, IrHandle debtor, IndexVec assumed) {
  const ModuleFact *fact = &relation->facts.items[number];
  Arena arena = {0};
  SymbolVec bases = facts_bases(&arena, relation, assumed);
  add_bases(&arena, fact, &bases);
  ModuleCopy copies[SIDE_COUNT];
  for (Side side = 0; side < SIDE_COUNT; side++) {
    ModuleCopy *copy = &copies[side];
    *copy = copy_open(&arena, debtor, 0, bases, relation->source->context);
    keep_later_ub_apart(copy, relation, assumed);
    ValueVec owing = owing_in_root(copy, fact);
    VEC_EACH (inst, &owing)
      observe_owed(copy, fact, *inst, side);
    facts_assume(copy, relation, assumed);
  }
  IrMadePair pair = copy_close_pair(&copies[SIDE_SOURCE], &copies[SIDE_TARGET], true);
  arena_free(&arena);
  return pair;
}
