/* A copy of a function with its surroundings, while it is being rewritten. */
#pragma once

#include "ir/llvm/relation/model.h"

typedef VEC(LLVMValueRef) ValueVec;

typedef struct {
  Arena *arena;
  LLVMModuleRef module;
  LLVMContextRef context;
  LLVMBuilderRef builder;
  LLVMValueRef root;
} ModuleCopy;

/* As module_extract(), in `context`. The symbols in `also` are kept too. */
ModuleCopy copy_open(Arena *arena, IrHandle function, uint32_t depth, SymbolVec also, LLVMContextRef context);

/* Both roots, in their finished modules. If `succeeded` is false or a module is not valid, both are discarded. */
IrMadePair copy_close_pair(ModuleCopy *source, ModuleCopy *target, bool succeeded);

/* A copy does not show who else can call its root, so a change of the calling convention is judged by the symbols. If
 * nobody can tell, the source's root gets the target's. */
bool copy_align_convention(const ModuleCopy *source, Symbol *before, Symbol *after);

/* The copy of a function or a variable, or NULL. */
LLVMValueRef copy_of(const ModuleCopy *copy, const Symbol *symbol);

/* The symbol of the whole module that a global of a copy is named after, or NULL. */
Symbol *copy_original(const IrModule *module, LLVMValueRef global);
/* The name of a global, with a suffix. */
const char *copy_name(const ModuleCopy *copy, LLVMValueRef global, const char *suffix);

/* The calls and invokes that name the function as their callee, with its own type. */
ValueVec direct_calls_of(Arena *arena, LLVMValueRef function);
ValueVec returns_of(Arena *arena, LLVMValueRef function);
LLVMValueRef function_of(LLVMValueRef inst);

void rename_value(LLVMValueRef value, const char *name);

/* Whether the use is the address of a load or a store that is neither volatile nor atomic. */
bool is_plain_access(LLVMUseRef use);
LLVMTypeRef accessed_type(LLVMValueRef load_or_store);
/* Whether the use is the base of a getelementptr. */
bool is_offset_from(LLVMUseRef use);

/* The types may be of two contexts. */
bool are_same_type(Arena *arena, LLVMTypeRef a, LLVMTypeRef b);

/* `owner` is a function or a call. The lists of names end with NULL. */
LLVMAttributeRef attribute_named(LLVMValueRef owner, unsigned index, const char *name);
bool has_any_attribute(LLVMValueRef owner, unsigned index, const char *const *names);
bool has_only_attributes(Arena *arena, LLVMValueRef owner, unsigned index, const char *const *names);
void remove_attributes(LLVMValueRef owner, unsigned index, const char *const *names);
void keep_only_attributes(Arena *arena, LLVMValueRef owner, unsigned index, const char *const *names);
void add_plain_attribute(const ModuleCopy *copy, LLVMValueRef function, unsigned index, const char *name);
void remove_metadata(LLVMValueRef inst, const char *const *names);
#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Whether its memory(...) allows something through arguments and not elsewhere, and the other way round. */
bool favours_argument_memory(LLVMValueRef owner);
bool favours_other_memory(LLVMValueRef owner);

/* `base` plus so many bytes, without flags. It is built at the builder's place, unless it is a constant. */
LLVMValueRef copy_offset_pointer(const ModuleCopy *copy, LLVMValueRef base, int64_t offset);

/* ---- The rewritings ---- */

/* facts.c */
SymbolVec facts_bases(Arena *arena, const IrRelation *relation, IndexVec facts);
void facts_assume(const ModuleCopy *source, const IrRelation *relation, IndexVec facts);

/* callees.c, for a fact that has `callees`. The second builds the pointer, or poison where it breaks the fact, at the
 * builder's place. The third puts that in the place of a parameter or an instruction of the root. */
bool callees_include(const ModuleFact *fact, LLVMValueRef value);
LLVMValueRef callees_or_poison(const ModuleCopy *copy, const ModuleFact *fact, LLVMValueRef pointer);
void callees_assume(const ModuleCopy *copy, const ModuleFact *fact, LLVMValueRef pointer);

/* signatures.c: for the root and those of the target's callees. False if the relation does not fit. */
bool signatures_align(ModuleCopy *source, ModuleCopy *target, const IrRelation *relation, const Symbol *root,
                      IrHandles callees);

/* unused.c */
void unused_starve_parameters(const ModuleCopy *source, const IrRelation *relation, const Symbol *root);
void unused_ignore_result(const ModuleCopy *source, const IrRelation *relation, const Symbol *root);
void unused_drop_stores(const ModuleCopy *source, const ModuleCopy *target, const IrRelation *relation, IndexVec facts);
