/* What other modules rely on, apart from the behaviour of functions. */
#include <string.h>

#include "ir/llvm/compare/record.h"
#include "ir/llvm/import/importer.h"
#include "ir/llvm/whole.h"
#include "support/util.h"

typedef enum { MATCH_YES, MATCH_UNSURE, MATCH_NO } Match;

typedef struct {
  const Global *global; /* NULL if the operand is of another form */
  uint64_t offset;
} Address;

static Address address_of(const Operand *value) {
  uint64_t offset = 0;
  for (; value->kind == OPERAND_EXPR && value->expr->opcode == INST_GETELEMENTPTR; value = value->expr->operands[0]) {
    for (uint32_t i = 1; i < value->expr->operand_count; i++) {
      const Operand *index = value->expr->operands[i];
      if (index->kind != OPERAND_BITS || index->type->bits > 64) return (Address){0};
      uint64_t sign = (uint64_t)1 << (index->type->bits - 1);
      GepStep step = value->expr->steps[i - 1];
      offset += step.is_field ? step.bytes : step.bytes * ((index->words[0] ^ sign) - sign);
    }
  }
  return value->kind == OPERAND_GLOBAL ? (Address){value->global, offset & low_mask(value->type->index_bits)}
                                       : (Address){0};
}

static bool may_be_merged(const Global *global) {
  const GlobalSide *side = &global->sides[SIDE_SOURCE];
  return side->function && (side->unnamed_addr || side->internal);
}

static Match match_values(const Operand *source, const Operand *target) {
  if (!target || target->kind == OPERAND_UNDEF || target->kind == OPERAND_POISON) return MATCH_NO;
  if (source->kind == OPERAND_BITS && target->kind == OPERAND_BITS && source->type == target->type)
    return memcmp(source->words, target->words, (source->type->bits + 63) / 64 * 8) == 0 ? MATCH_YES : MATCH_NO;
  Address a = address_of(source), b = address_of(target);
  if (!a.global || !b.global) return MATCH_UNSURE;
  if (a.global == b.global) return a.offset == b.offset ? MATCH_YES : MATCH_NO;
  return may_be_merged(a.global) ? MATCH_UNSURE : MATCH_NO;
}

/* The patch that covers `offset`, for offsets that only grow. */
static const Patch *patch_at(const Initializer *image, uint32_t *cursor, uint64_t offset) {
  while (*cursor < image->patch_count && image->patches[*cursor].offset + image->patches[*cursor].size <= offset)
    ++*cursor;
  return *cursor < image->patch_count && image->patches[*cursor].offset <= offset ? &image->patches[*cursor] : NULL;
}

static Match match_byte(const Patch *a, uint8_t x, const Patch *b, uint8_t y) {
  if (!a && !b) return x == y ? MATCH_YES : MATCH_NO;
  if (a && (!a->value || a->value->kind == OPERAND_POISON)) return MATCH_YES;
  if (a && a->value->kind == OPERAND_UNDEF)
    return b && b->value && b->value->kind == OPERAND_POISON ? MATCH_NO : MATCH_YES;
  if (a && b) return a->offset == b->offset && a->size == b->size ? match_values(a->value, b->value) : MATCH_UNSURE;
  const Operand *value = (a ? a : b)->value; /* against plain bytes: an expression may have been folded */
  return !value || (value->kind == OPERAND_EXPR && !address_of(value).global) ? MATCH_UNSURE : MATCH_NO;
}

static Match match_images(const GlobalSide *source, const GlobalSide *target) {
  if (source->size != target->size) return MATCH_NO;
  if (source->size > LIMIT_CONSTANT_BYTES) return MATCH_UNSURE;
  const Initializer *a = source->initializer, *b = target->initializer;
  Match worst = MATCH_YES;
  uint32_t i = 0, k = 0;
  for (uint64_t offset = 0; offset < source->size && worst != MATCH_NO; offset++)
    worst = max_u32(worst, match_byte(patch_at(a, &i, offset), a->bytes ? a->bytes[offset] : 0, patch_at(b, &k, offset),
                                      b->bytes ? b->bytes[offset] : 0));
  return worst;
}

static Match match_initializers(IrModule *source, Symbol *a, IrModule *target, Symbol *b) {
  if (record_equal(record_content(source, a), record_content(target, b))) return MATCH_YES;
  Arena arena = {0};
  const Global *global =
      import_variable(&arena, (IrHandle){source, a->value, a->name}, (IrHandle){target, b->value, b->name});
  Match match = global ? match_images(&global->sides[SIDE_SOURCE], &global->sides[SIDE_TARGET]) : MATCH_UNSURE;
  arena_free(&arena);
  return match;
}

/* A constructor that was run at compile time leaves its stores in initialisers. */
static bool ran_constructors(IrModule *source, IrModule *target) {
  Symbol *a = module_symbol_named(source, "llvm.global_ctors"), *b = module_symbol_named(target, "llvm.global_ctors");
  return a && (!b || !record_equal(record_body(source, a), record_body(target, b)));
}

static bool may_be_dropped(const Symbol *symbol) {
  LLVMLinkage linkage = LLVMGetLinkage(symbol->value);
  return linkage == LLVMLinkOnceAnyLinkage || linkage == LLVMLinkOnceODRLinkage ||
         linkage == LLVMAvailableExternallyLinkage;
}

bool ir_is_required(IrHandle function) {
  const Symbol *symbol = module_symbol(function.module, function.function);
  return !symbol_is_internal(symbol) && !may_be_dropped(symbol);
}

/* Functions are checked for any contents of a variable that is written, so no check of theirs sees how it starts. */
static bool starts_otherwise(IrModule *source, Symbol *a, IrModule *target, Symbol *b) {
  if (!b || !symbol_has_initializer(a) || !symbol_has_initializer(b) || symbol_is_fixed(a) ||
      !LLVMGetFirstUse(b->value))
    return false;
  /* One that shrinks to a flag has changed together with its users, whose verdicts say so. */
  LLVMTypeRef before = LLVMGlobalGetValueType(a->value), after = LLVMGlobalGetValueType(b->value);
  if (LLVMGetTypeKind(before) == LLVMIntegerTypeKind && LLVMGetTypeKind(after) == LLVMIntegerTypeKind &&
      LLVMGetIntTypeWidth(before) > 1 && LLVMGetIntTypeWidth(after) == 1)
    return false;
  return match_initializers(source, a, target, b) != MATCH_YES;
}

static bool is_declared_otherwise(IrModule *source, Symbol *a, IrModule *target, Symbol *b) {
  LLVMValueRef x = a->value, y = b->value;
  if (symbol_definition(b) < symbol_definition(a)) return true;
  if (LLVMIsAGlobalAlias(x) && LLVMIsAGlobalAlias(y))
    return !record_equal(record_interface(source, a), record_interface(target, b));
  if (!LLVMIsAGlobalVariable(x) || !LLVMIsAGlobalVariable(y))
    return !LLVMIsAGlobalVariable(x) != !LLVMIsAGlobalVariable(y);
  return !LLVMIsGlobalConstant(x) != !LLVMIsGlobalConstant(y) || !LLVMIsThreadLocal(x) != !LLVMIsThreadLocal(y) ||
         native_global_alignment(y) < native_global_alignment(x);
}

SymbolFaults ir_symbol_faults(Arena *arena, IrModule *source, IrModule *target) {
  SymbolFaults faults = {0};
  for (Symbol *a = source->symbols; a < source->symbols + source->symbol_count; a++) {
    if (LLVMIsDeclaration(a->value) || strncmp(a->name, "llvm.", strlen("llvm.")) == 0) continue;
    Symbol *b = module_symbol_named(target, a->name);
    uint32_t earlier = faults.count;
    if (symbol_is_internal(a)) {
      if (starts_otherwise(source, a, target, b))
        VEC_PUSH(arena, &faults, (SymbolFault){a->name, "initialiser of an internal global changed", false});
      continue;
    }
    if (!b || LLVMIsDeclaration(b->value)) {
      if (!may_be_dropped(a)) VEC_PUSH(arena, &faults, (SymbolFault){a->name, "external definition was removed", true});
    } else if (symbol_is_internal(b)) {
      if (!may_be_dropped(a))
        VEC_PUSH(arena, &faults, (SymbolFault){a->name, "external definition became internal", true});
    } else if (LLVMIsAGlobalVariable(a->value) && LLVMIsAGlobalVariable(b->value)) {
      Match match = match_initializers(source, a, target, b);
      bool certain = match == MATCH_NO && !ran_constructors(source, target);
      const char *reason = certain ? "initialiser of an exported global changed"
                                   : "initialiser of an exported global changed, perhaps harmlessly";
      if (match != MATCH_YES) VEC_PUSH(arena, &faults, (SymbolFault){a->name, reason, certain});
    }
    if (b && faults.count == earlier && !may_be_dropped(a) && is_declared_otherwise(source, a, target, b))
      VEC_PUSH(arena, &faults, (SymbolFault){a->name, "an exported symbol is declared differently", false});
  }
  return faults;
}
