/* How a phi at the head of a loop changes from one iteration to the next, as far as that is plain to see. */
#pragma once

#include "validator/matcher/loops.h"

typedef struct {
  const Inst *phi;   /* NULL if nothing is known */
  int64_t step;      /* what every iteration adds, in bytes for a pointer; or 0 */
  int32_t direction; /* 1 if only positive constants are added to it, -1 if only negative ones; or 0 */
  bool is_unsigned;  /* the steps are `nuw` and not `nsw` */
  const Inst *shift; /* every iteration shifts it by a constant, with this instruction; or NULL */
} Recurrence;

Recurrence recurrence_of(Matcher *m, Side side, const Inst *phi);

/* That of the class's phi in the target, or else in the source. */
Recurrence recurrence_of_class(Matcher *m, const LoopCut *cut, const EqualityClass *class);

/* Of the integer counters that both sides have, the first with the least step; or NULL. */
const EqualityClass *recurrence_leader(Matcher *m, const LoopCut *cut);

/* What a counter holds when another one, which has started at `other_first`, holds `other`. NO_NODE unless its step is
 * a multiple of the other's. */
Node recurrence_follow(Graph *g, Recurrence own, Node first, Recurrence leader, Node other_first, Node other);
