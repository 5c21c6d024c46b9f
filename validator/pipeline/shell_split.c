#include "validator/pipeline/shell_split.h"

#include <ctype.h>
#include <string.h>

#define BLANKS " \t\r\n"
#define OPERATORS "|;&<>"

/* Reads up to the first of `ends` that is not quoted. */
static const char *read_word(Arena *arena, const char **cursor, const char *ends) {
  VEC(char) word = {0};
  const char *in = *cursor;
  for (char quote = 0; *in && (quote || !strchr(ends, *in)); in++) {
    bool escapes = *in == '\\' && in[1] && quote != '\'' && (!quote || strchr("\"\\$`", in[1]));
    if (escapes)
      VEC_PUSH(arena, &word, *++in);
    else if (quote ? *in == quote : *in == '"' || *in == '\'')
      quote = (char)(quote ? 0 : *in);
    else
      VEC_PUSH(arena, &word, *in);
  }
  *cursor = in;
  VEC_PUSH(arena, &word, 0);
  return word.items;
}

static const char *skip_blanks(const char *text) { return text + strspn(text, BLANKS); }

Words shell_words(Arena *arena, const char *text) {
  Words words = {0};
  for (text = skip_blanks(text); *text; text = skip_blanks(text))
    VEC_PUSH(arena, &words, read_word(arena, &text, BLANKS));
  return words;
}

static bool is_redirection(const char *text) {
  return *text == '<' || *text == '>' || ((isdigit((unsigned char)*text) || *text == '&') && text[1] == '>');
}

/* "< FILE", "> FILE", ">> FILE", "&> FILE", "2> FILE" or "2>&1". */
static void read_redirection(Arena *arena, const char **cursor, ShellCommand *command) {
  const char *text = *cursor;
  bool is_input = *text == '<';
  bool is_output = strchr(">1&", *text);
  text++;
  text += strspn(text, ">");
  bool to_descriptor = *text == '&' && isdigit((unsigned char)text[1]);
  *cursor = skip_blanks(text + (*text == '&'));
  const char *file = read_word(arena, cursor, BLANKS OPERATORS);
  if (is_input) command->input = file;
  if (is_output && !to_descriptor) command->output = file;
}

ShellCommands shell_commands(Arena *arena, const char *line) {
  ShellCommands commands = {0};
  ShellCommand command = {0};
  for (line = skip_blanks(line); *line; line = skip_blanks(line)) {
    if (is_redirection(line)) {
      read_redirection(arena, &line, &command);
    } else if (strchr(OPERATORS, *line)) {
      if (command.words.count) VEC_PUSH(arena, &commands, command);
      command = (ShellCommand){.piped = *line == '|' && line[1] != '|'};
      line += strspn(line, "|;&");
    } else {
      VEC_PUSH(arena, &command.words, read_word(arena, &line, BLANKS OPERATORS));
    }
  }
  if (command.words.count) VEC_PUSH(arena, &commands, command);
  return commands;
}

static bool needs_quotes(const char *word) {
  for (const char *c = word; *c; c++)
    if (!isalnum((unsigned char)*c) && !strchr("+,-./:=@_", *c)) return true;
  return !*word;
}

const char *shell_join(Arena *arena, Words words) {
  VEC(char) line = {0};
  VEC_EACH (word, &words) {
    bool quoted = needs_quotes(*word);
    if (word != words.items) VEC_PUSH(arena, &line, ' ');
    if (quoted) VEC_PUSH(arena, &line, '\'');
    for (const char *c = *word; *c; c++) {
      for (const char *escape = *c == '\'' ? "'\\'" : ""; *escape; escape++)
        VEC_PUSH(arena, &line, *escape);
      VEC_PUSH(arena, &line, *c);
    }
    if (quoted) VEC_PUSH(arena, &line, '\'');
  }
  VEC_PUSH(arena, &line, 0);
  return line.items;
}
