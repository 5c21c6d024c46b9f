#include <math.h>

#include "smt/confirm/log.h"
#include "smt/confirm/search/advisor.h"
#include "smt/rewrite/rewrite.h"
#include "smt/solver/solver.h"
#include "smt/tactics/memo.h"
#include "support/clock.h"
#include "support/util.h"

/* The tiers: what problem_try takes, what decide_cheaply takes, the rest that starts no process, and all. */
typedef enum { FIRST, CHEAP, LOCAL, EXPENSIVE } PortfolioTier;

/* A step works on the whole problem, or on each goal that is still open. */
typedef struct {
  PortfolioTier tier;
  Stage stage;
  Answer (*on_problem)(Problem *p);
  Answer (*on_goal)(Problem *p, Subgoal *g);
  double effort; /* Problem.effort, in milliseconds */
  bool rewrites; /* it may call goal_rewrite */
} PortfolioStep;

/* No method is best for all goals, so each gets a time slice before any gets a much longer one. */
static const PortfolioStep portfolio[] = {
    {FIRST, STAGE_SIMULATE, .on_problem = step_simulate, .effort = 0.015},
    {FIRST, STAGE_SPLIT, .on_problem = step_split},
    {FIRST, STAGE_CONTEXT, .on_goal = step_context},
    {FIRST, STAGE_INTEGERS, .on_goal = step_integers, .effort = 3},
    {FIRST, STAGE_BITS, .on_goal = step_bits, .effort = 1.2},
    {CHEAP, STAGE_ENUMERATE, .on_goal = step_enumerate, .effort = 4},
    {CHEAP, STAGE_CONTEXT, .on_goal = step_prune, .effort = 8, .rewrites = true},
    {CHEAP, STAGE_ABSTRACT, .on_goal = step_fuse, .effort = 3},
    {CHEAP, STAGE_SIMULATE, .on_problem = step_simulate, .effort = 0.4},
    {CHEAP, STAGE_ABSTRACT, .on_goal = step_cut_shared, .effort = 0.6},
    {CHEAP, STAGE_INTEGERS, .on_goal = step_integers, .effort = 16},
    {CHEAP, STAGE_CASES, .on_goal = step_guards, .effort = 8},
    {CHEAP, STAGE_BITS, .on_goal = step_bits, .effort = 10},
    {CHEAP, STAGE_CASES, .on_goal = step_cases, .effort = 40},
    {LOCAL, STAGE_SIMULATE, .on_problem = step_simulate, .effort = 6},
    {LOCAL, STAGE_ENUMERATE, .on_goal = step_enumerate, .effort = 40},
    {LOCAL, STAGE_INTEGERS, .on_goal = step_integers, .effort = 120},
    {EXPENSIVE, STAGE_SOLVER, .on_problem = step_solve_together},
    {EXPENSIVE, STAGE_SOLVER, .on_goal = step_solve_briefly},
    {EXPENSIVE, STAGE_BITS, .on_goal = step_bits, .effort = 90},
    {EXPENSIVE, STAGE_CASES, .on_goal = step_cases, .effort = 800},
    {EXPENSIVE, STAGE_CASES, .on_goal = step_guards, .effort = 300},
    {EXPENSIVE, STAGE_SIMULATE, .on_problem = step_simulate, .effort = 30},
    {EXPENSIVE, STAGE_ENUMERATE, .on_goal = step_enumerate, .effort = 500},
    {EXPENSIVE, STAGE_INTEGERS, .on_goal = step_integers, .effort = 800},
    {EXPENSIVE, STAGE_SOLVER, .on_goal = step_solve},
};
enum { STEP_COUNT = COUNT_OF(portfolio) };
_Static_assert(STEP_COUNT <= 32, "Goal.tried has a bit for each step");

/* The goals of one formula tend to be alike. A step that fails on so many in a row lets the next steps go first. */
enum { PATIENCE = 2 };

static const char *const stage_names[] = {
#define STAGE(id, name, help) name,
#include "smt/stages.def"
#undef STAGE
};

Smt *decider_new_store(Arena *arena, const DecideOptions *options) {
  Smt *s = smt_new(arena, !(options->disabled >> STAGE_REWRITE & 1) && options->deferred != DEFER_ALL);
  if (s->rewriter && options->deferred == DEFER_FLOATS) rewriter_keep_floats(s->rewriter);
  return s;
}

Decider *decider_new(Smt *s, const DecideOptions *options, Stats *stats) {
  Decider *d = ARENA_NEW(smt_arena(s), Decider);
  *d = (Decider){.smt = s, .options = *options, .stats = stats, .highest = STAGE_REWRITE};
  if (options->deferred != DEFER_NOTHING) d->advisor = advisor_new(smt_arena(s), s);
  return d;
}

Smt *decider_smt(const Decider *d) { return d->smt; }

void decider_set_axioms(Decider *d, AxiomFn axioms, void *context) {
  d->axioms = axioms;
  d->axioms_context = context;
}

/* The callback may keep what it builds, so it is logged even during a pause. */
Term decider_axioms(Decider *d, Term formula) {
  if (!d->axioms) return smt_bool(d->smt, true);
  ProofLog *before = proof_log_pause(d->smt);
  proof_log_resume(d->smt, d->smt->log);
  Term axioms = d->axioms(d->axioms_context, formula);
  proof_log_resume(d->smt, before);
  return axioms;
}

const char *decider_decided_by(const Decider *d) {
  return d->highest == STAGE_SOLVER && d->solver_name ? d->solver_name : stage_names[d->highest];
}

static void count(Decider *d, Stage stage, bool decided, double seconds) {
  d->stats->asked[stage]++;
  d->stats->decided[stage] += decided;
  d->stats->seconds[stage] += seconds;
  if (decided && stage > d->highest) d->highest = stage;
}

static uint32_t unrefuted(const Problem *p) {
  uint32_t left = 0;
  VEC_EACH (g, &p->goals)
    left += !(*g)->refuted;
  return left;
}

static Answer take_step(Problem *p, const PortfolioStep *step, Subgoal *g) {
  double start = clock_now();
  if (!problem_allows(p, step->stage) || start >= p->deadline) return ANSWER_UNKNOWN;
  p->effort = (uint64_t)(1e6 * fmin(step->effort, 1e3 * (p->deadline - start) / 4));
  uint32_t before = g ? 0 : unrefuted(p);
  if (g) g->used = UINT32_MAX;
  Answer answer = g ? step->on_goal(p, g) : step->on_problem(p);
  if (g && answer == ANSWER_UNSAT) goal_close(p, g);
  count(p->decider, step->stage, answer != ANSWER_UNKNOWN || (!g && unrefuted(p) < before), clock_now() - start);
  return answer;
}

/* Reuses the proof of an alpha-equivalent goal. If that used other assumptions, the skipped steps still have to run. */
static void reuse_twin_proof(Problem *p, Subgoal *g) {
  g->twin = NULL;
  g->refuted = memo_has(p->decider, g->shape) || memo_has(p->decider, shape_of(p, g->stated.items, g->stated.count));
  count(p->decider, STAGE_SPLIT, g->refuted, 0);
}

/* The first steps again, on a goal that has been rewritten. Whether they have found a model. */
static bool start_over(Problem *p, Subgoal *g, uint32_t tried) {
  for (uint32_t step = 0; step < STEP_COUNT; step++) {
    bool now = portfolio[step].tier == FIRST && portfolio[step].on_goal && !g->refuted;
    if (now && take_step(p, &portfolio[step], g) == ANSWER_SAT) return true;
    if (now || portfolio[step].rewrites) g->tried |= (now ? UINT32_MAX : tried) & 1u << step;
  }
  return false;
}

/* Whether it has found a model. */
static bool take_step_on_goals(Problem *p, uint32_t step, uint32_t patience) {
  uint32_t failures = 0;
  for (uint32_t i = 0; i < p->goals.count && failures < patience; i++) {
    Subgoal *g = p->goals.items[i];
    if (g->twin && g->twin->refuted) reuse_twin_proof(p, g);
    if (!goal_is_open(g) || g->tried >> step & 1) continue;
    uint32_t tried = g->tried |= 1u << step, rewrites = g->rewrites;
    if (take_step(p, &portfolio[step], g) == ANSWER_SAT) return true;
    if (g->rewrites != rewrites && start_over(p, g, tried)) return true;
    failures = g->refuted ? 0 : failures + 1;
  }
  return false;
}

/* The steps up to the tier `last`. Those on the problem are taken from the tier `first` on. */
static Answer take_steps(Problem *p, PortfolioTier first, PortfolioTier last, uint32_t patience) {
  for (uint32_t step = 0; step < STEP_COUNT && portfolio[step].tier <= last; step++) {
    bool due = portfolio[step].on_problem && portfolio[step].tier >= first;
    Answer answer = due ? take_step(p, &portfolio[step], NULL) : ANSWER_UNKNOWN;
    if (answer != ANSWER_UNKNOWN) return answer;
    if (portfolio[step].on_goal && take_step_on_goals(p, step, patience)) return ANSWER_SAT;
    if (!unrefuted(p)) return ANSWER_UNSAT;
  }
  return ANSWER_UNKNOWN;
}

/* The first steps, up to the first goal that they leave open. */
static Answer try_first_steps(Problem *p) {
  Answer answer = take_steps(p, FIRST, FIRST, 0);
  for (uint32_t i = 0; i < p->goals.count && answer == ANSWER_UNKNOWN; i++) {
    Subgoal *g = p->goals.items[i];
    if (g->twin) reuse_twin_proof(p, g);
    if (start_over(p, g, 0)) return ANSWER_SAT;
    if (!g->refuted) return ANSWER_UNKNOWN;
  }
  return answer == ANSWER_SAT ? ANSWER_SAT : ANSWER_UNSAT;
}

static Answer run_portfolio(Problem *p, PortfolioTier top) {
  if (top == FIRST) return try_first_steps(p);
  Answer answer = ANSWER_UNKNOWN;
  for (PortfolioTier tier = CHEAP; tier <= top && answer == ANSWER_UNKNOWN; tier++) {
    answer = take_steps(p, tier == CHEAP ? FIRST : tier, tier, tier == EXPENSIVE ? UINT32_MAX : PATIENCE);
    /* Goals that were passed over catch up, and so do those whose twin's proof has not served. */
    for (uint32_t left = UINT32_MAX; answer == ANSWER_UNKNOWN && unrefuted(p) < left;) {
      left = unrefuted(p);
      answer = take_steps(p, tier + 1, tier, UINT32_MAX);
    }
  }
  return answer;
}

/* The problem has its formula and axioms, its deadline, and the stages to do without. */
static Decision run(Decider *d, Problem *p, PortfolioTier top) {
  if (smt_is_false(d->smt, p->formula)) {
    count(d, STAGE_REWRITE, true, 0);
    return (Decision){.answer = ANSWER_UNSAT};
  }
  Arena arena = {0};
  p->decider = d;
  p->smt = d->smt;
  p->arena = &arena;
  TermVec facts = {0};
  VEC_PUSH(&arena, &facts, p->formula);
  VEC_PUSH(&arena, &facts, p->axioms);
  VEC_PUSH(&arena, &p->goals, goal_new(p, facts, 2, 2));
  Decision decision = {run_portfolio(p, top), p->model, NULL};
  if (decision.answer == ANSWER_UNKNOWN) decision.why = p->why ? p->why : OUT_OF_TIME;
  arena_free(&arena);
  p->arena = NULL;
  return decision;
}

Decision problem_try(Problem *p, Term formula) {
  Problem inner = {
      .formula = formula, .axioms = smt_bool(p->smt, true), .deadline = p->deadline, .disabled = p->disabled};
  /* Its work counts as that of the step that asks. */
  Decider *d = p->decider;
  Stats *stats = d->stats;
  Stage highest = d->highest;
  d->stats = &(Stats){0};
  Decision decision = run(d, &inner, FIRST);
  d->stats = stats, d->highest = highest;
  return decision;
}

/* Whether external solvers have refuted the formula as the caller built it: not rewritten, not taken apart, and
 * without lemmas about floats. */
static bool needs_no_confirmation(const Decider *d, const Problem *p) {
  uint32_t stages = 1u << STAGE_SPLIT | 1u << STAGE_CONTEXT | 1u << STAGE_INTEGERS | 1u << STAGE_BITS |
                    1u << STAGE_ABSTRACT | 1u << STAGE_ENUMERATE | 1u << STAGE_CASES;
  if (d->smt->rewriter || stages & ~p->disabled || !p->proving_solvers || d->circuits.count) return false;
  for (uint32_t i = 0; i < d->options.solvers->list.count; i++)
    if (p->proving_solvers >> i & 1 && d->options.solvers->list.items[i].kind->dialect == DIALECT_BUILT_IN)
      return false;
  return true;
}

static Decision ask_advisor(Decider *d, const Problem *p, PortfolioTier top) {
  static const double cheap = 0.02; /* seconds */
  return advisor_decide(d->advisor, smt_and(d->smt, p->formula, p->axioms),
                        top == CHEAP ? clock_now() + cheap : p->deadline);
}

/* Every answer leaves here. What the stages do on the way is not logged: the answer is confirmed as a whole.
 */
static Decision run_and_log(Decider *d, Term formula, double deadline, PortfolioTier top) {
  Problem p = {.formula = formula, .deadline = deadline, .disabled = d->options.disabled};
  p.axioms = smt_is_false(d->smt, formula) ? smt_bool(d->smt, true) : decider_axioms(d, formula);
  ProofLog *log = proof_log_pause(d->smt);
  Decision decision = d->advisor ? ask_advisor(d, &p, top) : run(d, &p, top);
  proof_log_resume(d->smt, log);
  if (decision.answer != ANSWER_UNSAT || !log) return decision;
  if (needs_no_confirmation(d, &p))
    log_solver(d->smt, p.proving_solvers);
  else
    log_query(d->smt, formula, p.axioms);
  return decision;
}

Decision decide(Decider *d, Term formula, double deadline) { return run_and_log(d, formula, deadline, EXPENSIVE); }

Decision decide_cheaply(Decider *d, Term formula) { return run_and_log(d, formula, INFINITY, CHEAP); }
