/* Records (validator/work/record.h) as text for people. */
#pragma once

#include <stdio.h>

#include "validator/work/record.h"

typedef struct {
  FILE *out;
  bool colour;
} Terminal;

typedef enum { INK_PLAIN = 0, INK_BOLD = 1, INK_FAINT = 2, INK_RED = 31, INK_GREEN = 32, INK_YELLOW = 33 } Ink;

/* With colour on a terminal, unless NO_COLOR is set. */
Terminal terminal_new(FILE *out);
/* The text is made printable. */
void terminal_write(Terminal terminal, Ink ink, const char *text);

/* "@f: incorrect: reason", and the warning and the explanation if there are any. */
void terminal_verdict(Terminal terminal, const json_t *record, bool with_file);
void terminal_advice(Terminal terminal, const json_t *record);
void terminal_inputs_and_difference(Terminal terminal, const json_t *record);
/* The inputs, the difference, the diff, and the steps of both sides that the difference depends on. With `in_full`,
 * also the other steps. */
void terminal_counterexample(Terminal terminal, const json_t *record, bool in_full);
void terminal_both_functions(Terminal terminal, const json_t *record);
/* The counterexample; with `in_full`, also the IR on both sides of the guilty pass. */
void terminal_failure(Terminal terminal, const json_t *record, bool in_full);
