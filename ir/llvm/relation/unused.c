/* What nobody looks at may be left out of the source: an argument, a result, or a store. Each rewriting checks in the
 * whole modules that nobody does. */
#include "ir/llvm/attribute_list.h"
#include "ir/llvm/native_symbols.h"
#include "ir/llvm/relation/copy.h"

#define EXTENSIONS "signext", "zeroext", "inreg"

/* Its one definition in the target, if that has the same number of parameters; or NULL. */
static Symbol *exact_counterpart(const IrRelation *relation, const Symbol *before) {
  Symbol *after = module_symbol_named(relation->target, before->name);
  if (!before->handle.function || !after || !after->handle.function || relation_signature(relation, before))
    return NULL;
  if (symbol_definition(before) != DEFINITION_EXACT || symbol_definition(after) != DEFINITION_EXACT) return NULL;
  return LLVMCountParams(before->value) == LLVMCountParams(after->value) ? after : NULL;
}

/* ---- Arguments ---- */

static bool ignores_parameter(LLVMValueRef function, unsigned i) {
  return !LLVMGetFirstUse(LLVMGetParam(function, i)) && !attribute_named(function, FUNCTION_INDEX, "naked");
}

#define ALLOW_POISON                                                                                                   \
  "align", "captures", "noalias", "nofpclass", "nofree", "nonnull", "range", "readnone", "readonly", "writeonly"
#define FORBID_POISON                                                                                                  \
  "dead_on_return", "dead_on_unwind", "dereferenceable", "dereferenceable_or_null", "initializes", "noundef",          \
      "returned", "writable"

/* Both bodies ignore the parameter, and the target's has no attribute that a poison argument would break. The source's
 * attributes are about to be dropped, so they must be mere promises. One such as byval says how the argument is passed.
 */
static bool takes_poison(Arena *arena, LLVMValueRef before, LLVMValueRef after, unsigned i) {
  return ignores_parameter(before, i) && ignores_parameter(after, i) &&
         has_only_attributes(arena, after, i + 1, NAMES(EXTENSIONS, ALLOW_POISON)) &&
         has_only_attributes(arena, before, i + 1, NAMES(EXTENSIONS, ALLOW_POISON, FORBID_POISON)) &&
         !attribute_named(before, FUNCTION_INDEX, "allocsize");
}

static void starve(const ModuleCopy *source, LLVMValueRef function, unsigned i) {
  ValueVec calls = direct_calls_of(source->arena, function);
  VEC_EACH (call, &calls) {
    LLVMSetOperand(*call, i, LLVMGetPoison(LLVMTypeOf(LLVMGetParam(function, i))));
    keep_only_attributes(source->arena, *call, i + 1, NAMES(EXTENSIONS));
  }
  keep_only_attributes(source->arena, function, i + 1, NAMES(EXTENSIONS));
}

void unused_starve_parameters(const ModuleCopy *source, const IrRelation *relation, const Symbol *root) {
  IrNames starved = ir_starved_callees(source->arena, relation, root->handle);
  if (relation_lists(&relation->starved_functions, root)) VEC_PUSH(source->arena, &starved, root->name);
  VEC_EACH (name, &starved) {
    const Symbol *before = module_symbol_named(relation->source, *name);
    LLVMValueRef f = copy_of(source, before);
    const Symbol *after = exact_counterpart(relation, before);
    for (unsigned i = 0; after && i < LLVMCountParams(f); i++)
      if (takes_poison(source->arena, before->value, after->value, i)) starve(source, f, i);
  }
}

/* ---- Results ---- */

/* Whether an attribute says something of the result. noundef would make UB of poison. And the check of a caller would
 * take one such as `range` for true of the source's result, which nothing has proved. */
static bool promises_result(Arena *arena, LLVMValueRef owner, unsigned parameter_count) {
  for (unsigned i = 0; i < parameter_count; i++)
    if (attribute_named(owner, i + 1, "returned")) return true;
  return !has_only_attributes(arena, owner, LLVMAttributeReturnIndex, NAMES(EXTENSIONS));
}

static bool result_is_ignored(Arena *arena, Symbol *function) {
  unsigned count = LLVMCountParams(function->value);
  if (symbol_usage(function) != USAGE_CALLED || promises_result(arena, function->value, count)) return false;
  ValueVec calls = direct_calls_of(arena, function->value);
  VEC_EACH (call, &calls) {
    /* A bundle such as "clang.arc.attachedcall" uses the result without naming it. */
    if (LLVMGetFirstUse(*call) || LLVMGetNumOperandBundles(*call)) return false;
    if (has_any_attribute(*call, LLVMAttributeReturnIndex, NAMES("noundef", "dereferenceable"))) return false;
    if (attribute_named(*call, LLVMAttributeReturnIndex, "dereferenceable_or_null")) return false;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(*call); i++)
      if (attribute_named(*call, i + 1, "returned")) return false;
  }
  return true;
}

/* Whether the target's attribute promises more than the source's. memory and captures have a bit for each thing that
 * they allow. Any other attribute is taken to be new. */
static bool promises_more(LLVMValueRef before, LLVMValueRef after, unsigned index, const char *name) {
  LLVMAttributeRef old = attribute_named(before, index, name), new = attribute_named(after, index, name);
  if (!old || !new) return new;
  if (!LLVMIsEnumAttribute(new)) return true;
  return LLVMGetEnumAttributeValue(old) & ~LLVMGetEnumAttributeValue(new);
}

static bool gains_limits_on_access(LLVMValueRef before, LLVMValueRef after) {
  for (const char *const *name = NAMES("memory", "nocallback"); *name; name++)
    if (promises_more(before, after, FUNCTION_INDEX, *name)) return true;
  const char *const *const limits = NAMES("captures", "dead_on_return", "dead_on_unwind", "initializes", "noalias",
                                          "readnone", "readonly", "writeonly");
  for (unsigned i = 0; i < LLVMCountParams(after); i++)
    for (const char *const *name = limits; *name; name++)
      if (promises_more(before, after, i + 1, *name)) return true;
  return false;
}

static bool returns_one_number(Arena *arena, LLVMValueRef function) {
  ValueVec returns = returns_of(arena, function);
  VEC_EACH (ret, &returns) {
    LLVMValueRef value = LLVMGetOperand(*ret, 0);
    if (!LLVMIsAConstantInt(value) || value != LLVMGetOperand(returns.items[0], 0)) return false;
  }
  return true;
}

/* The check of a caller takes the callee's new promises for the source's call too. But they are proved without the
 * result. So a new memory(none) would let it conclude that two calls in the source give the same, which they need not.
 */
static bool callers_may_misjudge_result(Arena *arena, LLVMValueRef before, LLVMValueRef after) {
  if (!gains_limits_on_access(before, after) || returns_one_number(arena, before)) return false;
  ValueVec calls = direct_calls_of(arena, before);
  VEC_EACH (call, &calls)
    if (LLVMGetFirstUse(*call)) return true;
  return false;
}

static void drop_result_promises(Arena *arena, LLVMValueRef function) {
  keep_only_attributes(arena, function, LLVMAttributeReturnIndex, NAMES(EXTENSIONS));
  for (unsigned i = 0; i < LLVMCountParams(function); i++)
    remove_attributes(function, i + 1, NAMES("returned"));
}

/* No call of the target uses the result, so any result will do. The source's own calls of the function must not see
 * the poison, so they have to ignore it too. */
void unused_ignore_result(const ModuleCopy *source, const IrRelation *relation, const Symbol *root) {
  Symbol *after = relation_lists(&relation->ignored_results, root) ? exact_counterpart(relation, root) : NULL;
  LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(source->root));
  if (!after || LLVMGetTypeKind(type) == LLVMVoidTypeKind || !result_is_ignored(source->arena, after)) return;
  if (callers_may_misjudge_result(source->arena, root->value, after->value)) return;
  ValueVec calls = direct_calls_of(source->arena, source->root);
  VEC_EACH (call, &calls)
    if (LLVMGetFirstUse(*call)) return;
  VEC_EACH (call, &calls) {
    keep_only_attributes(source->arena, *call, LLVMAttributeReturnIndex, NAMES(EXTENSIONS));
    for (unsigned i = 0; i < LLVMGetNumArgOperands(*call); i++)
      remove_attributes(*call, i + 1, NAMES("returned"));
  }
  drop_result_promises(source->arena, source->root);
  ValueVec returns = returns_of(source->arena, source->root);
  VEC_EACH (ret, &returns)
    LLVMSetOperand(*ret, 0, LLVMGetPoison(type));
}

/* ---- Stores ---- */

static bool is_known_constant(const IrRelation *relation, const Symbol *variable, IndexVec facts) {
  VEC_EACH (number, &facts) {
    const ModuleFact *fact = &relation->facts.items[*number];
    if (fact->symbol == variable && fact->kind == FACT_ON_VARIABLE && fact_is_constant(fact)) return true;
  }
  return false;
}

static bool is_never_read(const IrRelation *relation, const Symbol *variable) {
  const char *section = LLVMGetSection(variable->value);
  if (!symbol_is_internal(variable) || !symbol_has_initializer(variable) || (section && *section)) return false;
  return !(symbol_address_uses(relation->source, variable) & ADDRESS_READ);
}

/* Whether the use is the address of a plain store, fill or copy. */
static bool is_plain_write(LLVMUseRef use) {
  LLVMValueRef inst = LLVMGetUser(use);
  if (LLVMIsAMemIntrinsic(inst)) return use == LLVMGetOperandUse(inst, 0) && LLVMIsNull(LLVMGetOperand(inst, 3));
  return LLVMIsAStoreInst(inst) && is_plain_access(use);
}

/* In one function, or in all if that is NULL. */
static ValueVec writes_to(Arena *arena, LLVMValueRef variable, LLVMValueRef function) {
  ValueVec pointers = {0}, writes = {0};
  VEC_PUSH(arena, &pointers, variable);
  while (pointers.count) {
    LLVMValueRef pointer = VEC_POP(&pointers);
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
      if (is_offset_from(use)) VEC_PUSH(arena, &pointers, LLVMGetUser(use));
      if (is_plain_write(use) && (!function || function_of(LLVMGetUser(use)) == function))
        VEC_PUSH(arena, &writes, LLVMGetUser(use));
    }
  }
  return writes;
}

/* A store does nothing if the source never reads the variable, or if it stores what is there already. */
void unused_drop_stores(const ModuleCopy *source, const ModuleCopy *target, const IrRelation *relation,
                        IndexVec facts) {
  for (LLVMValueRef v = LLVMGetFirstGlobal(source->module); v; v = LLVMGetNextGlobal(v)) {
    const Symbol *variable = copy_original(relation->source, v);
    if (!relation_lists(&relation->dropped_stores, variable)) continue;
    LLVMValueRef kept = copy_of(target, variable);
    if (kept && writes_to(source->arena, kept, target->root).count) continue;
    if (!is_known_constant(relation, variable, facts) && !is_never_read(relation, variable)) continue;
    ValueVec writes = writes_to(source->arena, v, NULL);
    VEC_EACH (write, &writes)
      LLVMInstructionEraseFromParent(*write);
  }
}
