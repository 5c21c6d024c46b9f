/* Finds the greatest subset of the candidates that is inductive (Houdini). */
#pragma once

#include "smt/forall/instance.h"
#include "validator/induction/proof.h"

typedef struct {
  Induction *induction;
  ModelVec *models;  /* that were slow to find; they often answer later queries too */
  bool by_rewriting; /* candidates are kept or dropped without a query */
} Houdini;

/* Drops candidates until the rest hold on arrival, or are inductive. False if time ran out. */
bool houdini_filter_entries(Houdini *h);
bool houdini_settle(Houdini *h);

/* induction_ask(), after a look at the earlier models. */
Decision houdini_ask(Houdini *h, Term formula, double deadline);

bool houdini_holds_in(Induction *in, Model *model, Term t);

/* rankings.c: gives each cut that needs one a ranking function. NULL, or the cut for which none was found. */
const ProductCut *rankings_guess(Houdini *h);

/* A model in which an iteration of the loop changes no value, or NULL. */
Model *rankings_standstill(Houdini *h, const ProductCut *cut);

/* explain.c */
const char *explain_invariants(Induction *in);
const char *explain_loop(const Product *p, const LoopPair *loop_pair);
