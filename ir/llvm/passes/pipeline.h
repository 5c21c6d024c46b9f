#pragma once

#include <stdint.h>

/* What `opt` would be told. All but `passes` may be NULL. */
typedef struct {
  const char *passes, *alias_analyses, *cpu, *features;
  const char *const *flags; /* LLVM's own options, such as "-unroll-count=2" */
  uint32_t flag_count;
} IrPipeline;
