/* Random terms have the same values with the rewriter as without. FUZZ_ROUNDS and FUZZ_SEED make a longer run. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

#include "smt/rewrite/rules.h"
#include "tests/smt/twins.h"

static void random_terms(uint32_t least_width, uint32_t most_width, uint32_t rounds) {
  uint64_t first = getenv("FUZZ_SEED") ? strtoull(getenv("FUZZ_SEED"), NULL, 10) : 0;
  if (getenv("FUZZ_ROUNDS")) rounds = (uint32_t)strtoul(getenv("FUZZ_ROUNDS"), NULL, 10);
  for (uint64_t seed = first; seed < first + rounds; seed++) {
    Random random = {seed};
    uint32_t width = least_width + random_below(&random, most_width - least_width + 1);
    Twins twins;
    twins_init(&twins, width);
    twins_parse(&twins, width <= 2 ? "(and x y z)" : random_below(&random, 3) ? "(and x y)" : "x");
    /* Normal forms depend on what was built before, so several terms share a context. */
    for (int i = 0; i < 6; i++) {
      uint32_t result = random_below(&random, 3) ? width : 1, depth = 1 + random_below(&random, 5);
      Random same = random;
      twins_add(&twins, term_random(&twins.plain, &random, result, depth),
                term_random(&twins.rewritten, &same, result, depth));
    }
    if (!twins_agree(&twins)) fail_msg("seed %lu", (unsigned long)seed);
    if (getenv("LOOPS") && twins.rewritten.smt->rewriter->refusals) {
      Rewriter *r = twins.rewritten.smt->rewriter;
      printf("seed %lu refusals %u:", seed, r->refusals);
#define RULE(name, a, b, c)                                                                                            \
  if (r->fired[RULE_##name] > 14) printf(" %s=%u", #name, r->fired[RULE_##name]);
#include "smt/rewrite/rules.def"
      printf("\n");
    }
    arena_free(&twins.arena);
  }
}

static void test_tiny_terms_keep_their_truth_tables(void **state) {
  (void)state;
  random_terms(2, 4, 1500);
}

static void test_wider_terms_keep_their_values(void **state) {
  (void)state;
  random_terms(5, 9, 500);
  random_terms(31, 33, 200);
  random_terms(63, 65, 200);
  random_terms(127, 129, 100);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(test_tiny_terms_keep_their_truth_tables),
                                     cmocka_unit_test(test_wider_terms_keep_their_values)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
