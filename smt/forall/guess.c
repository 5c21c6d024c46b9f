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

/* Which of the target's terms the source's take, where the source has more of a shape. */
typedef enum {
  SHARE_IN_TURN,
  SHARE_WITH_NEIGHBOURS, /* each iteration of a loop stays with its own */
  SHARE_FROM_THE_END,
  SHARE_COUNT
} GuessOrder;

typedef struct {
  Smt *smt;
  Arena *arena;
  GuessOrder sharing;
  bool by_age; /* variables alone are paired: rewriting can give like computations unlike shapes */
  bool shared; /* the source had more terms of some shape than the target */
  Map guesses;
  Map shapes;        /* a hash that is blind to the side, and to which of a family's variables stands where */
  Map target_undefs; /* their families */
  Map paired;        /* terms of either side that have met a counterpart */
} InstanceGuesser;

/* In its first two arguments. Taking every float operation for one costs at most a guess. */
static bool commutes(Op op) {
  return op == OP_AND || op == OP_OR || op == OP_XOR || op == OP_ADD || op == OP_MUL || op == OP_EQ || op == OP_UMULO ||
         op == OP_SMULO || op == OP_FLOAT;
}

static uint64_t shape(const InstanceGuesser *g, Term t) {
  uint64_t known = map_get(&g->shapes, t);
  return known ? known : hash_mix(t);
}

/* An undef of a family that the target has only fixed is taken for one of those. */
static uint64_t variable_shape(const InstanceGuesser *g, Term var) {
  uint64_t family = variable_family(g->smt, var);
  return hash_add(family, smt_kinds(g->smt, var) & VAR_ANY_UNDEF && map_get(&g->target_undefs, family));
}

static uint64_t compute_shape(const InstanceGuesser *g, Term t) {
  const Smt *s = g->smt;
  if (smt_op(s, t) == OP_VAR) return variable_shape(g, t);
  uint64_t hash = hash_add(hash_add(smt_op(s, t), smt_width(s, t)), smt_aux(s, t));
  bool either_way = commutes(smt_op(s, t));
  if (either_way) hash = hash_add(hash, shape(g, smt_arg(s, t, 0)) + shape(g, smt_arg(s, t, 1)));
  for (uint32_t i = either_way ? 2 : 0; i < smt_arity(s, t); i++)
    hash = hash_add(hash, shape(g, smt_arg(s, t, i)));
  return hash;
}

/* An earlier guess stands, and the order of the quantifiers is kept even if two shapes collide. */
static void bind(InstanceGuesser *g, Term var, Term value) {
  const Smt *s = g->smt;
  uint32_t later = VAR_ANY_SOURCE | (smt_kinds(s, var) & VAR_SOURCE_CHOICE ? VAR_OBSERVER : 0);
  if (!map_get(&g->guesses, var) && !(smt_kinds(s, value) & later) && smt_width(s, var) == smt_width(s, value))
    map_put(g->arena, &g->guesses, var, value);
}

static void pair_up(InstanceGuesser *g, Term source, Term target) {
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
    bool swap =
        commutes(smt_op(s, a)) && smt_arity(s, b) > 1 && shape(g, smt_arg(s, a, 0)) != shape(g, smt_arg(s, b, 0));
    for (uint32_t i = 0; i < min_u32(smt_arity(s, a), smt_arity(s, b)); i++) {
      VEC_PUSH(g->arena, &stack, smt_arg(s, a, i));
      VEC_PUSH(g->arena, &stack, smt_arg(s, b, swap && i < 2 ? 1 - i : i));
    }
  }
}

static int largest_then_oldest(const void *a, const void *b) {
  const Sized *x = a, *y = b;
  if (x->size != y->size) return x->size > y->size ? -1 : 1;
  return (x->term > y->term) - (x->term < y->term);
}

/* Terms by their shape, oldest first: those with source variables alone, or those with none. */
static Map group_by_shape(InstanceGuesser *g, const Sized *order, uint32_t count, bool of_source) {
  Map groups = {0};
  for (uint32_t i = 0; i < count; i++) {
    if (smt_kinds(g->smt, order[i].term) & (of_source ? VAR_ANY_TARGET : VAR_ANY_SOURCE)) continue;
    TermVec *twins = map_get_pointer(&groups, shape(g, order[i].term));
    if (!twins) map_put_pointer(g->arena, &groups, shape(g, order[i].term), twins = ARENA_NEW(g->arena, TermVec));
    VEC_PUSH(g->arena, twins, order[i].term);
  }
  return groups;
}

static TermVec unpaired(InstanceGuesser *g, const TermVec *terms) {
  TermVec left = {0};
  VEC_EACH (t, terms)
    if (!map_get(&g->paired, *t)) VEC_PUSH(g->arena, &left, *t);
  return left;
}

static void pair_groups(InstanceGuesser *g, const TermVec *sources, const TermVec *targets) {
  TermVec from = unpaired(g, sources), to = unpaired(g, targets);
  bool too_many = from.count > to.count, is_leaf = smt_op(g->smt, sources->items[0]) == OP_VAR;
  g->shared |= too_many && targets->count > 1;
  if (!to.count) to = *targets;
  for (uint32_t i = 0; i < from.count; i++) {
    if (too_many && g->sharing == SHARE_WITH_NEIGHBOURS)
      pair_up(g, from.items[i], to.items[(uint64_t)i * to.count / from.count]);
    else if (too_many && g->sharing == SHARE_FROM_THE_END)
      pair_up(g, from.items[i], to.items[(i + to.count - from.count % to.count) % to.count]);
    else if (is_leaf || (i < to.count && !map_get(&g->paired, to.items[i])))
      pair_up(g, from.items[i], to.items[i % to.count]);
  }
}

static Sized *order_by_size(InstanceGuesser *g, TermVec terms) {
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

/* Largest terms first. */
static void guess_by_place(InstanceGuesser *g, TermVec terms) {
  const Smt *s = g->smt;
  VEC_EACH (t, &terms)
    if (smt_op(s, *t) == OP_VAR && smt_kinds(s, *t) & VAR_TARGET_UNDEF)
      map_put(g->arena, &g->target_undefs, variable_family(s, *t), 1);
  Sized *order = order_by_size(g, terms);
  Map sources = group_by_shape(g, order, terms.count, true), targets = group_by_shape(g, order, terms.count, false);
  for (uint32_t i = 0; i < terms.count; i++) {
    Term t = order[i].term;
    const TermVec *alike = map_get_pointer(&sources, shape(g, t)), *twins = map_get_pointer(&targets, shape(g, t));
    if (!alike || alike->items[0] != t || (g->by_age && smt_op(s, t) != OP_VAR)) continue;
    if (twins) pair_groups(g, alike, twins);
  }
}

/* In `undef ? u : x`, taking x for u makes the choice vanish. */
static void guess_other_arm(InstanceGuesser *g, Term ite) {
  for (uint32_t arm = 1; arm <= 2; arm++) {
    Term var = smt_arg(g->smt, ite, arm);
    if (smt_op(g->smt, var) == OP_VAR && smt_kinds(g->smt, var) & VAR_ANY_SOURCE)
      bind(g, var, smt_arg(g->smt, ite, 3 - arm));
  }
}

static void guess(InstanceGuesser *g, const ForallProblem *problem, TermVec terms) {
  Smt *s = g->smt;
  for (uint32_t i = 0; i < problem->guess_count; i++)
    bind(g, problem->guesses[i].choice, problem->guesses[i].guess);
  guess_by_place(g, terms);
  VEC_EACH (t, &terms)
    if (smt_op(s, *t) == OP_ITE) guess_other_arm(g, *t);
  VEC_EACH (t, &terms)
    if (smt_op(s, *t) == OP_VAR && smt_kinds(s, *t) & VAR_ANY_SOURCE) bind(g, *t, smt_zero(s, smt_width(s, *t)));
}

/* The more the two sides have in common, the smaller the instance is. This adds to the map what it has rebuilt. */
static uint32_t instance_size(InstanceGuesser *g, Term matrix) {
  Term instance = smt_substitute(g->smt, g->arena, &g->guesses, matrix, VAR_ANY_SOURCE);
  return smt_subterms(g->smt, g->arena, &instance, 1, 0).count;
}

Map guess_counterparts(Smt *s, Arena *arena, const ForallProblem *problem, Term matrix) {
  TermVec terms = smt_subterms(s, arena, &matrix, 1, VAR_ANY_SOURCE | VAR_ANY_TARGET);
  Map best = {0};
  uint32_t least = UINT32_MAX;
  for (uint32_t way = 0; way < 2 * SHARE_COUNT && least > 1; way++) {
    InstanceGuesser g = {.smt = s, .arena = arena, .sharing = (GuessOrder)(way / 2), .by_age = way % 2};
    guess(&g, problem, terms);
    uint32_t size = instance_size(&g, matrix);
    if (size < least) best = g.guesses, least = size;
    if (g.by_age && !g.shared) break;
  }
  return best;
}
