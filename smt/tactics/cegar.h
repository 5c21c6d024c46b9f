/* A goal is asked in an abstract form: only its active facts, with a variable standing in for each application and
 * each hard operation. A refutation of that holds for the goal. A model is tried on the real formula, and where it
 * fails, the goal gains the facts, lemmas or exact operations that rule it out. */
#pragma once

#include "smt/tactics/tactics.h"

typedef struct {
  Solution (*ask)(void *context, const Flat *query);
  void *context;
  uint32_t rounds; /* the most queries to ask */
  bool costly;     /* a query costs enough that it pays to add more than a model calls for */
} Engine;

Answer abstract_decide(Problem *p, Subgoal *g, const Engine *engine);

/* Whether the operation starts out as a variable. */
bool abstract_is_hard(const Smt *s, Term t);

/* The abstract form. */
Flat abstract_query(Problem *p, Subgoal *g, Arena *arena);

/* Returns true after changing the goal so as to rule out the solution, or after problem_offer took a model. */
bool abstract_refine(Problem *p, Subgoal *g, const Flat *query, const Term *solution, bool costly);

Term abstract_stand_in(Decider *d, Term t);       /* the variable for t, which is made if need be */
Term abstract_name(const Decider *d, Term t);     /* the same if it exists; otherwise t */
Term abstract_original(const Decider *d, Term t); /* what t stands in for; otherwise t */

/* A float operation as a circuit; t itself if it has none. */
Term abstract_circuit(Decider *d, Term t);
