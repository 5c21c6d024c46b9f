/* Which words of a claim meet each other, and how their bits line up. */
#include "smt/confirm/gates.h"
#include "smt/confirm/search/search.h"
#include "smt/term/store.h"

/* The solver is quick enough on narrow words, and on a group of little cost. */
enum { NARROW = 11, WIDEST = 512, WORTHWHILE_COST = 60 };

/* The lowest bit of `to` lines up with bit `shift` of the term that has the edge. */
typedef struct {
  Term to;
  int32_t shift;
} ShiftEdge;

typedef VEC(ShiftEdge) ShiftEdgeVec;

typedef struct {
  const Smt *smt;
  Arena *arena;
  ShiftEdgeVec *edges; /* by term */
  int32_t *positions;  /* by term */
  uint32_t *groups;    /* by term: from 1, or 0 for none */
} Grouper;

static bool is_word(const Smt *s, Term t) { return t && width_of(s, t) > 1; }
static bool is_member(const Smt *s, Term t) { return is_word(s, t) || is_word(s, arg_of(s, t, 0)); }

static int32_t shift_of_operand(const Smt *s, Term t, uint32_t i) {
  uint64_t count = 0;
  smt_get_u64(s, arg_of(s, t, 1), &count);
  switch (op_of(s, t)) {
  case OP_CONCAT: return i == 0 ? (int32_t)width_of(s, arg_of(s, t, 1)) : 0;
  case OP_EXTRACT: return -(int32_t)aux_of(s, t);
  case OP_SHL: return (int32_t)min_u64(count, WIDEST);
  case OP_LSHR:
  case OP_ASHR: return -(int32_t)min_u64(count, WIDEST);
  default: return 0;
  }
}

static void link_operands(Grouper *g, Term t) {
  for (uint32_t i = 0; i < smt_arity(g->smt, t); i++) {
    Term operand = arg_of(g->smt, t, i);
    if (!is_word(g->smt, operand) || is_const(g->smt, operand)) continue;
    int32_t shift = shift_of_operand(g->smt, t, i);
    VEC_PUSH(g->arena, &g->edges[t], (ShiftEdge){operand, shift});
    VEC_PUSH(g->arena, &g->edges[operand], (ShiftEdge){t, -shift});
  }
}

/* Where two paths disagree about a position, the shorter has its way. */
static void spread(Grouper *g, Term first, uint32_t group) {
  TermVec queue = {0};
  VEC_PUSH(g->arena, &queue, first);
  g->groups[first] = group;
  for (uint32_t i = 0; i < queue.count; i++) {
    Term t = queue.items[i];
    VEC_EACH (edge, &g->edges[t]) {
      if (g->groups[edge->to]) continue;
      g->groups[edge->to] = group;
      g->positions[edge->to] = g->positions[t] + edge->shift;
      VEC_PUSH(g->arena, &queue, edge->to);
    }
  }
}

static bool is_worthwhile(const Smt *s, const WordGroup *group) {
  uint64_t cost = 0;
  VEC_EACH (t, &group->terms) {
    if (!gates_can_do(s, *t) || width_of(s, *t) > WIDEST) return false;
    if (width_of(s, arg_of(s, *t, 1)) > NARROW) cost += cost_of_operation(s, *t);
  }
  return cost >= WORTHWHILE_COST;
}

WordGroupVec groups_find(const Smt *s, Arena *arena, Term claim) {
  uint32_t count = smt_term_count(s);
  Grouper g = {s, arena, ARENA_ARRAY(arena, ShiftEdgeVec, count), ARENA_ARRAY(arena, int32_t, count),
               ARENA_ARRAY(arena, uint32_t, count)};
  TermVec terms = smt_subterms(s, arena, &claim, 1, 0);
  VEC_EACH (t, &terms)
    link_operands(&g, *t);

  WordGroupVec all = {0}, chosen = {0};
  VEC_EACH (t, &terms) {
    if (!is_member(s, *t) || is_const(s, *t)) continue;
    if (!g.groups[*t]) {
      VEC_PUSH(arena, &all, (WordGroup){.positions = g.positions});
      spread(&g, *t, all.count);
    }
    TermVec *members = &all.items[g.groups[*t] - 1].terms;
    for (uint32_t i = 0; i < smt_arity(s, *t); i++)
      if (is_word(s, arg_of(s, *t, i)) && is_const(s, arg_of(s, *t, i))) VEC_PUSH(arena, members, arg_of(s, *t, i));
    VEC_PUSH(arena, members, *t);
  }
  VEC_EACH (group, &all)
    if (is_worthwhile(s, group)) VEC_PUSH(arena, &chosen, *group);
  return chosen;
}
