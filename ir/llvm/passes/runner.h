/* LLVM's pass pipeline, with a call before and after each pass, which the C API does not offer.
 * Setting up the passes and targets costs every run of a program that links them. So the symbol is weak, the main
 * program leaves it out, and a twin of that program has it. */
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

#include "ir/llvm/passes/pipeline.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { PASS_ON_FUNCTION, PASS_ON_CYCLE, PASS_ON_MODULE } PassScope; /* a loop counts as its function */

typedef struct {
  void *context;
  /* `functions` is empty for a module. The calls nest. */
  void (*before)(void *context, const char *pass, PassScope scope, const LLVMValueRef *functions, size_t count);
  void (*after)(void *context, bool claims_change);
} PassHooks;

/* A hash of the function's objects, by their addresses, which is far cheaper than its record. It misses a change of
 * metadata alone. */
__attribute__((weak)) uint64_t runner_glance(LLVMValueRef function);

/* Both give NULL, or LLVM's message from malloc. LLVM's options are global, and some bear on its parser, so a
 * pipeline's flags are set before its module is read. They take the place of those that were set before. */
__attribute__((weak)) char *runner_set_flags(const char *const *flags, uint32_t count);
__attribute__((weak)) char *runner_run(LLVMModuleRef module, const IrPipeline *pipeline, const PassHooks *hooks);

#ifdef __cplusplus
}
#endif
