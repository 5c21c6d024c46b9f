/* What LLVM's C API lacks. Texts that are not const come from malloc; the others belong to LLVM. */
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>
#include <stdint.h>

#include "ir/llvm/input.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  int line, column; /* from 1; 0 if there is no place */
  char *message;
} NativeError;

/* A module with a triple and no layout gets the triple's, as in opt. Nothing is verified. */
LLVMModuleRef native_parse(LLVMContextRef context, const IrInput *input, NativeError *error);
/* LLVM has that kind built in, or a module of this context has used it. */
bool native_knows_metadata_kind(LLVMModuleRef module, const char *name);
const char *native_identification(LLVMModuleRef module, unsigned index); /* an entry of !llvm.ident, or NULL */
unsigned native_bitcode_version(const IrInput *input); /* the major version of the LLVM that wrote it, or 0 */
/* The verifier's complaint, or NULL. Debug information that is broken or outdated is dropped, as in opt. */
char *native_verify(LLVMModuleRef module);

/* What is slow to compute for a module. It must be freed before the module. */
typedef struct NativeCache NativeCache;
NativeCache *native_cache_new(LLVMModuleRef module);
void native_cache_free(NativeCache *cache);

/* These take constant time after the first call, which LLVMPrintValueToString does not. */
char *native_print(NativeCache *cache, LLVMValueRef value);
char *native_print_name(NativeCache *cache, LLVMValueRef value);

char *native_demangle(const char *name); /* NULL unless it is mangled */

/* NULL unless LLVM takes `function` for a library function. Then it gives a twin that also has the attributes which
 * LLVM would infer, and which is no part of the module. */
LLVMValueRef native_library_twin(NativeCache *cache, LLVMValueRef function);

/* Whether some pass may know `function` by its name, on this target or on another. */
bool native_is_familiar(NativeCache *cache, LLVMValueRef function);

typedef struct {
  LLVMValueRef global;
  const char *name;
  bool defined; /* otherwise it becomes a declaration */
  bool exposed; /* it gets external linkage */
  bool written; /* unless it is exposed, it is marked externally_initialized */
} NativeExport;
/* A `range`, or an attribute without an argument, for another context. */
LLVMAttributeRef native_copy_attribute(LLVMContextRef context, LLVMAttributeRef attribute);

/* A new module in the same context with just these globals, which must be all that they refer to. If it is to be
 * `identified`, it gets !llvm.ident too. */
LLVMModuleRef native_extract(LLVMModuleRef module, const NativeExport *items, size_t count, bool debug_info,
                             bool identified);
/* The module's text, without the attributes of intrinsics. It disposes of the module. */
char *native_print_extract(LLVMModuleRef extract);

/* Moves the second function and what only its module has to the first one's module, and prints that with the two as
 * @src and @tgt. Both modules are of one context, and are good for nothing afterwards. */
char *native_join(LLVMValueRef source, LLVMValueRef target);
void native_delete_body(LLVMValueRef function);

/* The bits of an integer or float constant, or of each lane of a splat, least significant word first. */
void native_constant_bits(LLVMValueRef constant, uint64_t *words);
LLVMValueRef native_splat_value(LLVMValueRef constant); /* or NULL */
const char *native_intrinsic_base_name(unsigned id);

typedef struct {
  bool nsw, nuw, exact, inrange;
  unsigned all; /* one bit for each optional flag that we know, the fast-math flags among them */
  int64_t inrange_low, inrange_high;
} NativeFlags;
NativeFlags native_flags(LLVMValueRef instruction_or_expression);
unsigned native_alloca_marks(LLVMValueRef alloca); /* 1 for inalloca, 2 for swifterror */
bool native_block_has_address(LLVMBasicBlockRef block);
const char *native_opcode_name(LLVMValueRef instruction_or_expression);
const char *native_rmw_name(LLVMValueRef atomicrmw);
const char *native_sync_scope(LLVMValueRef atomic, size_t *length);
const char *native_metadata_kind(LLVMContextRef context, unsigned kind, size_t *length);
bool native_metadata_is_distinct(LLVMMetadataRef node);

LLVMTypeRef native_layout_type(LLVMTypeRef target_extension);
bool native_is_interposable(LLVMValueRef global);
uint64_t native_global_alignment(LLVMValueRef global);
unsigned native_index_bits(LLVMModuleRef module, unsigned address_space);
bool native_is_unstable(LLVMModuleRef module, unsigned address_space);

/* Of attributes other than strings. */
const char *native_attribute_name(LLVMAttributeRef attribute);
char *native_attribute_text(LLVMAttributeRef attribute);
/* The ranges of `range` or `initializes`. The bounds may be NULL, to count them. */
unsigned native_attribute_range(LLVMAttributeRef attribute, unsigned index, uint64_t *low, uint64_t *high);
/* The Effects (ir/attrs.h) that memory(...) allows. */
unsigned native_attribute_effects(LLVMAttributeRef attribute);
unsigned native_attribute_hidden_effects(LLVMAttributeRef attribute);

#ifdef __cplusplus
}
#endif
