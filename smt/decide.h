/* Satisfiability of quantifier-free terms, by the portfolio of smt/stages.def. Every variable is free here,
 * whatever its kind. A model is returned only after it has been evaluated and found to satisfy the formula. */
#pragma once

#include "smt/model.h"

typedef enum {
#define STAGE(id, name, help) STAGE_##id,
#include "smt/stages.def"
#undef STAGE
  STAGE_COUNT
} Stage;

typedef struct {
  uint64_t asked[STAGE_COUNT], decided[STAGE_COUNT];
  double seconds[STAGE_COUNT];
  uint64_t mishaps; /* failures that another run may not have: of a solver program, or of a replay */
} Stats;

/* The solver programs, in the order in which they are asked (smt/solver/solvers.h). */
typedef struct Solvers Solvers;

/* Rewrites that are not made as terms are built, but only on a copy of each query. So they are no steps of the proof,
 * and the solver that confirms it gets the terms without them (smt/confirm.h). */
typedef enum { DEFER_NOTHING, DEFER_FLOATS, DEFER_ALL } DeferredRewrites;

typedef struct {
  Solvers *solvers;
  uint32_t disabled; /* a bit for each Stage that is switched off */
  bool paranoid;     /* what is not confirmed (smt/confirm.h) does not count as proved */
  DeferredRewrites deferred;
  const char *dump_dir;  /* where to write the solvers' queries, or NULL */
  const char *dump_name; /* the start of those files' names; any text */
} DecideOptions;

typedef enum { ANSWER_UNSAT, ANSWER_SAT, ANSWER_UNKNOWN } Answer;

typedef struct {
  Answer answer;
  Model *model;    /* for ANSWER_SAT */
  const char *why; /* for ANSWER_UNKNOWN: "timeout", or what went wrong */
} Decision;

/* Gives facts about the variables and applications in `formula` that every real input satisfies, such as that two
 * blocks do not overlap. A proof may use any of them; a model has to satisfy them all. */
typedef Term (*AxiomFn)(void *context, Term formula);

typedef struct Decider Decider;

/* A term store that rewrites as much as the options say. */
Smt *decider_new_store(Arena *arena, const DecideOptions *options);

Decider *decider_new(Smt *s, const DecideOptions *options, Stats *stats);
Smt *decider_smt(const Decider *d);
void decider_set_axioms(Decider *d, AxiomFn axioms, void *context);
Term decider_axioms(Decider *d, Term formula);

/* The highest stage that has decided a query so far; for a solver, its name. */
const char *decider_decided_by(const Decider *d);

/* Can `formula` be true? It gives up at `deadline` (support/clock.h). */
Decision decide(Decider *d, Term formula, double deadline);

/* The same, but only by the stages that take little, counted work and start no process. */
Decision decide_cheaply(Decider *d, Term formula);
