/* A function's way through a pipeline, as a chain of pairs. Refinement is transitive, so the links prove the whole,
 * provided that
 *   - each link begins where the last one ended, in the function's code and in all that it refers to (chain.c;
 *     spans.c may put one link in place of several in a row);
 *   - each link holds (steps.c; memo.c keeps that for other chains);
 *   - what a link took from the rest of its module is itself the outcome of proved steps (premises.c).
 * rounds.c decides which link is checked when, and function.c weighs the chain against the two ends. */
#pragma once

#include "ir/llvm/passes/snapshots.h"
#include "validator/pipeline/job.h"
#include "validator/strategy.h"
#include "validator/work/related.h"

/* The work on one item. */
typedef struct {
  Arena *arena;
  Batch *batch;
  PipelineJob *job;
  IrEnds ends;
  double deadline;
  double fact_seconds; /* what is left for facts about whole modules, on top of that */
  Stats stats;
  bool read_steps;          /* as in Finding */
  VEC(IrSnapshot *) parsed; /* those whose module is ours to free */
  Finding disagreement;     /* the first, if its result says that there was one */
  const char *listing;      /* of the steps, for --verbose */
} Inquiry;

typedef struct {
  const IrStep *step; /* NULL for a change that no step of this function accounts for */
  IrHandle before, after;
  uint32_t joined;          /* how many steps it spans, if several; `step` is the last ... */
  const char *first_pass;   /* ... and this is the first one's pass */
  bool is_of_whole_modules; /* so the relation between them can be used */
  Method method;
  Result result;
  Bounds departures;             /* that it was checked with */
  IrHandles callees[SIDE_COUNT]; /* whose bodies the check looked into */
  double seconds, taken;         /* what it was last given, and what it took of that */
  bool as_called;                /* it was proved only under the relation ... */
  RelationPremises of_relation;  /* ... which took this from the snapshots */
  IrMadePair outside;            /* what its counterexample is to, if that starts outside */
  bool premises_checked;

  /* rounds.c */
  uint32_t size;                      /* in instructions */
  uint32_t rounds;                    /* a bit for each that it has been through */
  CheckEnding by_regions, as_a_whole; /* how each method last ended */
  double spent;                       /* seconds, in all rounds */
  struct StepMemo *memo;              /* or NULL */
} PassStep;
typedef VEC(PassStep) PassSteps;

/* What a chain comes to. */
typedef struct {
  Finding finding;
  const char *culprit; /* of a failure: the function whose step it is */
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
  bool is_suspect;      /* the ends fail, so every step is worth its time */

  const struct PassTrace *caller; /* that rests on this one, or NULL */
  uint64_t key;                   /* names this part of a callee's chain */

  PassSteps links;
  const PassStep *blocker; /* the worst link that has been through all rounds without a proof, or NULL */
  bool broken;             /* a snapshot could not be read */
  Bounds departures;       /* that its links have met so far */
  Conclusion premises;     /* of the links so far */
} PassTrace;

/* A check shares its time out among its parts. So one that took this much may go further with more. */
static inline bool took_most_of(double taken, double seconds) { return taken >= 0.45 * seconds; }

/* trace.c */
IrSteps inquiry_steps(Inquiry *inquiry, const char *function);

/* chain.c */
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
/* Its result, with the pair that a failure is shown on. */
Finding link_finding(const PassStep *link);
bool link_stands(const PassStep *link);
/* The same for one of the chain's own links, with all that the chain knows. */
void chain_check_link(PassTrace *chain, PassStep *link, uint32_t unroll, double seconds);
/* Builds the chain and checks it. */
Conclusion chain_prove(PassTrace *chain);
/* Makes `whole` hold only as far as `part` does. */
void conclusion_add(Conclusion *whole, const Conclusion *part);

/* rounds.c: checks the links, and their premises, by the table of validator/strategy.c. */
void chain_take_rounds(PassTrace *chain);
/* Takes the time that another chain has spent on the link from this one's. */
void chain_pay_for(PassTrace *chain, const PassStep *link);

/* spans.c: replaces links in a row by one link with the same ends, where that is proved. */
void chain_join_spans(PassTrace *chain);

/* memo.c: gives a new link what other chains have found out about its step, and keeps what it has come to. */
void link_recall(Inquiry *inquiry, PassStep *link);
void link_remember(Inquiry *inquiry, const PassStep *link);

/* premises.c: whether a proof of the two ends would not do for the module, even if it holds. */
bool ends_need_steps(Inquiry *inquiry, const PassStep *ends);

/* premises.c: adds what the link rests on to the chain's `premises`. */
void link_check_premises(PassTrace *chain, const PassStep *link);
