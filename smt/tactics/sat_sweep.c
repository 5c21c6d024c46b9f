/* One local rewrite in the target makes every later term differ from the source's. Starting at the comparisons that
 * simulation never saw fail, the two sides are walked down together, which pairs the terms that ought to be equal. From
 * the leaves up, each pair is then proved with what the two share cut off, and merged, so that the terms above them
 * become one again. */
#include "smt/sim/sim.h"
#include "smt/tactics/tactics.h"
#include "smt/term/store.h"
#include "support/clock.h"

enum {
  SMALL_FORMULA = 16, /* the other steps do better on it whole */
  RUNS = 3,
  NEIGHBOURS = 24, /* how many terms below each side are searched for a pair, where the shapes differ */
  LARGEST_WINDOW = 160,
  FREE_FAILURES = 4, /* and each success pays for one more */
};

/* A first window ends where the two terms meet. A second goes on for so many terms, since what is shared may matter. */
static const uint32_t margins[] = {0, 12};

typedef struct {
  Smt *smt;
  Arena arena;
  Map sides;    /* term -> a bit for each of the two that it lies below */
  TermVec open; /* not yet opened, ascending */
} SweepWindow;

static void reach(SweepWindow *w, Term t, uint64_t sides) {
  if (is_const(w->smt, t)) return;
  uint64_t known = map_get(&w->sides, t);
  map_put(&w->arena, &w->sides, t, known | sides);
  if (known) return;
  VEC_PUSH(&w->arena, &w->open, t);
  for (Term *at = &VEC_LAST(&w->open); at > w->open.items && at[-1] > t; at--)
    at[0] = at[-1], at[-1] = t;
}

/* That a and b differ, with variables for what lies beyond the window. The youngest term is opened first, so by then
 * all its users have been. */
static Term local_difference(Smt *s, Term a, Term b, uint32_t margin, bool *whole) {
  enum { BOTH = 3 };
  SweepWindow w = {.smt = s};
  Map cut = {0};
  reach(&w, a, 1);
  reach(&w, b, 2);
  *whole = true;
  for (uint32_t opened = 0; w.open.count;) {
    Term t = VEC_POP(&w.open);
    uint64_t sides = map_get(&w.sides, t);
    Op op = op_of(s, t);
    if (op == OP_VAR) continue;
    bool expensive = sides == BOTH && !is_wiring(op);
    if (++opened > LARGEST_WINDOW || (expensive && (!margin || op == OP_APPLY))) {
      map_put(&w.arena, &cut, t, smt_var(s, (VarInfo){.name = "cut", .width = width_of(s, t), .kind = VAR_INPUT}));
      *whole &= op == OP_APPLY;
      continue;
    }
    margin -= expensive;
    for (uint32_t k = 0; k < smt_arity(s, t); k++)
      reach(&w, arg_of(s, t, k), sides);
  }
  Term first = smt_substitute(s, &w.arena, &cut, a, VAR_ALL);
  Term difference = smt_ne(s, first, smt_substitute(s, &w.arena, &cut, b, VAR_ALL));
  arena_free(&w.arena);
  return difference;
}

static bool are_equal(Problem *p, Term a, Term b) {
  uint64_t key = (uint64_t)a << 32 | b, known = map_get(&p->compared, key);
  if (known) return known - 1;
  bool whole = false;
  Answer answer = ANSWER_SAT;
  for (size_t i = 0; i < COUNT_OF(margins) && !whole && answer == ANSWER_SAT; i++)
    answer = problem_try(p, local_difference(p->smt, a, b, margins[i], &whole)).answer;
  map_put(p->arena, &p->compared, key, answer == ANSWER_UNSAT ? 2 : 1);
  return answer == ANSWER_UNSAT;
}

typedef struct {
  const Flat *flat;
  const Signature *signatures;
  uint32_t *partners; /* by node, an earlier one */
  IndexVec open;      /* nodes whose pair has not been walked down */
} SweepPairing;

static bool look_alike(const SweepPairing *x, uint32_t a, uint32_t b) {
  return x->signatures[a].sum == x->signatures[b].sum && x->flat->nodes.items[a].width == x->flat->nodes.items[b].width;
}

static void pair(SweepPairing *x, uint32_t a, uint32_t b) {
  uint32_t later = max_u32(a, b);
  if (a == b || x->partners[later] || !x->flat->nodes.items[later].arity) return;
  x->partners[later] = min_u32(a, b);
  VEC_PUSH(x->flat->arena, &x->open, later);
}

static bool pair_arguments(SweepPairing *x, const FlatNode *a, const FlatNode *b, bool crossed) {
  const uint32_t others[] = {b->args[crossed], b->args[!crossed], b->args[2]};
  for (uint32_t k = 0; k < a->arity; k++)
    if (!look_alike(x, a->args[k], others[k])) return false;
  for (uint32_t k = 0; k < a->arity; k++)
    pair(x, a->args[k], others[k]);
  return true;
}

static bool is_among(const uint32_t *nodes, uint32_t count, uint32_t node) {
  while (count && nodes[count - 1] != node)
    count--;
  return count;
}

/* The nearest nodes below one, which comes first. */
static uint32_t neighbours(const Flat *flat, uint32_t top, uint32_t found[NEIGHBOURS]) {
  uint32_t count = 1;
  found[0] = top;
  for (uint32_t i = 0; i < count; i++)
    for (uint32_t k = 0; k < flat->nodes.items[found[i]].arity && count < NEIGHBOURS; k++) {
      uint32_t arg = flat->nodes.items[found[i]].args[k];
      if (flat->nodes.items[arg].arity && !is_among(found, count, arg)) found[count++] = arg;
    }
  return count;
}

static void pair_neighbours(SweepPairing *x, uint32_t a, uint32_t b) {
  uint32_t left[NEIGHBOURS], right[NEIGHBOURS];
  uint32_t left_count = neighbours(x->flat, a, left), right_count = neighbours(x->flat, b, right);
  for (uint32_t i = 1; i < left_count; i++) {
    if (!x->signatures[left[i]].varies || is_among(right, right_count, left[i])) continue;
    for (uint32_t j = 1; j < right_count; j++)
      if (look_alike(x, left[i], right[j]) && !is_among(left, left_count, right[j])) {
        pair(x, left[i], right[j]);
        break;
      }
  }
}

static void walk_down(SweepPairing *x) {
  while (x->open.count) {
    uint32_t later = VEC_POP(&x->open), earlier = x->partners[later];
    const FlatNode *a = &x->flat->nodes.items[earlier], *b = &x->flat->nodes.items[later];
    bool matched = flat_same_operation(x->flat, a, b) &&
                   (pair_arguments(x, a, b, false) || (flat_commutes(a) && pair_arguments(x, a, b, true)));
    if (!matched) pair_neighbours(x, earlier, later);
  }
}

static bool is_comparison(const Flat *flat, const FlatNode *node) {
  bool equates = node->op == OP_EQ || (node->op == OP_XOR && node->width == 1);
  return equates && flat->nodes.items[node->args[0]].arity && flat->nodes.items[node->args[1]].arity;
}

/* What each term becomes when the pairs that can be proved are merged. Empty if none can. */
static Map merge_pairs(Problem *p, const SweepPairing *x) {
  Smt *s = p->smt;
  const Flat *flat = x->flat;
  Term *terms = ARENA_ARRAY(flat->arena, Term, flat->nodes.count);
  Map merged = {0};
  uint32_t credit = FREE_FAILURES + flat->nodes.count / 256;
  for (uint32_t i = 1; i < flat->nodes.count; i++) {
    const uint32_t *args = flat->nodes.items[i].args, partner = x->partners[i];
    terms[i] = smt_remake(s, flat->nodes.items[i].term, (Term[]){terms[args[0]], terms[args[1]], terms[args[2]]});
    if (!partner || !credit) continue;
    bool negated = x->signatures[partner].negated != x->signatures[i].negated;
    Term earlier = negated ? smt_not(s, terms[partner]) : terms[partner];
    if (earlier == terms[i]) continue;
    bool equal = are_equal(p, earlier, terms[i]);
    if (equal) map_put(flat->arena, &merged, flat->nodes.items[i].term, terms[i] = earlier);
    credit = clock_now() >= p->deadline ? 0 : equal ? credit + 1 : credit - 1;
  }
  for (uint32_t i = 0; merged.count && i < flat->roots.count; i++)
    map_put(flat->arena, &merged, flat->nodes.items[flat->roots.items[i]].term, terms[flat->roots.items[i]]);
  return merged;
}

Answer step_sweep(Problem *p, Subgoal *g) {
  Arena scratch = {0};
  Flat flat = {.smt = p->smt, .arena = &scratch};
  flat_add_roots(&flat, g->facts.items, g->near);
  SweepPairing x = {.flat = &flat, .partners = ARENA_ARRAY(&scratch, uint32_t, flat.nodes.count)};
  if (flat.nodes.count > SMALL_FORMULA) x.signatures = sim_signatures(&flat, RUNS);
  VEC_EACH (node, &flat.nodes)
    if (x.signatures && is_comparison(&flat, node) && look_alike(&x, node->args[0], node->args[1]))
      pair(&x, node->args[0], node->args[1]);
  if (x.open.count) {
    walk_down(&x);
    Map merged = merge_pairs(p, &x);
    if (merged.count) goal_rewrite(p, g, &merged, &(TermVec){0});
  }
  arena_free(&scratch);
  g->used = g->near;
  return goal_is_false(g) ? ANSWER_UNSAT : ANSWER_UNKNOWN;
}
