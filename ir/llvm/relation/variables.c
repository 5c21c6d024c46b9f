/* An internal variable that the target has split, or shrunk to a boolean. Each slot of it
 *   - is a variable of the target, which starts with the same value; or
 *   - only ever holds one of two constants, and an i1 of the target says which; or
 *   - has no variable, because it is never loaded or only ever holds one constant.
 * The source's accesses are rewritten to say so, which changes nothing that it does. */
#include "ir/llvm/relation/variables.h"

#include <stdlib.h>

#include "ir/llvm/compare/comparison.h"
#include "ir/llvm/native_symbols.h"
#include "ir/llvm/relation/native_edit.h"
#include "support/util.h"

/* ---- Slots ---- */

static bool add_access(Arena *arena, VariableSlots *slots, LLVMValueRef variable, LLVMUseRef use) {
  LLVMValueRef inst = LLVMGetUser(use);
  if (!is_plain_access(use)) return false;
  VariableSlot wanted = {.type = accessed_type(inst)};
  if (native_strip_offsets(LLVMGetGlobalParent(variable), LLVMGetUsedValue(use), &wanted.offset) != variable)
    return false;
  uint32_t i = 0;
  while (i < slots->count && (slots->items[i].offset != wanted.offset || slots->items[i].type != wanted.type))
    i++;
  if (i == slots->count) VEC_PUSH(arena, slots, wanted);
  ValueVec *accesses = LLVMIsALoadInst(inst) ? &slots->items[i].loads : &slots->items[i].stores;
  VEC_PUSH(arena, accesses, inst);
  return true;
}

static int by_offset(const void *first, const void *second) {
  const VariableSlot *a = first, *b = second;
  return (a->offset > b->offset) - (a->offset < b->offset);
}

static bool are_apart_and_inside(LLVMValueRef variable, const VariableSlots *slots) {
  LLVMModuleRef module = LLVMGetGlobalParent(variable);
  uint64_t end = 0, size = native_type_size(module, LLVMGlobalGetValueType(variable));
  VEC_EACH (slot, slots) {
    LLVMTypeKind kind = LLVMGetTypeKind(slot->type);
    if (kind == LLVMScalableVectorTypeKind || kind == LLVMStructTypeKind || kind == LLVMTargetExtTypeKind) return false;
    if (slot->offset < 0 || (uint64_t)slot->offset < end) return false;
    end = (uint64_t)slot->offset + native_type_size(module, slot->type);
  }
  return end <= size;
}

bool variable_slots(Arena *arena, LLVMValueRef variable, VariableSlots *slots) {
  enum { MOST_SLOTS = 256 };
  ValueVec pointers = {0};
  VEC_PUSH(arena, &pointers, variable);
  while (pointers.count) {
    LLVMValueRef pointer = VEC_POP(&pointers);
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
      if (is_offset_from(use))
        VEC_PUSH(arena, &pointers, LLVMGetUser(use));
      else if (!add_access(arena, slots, variable, use) || slots->count > MOST_SLOTS)
        return false;
    }
  }
  if (slots->count) qsort(slots->items, slots->count, sizeof *slots->items, by_offset);
  return are_apart_and_inside(variable, slots);
}

/* ---- What each slot has become ---- */

typedef enum { SLOT_MOVED, SLOT_BOOLEAN, SLOT_CONSTANT, SLOT_UNREAD } SlotFate;

typedef struct {
  int64_t offset;
  SlotFate fate;
  const Symbol *piece;        /* the target's variable, or NULL */
  LLVMValueRef first, second; /* the constants that it may hold; it starts with the first */
} SlotPlan;
typedef VEC(SlotPlan) SlotPlans;

static bool is_number_or_null(LLVMValueRef value) {
  return LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value) || LLVMIsAConstantPointerNull(value);
}

/* Whether it holds at most two such constants. An undef that it starts with may be taken for the first. */
static bool find_constants(const VariableSlot *slot, LLVMValueRef start, SlotPlan *plan) {
  plan->first = LLVMIsUndef(start) && slot->stores.count ? LLVMGetOperand(slot->stores.items[0], 0) : start;
  VEC_EACH (store, &slot->stores) {
    LLVMValueRef value = LLVMGetOperand(*store, 0);
    if (value == plan->first) continue;
    if (!is_number_or_null(value) || (plan->second && plan->second != value)) return false;
    plan->second = value;
  }
  return is_number_or_null(plan->first);
}

static bool is_own_storage(const Symbol *variable) {
  const char *section = LLVMIsAGlobalVariable(variable->value) ? LLVMGetSection(variable->value) : NULL;
  return symbol_has_initializer(variable) && symbol_is_internal(variable) && !(section && *section) &&
         !LLVMIsThreadLocal(variable->value) && !LLVMIsGlobalConstant(variable->value);
}

/* The target uses it as one value of its type, and for nothing that the source has. */
static bool may_be_piece(Arena *arena, const IrRelation *relation, const Symbol *whole, const Symbol *piece) {
  const Symbol *namesake = module_symbol_named(relation->source, piece->name);
  VariableSlots slots = {0};
  if ((namesake && namesake != whole) || !is_own_storage(piece) || !variable_slots(arena, piece->value, &slots))
    return false;
  if (!are_same_type(arena, LLVMTypeOf(whole->value), LLVMTypeOf(piece->value))) return false;
  return !slots.count || (slots.count == 1 && slots.items->type == LLVMGlobalGetValueType(piece->value));
}

static bool plan_slot(Arena *arena, const IrRelation *relation, const Symbol *whole, const VariableSlot *slot,
                      SlotPlan *plan) {
  LLVMValueRef start = native_initial_value(whole->value, slot->type, slot->offset);
  if (!start) return false;
  if (!plan->piece) {
    plan->fate = slot->loads.count ? SLOT_CONSTANT : SLOT_UNREAD;
    return !slot->loads.count || (find_constants(slot, start, plan) && !plan->second);
  }
  if (!may_be_piece(arena, relation, whole, plan->piece)) return false;
  LLVMValueRef initializer = LLVMGetInitializer(plan->piece->value);
  LLVMTypeRef type = LLVMTypeOf(initializer);
  if (are_same_type(arena, slot->type, type)) {
    plan->fate = SLOT_MOVED;
    return LLVMIsPoison(start) || (LLVMIsUndef(start) && is_number_or_null(initializer)) ||
           records_correspond(relation->source, record_value(relation->source, start), relation->target,
                              record_value(relation->target, initializer));
  }
  plan->fate = SLOT_BOOLEAN;
  bool is_boolean = LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) == 1;
  return is_boolean && LLVMIsNull(initializer) && find_constants(slot, start, plan) && plan->second;
}

/* The check of changed constructors lets a store go if the target lacks the variable, so they must not reach it. */
static bool plan_split(Arena *arena, const IrRelation *relation, const Symbol *whole, SlotPlans *plans) {
  const SymbolVec *pieces = map_get_pointer(&relation->split_variables, (uintptr_t)whole);
  VariableSlots slots = {0};
  if (!pieces || !is_own_storage(whole) || !variable_slots(arena, whole->value, &slots) || slots.count != pieces->count)
    return false;
  if (structors_changed_around(relation->source, relation->target, whole)) return false;
  const Symbol *namesake = module_symbol_named(relation->target, whole->name);
  bool namesake_is_piece = !namesake;
  for (uint32_t i = 0; i < slots.count; i++) {
    SlotPlan plan = {.offset = slots.items[i].offset, .piece = pieces->items[i]};
    if (plan.piece && map_get_pointer(&relation->wholes, (uintptr_t)plan.piece) != whole) return false;
    VEC_EACH (earlier, plans)
      if (plan.piece && earlier->piece == plan.piece) return false;
    if (!plan_slot(arena, relation, whole, &slots.items[i], &plan)) return false;
    namesake_is_piece |= plan.piece == namesake && plan.fate == SLOT_BOOLEAN;
    VEC_PUSH(arena, plans, plan);
  }
  return namesake_is_piece;
}

bool ir_variable_is_split(const IrRelation *relation, const char *name) {
  Arena arena = {0};
  bool is_split = plan_split(&arena, relation, module_symbol_named(relation->source, name), &(SlotPlans){0});
  arena_free(&arena);
  return is_split;
}

/* ---- Rewriting ---- */

/* As in any copy, it may hold anything. */
static LLVMValueRef add_piece(const ModuleCopy *source, const Symbol *piece, LLVMTypeRef type) {
  unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(piece->value));
  LLVMValueRef variable = LLVMAddGlobalInAddressSpace(source->module, type, piece->name, space);
  LLVMSetInitializer(variable, LLVMConstNull(type));
  LLVMSetLinkage(variable, LLVMInternalLinkage);
  LLVMSetExternallyInitialized(variable, true);
  LLVMSetUnnamedAddress(variable, LLVMGetUnnamedAddress(piece->value));
  LLVMSetAlignment(variable, (unsigned)native_global_alignment(piece->value));
  return variable;
}

static void move_accesses(ValueVec accesses, unsigned address, LLVMValueRef variable) {
  VEC_EACH (access, &accesses) {
    LLVMSetOperand(*access, address, variable);
    LLVMSetAlignment(*access, LLVMGetAlignment(variable));
  }
}

static void encode_accesses(const ModuleCopy *source, const VariableSlot *slot, const SlotPlan *plan) {
  LLVMTypeRef boolean = LLVMInt1TypeInContext(source->context);
  LLVMValueRef variable = plan->piece ? add_piece(source, plan->piece, boolean) : NULL;
  VEC_EACH (store, &slot->stores) {
    LLVMPositionBuilderBefore(source->builder, *store);
    LLVMValueRef is_second = LLVMConstInt(boolean, LLVMGetOperand(*store, 0) == plan->second, false);
    if (variable) LLVMSetAlignment(LLVMBuildStore(source->builder, is_second, variable), 1);
    LLVMInstructionEraseFromParent(*store);
  }
  VEC_EACH (load, &slot->loads) {
    LLVMValueRef value = plan->first;
    if (variable) {
      LLVMPositionBuilderBefore(source->builder, *load);
      LLVMValueRef is_second = LLVMBuildLoad2(source->builder, boolean, variable, "");
      LLVMSetAlignment(is_second, 1);
      value = LLVMBuildSelect(source->builder, is_second, plan->second, plan->first, "");
    }
    LLVMReplaceAllUsesWith(*load, value);
    LLVMInstructionEraseFromParent(*load);
  }
}

static void rewrite_slot(const ModuleCopy *source, const VariableSlot *slot, const SlotPlan *plan) {
  if (plan->fate != SLOT_MOVED) return encode_accesses(source, slot, plan);
  LLVMValueRef variable = add_piece(source, plan->piece, slot->type);
  move_accesses(slot->loads, 0, variable);
  move_accesses(slot->stores, 1, variable);
}

bool variables_split(const ModuleCopy *source, const IrRelation *relation) {
  ValueVec wholes = {0};
  for (LLVMValueRef v = LLVMGetFirstGlobal(source->module); v; v = LLVMGetNextGlobal(v))
    if (relation_lists(&relation->split_variables, copy_original(relation->source, v)))
      VEC_PUSH(source->arena, &wholes, v);
  VEC_EACH (whole, &wholes) {
    SlotPlans plans = {0};
    VariableSlots slots = {0};
    if (!plan_split(source->arena, relation, copy_original(relation->source, *whole), &plans) ||
        !variable_slots(source->arena, *whole, &slots))
      return false;
    rename_value(*whole, copy_name(source, *whole, ".whole"));
    VEC_EACH (slot, &slots)
      VEC_EACH (plan, &plans)
        if (plan->offset == slot->offset) rewrite_slot(source, slot, plan);
  }
  return true;
}
