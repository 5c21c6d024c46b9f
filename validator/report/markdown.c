#include "validator/report/markdown.h"

#include <string.h>

#include "support/text.h"

void markdown_print_prose(FILE *out, const char *text) {
  Arena arena = {0};
  for (text = text_printable(&arena, text); *text; text++) {
    if (strchr("\\`*_[]<>&#@|~", *text)) fputc('\\', out);
    fputc(*text, out);
  }
  arena_free(&arena);
}

/* No line of printed IR starts with a backtick, so the fence holds. */
void markdown_print_ir(FILE *out, const char *title, const char *ir) {
  if (!*ir) return;
  fprintf(out, "\n%s:\n\n```llvm\n", title);
  text_print_lines(out, ir + strspn(ir, "\n"));
  fputs("```\n", out);
}
