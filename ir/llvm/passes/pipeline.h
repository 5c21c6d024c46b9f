#pragma once

#include <stdint.h>

/* What `opt` would be told. All but `passes` may be NULL. */
typedef struct {
  const char *passes, *alias_analyses;
  const char *const *flags; /* opt's and LLVM's options, such as "-mattr=+avx2" or "-unroll-count=2" */
  uint32_t flag_count;
  const char *expansion; /* the passes that clang lists for `passes`, which is then only their name */
} IrPipeline;
