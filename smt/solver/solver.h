/* One solver, as the rest of smt/solver/ sees it. */
#pragma once

#include <stdbool.h>

#include "smt/solver/solvers.h"
#include "support/vec.h"

typedef enum {
  DIALECT_OLD_BOOLECTOR, /* reads BTOR; its rewriter is unsound and stays off */
  DIALECT_SMTLIB,
  DIALECT_BUILT_IN,
} Dialect;

typedef struct {
  const char *name;
  Dialect dialect;
  const char *arguments[4];
  const char *install;
} SolverKind;

typedef struct {
  const SolverKind *kind;
  const char *program; /* as the user gave it */
  bool optional;       /* nobody asked for it, so its absence is not worth a word */
  bool looked_up;
  const char *path, *version;
} Solver;

struct Solvers {
  Arena *arena;
  VEC(Solver) list;
};

bool solver_installed(Solvers *solvers, Solver *solver);

/* Boolector is taken for 1.x until it refuses that version's options, which saves a probe in every run.
 * This asks for the version, and returns whether the solver is to be called in another way from now on. */
bool solver_adapt(Solvers *solvers, Solver *solver);
