/* The steps that ask the solvers. */
#include <math.h>

#include "smt/solver/smtlib.h"
#include "smt/solver/solver.h"
#include "smt/tactics/cegar.h"
#include "support/clock.h"

enum { ROUNDS = 400 };

/* In the brief time slice the first solver has FIRST_SLICE seconds, and the second has SECOND_SLICE, for each round of
 * refinement until BRIEF_SLICE is over. In the last time slice each has SHARE of the time that is left, and the last to
 * be asked has all. */
static const double FIRST_SLICE = 0.015, SECOND_SLICE = 0.15, BRIEF_SLICE = 0.5, SHARE = 0.7;

static void note(Problem *p, const char *why) {
  if (!p->why) p->why = why;
}

typedef struct {
  Problem *problem;
  Subgoal *goal;
  bool brief;
  double deadline; /* of all its rounds */
  uint32_t passed; /* a bit for each solver that is not to be asked again in this time slice */
} TimeSlice;

static uint32_t candidates(const TimeSlice *slice) {
  Solvers *solvers = slice->problem->decider->options.solvers;
  uint32_t found = 0;
  for (uint32_t i = 0; i < solvers->list.count; i++)
    if (!(slice->passed >> i & 1) && solver_installed(solvers, &solvers->list.items[i])) found |= 1u << i;
  return found;
}

static void credit(Problem *p, uint32_t position, Answer answer) {
  Decider *d = p->decider;
  if (answer == ANSWER_UNSAT) p->proving_solvers |= 1u << position;
  if (d->solver_name && position < d->solver_position) return;
  d->solver_name = d->options.solvers->list.items[position].kind->name;
  d->solver_position = position;
}

/* The solver to ask next, and by when it must answer; false if there is none. In the last time slice, the first solver
 * comes after the others if it has had a slice in vain. */
static bool next_solver(const TimeSlice *slice, uint32_t *position, double *deadline) {
  uint32_t left = candidates(slice);
  double now = clock_now(), time = slice->deadline - now;
  if (!left || time <= 0) return false;
  bool more = left & (left - 1);
  if (!slice->brief && more && slice->goal->slow_solvers & 1) left &= ~1u;
  *position = (uint32_t)__builtin_ctz(left);
  if (slice->brief)
    *deadline = now + fmin(time, *position || !more ? SECOND_SLICE : FIRST_SLICE);
  else
    *deadline = now + (more ? SHARE * time : time);
  return !slice->brief || __builtin_popcount(slice->goal->slow_solvers) < 2;
}

static Solution ask_solvers(void *context, const Flat *query) {
  TimeSlice *slice = context;
  Problem *p = slice->problem;
  Solvers *solvers = p->decider->options.solvers;
  if (p->decider->options.dump_dir) smtlib_dump(query, &p->decider->options, "", &p->decider->dumps);
  uint32_t position;
  for (double deadline; next_solver(slice, &position, &deadline); slice->passed |= 1u << position) {
    Solver *solver = &solvers->list.items[position];
    Solution solution = solver_ask(solvers, solver, query, deadline);
    if (solution.answer != ANSWER_UNKNOWN) {
      credit(p, position, solution.answer);
      return solution;
    }
    p->decider->stats->mishaps += solution.mishap;
    if (solution.why)
      note(p, arena_printf(smt_arena(p->smt), "%s %s", solver->kind->name, solution.why));
    else
      slice->goal->slow_solvers |= 1u << position;
  }
  return (Solution){.answer = ANSWER_UNKNOWN};
}

static Answer solve(Problem *p, Subgoal *g, bool brief) {
  TimeSlice slice = {p, g, brief, p->deadline, 0};
  if (brief) slice.deadline = fmin(clock_now() + BRIEF_SLICE, (2 * clock_now() + p->deadline) / 3);
  if (!candidates(&slice)) {
    const char *missing = solvers_missing(p->decider->options.solvers);
    note(p, missing ? missing : "there is no solver");
    return ANSWER_UNKNOWN;
  }
  return abstract_decide(p, g, &(Engine){ask_solvers, &slice, ROUNDS, true});
}

Answer step_solve_briefly(Problem *p, Subgoal *g) { return solve(p, g, true); }

Answer step_solve(Problem *p, Subgoal *g) {
  goal_activate_first(p, g, g->related);
  return solve(p, g, false);
}

/* Easy goals share one process. */
Answer step_solve_together(Problem *p) {
  Subgoal *joined = goals_join(p);
  Answer answer = joined ? solve(p, joined, true) : ANSWER_UNKNOWN;
  if (answer == ANSWER_UNSAT) goals_close(p, joined);
  return answer == ANSWER_SAT ? answer : ANSWER_UNKNOWN;
}
