/* The goals form a graph, and a run of the target that never ends is an endless path in it. The source then has to run
 * for ever too, and so has the target where the source does. If the target's run is UB because a loop must make
 * progress, so has the source's to be. */
#include "validator/regions/exclusions.h"
#include "validator/regions/proof.h"

typedef struct {
  Proof *proof;
  GoalVec goals; /* by number, less one */
  bool *member;  /* the same */
  uint32_t *edges_in;
} CycleWalk;

/* False if a goal other than `end` is left. */
static bool collect(CycleWalk *w, Goal *root, const Goal *end) {
  Proof *p = w->proof;
  VEC_PUSH(p->arena, &w->goals, root);
  root->number = 1;
  for (uint32_t i = 0; i < w->goals.count; i++) {
    Goal *goal = w->goals.items[i];
    if (!goal->is_reduced && goal != end) return false;
    VEC_EACH (next, &goal->next) {
      if ((*next)->number) continue;
      VEC_PUSH(p->arena, &w->goals, *next);
      (*next)->number = w->goals.count;
    }
  }
  w->member = ARENA_ARRAY(p->arena, bool, w->goals.count + 1);
  w->edges_in = ARENA_ARRAY(p->arena, uint32_t, w->goals.count + 1);
  return true;
}

/* The goals that lie on a cycle among `goals`, or can be reached from one. */
static GoalVec after_cycles(CycleWalk *w, const GoalVec *goals) {
  Arena *arena = w->proof->arena;
  GoalVec ready = {0}, rest = {0};
  VEC_EACH (goal, goals)
    w->member[(*goal)->number] = true, w->edges_in[(*goal)->number] = 0;
  VEC_EACH (goal, goals)
    VEC_EACH (next, &(*goal)->next)
      w->edges_in[(*next)->number]++;
  VEC_EACH (goal, goals)
    if (!w->edges_in[(*goal)->number]) VEC_PUSH(arena, &ready, *goal);
  while (ready.count) {
    Goal *goal = VEC_POP(&ready);
    w->member[goal->number] = false;
    VEC_EACH (next, &goal->next)
      if (w->member[(*next)->number] && !--w->edges_in[(*next)->number]) VEC_PUSH(arena, &ready, *next);
  }
  VEC_EACH (goal, goals) {
    if (w->member[(*goal)->number]) VEC_PUSH(arena, &rest, *goal);
    w->member[(*goal)->number] = false;
  }
  return rest;
}

/* The goals that can be reached from a cycle and also lead to one. Later goals are last in the list, so it is gone
 * through from its end. */
static GoalVec near_cycles(CycleWalk *w, const GoalVec *goals) {
  GoalVec rest = after_cycles(w, goals), near = {0};
  VEC_EACH (goal, &rest)
    w->member[(*goal)->number] = true;
  for (bool shrinks = true; shrinks;) {
    shrinks = false;
    for (uint32_t i = rest.count; i--;) {
      bool goes_on = false;
      VEC_EACH (next, &rest.items[i]->next)
        goes_on |= w->member[(*next)->number];
      shrinks |= !goes_on && w->member[rest.items[i]->number];
      w->member[rest.items[i]->number] &= goes_on;
    }
  }
  VEC_EACH (goal, &rest) {
    if (w->member[(*goal)->number]) VEC_PUSH(w->proof->arena, &near, *goal);
    w->member[(*goal)->number] = false;
  }
  return near;
}

static GoalVec idle_goals(CycleWalk *w, Side side, bool but_descending) {
  GoalVec idle = {0};
  VEC_EACH (goal, &w->goals)
    if (!(*goal)->sides[side].moved && !(but_descending && (*goal)->descends)) VEC_PUSH(w->proof->arena, &idle, *goal);
  return idle;
}

/* A path cannot come back to a cut for ever with a smaller measure each time. */
static bool keeps_moving(CycleWalk *w, Side side) {
  GoalVec idle = idle_goals(w, side, true);
  return !after_cycles(w, &idle).count;
}

/* ---- LangRef, 'llvm.loop.mustprogress' ---- */

static bool is_marked(const Cfg *cfg, uint32_t head, bool by_every_latch) {
  bool any = false, all = true;
  VEC_EACH (latch, &cfg->blocks[head].predecessors) {
    if (!cfg_in_loop(cfg, *latch, head)) continue;
    bool marked = ir_terminator(&cfg->function->blocks[*latch])->flags & FLAG_LOOP_PROGRESS;
    any |= marked;
    all &= marked;
  }
  return by_every_latch ? all : any;
}

static uint32_t common_loop(const Cfg *cfg, uint32_t a, uint32_t b) {
  while (a != NO_BLOCK && (b == NO_BLOCK || !cfg_in_loop(cfg, b, a)))
    a = cfg->blocks[a].loop;
  return a;
}

/* A source that stays among these goals for ever stays in one of its loops, and that is marked or lies in one that is.
 */
static bool source_must_progress(CycleWalk *w, const GoalVec *goals, bool by_every_latch) {
  const Cfg *cfg = w->proof->cfgs[SIDE_SOURCE];
  GoalVec cycling = near_cycles(w, goals);
  if (!cycling.count) return true;
  uint32_t loop = cycling.items[0]->sides[SIDE_SOURCE].loop;
  VEC_EACH (goal, &cycling)
    loop = common_loop(cfg, loop, (*goal)->sides[SIDE_SOURCE].loop);
  while (loop != NO_BLOCK && !is_marked(cfg, loop, by_every_latch))
    loop = cfg->blocks[loop].loop;
  return loop != NO_BLOCK;
}

/* A mark on only some latches of a loop means nothing to LLVM. It is accepted where the source has one too. */
static bool marks_are_kept(CycleWalk *w) {
  Proof *p = w->proof;
  const Cfg *cfg = p->cfgs[SIDE_TARGET];
  if (p->pair->functions[SIDE_SOURCE]->attrs.flags & (FN_MUSTPROGRESS | FN_WILLRETURN)) return true;
  GoalVec *within = ARENA_ARRAY(p->arena, GoalVec, cfg->function->block_count);
  VEC_EACH (goal, &w->goals)
    for (uint32_t loop = (*goal)->sides[SIDE_TARGET].loop; loop != NO_BLOCK; loop = cfg->blocks[loop].loop)
      VEC_PUSH(p->arena, &within[loop], *goal);
  for (uint32_t head = 0; head < cfg->function->block_count; head++)
    if (within[head].count && is_marked(cfg, head, false) &&
        !source_must_progress(w, &within[head], is_marked(cfg, head, true)))
      return false;
  return true;
}

/* While the target stands still there are no effects, so a source that has to make progress does not go on for ever. */
static bool source_alone_ends(CycleWalk *w) {
  GoalVec idle = idle_goals(w, SIDE_TARGET, false);
  return keeps_moving(w, SIDE_TARGET) ||
         w->proof->pair->functions[SIDE_SOURCE]->attrs.flags & (FN_MUSTPROGRESS | FN_WILLRETURN) ||
         source_must_progress(w, &idle, true);
}

bool proof_is_complete(Proof *p) {
  CycleWalk w = {.proof = p};
  if (!p->root || p->root->number || !collect(&w, p->root, NULL)) return false;
  return keeps_moving(&w, SIDE_SOURCE) && source_alone_ends(&w) && marks_are_kept(&w) && exclusions_hold(p);
}

GoalVec progress_paths_to(Proof *p, Goal *start, const Goal *end) {
  CycleWalk w = {.proof = p};
  if (p->root->number) return (GoalVec){0};
  bool leads_there = collect(&w, start, end) && end->number && !end->is_reduced &&
                     idle_goals(&w, SIDE_TARGET, false).count == w.goals.count && keeps_moving(&w, SIDE_SOURCE) &&
                     source_alone_ends(&w);
  VEC_EACH (goal, &w.goals)
    (*goal)->number = 0;
  return leads_there ? w.goals : (GoalVec){0};
}
