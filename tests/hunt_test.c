/* A short hunt (docs/testing.md), and the oracle that it relies on. An argument names the one test to run. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

#include "support/util.h"
#include "tests/differential/fuzzer.h"

/* A busy machine makes pairs `unknown`, so the counts are asked only to show that the oracle had a say. */
static void expect_agreement(uint32_t features, uint64_t count) {
  FuzzerCounts counts = fuzzer_run(&(FuzzerOptions){features | FEATURE_PASSES, .cross_check_one_in = 24, .count = count,
                                                    .most_disagreements = 1, .timeout = 0.1});
  assert_int_equal(counts.disagreements, 0);
  assert_int_equal(counts.pairs, count);
  assert_true(counts.confirmed[VERDICT_INCORRECT] > 0);
}

static void integers_and_undef(void **state) {
  (void)state;
  expect_agreement(FEATURE_UNDEF | FEATURE_VECTOR | FEATURE_INTRINSIC | FEATURE_BRANCH, 1200);
}

static void memory_and_calls(void **state) {
  (void)state;
  expect_agreement(FEATURE_MEMORY | FEATURE_CALL, 600);
  expect_agreement(FEATURE_MEMORY | FEATURE_HEAP | FEATURE_CALL, 200);
}

static void loops(void **state) {
  (void)state;
  expect_agreement(FEATURE_LOOP, 200);
}

static void everything_together(void **state) {
  (void)state;
  expect_agreement(FEATURE_ALL, 200);
}

static void the_oracle_knows_right_from_wrong(void **state) {
  (void)state;
  static const struct {
    const char *source, *target;
    Truth truth;
  } cases[] = {
      {"%r = add i2 %x, %x", "%r = shl i2 %x, 1", TRUTH_REFINES},
      {"%r = shl i2 %x, 1", "%r = add i2 %x, %x", TRUTH_FAILS},
      {"%r = freeze i2 %x", "%r = xor i2 %x, 0", TRUTH_FAILS},
      {"%r = add i2 %x, 1", "%r = add nsw i2 %x, 1", TRUTH_FAILS},
      {"%r = udiv i2 1, %x", "%r = urem i2 1, 0", TRUTH_FAILS},
      {"br label %l\n l: br label %l\n d: %r = add i2 0, 0", "%r = add i2 0, 0", TRUTH_FAILS},
      {"%p = alloca i8\n store i8 1, ptr %p\n call void @touch(ptr %p)\n %r = add i2 0, 0",
       "%p = alloca i8\n store i8 2, ptr %p\n call void @touch(ptr %p)\n %r = add i2 0, 0", TRUTH_FAILS},
      {"%p = alloca i8\n call void @touch(ptr %p)\n store i8 1, ptr %p\n %r = add i2 0, 0",
       "%p = alloca i8\n call void @touch(ptr %p)\n %r = add i2 0, 0", TRUTH_OPEN},
      {"%f = sitofp i2 %x to half\n %g = fmul half %f, 0.5\n %r = fptosi half %g to i2", "%r = sdiv i2 %x, 1",
       TRUTH_FAILS},
      {"%f = uitofp i2 %x to half\n %g = fmul half %f, 0.5\n %r = fptoui half %g to i2", "%r = lshr i2 %x, 1",
       TRUTH_REFINES},
      {"%r = ptrtoint ptr @touch to i2", "%r = add i2 0, 0", TRUTH_FOREIGN},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Arena arena = {0};
    const char *error = NULL, *input = NULL;
    const char *text =
        arena_printf(&arena,
                     "declare void @touch(ptr) nounwind\n"
                     "define i2 @src(i2 %%x) {\n%s\nret i2 %%r\n}\ndefine i2 @tgt(i2 %%x) {\n%s\nret i2 %%r\n}",
                     cases[i].source, cases[i].target);
    IrModule *module = ir_module_parse(&arena, "pair", text, strlen(text), &error);
    if (!module) fail_msg("%s", error);
    const Pair *pair = ir_import_pair(&arena, *ir_module_find(module, "src"), *ir_module_find(module, "tgt"),
                                      (ImportOptions){.vscale = 1}, &(Unsupported){0});
    Truth truth = oracle_judge(&arena, pair, (OracleOptions){.budget = 100000}, &input);
    if (truth != cases[i].truth) fail_msg("truth %d for\n%s", truth, text);
    ir_module_free(module);
    arena_free(&arena);
  }
}

int main(int argc, char **argv) {
  if (argc > 1) cmocka_set_test_filter(argv[1]);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_oracle_knows_right_from_wrong),
      cmocka_unit_test(integers_and_undef),
      cmocka_unit_test(memory_and_calls),
      cmocka_unit_test(loops),
      cmocka_unit_test(everything_together),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
