/* Whether a variable starts with the same bytes and pointers. Functions are checked for any contents of a variable that
 * is not constant, so no check of theirs sees how it starts. */
#include <string.h>

#include "ir/llvm/compare/comparison.h"
#include "ir/llvm/import/importer.h"
#include "ir/llvm/metadata.h"
#include "support/util.h"

typedef enum { MATCH_YES, MATCH_UNSURE, MATCH_NO } InitializerMatch;

typedef struct {
  const Global *global; /* NULL if the operand is of another form */
  uint64_t offset;
  /* Of the getelementptrs that lead there: */
  uint32_t depth;
  Flags flags;
  bool may_go_back;       /* some step is negative, or so large that the sum may wrap */
  const int64_t *inrange; /* or NULL */
} ConstantAddress;

static ConstantAddress address_of(const Operand *value) {
  ConstantAddress address = {0};
  for (; value->kind == OPERAND_EXPR && value->expr->opcode == INST_GETELEMENTPTR; value = value->expr->operands[0]) {
    address.depth++;
    address.flags |= value->expr->flags;
    if (value->expr->flags & FLAG_INRANGE) address.inrange = value->expr->inrange;
    for (uint32_t i = 1; i < value->expr->operand_count; i++) {
      const Operand *index = value->expr->operands[i];
      if (index->kind != OPERAND_BITS || index->type->bits > 64) return (ConstantAddress){0};
      uint64_t sign = (uint64_t)1 << (index->type->bits - 1);
      GepStep step = value->expr->steps[i - 1];
      uint64_t count = step.is_field ? 1 : (index->words[0] ^ sign) - sign;
      address.offset += step.bytes * count;
      address.may_go_back |= count > INT32_MAX || step.bytes > INT32_MAX;
      address.may_go_back |= address.offset > low_mask(value->type->index_bits - 1);
    }
  }
  if (value->kind != OPERAND_GLOBAL) return (ConstantAddress){0};
  address.global = value->global;
  address.offset &= low_mask(value->type->index_bits);
  return address;
}

/* LangRef, 'getelementptr': a flag makes the address poison outside its object, and inrange limits its use. Whether
 * `after` has no such limit that `before` lacks. That is the same address, or zero. */
static bool is_as_usable(ConstantAddress before, ConstantAddress after) {
  bool comparable = before.depth == 1 && after.depth == 1 && !(after.flags & ~before.flags);
  if (after.inrange && !(comparable && memcmp(before.inrange, after.inrange, 2 * sizeof *after.inrange) == 0))
    return false;
  if (!(after.flags & (FLAG_INBOUNDS | FLAG_NUSW | FLAG_NUW))) return true;
  const GlobalSide *object = &after.global->sides[SIDE_TARGET];
  return !after.may_go_back && (comparable || after.offset <= (object->may_be_null ? 0 : object->size));
}

static bool starts_with_other_bytes(const GlobalSide *before, const GlobalSide *after) {
  const Initializer *a = before->initializer, *b = after->initializer;
  if (!a || !b) return false;
  uint64_t plain = min_u64(before->size, after->size);
  if (a->patch_count) plain = min_u64(plain, a->patches[0].offset);
  if (b->patch_count) plain = min_u64(plain, b->patches[0].offset);
  for (uint64_t i = 0; i < plain && (a->bytes || b->bytes); i++)
    if ((a->bytes ? a->bytes[i] : 0) != (b->bytes ? b->bytes[i] : 0)) return true;
  return false;
}

/* Whether a pointer to one may stand for a pointer to the other, by a renaming or a merger that was not recognised. */
static bool may_stand_for(const Global *source, const Global *target) {
  const GlobalSide *before = &source->sides[SIDE_SOURCE], *after = &target->sides[SIDE_TARGET];
  if (!before->function != !after->function || starts_with_other_bytes(before, after)) return false;
  bool renamed = before->internal && !source->sides[SIDE_TARGET].present && !target->sides[SIDE_SOURCE].present;
  bool mergeable = before->function
                       ? before->unnamed_addr
                       : before->initializer && after->initializer && (before->unnamed_addr || after->unnamed_addr);
  return renamed || mergeable;
}

typedef struct {
  const ModuleComparison *comparison;
  Objection replacements; /* the worst to the functions that stand in for others */
} ImageMatch;

/* mergefunc points a table's entry at the twin of a function whose address is not significant, and drops that.
 * The twin must be the only definition, since the linker may take a less optimised copy of any other. */
static bool replaces_function(ImageMatch *m, const Global *source, const Global *target) {
  const ModuleComparison *c = m->comparison;
  if (!source->sides[SIDE_SOURCE].unnamed_addr || source->sides[SIDE_TARGET].present) return false;
  Symbol *before = module_symbol_named(c->source, source->name), *after = module_symbol_named(c->target, target->name);
  if (!before || !after || symbol_definition(before) < DEFINITION_EQUIVALENT ||
      symbol_definition(after) != DEFINITION_EXACT || !before->handle.function || !after->handle.function ||
      module_symbol_named(c->target, source->name))
    return false;
  m->replacements = objection_worst(m->replacements, symbols_compare_replacement(c, before, after));
  return true;
}

static InitializerMatch match_values(ImageMatch *m, const Operand *source, const Operand *target) {
  if (!target || target->kind == OPERAND_UNDEF || target->kind == OPERAND_POISON) return MATCH_NO;
  if (source->kind == OPERAND_BITS && target->kind == OPERAND_BITS && source->type == target->type)
    return memcmp(source->words, target->words, (source->type->bits + 63) / 64 * 8) == 0 ? MATCH_YES : MATCH_NO;
  ConstantAddress a = address_of(source), b = address_of(target);
  if (!a.global || !b.global) return MATCH_UNSURE;
  if (a.global == b.global && a.offset != b.offset) return MATCH_NO;
  if (!is_as_usable(a, b)) return MATCH_UNSURE;
  if (a.global == b.global) return MATCH_YES;
  if (!a.offset && !b.offset && replaces_function(m, a.global, b.global)) return MATCH_YES;
  return may_stand_for(a.global, b.global) ? MATCH_UNSURE : MATCH_NO;
}

/* The patch that covers `offset`, for offsets that only grow. */
static const Patch *patch_at(const Initializer *image, uint32_t *cursor, uint64_t offset) {
  while (*cursor < image->patch_count && image->patches[*cursor].offset + image->patches[*cursor].size <= offset)
    ++*cursor;
  return *cursor < image->patch_count && image->patches[*cursor].offset <= offset ? &image->patches[*cursor] : NULL;
}

/* The source's byte is undef, poison or padding. `after` is NULL for a plain byte. */
static InitializerMatch match_open_byte(const ImageMatch *m, const Patch *before, const Patch *after) {
  const Operand *value = after ? after->value : NULL;
  bool was_undef = before->value && before->value->kind == OPERAND_UNDEF;
  if (was_undef && value && value->kind == OPERAND_POISON) return MATCH_NO;
  if (was_undef && value && value->kind == OPERAND_EXPR) {
    ConstantAddress address = address_of(value);
    if (!address.global || !is_as_usable((ConstantAddress){0}, address)) return MATCH_UNSURE;
  }
  /* The target's code may rely on the byte, and the linker may take a copy in which it is still open. */
  bool is_settled = !after || (value && value->kind != OPERAND_UNDEF && value->kind != OPERAND_POISON);
  return is_settled && symbol_definition(m->comparison->after) == DEFINITION_EQUIVALENT ? MATCH_UNSURE : MATCH_YES;
}

static InitializerMatch match_byte(ImageMatch *m, uint64_t offset, const Patch *a, uint8_t x, const Patch *b,
                                   uint8_t y) {
  if (!a && !b) return x == y ? MATCH_YES : MATCH_NO;
  if (a && (!a->value || a->value->kind == OPERAND_POISON || a->value->kind == OPERAND_UNDEF))
    return match_open_byte(m, a, b);
  if (a && b && (a->offset != b->offset || a->size != b->size)) return MATCH_UNSURE;
  if (a && b) return offset == a->offset ? match_values(m, a->value, b->value) : MATCH_YES;
  const Operand *value = (a ? a : b)->value; /* against plain bytes: an expression may have been folded */
  return !value || (value->kind == OPERAND_EXPR && !address_of(value).global) ? MATCH_UNSURE : MATCH_NO;
}

static InitializerMatch match_images(ImageMatch *m, const GlobalSide *source, const GlobalSide *target) {
  if (source->size != target->size) return MATCH_NO;
  if (source->size > LIMIT_CONSTANT_BYTES) return MATCH_UNSURE;
  const Initializer *a = source->initializer, *b = target->initializer;
  InitializerMatch worst = MATCH_YES;
  uint32_t i = 0, k = 0;
  for (uint64_t offset = 0; offset < source->size && worst != MATCH_NO; offset++)
    worst = max_u32(worst, match_byte(m, offset, patch_at(a, &i, offset), a->bytes ? a->bytes[offset] : 0,
                                      patch_at(b, &k, offset), b->bytes ? b->bytes[offset] : 0));
  return worst;
}

bool initializers_correspond(IrModule *source, Symbol *before, IrModule *target, Symbol *after) {
  return strcmp(LLVMGetDataLayoutStr(source->llvm), LLVMGetDataLayoutStr(target->llvm)) == 0 &&
         records_correspond(source, record_body(source, before), target, record_body(target, after));
}

/* A blockaddress is recorded by the block's position, which says nothing once the function has changed. */
static bool holds_label_of_changed_function(const ModuleComparison *c) {
  const Record *before = record_body(c->source, c->before), *after = record_body(c->target, c->after);
  for (uint32_t i = 0; before->has_labels && i < before->reference_count; i++) {
    const Symbol *a = before->references[i], *b = after->references[i];
    if (a->handle.function && !(b->handle.function && ir_same_code(a->handle, b->handle))) return true;
  }
  return false;
}

/* Whether only instructions refer to the value, directly or through a constant getelementptr. */
static bool is_only_named_by_code(LLVMValueRef value) {
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAInstruction(user)) continue;
    if (!LLVMIsAConstantExpr(user)) return false;
    for (LLVMUseRef next = LLVMGetFirstUse(user); next; next = LLVMGetNextUse(next))
      if (!LLVMIsAInstruction(LLVMGetUser(next))) return false;
  }
  return true;
}

static InitializerMatch match_initializers(ImageMatch *m) {
  const ModuleComparison *c = m->comparison;
  Symbol *a = c->before, *b = c->after;
  /* A function that names an internal constant is checked with its contents. */
  bool only_read_here = symbol_is_private_constant(a) && LLVMIsGlobalConstant(b->value) &&
                        record_body(c->source, a)->has_labels && is_only_named_by_code(a->value) &&
                        is_only_named_by_code(b->value);
  if (only_read_here) return MATCH_YES;
  if (initializers_correspond(c->source, a, c->target, b))
    return holds_label_of_changed_function(c) ? MATCH_UNSURE : MATCH_YES;
  Arena arena = {0};
  GlobalSide sides[SIDE_COUNT] = {0};
  bool imported = import_variables(&arena, (IrHandle){c->source, a->value, a->name},
                                   (IrHandle){c->target, b->value, b->name}, sides);
  InitializerMatch match = imported ? match_images(m, &sides[SIDE_SOURCE], &sides[SIDE_TARGET]) : MATCH_UNSURE;
  arena_free(&arena);
  return match;
}

/* What is externally initialised may be overwritten first, passes rewrite the llvm.* arrays, and globaldce clears the
 * entries of a vtable that no virtual call within its !vcall_visibility can load. */
static bool may_go_unread(const ModuleComparison *c) {
  return LLVMIsExternallyInitialized(c->before->value) || symbol_is_reserved(c->before) ||
         metadata_of_global(c->source, c->before->value, "vcall_visibility");
}

Objection initializers_compare(const ModuleComparison *c) {
  bool constructors_may_write = c->constructors_differ && !symbol_is_fixed(c->before);
  if (constructors_may_write && structors_initialize(c->source, c->before, c->target, c->after)) return (Objection){0};
  ImageMatch images = {.comparison = c};
  InitializerMatch match = match_initializers(&images);
  if (match == MATCH_YES) return images.replacements;
  bool certain = match == MATCH_NO && comparison_is_published(c) && !may_go_unread(c);
  if (symbol_is_internal(c->before)) return (Objection){"initialiser of an internal global changed", certain};
  return (Objection){certain ? "initialiser of an exported global changed"
                             : "initialiser of an exported global changed, perhaps harmlessly",
                     certain};
}
