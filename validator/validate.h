/* From a pair of functions to a verdict. */
#pragma once

#include <jansson.h>

#include "ir/llvm/import.h"
#include "ir/sem/call/inlined.h"
#include "smt/confirm.h"
#include "validator/bounds.h"

typedef enum {
  VERDICT_CORRECT,
  VERDICT_INCORRECT,
  VERDICT_BOUNDED,
  VERDICT_UNKNOWN,
  VERDICT_UNSUPPORTED,
  VERDICT_COUNT
} Verdict;

/* The plainest kind of input that shows a failure. */
typedef enum {
  NEEDS_VALUES,
  NEEDS_POISON,
  NEEDS_UNDEF,
  NEEDS_COPY,   /* poison or undef bytes in a short copy */
  NEEDS_THREAD, /* another thread that uses the same memory */
  NEEDS_COUNT
} Needs;

/* In what the target of a failure differs. */
typedef enum {
  DIFFERS_IN_BEHAVIOUR, /* UB, calls, termination, or what it claims */
  DIFFERS_IN_POISON,
  DIFFERS_IN_UNDEF,
  DIFFERS_IN_VALUE,
  DIFFERS_IN_MEMORY,
} DiffersIn;

/* The ways to check a pair. validator/strategy.c says which is tried when. */
typedef enum { METHOD_ANY, METHOD_REGIONS, METHOD_WHOLE_FUNCTION, METHOD_TESTS } Method;

typedef struct {
  Method method;
  double timeout;   /* seconds for the pair, all stages together */
  uint32_t unroll;  /* the loop bound; 0 to choose and deepen it */
  uint32_t langref; /* as in ImportOptions */
  bool no_undef_inputs, no_poison_inputs;
  bool no_outside_undef; /* memory and callees give no undef, though arguments may; no_undef_inputs and uninit_poison
                            imply it */
  bool no_partial_undef; /* an argument's lane is undef as a whole or not at all, as LLVM takes it to be */
  bool uninit_poison;    /* fresh memory holds poison, not undef */
  bool exact_copies;     /* accept LLVM's known departures (ir/sem/memory/exact_copy.h) */
  /* For the search for a plainer counterexample: memory and callees give no poison; no other thread looks on. */
  bool no_outside_poison, no_threads;
  bool explain; /* fill Result.explanation */
  /* How long a solver may take to confirm a proof, on top of `timeout`; 0 for not at all. With DecideOptions.paranoid
   * it is ignored, and confirmation takes what the proof has left of `timeout`. */
  double confirm_seconds;
  struct QueryCache *cache;        /* NULL, or what earlier checks have found out about regions */
  InlinedCallees *inlined_callees; /* NULL, or where the check adds them */
  ProofLog *log;                   /* validate() sets it. Each term store of the check records its steps there */
  DecideOptions decide;
} CheckOptions;

/* The texts are never NULL; an absent one is "". They live in the arena given to validate(). */
typedef struct {
  Verdict verdict;
  const char *reason;      /* why it is not correct */
  const char *construct;   /* for `unsupported`: the construct without its place */
  const char *warning;     /* for `correct`: that the source is always undefined */
  const char *explanation; /* the invariant that proved a loop, or where a proof failed */
  const char *decided_by;
  const char *confirmed_by; /* for `correct`: the solver that confirmed every step. Identical functions have no steps */
  double confirm_seconds;   /* what the attempt to confirm took, whether it succeeded or not */
  bool timed_out;           /* for `unknown`: more time may decide it */
  bool disagreement;        /* for `unknown`: the solver refuted a step of our proof, which is a bug in irvalidate */
  bool ruled_out;           /* for `unknown`: there is a counterexample, which the rest of the module may rule out */
  bool in_reverse;          /* under --bidirectional, the verdict is that of the reverse check */
  bool forward_holds;       /* with `in_reverse`: the forward check has no bounds but those of loops and vscale */
  Bounds bounds;            /* for `bounded` */
  json_t *counterexample;   /* for `incorrect`, in the shape that docs/output.md gives; the caller releases it */
  Needs needs;              /* for `incorrect` */
  DiffersIn differs_in;     /* for `incorrect` */
  bool needs_partial_undef; /* with NEEDS_UNDEF: no wholly undef input was found that shows it */
  Stats stats;
} Result;

/* It keeps to the timeout as well as it can by itself; a worker enforces it. */
Result validate(Arena *arena, const CheckOptions *options, IrHandle source, IrHandle target);

const char *verdict_name(Verdict verdict);
const char *needs_name(Needs needs);
