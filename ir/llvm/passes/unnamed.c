#include "ir/llvm/passes/unnamed.h"

#include <stdbool.h>
#include <string.h>

static const char digits[] = "0123456789";

/* Of the comment, the string or the single character that `text` starts with. */
static size_t token_length(const char *text) {
  if (*text == ';') return strcspn(text, "\r\n");
  if (*text != '"') return 1;
  size_t length = 1 + strcspn(text + 1, "\"");
  return length + (text[length] == '"');
}

static bool may_have_unnamed(IrInput input) {
  if (strlen(input.data) != input.size) return false; /* bitcode */
  for (const char *at = input.data; (at = strchr(at, '@')); at++)
    if (strspn(at + 1, digits)) return true;
  return false;
}

IrInput ir_input_with_named_globals(Arena *arena, IrInput input) {
  if (!may_have_unnamed(input)) return input;
  char *start = arena_alloc(arena, 2 * input.size + 1), *out = start;
  for (const char *in = input.data; *in;) {
    size_t number = *in == '@' ? strspn(in + 1, digits) : 0, length = number ? 1 + number : token_length(in);
    if (number)
      out = stpcpy(mempcpy(stpcpy(out, "@\""), in + 1, number), "\"");
    else
      out = mempcpy(out, in, length);
    in += length;
  }
  input.data = start;
  input.size = (size_t)(out - start);
  return input;
}
