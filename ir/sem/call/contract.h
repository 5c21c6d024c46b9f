/* Holds a call that is run in place to its attributes: an intrinsic or a library function with a model, or a callee
 * whose body is inlined. An unknown callee keeps its attributes by construction, and these do not.
 *
 * The call is run first. What it added to the run's lists is then compared with what was promised. A breach that is
 * certain is UB. One that is only possible, as when two arguments point into one block, is UB under an input that both
 * sides share for that promise: a proof then needs the source to make the promise too, and there is no counterexample.
 */
#pragma once

#include "ir/sem/exec.h"

/* Where the run stood before the call. */
typedef struct {
  uint32_t accesses, events, pure_calls, locals, pointer_sites, allocator_calls, free_calls;
  Term reached, halted;
} CallStart;

typedef struct {
  const Inst *inst;
  const Value *args;
  Value result;
  CallStart start;
} FinishedCall;

CallStart contract_start(Exec *x);

/* The declaration is taken to describe the model, so this checks what the call site adds. */
void contract_check_model(Exec *x, const FinishedCall *call);

/* Checks the attributes of the call site and of the callee. */
void contract_check_body(Exec *x, const FinishedCall *call);
