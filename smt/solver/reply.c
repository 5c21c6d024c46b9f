#include <stdlib.h>
#include <string.h>

#include "smt/solver/smtlib.h"

static const char separators[] = " \t\r\n()";

static bool is_word(const char *text, size_t length, const char *word) {
  return length == strlen(word) && memcmp(text, word, length) == 0;
}

static bool first_line_is(const char *text, const char *word) { return is_word(text, strcspn(text, "\r\n"), word); }

/* #b0101, #x5, true, false, or bare binary digits with x for a bit that does not matter. NO_TERM for anything else. */
static Term read_value(const Flat *flat, const char *token, size_t length, uint32_t width) {
  if (width == 1 && (is_word(token, length, "true") || is_word(token, length, "false")))
    return smt_bool(flat->smt, *token == 't');
  bool hex = strncmp(token, "#x", 2) == 0;
  size_t start = hex || strncmp(token, "#b", 2) == 0 ? 2 : 0, digit_bits = hex ? 4 : 1;
  const char *digits = hex ? "0123456789abcdef" : "01x";
  if ((length - start) * digit_bits != width || start + strspn(token + start, digits) != length) return NO_TERM;
  uint64_t *words = ARENA_ARRAY(flat->arena, uint64_t, width / 64 + 1);
  for (size_t bit = 0; bit < width; bit += digit_bits) {
    uint64_t digit = (uint64_t)(strchr(digits, token[--length]) - digits);
    words[bit / 64] |= (hex ? digit : digit & 1) << bit % 64;
  }
  return smt_const_from_words(flat->smt, width, words);
}

/* The node of the variable that the token names, or 0. */
static uint32_t read_name(const Flat *flat, const char *token, size_t length) {
  if (token[0] != 'v' || length < 2 || 1 + strspn(token + 1, "0123456789") != length) return 0;
  unsigned long node = strtoul(token + 1, NULL, 10);
  return node < flat->nodes.count && flat->nodes.items[node].op == OP_VAR ? (uint32_t)node : 0;
}

Solution smtlib_reply(const Flat *flat, const char *text) {
  const Solution unreadable = {.answer = ANSWER_UNKNOWN, .why = "gave an unreadable answer", .mishap = true};
  if (first_line_is(text, "unsat")) return (Solution){.answer = ANSWER_UNSAT};
  if (first_line_is(text, "unknown")) return (Solution){.answer = ANSWER_UNKNOWN, .why = "gave up"};
  if (!first_line_is(text, "sat")) return unreadable;

  Term *values = ARENA_ARRAY(flat->arena, Term, flat->nodes.count);
  uint32_t named = 0;
  for (size_t length; (length = strcspn(text += strspn(text, separators), separators)); text += length) {
    if (named && !(values[named] = read_value(flat, text, length, flat->nodes.items[named].width))) return unreadable;
    named = read_name(flat, text, length);
  }
  for (uint32_t i = 1; i < flat->nodes.count; i++)
    if (flat->nodes.items[i].op == OP_VAR && !values[i]) values[i] = smt_zero(flat->smt, flat->nodes.items[i].width);
  return (Solution){.answer = ANSWER_SAT, .values = values};
}
