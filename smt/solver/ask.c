#include <string.h>

#include "smt/bits/circuit.h"
#include "smt/solver/process.h"
#include "smt/solver/smtlib.h"
#include "smt/solver/solver.h"

enum { EXIT_UNSAT = 20, MAX_GATES = 1 << 21 };

static Solution undecided(const char *why) { return (Solution){.answer = ANSWER_UNKNOWN, .why = why}; }
static Solution failure(const char *why) { return (Solution){.answer = ANSWER_UNKNOWN, .why = why, .mishap = true}; }

static size_t longest_reply(const Flat *flat) {
  size_t length = 1 << 16;
  VEC_EACH (node, &flat->nodes)
    if (node->op == OP_VAR) length += node->width + 256;
  return length;
}

static Solution ask_program(const Solver *solver, const Flat *flat, const char *option, double deadline) {
  const SolverKind *kind = solver->kind;
  bool old_boolector = kind->dialect == DIALECT_OLD_BOOLECTOR;
  const char *argv[MAX_SOLVER_ARGUMENTS + 3] = {solver->path, option};
  memcpy(argv + (option ? 2 : 1), kind->arguments, sizeof kind->arguments);
  const char *query = smtlib_query(flat, !old_boolector);
  ProcessCall call = {.argv = argv,
                      .input = query,
                      .input_length = strlen(query),
                      .output_limit = longest_reply(flat),
                      .deadline = deadline};
  ProcessResult result = process_run(flat->arena, &call);
  switch (result.end) {
  case PROCESS_NOT_STARTED: return failure("could not be started");
  case PROCESS_CRASHED: return failure("crashed");
  case PROCESS_FLOODED: return failure("printed too much");
  case PROCESS_TIMED_OUT: return undecided(NULL);
  default: break;
  }
  Solution solution = smtlib_reply(flat, result.output);
  /* The others' status tells nothing, since they count it an error to be asked for values after "unsat". */
  if (old_boolector && solution.answer == ANSWER_UNSAT && result.status != EXIT_UNSAT)
    return failure("gave an answer that its exit status contradicts");
  return solution;
}

static Solution ask_cadical(const Flat *flat, double deadline) {
  Circuit *circuit = circuit_new(flat, MAX_GATES);
  return circuit ? circuit_solution(circuit, circuit_search(circuit, deadline))
                 : undecided("cannot take so large a query");
}

static Solution checked(const Flat *flat, Solution solution) {
  bool is_false = solution.answer == ANSWER_SAT && !flat_satisfied(flat, solution.values);
  return is_false ? failure("gave a false model") : solution;
}

Solution solver_ask(Solvers *solvers, Solver *solver, const Flat *flat, double deadline) {
  bool built_in = solver->kind->dialect == DIALECT_BUILT_IN;
  Solution solution = built_in ? ask_cadical(flat, deadline) : ask_program(solver, flat, NULL, deadline);
  Adaptation adaptation = solution.why ? solver_adapt(solvers, solver, deadline) : ADAPTATION_NONE;
  if (adaptation == ADAPTATION_MADE) solution = ask_program(solver, flat, NULL, deadline);
  if (adaptation == ADAPTATION_TIMED_OUT) solution = failure(NULL); /* with more time it may yet be understood */
  return checked(flat, solution);
}

Solution solver_ask_plainly(Solvers *solvers, Solver *solver, const Flat *flat, double deadline) {
  if (solver->kind->dialect == DIALECT_OLD_BOOLECTOR && !solver->lacks_lingeling) {
    Solution solution = ask_program(solver, flat, "-l,plain=1,restart=0,phase=1", deadline);
    if (!solution.why) return checked(flat, solution);
    solver->lacks_lingeling = true;
  }
  return solver_ask(solvers, solver, flat, deadline);
}
