/* Dropping the words that an instruction or a function can do without. */
#include <string.h>

#include "ir/llvm/shrink/draft.h"

static const char flags[] = " nsw nuw exact disjoint nneg samesign inbounds nusw nnan ninf nsz arcp contract afn "
                            "reassoc fast tail ";
static const char hints[] = " dso_local unnamed_addr local_unnamed_addr ";

static bool starts_with(const char *text, const char *prefix) { return strncmp(text, prefix, strlen(prefix)) == 0; }

/* " nsw" or ", !tbaa !3" */
static size_t flag_length(const char *text) {
  if (*text == ' ' && token_is_among(text + 1, token_length(text + 1), flags)) return 1 + token_length(text + 1);
  if (!starts_with(text, ", !")) return 0;
  size_t length = 2 + token_length(text + 2);
  return starts_with(text + length, " !") ? length + 1 + token_length(text + length + 1) : 0;
}

/* " noundef", " range(i8 0, 4)", " align 4", " #0", " "key"="value"" or a target line. An access's alignment follows a
 * comma, and stays: without it, LLVM would print the default. */
static size_t attribute_length(const char *text, char previous) {
  if (starts_with(text, "\ntarget ")) return 1 + strcspn(text + 1, "\n");
  if (*text != ' ' || previous == ',') return 0;
  size_t length = token_length(text + 1);
  const char *rest = text + 1 + length;
  if (text[1] == '"') return *rest == '=' ? 2 + length + token_length(rest + 1) : 0;
  if (text[1] == '#') return starts_with(rest, " = ") ? 0 : 1 + length;
  if (token_is_among(text + 1, length, " align ")) return 2 + length + token_length(rest + 1);
  if (!token_is_among(text + 1, length, hints) && !LLVMGetEnumAttributeKindForName(text + 1, length)) return 0;
  return 1 + length + token_bracket_length(rest);
}

uint32_t cut_words(Arena *arena, IrText *text, Reduction cut) {
  const char *in = arena_printf(arena, "\n%s", text->text);
  char *result = arena_alloc(arena, strlen(in) + 1), *out = result;
  uint32_t places = 0;
  for (char previous = 0; *in; previous = in[-1]) {
    size_t word = cut.kind == CUT_FLAG ? flag_length(in) : attribute_length(in, previous);
    size_t length = word ? word : token_length(in);
    if (!word || !cut_covers(cut, places++)) out = mempcpy(out, in, length);
    in += length;
  }
  if (cut.count) text->text = result;
  return places;
}
