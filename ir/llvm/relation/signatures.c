/* An internal function whose type has changed: it lost parameters or its result, or its callers now load a value that
 * it used to load.
 *
 * Take f(p, unused), which has become f(*p). Two things are checked, with the same recipe for the new arguments:
 *   - The callee. The target's f gets the old parameters, and a prologue that loads *p. That must refine the source's
 * f.
 *   - Each caller. Its calls in the source are rewritten to load *p and pass that. The target must refine the result.
 * The first shows that the rewriting in the second keeps what the source does. So a wrong recipe only fails a check. */
#include "ir/llvm/attribute_list.h"
#include "ir/llvm/relation/copy.h"
#include "ir/llvm/relation/native_edit.h"

/* The rewriting of one function, in both copies. */
typedef struct {
  ModuleCopy *source, *target;
  const ChangedSignature *signature;
  LLVMValueRef before; /* in the source's copy */
  LLVMTypeRef type;    /* the target's */
  unsigned count;      /* of its parameters */
  int *kept;           /* for each of them, the source's parameter that it is; -1 if it is loaded */
  bool adds_reads;     /* the callers load something that the source's function may not read */
  bool moves_pointers; /* it has a pointer as an argument that was none before, or the reverse */
} Reshaping;

static bool is_void(LLVMTypeRef type) { return LLVMGetTypeKind(type) == LLVMVoidTypeKind; }
static LLVMTypeRef result_type(LLVMValueRef function) { return LLVMGetReturnType(LLVMGlobalGetValueType(function)); }

static bool may_hold_pointer(LLVMTypeRef type) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  if (kind == LLVMVectorTypeKind) kind = LLVMGetTypeKind(LLVMGetElementType(type));
  return kind != LLVMIntegerTypeKind && kind != LLVMFloatTypeKind && kind != LLVMDoubleTypeKind;
}

/* ---- Whether the guess fits ---- */

static bool can_be_reshaped(Symbol *function) {
  const char *const *const special = NAMES("naked", "presplitcoroutine", "allockind", "allocsize", "speculatable");
  if (symbol_usage(function) != USAGE_CALLED || has_any_attribute(function->value, FUNCTION_INDEX, special))
    return false;
  for (unsigned i = 0; i < LLVMCountParams(function->value); i++)
    if (has_any_attribute(function->value, i + 1, NAMES("inalloca", "preallocated", "swifterror"))) return false;
  return true;
}

/* In the callee's check, the target's parameter `i` becomes a load in the prologue. So it may have no attributes, which
 * nothing would check. If it is a pointer, accesses through it are checked as accesses to other memory, though they are
 * to argument memory. So memory(...) must allow the second wherever it allows the first. */
static bool may_be_loaded(const Reshaping *r, unsigned i) {
  LLVMValueRef after = r->signature->after->value;
  if (LLVMGetAttributeCountAtIndex(after, i + 1)) return false;
  return !may_hold_pointer(LLVMTypeOf(LLVMGetParam(after, i))) || !favours_other_memory(after);
}

/* Whether every call of the source's function makes that very load. */
static bool is_always_loaded(const ParameterOrigin *origin) {
  LLVMValueRef function = function_of(origin->load);
  int64_t offset;
  LLVMValueRef base = native_strip_offsets(LLVMGetGlobalParent(function), LLVMGetOperand(origin->load, 0), &offset);
  return base == LLVMGetParam(function, origin->parameter) && offset == origin->offset &&
         native_is_always_reached(origin->load);
}

/* LangRef, 'byval': the copy is aligned for its type. Only `align` says the same of the caller's pointer. */
static bool is_aligned_only_as_a_copy(LLVMValueRef function, unsigned parameter) {
  return attribute_named(function, parameter + 1, "byval") && !attribute_named(function, parameter + 1, "align");
}

/* Fills in the rest of `r`. */
static bool fits(Reshaping *r) {
  const ChangedSignature *signature = r->signature;
  Arena *arena = r->source->arena;
  if (!can_be_reshaped(signature->before) || !can_be_reshaped(signature->after)) return false;
  unsigned source_count = LLVMCountParams(r->before);
  bool *is_passed = ARENA_ARRAY(arena, bool, source_count);
  LLVMTypeRef *types = ARENA_ARRAY(arena, LLVMTypeRef, r->count);
  r->kept = ARENA_ARRAY(arena, int, r->count);
  for (unsigned i = 0; i < r->count; i++) {
    const ParameterOrigin *origin = &signature->origins[i];
    if (origin->parameter >= source_count || (origin->load ? !may_be_loaded(r, i) : is_passed[origin->parameter]))
      return false;
    if (origin->load && is_aligned_only_as_a_copy(r->before, origin->parameter)) return false;
    r->adds_reads |= origin->load && !is_always_loaded(origin);
    types[i] = LLVMTypeOf(origin->load ? origin->load : LLVMGetParam(r->before, origin->parameter));
    r->kept[i] = origin->load ? -1 : (int)origin->parameter;
    is_passed[origin->parameter] |= !origin->load;
    r->moves_pointers |= origin->load && may_hold_pointer(types[i]);
  }
  for (unsigned i = 0; i < source_count; i++) {
    LLVMValueRef parameter = LLVMGetParam(signature->before->value, i);
    bool is_loaded = false;
    for (unsigned k = 0; k < r->count; k++)
      is_loaded |= signature->origins[k].load && signature->origins[k].parameter == i;
    r->moves_pointers |=
        !is_passed[i] && may_hold_pointer(LLVMTypeOf(parameter)) && LLVMGetFirstUse(parameter) &&
        (!is_loaded || attribute_named(r->before, i + 1, "byval") || !native_is_only_loaded(parameter));
  }
  LLVMValueRef after = signature->after->value;
  bool is_variadic = LLVMIsFunctionVarArg(LLVMGlobalGetValueType(after));
  LLVMTypeRef result = is_void(result_type(after)) ? LLVMVoidTypeInContext(r->source->context) : result_type(r->before);
  r->type = LLVMFunctionType(result, types, r->count, is_variadic);
  if (LLVMGlobalGetValueType(copy_of(r->target, signature->after)) != r->type) return false;
  return !is_variadic || LLVMIsFunctionVarArg(LLVMGlobalGetValueType(r->before));
}

/* ---- Shared by the calls and the prologue ---- */

/* The target's argument, from the value of the source's parameter. */
static LLVMValueRef argument_from(const ModuleCopy *copy, const ParameterOrigin *origin, LLVMValueRef value) {
  if (!origin->load) return value;
  LLVMValueRef address = copy_offset_pointer(copy, value, origin->offset);
  LLVMValueRef load = LLVMBuildLoad2(copy->builder, LLVMTypeOf(origin->load), address, "");
  LLVMSetAlignment(load, LLVMGetAlignment(origin->load));
  if (!is_always_loaded(origin)) return load;
  for (const char *const *name = NAMES("tbaa", "noundef"); *name; name++) {
    unsigned kind = LLVMGetMDKindIDInContext(copy->context, *name, (unsigned)strlen(*name));
    LLVMSetMetadata(load, kind, LLVMGetMetadata(origin->load, kind));
  }
  return load;
}

/* A function keeps a body, so that it counts as one that has a check of its own. This body only calls an unknown
 * function. That one is mustprogress, since the real body may take part in an endless recursion among such functions.
 */
static void give_unknown_body(const ModuleCopy *copy, LLVMValueRef function) {
  LLVMTypeRef type = LLVMGlobalGetValueType(function);
  LLVMValueRef unknown = LLVMAddFunction(copy->module, copy_name(copy, function, ".unknown"), type);
  add_plain_attribute(copy, unknown, FUNCTION_INDEX, "mustprogress");
  unsigned count = LLVMCountParams(function);
  LLVMValueRef *arguments = ARENA_ARRAY(copy->arena, LLVMValueRef, count);
  LLVMGetParams(function, arguments);
  LLVMPositionBuilderAtEnd(copy->builder, LLVMAppendBasicBlockInContext(copy->context, function, ""));
  LLVMValueRef result = LLVMBuildCall2(copy->builder, type, unknown, arguments, count, "");
  if (is_void(LLVMGetReturnType(type)))
    LLVMBuildRetVoid(copy->builder);
  else
    LLVMBuildRet(copy->builder, result);
}

/* ---- The source ---- */

/* If the callee has lost its result, the uses get a placeholder, which is added to `dropped`. signatures_align() gives
 * up unless all of those are dead. */
static void redirect_call(const Reshaping *r, LLVMValueRef call, LLVMValueRef callee, ValueVec *dropped) {
  ModuleCopy *source = r->source;
  LLVMValueRef *arguments = ARENA_ARRAY(source->arena, LLVMValueRef, r->count);
  LLVMPositionBuilderBefore(source->builder, call);
  for (unsigned i = 0; i < r->count; i++) {
    const ParameterOrigin *origin = &r->signature->origins[i];
    arguments[i] = argument_from(source, origin, LLVMGetOperand(call, origin->parameter));
  }
  LLVMValueRef stand_in = NULL;
  if (is_void(result_type(callee)) && LLVMGetFirstUse(call)) {
    stand_in = LLVMBuildFreeze(source->builder, LLVMGetPoison(LLVMTypeOf(call)), "");
    VEC_PUSH(source->arena, dropped, stand_in);
  }
  LLVMValueRef redirected = native_call_like(call, callee, arguments, r->kept);
  if (r->moves_pointers) remove_attributes(redirected, FUNCTION_INDEX, NAMES("memory"));
  if (LLVMGetFirstUse(call)) LLVMReplaceAllUsesWith(call, stand_in ? stand_in : redirected);
  LLVMInstructionEraseFromParent(call);
}

/* The root, with the source's parameters and no result. */
static LLVMValueRef without_result(const ModuleCopy *copy, LLVMValueRef function) {
  unsigned count = LLVMCountParams(function);
  LLVMTypeRef *types = ARENA_ARRAY(copy->arena, LLVMTypeRef, count), type = LLVMGlobalGetValueType(function);
  int *same = ARENA_ARRAY(copy->arena, int, count);
  LLVMGetParamTypes(type, types);
  for (unsigned i = 0; i < count; i++)
    same[i] = (int)i;
  type = LLVMFunctionType(LLVMVoidTypeInContext(copy->context), types, count, LLVMIsFunctionVarArg(type));
  LLVMValueRef changed = native_function_like(function, type, same);
  native_move_body(function, changed);
  for (unsigned i = 0; i < count; i++)
    LLVMReplaceAllUsesWith(LLVMGetParam(function, i), LLVMGetParam(changed, i));
  ValueVec returns = returns_of(copy->arena, changed);
  VEC_EACH (ret, &returns) {
    LLVMPositionBuilderBefore(copy->builder, *ret);
    LLVMBuildRetVoid(copy->builder);
    LLVMInstructionEraseFromParent(*ret);
  }
  LLVMDeleteFunction(function);
  return changed;
}

/* `owner` is a function or a call, with so many arguments. */
static void allow_all_reads_in(LLVMValueRef owner, unsigned count) {
  remove_attributes(owner, FUNCTION_INDEX, NAMES("memory"));
  for (unsigned i = 0; i < count; i++)
    remove_attributes(owner, i + 1, NAMES("initializes", "noalias", "readnone", "writeonly"));
  if (LLVMIsAInstruction(owner)) remove_metadata(owner, NAMES("alias.scope", "noalias", "tbaa"));
}

/* A load that the source did not make must not give it UB, which would excuse anything. So the functions that lead to
 * the callee lose the promises that a read can break. */
static void allow_all_reads_around(Arena *arena, LLVMValueRef callee) {
  ValueVec pending = {0};
  Map seen = {0};
  VEC_PUSH(arena, &pending, callee);
  while (pending.count) {
    LLVMValueRef function = VEC_POP(&pending);
    ValueVec calls = direct_calls_of(arena, function);
    VEC_EACH (call, &calls) {
      LLVMValueRef caller = function_of(*call);
      if (function != callee) allow_all_reads_in(*call, LLVMGetNumArgOperands(*call));
      allow_all_reads_in(caller, LLVMCountParams(caller));
      if (!map_get(&seen, (uintptr_t)caller)) VEC_PUSH(arena, &pending, caller);
      map_put(arena, &seen, (uintptr_t)caller, 1);
    }
  }
}

/* The new callee has the source's promises, which the target's function keeps if it refines the source's. */
static void reshape_source(const Reshaping *r, bool is_root, ValueVec *dropped) {
  ModuleCopy *source = r->source;
  unsigned convention = LLVMGetFunctionCallConv(r->signature->after->value);
  LLVMValueRef callee = native_function_like(r->before, r->type, r->kept);
  LLVMSetLinkage(callee, LLVMInternalLinkage);
  LLVMSetFunctionCallConv(callee, convention);
  if (r->moves_pointers) remove_attributes(callee, FUNCTION_INDEX, NAMES("memory"));
  ValueVec calls = direct_calls_of(source->arena, r->before);
  VEC_EACH (call, &calls)
    redirect_call(r, *call, callee, dropped);
  rename_value(r->before, "");
  rename_value(callee, r->signature->before->name);
  give_unknown_body(source, callee);
  if (!is_root) return;
  if (is_void(result_type(callee)) && !is_void(result_type(r->before)))
    source->root = without_result(source, r->before);
  LLVMSetFunctionCallConv(source->root, convention);
  rename_value(source->root, copy_name(source, callee, ".body"));
}

/* ---- The target ---- */

static void reshape_target_root(const Reshaping *r) {
  ModuleCopy *target = r->target;
  LLVMValueRef after = target->root;
  LLVMTypeRef type = LLVMGlobalGetValueType(r->source->root);
  unsigned count = LLVMCountParamTypes(type);
  int *own = ARENA_ARRAY(target->arena, int, count);
  for (unsigned i = 0; i < count; i++)
    own[i] = -1;
  for (unsigned i = 0; i < r->count; i++)
    if (r->kept[i] >= 0) own[r->kept[i]] = (int)i;
  LLVMValueRef root = target->root = native_function_like(after, type, own);
  for (unsigned i = 0; i < count; i++)
    if (own[i] < 0) native_copy_abi_attributes(r->source->root, root, i);
  rename_value(root, copy_name(target, after, ".body"));
  native_move_body(after, root);
  LLVMPositionBuilderBefore(target->builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(root)));
  for (unsigned i = 0; i < r->count; i++) {
    const ParameterOrigin *origin = &r->signature->origins[i];
    LLVMReplaceAllUsesWith(LLVMGetParam(after, i),
                           argument_from(target, origin, LLVMGetParam(root, origin->parameter)));
  }
  give_unknown_body(target, after);
}

/* ---- All of them ---- */

/* Whether the value goes nowhere but into aggregates that go nowhere. */
static bool is_dead(Arena *arena, LLVMValueRef value) {
  ValueVec pending = {0};
  Map seen = {0};
  VEC_PUSH(arena, &pending, value);
  while (pending.count) {
    value = VEC_POP(&pending);
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
      LLVMValueRef user = LLVMGetUser(use);
      if (!LLVMIsAInsertValueInst(user) && !LLVMIsAExtractValueInst(user)) return false;
      if (!map_get(&seen, (uintptr_t)user)) VEC_PUSH(arena, &pending, user);
      map_put(arena, &seen, (uintptr_t)user, 1);
    }
  }
  return true;
}

typedef VEC(Reshaping) Reshapings;

/* The two sides are matched by names, so those that the rewriting makes up must mean nothing else. */
static bool new_names_are_free(const ModuleCopy *copy, LLVMValueRef function, const ChangedSignature *signature) {
  for (const char *const *suffix = NAMES(".unknown", ".body"); *suffix; suffix++) {
    const char *name = copy_name(copy, function, *suffix);
    if (module_symbol_named(signature->before->handle.module, name)) return false;
    if (module_symbol_named(signature->after->handle.module, name)) return false;
  }
  return true;
}

static void add_if_it_fits(ModuleCopy *source, ModuleCopy *target, const ChangedSignature *signature,
                           Reshapings *changed) {
  LLVMValueRef before = signature ? copy_of(source, signature->before) : NULL;
  if (!before || !new_names_are_free(source, before, signature)) return;
  Reshaping r = {source, target, signature, before, .count = LLVMCountParams(signature->after->value)};
  if (fits(&r)) VEC_PUSH(source->arena, changed, r);
}

bool signatures_align(ModuleCopy *source, ModuleCopy *target, const IrRelation *relation, const Symbol *root,
                      IrHandles callees) {
  Arena *arena = source->arena;
  Reshapings changed = {0};
  add_if_it_fits(source, target, relation_signature(relation, root), &changed);
  if (!changed.count && relation_lists(&relation->retyped_functions, root)) return false;
  VEC_EACH (callee, &callees)
    add_if_it_fits(source, target, relation_signature(relation, module_symbol_named(relation->source, callee->name)),
                   &changed);
  ValueVec dropped = {0};
  VEC_EACH (r, &changed) {
    reshape_source(r, r->signature->before == root, &dropped);
    if (r->signature->before == root) reshape_target_root(r);
  }
  VEC_EACH (r, &changed)
    if (r->adds_reads) allow_all_reads_around(arena, copy_of(source, r->signature->before));
  /* The old bodies are no longer called, so their uses of a dropped result do not count. */
  Map is_old = {0};
  VEC_EACH (r, &changed)
    if (r->signature->before != root) map_put(arena, &is_old, (uintptr_t)r->before, 1);
  VEC_EACH (result, &dropped)
    if (!map_get(&is_old, (uintptr_t)function_of(*result)) && !is_dead(arena, *result)) return false;
  VEC_EACH (r, &changed)
    if (r->signature->before != root) LLVMDeleteFunction(r->before);
  return true;
}
