#include "ir/llvm/pasted.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

#include "support/affix.h"
#include "support/util.h"

static const struct {
  const char *utf8, *name, *replacement;
} lookalikes[] = {
    {"\u00a0", "a non-breaking space (U+00A0)", "a plain space"},
    {"\u202f", "a narrow non-breaking space (U+202F)", "a plain space"},
    {"\u2002", "an en space (U+2002)", "a plain space"},
    {"\u2003", "an em space (U+2003)", "a plain space"},
    {"\u2009", "a thin space (U+2009)", "a plain space"},
    {"\u3000", "an ideographic space (U+3000)", "a plain space"},
    {"\u200b", "a zero-width space (U+200B)", "nothing"},
    {"\ufeff", "a byte order mark (U+FEFF)", "nothing"},
    {"\u201c", "a typographic quote (U+201C)", "\""},
    {"\u201d", "a typographic quote (U+201D)", "\""},
    {"\u2013", "a dash (U+2013)", "-"},
    {"\u2212", "a minus sign (U+2212)", "-"},
};

/* Outside strings and comments, IR is all ASCII. */
static const char *explain_character(Arena *arena, const char *line) {
  if (strstr(line, "\033[")) return "this line has a terminal's colour codes; print the IR again without colours";
  bool in_string = false;
  for (const char *c = line; *c && (in_string || *c != ';'); c++) {
    in_string ^= *c == '"';
    if (in_string || isascii((unsigned char)*c)) continue;
    for (size_t i = 0; i < COUNT_OF(lookalikes); i++)
      if (text_starts_with(c, lookalikes[i].utf8))
        return arena_printf(arena,
                            "this line has %s, as text from a web page or a mail often does; replace each with %s",
                            lookalikes[i].name, lookalikes[i].replacement);
    return "this line has a character that is not ASCII, which IR allows only in quotes and comments";
  }
  return NULL;
}

/* Something that the text refers to is not in it. A type that is not defined has no size. */
static bool lacks_a_definition(const char *message) {
  return strstr(message, "undefined value '@") || strstr(message, "undefined metadata") ||
         strstr(message, "undefined type") || strstr(message, "undefined comdat") || strstr(message, "must be sized") ||
         strstr(message, "unsized");
}

static const char *explain_dump(Arena *arena, const char *text, const char *line, const char *message) {
  static const char banner[] = "*** IR Dump";
  const char *first = strstr(text, banner);
  if (!first) return NULL;
  bool has_several = strstr(first + 1, banner);
  if (has_several && !lacks_a_definition(message))
    return "this is a log of several dumps, as -print-changed and -print-after-all write; save one module from it, "
           "printed with -print-module-scope, or let `irvalidate --passes=PIPELINE` check each step";
  if (text_starts_with(line, "***"))
    return "this is the banner of a dump, which is not IR; remove the line, and dump with -print-module-scope";
  if (!lacks_a_definition(message)) return NULL;
  return arena_printf(arena,
                      "%s: this is a dump of one function, without the globals, types and metadata that it uses; "
                      "dump it again with -print-module-scope",
                      message);
}

/* As in @square(int)(i32 %x), @ns::f(int)(...) or @f<int>(...). */
static bool has_demangled_name(const char *line) {
  for (const char *at = line; (at = strchr(at, '@')); at++) {
    const char *end = at + 1;
    while (isalnum((unsigned char)*end) || (*end && strchr("_$.", *end)))
      end++;
    if (text_starts_with(end, "::") || *end == '<' || text_starts_with(at, "@operator ")) return true;
    if (*end == '(' && (strstr(end, ")(") || strstr(end, ") const("))) return true;
    if (*end == ' ' && (strstr(end, ")(") || text_starts_with(end, " for "))) return true;
  }
  return false;
}

static const char *explain_markup(const char *line) {
  const char *start = line + strspn(line, " \t"), *after_number = start + strspn(start, "0123456789");
  if (text_starts_with(start, "```")) return "this is a Markdown fence, which is not IR; remove it";
  if (strstr(line, "&lt;") || strstr(line, "&quot;")) return "this is HTML; copy the text as the browser shows it";
  if (text_starts_with(start, "=>"))
    return "this is how Alive2 prints a pair, which is not LLVM IR; write the functions as @src and @tgt";
  if (text_starts_with(line, "diff --git") || text_starts_with(line, "@@ ") || *line == '+' || *line == '-')
    return "this is a diff; save the IR before and after it as two files";
  if (*start == '>') return "this line is quoted as in a mail; remove the '>' from the start of each line";
  if (after_number > start && *after_number && strchr(" \t", *after_number))
    return "this line starts with a line number, which is not IR; copy the text without the numbers";
  return NULL;
}

const char *pasted_explanation(Arena *arena, const char *text, const char *line, const char *message) {
  line = arena_strndup(arena, line, strcspn(line, "\n"));
  const char *cause = explain_character(arena, line);
  if (!cause) cause = explain_dump(arena, text, line, message);
  if (!cause) cause = explain_markup(line);
  if (cause) return cause;
  if (has_demangled_name(line))
    return "a name on this line is demangled, which is not IR; in Compiler Explorer, turn off 'Demangle identifiers'";
  /* A whole module that LLVM printed starts with its target lines. */
  if (lacks_a_definition(message) && !strstr(text, "target datalayout"))
    return arena_printf(arena,
                        "%s; if this is part of a module, copy all of it: turn off Compiler Explorer's filters, or "
                        "dump with -print-module-scope",
                        message);
  return NULL;
}
