#include "support/text.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef enum { KEEP_NO_CONTROLS, KEEP_LINES, KEEP_CONTROLS } Keep;

/* Unicode's bidirectional controls, and the separators of lines and paragraphs. */
static bool reorders_text(uint32_t code) {
  return code == 0x61c || code == 0x200e || code == 0x200f || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069);
}

/* The length of the character at `text`, or 0 if its first byte has to be escaped. */
static size_t character_length(const char *text, Keep keep) {
  const unsigned char *bytes = (const unsigned char *)text;
  if (bytes[0] < 0x80) {
    bool control = bytes[0] < ' ' || bytes[0] == 0x7f;
    return !control || keep == KEEP_CONTROLS || (keep == KEEP_LINES && (bytes[0] == '\n' || bytes[0] == '\t'));
  }
  if (bytes[0] < 0xc2 || bytes[0] > 0xf4) return 0;
  size_t length = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
  uint32_t code = bytes[0] & (0xffU >> (length + 1));
  for (size_t i = 1; i < length; i++) {
    if ((bytes[i] & 0xc0) != 0x80) return 0;
    code = code << 6 | (bytes[i] & 0x3f);
  }
  static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
  if (code < smallest[length] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000)) return 0;
  /* Terminals obey the C1 controls, and XML forbids U+FFFE and U+FFFF. */
  bool control = code < 0xa0 || code == 0xfffe || code == 0xffff || reorders_text(code);
  return control && keep != KEEP_CONTROLS ? 0 : length;
}

static size_t safe_prefix(const char *text, Keep keep) {
  size_t at = 0;
  for (size_t length = 1; length && text[at]; at += length)
    length = character_length(text + at, keep);
  return at;
}

static const char *escape(Arena *arena, const char *text, Keep keep) {
  if (!text[safe_prefix(text, keep)]) return text;
  char *escaped = arena_alloc(arena, 3 * strlen(text) + 1);
  for (char *end = escaped; *text;) {
    size_t length = safe_prefix(text, keep);
    end = mempcpy(end, text, length);
    text += length;
    if (*text) end += snprintf(end, sizeof "\\FF", "\\%02X", (unsigned char)*text++);
  }
  return escaped;
}

const char *text_utf8(Arena *arena, const char *text) { return escape(arena, text, KEEP_CONTROLS); }
const char *text_printable(Arena *arena, const char *text) { return escape(arena, text, KEEP_NO_CONTROLS); }

static void print(FILE *out, const char *text, Keep keep) {
  Arena arena = {0};
  fputs(escape(&arena, text, keep), out);
  arena_free(&arena);
}

void text_print(FILE *out, const char *text) { print(out, text, KEEP_NO_CONTROLS); }
void text_print_lines(FILE *out, const char *text) { print(out, text, KEEP_LINES); }

void text_print_markup(FILE *out, const char *text) {
  Arena arena = {0};
  for (const char *c = escape(&arena, text, KEEP_LINES); *c; c++) {
    if (strchr("<>&\"'", *c))
      fprintf(out, "&#%d;", *c);
    else
      fputc(*c, out);
  }
  arena_free(&arena);
}

void complain(const char *format, ...) {
  Arena arena = {0};
  va_list args;
  va_start(args, format);
  const char *message = arena_vprintf(&arena, format, args);
  va_end(args);
  fflush(stdout);
  fprintf(stderr, "irvalidate: %s\n", text_printable(&arena, message));
  arena_free(&arena);
}
