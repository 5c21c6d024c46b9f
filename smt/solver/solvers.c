#include "smt/solver/solvers.h"

#include <ccadical.h>
#include <stdlib.h>
#include <string.h>

#include "smt/solver/process.h"
#include "smt/solver/solver.h"
#include "support/clock.h"
#include "support/util.h"

enum { VERSION_SECONDS = 5, VERSION_BYTES = 4096 };

/* In the default order. */
static const SolverKind kinds[] = {
    {"boolector", DIALECT_OLD_BOOLECTOR, {"-rwl0", "--smt2", "-m"}, "apt-get install boolector"},
    {"cadical", DIALECT_BUILT_IN, {NULL}, NULL},
    {"bitwuzla", DIALECT_SMTLIB, {"--lang", "smt2"}, "see https://bitwuzla.github.io"},
    {"z3", DIALECT_SMTLIB, {"-smt2", "-in"}, "apt-get install z3"},
};

static const SolverKind new_boolector = {"boolector", DIALECT_SMTLIB, {"--smt2"}, "apt-get install boolector"};

static const SolverKind *kind_of(const char *program) {
  const char *slash = strrchr(program, '/'), *file = slash ? slash + 1 : program;
  for (size_t i = 0; i < COUNT_OF(kinds); i++)
    if (strncmp(file, kinds[i].name, strlen(kinds[i].name)) == 0) return &kinds[i];
  return NULL;
}

static const char *join(Arena *arena, const char *list, const char *separator, const char *item) {
  return list ? arena_printf(arena, "%s%s%s", list, separator, item) : item;
}

static const char *unknown_solver(Arena *arena, const char *program) {
  const char *names = NULL;
  for (size_t i = 0; i < COUNT_OF(kinds); i++)
    names = join(arena, names, ", ", kinds[i].name);
  return arena_printf(arena, "unknown solver '%s'; the solvers are %s", program, names);
}

Solvers *solvers_new(Arena *arena, const char *list, const char **error) {
  Solvers *solvers = ARENA_NEW(arena, Solvers);
  solvers->arena = arena;
  for (size_t i = 0; !list && i < COUNT_OF(kinds); i++)
    VEC_PUSH(arena, &solvers->list, (Solver){.kind = &kinds[i], .program = kinds[i].name, .optional = i > 0});
  for (char *rest = list ? arena_strdup(arena, list) : NULL; rest;) {
    const char *program = strsep(&rest, ",");
    const SolverKind *kind = kind_of(program);
    if (!kind || solvers->list.count == MAX_SOLVERS) {
      *error = kind ? "too many solvers" : unknown_solver(arena, program);
      return NULL;
    }
    VEC_PUSH(arena, &solvers->list, (Solver){.kind = kind, .program = program});
  }
  return solvers;
}

bool solver_installed(Solvers *solvers, Solver *solver) {
  if (solver->kind->dialect == DIALECT_BUILT_IN) return true;
  if (!solver->looked_up) solver->path = process_find(solvers->arena, solver->program);
  solver->looked_up = true;
  return solver->path;
}

const char *solvers_missing(Solvers *solvers) {
  const char *message = NULL;
  VEC_EACH (solver, &solvers->list)
    if (!solver->optional && !solver_installed(solvers, solver))
      message = join(solvers->arena, message, "; ",
                     arena_printf(solvers->arena, "%s is not installed (%s)", solver->program, solver->kind->install));
  return message;
}

/* The first word of digits and dots that the program prints; "" if there is none. NULL if it has not answered by the
 * deadline, and is to be asked again. */
static const char *version(Solvers *solvers, Solver *solver, double deadline) {
  if (solver->version) return solver->version;
  if (solver->kind->dialect == DIALECT_BUILT_IN) return ccadical_signature() + strlen("cadical-");
  ProcessCall call = {.argv = (const char *[]){solver->path, "--version", NULL},
                      .input = "",
                      .output_limit = VERSION_BYTES,
                      .deadline = deadline};
  ProcessResult answer = process_run(solvers->arena, &call);
  if (answer.end == PROCESS_TIMED_OUT) return NULL;
  const char *text = answer.output;
  while (*text && !strspn(text, "0123456789")) {
    text += strcspn(text, " \n");
    text += strspn(text, " \n");
  }
  return solver->version = arena_strndup(solvers->arena, text, strspn(text, "0123456789."));
}

Adaptation solver_adapt(Solvers *solvers, Solver *solver, double deadline) {
  if (solver->kind->dialect != DIALECT_OLD_BOOLECTOR) return ADAPTATION_NONE;
  const char *number = version(solvers, solver, deadline);
  if (!number) return ADAPTATION_TIMED_OUT;
  if (strtol(number, NULL, 10) < 3) return ADAPTATION_NONE;
  solver->kind = &new_boolector;
  return ADAPTATION_MADE;
}

const char *solvers_versions(Solvers *solvers) {
  const char *text = NULL;
  VEC_EACH (solver, &solvers->list) {
    bool installed = solver_installed(solvers, solver);
    if (!installed && solver->optional) continue;
    const char *number = installed ? version(solvers, solver, clock_now() + VERSION_SECONDS) : "(not installed)";
    text = join(
        solvers->arena, text, ", ",
        arena_printf(solvers->arena, "%s %s", solver->kind->name, number && *number ? number : "(unknown version)"));
  }
  return text;
}
