/* One solver, as the rest of smt/ sees it. */
#pragma once

#include "smt/flat.h"
#include "smt/solver/solvers.h"

enum { MAX_SOLVER_ARGUMENTS = 4, MAX_SOLVERS = 32 };

typedef enum {
  DIALECT_OLD_BOOLECTOR, /* 1.x: its rewriter is unsound and stays off, and it prints a model unasked */
  DIALECT_SMTLIB,
  DIALECT_BUILT_IN,
} Dialect;

typedef struct {
  const char *name;
  Dialect dialect;
  const char *arguments[MAX_SOLVER_ARGUMENTS];
  const char *install;
} SolverKind;

typedef struct {
  const SolverKind *kind;
  const char *program; /* as the user gave it */
  bool optional;       /* nobody asked for it, so its absence is not worth a word */
  bool looked_up;
  bool lacks_lingeling; /* Boolector 1.x can be built with another SAT solver, and then refuses its options */
  const char *path, *version;
} Solver;

struct Solvers {
  Arena *arena;
  VEC(Solver) list;
  Map proved; /* smt/confirm/cache.c */
  size_t proved_bytes;
};

bool solver_installed(Solvers *solvers, Solver *solver);

typedef enum { ADAPTATION_NONE, ADAPTATION_MADE, ADAPTATION_TIMED_OUT } Adaptation;

/* Boolector is taken for 1.x until it refuses that version's options, which saves a probe in every run.
 * This asks for the version, and says whether the solver is to be called in another way from now on. */
Adaptation solver_adapt(Solvers *solvers, Solver *solver, double deadline);

/* The solver is installed. A model has been checked against the roots. `why` continues a sentence that starts with the
 * solver's name, and is NULL if time ran out. */
Solution solver_ask(Solvers *solvers, Solver *solver, const Flat *flat, double deadline);

/* The same, for many small queries: Boolector 1.x does not preprocess the clauses, which would take most of its time.
 */
Solution solver_ask_plainly(Solvers *solvers, Solver *solver, const Flat *flat, double deadline);
