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

Term truth_question(Bench *b, Random *random, uint32_t depth, bool spoiled) {
  Smt *s = b->smt;
  Term t = term_random(&b->scope, random, 1 + random_below(random, 8), depth);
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
