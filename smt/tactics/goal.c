#include "smt/tactics/conjuncts.h"
#include "smt/tactics/memo.h"
#include "smt/tactics/tactics.h"
#include "smt/term/store.h"

Answer problem_offer(Problem *p, Model *model) {
  if (!model || !model_holds(model, p->formula) || !model_holds(model, p->axioms)) return ANSWER_UNKNOWN;
  p->model = model;
  return ANSWER_SAT;
}

Subgoal *goal_new(Problem *p, TermVec facts, uint32_t near, uint32_t related) {
  Subgoal *g = ARENA_NEW(p->arena, Subgoal);
  *g = (Subgoal){.facts = facts, .near = near, .related = related};
  goal_activate_first(p, g, near);
  return g;
}

bool goal_activate(Problem *p, Subgoal *g, Term fact) {
  if (smt_is_true(p->smt, fact) || map_get(&g->is_active, fact)) return false;
  map_put(p->arena, &g->is_active, fact, 1);
  VEC_PUSH(p->arena, &g->active, fact);
  return true;
}

void goal_activate_first(Problem *p, Subgoal *g, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    goal_activate(p, g, g->facts.items[i]);
  g->reach = max_u32(g->reach, count);
}

void goal_rewrite(Problem *p, Subgoal *g, Map *replacements, const TermVec *implied) {
  Arena scratch = {0};
  Map map = *replacements;
  map.entries = arena_copy(&scratch, map.entries, map.capacity * sizeof(MapEntry));
  TermVec facts = {0};
  for (uint32_t i = 0; i < g->near; i++)
    conjuncts_append(p->smt, p->arena, &facts, smt_substitute(p->smt, &scratch, &map, g->facts.items[i], VAR_ALL),
                     false);
  arena_free(&scratch);
  VEC_EACH (fact, implied)
    conjuncts_append(p->smt, p->arena, &facts, *fact, false);
  conjuncts_propagate(p->smt, p->arena, &facts, NULL);
  uint32_t near = facts.count;
  for (uint32_t i = g->near; i < g->facts.count; i++)
    VEC_PUSH(p->arena, &facts, g->facts.items[i]);
  Subgoal *rewritten = goal_new(p, facts, near, near + g->related - g->near);
  rewritten->stated = g->stated, rewritten->shape = g->shape, rewritten->leans_on_related = g->leans_on_related;
  rewritten->rewrites = g->rewrites + 1;
  *g = *rewritten;
}

bool goal_is_false(const Subgoal *g) { return map_get(&g->is_active, TERM_FALSE); }

void goal_close(Problem *p, Subgoal *g) {
  g->refuted = true;
  if (!g->shape || g->used > g->related) return;
  bool near = g->used <= g->near && !g->leans_on_related;
  memo_add(p->decider, near ? g->shape : shape_of(p, g->stated.items, g->stated.count));
}

Subgoal *goals_join(Problem *p) {
  uint32_t open = 0;
  Map holders = {0};
  VEC_EACH (g, &p->goals) {
    open += goal_is_open(*g);
    for (uint32_t i = 0; goal_is_open(*g) && i < (*g)->active.count; i++)
      map_put(p->arena, &holders, (*g)->active.items[i], map_get(&holders, (*g)->active.items[i]) + 1);
  }
  if (open < 2) return NULL;
  TermVec facts = {0};
  Term any = smt_bool(p->smt, false);
  Map exact = {0};
  VEC_EACH (member, &p->goals) {
    const Subgoal *g = *member;
    if (!goal_is_open(g)) continue;
    Term all = smt_bool(p->smt, true);
    VEC_EACH (fact, &g->active)
      if (map_get(&holders, *fact) < open)
        all = smt_and(p->smt, all, *fact);
      else if (any == smt_bool(p->smt, false))
        VEC_PUSH(p->arena, &facts, *fact);
    any = smt_or(p->smt, any, all);
    for (uint32_t i = 0; i < g->exact.capacity; i++)
      if (g->exact.entries[i].value) map_put(p->arena, &exact, g->exact.entries[i].key, 1);
  }
  VEC_PUSH(p->arena, &facts, any);
  uint32_t near = facts.count;
  VEC_EACH (fact, &p->common)
    VEC_PUSH(p->arena, &facts, *fact);
  Subgoal *joined = goal_new(p, facts, near, near);
  joined->exact = exact;
  return joined;
}

void goals_close(Problem *p, const Subgoal *joined) {
  VEC_EACH (g, &p->goals) {
    if (!goal_is_open(*g)) continue;
    (*g)->used = joined->used <= joined->near ? (*g)->reach : UINT32_MAX;
    goal_close(p, *g);
  }
}
