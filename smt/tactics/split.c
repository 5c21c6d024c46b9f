/* A formula is assumptions and one large disjunction of things that could go wrong. Each of those becomes a goal,
 * with the assumptions ranked by how close they are to it. */
#include "smt/tactics/conjuncts.h"
#include "smt/tactics/memo.h"
#include "support/util.h"

/* Goals overlap, so their total size is limited, to this many nodes and this many times the formula. */
enum { FREE_WORK = 100000, WORK_FACTOR = 24, EXTENT_WORDS = 8, LINK_PASSES = 4 };

/* A term's variables and applications, as a set in which several may share a bit, and its size as a tree. */
typedef struct {
  uint64_t words[EXTENT_WORDS];
  uint32_t size;
} TermSupport;

typedef struct {
  Problem *problem;
  Flat flat;
  VEC(TermSupport) extents;
  uint32_t unknowns;
  IndexVec common; /* the nodes of the common facts */
  uint64_t work, common_size;
  Map by_shape;
} GoalSplitter;

static void unite(TermSupport *to, const TermSupport *from) {
  for (uint32_t i = 0; i < EXTENT_WORDS; i++)
    to->words[i] |= from->words[i];
  to->size = min_u32(to->size + from->size, 1 << 30);
}

static bool any_bit(const TermSupport *a, const TermSupport *b, bool outside) {
  uint64_t found = 0;
  for (uint32_t i = 0; i < EXTENT_WORDS; i++)
    found |= a->words[i] & (outside ? ~b->words[i] : b->words[i]);
  return found;
}

static uint32_t measure(GoalSplitter *x, Term t) {
  uint32_t index = flat_add(&x->flat, t);
  while (x->extents.count < x->flat.nodes.count) {
    const FlatNode *node = &x->flat.nodes.items[x->extents.count];
    TermSupport extent = {.size = 1};
    for (uint32_t k = 0; k < node->arity; k++)
      unite(&extent, &x->extents.items[node->args[k]]);
    if (node->op == OP_VAR || node->op == OP_APPLY) {
      extent.words[x->unknowns / 64 % EXTENT_WORDS] |= (uint64_t)1 << x->unknowns % 64;
      x->unknowns++;
    }
    VEC_PUSH(x->flat.arena, &x->extents, extent);
  }
  return index;
}

static const TermSupport *extent_of(GoalSplitter *x, Term t) {
  uint32_t index = measure(x, t);
  return &x->extents.items[index];
}

/* Takes the largest fact out, if it is a disjunction, and returns its cases: as many as the work allows. */
static TermVec take_cases(GoalSplitter *x, TermVec *facts) {
  Problem *p = x->problem;
  TermVec cases = {0};
  uint32_t largest = 0, size = 0;
  for (uint32_t i = 0; i < facts->count; i++) {
    uint32_t its = extent_of(x, facts->items[i])->size;
    if (its >= size) largest = i;
    size = max_u32(size, its);
  }
  if (facts->count) conjuncts_append(p->smt, p->arena, &cases, facts->items[largest], true);
  uint64_t work = 1;
  VEC_EACH (part, &cases)
    work += min_u64(extent_of(x, *part)->size + x->common_size, x->flat.nodes.count) + facts->count;
  uint32_t count = (uint32_t)min_u64(cases.count, cases.count * x->work / work);
  if (count < 2) return (TermVec){0};
  x->work -= work * count / cases.count;
  for (uint32_t i = count; i < cases.count; i++)
    cases.items[i % count] = smt_or(p->smt, cases.items[i % count], cases.items[i]);
  cases.count = count;
  facts->items[largest] = VEC_LAST(facts);
  facts->count--;
  return cases;
}

/* Appends the common facts that are not yet taken and lie within the extent, or else touch it and then widen it. */
static void take_common(GoalSplitter *x, TermVec *facts, bool *taken, TermSupport *extent, bool within) {
  for (uint32_t i = 0; i < x->common.count; i++) {
    const TermSupport *its = &x->extents.items[x->common.items[i]];
    if (taken[i] || any_bit(its, extent, within) == within) continue;
    taken[i] = true;
    unite(extent, its);
    VEC_PUSH(x->problem->arena, facts, x->problem->common.items[i]);
  }
}

static void add_goal(GoalSplitter *x, TermVec facts) {
  Problem *p = x->problem;
  bool *taken = ARENA_ARRAY(p->arena, bool, x->common.count);
  TermSupport extent = {0};
  VEC_EACH (fact, &facts)
    unite(&extent, extent_of(x, *fact));
  take_common(x, &facts, taken, &extent, true);
  if (!conjuncts_propagate(p->smt, p->arena, &facts, NULL)) return;
  const CanonicalForm *shape = shape_of(p, facts.items, facts.count);
  if (memo_has(p->decider, shape)) return;

  uint32_t near = facts.count;
  for (uint32_t pass = 0; pass < LINK_PASSES; pass++)
    take_common(x, &facts, taken, &extent, false);
  uint32_t related = facts.count;
  for (uint32_t i = 0; i < x->common.count; i++)
    if (!taken[i]) VEC_PUSH(p->arena, &facts, p->common.items[i]);

  Subgoal *g = goal_new(p, facts, near, related), *twin = map_get_pointer(&x->by_shape, shape->hash);
  g->shape = shape;
  g->stated = (TermVec){facts.items, related, related};
  if (twin && shape_equal(twin->shape, shape))
    g->twin = twin;
  else
    map_put_pointer(p->arena, &x->by_shape, shape->hash, g);
  VEC_PUSH(p->arena, &p->goals, g);
}

static TermVec with_conjuncts(Problem *p, const TermVec *facts, Term more) {
  TermVec all = {0};
  conjuncts_append(p->smt, p->arena, &all, more, false);
  VEC_EACH (fact, facts)
    VEC_PUSH(p->arena, &all, *fact);
  return all;
}

static void add_goals(GoalSplitter *x, const TermVec *first_cases) {
  Problem *p = x->problem;
  VEC(TermVec) queue = {0};
  VEC_EACH (part, first_cases)
    VEC_PUSH(p->arena, &queue, with_conjuncts(p, &(TermVec){0}, *part));
  for (uint32_t i = 0; i < queue.count; i++) {
    TermVec facts = queue.items[i], cases = take_cases(x, &facts);
    if (!cases.count) add_goal(x, facts);
    VEC_EACH (part, &cases)
      VEC_PUSH(p->arena, &queue, with_conjuncts(p, &facts, *part));
  }
}

Answer step_split(Problem *p) {
  TermVec facts = with_conjuncts(p, &(TermVec){0}, p->formula);
  Term axioms = p->axioms;
  if (!conjuncts_propagate(p->smt, p->arena, &facts, &axioms)) return ANSWER_UNSAT;
  GoalSplitter x = {.problem = p, .flat = {.smt = p->smt, .arena = p->arena}};
  VEC_EACH (fact, &facts)
    measure(&x, *fact);
  x.work = FREE_WORK + WORK_FACTOR * (uint64_t)x.flat.nodes.count;
  x.common_size = x.flat.nodes.count;
  TermVec cases = take_cases(&x, &facts);
  if (cases.count) p->common = facts;
  conjuncts_append(p->smt, p->arena, &p->common, axioms, false);
  x.common_size = 0;
  VEC_EACH (fact, &p->common) {
    VEC_PUSH(p->arena, &x.common, measure(&x, *fact));
    x.common_size += extent_of(&x, *fact)->size;
  }
  p->goals.count = 0;
  cases.count ? add_goals(&x, &cases) : add_goal(&x, facts);
  return p->goals.count ? ANSWER_UNKNOWN : ANSWER_UNSAT;
}
