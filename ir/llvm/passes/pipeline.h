#pragma once

#include <stdint.h>

/* What `opt` would be told. All but `passes` may be NULL. */
typedef struct {
  const char *passes, *alias_analyses;
  const char *const *flags; /* opt's and LLVM's options, such as "-mattr=+avx2" or "-unroll-count=2" */
  uint32_t flag_count;
} IrPipeline;
