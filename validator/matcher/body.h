/* An innermost loop with one latch and no effects, which a side can be stepped through by itself. */
#pragma once

#include "validator/matcher/matcher.h"

/* A phi of the loop's head. */
typedef struct {
  const Inst *phi;
  const Operand *first, *next; /* from before the loop, and from the latch */
  int64_t step;                /* of a counter: what each iteration adds, in bytes for a pointer. Otherwise 0 */
  bool feeds_itself;           /* `next` is computed from it */
  bool is_used_after;          /* a phi takes `next` where the latch leaves the loop */
} CarriedValue;

typedef struct {
  Side side;
  const Block *head, *latch;
  VEC(const Block *) blocks; /* in order */
  VEC(CarriedValue) carried;
  uint32_t size; /* its instructions, without phis */
  VEC(const Inst *) accesses;
  bool stores, has_choices, has_branches;
  bool has_scopes; /* accesses with alias scopes, which only the target's may have */

  /* Where the latch tests a counter against a value that the loop does not change. */
  const CarriedValue *exit_counter;
  const Operand *exit_bound;
  bool is_signed, tests_equality;
  bool is_truncated;   /* to the type of the bound */
  bool tests_next;     /* and not the phi itself */
  int64_t exit_offset; /* or else the phi plus this, as in the last copy of an unrolled test */
} LoopBody;

/* NULL for any other loop. */
const LoopBody *body_of(Matcher *m, Side side, const Block *head);

/* The same, if the side stands just after the head's phis, and has values for those and for the bound. */
const LoopBody *body_at(Matcher *m, const Goal *goal, Side side);

/* The target's accesses are the source's, several times over and in their order. */
bool body_keeps_order(const LoopBody *source, const LoopBody *target);

bool body_defines(const Matcher *m, const LoopBody *body, const Operand *operand);

/* ---- iterations.c ---- */

/* An access that the source has made on one way to a merge. */
typedef struct {
  const Merge *merge;
  uint32_t arm;
  const PlainAccess *made;
} ConditionalAccess;

typedef struct {
  const Fact *fact;
  bool is_taken;
} OfferedOutcome;

/* What the two sides have done since a cut. */
typedef struct {
  Matcher *matcher;
  VEC(ConditionalAccess) conditional;
  VEC(OfferedOutcome) outcomes; /* of the target's choices, in order */
  bool takes_outcomes;
  bool decides_masks;           /* the facts may tell which way the target's branches go */
  NodeVec memories[SIDE_COUNT]; /* the source's after each iteration; the target's after each store or merge */
  NodeVec carried;              /* after each iteration of the source, the next value of each of its phis */
} Iterations;

/* Steps the side from the head up to the last instruction of the latch, that many times. It has to be sure to stay in
 * the loop until then. NULL where a step is refused. */
Goal *iterations_run(Iterations *run, const LoopBody *body, Goal *goal, uint32_t count);

/* From there to the head, if it is sure to go back. */
bool iterations_go_back(Proof *p, const LoopBody *body, Goal *goal);

/* Lets the source take the results of the choices that the target has made. */
void iterations_offer_outcomes(Iterations *run, const Goal *goal);

/* Compares the memories after each iteration, so that the cases of the branches do not multiply. */
void iterations_compare_memories(Iterations *run, const Goal *goal);

/* ---- overlap.c ---- */

/* Shows, where it can, that what one of these iterations of the source writes is apart from what the others access. */
Goal *overlap_separate(Matcher *m, const LoopBody *source, const LoopBody *target, Goal *goal, uint32_t factor);

/* Before the loop: gives each of the target's scopes the range that has been checked for it. */
Goal *overlap_find_ranges(Matcher *m, const LoopBody *source, const LoopBody *target, Goal *goal);

/* ---- lone_loops.c ---- */

/* The source goes through all of its loop while the target stands still. Gives the one goal in which it has left. */
Goal *lone_loop_run(Matcher *m, const LoopBody *source, Goal *entry);

/* ---- reductions.c ---- */

/* A phi of the source that is the sum, the maximum or the like of several of the target's. */
typedef struct {
  const CarriedValue *whole;
  VEC(const CarriedValue *) lanes;
  const Inst *operation;
  NodeVec variables; /* one for each lane */
} LaneReduction;

/* The operation by which the target's loop adds to that phi, without flags; or NULL. */
const Inst *reduction_operation(Matcher *m, const LoopBody *target, const CarriedValue *lane);

Node reduction_of(Graph *g, const Inst *operation, const NodeVec *values);

/* Both sides are at their latches. The source goes on with the reduction of the target's next values. */
bool reduction_carry(const Iterations *run, const LoopBody *source, Goal *goal, const LaneReduction *reduction);
