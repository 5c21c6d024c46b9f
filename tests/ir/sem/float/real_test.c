/* Rational functions get one number exactly if they are identical. */
#include <gmp.h>

#include "ir/sem/float/real.h"
#include "support/hash.h"
#include "support/util.h"
#include "tests/harness/program.h"

static RealExpr minus(RealTable *t, RealExpr a, RealExpr b) { return real_add(t, a, real_negate(t, b)); }
static RealExpr over(RealTable *t, RealExpr a, RealExpr b) { return real_multiply(t, a, real_power(t, b, -1)); }

static void identities_hold(void **state) {
  RealTable *t = real_table_new(&((Sandbox *)*state)->arena);
  RealExpr x = real_atom(t, 0, 1, 0), y = real_atom(t, 0, 2, 0), sum = real_add(t, x, y);
  RealExpr squares = minus(t, real_power(t, x, 2), real_power(t, y, 2));
  assert_int_equal(minus(t, sum, y), x);
  assert_int_equal(over(t, squares, sum), minus(t, x, y));
  assert_int_equal(over(t, sum, sum), REAL_ONE);
  assert_int_equal(real_add(t, over(t, REAL_ONE, x), over(t, REAL_ONE, y)), over(t, sum, real_multiply(t, x, y)));
  assert_int_equal(real_multiply(t, real_constant(t, 0.25), real_constant(t, 12)), real_constant(t, 3));
  assert_int_not_equal(over(t, REAL_ONE, real_constant(t, 3)), real_constant(t, 1.0 / 3));
}

/* 2^64 is 59 modulo the prime that selects the candidates. */
static void congruent_numbers_differ(void **state) {
  RealTable *t = real_table_new(&((Sandbox *)*state)->arena);
  RealExpr x = real_atom(t, 0, 1, 0), large = real_constant(t, 0x1p64), small = real_constant(t, 59);
  assert_int_equal(t->nodes.items[large].residue, t->nodes.items[small].residue);
  assert_int_not_equal(large, small);
  assert_int_not_equal(real_multiply(t, x, large), real_multiply(t, x, small));
  assert_int_not_equal(minus(t, large, small), REAL_ZERO);
  assert_int_not_equal(over(t, x, minus(t, large, small)), REAL_ZERO);
}

static void long_sums_are_regrouped(void **state) {
  enum { TERMS = 400 };
  RealTable *t = real_table_new(&((Sandbox *)*state)->arena);
  RealExpr forwards = REAL_ZERO, backwards = REAL_ZERO;
  for (uint32_t i = 0; i < TERMS; i++) {
    forwards = real_add(t, forwards, real_atom(t, 0, i, 0));
    backwards = real_add(t, backwards, real_atom(t, 0, TERMS - 1 - i, 0));
  }
  assert_int_equal(forwards, backwards);
}

typedef struct {
  RealExpr expr;
  mpq_t value; /* at a point whose coordinates are large and random */
} Sample;

static void combine(RealTable *t, Random *random, Sample *result, const Sample *a, const Sample *b) {
  uint32_t kind = random_below(random, mpq_sgn(b->value) ? 4 : 3);
  RealExpr (*const symbolic[])(RealTable *, RealExpr, RealExpr) = {real_add, minus, real_multiply, over};
  void (*const exact[])(mpq_ptr, mpq_srcptr, mpq_srcptr) = {mpq_add, mpq_sub, mpq_mul, mpq_div};
  result->expr = symbolic[kind](t, a->expr, b->expr);
  exact[kind](result->value, a->value, b->value);
}

static void numbers_agree_with_exact_values(void **state) {
  enum { ATOMS = 2, LEAVES = 4, EXPRESSIONS = 14, SEEDS = 300 };
  uint32_t merged = 0;
  for (uint64_t seed = 1; seed <= SEEDS; seed++) {
    Random random = {seed};
    RealTable *t = real_table_new(&((Sandbox *)*state)->arena);
    Sample all[EXPRESSIONS];
    for (uint32_t i = 0; i < COUNT_OF(all); i++) {
      mpq_init(all[i].value);
      if (i >= LEAVES) {
        combine(t, &random, &all[i], &all[random_below(&random, i)], &all[random_below(&random, min_u32(i, 7))]);
        continue;
      }
      all[i].expr = i < ATOMS ? real_atom(t, 0, i, 0) : real_constant(t, i);
      mpq_set_ui(all[i].value, i < ATOMS ? random_next(&random) : i, 1);
    }
    for (uint32_t i = 0; i < COUNT_OF(all); i++)
      for (uint32_t k = 0; k < i; k++) {
        if ((all[i].expr == all[k].expr) != (mpq_equal(all[i].value, all[k].value) != 0))
          fail_msg("seed %u: expressions %u and %u", (unsigned)seed, k, i);
        merged += all[i].expr == all[k].expr;
      }
    for (uint32_t i = 0; i < COUNT_OF(all); i++)
      mpq_clear(all[i].value);
  }
  assert_true(merged > SEEDS);
}

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOX_TEST(identities_hold), SANDBOX_TEST(congruent_numbers_differ),
                                     SANDBOX_TEST(long_sums_are_regrouped),
                                     SANDBOX_TEST(numbers_agree_with_exact_values)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
