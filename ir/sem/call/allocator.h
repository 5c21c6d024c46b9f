/* Which calls are those of an allocator, and what its attributes say of it. LangRef, 'allockind'. */
#pragma once

#include "ir/sem/call/event.h"

typedef struct {
  const Inst *inst;
  const Value *args;
  const FunctionAttrs *attrs; /* the call site's or the callee's, whichever have 'allockind' */
  const char *family;         /* "" if it has none */
  const Value *pointer;       /* the 'allocptr' argument, or NULL */
  const Value *alignment;     /* the 'allocalign' argument, or NULL */
  const char *name;           /* of the callee; for the zeroing variant of an allocator, of that allocator */
  uint64_t promised_align;    /* by every call of it in the source; 0 for nothing */
  bool is_library;
  bool never_null; /* it throws instead, as operator new does */

  /* It does nothing but allocate or free, and it returns. Any other allocator's call is an event too. */
  bool is_silent;
} Allocator;

/* False if the call is no allocator's, or one that has no model. */
bool allocator_describe(Exec *x, const Inst *inst, const Value *args, Allocator *allocator);

/* Whether the function only accesses, compares and frees the block that the call gives, as it does with those that LLVM
 * removes. This is a guess, and nothing rests on it. */
bool allocator_block_stays_private(Arena *arena, const Function *f, const Inst *call);

/* Whether the blocks of that family come from the C or C++ library, which requires that they go back to it. */
bool allocator_family_is_standard(const char *family);
