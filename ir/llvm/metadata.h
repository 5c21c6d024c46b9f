/* Reading metadata. Nodes are handled as values, as the C API has it; a null operand is NULL. */
#pragma once

#include "ir/llvm/loaded.h"

typedef enum {
  ROLE_UNKNOWN,
  ROLE_HINT,
  ROLE_PROMISE,
  ROLE_RANGE,
  ROLE_NONNULL,
  ROLE_NOUNDEF,
  ROLE_ALIGN,
  ROLE_DEREFERENCEABLE,
  ROLE_DEREFERENCEABLE_OR_NULL,
  ROLE_INVARIANT_LOAD,
  ROLE_INVARIANT_GROUP,
  ROLE_FPMATH,
  ROLE_CALLEES,
  ROLE_TBAA,
  ROLE_TBAA_STRUCT,
  ROLE_SCOPES,
  ROLE_NOALIAS,
  ROLE_LOOP,
  ROLE_ACCESS_GROUP,
} MetadataRole;

typedef struct {
  const char *name;
  MetadataRole role;
  LLVMValueRef node;
} Attachment;

/* What is attached to an instruction, without the hints. */
const Attachment *metadata_attachments(Arena *arena, IrModule *module, LLVMValueRef inst, uint32_t *count);
LLVMValueRef *metadata_operands(Arena *arena, LLVMValueRef node, uint32_t *count);
const char *metadata_string(Arena *arena, LLVMValueRef value); /* NULL if it is something else */
bool metadata_is_tuple(LLVMValueRef value);
bool metadata_loop_has(Arena *arena, LLVMValueRef loop, const char *property);
/* A property of the loop that is neither modelled nor meaningless, or NULL. It is llvm.loop.parallel_accesses only if
 * there is no other. */
const char *metadata_loop_unmodelled(Arena *arena, LLVMValueRef loop);
LLVMValueRef metadata_of_global(IrModule *module, LLVMValueRef global, const char *name); /* or NULL */
