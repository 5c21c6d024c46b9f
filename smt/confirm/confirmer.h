/* What the parts of confirm() share.
 *
 * A claim is a truth value that is said to be unsatisfiable. Claims live in a store without a rewriter. Each step of
 * the log is a claim, and a claim is reduced to easier ones by these rules alone:
 *
 *   - a subterm becomes a variable (copy.c);
 *   - a disjunction is taken case by case, and a conjunct is left out (cases.c);
 *   - equal operands give equal results, and a float operation is its circuit (abstraction.c).
 *
 * The solver has to refute all that are left (batch.c). Which rule to use where is a search, in smt/confirm/search/.
 * It asks our own ladder, the advisor, which generalisations still hold. Bad advice cannot confirm anything. */
#pragma once

#include "smt/confirm/copy.h"
#include "smt/confirm/log.h"
#include "smt/flat.h"

typedef struct Advisor Advisor;

typedef struct {
  Arena *arena;
  const DecideOptions *options;
  double deadline;
  CopyStore store;
  Smt *smt; /* that store */
  Advisor *advisor;
  Map taken;     /* the claims that have been reduced, or found in the cache */
  TermVec queue; /* for the solver: claims without applications and floats */
  Map queued;
  TermVec reduced;  /* claims that hold if the queue does */
  Map stand_ins;    /* an abstracted operation -> its variable */
  Map windows;      /* search/window.c: a claim -> 1 + the advisor's Answer */
  uint32_t solvers; /* a bit for each that has proved a claim */
  uint32_t dumps, mishaps;
  ConfirmStatus status; /* CONFIRMED until something fails */
  const char *why;
} Confirmer;

/* ---- confirm.c ---- */

/* False once something has failed, or the time is up. */
bool confirmer_goes_on(Confirmer *c);
void confirmer_fail(Confirmer *c, ConfirmStatus status, const char *why);

/* Whether the claim still needs work. If so, the caller has to reduce it or fail. */
bool confirmer_take(Confirmer *c, Term claim);

/* That the step is wrong, with variables for the terms in `cut`, which may be NULL. */
Term step_claim(Confirmer *c, const LoggedStep *step, const Map *cut);

/* The claim with variables for the terms in `cut`, which may be NULL. */
Term claim_generalise(Confirmer *c, Term claim, const Map *cut);

/* ---- cases.c and abstraction.c ---- */

/* Reduces a claim that our own stages hold to be right. A model of it is a disagreement. */
void confirm_cases(Confirmer *c, Term claim);

/* The same for a conjunction. The first `own` facts are likely to be needed. */
void confirm_conjunction(Confirmer *c, TermVec facts, uint32_t own);

/* The variable that stands for t wherever t is abstracted. */
Term confirmer_stand_in(Confirmer *c, Term t);

/* The operands of nested conjunctions, or of nested disjunctions. */
TermVec claim_parts(Smt *s, Arena *arena, Term t, Op junction);

/* ---- batch.c ---- */

/* Whether an external solver is installed. If not, it fails the confirmation. */
bool batch_has_solver(Confirmer *c);

/* Asks the solver now. It fails the confirmation where the answer is ANSWER_UNKNOWN. */
Decision batch_ask(Confirmer *c, Term formula);

/* Has the solver refute every claim in the queue. */
void batch_run(Confirmer *c);

/* ---- cache.c: the claims that a solver has proved in this process, whichever pair they came from ---- */

uint32_t cache_find(Confirmer *c, Term claim); /* a bit for each solver that it took; 0 if it is not there */
void cache_add(Confirmer *c, Term claim, uint32_t solvers);
