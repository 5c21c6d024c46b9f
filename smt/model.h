/* A value for every variable and unknown function. What was never set has its hint's plain value, or, in a seeded
 * model, a value drawn by its hint from the seed. A model lives in the context's arena. */
#pragma once

#include "smt/term.h"

typedef struct Model Model;

typedef struct {
  Term key;   /* a variable, or an application to constants */
  Term value; /* a constant */
} ModelEntry;

Model *model_new(Smt *s);
Model *model_seeded(Smt *s, uint64_t seed);
Model *model_varied(Smt *s, uint64_t seed); /* only numbers are drawn, so nothing rare ends a long run */
Model *model_copy(const Model *model);

void model_set(Model *model, Term key, Term value);

/* The constant that t comes to. Only constant folding takes part, no rewrite rule. */
Term model_eval(Model *model, Term t);
bool model_holds(Model *model, Term condition);

/* t with its variables of `kinds` replaced by their values. With VAR_FUNCTION the functions go too: an application
 * whose arguments stay symbolic becomes a chain of comparisons with the function's entries, then its plain value. */
Term model_restrict(Model *model, Term t, uint32_t kinds);

/* All that was set or has been looked up, in that order. Valid until the model is next used. */
const ModelEntry *model_entries(const Model *model, uint32_t *count);
