/* And, or and xor as sets of operands, at any width. An or is the complement of the and of its operands' complements,
 * so both are sets of literals. A literal is twice a term that is no complement, plus 1 if it is negated. */
#include <string.h>

#include "smt/rewrite/rules.h"

enum { MOST_OPERANDS = 62, MOST_COMPARISONS = 256 };

typedef uint32_t BitwiseLiteral;
typedef struct {
  uint32_t count;
  BitwiseLiteral items[MOST_OPERANDS + 1]; /* ascending; the spare one pads the key */
} LiteralSet;

static BitwiseLiteral literal_of(const Smt *s, Term t, bool negated) {
  return op_of(s, t) == OP_NOT ? 2 * arg_of(s, t, 0) + !negated : 2 * t + negated;
}

static Term term_of(Smt *s, BitwiseLiteral literal, bool negated) {
  return not_if(s, (literal & 1) != negated, literal / 2);
}
static bool is_conjunction(const Smt *s, BitwiseLiteral l) { return op_of(s, l / 2) == (l & 1 ? OP_OR : OP_AND); }

/* The operands of a literal whose operation is the one in question; otherwise the literal alone, in `single`. */
static const LiteralSet *operands(const Smt *s, BitwiseLiteral literal, bool opens, LiteralSet *single) {
  Key key = opens ? (Key)note_get(s, literal / 2, NOTE_OPERANDS) : 0;
  if (key) return key_data(s, key);
  single->count = 1;
  single->items[0] = literal;
  return single;
}

static Key set_key(Smt *s, KeyKind kind, LiteralSet *set) {
  set->items[set->count] = 0;
  return key_intern(s, kind, set, (size_t)(set->count + 2) / 2 * 8);
}

static bool contains(const LiteralSet *set, BitwiseLiteral literal) {
  uint32_t low = 0, high = set->count;
  while (low < high) {
    uint32_t middle = (low + high) / 2;
    if (set->items[middle] == literal) return true;
    if (set->items[middle] < literal)
      low = middle + 1;
    else
      high = middle;
  }
  return false;
}

/* What both have is kept once, or with `cancel` not at all. False if the result is too large. */
static bool unite(const LiteralSet *a, const LiteralSet *b, bool cancel, LiteralSet *out) {
  out->count = 0;
  for (uint32_t i = 0, j = 0; i < a->count || j < b->count;) {
    BitwiseLiteral x = i < a->count ? a->items[i] : UINT32_MAX, y = j < b->count ? b->items[j] : UINT32_MAX;
    i += x <= y, j += y <= x;
    if (x == y && cancel) continue;
    if (out->count == MOST_OPERANDS) return false;
    out->items[out->count++] = min_u32(x, y);
  }
  return true;
}

/* x & 0, x & ~0, x & x, x & ~x and their kin */
Term rule_bitwise_unit(Smt *s, RewriteNode *n) {
  Term a = n->a, b = n->b;
  if (is_zero(s, b)) return n->op == OP_AND ? b : a;
  if (is_ones(s, b)) return n->op == OP_AND ? a : n->op == OP_OR ? b : smt_not(s, a);
  if (a == b) return n->op == OP_XOR ? smt_zero(s, n->width) : a;
  if (literal_of(s, a, false) != literal_of(s, b, true)) return NO_TERM;
  return n->op == OP_AND ? smt_zero(s, n->width) : smt_ones(s, n->width);
}

/* (x & c) & d  ==>  x & (c & d) */
Term rule_bitwise_constants(Smt *s, RewriteNode *n) {
  if (!is_const(s, n->b) || op_of(s, n->a) != n->op || !is_const(s, arg_of(s, n->a, 1))) return NO_TERM;
  return build(s, n->op, arg_of(s, n->a, 0), build(s, n->op, arg_of(s, n->a, 1), n->b));
}

/* ~a ^ b  ==>  ~(a ^ b) */
Term rule_xor_of_not(Smt *s, RewriteNode *n) {
  if (op_of(s, n->a) == OP_NOT) return smt_not(s, smt_xor(s, arg_of(s, n->a, 0), n->b));
  return op_of(s, n->b) == OP_NOT ? smt_not(s, smt_xor(s, n->a, arg_of(s, n->b, 0))) : NO_TERM;
}

/* Xors of the same operands are one term, and an operand that comes twice goes. */
Term rule_same_parity(Smt *s, RewriteNode *n) {
  LiteralSet one_a, one_b, all;
  const LiteralSet *a = operands(s, 2 * n->a, op_of(s, n->a) == OP_XOR, &one_a);
  const LiteralSet *b = operands(s, 2 * n->b, op_of(s, n->b) == OP_XOR, &one_b);
  if (!unite(a, b, true, &all)) return NO_TERM;
  if (all.count < 2) return all.count ? all.items[0] / 2 : smt_zero(s, n->width);
  Key key = set_key(s, KEY_PARITY, &all);
  if (key_term(s, key)) return key_term(s, key);
  n->claims[n->claim_count++] = (KeyClaim){key, false, NOTE_OPERANDS, key};
  if (all.count >= a->count + b->count || all.count > 8) return NO_TERM;
  Term t = all.items[0] / 2;
  for (uint32_t i = 1; i < all.count; i++)
    t = smt_xor(s, t, all.items[i] / 2);
  return t;
}

/* The conjunction of the literals, where one that was rewritten has become `replacement`. */
static Term conjoin(Smt *s, const LiteralSet *set, uint32_t replaced, Term replacement) {
  Term t = replacement;
  for (uint32_t i = 0; i < set->count; i++)
    if (i != replaced) t = smt_and(s, t, term_of(s, set->items[i], false));
  return t;
}

/* The conjunction `set`, simplified on the assumption of `known`; NO_TERM if that changes nothing. */
static Term assuming(Smt *s, uint32_t width, const LiteralSet *set, const LiteralSet *known) {
  uint32_t comparisons = 0;
  for (uint32_t i = set->count; i-- > 0 && comparisons < MOST_COMPARISONS;) {
    LiteralSet single, open;
    if (!is_conjunction(s, set->items[i] ^ 1)) continue;
    const LiteralSet *denied = operands(s, set->items[i] ^ 1, true, &single);
    comparisons += denied->count;
    open.count = 0;
    for (uint32_t j = 0; j < denied->count; j++) {
      if (contains(known, denied->items[j] ^ 1)) return conjoin(s, set, i, smt_ones(s, width));
      if (!contains(known, denied->items[j])) open.items[open.count++] = denied->items[j];
    }
    /* Leaving out some operands of a large clause would copy it, which is not worth it on a long path. */
    if (open.count < denied->count && open.count <= 4)
      return conjoin(s, set, i, smt_not(s, conjoin(s, &open, open.count, smt_ones(s, width))));
  }
  return NO_TERM;
}

/* Ands of the same operands are one term, and so are ors. Each side may assume the other:
 * a & ~a  ==>  0;  a & (a | b)  ==>  a;  ~a & (a | b)  ==>  ~a & b */
Term rule_same_operands(Smt *s, RewriteNode *n) {
  bool negated = n->op == OP_OR;
  BitwiseLiteral x = literal_of(s, n->a, negated), y = literal_of(s, n->b, negated);
  LiteralSet one_a, one_b, all;
  const LiteralSet *a = operands(s, x, is_conjunction(s, x), &one_a), *b = operands(s, y, is_conjunction(s, y), &one_b);
  bool clash = contains(a, y ^ 1) || contains(b, x ^ 1), fits = unite(a, b, false, &all);
  for (uint32_t i = 1; fits && i < all.count; i++)
    clash |= (all.items[i - 1] ^ 1) == all.items[i];
  if (clash) return not_if(s, negated, smt_zero(s, n->width));
  if (fits && all.count == a->count) return n->a;
  if (fits && all.count == b->count) return n->b;

  if (fits) {
    Key key = set_key(s, KEY_CONJUNCTION, &all);
    if (key_term(s, key)) return not_if(s, negated, key_term(s, key));
    n->claims[n->claim_count++] = (KeyClaim){key, negated, NOTE_OPERANDS, key};
  }
  Term simpler = b->count <= 8 ? assuming(s, n->width, b, a) : NO_TERM;
  if (simpler) return build(s, n->op, n->a, not_if(s, negated, simpler));
  simpler = a->count <= 8 ? assuming(s, n->width, a, b) : NO_TERM;
  return simpler ? build(s, n->op, not_if(s, negated, simpler), n->b) : NO_TERM;
}

/* (a & b) | (a & ~b)  ==>  a, which is how the two sides of a branch meet again */
Term rule_rejoin(Smt *s, RewriteNode *n) {
  bool negated = n->op == OP_AND;
  BitwiseLiteral x = literal_of(s, n->a, negated), y = literal_of(s, n->b, negated);
  if (!is_conjunction(s, x) || !is_conjunction(s, y)) return NO_TERM;
  for (uint32_t i = 0; i < 4; i++) {
    BitwiseLiteral shared = literal_of(s, arg_of(s, x / 2, i / 2), x & 1),
                   rest = literal_of(s, arg_of(s, x / 2, !(i / 2)), x & 1);
    if (shared == literal_of(s, arg_of(s, y / 2, i % 2), y & 1) &&
        (rest ^ 1) == literal_of(s, arg_of(s, y / 2, !(i % 2)), y & 1))
      return term_of(s, shared, negated);
  }
  return NO_TERM;
}
