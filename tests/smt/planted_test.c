/* No stage may refute a formula that has a model. Simulation is off, since it would find most of these first. */
#include "smt/algebra/algebra.h"
#include "tests/smt/planted.h"
#include "tests/smt/truth.h"

enum { INTEGER_WORK = 30000 };

static void expect_all_hold(Planted *p, TermVec facts) {
  VEC_EACH (fact, &facts)
    if (!model_holds(p->model, *fact)) fail_msg("seed %lu: %s", p->seed, smt_show(p->smt, *fact));
}

static void rewriting_keeps_the_model(void **state) {
  (void)state;
  for (uint64_t seed = 0; seed < 4000; seed++) {
    Arena arena = {0};
    Planted p = planted_new(smt_new(&arena, true), seed, 40);
    TermVec facts = planted_facts(&p);
    expect_all_hold(&p, algebra_simplify(p.smt, &arena, facts.items, facts.count));
    arena_free(&arena);
  }
}

static void the_integer_prover_keeps_the_model(void **state) {
  (void)state;
  enum { SEEDS = 1200 };
  uint32_t found = 0, settled_count = 0;
  for (uint64_t seed = 0; seed < SEEDS; seed++) {
    Arena arena = {0};
    Planted p = planted_new(smt_new(&arena, true), seed, 9);
    TermVec facts = planted_facts(&p), conditions = planted_facts(&p);
    Answer answer = algebra_by_integers(p.smt, &facts, 1 + seed % facts.count, INTEGER_WORK).answer;
    if (answer == ANSWER_UNSAT) fail_msg("seed %lu", seed);
    found += answer == ANSWER_SAT;
    TermVec settled = algebra_settle(p.smt, &arena, &facts, &conditions, INTEGER_WORK);
    expect_all_hold(&p, settled);
    settled_count += settled.count;
    arena_free(&arena);
  }
  assert_true(found > SEEDS / 2 && settled_count > SEEDS);
}

/* Assumptions, and cases of which only the last holds in the model. */
static Term formula_with_axioms(Planted *p, Term *axioms) {
  Smt *s = p->smt;
  Term assumed = *axioms = smt_bool(s, true), cases = smt_bool(s, false);
  TermVec facts = planted_facts(p);
  VEC_EACH (fact, &facts) {
    Term *conjunction = random_below(&p->random, 4) ? &assumed : axioms;
    *conjunction = smt_and(s, *conjunction, *fact);
  }
  for (uint32_t left = random_below(&p->random, 4); left; left--) {
    Term fails = smt_not(s, planted_fact(p));
    cases = smt_or(s, cases, smt_and(s, fails, planted_fact(p)));
  }
  return smt_and(s, assumed, smt_or(s, cases, planted_fact(p)));
}

/* Each formula is first asked under axioms that rule the model out, which must leave nothing wrong in the memo. */
static void the_portfolio_keeps_the_model(void **state) {
  (void)state;
  enum { SEEDS = 300 };
  uint32_t found = 0, refuted = 0;
  for (uint64_t seed = 0; seed < SEEDS; seed++) {
    Bench b;
    bench_open(&b, seed % 4, NULL, 0);
    Planted p = planted_new(b.smt, seed, 9);
    b.options.disabled = 1u << STAGE_SIMULATE | (seed % 3 ? (uint32_t)random_next(&p.random) : 0);
    Decider *d = decider_new(b.smt, &b.options, &b.stats);
    Term axioms, formula = formula_with_axioms(&p, &axioms);
    Term stricter = smt_and(b.smt, axioms, smt_not(b.smt, planted_fact(&p)));
    decider_set_axioms(d, given_axioms, &stricter);
    refuted += decide_cheaply(d, formula).answer == ANSWER_UNSAT;
    decider_set_axioms(d, given_axioms, &axioms);
    Answer answer = decide_cheaply(d, formula).answer;
    if (answer == ANSWER_UNSAT) fail_msg("seed %lu: %s", seed, smt_show(b.smt, formula));
    found += answer == ANSWER_SAT;
    arena_free(&b.arena);
  }
  assert_true(found > SEEDS / 2 && refuted > SEEDS / 4);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(rewriting_keeps_the_model),
      cmocka_unit_test(the_integer_prover_keeps_the_model),
      cmocka_unit_test(the_portfolio_keeps_the_model),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
