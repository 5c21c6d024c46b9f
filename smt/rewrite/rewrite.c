/* Tries the rules of rules.def in order, and remembers the outcome. */
#include "smt/rewrite/rewrite.h"

#include <assert.h>

#include "smt/float/float.h"
#include "smt/rewrite/rules.h"
#include "support/hash.h"

/* One constructor may nest rules this deep and take this many steps; past that, terms are stored as they come. */
enum { MOST_DEPTH = 64, FUEL = 4000, FIRST_MEMO_CAPACITY = 128 };

Rewriter *rewriter_new(Smt *s) {
  Rewriter *r = ARENA_NEW(s->arena, Rewriter);
  r->memo_capacity = FIRST_MEMO_CAPACITY;
  r->memo = ARENA_ARRAY(s->arena, RewriteMemo, r->memo_capacity);
  return r;
}

void rewriter_keep_floats(Rewriter *r) { r->keeps_floats = true; }

bool rewriter_enter(Smt *s) {
  Rewriter *r = s->rewriter;
  if (r->depth == 0) r->fuel = FUEL;
  if (r->depth == MOST_DEPTH || r->fuel == 0) return r->refusals++, false;
  r->depth++;
  r->fuel--;
  return true;
}

bool rewriter_is_pending(const Smt *s, Op op, uint32_t width, uint32_t aux, Term a, Term b, Term c) {
  RewriteMemo wanted = {width << 5 | op, aux, a, b, c, NO_TERM};
  for (const RewriteRequest *request = s->rewriter->pending; request; request = request->outer)
    if (!memcmp(&request->memo, &wanted, sizeof wanted)) return true;
  return false;
}

static RewriteMemo *memo_slot(const Rewriter *r, const RewriteMemo *wanted) {
  uint64_t hash = hash_mix(((uint64_t)wanted->a << 32 | wanted->b) +
                           ((uint64_t)(wanted->c + wanted->aux) << 24 ^ wanted->op_and_width) * 0x9e3779b97f4a7c15);
  uint32_t mask = r->memo_capacity - 1, at = (uint32_t)hash & mask;
  while (r->memo[at].result && memcmp(&r->memo[at], wanted, offsetof(RewriteMemo, result)) != 0)
    at = (at + 1) & mask;
  return &r->memo[at];
}

static void remember(Smt *s, const RewriteMemo *entry) {
  Rewriter *r = s->rewriter;
  if (++r->memo_count > r->memo_capacity / 4 * 3) {
    const RewriteMemo *old = r->memo, *end = old + r->memo_capacity;
    r->memo_capacity *= r->memo_capacity < 1 << 16 ? 4 : 2;
    r->memo = ARENA_ARRAY(s->arena, RewriteMemo, r->memo_capacity);
    for (; old < end; old++)
      if (old->result) *memo_slot(r, old) = *old;
  }
  *memo_slot(r, entry) = *entry;
}

static bool is_arithmetic(const Smt *s, const RewriteNode *n) {
  switch (n->op) {
  case OP_ADD:
  case OP_SUB:
  case OP_MUL:
  case OP_UREM:
  case OP_SREM:
  case OP_SHL: return true;
  case OP_NOT:
  case OP_CONCAT:
  case OP_EXTRACT:
  case OP_SEXT: return node_of(s, n->a)->arithmetic || node_of(s, n->b)->arithmetic;
  default: return false;
  }
}

static Term store_shape(Smt *s, const RewriteNode *n) {
  Term t = store_node(s, n->op, n->width, n->aux, n->a, n->b, n->c);
  TermNode *node = &s->nodes.items[t];
  if (node->settled) return t;
  node->settled = true;
  node->arithmetic = is_arithmetic(s, n);
  node->leaves = count_leaves(s, n->op, n->width, n->a, n->b, n->c) & 63;
  if (n->width > 1 && n->width <= KNOWN_BITS_WIDTH) {
    KnownBits unknown = known_bits_unknown(n->width);
    if (memcmp(&n->facts, &unknown, sizeof unknown) != 0) node->facts = arena_copy(s->arena, &n->facts, sizeof unknown);
  }
  return t;
}

static void shape_init(const Smt *s, RewriteNode *n, Op op, uint32_t width, uint32_t aux, Term a, Term b, Term c) {
  n->op = op, n->width = width, n->aux = aux, n->a = a, n->b = b, n->c = c;
  n->claim_count = 0;
  bool logic = width == 1 && (op <= OP_XOR || op == OP_ITE);
  n->facts =
      logic || width > KNOWN_BITS_WIDTH ? known_bits_unknown(width) : known_bits_derive(s, op, width, aux, a, b, c);
}

Term settle(Smt *s, Op op, uint32_t width, uint32_t aux, Term a, Term b, Term c) {
  RewriteNode n;
  shape_init(s, &n, op, width, aux, a, b, c);
  return store_shape(s, &n);
}

/* x  ==>  c, where bits and ranges leave one value */
Term rule_known_value(Smt *s, RewriteNode *n) {
  return n->facts.umin == n->facts.umax ? wide_const(s, n->width, n->facts.umin) : NO_TERM;
}

#define ON(op) (1u << OP_##op)
#define BITWISE (ON(AND) | ON(OR) | ON(XOR))
#define RING (ON(ADD) | ON(SUB) | ON(MUL))
#define DIVISIONS (ON(UDIV) | ON(UREM) | ON(SDIV) | ON(SREM))
#define SHIFTS (ON(SHL) | ON(LSHR) | ON(ASHR))
#define ORDERS (ON(ULT) | ON(SLT))
#define OVERFLOWS (ON(UMULO) | ON(SMULO))
#define ANY (~0u)

static Term apply_rules(Smt *s, RewriteNode *n) {
  uint32_t root = 1u << n->op;
  Term t;
#define RULE(name, roots, fires, miss)                                                                                 \
  if (root & (roots) && (t = rule_##name(s, n))) return s->rewriter->fired[RULE_##name]++, t;
#include "smt/rewrite/rules.def"
#undef RULE
  return n->op == OP_FLOAT ? float_rewrite(s, n->width, n->aux, n->a, n->b, n->c) : NO_TERM;
}

static void honour_claims(Smt *s, const RewriteNode *n, Term t, bool fresh) {
  for (const KeyClaim *claim = n->claims; claim < n->claims + n->claim_count; claim++) {
    if (claim->key && !key_term(s, claim->key)) key_offer(s, claim->key, not_if(s, claim->negated, t));
    /* A polynomial holds of a term of any shape; the other notes speak of this very operation. */
    bool applies = claim->note == NOTE_MODULAR ? !is_const(s, t) : fresh;
    if (claim->value && applies && !note_get(s, t, claim->note)) note_put(s, t, claim->note, claim->value);
  }
}

Term rewrite(Smt *s, Op op, uint32_t width, uint32_t aux, Term a, Term b, Term c) {
  if (op == OP_NOT && op_of(s, a) == OP_NOT) return arg_of(s, a, 0);
  if (op == OP_NOT && width == 1) return store_node(s, op, width, aux, a, b, c);
  bool commutes = 1u << op & (BITWISE | ON(ADD) | ON(MUL) | ON(EQ) | OVERFLOWS);
  if (commutes && !is_const(s, b) && (is_const(s, a) || a > b)) return rewrite(s, op, width, aux, b, a, c);

  RewriteMemo entry = {width << 5 | op, aux, a, b, c, NO_TERM};
  Term t = memo_slot(s->rewriter, &entry)->result;
  if (t) return t;
  if (rewriter_is_pending(s, op, width, aux, a, b, c) || !rewriter_enter(s)) return settle(s, op, width, aux, a, b, c);

  RewriteNode n;
  shape_init(s, &n, op, width, aux, a, b, c);
  RewriteRequest request = {entry, s->rewriter->pending};
  s->rewriter->pending = &request;
  t = apply_rules(s, &n);
  s->rewriter->pending = request.outer;
  assert(!t || width_of(s, t) == width);
  /* An equal term from the past may mention more than this one does. Quantifiers rely on no kind coming back. */
  if (node_of(s, t)->kinds & ~(node_of(s, a)->kinds | node_of(s, b)->kinds | node_of(s, c)->kinds)) t = NO_TERM;
  entry.result = t ? t : store_shape(s, &n);
  remember(s, &entry);
  honour_claims(s, &n, entry.result, !t);
  rewriter_leave(s);
  return entry.result;
}
