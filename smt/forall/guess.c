/* The first instance. Most of a target is its source over again, so each source variable takes the target's variable
 * that stands in the same place. Then the two sides' terms become one, and rewriting ends the problem. */
#include <stdlib.h>

#include "smt/forall/instance.h"
#include "support/hash.h"
#include "support/util.h"

typedef struct {
  Term term;
  uint32_t size; /* as a tree; it saturates */
} Sized;

typedef struct {
  Smt *smt;
  Arena *arena;
  Map guesses;
  Map shapes; /* a hash that is blind to the side, and to which of a family's variables stands where */
  Map paired; /* terms of either side that have met a counterpart */
} Guesser;

static bool commutes(Op op) {
  return op == OP_AND || op == OP_OR || op == OP_XOR || op == OP_ADD || op == OP_MUL || op == OP_EQ || op == OP_UMULO ||
         op == OP_SMULO;
}

static uint64_t shape(const Guesser *g, Term t) {
  uint64_t known = map_get(&g->shapes, t);
  return known ? known : hash_mix(t);
}

static uint64_t variable_shape(const Smt *s, Term var, bool undef) { return hash_add(variable_family(s, var), undef); }

static uint64_t compute_shape(const Guesser *g, Term t) {
  const Smt *s = g->smt;
  if (smt_op(s, t) == OP_VAR) return variable_shape(s, t, smt_kinds(s, t) & VAR_ANY_UNDEF);
  uint64_t hash = hash_add(hash_add(smt_op(s, t), smt_width(s, t)), smt_aux(s, t));
  if (commutes(smt_op(s, t))) return hash_add(hash, shape(g, smt_arg(s, t, 0)) + shape(g, smt_arg(s, t, 1)));
  for (uint32_t i = 0; i < smt_arity(s, t); i++)
    hash = hash_add(hash, shape(g, smt_arg(s, t, i)));
  return hash;
}

/* An earlier guess stands, and the order of the quantifiers is kept even if two shapes collide. */
static void bind(Guesser *g, Term var, Term value) {
  const Smt *s = g->smt;
  uint32_t later = VAR_ANY_SOURCE | (smt_kinds(s, var) & VAR_SOURCE_CHOICE ? VAR_OBSERVER : 0);
  if (!map_get(&g->guesses, var) && !(smt_kinds(s, value) & later) && smt_width(s, var) == smt_width(s, value))
    map_put(g->arena, &g->guesses, var, value);
}

static void pair_up(Guesser *g, Term source, Term target) {
  const Smt *s = g->smt;
  TermVec stack = {0};
  VEC_PUSH(g->arena, &stack, source);
  VEC_PUSH(g->arena, &stack, target);
  while (stack.count) {
    Term b = VEC_POP(&stack), a = VEC_POP(&stack);
    if (!(smt_kinds(s, a) & VAR_ANY_SOURCE) || map_get(&g->paired, a) || smt_op(s, a) != smt_op(s, b)) continue;
    map_put(g->arena, &g->paired, a, 1);
    map_put(g->arena, &g->paired, b, 1);
    if (smt_op(s, a) == OP_VAR) bind(g, a, b);
    bool swap = commutes(smt_op(s, a)) && shape(g, smt_arg(s, a, 0)) != shape(g, smt_arg(s, b, 0));
    for (uint32_t i = 0; i < min_u32(smt_arity(s, a), smt_arity(s, b)); i++) {
      VEC_PUSH(g->arena, &stack, smt_arg(s, a, i));
      VEC_PUSH(g->arena, &stack, smt_arg(s, b, swap ? 1 - i : i));
    }
  }
}

static int largest_then_oldest(const void *a, const void *b) {
  const Sized *x = a, *y = b;
  if (x->size != y->size) return x->size > y->size ? -1 : 1;
  return (x->term > y->term) - (x->term < y->term);
}

typedef struct {
  TermVec terms;
  uint32_t next;
} Twins;

/* The target's terms by their shape, oldest first. */
static Map group_by_shape(Guesser *g, const Sized *order, uint32_t count) {
  Map groups = {0};
  for (uint32_t i = 0; i < count; i++) {
    if (smt_kinds(g->smt, order[i].term) & VAR_ANY_SOURCE) continue;
    Twins *twins = map_get_pointer(&groups, shape(g, order[i].term));
    if (!twins) map_put_pointer(g->arena, &groups, shape(g, order[i].term), twins = ARENA_NEW(g->arena, Twins));
    VEC_PUSH(g->arena, &twins->terms, order[i].term);
  }
  return groups;
}

static Sized *order_by_size(Guesser *g, TermVec terms) {
  Sized *order = ARENA_ARRAY(g->arena, Sized, terms.count);
  Map sizes = {0};
  for (uint32_t i = 0; i < terms.count; i++) {
    Term t = terms.items[i];
    uint64_t size = 1;
    for (uint32_t k = 0; k < smt_arity(g->smt, t); k++)
      size += map_get(&sizes, smt_arg(g->smt, t, k));
    order[i] = (Sized){t, (uint32_t)min_u64(size, UINT32_MAX)};
    map_put(g->arena, &sizes, t, order[i].size);
    map_put(g->arena, &g->shapes, t, compute_shape(g, t) | 1);
  }
  qsort(order, terms.count, sizeof *order, largest_then_oldest);
  return order;
}

/* Largest terms first, each with the oldest free term of its shape. A variable that finds none free shares one. */
static void guess_by_place(Guesser *g, TermVec terms) {
  const Smt *s = g->smt;
  Sized *order = order_by_size(g, terms);
  Map groups = group_by_shape(g, order, terms.count);
  for (uint32_t i = 0; i < terms.count; i++) {
    Term t = order[i].term;
    if (!(smt_kinds(s, t) & VAR_ANY_SOURCE) || smt_kinds(s, t) & VAR_ANY_TARGET || map_get(&g->paired, t)) continue;
    Twins *twins = map_get_pointer(&groups, shape(g, t));
    if (!twins && smt_op(s, t) == OP_VAR) twins = map_get_pointer(&groups, variable_shape(s, t, false) | 1);
    if (!twins) continue;
    while (twins->next < twins->terms.count && map_get(&g->paired, twins->terms.items[twins->next]))
      twins->next++;
    if (twins->next < twins->terms.count || smt_op(s, t) == OP_VAR)
      pair_up(g, t, twins->terms.items[twins->next++ % twins->terms.count]);
  }
}

/* In `undef ? u : x`, taking x for u makes the choice vanish. */
static void guess_other_arm(Guesser *g, Term ite) {
  for (uint32_t arm = 1; arm <= 2; arm++) {
    Term var = smt_arg(g->smt, ite, arm);
    if (smt_op(g->smt, var) == OP_VAR && smt_kinds(g->smt, var) & VAR_ANY_SOURCE)
      bind(g, var, smt_arg(g->smt, ite, 3 - arm));
  }
}

Map guess_counterparts(Smt *s, Arena *arena, const ForallProblem *problem, Term matrix) {
  Guesser g = {.smt = s, .arena = arena};
  for (uint32_t i = 0; i < problem->guess_count; i++)
    bind(&g, problem->guesses[i].choice, problem->guesses[i].guess);
  TermVec terms = smt_subterms(s, arena, &matrix, 1, VAR_ANY_SOURCE | VAR_ANY_TARGET);
  guess_by_place(&g, terms);
  VEC_EACH (t, &terms)
    if (smt_op(s, *t) == OP_ITE) guess_other_arm(&g, *t);
  VEC_EACH (t, &terms)
    if (smt_op(s, *t) == OP_VAR && smt_kinds(s, *t) & VAR_ANY_SOURCE) bind(&g, *t, smt_zero(s, smt_width(s, *t)));
  return g.guesses;
}
