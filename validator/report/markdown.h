/* Users' text in Markdown, where it stays text. */
#pragma once

#include <stdio.h>

void markdown_print_prose(FILE *out, const char *text);
/* A titled block of IR that LLVM has printed; nothing if `ir` is empty. */
void markdown_print_ir(FILE *out, const char *title, const char *ir);
