/* Short runs of the differential fuzzer (docs/internals/testing.md). An argument names the one test to run. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "tests/differential/fuzzer.h"

/* No verdict may be contradicted. For each feature in `required`, the oracle must also have confirmed both a `correct`
 * and an `incorrect` on pairs that differ in that feature. */
static FuzzerCounts expect_agreement(uint32_t features, uint32_t required, uint64_t count) {
  FuzzerCounts counts = fuzzer_run(&(FuzzerOptions){.features = features,
                                                    .cross_check_one_in = 24,
                                                    .count = count,
                                                    .most_disagreements = 1,
                                                    .timeout = 0.1,
                                                    .budget = DEFAULT_BUDGET});
  assert_int_equal(counts.disagreements, 0);
  assert_int_equal(counts.pairs, count);
  for (uint32_t i = 0; i < FEATURE_COUNT; i++)
    for (Verdict verdict = VERDICT_CORRECT; verdict <= VERDICT_INCORRECT && required >> i & 1; verdict++)
      if (!counts.by_feature[i].confirmed[verdict])
        fail_msg("no `%s` was confirmed for the feature %s", verdict_name(verdict), feature_name(i));
  return counts;
}

static FuzzerCounts expect_feature(uint32_t features, uint64_t count) {
  return expect_agreement(features, features, count);
}

static void integers_and_undef(void **state) {
  (void)state;
  FuzzerCounts counts =
      expect_feature(FEATURE_UNDEF | FEATURE_VECTOR | FEATURE_INTRINSIC | FEATURE_BRANCH | FEATURE_PASSES, 1200);
  assert_true(counts.all.exhausted > counts.all.verdicts[VERDICT_CORRECT] / 2);
  assert_true(counts.confirmed_needs[NEEDS_POISON] > 0 && counts.confirmed_needs[NEEDS_UNDEF] > 0);
}

static void memory_and_calls(void **state) {
  (void)state;
  FuzzerCounts counts = expect_feature(FEATURE_MEMORY | FEATURE_CALL | FEATURE_PASSES, 400);
  assert_true(counts.confirmed_needs[NEEDS_THREAD] > 0);
  expect_feature(FEATURE_HEAP | FEATURE_POINTER, 150);
}

static void attributes_and_metadata(void **state) {
  (void)state;
  expect_feature(FEATURE_ATTRIBUTE, 200);
  expect_feature(FEATURE_METADATA, 150);
}

static void alias_metadata(void **state) {
  (void)state;
  expect_feature(FEATURE_TBAA, 200);
  expect_feature(FEATURE_SCOPE, 150);
}

static void unwinding(void **state) {
  (void)state;
  expect_feature(FEATURE_UNWIND, 150);
}

static void addresses(void **state) {
  (void)state;
  expect_feature(FEATURE_ADDRESS, 150);
}

static void atomics_and_volatile(void **state) {
  (void)state;
  expect_feature(FEATURE_ATOMIC, 200);
  expect_feature(FEATURE_VOLATILE, 100);
}

static void loops(void **state) {
  (void)state;
  expect_feature(FEATURE_LOOP | FEATURE_PASSES, 150);
}

/* Few of them are decided in the time that a check gets here, so it is the oracle that has to have an opinion. */
static void large_functions(void **state) {
  (void)state;
  Tally tally = expect_agreement(FEATURE_LARGE, 0, 16).all;
  assert_true(tally.confirmed[VERDICT_INCORRECT] + tally.missed > 0);
}

static void everything_together(void **state) {
  (void)state;
  expect_agreement(FEATURE_ALL, 0, 200);
  expect_feature(FEATURE_WIDE | FEATURE_FLOAT, 30);
}

int main(int argc, char **argv) {
  if (argc > 1) cmocka_set_test_filter(argv[1]);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(integers_and_undef),
      cmocka_unit_test(memory_and_calls),
      cmocka_unit_test(attributes_and_metadata),
      cmocka_unit_test(alias_metadata),
      cmocka_unit_test(unwinding),
      cmocka_unit_test(addresses),
      cmocka_unit_test(atomics_and_volatile),
      cmocka_unit_test(loops),
      cmocka_unit_test(large_functions),
      cmocka_unit_test(everything_together),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
