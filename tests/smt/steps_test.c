/* The steps that rewrite a goal or reason over the integers: each decides what it is for, with the others switched off,
 * and together they agree with the plain path on formulas about memory. */
#include "support/util.h"
#include "tests/smt/truth.h"

static Answer with_stages(Bench *b, Term formula, uint32_t stages) {
  b->options.disabled = ~stages;
  Decider *d = decider_new(b->smt, &b->options, &b->stats);
  return (stages >> STAGE_SOLVER & 1 ? bench_decide(b, formula) : decide_cheaply(d, formula)).answer;
}

/* The stage refutes the formula with the helpers, which cannot alone, and leaves its near miss. */
static void check_needed(Stage stage, uint32_t helpers, uint32_t width, const char *formula, const char *miss) {
  Bench b;
  bench_open(&b, true, "cadical", width);
  helpers |= 1u << STAGE_SPLIT;
  assert_int_equal(with_stages(&b, term_parse(&b.scope, formula), helpers), ANSWER_UNKNOWN);
  assert_int_equal(with_stages(&b, term_parse(&b.scope, formula), helpers | 1u << stage), ANSWER_UNSAT);
  assert_int_not_equal(with_stages(&b, term_parse(&b.scope, miss), helpers | 1u << stage), ANSWER_UNSAT);
  arena_free(&b.arena);
}

static void integers_compare_addresses(void **state) {
  (void)state;
#define INSIDE "(not (uaddo (f x) n)) (ule (add o 16) n) (ult o 4096) (eq x y) "
  check_needed(STAGE_INTEGERS, 0, 64, "(and " INSIDE "(ult (add (f y) o 12) (add (f x) o)))",
               "(and " INSIDE "(ult (add (f y) o 20) (add (f x) o)))");
}

static void settled_conditions_leave_equal_terms(void **state) {
  (void)state;
#define DIFFERS "(ne (udiv (ite (eq (add a 4) b) u v) (xor y z)) (udiv v (xor y z)))"
  check_needed(STAGE_CONTEXT, 0, 64, "(and (ult a 100) (ult (add a 8) b) " DIFFERS ")",
               "(and (ult a 100) (ult (add a 3) b) " DIFFERS ")");
}

static void goals_with_other_constants_are_other_goals(void **state) {
  (void)state;
  check_needed(STAGE_BITS, 0, 6, "(or (eq (mul x x) 2) (eq (mul y y) 2))", "(or (eq (mul x x) 2) (eq (mul y y) 9))");
}

static void bytes_are_fused_into_words(void **state) {
  (void)state;
#define WORD(name) "(concat (f " name "1) (concat (f " name "2) (concat (f " name "3) (f " name "4))))"
#define PRODUCT(a, b, c, d) "(mul (mul " WORD(a) WORD(b) ") (mul " WORD(c) WORD(d) "))"
  check_needed(STAGE_ABSTRACT, 0, 8,
               "(ne (mul " PRODUCT("a", "b", "c", "d") PRODUCT("e", "i", "j", "k") ") (mul " PRODUCT("k", "c", "i", "a")
                   PRODUCT("e", "b", "j", "d") "))",
               "(ne " PRODUCT("a", "b", "c", "d") PRODUCT("a", "c", "b", "b") ")");
}

static void each_shift_count_is_a_case(void **state) {
  (void)state;
#define PRODUCTS "(ne (mul (sub 0 x) (shl 4 n)) (sub 0 (shl x (add n 2))))"
  check_needed(STAGE_CASES, 0, 64, "(and (ult n 64) " PRODUCTS ")", "(and (ult (add n 1) 64) " PRODUCTS ")");
}

static void each_side_of_a_branch_is_a_case(void **state) {
  (void)state;
  Bench b;
  bench_open(&b, true, NULL, 32);
  b.options.disabled = all_but(STAGE_CASES);
#define GUARDED(guard) "(ne (udiv (ite " guard " z (srem x 77)) y) (udiv (ite " guard " z (urem x 77)) y))"
  assert_int_equal(bench_decide(&b, term_parse(&b.scope, GUARDED("(slt x 0)"))).answer, ANSWER_UNSAT);
  assert_int_equal(bench_decide(&b, term_parse(&b.scope, GUARDED("(slt x -1)"))).answer, ANSWER_UNKNOWN);
  arena_free(&b.arena);
}

static void an_exact_quotient_times_the_divisor_is_the_dividend(void **state) {
  (void)state;
  Bench b;
  bench_open(&b, true, NULL, 32);
#define BITS_DIFFER "(ne (xor z (mul y (sdiv x y))) (xor z x))"
  uint32_t split = 1u << STAGE_SPLIT;
  assert_int_equal(with_stages(&b, term_parse(&b.scope, "(and (eq (srem x y) 0) " BITS_DIFFER ")"), split),
                   ANSWER_UNSAT);
  assert_int_equal(with_stages(&b, term_parse(&b.scope, "(and (eq (urem x y) 0) " BITS_DIFFER ")"), split),
                   ANSWER_UNKNOWN);
  arena_free(&b.arena);
}

static void few_inputs_are_enumerated_without_stand_ins(void **state) {
  (void)state;
  check_needed(STAGE_ENUMERATE, 1u << STAGE_ABSTRACT, 8,
               "(ult (urem (mul x x) y) (and (urem (mul x x) y) (udiv y x) (mul y y)))",
               "(ult (urem (mul x x) y) (and (urem (mul x y) y) (udiv y x) (mul y y)))");
}

static Term pick(Random *random, const TermVec *terms) { return terms->items[random_below(random, terms->count)]; }

/* Two runs of one random program of loads over earlier stores. The second takes some accesses not to overlap and spells
 * some sums in another way, which the assumptions may or may not justify. */
static Term random_pair(Bench *b, Random *random) {
  Smt *s = b->smt;
  TermVec addresses = {0};
  for (uint32_t i = 0; i < 5; i++) {
    Term base = scope_var(&b->scope, (char[]){(char)('a' + i % 3), 0}, 8);
    VEC_PUSH(&b->arena, &addresses, smt_add(s, base, smt_const(s, 8, random_below(random, 3))));
  }
  Term formula = smt_bool(s, true), x = scope_var(&b->scope, "x", 8), values[2] = {x, x};
  for (uint32_t i = 0; i < 3; i++) {
    Term low = pick(random, &addresses), high = pick(random, &addresses);
    if (low != high) formula = smt_and(s, formula, smt_ult(s, low, high));
  }
  SmtFunction memory = smt_function(s, (VarInfo){.name = "memory", .width = 4, .kind = VAR_FUNCTION});
  for (uint32_t step = 0; step < 3; step++) {
    Term at = pick(random, &addresses), stored = pick(random, &addresses);
    Term low = smt_apply(s, memory, at, NO_TERM, NO_TERM);
    Term old = smt_concat(s, smt_apply(s, memory, smt_add(s, at, smt_const(s, 8, 1)), NO_TERM, NO_TERM), low);
    uint32_t kind = random_below(random, 4);
    for (uint32_t side = 0; side < 2; side++) {
      Term v = values[side], loaded = side && kind == 0 ? old : smt_ite(s, smt_eq(s, at, stored), x, old);
      Term both = smt_and(s, v, loaded);
      values[side] = side && kind == 1 ? smt_add(s, both, smt_or(s, v, loaded))
                     : kind == 2       ? smt_udiv(s, v, loaded)
                                       : smt_add(s, v, loaded);
    }
  }
  return smt_and(s, formula, smt_ne(s, values[0], values[1]));
}

static void steps_agree_with_the_plain_path(void **state) {
  (void)state;
  static const Stage stages[] = {STAGE_CONTEXT, STAGE_INTEGERS, STAGE_ABSTRACT, STAGE_CASES};
  uint32_t answers[3] = {0};
  for (uint64_t seed = 0; seed < 75; seed++) {
    Bench b;
    bench_open(&b, true, "cadical", 8);
    Term formula = random_pair(&b, &(Random){seed});
    Answer expected = with_stages(&b, formula, 1u << STAGE_SOLVER);
    answers[expected]++;
    Stage stage = stages[seed % COUNT_OF(stages)];
    uint32_t helpers = 1u << STAGE_SPLIT | 1u << STAGE_SOLVER;
    if (with_stages(&b, formula, helpers | 1u << stage) != expected) fail_msg("seed %lu", seed);
    if (with_stages(&b, formula, all_but(STAGE_SIMULATE)) != expected) fail_msg("seed %lu, all stages", seed);
    arena_free(&b.arena);
  }
  assert_true(answers[ANSWER_UNSAT] > 20 && answers[ANSWER_SAT] > 10 && !answers[ANSWER_UNKNOWN]);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(integers_compare_addresses),
      cmocka_unit_test(settled_conditions_leave_equal_terms),
      cmocka_unit_test(goals_with_other_constants_are_other_goals),
      cmocka_unit_test(bytes_are_fused_into_words),
      cmocka_unit_test(each_shift_count_is_a_case),
      cmocka_unit_test(an_exact_quotient_times_the_divisor_is_the_dividend),
      cmocka_unit_test(each_side_of_a_branch_is_a_case),
      cmocka_unit_test(few_inputs_are_enumerated_without_stand_ins),
      cmocka_unit_test(steps_agree_with_the_plain_path),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
