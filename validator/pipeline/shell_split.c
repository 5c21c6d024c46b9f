#include "validator/pipeline/shell_split.h"

#include <string.h>

static const char blanks[] = " \t\r\n";

static const char *copy_word(const char *in, char **out) {
  for (char quote = 0; *in && (quote || !strchr(" \t\r\n|;&<>", *in)); in++) {
    if (*in == '\\' && in[1] && quote != '\'' && (!quote || strchr("\"\\$`", in[1])))
      *(*out)++ = *++in;
    else if (quote ? *in == quote : *in == '"' || *in == '\'')
      quote = (char)(quote ? 0 : *in);
    else
      *(*out)++ = *in;
  }
  return in;
}

Words words_split(Arena *arena, const char *line) {
  Words words = {0};
  char *out = arena_alloc(arena, 2 * strlen(line) + 1);
  for (line += strspn(line, blanks); !strchr("|;&", *line); line += strspn(line, blanks)) {
    VEC_PUSH(arena, &words, out);
    size_t redirection = strncmp(line, "2>", 2) == 0 ? 2 : *line == '<' || *line == '>';
    out = mempcpy(out, line, redirection);
    line = redirection ? line + redirection : copy_word(line, &out);
    out++;
  }
  return words;
}
