/* The metadata that is attached to an instruction. */
#include <string.h>

#include "ir/llvm/import/importer.h"
#include "ir/llvm/metadata.h"
#include "support/hash.h"

static uint64_t number(Importer *im, LLVMValueRef value) {
  if (!value || !LLVMIsAConstantInt(value) || LLVMGetIntTypeWidth(LLVMTypeOf(value)) > 64)
    import_fail(im, "malformed metadata");
  return LLVMConstIntGetZExtValue(value);
}

static bool same_tbaa_type(const TbaaType *a, const TbaaType *b) {
  if (a->count != b->count || strcmp(a->name, b->name) != 0) return false;
  for (uint32_t i = 0; i < a->count; i++)
    if (a->fields[i] != b->fields[i] || a->offsets[i] != b->offsets[i]) return false;
  return true;
}

/* !{name, type, offset, type, offset, ...}; a scalar may leave its offset out. */
static const TbaaType *tbaa_type(Importer *im, LLVMValueRef node) {
  const TbaaType *known = map_get_pointer(&im->here->tbaa, (uintptr_t)node);
  if (known) return known;
  uint32_t count;
  LLVMValueRef *items = metadata_operands(im->arena, node, &count);
  const TbaaType **fields = ARENA_ARRAY(im->arena, const TbaaType *, count / 2);
  uint64_t *offsets = ARENA_ARRAY(im->arena, uint64_t, count / 2);
  TbaaType type = {metadata_string(im->arena, items[0]), count / 2, fields, offsets};
  if (!type.name && (count || !metadata_is_tuple(node))) import_fail(im, "metadata !tbaa in another format");
  if (!type.name) type.name = "";
  uint64_t hash = hash_text(type.name);
  import_descend(im);
  for (size_t i = 0; i < type.count; i++) {
    fields[i] = tbaa_type(im, items[2 * i + 1]);
    offsets[i] = 2 * i + 2 < count ? number(im, items[2 * i + 2]) : 0;
    hash = hash_add(hash_add(hash, (uintptr_t)fields[i]), offsets[i]);
  }
  im->depth--;
  while ((known = map_get_pointer(&im->tbaa, hash)) && !same_tbaa_type(known, &type))
    hash++;
  if (!known) known = arena_copy(im->arena, &type, sizeof type);
  map_put_pointer(im->arena, &im->tbaa, hash, known);
  map_put_pointer(im->arena, &im->here->tbaa, (uintptr_t)node, known);
  return known;
}

static const TbaaTag *tbaa_tag(Importer *im, LLVMValueRef node) {
  uint32_t count;
  LLVMValueRef *items = metadata_operands(im->arena, node, &count);
  if (count < 3) import_fail(im, "metadata !tbaa in another format");
  TbaaTag tag = {tbaa_type(im, items[0]), tbaa_type(im, items[1]), number(im, items[2]),
                 count > 3 && (number(im, items[3]) & 1)};
  uint64_t hash = hash_add(hash_add(hash_add((uintptr_t)tag.base, (uintptr_t)tag.access), tag.offset), tag.constant);
  for (const TbaaTag *known; (known = map_get_pointer(&im->tbaa_tags, hash)); hash++)
    if (known->base == tag.base && known->access == tag.access && known->offset == tag.offset &&
        known->constant == tag.constant)
      return known;
  const TbaaTag *copy = arena_copy(im->arena, &tag, sizeof tag);
  map_put_pointer(im->arena, &im->tbaa_tags, hash, copy);
  return copy;
}

/* !{offset, size, tag, offset, size, tag, ...} */
static void tbaa_struct(Importer *im, LLVMValueRef *items, uint32_t count, Inst *inst) {
  if (count % 3) import_fail(im, "malformed metadata");
  TbaaField *fields = ARENA_ARRAY(im->arena, TbaaField, count / 3);
  for (size_t i = 0; i < count / 3; i++) {
    LLVMValueRef tag = items[3 * i + 2];
    fields[i] = (TbaaField){number(im, items[3 * i]), number(im, items[3 * i + 1]), tag ? tbaa_tag(im, tag) : NULL};
    if (fields[i].offset > INT32_MAX || fields[i].size > INT32_MAX) import_fail(im, "metadata !tbaa.struct that large");
    if (tag && fields[i].tag->constant) import_forget(im, "a constant tag in !tbaa.struct");
  }
  inst->tbaa_fields = fields;
  inst->tbaa_field_count = count / 3;
}

static uint32_t scope_number(Importer *im, LLVMValueRef node) {
  Map *numbers = &im->here->scopes;
  if (!map_get(numbers, (uintptr_t)node)) map_put(im->arena, numbers, (uintptr_t)node, numbers->count + 1);
  return (uint32_t)map_get(numbers, (uintptr_t)node);
}

ScopeList import_scopes(Importer *im, LLVMValueRef list) {
  uint32_t count, part_count;
  LLVMValueRef *items = metadata_operands(im->arena, list, &count);
  Scope *scopes = ARENA_ARRAY(im->arena, Scope, count);
  for (uint32_t i = 0; i < count; i++) {
    LLVMValueRef *parts = metadata_operands(im->arena, items[i], &part_count);
    if (part_count < 2) import_fail(im, "malformed metadata");
    scopes[i].id = scope_number(im, items[i]);
    scopes[i].domain = scope_number(im, parts[1]);
  }
  return (ScopeList){scopes, count};
}

static RangeList ranges(Importer *im, LLVMValueRef *items, uint32_t count, uint32_t bits) {
  Range *result = ARENA_ARRAY(im->arena, Range, count / 2);
  for (size_t i = 0; i < count / 2; i++)
    result[i] = (Range){import_bits(im, items[2 * i], bits), import_bits(im, items[2 * i + 1], bits)};
  return (RangeList){result, count / 2};
}

static void callees(Importer *im, LLVMValueRef *items, uint32_t count, Call *call) {
  const Global **globals = ARENA_ARRAY(im->arena, const Global *, count);
  for (uint32_t i = 0; i < count; i++) {
    if (!items[i] || !LLVMIsAFunction(items[i])) import_fail(im, "malformed metadata");
    globals[i] = import_global(im, items[i]);
  }
  call->callees = globals;
  call->callee_count = count;
}

static void loop_properties(Importer *im, LLVMValueRef loop, Inst *inst) {
  if (metadata_loop_has(im->arena, loop, "llvm.loop.mustprogress")) inst->flags |= FLAG_LOOP_PROGRESS;
  const char *other = metadata_loop_unmodelled(im->arena, loop);
  if (!other) return;
  if (strcmp(other, "llvm.loop.parallel_accesses") != 0) import_fail(im, "metadata %s", other);
  import_forget(im, "metadata llvm.loop.parallel_accesses");
}

static void attach(Importer *im, Attachment a, Inst *inst, ValueAttrs *result, Call *call) {
  uint32_t count;
  LLVMValueRef *items = metadata_operands(im->arena, a.node, &count);
  bool promises_bytes = a.role == ROLE_DEREFERENCEABLE || a.role == ROLE_DEREFERENCEABLE_OR_NULL;
  /* Only a load's result is held to such a promise. */
  if (promises_bytes && inst->opcode == INST_INTTOPTR) a.role = ROLE_PROMISE;
  switch (a.role) {
  case ROLE_RANGE: result->range_metadata = ranges(im, items, count, type_scalar(inst->type)->bits); break;
  case ROLE_NONNULL: result->flags |= ATTR_NONNULL; break;
  case ROLE_NOUNDEF: result->flags |= ATTR_NOUNDEF; break;
  case ROLE_ALIGN: result->align = number(im, items[0]); break;
  case ROLE_DEREFERENCEABLE: result->dereferenceable = number(im, items[0]); break;
  case ROLE_DEREFERENCEABLE_OR_NULL: result->dereferenceable_or_null = number(im, items[0]); break;
  case ROLE_INVARIANT_LOAD: inst->flags |= FLAG_INVARIANT_LOAD; break;
  case ROLE_INVARIANT_GROUP: inst->flags |= FLAG_INVARIANT_GROUP; break;
  case ROLE_FPMATH:
    inst->flags |= FLAG_FPMATH;
    inst->ulps = (uint32_t)import_bits(im, items[0], 32)[0];
    break;
  case ROLE_TBAA: inst->tbaa = tbaa_tag(im, a.node); break;
  case ROLE_TBAA_STRUCT: tbaa_struct(im, items, count, inst); break;
  case ROLE_SCOPES: inst->scopes = import_scopes(im, a.node); break;
  case ROLE_NOALIAS: inst->noalias = import_scopes(im, a.node); break;
  case ROLE_CALLEES:
    if (call) callees(im, items, count, call);
    break;
  case ROLE_LOOP: loop_properties(im, a.node, inst); break;
  case ROLE_ACCESS_GROUP: break;
  case ROLE_PROMISE: import_forget(im, arena_printf(im->arena, "metadata !%s", a.name)); break;
  default: import_fail(im, "metadata !%s", a.name);
  }
}

void import_attachments(Importer *im, LLVMValueRef value, Inst *inst, ValueAttrs *result, Call *call) {
  uint32_t count;
  const Attachment *list = metadata_attachments(im->arena, im->here->module, value, &count);
  for (uint32_t i = 0; i < count; i++)
    attach(im, list[i], inst, result, call);
}
