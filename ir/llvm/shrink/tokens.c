/* Just enough of LLVM's syntax to edit what LLVM itself has printed. */
#include <ctype.h>
#include <string.h>

#include "ir/llvm/shrink/draft.h"

size_t token_length(const char *text) {
  if (*text == ';') return strcspn(text, "\n");
  size_t length = *text && strchr("%@!#", *text);
  if (text[length] == '"') {
    length += 1 + strcspn(text + length + 1, "\"");
    return length + (text[length] == '"');
  }
  while (isalnum((unsigned char)text[length]) || (text[length] && strchr("-+$._", text[length])))
    length++;
  return length ? length : *text != 0;
}

bool token_is_among(const char *token, size_t length, const char *words) {
  for (const char *word = words + 1; *word; word += strcspn(word, " ") + 1)
    if (strcspn(word, " ") == length && strncmp(word, token, length) == 0) return true;
  return false;
}

size_t token_bracket_length(const char *text) {
  size_t length = 0;
  for (int depth = 0; text[length] == '(' || (depth && text[length]); length++)
    depth += (text[length] == '(') - (text[length] == ')');
  return length;
}
