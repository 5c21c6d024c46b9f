/* Slices, concatenations and extensions. A concatenation is a list, nested to the right, in which no two neighbours
 * could be one piece. */
#include "smt/rewrite/rules.h"

/* A slice of a slice, of an extension or of a concatenation  ==>  slices of what they are made of */
Term rule_slice_of_parts(Smt *s, RewriteNode *n) {
  Term t = n->a;
  uint32_t low = n->aux, width = n->width;
  while (op_of(s, t) == OP_CONCAT) {
    uint32_t split = width_of(s, arg_of(s, t, 1));
    if (low < split && low + width > split) break;
    t = arg_of(s, t, low < split);
    if (low >= split) low -= split;
  }
  if (t != n->a) return smt_extract(s, t, low, width);

  Term a = arg_of(s, t, 0), b = arg_of(s, t, 1);
  switch (op_of(s, t)) {
  case OP_EXTRACT: return smt_extract(s, a, aux_of(s, t) + low, width);
  case OP_SEXT:
    if (low + width <= width_of(s, a)) return smt_extract(s, a, low, width);
    return smt_sext(s, above(s, a, min_u32(low, width_of(s, a) - 1)), width);
  case OP_CONCAT: {
    Term high = smt_trunc(s, a, low + width - width_of(s, b));
    return smt_concat(s, high, above(s, b, low));
  }
  default: return NO_TERM;
  }
}

/* (a & b)[i..j]  ==>  a[i..j] & b[i..j], and so for every operation that treats each bit alone */
Term rule_slice_of_bitwise(Smt *s, RewriteNode *n) {
  Op op = op_of(s, n->a);
  if (op != OP_NOT && op != OP_AND && op != OP_OR && op != OP_XOR && op != OP_ITE) return NO_TERM;
  Term args[3];
  for (uint32_t i = 0; i < 3; i++) {
    args[i] = arg_of(s, n->a, i);
    if (args[i] && (op != OP_ITE || i > 0)) args[i] = smt_extract(s, args[i], n->aux, n->width);
  }
  uint32_t before = smt_term_count(s);
  Term t = smt_make(s, op, n->width, 0, args[0], args[1], args[2]);
  if (op != OP_NOT && !is_const(s, t) && (t >= before || op_of(s, t) == op) && op_of(s, t) != OP_CONCAT)
    note_put(s, t, NOTE_ORIGIN, (uint64_t)n->aux << 32 | n->a);
  return t;
}

/* sext(sext(x))  ==>  sext(x);  sext(h : l)  ==>  sext(h) : l;  with a known sign, a constant in front */
Term rule_extension(Smt *s, RewriteNode *n) {
  Term a = n->a, inner = arg_of(s, a, 0), low = arg_of(s, a, 1);
  if (op_of(s, a) == OP_SEXT) return smt_sext(s, inner, n->width);
  if (op_of(s, a) == OP_CONCAT) return smt_concat(s, smt_sext(s, inner, n->width - width_of(s, low)), low);
  if (!has_known_bits(s, a)) return NO_TERM;
  KnownBits f = known_bits_of(s, a);
  if (f.smin < 0 && f.smax >= 0) return NO_TERM;
  return smt_concat(s, smt_const_signed(s, n->width - width_of(s, a), f.smin < 0 ? -1 : 0), a);
}

bool pieces_add(const Smt *s, Pieces *pieces, Term t) {
  for (; pieces->count < MOST_PIECES; t = arg_of(s, t, 1)) {
    pieces->items[pieces->count++] = op_of(s, t) == OP_CONCAT ? arg_of(s, t, 0) : t;
    if (op_of(s, t) != OP_CONCAT) return true;
  }
  return false;
}

/* (a : b) : c  ==>  a : (b : c), unless the list is so long that appending to it would be slow */
Term rule_flatten(Smt *s, RewriteNode *n) {
  if (op_of(s, n->a) != OP_CONCAT) return NO_TERM;
  Pieces pieces;
  pieces.count = 0;
  if (!pieces_add(s, &pieces, n->a)) return NO_TERM;
  Term t = n->b;
  while (pieces.count)
    t = smt_concat(s, pieces.items[--pieces.count], t);
  return t;
}

static Term origin_of(const Smt *s, Term t, uint32_t *low) {
  if (op_of(s, t) == OP_EXTRACT) return *low = aux_of(s, t), arg_of(s, t, 0);
  uint64_t origin = is_const(s, t) ? 0 : note_get(s, t, NOTE_ORIGIN);
  return *low = (uint32_t)(origin >> 32), (Term)origin;
}

/* Slices of a variable are always plain, so there is no need to build one just to compare it. */
static bool is_slice(Smt *s, Term t, Term whole, uint32_t low) {
  if (low + width_of(s, t) > width_of(s, whole)) return false;
  if (op_of(s, t) == OP_EXTRACT && arg_of(s, t, 0) == whole) return aux_of(s, t) == low;
  if (op_of(s, whole) == OP_VAR || op_of(s, whole) == OP_APPLY) return false;
  return smt_extract(s, whole, low, width_of(s, t)) == t;
}

/* A slice that is being taken apart stays apart. */
static Term slice_again(Smt *s, Term whole, uint32_t low, uint32_t width) {
  if (rewriter_is_pending(s, OP_EXTRACT, width, low, whole, NO_TERM, NO_TERM)) return NO_TERM;
  return smt_extract(s, whole, low, width);
}

static Term merge_slices(Smt *s, Term high, Term low) {
  uint32_t low_width = width_of(s, low), width = width_of(s, high) + low_width, at;
  Term whole = origin_of(s, high, &at);
  if (whole && at >= low_width && is_slice(s, low, whole, at - low_width))
    return slice_again(s, whole, at - low_width, width);
  whole = is_const(s, high) ? NO_TERM : origin_of(s, low, &at);
  return whole && is_slice(s, high, whole, at + low_width) ? slice_again(s, whole, at, width) : NO_TERM;
}

/* One piece for two neighbours, or NO_TERM. */
static Term merge(Smt *s, Term high, Term low) {
  uint32_t width = width_of(s, high) + width_of(s, low);
  Op op = op_of(s, high);
  if (op == OP_CONST) return is_const(s, low) ? smt_concat(s, high, low) : NO_TERM;
  Term a = arg_of(s, high, 0), b = arg_of(s, low, 0), merged = NO_TERM;
  if (op == OP_NOT && op_of(s, low) == OP_NOT && (merged = merge(s, a, b))) return smt_not(s, merged);
  if ((merged = merge_slices(s, high, low))) return merged;

  Term bit = op == OP_SEXT ? a : high;
  if (width_of(s, bit) == 1 && !is_const(s, low) && is_slice(s, bit, low, width_of(s, low) - 1))
    return smt_sext(s, low, width);
  if (op == OP_SEXT && (merged = merge(s, a, low))) return smt_sext(s, merged, width);
  if (op != OP_ITE || op_of(s, low) != OP_ITE || a != b) return NO_TERM;
  Term then = smt_concat(s, arg_of(s, high, 1), arg_of(s, low, 1));
  return smt_ite(s, a, then, smt_concat(s, arg_of(s, high, 2), arg_of(s, low, 2)));
}

/* x[j..k] : x[i..j]  ==>  x[i..k], however the two slices have been rewritten; copies of a sign become an extension */
Term rule_merge_pieces(Smt *s, RewriteNode *n) {
  bool list = op_of(s, n->b) == OP_CONCAT;
  Term merged = merge(s, n->a, list ? arg_of(s, n->b, 0) : n->b);
  if (!merged || !list) return merged;
  return op_of(s, merged) == OP_CONCAT && arg_of(s, merged, 0) == n->a ? NO_TERM
                                                                       : smt_concat(s, merged, arg_of(s, n->b, 1));
}

/* The operation on the bits [low, low + width) of its operands. */
static Term on_slices(Smt *s, const RewriteNode *n, uint32_t low, uint32_t width) {
  Term a = n->op == OP_ITE ? n->a : smt_extract(s, n->a, low, width), b = smt_extract(s, n->b, low, width);
  return smt_make(s, n->op, width, 0, a, b, n->c ? smt_extract(s, n->c, low, width) : NO_TERM);
}

/* An operation whose high bits are known, or copies of the sign, is done at the width that remains. So it no longer
 * matters how far a program has widened its operands. */
Term rule_narrow(Smt *s, RewriteNode *n) {
  if (n->width == 1 || n->width > KNOWN_BITS_WIDTH) return NO_TERM;
  uint32_t width = wide_length(~(n->facts.zeros | n->facts.ones) & wide_mask(n->width));
  if (width == 0) return wide_const(s, n->width, n->facts.ones);
  if (width < n->width) {
    Term high = wide_const(s, n->width - width, n->facts.ones >> width);
    return smt_concat(s, high, on_slices(s, n, 0, width));
  }
  width = known_bits_signed_width(&n->facts);
  return width < n->width ? smt_sext(s, on_slices(s, n, 0, width), n->width) : NO_TERM;
}

/* c ? a : k, b : k  ==>  (c ? a, b) : k, for low bits that are known */
Term rule_select_known_low(Smt *s, RewriteNode *n) {
  uint32_t known = trailing_zeros(~(n->facts.zeros | n->facts.ones));
  if (known == 0 || known >= n->width) return NO_TERM;
  return smt_concat(s, on_slices(s, n, known, n->width - known), wide_const(s, known, n->facts.ones));
}

enum { MOST_FIELDS = 16 };

/* Where the pieces of a concatenation, or the runs of equal bits in a constant, begin; false if at too many places. */
static bool mark_fields(const Smt *s, Term t, uint32_t starts[MOST_FIELDS], uint32_t *count) {
  Pieces pieces;
  pieces.count = 0;
  if (!pieces_add(s, &pieces, t)) return false;
  uint32_t low = width_of(s, t);
  for (uint32_t i = 0; i < pieces.count; i++) {
    Term piece = pieces.items[i];
    uint32_t width = width_of(s, piece);
    low -= width;
    for (uint32_t word = 0; word < (is_const(s, piece) ? word_count(width) : 1); word++) {
      uint64_t changes = word == 0;
      if (is_const(s, piece)) {
        const uint64_t *bits = smt_const_words(s, piece) + word;
        changes |= (*bits ^ (*bits << 1 | (word ? bits[-1] >> 63 : 0))) & low_mask(width - 64 * word);
      }
      for (; changes; changes &= changes - 1) {
        uint32_t start = low + 64 * word + (uint32_t)__builtin_ctzll(changes), at = 0;
        while (at < *count && starts[at] < start)
          at++;
        if (at < *count && starts[at] == start) continue;
        if (*count == MOST_FIELDS) return false;
        for (uint32_t j = (*count)++; j > at; j--)
          starts[j] = starts[j - 1];
        starts[at] = start;
      }
    }
  }
  return true;
}

/* A bitwise operation with a mask or a concatenation is done field by field. Bitfields vanish here. */
Term rule_by_fields(Smt *s, RewriteNode *n) {
  if (op_of(s, n->a) != OP_CONCAT && op_of(s, n->b) != OP_CONCAT && !is_const(s, n->b)) return NO_TERM;
  uint32_t starts[MOST_FIELDS + 1], count = 0;
  if (!mark_fields(s, n->a, starts, &count) || !mark_fields(s, n->b, starts, &count) || count < 2) return NO_TERM;
  starts[count] = n->width;
  Term t = on_slices(s, n, 0, starts[1]);
  for (uint32_t i = 1; i < count; i++)
    t = smt_concat(s, on_slices(s, n, starts[i], starts[i + 1] - starts[i]), t);
  return t;
}

/* ~(h : l)  ==>  ~h : ~l;  ~sext(x)  ==>  sext(~x) */
Term rule_not_of_parts(Smt *s, RewriteNode *n) {
  if (op_of(s, n->a) == OP_SEXT) return smt_sext(s, smt_not(s, arg_of(s, n->a, 0)), n->width);
  Pieces pieces;
  pieces.count = 0;
  if (op_of(s, n->a) != OP_CONCAT || !pieces_add(s, &pieces, n->a)) return NO_TERM;
  Term t = smt_not(s, pieces.items[--pieces.count]);
  while (pieces.count)
    t = smt_concat(s, smt_not(s, pieces.items[--pieces.count]), t);
  return t;
}
