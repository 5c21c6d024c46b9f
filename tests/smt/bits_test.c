#include "smt/bits/circuit.h"
#include "support/util.h"
#include "tests/smt/truth.h"

enum { PLENTY = 1 << 24 };

static void check(const Circuit *c, Answer answer, Answer expected, uint64_t seed) {
  if (answer != expected) fail_msg("seed %lu: answer %d", seed, answer);
  if (answer == ANSWER_SAT) assert_true(flat_satisfied(c->flat, circuit_solution(c, answer).values));
}

static void each_method_agrees_with_truth_tables(void **state) {
  (void)state;
  for (uint64_t seed = 0; seed < 1500; seed++) {
    Bench b;
    Answer expected;
    Flat flat = bench_flat(&b, truth_open(&b, false, NULL, seed, &expected));
    Circuit *c = circuit_new(&flat, PLENTY);
    check(c, circuit_diagram(c, &(uint64_t){PLENTY}), expected, seed);
    check(c, circuit_enumerate(c, PLENTY, false), expected, seed);
    check(c, circuit_enumerate(c, PLENTY, true), expected, seed);
    arena_free(&b.arena);
  }
}

/* Two bits of each operand are free, and the rest are drawn. So the gates of a wide operation are really built. */
static void wide_operations_agree_with_folding(void **state) {
  (void)state;
  static const char *const operations[] = {"add", "sub",  "mul",  "udiv", "urem", "sdiv",  "srem",
                                           "shl", "lshr", "ashr", "ult",  "slt",  "umulo", "smulo"};
  static const uint32_t widths[] = {7, 16, 33, 70};
  for (uint64_t seed = 0; seed < 600; seed++) {
    Bench b;
    bench_open(&b, false, NULL, widths[seed / COUNT_OF(operations) % COUNT_OF(widths)]);
    const char *operation = operations[seed % COUNT_OF(operations)];
    Term t = term_parse(&b.scope, arena_printf(&b.arena, "(%s (xor x (sext w i:2)) (xor y (zext w j:2)))", operation));
    Model *model = model_seeded(b.smt, seed);
    Map fixed = {0};
    Term at_point = smt_ne(b.smt, t, model_eval(model, t));
    VEC_EACH (var, &b.scope.vars)
      if (smt_width(b.smt, *var) == 2)
        at_point = smt_and(b.smt, at_point, smt_eq(b.smt, *var, model_eval(model, *var)));
      else
        map_put(&b.arena, &fixed, *var, model_eval(model, *var));
    Flat flat = bench_flat(&b, smt_substitute(b.smt, &b.arena, &fixed, at_point, 0));
    Circuit *c = circuit_new(&flat, PLENTY);
    check(c, circuit_enumerate(c, PLENTY, false), ANSWER_UNSAT, seed);
    arena_free(&b.arena);
  }
}

static Answer by_diagram(uint32_t width, const char *formula, uint64_t budget) {
  Bench b;
  bench_open(&b, false, NULL, width);
  Flat flat = bench_flat(&b, term_parse(&b.scope, formula));
  Answer answer = circuit_diagram(circuit_new(&flat, PLENTY), &budget);
  arena_free(&b.arena);
  return answer;
}

static void the_order_keeps_diagrams_small(void **state) {
  (void)state;
  assert_int_equal(by_diagram(256, "(and (ult x y) (ult y z) (ule z x))", 20000), ANSWER_UNSAT);
  assert_int_equal(by_diagram(64, "(ne (add (add x y) z) (add x (add z y)))", 20000), ANSWER_UNSAT);
  assert_int_equal(by_diagram(32, "(and (ult (concat a b) x:64) (ult (extract 32 32 x:64) a))", 5000), ANSWER_UNSAT);
  assert_int_equal(by_diagram(32, "(ne (shl (and x y) n) (and (shl x n) (shl y n)))", 40000), ANSWER_UNSAT);
  assert_int_equal(by_diagram(32, "(ne (mul x (add y 1)) (add x (mul x y)))", 40000), ANSWER_UNKNOWN);
}

static void enumeration_counts_only_the_bits_that_matter(void **state) {
  (void)state;
  Bench b;
  bench_open(&b, false, NULL, 64);
  Flat flat = bench_flat(&b, term_parse(&b.scope, "(and (eq (trunc 10 (mul x y)) 1001:10) (eq (trunc 10 y) 1023:10))"));
  Circuit *c = circuit_new(&flat, PLENTY);
  assert_int_equal(c->inputs.count, 20);
  assert_int_equal(circuit_enumerate(c, 1000, false), ANSWER_UNKNOWN);
  check(c, circuit_enumerate(c, PLENTY, false), ANSWER_SAT, 0);
  check(c, circuit_enumerate(c, PLENTY, true), ANSWER_SAT, 0);
  arena_free(&b.arena);
}

static Term draw_compared(Bench *b, Random *random, uint32_t width, uint32_t depth);

static Term draw_comparison(Bench *b, Random *random, uint32_t depth) { // NOLINT(misc-no-recursion)
  Smt *s = b->smt;
  uint32_t width = random_below(random, 6) ? 5 : 4, kind = random_below(random, 8);
  Term left = draw_compared(b, random, width, depth), right = draw_compared(b, random, width, depth);
  if (kind == 0)
    left = smt_add(s, left, smt_const(s, width, random_below(random, 3) << (width - 1) | random_below(random, 2)));
  if (kind == 0) right = smt_const(s, width, random_below(random, 4) - 1);
  return (kind == 1 ? smt_slt : kind == 2 ? smt_ne : kind == 3 ? smt_eq : smt_ult)(s, left, right);
}

static Term draw_compared(Bench *b, Random *random, uint32_t width, uint32_t depth) { // NOLINT(misc-no-recursion)
  Smt *s = b->smt;
  uint32_t kind = random_below(random, depth ? 10 : 7);
  if (kind == 0)
    return smt_const(s, width, (uint64_t[]){0, 0, UINT64_MAX, UINT64_MAX, 1, 16, 6}[random_below(random, 7)]);
  if (kind < 7) return smt_extract(s, b->scope.vars.items[kind % 3], random_below(random, 6 - width), width);
  Term a = draw_compared(b, random, width, depth - 1), other = draw_compared(b, random, width, depth - 1);
  if (kind == 7) return smt_concat(s, smt_sign(s, other), smt_trunc(s, a, width - 1));
  return smt_ite(s, draw_comparison(b, random, depth - 1), a, other);
}

/* A root that computes with every bit of the variables turns narrowing off, and holds whatever they are. */
static void narrowing_keeps_the_answer(void **state) {
  (void)state;
  uint32_t narrowed = 0, satisfiable = 0;
  for (uint64_t seed = 0; seed < 4000; seed++) {
    Bench b;
    bench_open(&b, false, NULL, 5);
    Term all = term_parse(&b.scope, "(xor x y z)"), formula = smt_bool(b.smt, true);
    Random random = {seed};
    for (uint32_t i = 0; i < 2 + seed % 4; i++)
      formula = smt_and(b.smt, formula, draw_comparison(&b, &random, seed % 3 == 0));
    Flat flat = bench_flat(&b, formula),
         wide = bench_flat(&b, smt_and(b.smt, formula, smt_ule(b.smt, all, smt_ones(b.smt, 5))));
    Circuit *c = circuit_new(&flat, PLENTY), *plain = circuit_new(&wide, PLENTY);
    Answer expected = circuit_enumerate(plain, PLENTY, false);
    check(c, circuit_diagram(c, &(uint64_t){PLENTY}), expected, seed);
    narrowed += c->inputs.count < plain->inputs.count;
    satisfiable += expected == ANSWER_SAT;
    arena_free(&b.arena);
  }
  assert_int_equal(by_diagram(32, "(and (slt 0 x) (slt x y))", 100), ANSWER_SAT);
  assert_in_range(narrowed, 400, 4000);
  assert_in_range(satisfiable, 400, 3600);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_method_agrees_with_truth_tables),
      cmocka_unit_test(wide_operations_agree_with_folding),
      cmocka_unit_test(the_order_keeps_diagrams_small),
      cmocka_unit_test(narrowing_keeps_the_answer),
      cmocka_unit_test(enumeration_counts_only_the_bits_that_matter),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
