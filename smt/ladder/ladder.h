/* What the steps of the ladder (smt/decide.c) share. */
#pragma once

#include "smt/flat.h"

struct Decider {
  Smt *smt;
  DecideOptions options;
  Stats *stats;
  AxiomFn axioms;
  void *axioms_context;
  Stage highest;            /* that has decided something */
  const char *solver_name;  /* of the latest solver in the list that has */
  uint32_t solver_position; /* its place in the list */
  uint32_t dumps;
  Map refuted;              /* smt/ladder/memo.c */
  Map stand_ins, originals; /* an abstracted operation -> its variable, and back */
  Map circuits;             /* a float operation -> its circuit, or itself if it has none */
};

typedef struct Shape Shape;

/* One case of the formula: a conjunction of facts. The formula can be true only if one of its goals can.
 * Any of the facts may be left out of a proof, so the likeliest to matter come first. */
typedef struct Goal Goal;
struct Goal {
  TermVec facts;
  uint32_t near;    /* the first facts: the case itself, and others that speak only of its variables */
  uint32_t related; /* those, and all that are linked to them by variables */
  uint32_t used;    /* a step that refutes the goal may lower this to say that the first so many facts were enough */

  /* The abstraction (smt/ladder/abstract.h), which each step takes over from the one before. */
  TermVec active; /* facts and lemmas */
  Map is_active;
  uint32_t reach; /* the active facts are among the first so many */
  Map exact;      /* operations that have been abstracted in vain */
  Map cut;        /* other terms to abstract */

  const Shape *shape;    /* of the near facts */
  Goal *twin;            /* an earlier goal of that shape, to wait for */
  uint32_t next_step;    /* in the ladder */
  uint32_t slow_solvers; /* a bit for each that has used up a slice on it */
  bool beyond_integers;  /* more work would not help the integer prover */
  bool refuted;
};

typedef struct {
  Decider *decider;
  Smt *smt;
  Arena *arena; /* released when the formula is decided */
  Term formula, axioms;
  double deadline;
  uint64_t effort;          /* of the present step: work that it counts, of about a nanosecond each */
  uint32_t disabled;        /* a bit for each Stage */
  uint32_t barred_solvers;  /* a bit for each solver not to ask */
  uint32_t proving_solvers; /* a bit for each that has refuted a goal */
  TermVec common;           /* facts of every goal */
  VEC(Goal *) goals;
  Model *model;
  const char *why; /* the first thing that went wrong */
} Problem;

static inline bool problem_allows(const Problem *p, Stage stage) { return !(p->disabled >> stage & 1); }
static inline bool goal_is_open(const Goal *g) { return !g->refuted && !g->twin; }

/* The only way to ANSWER_SAT: the model is kept if it satisfies the formula and the axioms. NULL is allowed. */
Answer problem_offer(Problem *p, Model *model);

/* A goal with these facts, of which the near ones are active. */
Goal *goal_new(Problem *p, TermVec facts, uint32_t near, uint32_t related);
bool goal_activate(Problem *p, Goal *g, Term fact); /* false if it was active before */
void goal_activate_first(Problem *p, Goal *g, uint32_t count);

/* Marks the goal, and remembers the facts that were used. */
void goal_close(Problem *p, Goal *g);

/* ---- Steps. One on a goal returns ANSWER_UNSAT for that goal alone ---- */

Answer step_simulate(Problem *p);
Answer step_split(Problem *p);
Answer step_solve_together(Problem *p);

Answer step_context(Problem *p, Goal *g);
Answer step_integers(Problem *p, Goal *g);
Answer step_bits(Problem *p, Goal *g);
Answer step_enumerate(Problem *p, Goal *g);
Answer step_cut_shared(Problem *p, Goal *g);
Answer step_fuse(Problem *p, Goal *g);
Answer step_clauses(Problem *p, Goal *g);
Answer step_solve_briefly(Problem *p, Goal *g);
Answer step_solve(Problem *p, Goal *g);
