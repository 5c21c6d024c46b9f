/* The check of one imported pair, and the attempts that it is made of. */
#pragma once

#include "ir/sem/float/float.h"
#include "ir/sem/run.h"
#include "validator/validate.h"

typedef struct {
  Arena *arena;
  const CheckOptions *options;
  const Pair *pair;
  Smt *smt;
  World *world; /* with the modes of this check */
  Decider *decider;
  Stats *stats;
  double deadline;
  bool wants_only_proof; /* no counterexample is made sure of, or replayed */
  bool *has_model;       /* NULL, or where to note whether the last comparison of two runs was satisfiable */
} Check;

/* Each side is run within its limits, and the runs are compared. The deadline is that of the limits. */
typedef struct {
  RunLimits limits[SIDE_COUNT];
  RunOptions options[SIDE_COUNT];
  const bool *undef_inputs; /* as in Modes */
} Attempt;

typedef struct {
  Result result; /* without stats. Its texts may be NULL */
  Attempt attempt;
  Run *runs[SIDE_COUNT];           /* those of the attempt, where they were made */
  struct LoopProver *by_induction; /* set if `correct` rests on an invariant, and not on runs that went to the end */
  bool approximated;               /* another FloatMode may settle an `unknown` */
  FlagsCheck flags;                /* of a proof */
  bool bodies_may_help;            /* `unknown` or `bounded` because of what a callee's body may do */
} Outcome;

Check check_new(Arena *arena, const CheckOptions *options, const Pair *pair, WorldOptions world, Stats *stats,
                double deadline);

/* The world's options that `options` settle. */
WorldOptions check_world_options(const CheckOptions *options, InlineMode inline_mode);

/* The same check in other modes. The two share their terms and proofs. */
Check *check_with_modes(const Check *c, Modes modes);

/* An attempt without undef inputs, which has all of the remaining time. */
Attempt attempt_new(const Check *c, uint32_t source_unroll, uint32_t target_unroll);

/* Leaves the attempt a quarter of its remaining time. */
void attempt_shorten(Attempt *attempt);

static inline Run *attempt_run(const Attempt *attempt, World *world, Side side, const Hints *hints) {
  return run_function(world, side, &attempt->limits[side], &attempt->options[side], hints);
}

/* Runs both sides. False if one gave up; the outcome then says why. */
bool check_run(Check *c, const Attempt *attempt, Outcome *outcome);

/* floats.c. Here `correct` says only that no execution within the limits is a counterexample: see each Run's `cut`. */
Outcome check_attempt(Check *c, Attempt attempt);

/* floats.c: the same, without the second attempts of readings.h. */
Outcome check_attempt_with_floats(Check *c, Attempt attempt);

/* The part of that which has one model of floating point. */
Outcome check_attempt_once(Check *c, Attempt attempt);

/* Runs both sides on the model's inputs. `incorrect` comes with its description; `correct` says that these inputs are
 * no counterexample. */
Outcome check_replay(Check *c, Attempt attempt, Model *inputs);

#define ALWAYS_UNDEFINED "the source is undefined on every input, so any target refines it"
#define ALWAYS_POISON "the source returns poison wherever it is defined, so any result refines it"

bool check_may_loop(Check *c);

static inline Outcome outcome_unknown(const char *why) {
  return (Outcome){.result = {.verdict = VERDICT_UNKNOWN, .reason = why}};
}

/* Turns `correct` into `bounded`, and adds the bounds. */
void result_bound(Result *result, Bounds bounds);
Result result_unsupported(Arena *arena, Unsupported what);

/* warning.c: ALWAYS_UNDEFINED or ALWAYS_POISON, or NULL. It may miss those. */
const char *check_warning(Check *c, const Run *source);
