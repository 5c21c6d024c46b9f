/* How terms are kept. Nothing outside smt/ looks in here. */
#pragma once

#include "smt/term.h"
#include "support/util.h"

typedef struct KnownBits KnownBits;
typedef struct Rewriter Rewriter;
typedef struct ProofLog ProofLog;

typedef struct {
  uint8_t op, arity, kinds;
  uint8_t leaves : 6;     /* how many constants the term selects among, if it does only that (smt/rewrite/select.c) */
  uint8_t arithmetic : 1; /* its polynomial may have more to say than its shape */
  uint8_t settled : 1;    /* the rewriter has filled in these and the facts */
  uint32_t width, aux;
  Term args[3];
  union {
    uint64_t value;         /* of a constant of up to 64 bits */
    const uint64_t *words;  /* of a wider one */
    const KnownBits *facts; /* of any other term; NULL if nothing is known */
  };
} TermNode;

struct Smt {
  Arena *arena;
  VEC(TermNode) nodes; /* moves as it grows, so a TermNode pointer is stale after any term is built */
  VEC(const VarInfo *) vars;
  uint64_t *slots; /* open addressing; the high half is part of the hash, the low half a term */
  uint32_t slot_count;
  Rewriter *rewriter;  /* NULL while rewriting is off */
  ProofLog *log;       /* smt/confirm.h; or NULL */
  ProofLog *recording; /* the same, but NULL during a pause */
};

enum { TERM_FALSE = 1, TERM_TRUE = 2 };

static inline const TermNode *node_of(const Smt *s, Term t) { return &s->nodes.items[t]; }
static inline Op op_of(const Smt *s, Term t) { return (Op)s->nodes.items[t].op; }
static inline uint32_t width_of(const Smt *s, Term t) { return s->nodes.items[t].width; }
static inline uint32_t aux_of(const Smt *s, Term t) { return s->nodes.items[t].aux; }
static inline Term arg_of(const Smt *s, Term t, uint32_t i) { return s->nodes.items[t].args[i]; }
static inline bool is_const(const Smt *s, Term t) { return op_of(s, t) == OP_CONST; }
static inline uint32_t word_count(uint32_t width) { return (width + 63) / 64; }
static inline int64_t sign_extend(uint64_t value, uint32_t width) {
  return (int64_t)(value << (64 - width)) >> (64 - width);
}

/* The term of exactly this shape, with no folding and no rule. */
Term store_node(Smt *s, Op op, uint32_t width, uint32_t aux, Term a, Term b, Term c);

/* The constant that an operation on constants comes to. Not for OP_APPLY. */
Term fold_constants(Smt *s, Op op, uint32_t width, uint32_t aux, Term a, Term b, Term c);

/* What a walk does at each term that it enters, once it has done the term's arguments: `args` are their results. */
typedef Term (*RebuildFn)(void *context, Term t, const Term args[3]);

/* Maps t from the leaves up, remembering results in `map`. Subterms without one of `kinds` (0: none such) stay. */
Term walk_rebuild(Smt *s, Arena *arena, Map *map, Term t, uint32_t kinds, RebuildFn rebuild, void *context);

/* t with other arguments. */
Term smt_remake(Smt *s, Term t, const Term args[3]);
