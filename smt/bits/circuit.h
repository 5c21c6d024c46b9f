/* A flat formula without applications and floats as gates, and the ways to decide it in this process. */
#pragma once

#include "smt/bits/gates.h"
#include "smt/flat.h"

typedef struct {
  const Flat *flat;
  Gates gates;
  Lit **bits;      /* by node, from the least significant */
  uint32_t *users; /* by gate: the roots and needed gates that read it. A gate with none is not needed */
  IndexVec inputs; /* the input gates that are needed */
  uint32_t size;   /* how many gates are needed */
  bool refuted;    /* a root is the constant false */
  bool *values;    /* by input gate: the variables' plain values, until a model is written over them */
} Circuit;

/* NULL if it would take more than about `max_gates`. It lives in the flat's arena. */
Circuit *circuit_new(const Flat *flat, uint64_t max_gates);

static inline Lit circuit_root(const Circuit *c, uint32_t i) { return c->bits[c->flat->roots.items[i]][0]; }

/* For ANSWER_SAT, with the variables' values from `values`. */
Solution circuit_solution(const Circuit *c, Answer answer);

/* Tries every value of the needed inputs, unless that takes more than `budget` steps of about a nanosecond. */
Answer circuit_enumerate(Circuit *c, uint64_t budget, bool portable);

/* Builds the roots' binary decision diagram, and takes the steps off the budget. */
Answer circuit_diagram(Circuit *c, uint64_t *budget);

/* The needed inputs in the order that suits a decision diagram, from the top. */
IndexVec circuit_input_order(const Circuit *c);

/* Asks CaDiCaL. */
Answer circuit_search(Circuit *c, double deadline);
