/* The passes under test, run on many mutants at once. They run in a child process even without --opt, since mutants
 * make them crash and hang. */
#pragma once

#include "validator/pipeline/optimizer.h"

typedef struct {
  Options options; /* its `opt` and `opt_arg` say which */
  uint32_t major;  /* its version of LLVM */
} Compiler;

/* False if its opt cannot be started; it has said so. */
bool compiler_prepare(Compiler *compiler, const Options *options, const char *opt, Texts arguments);

/* The pipeline as this compiler has to be given it. */
IrPipeline compiler_pipeline(Arena *arena, const Compiler *compiler, IrPipeline pipeline);
/* Without what that adds to the names of passes. */
const char *compiler_plain_passes(Arena *arena, const char *passes);

typedef enum { COMPILED, COMPILE_REFUSED, COMPILE_CRASHED, COMPILE_HUNG } CompileEnd;

typedef struct {
  CompileEnd end;
  IrModule *module;    /* if it is COMPILED; the caller frees it */
  const char *message; /* otherwise; one line */
  uint32_t line;       /* of the input, if it was refused there; or 0 */
} CompileResult;

CompileResult compiler_run(Arena *arena, const Compiler *compiler, IrPipeline pipeline, const char *text,
                           double seconds);
