/* The search for a proof by induction on a whole function. Nothing here is trusted: validator/induction/ checks what
 * it finds, and a wrong guess costs only the proof. */
#pragma once

#include "validator/invariants/candidates.h"
#include "validator/invariants/houdini.h"

/* The state of the search. A proof with undef inputs starts from where the one without them succeeded. */
typedef struct LoopProver {
  LoopPlan plan;
  Depth depth;
  bool has_proved;
  Model *lead; /* inputs on which the likeliest plan failed in some iteration; or NULL */
  ModelVec models;
  const char *explanation; /* the invariants if they are wanted, or why there is no proof */
} LoopProver;

LoopProver *loop_prover_new(Check *c);

/* A proof for induction_check() to check, or NULL. */
Induction *loop_prover_search(LoopProver *prover, InductionGoal *goal);
