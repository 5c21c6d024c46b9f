/* Questions whose answers are known from truth tables, for the tests of smt/decide.h and its parts. */
#pragma once

#include "smt/decide.h"
#include "tests/smt/terms.h"

/* A context with its decider. It must not be moved once it is open. */
typedef struct {
  Arena arena;
  Smt *smt;
  TermScope scope;
  Stats stats;
  DecideOptions options;
} Bench;

/* `solvers` is a --solver list, or NULL. */
void bench_open(Bench *b, bool rewrite, const char *solvers, uint32_t width);
Decision bench_decide(Bench *b, Term formula);

/* Every stage but this one. */
static inline uint32_t all_but(Stage stage) { return ~(1u << stage); }

/* A random term over the scope's variables differs from its own truth table, which cannot be.
 * With `spoiled`, one entry of the table is wrong, so exactly one input satisfies the formula. */
Term truth_question(Bench *b, Random *random, uint32_t depth, bool spoiled);
