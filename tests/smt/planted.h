/* Terms of any width, drawn along with their values in one model. Truth tables stop at a few bits, but a formula that
 * this model satisfies is known to be satisfiable at any size. Constants are taken from the values, so that
 * comparisons hold by a hair. */
#pragma once

#include "smt/model.h"
#include "support/hash.h"

typedef struct {
  Term term, value;
} Valued;

typedef struct {
  Smt *smt;
  Model *model;
  uint64_t seed;
  Random random;
  uint32_t width;  /* of most terms */
  uint32_t idioms; /* a bit for each way of making a word that this seed uses */
  bool extreme;    /* most values are 0, -1 or the least signed one, so that these meet */
  SmtFunction memory;
  VEC(Valued) vars, words, conditions;
} Planted;

/* Draws variables and up to `words` terms over them. The test fails as soon as a constructor returns a term that has
 * another value than its operation on the arguments' values, or bounds that leave the value out. */
Planted planted_new(Smt *s, uint64_t seed, uint32_t words);

/* A condition on the words that holds in the model. */
Term planted_fact(Planted *p);

/* Several, with ranges for the variables that may leave few other models or none. */
TermVec planted_facts(Planted *p);
