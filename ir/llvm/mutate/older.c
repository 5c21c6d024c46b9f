/* Printed IR for an opt that is older than the LLVM which printed it. */
#include <stdio.h>
#include <stdlib.h>

#include "ir/llvm/mutate/mutation.h"
#include "support/affix.h"
#include "support/util.h"

/* A word that goes, with what it has in brackets. */
static const struct {
  const char *word;
  const char *opcodes; /* those on which it is new; NULL for anywhere */
  uint32_t since;      /* the first major version that reads it */
} new_words[] = {
    {"allockind", NULL, 15},
    {"allocptr", NULL, 15},
    {"allocalign", NULL, 15},
    {"memory", NULL, 16},
    {"nofpclass", NULL, 17},
    {"disjoint", NULL, 18},
    {"nneg", " zext ", 18},
    {"writable", NULL, 18},
    {"dead_on_unwind", NULL, 18},
    {"nneg", " uitofp ", 19},
    {"nsw", " trunc ", 19},
    {"nuw", " trunc getelementptr ", 19},
    {"nusw", NULL, 19},
    {"range", NULL, 19},
    {"initializes", NULL, 19},
    {"samesign", NULL, 20},
    {"captures", NULL, 21},
    {"dead_on_return", NULL, 21},
    {"nocreateundeforpoison", NULL, 22},
};
static const char fast_math_flags[] = " fast nnan ninf nsz arcp contract afn reassoc ";
enum { SPLAT_SINCE = 18, FLAGS_ON_FLOAT_CASTS_SINCE = 20, CAPTURES_SINCE = 21, UNSIZED_LIFETIME_SINCE = 22 };

typedef struct {
  FILE *out;
  uint32_t major;
  const char *opcode;  /* the last word of interest on this line, or NULL */
  unsigned long lanes; /* of the last vector type */
} Downgrade;

static bool is_word(const char *text, const char *word) {
  return token_length(text) == strlen(word) && strncmp(text, word, strlen(word)) == 0;
}

static bool follows_opcode(const Downgrade *d, const char *opcodes) {
  return d->opcode && token_is_among(d->opcode, token_length(d->opcode), opcodes);
}

static bool is_too_new(const Downgrade *d, const char *text) {
  for (size_t i = 0; i < COUNT_OF(new_words); i++)
    if (d->major < new_words[i].since && is_word(text, new_words[i].word) &&
        (!new_words[i].opcodes || follows_opcode(d, new_words[i].opcodes)))
      return true;
  return d->major < FLAGS_ON_FLOAT_CASTS_SINCE && follows_opcode(d, " fptrunc fpext ") &&
         token_is_among(text, token_length(text), fast_math_flags);
}

/* "splat (i8 1)" becomes "<i8 1, i8 1>". Gives the end of the former. */
static const char *spell_out_splat(Downgrade *d, const char *text) {
  const char *bracket = text + strlen("splat ");
  int length = (int)token_bracket_length(bracket) - 2;
  for (unsigned long lane = 0; lane < d->lanes; lane++)
    fprintf(d->out, "%s%.*s", lane ? ", " : "<", length, bracket + 1);
  fputc('>', d->out);
  return bracket + length + 2;
}

/* A size of -1 is the whole object. */
static const char *add_lifetime_size(Downgrade *d, const char *text) {
  size_t length = token_length(text) + 1;
  fwrite(text, 1, length, d->out);
  fputs(follows_opcode(d, " declare ") ? "i64, " : "i64 -1, ", d->out);
  return text + length;
}

static const char *downgrade_token(Downgrade *d, const char *text) {
  size_t length = token_length(text);
  if (*text == '\n') d->opcode = NULL;
  if (token_is_among(text, length, " zext uitofp trunc getelementptr fptrunc fpext declare ")) d->opcode = text;
  if (*text == '<' && strtoul(text + 1, NULL, 10)) d->lanes = strtoul(text + 1, NULL, 10);

  if (d->major < SPLAT_SINCE && text_starts_with(text, "splat (")) return spell_out_splat(d, text);
  if (d->major < UNSIZED_LIFETIME_SINCE && text_starts_with(text, "@llvm.lifetime.")) return add_lifetime_size(d, text);
  if (d->major < CAPTURES_SINCE && text_starts_with(text, "captures(none)")) fputs("nocapture", d->out);
  /* An attribute group must not become empty. */
  if (text_starts_with(text, "= { memory(") && is_too_new(d, text + strlen("= { "))) {
    fputs("= { \"effects\" ", d->out);
    return text + strlen("= { ");
  }
  bool is_label = text[length] == ':';
  if (!is_label && is_too_new(d, text)) return text + length + token_bracket_length(text + length);
  fwrite(text, 1, length, d->out);
  return text + length;
}

const char *ir_text_for_older_llvm(Arena *arena, const char *text, uint32_t major) {
  char *result;
  size_t size;
  Downgrade d = {.out = open_memstream(&result, &size), .major = major};
  while (*text)
    text = downgrade_token(&d, text);
  fclose(d.out);
  return take_text(arena, result);
}
