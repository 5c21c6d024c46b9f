/* A function's way through a pipeline, as a chain of pairs. Refinement is transitive, so the links prove the whole,
 * provided that
 *   - each link begins where the last one ended, in the function's code and in all that it refers to (chain.c);
 *   - each link holds (steps.c);
 *   - what a link took from the rest of its module is itself the outcome of proved steps (premises.c).
 * function.c weighs the chain against the two ends. */
#pragma once

#include "ir/llvm/passes/snapshots.h"
#include "validator/pipeline/job.h"
#include "validator/work/pair.h"

/* The work on one item. */
typedef struct {
  Arena *arena;
  Batch *batch;
  PipelineJob *job;
  IrEnds ends;
  double deadline;
  Stats stats;
  VEC(IrSnapshot *) parsed; /* those whose module is ours to free */
  Finding disagreement;     /* the first, if its result says that there was one */
  const char *listing;      /* of the steps, for --verbose */
} Inquiry;

typedef struct {
  const IrStep *step; /* NULL for a change that no step of this function accounts for */
  IrHandle before, after;
  Method method;
  Result result;
  Bounds departures; /* that it was checked with */
  InlinedCallees inlined_callees;
  double seconds, taken; /* what it was last given, and what it took of that */
  bool shallow;          /* its loops were unrolled only once */
  bool as_called;        /* it was proved only for the calls that are made */
  bool premises_checked;
} PassStep;

/* What a chain comes to. */
typedef struct {
  Finding finding;
  Bounds departures;
  bool as_called, frozen_variables; /* it rests on these facts of the whole module, which the ends cannot use */
  bool confirmed;                   /* every link is */
} Conclusion;

typedef struct PassTrace {
  Inquiry *inquiry;
  const char *name;
  IrHandle first, last; /* zero before a pass makes the function, and after one removes it */
  uint32_t depth;       /* 0 for the item's function, 1 for a callee that it rests on, and so on */
  bool until_departure; /* the ends are settled, and only the pass that departs is wanted */

  const struct PassTrace *caller; /* that rests on this one, or NULL */
  uint64_t key;                   /* names this part of a callee's chain */

  VEC(PassStep) links;
  bool broken;         /* a snapshot could not be read */
  Bounds departures;   /* that its links have met so far */
  Conclusion premises; /* of the links so far */
} PassTrace;

/* chain.c */
IrSteps inquiry_steps(Inquiry *inquiry, const char *function);
/* NULL if the snapshot lacks the function, or does not parse; its `module` tells which. */
const IrHandle *inquiry_find(Inquiry *inquiry, IrSnapshot *snapshot, const char *function);
const IrHandle *inquiry_isolate(Inquiry *inquiry, IrHandle function);
void inquiry_keep(Inquiry *inquiry, IrModule *module); /* until it is released */
/* Frees the modules that were parsed since there were `kept` of them. */
void inquiry_release(Inquiry *inquiry, uint32_t kept);
void chain_build(PassTrace *chain);

/* steps.c */
Knowledge knowledge_of(const PipelineJob *job, const char *pass, bool interprocedural);
/* Checks the link's two functions, and sets its result and times. Where the job tolerates LLVM's known departures, it
 * begins with those of the link and adds any that it meets. */
void link_check(Inquiry *inquiry, PassStep *link, Knowledge knowledge, uint32_t unroll, double seconds);
bool link_ran_out(const PassStep *link);
/* Builds the chain and checks it. */
Conclusion chain_prove(PassTrace *chain, bool may_be_shallow);
/* Makes `whole` hold only as far as `part` does. */
void conclusion_add(Conclusion *whole, const Conclusion *part);

/* fitted.c: checks the link again, for the calls that are made. It changes the link only if it then holds. */
void link_check_as_called(PassTrace *chain, PassStep *link, uint32_t unroll);

/* premises.c: adds what the link rests on to the chain's `premises`. */
void link_check_premises(PassTrace *chain, const PassStep *link);
