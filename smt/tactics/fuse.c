/* A word that was loaded from memory is a list of bytes, each a term of its own, so a product of two has sixteen
 * summands and a long sum outgrows its polynomial. Here each such list becomes one variable, and the facts are
 * rewritten over those. That forgets where the bytes came from, so it serves for refutations only. */
#include "smt/tactics/fuse.h"

#include "smt/term/store.h"

enum { LONGEST_WORD = 16 };

/* The byte that a piece of a concatenation is, or is an end or an extension of; NO_TERM if there is none. */
static Term byte_of(const Smt *s, Term piece) {
  while (op_of(s, piece) == OP_SEXT || op_of(s, piece) == OP_EXTRACT || op_of(s, piece) == OP_NOT)
    piece = arg_of(s, piece, 0);
  return width_of(s, piece) == 8 && (op_of(s, piece) == OP_APPLY || op_of(s, piece) == OP_ITE) ? piece : NO_TERM;
}

/* Goals share their variables, so that what they have in common is rewritten once. */
static void name_word(Decider *d, Arena *arena, const Map *below, Term top, Map *slices) {
  Smt *s = d->smt;
  Term bytes[LONGEST_WORD];
  uint32_t count = 0;
  for (Term byte = top; byte && count < LONGEST_WORD; byte = (Term)map_get(below, byte))
    bytes[count++] = byte;
  uint64_t key = (uint64_t)count << 32 | top;
  Term word = (Term)map_get(&d->words, key);
  if (!word) word = smt_var(s, (VarInfo){.name = "word", .width = 8 * count, .kind = VAR_INPUT});
  map_put(smt_arena(s), &d->words, key, word);
  for (uint32_t i = 0; i < count; i++)
    map_put(arena, slices, bytes[i], smt_extract(s, word, 8 * (count - 1 - i), 8));
}

TermVec fuse_bytes(Decider *d, Arena *arena, const Term *facts, uint32_t count) {
  Smt *s = d->smt;
  TermVec terms = smt_subterms(s, arena, facts, count, VAR_ALL), highs = {0}, fused = {0};
  Map below = {0}, above = {0}, slices = {0};
  VEC_EACH (t, &terms) {
    if (op_of(s, *t) != OP_CONCAT) continue;
    Term rest = arg_of(s, *t, 1), high = byte_of(s, arg_of(s, *t, 0));
    Term low = byte_of(s, op_of(s, rest) == OP_CONCAT ? arg_of(s, rest, 0) : rest);
    if (!high || !low || high == low || map_get(&below, high) || map_get(&above, low)) continue;
    map_put(arena, &below, high, low);
    map_put(arena, &above, low, high);
    VEC_PUSH(arena, &highs, high);
  }
  VEC_EACH (high, &highs)
    if (!map_get(&above, *high)) name_word(d, arena, &below, *high, &slices);
  for (uint32_t i = 0; i < count && highs.count; i++) {
    Term fact = smt_substitute(s, arena, &slices, facts[i], VAR_ALL);
    VEC_PUSH(arena, &fused, fact);
  }
  return fused;
}
