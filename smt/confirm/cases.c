/* A query is assumptions and one large disjunction of things that could go wrong. Each of those is a case. */
#include "smt/confirm/confirmer.h"
#include "support/util.h"

/* Cases overlap, so their total size is limited to this many terms. */
enum { MOST_WORK = 200000, SMALL_CLAIM = 12 };

TermVec claim_parts(Smt *s, Arena *arena, Term t, Op junction) {
  Op dual = junction == OP_AND ? OP_OR : OP_AND;
  TermVec parts = {0}, stack = {0};
  Map seen = {0};
  VEC_PUSH(arena, &stack, t);
  while (stack.count) {
    Term part = VEC_POP(&stack);
    if (map_get(&seen, part)) continue;
    map_put(arena, &seen, part, 1);
    Term negated = smt_op(s, part) == OP_NOT ? smt_arg(s, part, 0) : NO_TERM;
    if (smt_op(s, part) == junction) {
      VEC_PUSH(arena, &stack, smt_arg(s, part, 1));
      VEC_PUSH(arena, &stack, smt_arg(s, part, 0));
    } else if (negated && smt_op(s, negated) == dual) {
      VEC_PUSH(arena, &stack, smt_not(s, smt_arg(s, negated, 1)));
      VEC_PUSH(arena, &stack, smt_not(s, smt_arg(s, negated, 0)));
    } else if (negated && smt_op(s, negated) == OP_NOT) {
      VEC_PUSH(arena, &stack, smt_arg(s, negated, 0));
    } else {
      VEC_PUSH(arena, &parts, part);
    }
  }
  return parts;
}

/* A conjunction. Its first facts come from the latest split, and the others are what that case is assumed under. */
typedef struct {
  TermVec facts;
  uint32_t own;
} ConfirmCase;

typedef struct {
  Confirmer *confirmer;
  Arena arena;
  Map sizes; /* of each term as a tree */
  uint32_t most_cases;
  VEC(ConfirmCase) cases;
} CaseSplitter;

static uint32_t measure(CaseSplitter *x, Term claim) {
  Smt *s = x->confirmer->smt;
  TermVec terms = smt_subterms(s, &x->arena, &claim, 1, 0);
  VEC_EACH (t, &terms) {
    uint64_t size = 1;
    for (uint32_t i = 0; i < smt_arity(s, *t); i++)
      size += map_get(&x->sizes, smt_arg(s, *t, i));
    map_put(&x->arena, &x->sizes, *t, min_u64(size, UINT32_MAX));
  }
  return terms.count;
}

static uint64_t size_of(const CaseSplitter *x, Term t) {
  const Smt *s = x->confirmer->smt;
  return map_get(&x->sizes, smt_op(s, t) == OP_NOT ? smt_arg(s, t, 0) : t);
}

/* Adds a case for each part of the largest of the case's own facts. False if that is no disjunction. */
static bool split(CaseSplitter *x, ConfirmCase whole) {
  Smt *s = x->confirmer->smt;
  uint32_t largest = 0;
  for (uint32_t i = 1; i < whole.own; i++)
    if (size_of(x, whole.facts.items[i]) > size_of(x, whole.facts.items[largest])) largest = i;
  TermVec parts = claim_parts(s, &x->arena, whole.facts.items[largest], OP_OR);
  if (parts.count < 2 || x->cases.count + parts.count > x->most_cases) return false;
  VEC_EACH (part, &parts) {
    ConfirmCase next = {claim_parts(s, &x->arena, *part, OP_AND), 0};
    next.own = next.facts.count;
    for (uint32_t i = 0; i < whole.facts.count; i++)
      if (i != largest) VEC_PUSH(&x->arena, &next.facts, whole.facts.items[i]);
    VEC_PUSH(&x->arena, &x->cases, next);
  }
  return true;
}

void confirm_cases(Confirmer *c, Term claim) {
  if (claim_is_done(c, &c->split, claim)) return;
  CaseSplitter x = {.confirmer = c};
  uint32_t size = measure(&x, claim);
  x.most_cases = size <= SMALL_CLAIM ? 1 : MOST_WORK / size;
  TermVec facts = claim_parts(c->smt, &x.arena, claim, OP_AND);
  VEC_PUSH(&x.arena, &x.cases, (ConfirmCase){facts, facts.count});
  for (uint32_t i = 0; i < x.cases.count && confirmer_goes_on(c); i++) {
    ConfirmCase next = x.cases.items[i];
    if (!split(&x, next)) confirm_conjunction(c, next.facts, next.own);
  }
  arena_free(&x.arena);
  claim_set_done(c, &c->split, claim);
}
