#include "ir/llvm/metadata.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "ir/llvm/properties.h"
#include "support/util.h"

static MetadataRole role_of(const char *name) {
  static const struct {
    const char *name;
    MetadataRole role;
  } kinds[] = {
#define METADATA(name, role) {name, ROLE_##role},
#include "ir/llvm/metadata.def"
#undef METADATA
  };
  for (size_t i = 0; i < COUNT_OF(kinds); i++)
    if (strcmp(name, kinds[i].name) == 0) return kinds[i].role;
  return property_is_meaningless(PROPERTY_METADATA, name) ? ROLE_HINT : ROLE_UNKNOWN;
}

const Attachment *metadata_attachments(Arena *arena, IrModule *module, LLVMValueRef inst, uint32_t *count) {
  *count = 0;
  if (!LLVMHasMetadata(inst)) return NULL;
  size_t total;
  LLVMValueMetadataEntry *entries = LLVMInstructionGetAllMetadataOtherThanDebugLoc(inst, &total);
  Attachment *result = ARENA_ARRAY(arena, Attachment, total);
  for (unsigned i = 0; i < total; i++) {
    const char *name = module_metadata_name(module, LLVMValueMetadataEntriesGetKind(entries, i));
    MetadataRole role = role_of(name);
    if (role == ROLE_HINT) continue;
    LLVMMetadataRef node = LLVMValueMetadataEntriesGetMetadata(entries, i);
    result[(*count)++] = (Attachment){name, role, LLVMMetadataAsValue(module->context, node)};
  }
  LLVMDisposeValueMetadataEntries(entries);
  return result;
}

LLVMValueRef *metadata_operands(Arena *arena, LLVMValueRef node, uint32_t *count) {
  *count = node && LLVMIsAMDNode(node) ? LLVMGetMDNodeNumOperands(node) : 0;
  LLVMValueRef *operands = ARENA_ARRAY(arena, LLVMValueRef, *count + 1);
  if (*count) LLVMGetMDNodeOperands(node, operands);
  return operands;
}

const char *metadata_string(Arena *arena, LLVMValueRef value) {
  if (!value || !LLVMIsAMDString(value)) return NULL;
  unsigned length;
  const char *text = LLVMGetMDString(value, &length);
  return arena_strndup(arena, text, length);
}

bool metadata_is_tuple(LLVMValueRef value) {
  return value && LLVMIsAMDNode(value) && LLVMGetMetadataKind(LLVMValueAsMetadata(value)) == LLVMMDTupleMetadataKind;
}

bool metadata_loop_has(Arena *arena, LLVMValueRef loop, const char *property) {
  uint32_t count, inner_count;
  LLVMValueRef *items = metadata_operands(arena, loop, &count);
  for (uint32_t i = 1; i < count; i++) {
    const char *name = metadata_string(arena, metadata_operands(arena, items[i], &inner_count)[0]);
    if (name && strcmp(name, property) == 0) return true;
  }
  return false;
}

/* The loop's own node and its source locations are no properties. */
const char *metadata_loop_unmodelled(Arena *arena, LLVMValueRef loop) {
  uint32_t count, inner_count;
  LLVMValueRef *items = metadata_operands(arena, loop, &count);
  const char *found = NULL;
  for (uint32_t i = 1; i < count; i++) {
    const char *name = metadata_string(arena, metadata_operands(arena, items[i], &inner_count)[0]);
    if (!name || !metadata_is_tuple(items[i]) || strcmp(name, "llvm.loop.mustprogress") == 0 ||
        property_is_meaningless(PROPERTY_LOOP, name))
      continue;
    if (!found || strcmp(name, "llvm.loop.parallel_accesses") != 0) found = name;
  }
  return found;
}

LLVMValueRef metadata_of_global(IrModule *module, LLVMValueRef global, const char *name) {
  if (!LLVMIsAGlobalObject(global)) return NULL;
  size_t count;
  LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
  LLVMValueRef found = NULL;
  for (unsigned i = 0; i < count; i++)
    if (strcmp(module_metadata_name(module, LLVMValueMetadataEntriesGetKind(entries, i)), name) == 0)
      found = LLVMMetadataAsValue(module->context, LLVMValueMetadataEntriesGetMetadata(entries, i));
  LLVMDisposeValueMetadataEntries(entries);
  return found;
}
