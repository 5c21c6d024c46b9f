/* The greatest subset of the candidates that is inductive (Houdini), and questions under it. */
#pragma once

#include "smt/forall/instance.h"
#include "validator/check/check.h"
#include "validator/loops/product.h"

typedef struct {
  Check *check;
  ModelVec *models; /* that were slow to find; they often answer later queries too */
  Product *product;
  Smt *smt;
  Arena *arena;
  double deadline;
  bool by_rewriting; /* candidates are kept or dropped without a query */
  Term given;        /* of the inputs and the places of locals */
  Map choices;       /* a term for each choice of the source's that has been made */
  Map chosen;        /* the same, with what has been rebuilt from it */
  Map definitions;   /* of variables, by the standing candidates; likewise */
  Term *assumed;     /* by the order of Product.joined: the invariants of the cuts before; last, of all */
  Map refuted;       /* formulas that are known to be unsatisfiable */
} Induction;

/* Call it after the candidates or the choices have changed. */
void induction_update(Induction *in);

/* Drops candidates until the rest hold on arrival, or are inductive. False if time ran out. */
bool induction_filter_entries(Induction *in);
bool induction_settle(Induction *in);

/* That the source is defined so far and the invariants so far hold, at the `index`th cut that it comes to. */
Term induction_premise(const Induction *in, uint32_t index, LoopEdge loop_edge);

/* And that the target is there too, if the loop is its own. */
Term induction_joint_premise(const Induction *in, uint32_t index, LoopEdge loop_edge);

/* The same for the whole run. */
Term induction_premise_of_all(const Induction *in);

/* Can the formula be true, whatever the source's undefs are? */
Decision induction_ask(Induction *in, Term formula, double deadline);

Term induction_simplify(Induction *in, Term t);
bool induction_holds_in(Induction *in, Model *model, Term t);

/* A set inclusion counts only while no earlier one for the same value stands. */
bool induction_is_standing(const ProductCut *cut, const CandidateInvariant *candidate);

/* termination.c: NULL, or the cut whose loop must be shown to end and was not. */
const ProductCut *termination_unproved(Induction *in);

/* A model in which an iteration of the loop changes no value, or NULL. */
Model *termination_standstill(Induction *in, const ProductCut *cut);

/* aliasing.c: adds the faults for promises that the target makes about accesses in different iterations. */
void aliasing_across_iterations(Product *p);

/* explain.c */
const char *explain_invariants(Induction *in);
const char *explain_loop(const Product *p, const LoopPair *loop_pair);
