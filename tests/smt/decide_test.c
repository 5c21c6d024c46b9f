#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "tests/smt/truth.h"

static void check_truth_tables(const char *solvers, uint32_t disabled, bool rewrite, uint64_t count) {
  for (uint64_t seed = 0; seed < count; seed++) {
    Bench b;
    Random random = {seed};
    bench_open(&b, rewrite, solvers, 4);
    b.options.disabled = disabled;
    scope_var(&b.scope, "a", 1 + random_below(&random, 4));
    scope_var(&b.scope, "b", 3);
    bool spoiled = seed % 3 == 0;
    Decision decision = bench_decide(&b, truth_question(&b, &random, 3, spoiled));
    if (decision.answer != (spoiled ? ANSWER_SAT : ANSWER_UNSAT))
      fail_msg("seed %lu: answer %d, %s", seed, decision.answer, decision.why ? decision.why : "");
    arena_free(&b.arena);
  }
}

static void boolector_agrees_with_truth_tables(void **state) {
  (void)state;
  check_truth_tables("boolector", all_but(STAGE_SOLVER), false, 300);
}

static void cadical_agrees_with_truth_tables(void **state) {
  (void)state;
  check_truth_tables("cadical", all_but(STAGE_SOLVER), false, 500);
}

static void z3_agrees_with_truth_tables(void **state) {
  (void)state;
  check_truth_tables("z3", all_but(STAGE_SOLVER), false, 30);
}

static void the_ladder_agrees_with_truth_tables(void **state) {
  (void)state;
  check_truth_tables(NULL, 0, true, 500);
  check_truth_tables(NULL, 0, false, 500);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(boolector_agrees_with_truth_tables),
      cmocka_unit_test(cadical_agrees_with_truth_tables),
      cmocka_unit_test(z3_agrees_with_truth_tables),
      cmocka_unit_test(the_ladder_agrees_with_truth_tables),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
