/* globalopt names the pieces of @v as @v.0, @v.1 and so on, by offset. A boolean keeps the variable's name. */
#include "ir/llvm/relation/guess/pieces.h"

#include "ir/llvm/relation/variables.h"

static bool may_hold(Arena *arena, const Symbol *piece, const VariableSlot *slot) {
  LLVMTypeRef type = LLVMGlobalGetValueType(piece->value);
  return are_same_type(arena, type, slot->type) ||
         (LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) == 1);
}

static SymbolVec numbered_pieces(Arena *arena, const IrRelation *relation, const Symbol *whole, uint32_t count) {
  SymbolVec pieces = {0};
  for (uint32_t i = 0; i < count; i++) {
    Symbol *piece = module_symbol_named(relation->target, arena_printf(arena, "%s.%u", whole->name, i));
    bool is_new = piece && LLVMIsAGlobalVariable(piece->value) && !module_symbol_named(relation->source, piece->name);
    VEC_PUSH(arena, &pieces, is_new ? piece : NULL);
  }
  return pieces;
}

/* The numbers count only the slots that were in use when the variable was split. */
static void move_to_fitting_slots(Arena *arena, SymbolVec *pieces, const VariableSlots *slots) {
  for (uint32_t i = 0; i + 1 < pieces->count; i++) {
    if (!pieces->items[i] || VEC_LAST(pieces) || may_hold(arena, pieces->items[i], &slots->items[i])) continue;
    for (uint32_t k = pieces->count - 1; k > i; k--)
      pieces->items[k] = pieces->items[k - 1];
    pieces->items[i] = NULL;
  }
}

static void add_split(Arena *arena, IrRelation *relation, const Symbol *whole, SymbolVec pieces) {
  VEC_EACH (piece, &pieces)
    if (*piece) map_put_pointer(arena, &relation->wholes, (uintptr_t)*piece, whole);
  map_put_pointer(arena, &relation->split_variables, (uintptr_t)whole, arena_copy(arena, &pieces, sizeof pieces));
}

void guess_pieces(Arena *arena, IrRelation *relation, Symbol *whole) {
  Symbol *namesake = module_symbol_named(relation->target, whole->name);
  VariableSlots slots = {0};
  if (!symbol_is_internal(whole) || symbol_is_fixed(whole)) return;
  if (namesake && are_same_type(arena, LLVMGlobalGetValueType(whole->value), LLVMGlobalGetValueType(namesake->value)))
    return;
  if (!variable_slots(arena, whole->value, &slots) || !slots.count) return;
  SymbolVec pieces = numbered_pieces(arena, relation, whole, slots.count);
  move_to_fitting_slots(arena, &pieces, &slots);
  if (namesake) pieces.items[0] = namesake;
  IrRelation trial = {.source = relation->source, .target = relation->target};
  add_split(arena, &trial, whole, pieces);
  if (ir_variable_is_split(&trial, whole->name)) add_split(arena, relation, whole, pieces);
}
