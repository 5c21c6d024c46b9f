/* What the parts of confirm() share.
 *
 * A claim is a truth value that is said to be unsatisfiable. Claims live in a store without a rewriter. Each step of
 * the log is a claim, and a claim is reduced to easier ones by these rules alone:
 *
 *   - a subterm becomes a variable (copy.c), and a claim follows from one that it is an instance of (confirm.c);
 *   - a disjunction is taken case by case, and a conjunct is left out (cases.c);
 *   - equal operands give equal results, and a float operation is its circuit (abstraction.c);
 *   - a sum or a comparison is its ripple circuit, and a chain of implications proves its last formula (serial.c).
 *
 * The solver has to refute all that are left (batch.c). Which rule to use where is a search, in smt/confirm/search/.
 * It asks our own portfolio, the advisor, which generalisations still hold. Bad advice cannot confirm anything. */
#pragma once

#include "smt/confirm/copy.h"
#include "smt/confirm/log.h"
#include "smt/confirm/search/advisor.h"
#include "smt/flat.h"

typedef struct {
  Term claim; /* without applications and floats */
  uint64_t cost;
} Queued;

typedef struct {
  Arena *arena;
  const DecideOptions *options;
  double deadline, share; /* as given to confirm() */
  CopyStore store;
  Smt *smt;          /* that store */
  VEC(Queued) queue; /* for the solver */
  TermVec reduced;   /* claims that hold if those in the queue do */

  /* The claims that confirm_cases, confirm_plain and batch_add are done with, and those found in the cache. */
  Map split, plain, queued, cached;
  Map circuits;  /* the operations and widths whose ripple circuits have been queued */
  Map stand_ins; /* an abstracted term -> its variable */

  Advisor *advisor;
  Map advice; /* a claim -> 1 + the advisor's Answer */

  ConfirmStatus status; /* CONFIRMED until something fails */
  const char *why;
  uint32_t solvers; /* a bit for each that has proved a claim */
  uint32_t dumps, mishaps;
} Confirmer;

/* ---- confirm.c ---- */

/* False once something has failed, or the time is up. */
bool confirmer_goes_on(Confirmer *c);
void confirmer_fail(Confirmer *c, ConfirmStatus status, const char *why);

/* Whether the claim is in the set or in the cache. A claim is added only after it has been reduced, so that no
 * reduction can rest on itself. */
bool claim_is_done(Confirmer *c, const Map *done, Term claim);
void claim_set_done(Confirmer *c, Map *done, Term claim);

/* That the step is wrong, with variables for the terms in `cut`, which may be NULL. */
Term step_claim(Confirmer *c, const LoggedStep *step, const Map *cut);

/* The claim with variables for the terms in `cut`, which may be NULL. */
Term claim_generalise(Confirmer *c, Term claim, const Map *cut);

/* Reduces and queues a claim without applications and floats that our own stages hold to be right. */
void confirm_plain(Confirmer *c, Term claim);

/* ---- cases.c and abstraction.c ---- */

/* Reduces a claim that our own stages hold to be right. A model of it is a disagreement. */
void confirm_cases(Confirmer *c, Term claim);

/* The same for a conjunction. The first `own` facts are likely to be needed. */
void confirm_conjunction(Confirmer *c, TermVec facts, uint32_t own);

/* The variable that stands for t wherever t is abstracted. */
Term confirmer_stand_in(Confirmer *c, Term t);

/* The operands of nested conjunctions, or of nested disjunctions. */
TermVec claim_parts(Smt *s, Arena *arena, Term t, Op junction);

/* ---- serial.c ---- */

/* Reduces a claim about wide sums and comparisons to claims about single bits. False if it has done nothing. */
bool confirm_bit_by_bit(Confirmer *c, Term claim, uint64_t effort);

/* ---- batch.c ---- */

/* Whether an external solver is installed. If not, it fails the confirmation. */
bool batch_has_solver(Confirmer *c);

/* Asks the solver now. It fails the confirmation where the answer is ANSWER_UNKNOWN. */
Decision batch_ask(Confirmer *c, Term formula);

/* Queues a claim that our own stages hold to be right. A cost of 0 is guessed from the claim. */
void batch_add(Confirmer *c, Term claim, uint64_t cost);

/* Has the solver refute every claim in the queue. */
void batch_run(Confirmer *c);

/* ---- cache.c: the claims that a solver has proved in this process, whichever pair they came from ---- */

uint32_t cache_find(Confirmer *c, Term claim); /* a bit for each solver that it took; 0 if it is not there */
void cache_add(Confirmer *c, Term claim, uint32_t solvers);
