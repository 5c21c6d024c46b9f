/* The checker of a proof by induction on a whole function. docs/internals/loops.md has the argument.
 *
 * The plan, the invariants, the ranking functions and the source's choices are for validator/invariants/ to guess. It
 * may ask the queries of the check beforehand, and those that were refuted are not asked again. */
#pragma once

#include "smt/forall.h"
#include "validator/induction/product.h"
#include "validator/obligations/obligations.h"

typedef struct {
  Term when;
  const char *why;
  LoopPair *loop_pair; /* the one to blame, or NULL */
  uint32_t entry;      /* for a violation on arrival: the cut's place in Product.joined, plus one */
} LoopViolation;

typedef struct {
  Check *check;
  Product *product;
  Smt *smt;
  Arena *arena;
  double deadline;

  Term given; /* of the inputs and the places of locals */
  ForallProblem placement;
  VEC(LoopViolation) violations;
  Term summarised; /* no loop that the source has alone comes back, so the two runs end together */
  Term last_term;  /* the runs and their obligations come before it */

  Map choices;     /* a term for each choice of the source's that has been made */
  Map chosen;      /* the same, with what has been rebuilt from it */
  Map definitions; /* of variables, by the standing invariants; likewise */
  Term *assumed;   /* by the order of Product.joined: the invariants of the cuts before; last, of all */
  Map refuted;     /* formulas that are known to be unsatisfiable */
} Induction;

/* NULL if there can be no proof, and Product.refusal says why. The product gets no more variables afterwards. */
Induction *induction_new(const InductionGoal *goal, Product *p);

/* One choice holds for all the iterations that follow it, so it cannot be left to each query to make. It is made 0 if
 * the guess is NO_TERM, or depends on those iterations. */
void induction_choose(Induction *in, Term choice, Term guess);
TermVec induction_open_choices(const Induction *in);

/* That the `index`th cut's invariant is false on that edge. invariants_instantiate() has to come first. */
Term induction_invariant_fails(Induction *in, uint32_t index, LoopEdge loop_edge);

/* Whether all of it is a proof: every choice is made, the invariants are inductive, the loops that have to end do, and
 * no violation is possible. */
bool induction_check(Induction *in);

/* ---- premises.c ---- */

/* Call it after the invariants or the choices have changed. */
void induction_update(Induction *in);

/* That the source is defined so far and the invariants so far hold, at the `index`th cut that it comes to. */
Term induction_premise(const Induction *in, uint32_t index, LoopEdge loop_edge);

/* And that the target is there too, if the loop is its own. */
Term induction_joint_premise(const Induction *in, uint32_t index, LoopEdge loop_edge);

/* The same for the whole run. */
Term induction_premise_of_all(const Induction *in);

/* Can the formula be true, whatever the source's undefs are? */
Decision induction_ask(Induction *in, Term formula, double deadline);

/* The term with the choices made, and with the value of each variable that an invariant defines. */
Term induction_simplify(Induction *in, Term t);

/* Rewriting alone shows it. */
bool induction_is_evident(Induction *in, Term t);

/* ---- violations.c ---- */

void induction_list_violations(Induction *in, const Obligations *o, Term legal);

/* That one of the violations with that LoopViolation.entry happens, under its premise. */
Term induction_any_violation(const Induction *in, uint32_t entry);

/* termination.c: that the `index`th cut's loop has to end, and takes an iteration that the ranking does not count. */
Term termination_fails(Induction *in, uint32_t index, LoopRanking ranking);

/* That an iteration moves the ranking's measure its way. */
Term termination_progress(Product *p, const ProductCut *cut, LoopRanking ranking);

/* aliasing.c: adds the violations for promises that the target makes about accesses in different iterations. */
void aliasing_across_iterations(Product *p);
