/* What the parts of the walk have in common. */
#pragma once

#include "validator/matcher/matcher.h"
#include "validator/regions/operations.h"

typedef enum {
  WALK_ON,   /* the goal has changed */
  WALK_DONE, /* it is reduced, or waits */
  WALK_STUCK,
} WalkStatus;

static inline WalkStatus progress_if(bool stepped) { return stepped ? WALK_ON : WALK_STUCK; }

static inline const Inst *at(const Task *task, Side side) { return task->goal->sides[side].at; }
static inline const CfgBlock *block_of(const Matcher *m, Side side, const Inst *inst) {
  return &m->proof->cfgs[side]->blocks[inst->parent->index];
}

static inline Node operand(Matcher *m, const Task *task, Side side, uint32_t index) {
  return goal_operand(m->proof, task->goal, side, at(task, side)->operands[index]);
}

static inline bool is_access(InstClass class) { return class == CLASS_LOAD || class == CLASS_STORE; }

/* ---- walk.c ---- */

/* Notes where a side has come to from the block of `from`. */
void walk_note_edge(Matcher *m, Task *task, Side side, const Inst *from);
bool walk_run_freely(Matcher *m, Task *task, Side side, bool stops_before_loop);

/* The goal has been reduced by a branch or an invoke. */
WalkStatus walk_enqueue_successors(Matcher *m, const Task *task);

/* ---- branches.c ---- */

/* The facts may leave the branch one way to go. */
bool branches_step_decided(Matcher *m, Task *task, Side side);
bool branches_is_plainly_impossible(Matcher *m, Goal *goal);

/* The path may have been impossible ever since a side branched alone, which by now is too long ago for a query to see.
 */
bool branches_took_impossible_edge(Matcher *m, Goal *goal);
WalkStatus branches_step_one(Matcher *m, Task *task, Side side);
bool branches_are_twins(const Matcher *m, const Task *task);
bool branches_tests_constant(Matcher *m, const Task *task, Side side);
WalkStatus branches_step_both(Matcher *m, Task *task);

/* What one side's branch has told is lost at the join. */
void branches_decide_before_join(Matcher *m, Task *task);

/* Both sides are at joins, and the target's edge has been threaded past the source's if this path decides that. */
void branches_thread_source(Matcher *m, Task *task);

/* ---- choices.c ---- */

WalkStatus choices_step_source(Matcher *m, Task *task);
bool choices_step_target(Matcher *m, Task *task, bool together);

/* With lanes, the target may make its choices in another order. It goes first, until it has made the source's. */
bool choices_step_towards_outcome(Matcher *m, Task *task);
WalkStatus choices_step_both(Matcher *m, Task *task);
