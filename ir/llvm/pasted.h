/* IR that was copied from a compiler's dump or a web page, and that LLVM's parser then refuses. */
#pragma once

#include "support/arena.h"

/* The cause of the parser's `message` and the way out, or NULL if pasting does not explain it. `line` points to the
 * start of the line of `text` that the message is about. */
const char *pasted_explanation(Arena *arena, const char *text, const char *line, const char *message);
