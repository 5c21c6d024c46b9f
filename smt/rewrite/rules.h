/* What the rules share. A rule gets an operation that is about to be built, and returns an equal term or NO_TERM.
 *
 * Sums, conjunctions and the like keep the shape in which they were first written, since that is what a solver does
 * best with. Their normal form is a key: whatever later comes to the same key is given the first term. */
#pragma once

#include "smt/rewrite/known_bits.h"

typedef enum {
#define RULE(name, roots, fires, miss) RULE_##name,
#include "smt/rewrite/rules.def"
#undef RULE
  RULE_COUNT
} Rule;

/* ---- Keys: interned strings of words, each with the term that stands for it ---- */

typedef uint32_t Key; /* never 0 */
typedef enum { KEY_PRODUCT, KEY_POLYNOMIAL, KEY_EQUATION, KEY_CONJUNCTION, KEY_PARITY, KEY_TABLE } KeyKind;

Key key_intern(Smt *s, KeyKind kind, const void *data, size_t size); /* size is a multiple of 8 */
const void *key_data(const Smt *s, Key key);
Term key_term(const Smt *s, Key key);    /* or NO_TERM */
void key_offer(Smt *s, Key key, Term t); /* the first offer stands */

/* ---- Notes: what has been worked out about a term; 0 if nothing ---- */

typedef enum {
  NOTE_MODULAR, /* the three polynomials of smt/rewrite/poly.h */
  NOTE_UNSIGNED,
  NOTE_SIGNED,
  NOTE_OPERANDS, /* the key of all the operands of an and, an or or an xor */
  NOTE_TABLE,    /* the key of its truth table */
  NOTE_ORIGIN,   /* a term that it is a slice of, and above that the slice's lowest bit */
} KeyRole;

uint64_t note_get(const Smt *s, Term t, KeyRole note);
void note_put(Smt *s, Term t, KeyRole note, uint64_t value);

/* ---- Rules ---- */

/* A key that the result is to stand for, whichever rule makes it. */
typedef struct {
  Key key;
  bool negated; /* the key is that of the result's complement */
  KeyRole note; /* where the result keeps `value`, if that is not 0 */
  uint64_t value;
} KeyClaim;

typedef struct {
  Op op;
  uint32_t width, aux;
  Term a, b, c;    /* of a commutative operation, a constant comes second */
  KnownBits facts; /* of the result, up to KNOWN_BITS_WIDTH */
  KeyClaim claims[3];
  uint32_t claim_count;
} RewriteNode;

#define RULE(name, roots, fires, miss) Term rule_##name(Smt *s, RewriteNode *n);
#include "smt/rewrite/rules.def"
#undef RULE

/* Which term a rule finds depends on what was built before. The memo makes the same request get the same answer. */
typedef struct RewriteMemo {
  uint32_t op_and_width, aux;
  Term a, b, c, result;
} RewriteMemo;

typedef struct RewriteRequest {
  RewriteMemo memo;
  const struct RewriteRequest *outer;
} RewriteRequest;
typedef struct {
  const void *data;
  uint32_t size_and_kind;
  Term term;
} KeyEntry;

struct Rewriter {
  RewriteMemo *memo;
  uint32_t memo_count, memo_capacity;
  VEC(KeyEntry) keys;
  Map keys_by_hash, notes;
  const RewriteRequest *pending; /* the requests that the rules are at work on, innermost first */
  uint32_t depth, fuel;
  bool keeps_floats;
  Key building; /* the key whose term is being spelled out, which must not be spelled out again */
  uint32_t fired[RULE_COUNT], refusals; /* for the tests: how often each rule fired, and the limits were met */
};

/* Every recursion among the rules goes through this pair, which bounds its depth and its work. */
bool rewriter_enter(Smt *s);
static inline void rewriter_leave(Smt *s) { s->rewriter->depth--; }

/* Whether building this would lead back to a rule that is still at work on it. */
bool rewriter_is_pending(const Smt *s, Op op, uint32_t width, uint32_t aux, Term a, Term b, Term c);

/* The term of exactly this shape, with its facts. Not all arguments are constants. */
Term settle(Smt *s, Op op, uint32_t width, uint32_t aux, Term a, Term b, Term c);

static inline Term build(Smt *s, Op op, Term a, Term b) {
  bool predicate = op >= OP_EQ && op <= OP_SMULO;
  return smt_make(s, op, predicate ? 1 : width_of(s, a), 0, a, b, NO_TERM);
}

static inline Term not_if(Smt *s, bool negate, Term t) { return negate ? smt_not(s, t) : t; }
static inline bool is_zero(Smt *s, Term t) { return is_const(s, t) && t == smt_zero(s, width_of(s, t)); }
static inline bool is_ones(Smt *s, Term t) { return is_const(s, t) && t == smt_ones(s, width_of(s, t)); }
static inline bool is_one(Smt *s, Term t) { return is_const(s, t) && t == smt_const(s, width_of(s, t), 1); }
static inline Term above(Smt *s, Term t, uint32_t low) { return smt_extract(s, t, low, width_of(s, t) - low); }

/* If t is `op` of x and something, that something. */
static inline Term other_operand(const Smt *s, Term t, Op op, Term x) {
  if (op_of(s, t) != op) return NO_TERM;
  return arg_of(s, t, 0) == x ? arg_of(s, t, 1) : arg_of(s, t, 1) == x ? arg_of(s, t, 0) : NO_TERM;
}

/* ---- Concatenations as lists (slices.c) ---- */

enum { MOST_PIECES = 64 };
typedef struct {
  Term items[MOST_PIECES]; /* the highest first */
  uint32_t count;
} Pieces;

/* Adds t's pieces at the low end; false if they do not fit. */
bool pieces_add(const Smt *s, Pieces *pieces, Term t);

/* ---- Selections (select.c) ---- */

enum { MOST_LEAVES = 24 };
typedef struct {
  Term condition, then, otherwise;
} Cases;

uint32_t count_leaves(const Smt *s, Op op, uint32_t width, Term a, Term b, Term c);
static inline uint32_t leaves_of(const Smt *s, Term t) {
  return is_const(s, t) ? 1 : width_of(s, t) == 1 ? 2 : node_of(s, t)->leaves;
}

/* t as a selection, if it is one or has leaves. */
bool as_cases(Smt *s, Term t, Cases *cases);
