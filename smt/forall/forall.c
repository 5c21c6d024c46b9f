/* Counterexample-guided instantiation. The query holds instances of the source's quantifiers, so it is weaker than the
 * problem: unsat is a proof. A model is only a candidate. Either the source can match it, which gives one more
 * instance, or an exact query shows that it cannot.
 *
 * Each instance of the source's choices has its own copy of the observer's variables, who looks after the source has
 * chosen. Its terms may mention the copies of older instances, which are functions of the inputs by then. */
#include "smt/confirm.h"
#include "smt/forall/instance.h"
#include "support/clock.h"

enum { MAX_ROUNDS = 200, MAX_RESTARTS = 3 };

typedef struct {
  Decider *decider;
  Smt *smt;
  Arena arena;
  const ForallProblem *problem;
  double deadline;
  Term assumed, matrix;
  uint32_t outer, inner; /* the source's kinds before and after the observer's; without one, all are outer */
  TermVec observers;
  Instance first_choices, first_undefs;
  InstanceVec choices, undefs;
  Term undefs_expanded, query;
  ModelVec candidates;
  uint32_t round, restarts;
  uint32_t matched; /* how many candidates the source's undefs have matched */
} CegisLoop;

static Decision unknown(const char *why) { return (Decision){.answer = ANSWER_UNKNOWN, .why = why}; }

static Instance first_instance(CegisLoop *l, const Map *guesses, uint32_t kinds) {
  Instance instance = {0};
  TermVec vars = kinds ? variables_of(l->smt, &l->arena, l->matrix, kinds) : (TermVec){0};
  VEC_EACH (var, &vars)
    instance_add(l->smt, &l->arena, &instance, *var, (Term)map_get(guesses, *var));
  return instance;
}

static void begin(CegisLoop *l) {
  l->observers = variables_of(l->smt, &l->arena, l->matrix, VAR_OBSERVER);
  l->inner = l->observers.count ? VAR_SOURCE_UNDEF : 0;
  l->outer = VAR_ANY_SOURCE & ~l->inner;
  ProofLog *log = proof_log_pause(l->smt);
  Map guesses = guess_counterparts(l->smt, &l->arena, l->problem, l->matrix);
  proof_log_resume(l->smt, log);
  l->first_choices = first_instance(l, &guesses, l->outer);
  l->first_undefs = first_instance(l, &guesses, l->inner);
  VEC_PUSH(&l->arena, &l->choices, instance_new(&l->arena, &l->first_choices));
  VEC_PUSH(&l->arena, &l->undefs, instance_new(&l->arena, &l->first_undefs));
}

static Term first_instance_of(CegisLoop *l, Term t) {
  t = instance_apply(l->smt, &l->arena, &l->undefs.items[0], t);
  return instance_apply(l->smt, &l->arena, &l->first_choices, t);
}

static void build_query(CegisLoop *l) {
  Smt *s = l->smt;
  if (l->undefs.count == 1 && l->choices.count == 1) {
    l->undefs_expanded = instance_apply(s, &l->arena, &l->undefs.items[0], l->matrix);
    l->query = instance_apply(s, &l->arena, &l->first_choices, l->undefs_expanded);
  } else {
    l->undefs_expanded = expand_instances(s, &l->arena, l->matrix, l->inner, 0, &l->undefs);
    l->query = expand_instances(s, &l->arena, l->undefs_expanded, l->outer, VAR_OBSERVER, &l->choices);
  }
  l->query = smt_and(s, l->assumed, l->query);
}

/* A model without a seed, so that model_eval and model_restrict agree on every unknown function. */
static Model *settle(CegisLoop *l, Model *model) {
  model_eval(model, l->query);
  uint32_t count;
  const ModelEntry *entries = model_entries(model, &count);
  Model *settled = model_new(l->smt);
  for (uint32_t i = 0; i < count; i++)
    model_set(settled, entries[i].key, entries[i].value);
  return settled;
}

/* ANSWER_SAT: `found` matches. ANSWER_UNSAT: no values of its variables do. */
static Decision find_match(CegisLoop *l, MatchProblem *match, Instance *found) {
  match->seed = l->round;
  match->deadline = l->deadline;
  Term exact = model_restrict(match->model, match->goal, VAR_ALL & ~match->start->kinds);
  Decision decision = decide_cheaply(l->decider, exact);
  if (decision.answer == ANSWER_UNSAT) return decision;
  if (match_search(l->smt, &l->arena, match, found)) return (Decision){.answer = ANSWER_SAT};
  if (decision.answer == ANSWER_UNKNOWN) decision = decide(l->decider, exact, l->deadline);
  if (decision.answer == ANSWER_SAT) *found = match_generalise(l->smt, &l->arena, match, decision.model);
  return decision;
}

/* One instance that does the work of several makes a query that is far easier. */
static bool may_restart(const CegisLoop *l) { return l->restarts < MAX_RESTARTS && l->choices.count == 1; }

static void restart(CegisLoop *l, InstanceVec *instances) {
  l->restarts++;
  instances->count = 0;
}

/* Can the source's undefs match what the observer saw, under some instance of its choices? */
static Decision refine_undefs(CegisLoop *l, Model *candidate) {
  Decision decision = {.answer = ANSWER_UNSAT};
  for (uint32_t i = l->choices.count; l->undefs.items[0].vars.count && i-- > 0 && decision.answer == ANSWER_UNSAT;) {
    MatchProblem match = {.goal = smt_not(l->smt, l->matrix),
                          .open = smt_and(l->smt, l->assumed, l->undefs_expanded),
                          .model = model_copy(candidate),
                          .start = &l->undefs.items[0],
                          .earlier = may_restart(l) ? &l->candidates : NULL};
    instance_assign(&l->arena, &l->choices.items[i], match.model);
    Instance found;
    decision = find_match(l, &match, &found);
    if (decision.answer != ANSWER_SAT) continue;
    if (found.supersedes) restart(l, &l->undefs);
    VEC_PUSH(&l->arena, &l->undefs, found);
  }
  return decision;
}

static Term fresh_like(Smt *s, Term var) { return smt_var(s, *smt_var_info(s, var)); }

/* That the source matches one copy of the observer, with undefs of its own. Those are added to `start`. */
static Term matches_copy(CegisLoop *l, const Instance *choices, Instance *start) {
  Smt *s = l->smt;
  Instance copy = {0};
  for (uint32_t i = l->first_choices.vars.count; i < choices->vars.count; i++)
    instance_add(s, &l->arena, &copy, choices->vars.items[i], choices->values[i]);
  Instance observer = instance_new(&l->arena, &copy);
  const Instance *undefs = &l->undefs.items[0];
  for (uint32_t i = 0; i < undefs->vars.count; i++) {
    Term own = fresh_like(s, undefs->vars.items[i]);
    instance_add(s, &l->arena, &copy, undefs->vars.items[i], own);
    instance_add(s, &l->arena, start, own, instance_apply(s, &l->arena, &observer, undefs->values[i]));
  }
  return smt_not(s, instance_apply(s, &l->arena, &copy, l->matrix));
}

/* Can one set of the source's choices match every copy of the observer? */
static Decision refine_choices(CegisLoop *l, Model *candidate) {
  Smt *s = l->smt;
  if (!l->first_choices.vars.count) return (Decision){.answer = ANSWER_UNSAT};
  Instance start = instance_new(&l->arena, &l->first_choices), found;
  MatchProblem match = {.goal = smt_bool(s, true), .open = l->query, .model = model_copy(candidate), .start = &start};
  for (uint32_t i = 0; i < (l->observers.count ? l->choices.count : 1); i++)
    match.goal = smt_and(s, match.goal, matches_copy(l, &l->choices.items[i], &start));
  if (!l->observers.count && l->restarts < MAX_RESTARTS) match.earlier = &l->candidates;
  Decision decision = find_match(l, &match, &found);
  if (decision.answer != ANSWER_SAT) return decision;

  Instance next = instance_new(&l->arena, &l->first_choices);
  for (uint32_t i = 0; i < next.vars.count; i++)
    next.values[i] = found.values[i];
  if (found.supersedes) {
    restart(l, &l->choices);
    l->first_choices = instance_new(&l->arena, &next);
  }
  VEC_EACH (var, &l->observers)
    instance_add(s, &l->arena, &next, *var, fresh_like(s, *var));
  VEC_PUSH(&l->arena, &l->choices, next);
  return decision;
}

/* The first guess was not enough, so the likeliest other instances of draws are added before any more are sought. */
static void guess_more_draws(CegisLoop *l) {
  const Instance *start = l->inner ? &l->first_undefs : &l->first_choices;
  InstanceVec *instances = l->inner ? &l->undefs : &l->choices;
  uint32_t count = instances->count;
  if (++l->matched == 1) {
    draws_add_smallest(l->smt, &l->arena, l->matrix, start, instances);
  } else if (l->matched == 2) {
    draws_add_uniform(l->smt, &l->arena, l->matrix, start, instances);
    if (instances->count > count) l->restarts = MAX_RESTARTS;
  }
}

/* Any instance is sound, so the search for one is not logged. What it has substituted on its way is not kept. */
static Decision refine(CegisLoop *l, Model *candidate) {
  ProofLog *log = proof_log_pause(l->smt);
  Decision decision = refine_undefs(l, candidate);
  bool by_undefs = decision.answer == ANSWER_SAT || !l->inner;
  if (decision.answer == ANSWER_UNSAT) decision = refine_choices(l, candidate);
  if (decision.answer == ANSWER_SAT && by_undefs) guess_more_draws(l);
  proof_log_resume(l->smt, log);
  l->first_choices.rebuilt = (Map){0};
  VEC_EACH (instance, &l->choices)
    instance->rebuilt = (Map){0};
  VEC_EACH (instance, &l->undefs)
    instance->rebuilt = (Map){0};
  return decision;
}

/* Rewriting can take an input out of the query, and with it the axioms that the model should have satisfied. */
static bool needs_axioms(CegisLoop *l, Model *candidate) {
  Term axioms = first_instance_of(l, decider_axioms(l->decider, smt_and(l->smt, l->problem->assumed, l->matrix)));
  if (model_holds(candidate, axioms)) return false;
  l->assumed = smt_and(l->smt, l->assumed, axioms);
  return true;
}

/* Completes a counterexample with a legal run of the source. */
static Decision show_run(CegisLoop *l, Model *model) {
  Term run = smt_and(l->smt, l->problem->legal, l->problem->bad);
  VEC_EACH (choices, &l->choices) {
    Model *shown = model_copy(model);
    instance_assign(&l->arena, choices, shown);
    instance_assign(&l->arena, &l->undefs.items[0], shown);
    if (model_holds(shown, run)) return (Decision){.answer = ANSWER_SAT, .model = shown};
  }
  uint32_t late = VAR_ANY_SOURCE | VAR_OBSERVER;
  Decision decision = decide(l->decider, model_restrict(model, run, VAR_ALL & ~late), l->deadline);
  if (decision.answer == ANSWER_UNSAT) return unknown("the source has no legal run");
  if (decision.answer == ANSWER_UNKNOWN) return decision;
  TermVec vars = variables_of(l->smt, &l->arena, run, late);
  VEC_EACH (var, &vars)
    model_set(model, *var, model_eval(decision.model, *var));
  return (Decision){.answer = ANSWER_SAT, .model = model};
}

static void remember(CegisLoop *l, const Model *candidate) {
  enum { MAX_REMEMBERED = 8 };
  Model *copy = model_copy(candidate);
  instance_assign(&l->arena, &l->first_choices, copy);
  VEC_PUSH(&l->arena, &l->candidates, copy);
  if (l->candidates.count > MAX_REMEMBERED) l->restarts = MAX_RESTARTS;
}

/* Where rewriting has not settled the first instance, a few more cost less than the rounds that would find them. */
static bool lists_all_draws(CegisLoop *l) {
  if (!l->inner || smt_is_false(l->smt, l->query)) return false;
  if (!draws_add_all(l->smt, &l->arena, l->matrix, &l->first_undefs, &l->undefs)) return false;
  l->restarts = MAX_RESTARTS;
  return true;
}

static Decision run_loop(CegisLoop *l) {
  for (begin(l); l->round < MAX_ROUNDS; l->round++) {
    build_query(l);
    if (!l->round && lists_all_draws(l)) build_query(l);
    Decision decision = decide(l->decider, l->query, l->deadline);
    if (decision.answer != ANSWER_SAT) return decision;
    Model *candidate = settle(l, decision.model);
    if (!needs_axioms(l, candidate)) {
      decision = refine(l, candidate);
      if (decision.answer == ANSWER_UNSAT) return show_run(l, candidate);
      if (decision.answer == ANSWER_UNKNOWN) return decision;
      if (l->restarts < MAX_RESTARTS) remember(l, candidate);
    }
    if (clock_now() > l->deadline) return unknown(OUT_OF_TIME);
  }
  return unknown("the source has too many choices to try");
}

Decision forall_solve(Decider *d, const ForallProblem *problem, double deadline) {
  Smt *s = decider_smt(d);
  CegisLoop l = {.decider = d, .smt = s, .problem = problem, .deadline = deadline, .assumed = problem->assumed};
  l.matrix = smt_implies(s, problem->legal, problem->bad);
  if (!(smt_kinds(s, l.matrix) & VAR_ANY_SOURCE)) return decide(d, smt_and(s, l.assumed, l.matrix), deadline);
  Decision decision = run_loop(&l);
  arena_free(&l.arena);
  return decision;
}
