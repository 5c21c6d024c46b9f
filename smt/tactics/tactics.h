/* What the steps of the portfolio (smt/decide.c) share. */
#pragma once

#include "smt/flat.h"

struct Decider {
  Smt *smt;
  DecideOptions options;
  Stats *stats;
  struct Advisor *advisor; /* it decides in place of this one if rewrites are deferred */
  AxiomFn axioms;
  void *axioms_context;
  Stage highest;            /* that has decided something */
  const char *solver_name;  /* of the latest solver in the list that has */
  uint32_t solver_position; /* its place in the list */
  uint32_t dumps;
  uint64_t spent;           /* effort, by the integer prover and on gates */
  Map refuted;              /* smt/tactics/memo.c */
  Map stand_ins, originals; /* an abstracted operation -> its variable, and back */
  Map words;                /* smt/tactics/fuse.c */
  Map circuits;             /* a float operation -> its circuit, or itself if it has none */
};

/* What a unit of the integer prover's work costs, in units of effort. */
enum { INTEGER_STEP = 30 };

/* A method gets this share of its effort on a goal that looks suited to another. */
enum { UNSUITED_SHARE = 4 };

typedef struct CanonicalForm CanonicalForm;

/* One case of the formula: a conjunction of facts. The formula can be true only if one of its goals can.
 * Any of the facts may be left out of a proof, so the likeliest to matter come first. */
typedef struct Subgoal Subgoal;
struct Subgoal {
  TermVec facts;
  uint32_t near;    /* the first facts: the case itself, and others that speak only of its variables */
  uint32_t related; /* those, and all that are linked to them by variables */
  uint32_t used;    /* a step that refutes the goal may lower this to say that the first so many facts were enough */

  /* The abstraction (smt/tactics/cegar.h), which each step takes over from the one before. */
  TermVec active; /* facts and lemmas */
  Map is_active;
  uint32_t reach; /* the active facts are among the first so many */
  Map exact;      /* operations that have been abstracted in vain */
  Map cut;        /* other terms to abstract */

  TermVec stated;             /* the related facts before any goal_rewrite */
  bool leans_on_related;      /* the near facts have been rewritten with their help */
  const CanonicalForm *shape; /* of the near facts as they were stated */
  Subgoal *twin;              /* an earlier goal of that shape, to wait for */
  uint32_t tried;             /* a bit for each step of the portfolio */
  uint32_t slow_solvers;      /* a bit for each that has used up a slice on it */
  bool beyond_integers;       /* more work would not help the integer prover */
  bool suits_integers;        /* it is likelier to help than gates are */
  uint32_t rewrites;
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
  uint32_t proving_solvers; /* a bit for each that has refuted a goal */
  TermVec common;           /* facts of every goal */
  VEC(Subgoal *) goals;
  Model *model;
  const char *why; /* the first thing that went wrong */
} Problem;

static inline bool problem_allows(const Problem *p, Stage stage) { return !(p->disabled >> stage & 1); }
static inline bool is_wiring(Op op) {
  return op <= OP_VAR || op == OP_CONCAT || op == OP_EXTRACT || op == OP_SEXT || op == OP_NOT;
}
static inline bool is_bitwise(Op op) { return (op >= OP_AND && op <= OP_XOR) || (op >= OP_SHL && op <= OP_ASHR); }
static inline bool goal_is_open(const Subgoal *g) { return !g->refuted && !g->twin; }

/* The only way to ANSWER_SAT: the model is kept if it satisfies the formula and the axioms. NULL is allowed. */
Answer problem_offer(Problem *p, Model *model);

/* Decides another formula, without the axioms, by the first few steps. */
Decision problem_try(Problem *p, Term formula);

/* A goal with these facts, of which the near ones are active. */
Subgoal *goal_new(Problem *p, TermVec facts, uint32_t near, uint32_t related);
bool goal_activate(Problem *p, Subgoal *g, Term fact); /* false if it was active before */
void goal_activate_first(Problem *p, Subgoal *g, uint32_t count);

/* Replaces terms by equal ones in the near facts, and adds others that follow. Every step is then worth another try. */
void goal_rewrite(Problem *p, Subgoal *g, Map *replacements, const TermVec *implied);
bool goal_is_false(const Subgoal *g);

/* One goal that can be true if the active facts of any open goal can, and what to do once it is refuted. */
Subgoal *goals_join(Problem *p); /* NULL unless several are open */
void goals_close(Problem *p, const Subgoal *joined);

/* Marks the goal, and remembers the facts that were used. */
void goal_close(Problem *p, Subgoal *g);

/* ---- Steps. One on a goal returns ANSWER_UNSAT for that goal alone ---- */

Answer step_simulate(Problem *p);
Answer step_split(Problem *p);
Answer step_solve_together(Problem *p);

Answer step_context(Problem *p, Subgoal *g);
Answer step_integers(Problem *p, Subgoal *g);
Answer step_bits(Problem *p, Subgoal *g);
Answer step_enumerate(Problem *p, Subgoal *g);
Answer step_cut_shared(Problem *p, Subgoal *g);
Answer step_prune(Problem *p, Subgoal *g);
Answer step_cases(Problem *p, Subgoal *g);
Answer step_guards(Problem *p, Subgoal *g);
Answer step_fuse(Problem *p, Subgoal *g);
Answer step_solve_briefly(Problem *p, Subgoal *g);
Answer step_solve(Problem *p, Subgoal *g);
