/* The state of one import. A function that meets something unsupported does not return: see import_fail.
 * Recursion over types, constants and !tbaa is bounded by LIMIT_NESTING, through import_descend. */
#pragma once

#include <llvm-c/Target.h>
#include <setjmp.h>

#include "ir/llvm/import.h"
#include "ir/llvm/limits.h"
#include "ir/llvm/loaded.h"

typedef struct {
  Function *function;
  LLVMValueRef llvm;
} PendingBody;

typedef struct {
  IrModule *module;
  LLVMValueRef root;
  LLVMTargetDataRef layout;
  LLVMTargetDataRef other_layout; /* the other side's, if it is written differently */
  /* From LLVM's objects to ours. An entry is made only once it is complete, so that a failure leaves none broken. */
  Map types, agreed_types, signatures, operands, blocks, functions, globals, tbaa, scopes;
  VEC(PendingBody) bodies;
} ImportSide;

typedef struct {
  Global *global;
  Symbol *symbols[SIDE_COUNT];
  uint64_t merged_align; /* of source constants that were merged into it */
} PendingGlobal;

typedef struct {
  Arena *arena;
  ImportOptions options;
  Pair *pair;
  ImportSide sides[SIDE_COUNT];
  Side side;        /* the one being read */
  ImportSide *here; /* &sides[side] */
  bool roots_alias; /* the roots differ in name and each calls itself, so they are one Global */

  Map types, tbaa, tbaa_tags; /* interned by content */
  uint32_t type_count;
  VEC(PendingGlobal) globals;

  uint32_t depth;
  const Inst *inst; /* being read, or NULL */
  bool in_root;
  GlobalSide *variables; /* for import_variables() */
  Unsupported *why;
  jmp_buf *escape;
} Importer;

/* import.c */
_Noreturn void import_fail(Importer *im, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* A promise that we do not model: noted in the source, unsupported in the target. */
void import_forget(Importer *im, const char *promise);
void import_descend(Importer *im); /* the caller decrements `depth` again */
void import_turn_to(Importer *im, Side side);

/* The handles hold variables. Fills in their sizes and initialisers, constant or not. False on failure. */
bool import_variables(Arena *arena, IrHandle source, IrHandle target, GlobalSide sides[SIDE_COUNT]);

/* type.c */
const Type *import_type(Importer *im, LLVMTypeRef type);
const Type *import_value_type(Importer *im, LLVMTypeRef type);  /* with lanes */
const Type *import_memory_type(Importer *im, LLVMTypeRef type); /* both sides must agree on its layout */
void import_require_byte_order(Importer *im);
uint64_t import_field_offset(const Type *structure, uint64_t field);
const char *import_signature(Importer *im, LLVMTypeRef function_type);

/* attrs.c. `owner` is a function or a call, and `index` is LLVM's. */
ValueAttrs import_value_attrs(Importer *im, LLVMValueRef owner, unsigned index, const Type *type);
FunctionAttrs import_function_attrs(Importer *im, LLVMValueRef owner);

/* site.c: once the call's `function` is set. `callee` is that function. */
void import_site(Importer *im, LLVMValueRef value, LLVMValueRef callee, Call *call);

/* attached.c */
void import_attachments(Importer *im, LLVMValueRef value, Inst *inst, ValueAttrs *result, Call *call);
ScopeList import_scopes(Importer *im, LLVMValueRef list);
uint64_t import_number(Importer *im, LLVMValueRef operand); /* of a metadata node */

/* tbaa.c */
const TbaaTag *import_tbaa_tag(Importer *im, LLVMValueRef node);
void import_tbaa_struct(Importer *im, LLVMValueRef *items, uint32_t count, Inst *inst);

/* operand.c, initializer.c */
const Operand *import_operand(Importer *im, LLVMValueRef value);
const uint64_t *import_bits(Importer *im, LLVMValueRef constant, uint32_t bits);
const Initializer *import_initializer(Importer *im, LLVMValueRef constant);

/* inst.c: an instruction or a constant expression */
void import_inst(Importer *im, LLVMValueRef value, Inst *inst);

/* function.c */
unsigned import_convention(Importer *im, LLVMValueRef function_or_call);
Function *import_declaration(Importer *im, LLVMValueRef function);
void import_body(Importer *im, LLVMValueRef llvm, Function *function);

/* global.c. A Global's sides are filled later, by import_describe. */
const Global *import_global(Importer *im, LLVMValueRef value);
void import_describe(Importer *im, uint32_t index);
