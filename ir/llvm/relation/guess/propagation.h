/* LLVM's own constant propagation across functions, as a source of guesses. */
#pragma once

#include <llvm-c/Core.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { PROPAGATED_RESULT = -1, PROPAGATED_CONTENTS = -2, PROPAGATED_NO_CALL = -3 };

/* One of `constant`, `base` and `attribute` is set, except with PROPAGATED_NO_CALL. */
typedef struct {
  LLVMValueRef global;
  int place; /* a parameter's number, or one of the above */
  int field; /* of a result that is a struct, or -1 */
  LLVMValueRef constant, base;
  int64_t offset;
  LLVMAttributeRef attribute;
} Propagated;

/* The module stays as it is. */
void propagate_constants(LLVMModuleRef module, void (*found)(void *context, Propagated what), void *context);

#ifdef __cplusplus
}
#endif
