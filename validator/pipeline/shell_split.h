/* A command line, split as a shell would split it. Nothing is expanded or run. */
#pragma once

#include "support/vec.h"

typedef VEC(const char *) Words;

/* The words of the first command: up to the end, or to a '|', ';' or '&' outside quotes. '<' and '>' are words of their
 * own, and so is "2>". A quote that is never closed runs to the end. */
Words words_split(Arena *arena, const char *line);
