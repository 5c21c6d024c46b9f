/* Globals: which of the source's is which of the target's, and what each side knows of them. */
#include "ir/llvm/compare/counterpart.h"
#include "ir/llvm/import/importer.h"
#include "ir/llvm/metadata.h"
#include "support/util.h"

static IrModule *module_of(const Importer *im, Side side) { return im->sides[side].module; }

static PendingGlobal *pending_for(const Importer *im, Side side, const Symbol *symbol) {
  uint64_t number = map_get(&im->sides[side].globals, (uintptr_t)symbol);
  return number ? &im->globals.items[number - 1] : NULL;
}

static PendingGlobal *add_global(Importer *im, Side side, Symbol *mine, Symbol *theirs, const Type *type) {
  PendingGlobal pending = {.global = ARENA_NEW(im->arena, Global)};
  pending.symbols[side] = mine;
  pending.symbols[!side] = theirs;
  const Symbol *named = pending.symbols[SIDE_SOURCE] ? pending.symbols[SIDE_SOURCE] : mine;
  *pending.global = (Global){.name = named->name, .index = im->globals.count, .type = type};
  VEC_PUSH(im->arena, &im->globals, pending);
  for (Side s = 0; s < SIDE_COUNT; s++)
    if (pending.symbols[s]) map_put(im->arena, &im->sides[s].globals, (uintptr_t)pending.symbols[s], im->globals.count);
  return &VEC_LAST(&im->globals);
}

/* Source constants that were merged are one Global. Merging is a choice that `unnamed_addr` leaves open, so it may be
 * assumed of the source and not of the target. */
static const Global *merge_into(Importer *im, Symbol *symbol, Symbol *origin, Symbol *counterpart, const Type *type) {
  PendingGlobal *merged = pending_for(im, SIDE_TARGET, counterpart);
  if (!merged) merged = add_global(im, SIDE_SOURCE, origin, counterpart, type);
  merged->merged_align = max_u64(merged->merged_align, native_global_alignment(symbol->value));
  map_put(im->arena, &im->here->globals, (uintptr_t)symbol, merged->global->index + 1);
  return merged->global;
}

const Global *import_global(Importer *im, LLVMValueRef value) {
  Side side = im->side;
  IrModule *source = module_of(im, SIDE_SOURCE), *target = module_of(im, SIDE_TARGET);
  Symbol *symbol = module_symbol(im->here->module, value);
  const PendingGlobal *pending = pending_for(im, side, symbol);
  if (pending) return pending->global;
  const Type *type = import_value_type(im, LLVMTypeOf(value));
  Symbol *other = (side == SIDE_SOURCE ? symbol_counterpart : symbol_origin)(source, target, symbol);
  if (side == SIDE_SOURCE && other && symbol_is_private_constant(symbol)) {
    Symbol *twin =
        source == target ? symbol_merged_within(source, im->here->root, im->sides[SIDE_TARGET].root, symbol) : NULL;
    if (twin) other = twin;
    Symbol *origin = symbol_origin(source, target, other);
    if (origin != symbol) return merge_into(im, symbol, origin, other, type);
  }
  if (im->roots_alias && value == im->here->root) other = module_symbol(module_of(im, !side), im->sides[!side].root);
  /* An alias that stands for its aliasee is never a Global of its own. */
  if (other && (pending_for(im, !side, other) || alias_is_transparent(module_of(im, !side), other->value) ||
                (im->roots_alias && (other->value == im->sides[!side].root) != (value == im->here->root))))
    other = NULL;
  return add_global(im, side, symbol, other, type)->global;
}

static void describe_variable(Importer *im, Symbol *symbol, bool fixed, GlobalSide *side) {
  LLVMValueRef value = symbol->value;
  LLVMTypeRef type = LLVMGlobalGetValueType(value);
  if (!LLVMIsAGlobalVariable(value)) import_fail(im, "alias that may be replaced");
  side->constant = fixed || LLVMIsGlobalConstant(value);
  side->per_thread = LLVMIsThreadLocal(value);
  side->sized = LLVMTypeIsSized(type);
  if (side->sized) side->size = import_memory_type(im, type)->alloc_size;
  if (side->constant && symbol_has_initializer(symbol))
    side->initializer = import_initializer(im, LLVMGetInitializer(value));
}

static bool is_code(const Symbol *symbol) {
  return LLVMGetTypeKind(LLVMGlobalGetValueType(symbol->value)) == LLVMFunctionTypeKind;
}

/* LangRef, 'available_externally': the source shows what the definition holds, so a target that has dropped it reads
 * the same. */
static void share_lent_initializer(PendingGlobal pending) {
  GlobalSide *source = &pending.global->sides[SIDE_SOURCE], *target = &pending.global->sides[SIDE_TARGET];
  if (!source->initializer || !target->present || target->definition != DEFINITION_NONE ||
      target->size != source->size ||
      LLVMGetLinkage(pending.symbols[SIDE_SOURCE]->value) != LLVMAvailableExternallyLinkage || !target->constant)
    return;
  target->initializer = source->initializer;
}

void import_describe(Importer *im, uint32_t index) {
  PendingGlobal pending = im->globals.items[index];
  /* An internal variable that neither side ever writes is a constant, where the target has made it one or lost it. */
  bool fixed = !pending.symbols[SIDE_TARGET] || is_code(pending.symbols[SIDE_TARGET]) ||
               LLVMIsGlobalConstant(pending.symbols[SIDE_TARGET]->value);
  for (Side s = 0; s < SIDE_COUNT; s++)
    fixed &= !pending.symbols[s] || symbol_is_fixed(pending.symbols[s]);
  for (Side s = 0; s < SIDE_COUNT; s++) {
    Symbol *symbol = pending.symbols[s];
    if (!symbol) continue;
    import_turn_to(im, s);
    LLVMValueRef value = symbol->value;
    if (import_type(im, LLVMTypeOf(value)) != pending.global->type ||
        (pending.symbols[!s] && is_code(symbol) != is_code(pending.symbols[!s])))
      import_fail(im, "global that changes its kind or address space");
    if (metadata_of_global(im->here->module, value, "absolute_symbol")) import_fail(im, "metadata !absolute_symbol");
    GlobalSide *side = &pending.global->sides[s];
    *side = (GlobalSide){.present = true,
                         .definition = symbol_definition(symbol),
                         .internal = symbol_is_internal(symbol),
                         .unnamed_addr = LLVMGetUnnamedAddress(value) == LLVMGlobalUnnamedAddr,
                         .may_be_null = LLVMGetLinkage(value) == LLVMExternalWeakLinkage,
                         .align = native_global_alignment(value)};
    if (is_code(symbol))
      side->function = import_declaration(im, value);
    else
      describe_variable(im, symbol, fixed, side);
  }
  share_lent_initializer(pending);
}
