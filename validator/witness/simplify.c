/* Each value of a counterexample is replaced by a plainer one for as long as it stays a counterexample. */
#include <math.h>

#include "support/clock.h"
#include "validator/witness/witness.h"

typedef struct {
  const World *world;
  Decider *decider;
  double deadline;
  const ForallProblem *problem;
  Term condition;
  Model *model;
  bool quantified;
  int64_t budget, cost; /* in terms evaluated */
} Simplifier;

/* The run that the model shows is one of many that the source may take, so it takes a query to know of the others. */
static bool still_fails(Simplifier *w) {
  enum { QUERY_COST = 2000 };
  w->budget -= w->cost;
  if (!model_holds(w->model, w->condition)) return false;
  if (!w->quantified) return true;
  w->budget -= QUERY_COST + 4 * w->cost;
  uint32_t settled = VAR_INPUT | VAR_FUNCTION | VAR_TARGET_CHOICE;
  /* A replay is shown, so there the target's draws have to stay such that the source cannot match them. */
  if (w->world->modes.replay) settled |= VAR_TARGET_UNDEF;
  Smt *s = w->world->smt;
  ForallProblem fixed = {.assumed = smt_bool(s, true),
                         .legal = model_restrict(w->model, w->problem->legal, settled),
                         .bad = model_restrict(w->model, w->problem->bad, settled)};
  /* A counterexample is known already, so no search for a nicer one gets long. */
  return forall_solve(w->decider, &fixed, fmin(w->deadline, clock_now() + 0.05)).answer == ANSWER_SAT;
}

/* The plain value first; for a number then 1, -1, a few small ones, and its own highest bit. */
static uint32_t candidates(Smt *s, Model *plain, ModelEntry entry, Term out[8]) {
  static const int64_t small[] = {1, -1, 2, 3, 4, 8};
  uint32_t count = 0, width = smt_width(s, entry.value);
  Hint hint = smt_var_info(s, entry.key)->hint;
  out[count++] = model_eval(plain, entry.key);
  if (width == 1 || hint == HINT_BASE || hint == HINT_BLOCK) return count;
  if (hint == HINT_FLOAT) {
    out[count++] = smt_shl(s, smt_const(s, width, 1), smt_const(s, width, width - 2)); /* 2.0 in every IEEE format */
    return count;
  }
  for (size_t i = 0; i < sizeof small / sizeof *small; i++)
    out[count++] = smt_const_signed(s, width, small[i]);
  uint32_t top = width - 1;
  while (top && !(smt_const_words(s, entry.value)[top / 64] >> top % 64 & 1))
    top--;
  out[count++] = smt_shl(s, smt_const(s, width, 1), smt_const(s, width, top));
  return count;
}

static void simplify_entry(Simplifier *w, Model *plain, ModelEntry entry) {
  Term values[8];
  uint32_t count = candidates(w->world->smt, plain, entry, values);
  for (uint32_t i = 0; i < count && values[i] != entry.value && w->budget > 0; i++) {
    model_set(w->model, entry.key, values[i]);
    if (still_fails(w)) return;
  }
  model_set(w->model, entry.key, entry.value);
}

Model *witness_simplify(const World *world, Decider *decider, double deadline, const ForallProblem *problem,
                        Model *model) {
  enum { BUDGET = 60000 };
  Smt *s = world->smt;
  Term condition = smt_and(s, problem->assumed, smt_and(s, problem->legal, problem->bad));
  if (smt_is_const(s, condition)) return model;
  Arena scratch = {0};
  Simplifier w = {world,
                  decider,
                  deadline,
                  problem,
                  smt_and(s, condition, decider_axioms(decider, condition)),
                  model_new(s),
                  smt_kinds(s, condition) & VAR_ANY_SOURCE,
                  BUDGET,
                  0};
  TermVec terms = smt_subterms(s, &scratch, &w.condition, 1, 0);
  w.cost = terms.count;
  /* Only what the formula uses is kept, so that all else has its plain value. */
  model_eval(model, w.condition);
  uint32_t count;
  const ModelEntry *entries = model_entries(model, &count);
  entries = arena_copy(&scratch, entries, count * sizeof *entries);
  for (uint32_t i = 0; i < count; i++)
    model_set(w.model, entries[i].key, entries[i].value);

  Model *plain = model_new(s);
  for (int flags = 1; flags >= 0; flags--)
    for (uint32_t i = 0; i < count && w.budget > 0; i++) {
      const VarInfo *info = smt_var_info(s, entries[i].key);
      if ((info->hint == HINT_RARE) == flags && info->kind & (VAR_INPUT | VAR_FUNCTION | VAR_ANY_TARGET))
        simplify_entry(&w, plain, entries[i]);
    }
  arena_free(&scratch);
  return w.model;
}
