/* The text that a call of the printf family produces. */
#pragma once

#include "ir/sem/call/library/library.h"

/* One character, or the characters in a range of memory. */
typedef struct {
  Lane character; /* no bits for a range */
  Span span;
  Term length;
  bool terminated; /* a zero follows the range */
} FormatPiece;

typedef VEC(FormatPiece) Text;

/* Adds a range that has been read: character by character, if its length is a small constant. */
void text_add_range(Exec *x, Text *text, Span span, Term length, bool terminated);
void text_add_string(LibraryCall *call, Text *text, uint32_t index);
void text_add_character(Exec *x, Text *text, Lane character);

/* Whether the format in that argument is a constant with nothing but %c, %s and %%, which the later arguments fit. */
bool format_is_plain(LibraryCall *call, uint32_t index);

/* The text of a plain format. */
Text format_text(LibraryCall *call, uint32_t index);
