/* Each rule fires on its example and not on its near miss, and the solver, with rewriting off, finds the result equal.
 */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "smt/rewrite/rules.h"
#include "tests/smt/twins.h"

static uint32_t times_fired(const Twins *twins, Rule rule) { return twins->rewritten.smt->rewriter->fired[rule]; }

static void check_rule(Rule rule, const char *fires, const char *miss) {
  static const uint32_t widths[] = {8, 6, 33, 65};
  for (size_t i = 0; i < 2 * COUNT_OF(widths); i++) {
    bool should_fire = i % 2 == 0;
    Twins twins;
    twins_init(&twins, widths[i / 2]);
    twins_parse(&twins, should_fire ? fires : miss);
    if (widths[i / 2] == 8) assert_int_equal(times_fired(&twins, rule) > 0, should_fire);
    assert_true(twins_agree(&twins));
    arena_free(&twins.arena);
  }
}

#define RULE(name, roots, fires, miss)                                                                                 \
  static void test_##name(void **state) {                                                                              \
    (void)state;                                                                                                       \
    check_rule(RULE_##name, fires, miss);                                                                              \
  }
#include "smt/rewrite/rules.def"
#undef RULE

int main(void) {
  const struct CMUnitTest tests[] = {
#define RULE(name, roots, fires, miss) cmocka_unit_test(test_##name),
#include "smt/rewrite/rules.def"
#undef RULE
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
