/* Case analysis, where each case is rewritten on its assumption and then given the first few steps.
 *
 * A shift count has few values that matter, and so has a small factor or divisor; for each, the operation is a slice or
 * is linear. And what a compiler did under a branch, such as making a division unsigned, is undone by the rewriter only
 * once the branch's condition is a fact. */
#include "smt/algebra/algebra.h"
#include "smt/tactics/tactics.h"
#include "smt/term/store.h"
#include "support/clock.h"

enum { MOST_VALUES = 130, MOST_SPLITS = 2, MOST_GUARDS = 5 };
enum { EFFORT_OF_CASE = 30000, EFFORT_OF_NODE = 1500, FEWEST_CASES = 8 };

typedef struct {
  Term formula;
  Term split_on[MOST_SPLITS];
  uint32_t splits;
} SplitCase;

typedef VEC(SplitCase) SplitCaseVec;

/* The values up to `last` are cases of their own, and all others are one more. */
typedef struct {
  Term term;
  uint64_t last;
} Split;

static Term unextended(Smt *s, Term t) {
  uint64_t high;
  return op_of(s, t) == OP_CONCAT && smt_get_u64(s, arg_of(s, t, 0), &high) && !high ? arg_of(s, t, 1) : t;
}

static void consider(Smt *s, const SplitCase *c, Term operand, uint64_t last, Split *best) {
  Term t = unextended(s, operand);
  uint64_t low, high;
  smt_bounds(s, t, &low, &high);
  last = min_u64(last, high);
  for (uint32_t i = 0; i < c->splits; i++)
    if (c->split_on[i] == t) return;
  if (low < high && last < MOST_VALUES && (!best->term || t < best->term)) *best = (Split){t, last};
}

/* The oldest candidate, since others may be made of it. */
static Split choose_split(Smt *s, Arena *arena, const SplitCase *c) {
  Split best = {0};
  TermVec terms = smt_subterms(s, arena, &c->formula, 1, VAR_ALL);
  VEC_EACH (t, &terms) {
    Op op = op_of(s, *t);
    if (op >= OP_SHL && op <= OP_ASHR) consider(s, c, arg_of(s, *t, 1), width_of(s, *t) - 1, &best);
    if (op < OP_MUL || op > OP_SREM || is_const(s, arg_of(s, *t, 1))) continue;
    consider(s, c, arg_of(s, *t, 1), UINT64_MAX, &best);
    if (op == OP_MUL) consider(s, c, arg_of(s, *t, 0), UINT64_MAX, &best);
  }
  return best;
}

static bool split_on_value(Smt *s, Arena *arena, SplitCase c, SplitCaseVec *cases) {
  Split split = c.splits < MOST_SPLITS ? choose_split(s, arena, &c) : (Split){0};
  if (!split.term) return false;
  Term formula = c.formula;
  uint32_t width = width_of(s, split.term);
  c.split_on[c.splits++] = split.term;
  for (uint64_t value = 0; value <= split.last; value++) {
    Arena scratch = {0};
    Map map = {0};
    map_put(&scratch, &map, split.term, smt_const(s, width, value));
    c.formula = smt_substitute(s, &scratch, &map, formula, VAR_ALL);
    c.formula = smt_and(s, c.formula, smt_eq(s, split.term, smt_const(s, width, value)));
    arena_free(&scratch);
    VEC_PUSH(arena, cases, c);
  }
  c.formula = smt_and(s, formula, smt_ult(s, smt_const(s, width, split.last), split.term));
  VEC_PUSH(arena, cases, c);
  return true;
}

static Term conjunction(Smt *s, const Term *facts, uint32_t count) {
  Term all = TERM_TRUE;
  for (uint32_t i = 0; i < count; i++)
    all = smt_and(s, all, facts[i]);
  return all;
}

/* The selection with the longest way down. */
static Term outermost_selection(Smt *s, Term formula) {
  Arena scratch = {0};
  Flat flat = {.smt = s, .arena = &scratch};
  flat_add(&flat, formula);
  uint32_t *heights = ARENA_ARRAY(&scratch, uint32_t, flat.nodes.count), best = 0;
  for (uint32_t i = 1; i < flat.nodes.count; i++) {
    const FlatNode *node = &flat.nodes.items[i];
    heights[i] = 1 + max_u32(heights[node->args[0]], max_u32(heights[node->args[1]], heights[node->args[2]]));
    if (node->op == OP_ITE && heights[i] > heights[best]) best = i;
  }
  Term selection = flat.nodes.items[best].term;
  arena_free(&scratch);
  return selection;
}

static bool split_on_guard(Smt *s, Arena *arena, SplitCase c, SplitCaseVec *cases) {
  Term outermost = c.splits++ < MOST_GUARDS ? outermost_selection(s, c.formula) : NO_TERM;
  for (uint32_t side = 0; side < 2 && outermost; side++) {
    Term condition = arg_of(s, outermost, 0);
    TermVec facts = algebra_simplify(s, arena, (Term[]){c.formula, side ? smt_not(s, condition) : condition}, 2);
    VEC_PUSH(arena, cases, (SplitCase){conjunction(s, facts.items, facts.count), .splits = c.splits});
  }
  return outermost;
}

static Answer by_cases(Problem *p, Subgoal *g, uint32_t facts,
                       bool (*split_case)(Smt *, Arena *, SplitCase, SplitCaseVec *)) {
  Smt *s = p->smt;
  if (!s->rewriter) return ANSWER_UNKNOWN;
  Arena scratch = {0};
  SplitCase whole = {.formula = conjunction(s, g->facts.items, facts)};
  uint64_t size = smt_subterms(s, &scratch, &whole.formula, 1, VAR_ALL).count;
  uint64_t each = EFFORT_OF_CASE + EFFORT_OF_NODE * size, *spent = &p->decider->spent, limit = *spent + p->effort;
  SplitCaseVec cases = {0};
  bool split = FEWEST_CASES * each < p->effort && split_case(s, &scratch, whole, &cases);
  Answer answer = split ? ANSWER_UNSAT : ANSWER_UNKNOWN;
  for (; answer == ANSWER_UNSAT && cases.count; *spent += each) {
    bool affordable = *spent + cases.count * each < limit && clock_now() < p->deadline;
    SplitCase c = VEC_POP(&cases);
    Decision decision = affordable ? problem_try(p, c.formula) : (Decision){.answer = ANSWER_UNKNOWN};
    if (decision.answer == ANSWER_SAT)
      answer = problem_offer(p, decision.model);
    else if (decision.answer == ANSWER_UNKNOWN && !(affordable && split_case(s, &scratch, c, &cases)))
      answer = ANSWER_UNKNOWN;
  }
  arena_free(&scratch);
  g->used = facts;
  return answer;
}

Answer step_cases(Problem *p, Subgoal *g) { return by_cases(p, g, g->near, split_on_value); }
Answer step_guards(Problem *p, Subgoal *g) { return by_cases(p, g, g->related, split_on_guard); }
