/* Questions whose answers are known from truth tables, for the tests of smt/decide.h and its parts. */
#pragma once

#include "smt/flat.h"
#include "tests/harness/program.h"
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

/* An AxiomFn whose context points to the axioms. */
Term given_axioms(void *axioms, Term formula);

/* One root, in the bench's arena. */
Flat bench_flat(Bench *b, Term root);

/* Every stage but this one. */
static inline uint32_t all_but(Stage stage) { return ~(1u << stage); }

/* Opens the bench, and asks whether a random term over two small variables differs from its own truth table.
 * For one seed in three an entry of the table is spoiled, so that exactly one input satisfies the formula. */
Term truth_open(Bench *b, bool rewrite, const char *solvers, uint64_t seed, Answer *expected);

/* How many of the first `count` questions the decider answers wrongly or not at all. */
uint32_t truth_failures(const char *solvers, uint32_t disabled, bool rewrite, uint64_t count);
