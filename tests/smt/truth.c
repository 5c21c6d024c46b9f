#include "tests/smt/truth.h"

#include "smt/solver/solvers.h"
#include "support/clock.h"

void bench_open(Bench *b, bool rewrite, const char *solvers, uint32_t width) {
  *b = (Bench){0};
  b->smt = smt_new(&b->arena, rewrite);
  b->scope = (TermScope){.smt = b->smt, .width = width};
  const char *error;
  b->options.solvers = solvers_new(&b->arena, solvers, &error);
}

Decision bench_decide(Bench *b, Term formula) {
  return decide(decider_new(b->smt, &b->options, &b->stats), formula, clock_now() + 120);
}

Term given_axioms(void *axioms, Term formula) {
  (void)formula;
  return *(Term *)axioms;
}

Flat bench_flat(Bench *b, Term root) {
  Flat flat = {.smt = b->smt, .arena = &b->arena};
  flat_add_roots(&flat, &root, 1);
  return flat;
}

/* A random field, above or below one of zeros or ones. */
static Term bitfield(Bench *b, Random *random, uint32_t width) {
  Term field = smt_resize(b->smt, b->scope.vars.items[random_below(random, b->scope.vars.count)], width, true);
  Term rest = random_below(random, 4) ? smt_zero(b->smt, width) : smt_ones(b->smt, width);
  return random_below(random, 2) ? smt_concat(b->smt, field, rest) : smt_concat(b->smt, rest, field);
}

static Term random_term(Bench *b, Random *random) {
  if (random_below(random, 5)) return term_random(&b->scope, random, 1 + random_below(random, 8), 3);
  uint32_t width = 2 + random_below(random, 3);
  Term first = bitfield(b, random, width), second = bitfield(b, random, width);
  return random_below(random, 2) ? smt_and(b->smt, first, second) : smt_or(b->smt, first, second);
}

static Term question(Bench *b, Random *random, bool spoiled) {
  Smt *s = b->smt;
  Term t = random_term(b, random);
  TermVec bits = {0};
  VEC_EACH (var, &b->scope.vars)
    for (uint32_t i = 0; i < smt_width(s, *var); i++)
      VEC_PUSH(&b->arena, &bits, smt_bit(s, *var, i));

  uint32_t rows = 1u << bits.count;
  Term *table = ARENA_ARRAY(&b->arena, Term, rows);
  for (uint32_t row = 0; row < rows; row++) {
    Model *model = model_new(s);
    uint32_t rest = row;
    VEC_EACH (var, &b->scope.vars) {
      model_set(model, *var, smt_const(s, smt_width(s, *var), rest));
      rest >>= smt_width(s, *var);
    }
    table[row] = model_eval(model, t);
  }
  Term *entry = &table[random_below(random, rows)];
  if (spoiled) *entry = smt_not(s, *entry);
  VEC_EACH (bit, &bits) {
    rows /= 2;
    for (size_t row = 0; row < rows; row++)
      table[row] =
          table[2 * row] == table[2 * row + 1] ? table[2 * row] : smt_ite(s, *bit, table[2 * row + 1], table[2 * row]);
  }
  return smt_ne(s, t, table[0]);
}

Term truth_open(Bench *b, bool rewrite, const char *solvers, uint64_t seed, Answer *expected) {
  Random random = {seed};
  bench_open(b, rewrite, solvers, 4);
  scope_var(&b->scope, "a", 1 + random_below(&random, 5));
  scope_var(&b->scope, "b", 3 + random_below(&random, 2));
  *expected = seed % 3 == 0 ? ANSWER_SAT : ANSWER_UNSAT;
  return question(b, &random, *expected == ANSWER_SAT);
}

uint32_t truth_failures(const char *solvers, uint32_t disabled, bool rewrite, uint64_t count) {
  uint32_t failures = 0;
  for (uint64_t seed = 0; seed < count; seed++) {
    Bench b;
    Answer expected;
    Term formula = truth_open(&b, rewrite, solvers, seed, &expected);
    b.options.disabled = disabled;
    Decision decision = bench_decide(&b, formula);
    if (decision.answer != expected && !failures++)
      print_message("seed %lu: %s\n", seed, decision.why ? decision.why : "the wrong answer");
    arena_free(&b.arena);
  }
  return failures;
}
