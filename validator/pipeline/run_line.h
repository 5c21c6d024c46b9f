/* The pipeline in a test's "; RUN: opt ..." line. The line is untrusted: only options that are known to do nothing but
 * tune the passes are taken. */
#pragma once

#include <stdbool.h>

#include "ir/llvm/passes/pipeline.h"
#include "support/arena.h"

typedef struct {
  IrPipeline pipeline;         /* its `passes` is NULL if no line can be used */
  const char *triple, *layout; /* or NULL */
  const char *refusal;         /* then, why the first line that runs opt was refused; NULL if there is none */
} RunLine;

/* The first line that can be used. */
RunLine run_line_find(Arena *arena, const char *text);
/* False if a pass in it may load code or write files. */
bool run_line_is_safe_pipeline(Arena *arena, const char *passes);
