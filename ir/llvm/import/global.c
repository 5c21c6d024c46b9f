/* Globals: which of the source's is which of the target's, and what each side knows of them. */
#include "ir/llvm/compare/record.h"
#include "ir/llvm/import/importer.h"
#include "ir/llvm/metadata.h"
#include "support/util.h"

static IrModule *module_of(const Importer *im, Side side) { return im->sides[side].module; }

static bool same_content(const Importer *im, Side side, Symbol *mine, Symbol *theirs) {
  return theirs && symbol_is_private_constant(theirs) &&
         record_equal(record_content(module_of(im, side), mine), record_content(module_of(im, !side), theirs));
}

/* The other side's symbol of that name, unless both are private constants that hold different things. Passes reuse
 * such names freely. */
static Symbol *namesake(const Importer *im, Side side, Symbol *symbol) {
  Symbol *other = module_symbol_named(module_of(im, !side), symbol->name);
  if (!other || other == symbol || !symbol_is_private_constant(symbol) || !symbol_is_private_constant(other))
    return other;
  return same_content(im, side, symbol, other) ? other : NULL;
}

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

/* A private constant without a namesake was renamed, or merged into another. Merging is a choice that `unnamed_addr`
 * leaves open, so it may be assumed of the source and not of the target. */
static PendingGlobal *match_by_content(Importer *im, Symbol *symbol, const Type *type) {
  Side side = im->side;
  Symbol *twin = record_find_content(module_of(im, !side), record_content(module_of(im, side), symbol));
  if (!twin) return NULL;
  PendingGlobal *taken = pending_for(im, !side, twin);
  Symbol *owner = taken ? taken->symbols[side] : namesake(im, !side, twin);
  if (!taken && !owner) return add_global(im, side, symbol, twin, type);
  if (side == SIDE_TARGET || !owner || LLVMGetUnnamedAddress(symbol->value) == LLVMNoUnnamedAddr) return NULL;
  if (!taken) taken = add_global(im, side, owner, twin, type);
  taken->merged_align = max_u64(taken->merged_align, native_global_alignment(symbol->value));
  map_put(im->arena, &im->here->globals, (uintptr_t)symbol, taken->global->index + 1);
  return taken;
}

const Global *import_global(Importer *im, LLVMValueRef value) {
  Side side = im->side;
  Symbol *symbol = module_symbol(im->here->module, value);
  PendingGlobal *pending = pending_for(im, side, symbol);
  if (pending) return pending->global;
  const Type *type = import_value_type(im, LLVMTypeOf(value));
  Symbol *other = im->roots_alias && value == im->here->root
                      ? module_symbol(module_of(im, !side), im->sides[!side].root)
                      : namesake(im, side, symbol);
  if (other && (pending_for(im, !side, other) ||
                (im->roots_alias && (other->value == im->sides[!side].root) != (value == im->here->root))))
    other = NULL;
  if (!other && symbol_is_private_constant(symbol)) pending = match_by_content(im, symbol, type);
  return (pending ? pending : add_global(im, side, symbol, other, type))->global;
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
}
