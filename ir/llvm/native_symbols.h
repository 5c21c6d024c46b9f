/* What LLVM's C API lacks about symbols. Texts that are not const come from malloc. */
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The texts belong to LLVM, and do not end in a zero byte. */
typedef struct {
  const char *partition, *section, *comdat;
  size_t partition_length, section_length, comdat_length;
  unsigned comdat_selection; /* from 1; 0 without a comdat */
  unsigned code_model;       /* likewise */
  unsigned tls_model;        /* likewise */
  uint64_t alignment;        /* as it is written; 0 if it is not */
  bool dso_local;
  bool no_sanitize_address, no_sanitize_hwaddress, sanitize_memtag, sanitize_address_dyninit;
} NativeFields;
NativeFields native_symbol_fields(LLVMValueRef global);

/* A function or a variable as LLVM prints it, without its type, its contents and each field that
 * compare/property_list.c knows. With LLVM 22 that leaves nothing, so the text differs only in what a later LLVM has
 * added. */
char *native_unknown_fields(LLVMValueRef global);

bool native_comdat_has_members(LLVMModuleRef module, const char *name, size_t length);

/* With its padding. For a scalable type, the size at a vscale of 1. */
uint64_t native_type_size(LLVMModuleRef module, LLVMTypeRef type);

/* Gives their number. `attributes` may be NULL. */
unsigned native_variable_attributes(LLVMValueRef variable, LLVMAttributeRef *attributes);

/* The global that a constant points into, through casts, offsets and the aliases that cannot be replaced; or NULL. */
LLVMValueRef native_pointer_base(LLVMModuleRef module, LLVMValueRef pointer, int64_t *offset);

/* A new module, whose one declaration has the attributes that follow from the function's own and from what LLVM knows
 * of the library. With `bare`, the function's own are left out. `*is_library` says whether LLVM knows the function. */
LLVMModuleRef native_infer_attributes(LLVMValueRef function, bool bare, bool *is_library);

/* The names that LLVM knows, so that a test can try each. NULL past the last. Attributes are numbered from 1. */
const char *native_attribute_kind_name(unsigned kind);
const char *native_bundle_tag(LLVMContextRef context, unsigned number);

/* The fields of a node of debug information, without the nodes that it refers to. */
char *native_node_fields(LLVMMetadataRef node);

#ifdef __cplusplus
}
#endif
