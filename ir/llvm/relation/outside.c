/* A counterexample to two modules starts at a function that the outside can call.
 *
 * Each side gets a function @outside that makes such calls. All that it calls gets a name of that side alone, so that
 * the check runs both bodies and takes no callee for the same. An internal variable whose address never escapes becomes
 * an alloca of @outside, which is handed down to the callees: it starts with its initialiser, no input points to it,
 * and nobody compares what it holds in the end. Unknown callees then do not call back to change it, which is up to
 * them. */
#include "ir/llvm/attribute_list.h"
#include "ir/llvm/compare/record.h"
#include "ir/llvm/native_symbols.h"
#include "ir/llvm/relation/copy.h"
#include "ir/llvm/relation/native_edit.h"

typedef struct {
  ModuleCopy copy;
  IrModule *whole, *other;
  const char *suffix;
  bool starts_program; /* otherwise no variable is known to hold its initialiser, and all stay globals */
  ValueVec variables;  /* those that become allocas */
  ValueVec functions;  /* those with a body of this side's own ... */
  Map own_versions;    /* ... and that body's function, which takes the variables' addresses last */
} OutsideRun;

bool ir_outside_can_call(IrModule *source, IrModule *target, const char *function) {
  Symbol *before = module_symbol_named(source, function), *after = module_symbol_named(target, function);
  if (!before || !after || !before->handle.function || !after->handle.function) return false;
  if (symbol_definition(before) != DEFINITION_EXACT || symbol_definition(after) != DEFINITION_EXACT) return false;
  if (symbol_usage(before) == USAGE_CALLED || symbol_usage(after) == USAGE_CALLED) return false;
  if (symbol_has_unusual_callers(before)) return false;
  Arena arena = {0};
  bool alike = are_same_type(&arena, LLVMGlobalGetValueType(before->value), LLVMGlobalGetValueType(after->value));
  arena_free(&arena);
  return alike;
}

/* ---- Variables ---- */

static bool is_hidden(IrModule *module, const Symbol *variable) {
  const char *section = LLVMGetSection(variable->value);
  return symbol_is_internal(variable) && symbol_has_initializer(variable) && !LLVMIsThreadLocal(variable->value) &&
         !(section && *section) && symbol_address_uses(module, variable) != ADDRESS_ESCAPES;
}

static bool has_constructors(IrModule *module) {
  const Symbol *list = module_symbol_named(module, "llvm.global_ctors");
  return list && record_body(module, (Symbol *)list)->reference_count;
}

/* Any other internal variable is left to the check, which lets it start with anything and compares it in the end. So it
 * has to be the same variable on both sides. */
static bool choose_variables(OutsideRun *run) {
  for (LLVMValueRef v = LLVMGetFirstGlobal(run->copy.module); v; v = LLVMGetNextGlobal(v)) {
    Symbol *own = copy_original(run->whole, v), *other = copy_original(run->other, v);
    if (!symbol_is_internal(own) || LLVMIsGlobalConstant(v)) continue;
    if (is_hidden(run->whole, own) && (!other || is_hidden(run->other, other)))
      VEC_PUSH(run->copy.arena, &run->variables, v);
    else if (!other || symbol_usage(own) != symbol_usage(other) ||
             !record_equal(record_interface(run->whole, own), record_interface(run->other, other)))
      return false;
  }
  return !run->variables.count || !has_constructors(run->whole);
}

static LLVMValueRef allocate_variable(const OutsideRun *run, LLVMValueRef variable) {
  const ModuleCopy *copy = &run->copy;
  LLVMTypeRef type = LLVMGlobalGetValueType(variable);
  LLVMValueRef slot = LLVMBuildAlloca(copy->builder, type, copy_name(copy, variable, ""));
  LLVMSetAlignment(slot, (unsigned)native_global_alignment(variable));
  if (!LLVMGetNumContainedTypes(type)) {
    LLVMSetAlignment(LLVMBuildStore(copy->builder, LLVMGetInitializer(variable), slot), LLVMGetAlignment(slot));
    return slot;
  }
  LLVMValueRef contents = LLVMAddGlobal(copy->module, type, copy_name(copy, variable, run->suffix));
  LLVMSetInitializer(contents, LLVMGetInitializer(variable));
  LLVMSetGlobalConstant(contents, true);
  LLVMSetLinkage(contents, LLVMPrivateLinkage);
  LLVMValueRef size = LLVMConstInt(LLVMInt64TypeInContext(copy->context), native_type_size(copy->module, type), false);
  LLVMBuildMemCpy(copy->builder, slot, 1, contents, 1, size);
  return slot;
}

/* ---- Functions ---- */

/* The check may run a body that the linker can replace, and that one gets no addresses of variables. */
static bool could_miss_variables(const OutsideRun *run, Symbol *function) {
  const Record *body = record_body(run->whole, function);
  for (uint32_t i = 0; i < body->reference_count; i++)
    if (symbol_is_internal(body->references[i]) && !symbol_is_private_constant(body->references[i])) return true;
  return false;
}

static bool choose_functions(OutsideRun *run) {
  for (LLVMValueRef f = LLVMGetFirstFunction(run->copy.module); f; f = LLVMGetNextFunction(f)) {
    Symbol *function = copy_original(run->whole, f);
    /* Passes know more of these than a run shows. */
    if (function && (symbol_is_broker(function) || symbol_is_replaceable_alwaysinline(function))) return false;
    if (LLVMIsDeclaration(f)) continue;
    if (symbol_definition(function) == DEFINITION_EXACT && !function_has_block_address(f))
      VEC_PUSH(run->copy.arena, &run->functions, f);
    else if (run->starts_program && could_miss_variables(run, function))
      return false;
  }
  return true;
}

/* 0, 1, ... for the `count` parameters that there were, and -1 for each variable. */
static const int *origins_with_variables(const OutsideRun *run, unsigned count) {
  int *origins = ARENA_ARRAY(run->copy.arena, int, count + run->variables.count);
  for (unsigned i = 0; i < count + run->variables.count; i++)
    origins[i] = i < count ? (int)i : -1;
  return origins;
}

/* The function itself stays, since its address may be compared. */
static LLVMValueRef own_version(const OutsideRun *run, LLVMValueRef function) {
  const ModuleCopy *copy = &run->copy;
  LLVMTypeRef type = LLVMGlobalGetValueType(function);
  unsigned count = LLVMCountParams(function);
  LLVMTypeRef *types = ARENA_ARRAY(copy->arena, LLVMTypeRef, count + run->variables.count);
  LLVMGetParamTypes(type, types);
  for (uint32_t i = 0; i < run->variables.count; i++)
    types[count + i] = LLVMTypeOf(run->variables.items[i]);
  type = LLVMFunctionType(LLVMGetReturnType(type), types, count + run->variables.count, LLVMIsFunctionVarArg(type));
  LLVMValueRef clone = native_duplicate_function(function);
  LLVMValueRef version = native_function_like(function, type, origins_with_variables(run, count));
  rename_value(version, copy_name(copy, function, run->suffix));
  LLVMSetLinkage(version, LLVMInternalLinkage);
  native_move_body(clone, version);
  for (unsigned i = 0; i < count; i++) {
    LLVMReplaceAllUsesWith(LLVMGetParam(clone, i), LLVMGetParam(version, i));
    rename_value(LLVMGetParam(version, i), copy_name(copy, LLVMGetParam(function, i), ""));
  }
  for (uint32_t i = 0; i < run->variables.count; i++)
    rename_value(LLVMGetParam(version, count + i), copy_name(copy, run->variables.items[i], ""));
  LLVMDeleteFunction(clone);
  if (run->variables.count) native_widen_argument_memory(version);
  return version;
}

/* Gives the new call. */
static LLVMValueRef redirect(const OutsideRun *run, LLVMValueRef call, const LLVMValueRef *addresses) {
  LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
  LLVMValueRef version = map_get_pointer(&run->own_versions, (uintptr_t)callee);
  if (!version || LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(callee) ||
      LLVMGetInstructionCallConv(call) != LLVMGetFunctionCallConv(callee))
    return call;
  unsigned count = LLVMCountParams(callee);
  LLVMValueRef *arguments = ARENA_ARRAY(run->copy.arena, LLVMValueRef, count + run->variables.count);
  for (unsigned i = 0; i < count + run->variables.count; i++)
    arguments[i] = i < count ? LLVMGetOperand(call, i) : addresses[i - count];
  LLVMValueRef redirected = native_call_like(call, version, arguments, origins_with_variables(run, count));
  const char *name = copy_name(&run->copy, call, "");
  LLVMReplaceAllUsesWith(call, redirected);
  LLVMInstructionEraseFromParent(call);
  rename_value(redirected, name);
  return redirected;
}

/* False if a call of a defined function remains, which the check might run without the variables. */
static bool use_own_versions(const OutsideRun *run, LLVMValueRef function, const LLVMValueRef *addresses) {
  ValueVec calls = {0};
  EACH_INSTRUCTION (inst, function) {
    for (unsigned k = 0; k < (unsigned)LLVMGetNumOperands(inst); k++)
      for (uint32_t i = 0; i < run->variables.count; i++)
        if (LLVMGetOperand(inst, k) == run->variables.items[i]) LLVMSetOperand(inst, k, addresses[i]);
    if (LLVMIsACallInst(inst) || LLVMIsAInvokeInst(inst)) VEC_PUSH(run->copy.arena, &calls, inst);
  }
  VEC_EACH (old, &calls) {
    LLVMValueRef call = redirect(run, *old, addresses), callee = LLVMGetCalledValue(call);
    if (map_get(&run->own_versions, (uintptr_t)callee) || LLVMIsAGlobalAlias(callee)) return false;
    if (!run->variables.count) continue;
    /* These were true while the variables were globals. */
    native_widen_argument_memory(call);
    if (LLVMIsACallInst(call)) LLVMSetTailCall(call, false);
  }
  return true;
}

/* The check does not run a function that is running already, so the first few recursive calls go to copies. */
static void unroll_recursion(const OutsideRun *run, LLVMValueRef version) {
  LLVMValueRef caller = version;
  for (int i = 0; i < UNROLLED_RECURSIVE_CALLS; i++) {
    ValueVec calls = direct_calls_of(run->copy.arena, version);
    LLVMValueRef inner = NULL;
    VEC_EACH (call, &calls) {
      if (function_of(*call) != caller) continue;
      if (!inner) inner = native_duplicate_function(caller);
      LLVMSetOperand(*call, (unsigned)LLVMGetNumOperands(*call) - 1, inner);
    }
    if (!inner) return;
    rename_value(inner, copy_name(&run->copy, version, arena_printf(run->copy.arena, ".%d", i + 2)));
    caller = inner;
  }
}

static void delete_if_unused(ValueVec globals) {
  VEC_EACH (global, &globals) {
    if (!*global || LLVMGetFirstUse(*global)) continue;
    (LLVMIsAFunction(*global) ? LLVMDeleteFunction : LLVMDeleteGlobal)(*global);
    *global = NULL;
  }
}

/* ---- @outside ---- */

/* It has the parameters of all calls and the result of the last. It is compiled as that one is, and promises nothing.
 */
static LLVMValueRef declare_outside(const OutsideRun *run, ValueVec callees) {
  const ModuleCopy *copy = &run->copy;
  VEC(LLVMTypeRef) types = {0};
  VEC(int) origins = {0};
  VEC_EACH (callee, &callees)
    for (unsigned i = 0; i < LLVMCountParams(*callee); i++) {
      VEC_PUSH(copy->arena, &types, LLVMTypeOf(LLVMGetParam(*callee, i)));
      VEC_PUSH(copy->arena, &origins, -1);
    }
  LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(VEC_LAST(&callees)));
  LLVMValueRef outside = native_function_like(VEC_LAST(&callees),
                                              LLVMFunctionType(result, types.items, types.count, false), origins.items);
  rename_value(outside, "outside");
  LLVMSetLinkage(outside, LLVMExternalLinkage);
  LLVMSetFunctionCallConv(outside, LLVMCCallConv);
  keep_only_attributes(copy->arena, outside, LLVMAttributeReturnIndex, NAMES("noext"));
  remove_attributes(outside, FUNCTION_INDEX,
                    NAMES("allockind", "allocsize", "memory", "mustprogress", "nocallback", "nocreateundeforpoison",
                          "nofree", "norecurse", "noreturn", "nosync", "nounwind", "speculatable", "willreturn"));
  return outside;
}

static bool build_outside(OutsideRun *run, ValueVec callees) {
  ModuleCopy *copy = &run->copy;
  copy->root = declare_outside(run, callees);
  LLVMPositionBuilderAtEnd(copy->builder, LLVMAppendBasicBlockInContext(copy->context, copy->root, "start"));
  ValueVec addresses = {0};
  VEC_EACH (variable, &run->variables) {
    LLVMValueRef slot = allocate_variable(run, *variable);
    if (LLVMTypeOf(slot) != LLVMTypeOf(*variable)) return false;
    VEC_PUSH(copy->arena, &addresses, slot);
  }
  LLVMValueRef call = NULL, parameter = LLVMGetFirstParam(copy->root);
  VEC_EACH (callee, &callees) {
    ValueVec arguments = {0};
    for (unsigned i = 0; i < LLVMCountParams(*callee); i++, parameter = LLVMGetNextParam(parameter)) {
      rename_value(parameter, copy_name(copy, LLVMGetParam(*callee, i), ""));
      VEC_PUSH(copy->arena, &arguments, parameter);
    }
    call =
        LLVMBuildCall2(copy->builder, LLVMGlobalGetValueType(*callee), *callee, arguments.items, arguments.count, "");
    native_adopt_callee_abi(call);
  }
  if (LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMVoidTypeKind)
    LLVMBuildRetVoid(copy->builder);
  else
    LLVMBuildRet(copy->builder, call);
  return use_own_versions(run, copy->root, addresses.items);
}

static bool build_side(OutsideRun *run, ValueVec callees) {
  Arena *arena = run->copy.arena;
  if ((run->starts_program && !choose_variables(run)) || !choose_functions(run)) return false;
  VEC_EACH (variable, &run->variables)
    native_expand_constant_users(*variable);
  VEC_EACH (function, &run->functions)
    map_put_pointer(arena, &run->own_versions, (uintptr_t)*function, own_version(run, *function));
  VEC_EACH (function, &run->functions) {
    LLVMValueRef version = map_get_pointer(&run->own_versions, (uintptr_t)*function);
    LLVMValueRef *parameters = ARENA_ARRAY(arena, LLVMValueRef, LLVMCountParams(version) + 1);
    LLVMGetParams(version, parameters);
    if (!use_own_versions(run, version, parameters + LLVMCountParams(*function))) return false;
    unroll_recursion(run, version);
  }
  if (!build_outside(run, callees)) return false;
  delete_if_unused(run->functions);
  delete_if_unused(run->variables);
  return true;
}

/* `callees` are by side. */
static IrMadePair build_pair(Arena *arena, const SymbolVec *callees, bool starts_program) {
  OutsideRun runs[SIDE_COUNT];
  bool built = true;
  for (Side side = 0; side < SIDE_COUNT; side++) {
    IrHandle first = callees[side].items[0]->handle;
    runs[side] = (OutsideRun){.copy = copy_open(arena, first, UINT32_MAX, callees[side], first.module->context),
                              .whole = first.module,
                              .other = callees[!side].items[0]->handle.module,
                              .suffix = side == SIDE_SOURCE ? ".before" : ".after",
                              .starts_program = starts_program};
    ValueVec copies = {0};
    VEC_EACH (symbol, &callees[side])
      VEC_PUSH(arena, &copies, copy_of(&runs[side].copy, *symbol));
    built = built && build_side(&runs[side], copies);
  }
  IrMadePair pair = copy_close_pair(&runs[SIDE_SOURCE].copy, &runs[SIDE_TARGET].copy, built);
  arena_free(arena);
  return pair;
}

IrMadePair ir_outside_pair(IrModule *source, IrModule *target, OutsideCalls calls) {
  for (uint32_t i = 0; i < calls.count; i++)
    if (!ir_outside_can_call(source, target, calls.functions[i])) return (IrMadePair){0};
  Arena arena = {0};
  SymbolVec callees[SIDE_COUNT] = {0};
  for (uint32_t i = 0; i < calls.count; i++) {
    VEC_PUSH(&arena, &callees[SIDE_SOURCE], module_symbol_named(source, calls.functions[i]));
    VEC_PUSH(&arena, &callees[SIDE_TARGET], module_symbol_named(target, calls.functions[i]));
  }
  return build_pair(&arena, callees, true);
}

IrMadePair ir_unrolled_recursion_pair(IrHandle source, IrHandle target) {
  Symbol *functions[] = {module_symbol(source.module, source.function), module_symbol(target.module, target.function)};
  if (symbol_definition(functions[SIDE_SOURCE]) != DEFINITION_EXACT ||
      symbol_definition(functions[SIDE_TARGET]) != DEFINITION_EXACT)
    return (IrMadePair){0};
  const SymbolVec callees[] = {{&functions[SIDE_SOURCE], 1, 1}, {&functions[SIDE_TARGET], 1, 1}};
  return build_pair(&(Arena){0}, callees, false);
}
