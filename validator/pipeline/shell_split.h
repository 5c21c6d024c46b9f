/* Command lines, split as a shell would split them. Nothing is expanded or run. A quote that is never closed runs to
 * the end. */
#pragma once

#include <stdbool.h>

#include "support/vec.h"

typedef VEC(const char *) Words;

/* Only blanks, quotes and backslashes are special, as in a compilation database or a response file. */
Words shell_words(Arena *arena, const char *text);

typedef struct {
  Words words;                /* without the redirections */
  const char *input, *output; /* the files after '<' and '>', or NULL */
  bool piped;                 /* a '|' comes before it */
} ShellCommand;
typedef VEC(ShellCommand) ShellCommands;

/* The commands between '|', ';', "&&" and "||". Each has a word. */
ShellCommands shell_commands(Arena *arena, const char *line);

/* The words on one line, quoted where a shell needs it. */
const char *shell_join(Arena *arena, Words words);
