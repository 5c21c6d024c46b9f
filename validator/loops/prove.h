/* Proofs for every trip count. */
#pragma once

#include "validator/loops/candidates.h"
#include "validator/loops/houdini.h"

/* The state of the search. A proof with undef inputs starts from where the one without them succeeded. */
typedef struct LoopProver {
  LoopPairVec loop_pairs;
  Depth depth;
  bool has_proved;
  Model *lead; /* inputs on which the likeliest plan failed in some iteration; or NULL */
  ModelVec models;
  const char *explanation; /* the invariants if they are wanted, or why there is no proof */
} LoopProver;

LoopProver *loop_prover_new(Check *c);

/* Whether the target was shown to refine the source, on the inputs of which `given` holds. Those that may be undef
 * are as in World. */
bool loop_prover_run(LoopProver *prover, Check *c, const bool *undef_inputs, Term given, double deadline);
