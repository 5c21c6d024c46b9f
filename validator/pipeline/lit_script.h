/* The RUN lines of a test, as llvm-lit reads them: with continued lines joined, and with the test's own substitutions
 * from DEFINE and REDEFINE. lit's substitutions, such as %s and %t, stay as they are. */
#pragma once

#include "validator/pipeline/shell_split.h"

typedef struct {
  uint32_t number; /* of its first line in the file */
  /* Which features hold is not known here, so a line with %if has one text for each way through. There is none if the
   * line grows too large. */
  Words texts;
} LitLine;
typedef VEC(LitLine) LitScript;

LitScript lit_script_read(Arena *arena, const char *test);
