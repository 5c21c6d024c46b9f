/* When a counterexample to a function alone is not enough, since its inputs may be ones that the module rules out. It
 * then takes calls from the outside (ir/llvm/relation/outside.c). Nothing here bears on `correct`. */

#include <string.h>

#include "ir/llvm/compare/counterpart.h"
#include "ir/llvm/limits.h"
#include "ir/llvm/whole.h"

static bool same_interface(IrModule *a, Symbol *x, IrModule *b, Symbol *y) {
  return record_equal(record_interface(a, x), record_interface(b, y));
}

/* Whether every call of a function that is only called gives a constant for one and the same parameter. */
static bool has_constant_argument(Symbol *function) {
  if (symbol_usage(function) != USAGE_CALLED || !LLVMGetFirstUse(function->value)) return false;
  for (unsigned i = 0; i < LLVMCountParams(function->value); i++) {
    bool constant = true;
    for (LLVMUseRef use = LLVMGetFirstUse(function->value); use && constant; use = LLVMGetNextUse(use)) {
      LLVMValueRef argument = LLVMGetOperand(LLVMGetUser(use), i);
      constant = LLVMIsAConstant(argument) || argument == LLVMGetParam(function->value, i);
    }
    if (constant) return true;
  }
  return false;
}

/* What a pass has found out about the calls shows in the function's attributes, in their arguments, or in a body
 * that is never to run. */
static bool shows_what_calls_pass(IrModule *a, Symbol *f, IrModule *b, Symbol *g) {
  if (symbol_has_unusual_callers(f)) return true;
  if (symbol_usage(f) != USAGE_CALLED && symbol_usage(g) != USAGE_CALLED) return false;
  return !same_interface(a, f, b, g) || has_constant_argument(f) || has_constant_argument(g) ||
         (g->handle.function && ir_is_emptied(g->handle));
}

static bool is_internal_variable(const Symbol *symbol) {
  return LLVMIsAGlobalVariable(symbol->value) && symbol_is_internal(symbol) && !LLVMIsGlobalConstant(symbol->value);
}

/* Its stores may then be dropped, also those of a callee that is given its address. */
static bool is_never_read(IrModule *module, const Symbol *variable) {
  return !(symbol_address_uses(module, variable) & ADDRESS_READ);
}

static bool was_reshaped(IrModule *module, Symbol *symbol, IrModule *other_module, bool is_source) {
  Symbol *other = module_symbol_named(other_module, symbol->name);
  if (is_source && other && is_internal_variable(symbol) && !symbol_is_fixed(symbol) &&
      is_never_read(other_module, other))
    return true;
  if (is_internal_variable(symbol))
    return !(is_source && symbol_is_fixed(symbol)) && (!other || !same_interface(module, symbol, other_module, other) ||
                                                       symbol_usage(symbol) != symbol_usage(other));
  if (!symbol->handle.function || !is_source) return false;
  if (!other) return symbol_usage(symbol) == USAGE_ESCAPED; /* merged with another, rather than inlined */
  return !LLVMIsAFunction(other->value) ||
         (symbol_is_internal(symbol) && shows_what_calls_pass(module, symbol, other_module, other));
}

/* Looks through the callees that are gone from the other module, as they may have been inlined. */
static const char *reshaped_symbol(Arena *arena, IrHandle root, IrModule *other, bool is_source) {
  VEC(Symbol *) functions = {0};
  Map seen = {0};
  VEC_PUSH(arena, &functions, module_symbol(root.module, root.function));
  for (uint32_t i = 0; i < functions.count && i < LIMIT_CALLEES; i++) {
    const Record *body = record_body(root.module, functions.items[i]);
    for (uint32_t k = 0; k < body->reference_count; k++) {
      Symbol *symbol = body->references[k];
      if (map_get(&seen, (uintptr_t)symbol)) continue;
      map_put(arena, &seen, (uintptr_t)symbol, 1);
      if (was_reshaped(root.module, symbol, other, is_source)) return symbol->name;
      if (symbol->handle.function) VEC_PUSH(arena, &functions, symbol);
    }
  }
  return NULL;
}

static LLVMValueRef base_of(LLVMValueRef pointer) {
  for (int depth = 0; depth < LIMIT_NESTING && (LLVMIsAGetElementPtrInst(pointer) || LLVMIsAConstantExpr(pointer));
       depth++)
    pointer = LLVMGetOperand(pointer, 0);
  return pointer;
}

static bool is_direct(LLVMValueRef pointer) {
  return LLVMIsAConstant(base_of(pointer)) || LLVMIsAAllocaInst(base_of(pointer));
}

/* A variable that no pointer and no callee outside the module can reach, where the function has either. */
static const char *unaliased_variable(IrHandle source) {
  bool indirect = false;
  EACH_INSTRUCTION (inst, source.function) {
    if (LLVMIsALoadInst(inst) || LLVMIsAStoreInst(inst))
      indirect |= !is_direct(LLVMGetOperand(inst, LLVMIsAStoreInst(inst) ? 1 : 0));
    indirect |= LLVMIsACallInst(inst) || LLVMIsAInvokeInst(inst);
  }
  const Record *body = record_body(source.module, module_symbol(source.module, source.function));
  for (uint32_t i = 0; indirect && i < body->reference_count; i++) {
    Symbol *symbol = body->references[i];
    if (is_internal_variable(symbol) && !symbol_is_fixed(symbol) && symbol_usage(symbol) != USAGE_ESCAPED)
      return symbol->name;
  }
  return NULL;
}

/* The variable that the instruction loads from, if the value is used. */
static LLVMValueRef loaded_variable(LLVMValueRef inst) {
  if (!LLVMIsALoadInst(inst) || !LLVMGetFirstUse(inst)) return NULL;
  return LLVMIsAGlobalVariable(base_of(LLVMGetOperand(inst, 0)));
}

static uint32_t uses_of_loads(LLVMValueRef function, LLVMValueRef variable) {
  uint32_t count = 0;
  EACH_INSTRUCTION (inst, function)
    if (loaded_variable(inst) == variable)
      for (LLVMUseRef use = LLVMGetFirstUse(inst); use; use = LLVMGetNextUse(use))
        count++;
  return count;
}

static bool lists_callees(IrHandle function) {
  unsigned kind = LLVMGetMDKindIDInContext(function.module->context, "callees", strlen("callees"));
  EACH_INSTRUCTION (inst, function.function)
    if (LLVMGetMetadata(inst, kind)) return true;
  return false;
}

/* A variable of which all stores are in sight, so that LLVM may know what it holds. That shows in attributes, in
 * !callees, or in folded uses of a scalar. One that the target has lost or made constant is checked as a constant. */
static const char *tracked_variable(IrHandle source, IrHandle target) {
  IrModule *a = source.module, *b = target.module;
  bool inferred = !same_interface(a, module_symbol(a, source.function), b, module_symbol(b, target.function));
  inferred |= lists_callees(target);
  const Record *body = record_body(a, module_symbol(a, source.function));
  for (uint32_t i = 0; i < body->reference_count; i++) {
    Symbol *symbol = body->references[i];
    const Symbol *other = module_symbol_named(b, symbol->name);
    if (!is_internal_variable(symbol) || symbol_usage(symbol) == USAGE_ESCAPED || !other ||
        !is_internal_variable(other))
      continue;
    uint32_t uses = uses_of_loads(source.function, symbol->value);
    bool has_range = !symbol_is_fixed(symbol) && !LLVMGetNumContainedTypes(LLVMGlobalGetValueType(symbol->value));
    if (uses && (inferred || (has_range && uses_of_loads(target.function, other->value) < uses))) return symbol->name;
  }
  return NULL;
}

static bool is_constant(const Symbol *symbol) {
  return symbol_has_initializer(symbol) && LLVMIsGlobalConstant(symbol->value);
}

/* A constant with unnamed_addr that is still there, while the target uses an equal one in its place. */
static const char *replaced_constant(IrHandle source, IrHandle target) {
  const Record *before = record_body(source.module, module_symbol(source.module, source.function));
  const Record *after = record_body(target.module, module_symbol(target.module, target.function));
  for (uint32_t i = 0; i < before->reference_count; i++) {
    Symbol *old = before->references[i];
    if (!is_constant(old) || LLVMGetUnnamedAddress(old->value) != LLVMGlobalUnnamedAddr) continue;
    Symbol *counterpart = symbol_counterpart(source.module, target.module, old);
    if (counterpart && ir_mentions(target, counterpart->name)) continue;
    for (uint32_t k = 0; k < after->reference_count; k++)
      if (is_constant(after->references[k]) &&
          record_equal(record_content(source.module, old), record_content(target.module, after->references[k])))
        return old->name;
  }
  return NULL;
}

/* The internal symbol that the module alone gives its inputs or contents, and on which the change may rest; or NULL. */
static const char *hidden_symbol(Arena *arena, IrHandle source, IrHandle target, Knowledge knowledge) {
  IrModule *a = source.module, *b = target.module;
  Symbol *f = module_symbol(a, source.function), *g = module_symbol(b, target.function);
  if (knowledge & KNOWS_CALLERS && symbol_usage(f) == USAGE_CALLED && LLVMGetFirstUse(f->value)) return f->name;
  const char *name = NULL;
  if (knowledge & KNOWS_SYMBOLS) {
    name = shows_what_calls_pass(a, f, b, g) ? f->name : reshaped_symbol(arena, source, b, true);
    if (!name) name = reshaped_symbol(arena, target, a, false);
    if (!name) name = tracked_variable(source, target);
  }
  return !name && knowledge & KNOWS_ALIASING ? unaliased_variable(source) : name;
}

/* What passes may know of a callee beyond its attributes, or NULL. */
static const char *known_callee(Arena *arena, IrHandle source, Knowledge knowledge) {
  const Record *body = record_body(source.module, module_symbol(source.module, source.function));
  for (uint32_t i = 0; i < body->reference_count; i++) {
    Symbol *callee = body->references[i];
    if (symbol_is_replaceable_alwaysinline(callee))
      return arena_printf(arena, "@%s is alwaysinline, and the change may rest on its body", callee->name);
    if (knowledge & KNOWS_CALLERS && symbol_is_broker(callee))
      return arena_printf(arena, "@%s has !callback, which the change may rest on", callee->name);
  }
  return NULL;
}

/* In one file, such a variable stands for any variable. Yet as the file is written, it keeps its first value. */
static const char *unwritten_variable(IrHandle source, IrHandle target) {
  const Record *body = record_body(source.module, module_symbol(source.module, source.function));
  for (uint32_t i = 0; i < body->reference_count; i++) {
    Symbol *symbol = body->references[i];
    if (is_internal_variable(symbol) && symbol_is_fixed(symbol) && !is_constant(symbol) &&
        uses_of_loads(target.function, symbol->value) < uses_of_loads(source.function, symbol->value))
      return symbol->name;
  }
  return NULL;
}

const char *ir_interprocedural_reason(Arena *arena, IrHandle source, IrHandle target, Knowledge knowledge) {
  const char *replaced = replaced_constant(source, target);
  if (replaced) return arena_printf(arena, "@%s may have been merged with an equal constant", replaced);
  const char *known = known_callee(arena, source, knowledge);
  if (known) return known;
  if (source.module == target.module) {
    const char *unwritten = unwritten_variable(source, target);
    return unwritten ? arena_printf(arena, "nothing writes the internal @%s, which the change may rest on", unwritten)
                     : NULL;
  }
  const char *name = hidden_symbol(arena, source, target, knowledge);
  return name ? arena_printf(arena, NO_OUTSIDE_CALL, name) : NULL;
}

bool ir_mentions(IrHandle function, const char *global) {
  const Record *body = record_body(function.module, module_symbol(function.module, function.function));
  const Symbol *symbol = module_symbol_named(function.module, global);
  for (uint32_t i = 0; i < body->reference_count; i++)
    if (body->references[i] == symbol) return true;
  return false;
}

bool ir_is_emptied(IrHandle function) {
  return LLVMIsAUnreachableInst(LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function.function)));
}
