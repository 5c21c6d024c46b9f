/* Users' text, made safe. A byte that cannot stand is written as LLVM writes it in a name: "\1B". */
#pragma once

#include <stdio.h>

#include "support/arena.h"

/* Valid UTF-8. Both give `text` itself where nothing has to change. */
const char *text_utf8(Arena *arena, const char *text);
/* Valid UTF-8 without control characters, so it is one line and cannot steer a terminal. */
const char *text_printable(Arena *arena, const char *text);

void text_print(FILE *out, const char *text);        /* as text_printable() */
void text_print_lines(FILE *out, const char *text);  /* the same, but line breaks and tabs stay */
void text_print_markup(FILE *out, const char *text); /* as text_print_lines(), for XML's and HTML's text and values */

/* "irvalidate: message" on standard error, as one printable line. */
void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));
