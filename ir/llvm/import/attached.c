/* The metadata that is attached to an instruction. */
#include <string.h>

#include "ir/llvm/import/importer.h"
#include "ir/llvm/metadata.h"

uint64_t import_number(Importer *im, LLVMValueRef value) {
  if (!value || !LLVMIsAConstantInt(value) || LLVMGetIntTypeWidth(LLVMTypeOf(value)) > 64)
    import_fail(im, "malformed metadata");
  return LLVMConstIntGetZExtValue(value);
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
  case ROLE_ALIGN: result->align = import_number(im, items[0]); break;
  case ROLE_DEREFERENCEABLE: result->dereferenceable = import_number(im, items[0]); break;
  case ROLE_DEREFERENCEABLE_OR_NULL: result->dereferenceable_or_null = import_number(im, items[0]); break;
  case ROLE_INVARIANT_LOAD: inst->flags |= FLAG_INVARIANT_LOAD; break;
  case ROLE_INVARIANT_GROUP: inst->flags |= FLAG_INVARIANT_GROUP; break;
  case ROLE_FPMATH:
    inst->flags |= FLAG_FPMATH;
    inst->ulps = (uint32_t)import_bits(im, items[0], 32)[0];
    break;
  case ROLE_TBAA: inst->tbaa = import_tbaa_tag(im, a.node); break;
  case ROLE_TBAA_STRUCT: import_tbaa_struct(im, items, count, inst); break;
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
