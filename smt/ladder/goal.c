#include "smt/ladder/ladder.h"
#include "smt/ladder/memo.h"
#include "support/util.h"

Answer problem_offer(Problem *p, Model *model) {
  if (!model || !model_holds(model, p->formula) || !model_holds(model, p->axioms)) return ANSWER_UNKNOWN;
  p->model = model;
  return ANSWER_SAT;
}

Goal *goal_new(Problem *p, TermVec facts, uint32_t near, uint32_t related) {
  Goal *g = ARENA_NEW(p->arena, Goal);
  *g = (Goal){.facts = facts, .near = near, .related = related};
  goal_activate_first(p, g, near);
  return g;
}

bool goal_activate(Problem *p, Goal *g, Term fact) {
  if (smt_is_true(p->smt, fact) || map_get(&g->is_active, fact)) return false;
  map_put(p->arena, &g->is_active, fact, 1);
  VEC_PUSH(p->arena, &g->active, fact);
  return true;
}

void goal_activate_first(Problem *p, Goal *g, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    goal_activate(p, g, g->facts.items[i]);
  g->reach = max_u32(g->reach, count);
}

void goal_close(Problem *p, Goal *g) {
  g->refuted = true;
  if (!g->shape || g->used > g->related) return;
  memo_add(p->decider, g->used <= g->near ? g->shape : shape_of(p, g->facts.items, g->related));
}
