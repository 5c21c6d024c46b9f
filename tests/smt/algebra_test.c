/* The whole-formula passes against truth tables, and on identities that are too hard for circuits.
 * FUZZ_ROUNDS and FUZZ_SEED make a longer run. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

#include "smt/algebra/algebra.h"
#include "support/util.h"
#include "tests/smt/terms.h"

static bool all_hold(Model *model, const TermVec *facts) {
  bool all = true;
  for (uint32_t i = 0; i < facts->count; i++)
    all &= model_holds(model, facts->items[i]);
  return all;
}

static Model *row_model(TermScope *scope, uint64_t row) {
  Model *model = model_seeded(scope->smt, row);
  VEC_EACH (var, &scope->vars) {
    model_set(model, *var, smt_const(scope->smt, scope->width, row));
    row >>= scope->width;
  }
  return model;
}

/* Facts that one input satisfies, and seldom many more: refuting them is a mistake that a weak definition hides. */
static TermVec draw_facts(TermScope *scope, Random *random, Model *witness) {
  Smt *s = scope->smt;
  TermVec facts = {0};
  for (uint32_t i = 1 + random_below(random, 5); i > 0; i--) {
    uint32_t width = random_below(random, 2) ? 1 : scope->width;
    Term t = term_random(scope, random, width, 1 + random_below(random, 4));
    if (width > 1 && random_below(random, 6) == 0) t = smt_add(s, t, term_parse(scope, "(sub (f x) (f (not y)))"));
    Term fact = smt_eq(s, t, model_eval(witness, t));
    VEC_PUSH(smt_arena(s), &facts, fact);
  }
  return facts;
}

/* The facts that the witness satisfies settle a condition only in the way that the witness has it. */
static void check_settled(TermScope *scope, Random *random, const TermVec *facts, Model *witness, uint64_t seed) {
  Arena *arena = smt_arena(scope->smt);
  TermVec holding = {0}, conditions = {0};
  VEC_EACH (fact, facts)
    if (model_holds(witness, *fact)) VEC_PUSH(arena, &holding, *fact);
  for (uint32_t i = 0; i < 3; i++)
    VEC_PUSH(arena, &conditions, term_random(scope, random, 1, 2));
  TermVec settled = algebra_settle(scope->smt, arena, &holding, &conditions, 10000);
  if (!all_hold(witness, &settled)) fail_msg("seed %lu: wrongly settled", (unsigned long)seed);
}

static void check_seed(uint64_t seed, uint32_t *decided) {
  static const uint32_t widths[] = {2, 3, 3, 4, 4, 8, 32, 64};
  Arena arena = {0};
  Random random = {seed};
  TermScope scope = {.smt = smt_new(&arena, true), .width = widths[random_below(&random, COUNT_OF(widths))]};
  Smt *s = scope.smt;
  term_parse(&scope, "(and x y)");
  bool tiny = scope.width <= 4;
  Model *witness = model_seeded(s, seed);
  TermVec facts = draw_facts(&scope, &random, witness);
  if (random_below(&random, 2)) facts.items[0] = smt_not(s, facts.items[0]);
  TermVec simpler = algebra_simplify(s, &arena, facts.items, facts.count);

  bool satisfiable = all_hold(witness, &facts);
  if (all_hold(witness, &simpler) != satisfiable) fail_msg("seed %lu: not equivalent", (unsigned long)seed);
  for (uint64_t row = 0; row < (tiny ? 1u << 2 * scope.width : 16); row++) {
    Model *model = tiny ? row_model(&scope, row) : model_seeded(s, row);
    if (all_hold(model, &facts) != all_hold(model, &simpler)) fail_msg("seed %lu: not equivalent", (unsigned long)seed);
    satisfiable |= all_hold(model, &facts);
  }
  const TermVec *asked = random_below(&random, 2) ? &facts : &simpler;
  IntegerResult result = algebra_by_integers(s, asked, random_below(&random, asked->count + 1), 100000);
  Answer answer = result.answer;
  if (answer == ANSWER_UNSAT && satisfiable) {
    for (uint32_t i = 0; i < asked->count; i++)
      puts(smt_show(s, asked->items[i]));
    fail_msg("seed %lu: a false proof", (unsigned long)seed);
  }
  check_settled(&scope, &random, asked, witness, seed);
  if (answer == ANSWER_SAT) assert_true(all_hold(result.model, &facts));
  decided[answer]++;
  arena_free(&arena);
}

static void test_random_facts(void **state) {
  (void)state;
  uint64_t first = getenv("FUZZ_SEED") ? strtoull(getenv("FUZZ_SEED"), NULL, 10) : 0;
  uint32_t rounds = getenv("FUZZ_ROUNDS") ? (uint32_t)strtoul(getenv("FUZZ_ROUNDS"), NULL, 10) : 2000, decided[3] = {0};
  for (uint64_t seed = first; seed < first + rounds; seed++)
    check_seed(seed, decided);
  assert_true(decided[ANSWER_UNSAT] >= rounds / 20 && decided[ANSWER_SAT] >= rounds / 4);
}

static Answer by_integers(uint32_t width, const char *text) {
  Arena arena = {0};
  TermScope scope = {.smt = smt_new(&arena, true), .width = width};
  Term formula = term_parse(&scope, text);
  TermVec facts = algebra_simplify(scope.smt, &arena, &formula, 1);
  Answer answer = algebra_by_integers(scope.smt, &facts, facts.count, 5000000).answer;
  arena_free(&arena);
  return answer;
}

static void check_refuted(uint32_t width, const char *text) {
  if (by_integers(width, text) != ANSWER_UNSAT) fail_msg("not refuted: %s", text);
}

static void test_corners_are_not_refuted(void **state) {
  (void)state;
  assert_int_not_equal(by_integers(32, "(and (ult -9 x) (ult -9 y) (ult z (or x y)) (ult 99 z))"), ANSWER_UNSAT);
  assert_int_not_equal(by_integers(32, "(and (slt x 0) (slt y 0) (slt (sdiv x y) 0))"), ANSWER_UNSAT);
}

static void test_division_by_multiplication(void **state) {
  (void)state;
  check_refuted(32, "(ne (udiv x 10) (trunc w (lshr (mul (zext 2w x) 0xcccccccd:2w) 35:2w)))");
  check_refuted(64, "(ne (urem x 10) (sub x (mul 10 (trunc w (lshr (mul (zext 2w x) 0xcccccccccccccccd:2w) 67:2w)))))");
  check_refuted(32, "(ne (udiv x 7) (lshr (add (lshr (sub x (extract w w (mul (zext 2w x) 0x24924925:2w))) 1)"
                    "(extract w w (mul (zext 2w x) 0x24924925:2w))) 2))");
  check_refuted(32, "(ne (sdiv x 3) (add (extract w w (mul (sext 2w x) 0x55555556:2w)) (lshr x 31)))");
  check_refuted(32,
                "(ne (sdiv x 7) (sub (ashr (add x (extract w w (mul (sext 2w x) -1840700269:2w))) 2) (ashr x 31)))");
  check_refuted(64,
                "(ne (sdiv x 10) (sub (ashr (extract w w (mul (sext 2w x) 0x6666666666666667:2w)) 2) (ashr x 63)))");
  check_refuted(32, "(xor (eq (urem x 3) 0) (ult (mul x 0xaaaaaaab) 0x55555556))");
  check_refuted(64, "(ne (add (urem x 299) (mul (urem (udiv x 299) 64) 299)) (urem x 19136))");
  check_refuted(64, "(ne (add (srem x 299) (mul (srem (sdiv x 299) 64) 299)) (srem x 19136))");
  check_refuted(32, "(and (eq (srem x 12) 0) (ne (sdiv x 12) (mul (ashr x 2) 0xaaaaaaab)))");
  check_refuted(32, "(and (eq (urem x 12) 0) (eq (urem y 12) 0) (ne (urem (add (lshr x 1) (lshr y 1)) 3) 0))");
}

static void test_products_that_do_not_overflow(void **state) {
  (void)state;
  check_refuted(64, "(and (not (smulo x y)) (ne y 0) (ne (sdiv (mul x y) y) x))");
  check_refuted(64, "(and (not (umulo x y)) (ne y 0) (ne (urem (mul x y) y) 0))");
  check_refuted(32, "(and (not (smulo x 12)) (ne (sdiv (mul x 12) 3) (mul x 4)))");
  check_refuted(
      32, "(and (not (umulo x z)) (not (umulo y z)) (ne (mul y z) 0) (ne (udiv (mul x z) (mul y z)) (udiv x y)))");
  check_refuted(
      32, "(and (not (smulo x z)) (not (smulo y z)) (ne (mul y z) 0) (ne (sdiv (mul x z) (mul y z)) (sdiv x y)))");
  check_refuted(32, "(and (not (smulo x z)) (not (smulo y z)) (slt 0 z) (xor (slt (mul x z) (mul y z)) (slt x y)))");
  check_refuted(32, "(and (not (umulo x y)) (not (umulo x z)) (not (uaddo (mul x y) (mul x z))) (umulo x (add y z)))");
  check_refuted(32, "(and (not (umulo x y)) (not (umulo (mul x y) z)) (ne x 0) (umulo y z))");
  check_refuted(32, "(and (not (umulo y z)) (ne y 0) (ne z 0) (ne (udiv (udiv x y) z) (udiv x (mul y z))))");
  check_refuted(32, "(and (ne y 0) (umulo (udiv x y) y))");
  check_refuted(32, "(and (ne y 0) (ne y -1) (smulo (sdiv x y) y))");
  check_refuted(32, "(and (ne y 0) (ult x (udiv x y)))");
  check_refuted(32, "(and (not (smulo x x)) (slt (mul x x) 0))");
  check_refuted(32, "(and (not (smulo (add x y) (add x y))) (ult 0x7fffffff (mul (add x y) (add x y))))");
  check_refuted(32, "(and (not (smulo x y)) (eq (mul x y) 0) (ne x 0) (ne y 0))");
  check_refuted(32, "(and (ult s w) (eq (lshr (shl x s) s) x) (eq (lshr (shl y s) s) y) (ne y 0)"
                    "(ne (udiv (shl x s) (shl y s)) (udiv x y)))");
  check_refuted(32, "(and (ult s w) (eq (lshr (shl y s) s) y) (ne y 0) (ne (udiv x (shl y s)) (lshr (udiv x y) s)))");
  check_refuted(64, "(and (sle 0 x) (slt 0 y) (ne (sdiv x y) (udiv x y)))");
}

/* The encoder's recursion is cut off far above the bottom of this chain. */
static void test_deep_terms(void **state) {
  (void)state;
  Arena arena = {0};
  TermScope scope = {.smt = smt_new(&arena, true), .width = 32};
  Smt *s = scope.smt;
  Term x = term_parse(&scope, "x"), t = x;
  TermVec facts = {0};
  for (uint32_t i = 0; i < 500; i++) {
    Term other = scope_var(&scope, arena_printf(&arena, "y%u", i), 32);
    t = smt_ite(s, smt_ult(s, other, x), other, t);
  }
  VEC_PUSH(&arena, &facts, smt_ult(s, x, t));
  assert_int_equal(algebra_by_integers(s, &facts, 1, 50000000).answer, ANSWER_UNSAT);
  facts.items[0] = smt_eq(s, x, t);
  assert_int_equal(algebra_by_integers(s, &facts, 1, 50000000).answer, ANSWER_SAT);
  arena_free(&arena);
}

static void test_offsets(void **state) {
  (void)state;
  check_refuted(64, "(and (not (uaddo a b)) (not (uaddo (add a b) c)) (ule (add a b c) d) (ult d (add a c)))");
  check_refuted(64, "(and (not (saddo a b)) (not (saddo a c)) (xor (slt (add a b) (add a c)) (slt b c)))");
  check_refuted(
      64,
      "(and (ult i n) (not (umulo n 12)) (not (uaddo a (mul n 12))) (ule (add a (mul n 12)) (add a (mul i 12) 11)))");
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(test_division_by_multiplication),
                                     cmocka_unit_test(test_products_that_do_not_overflow),
                                     cmocka_unit_test(test_offsets),
                                     cmocka_unit_test(test_corners_are_not_refuted),
                                     cmocka_unit_test(test_deep_terms),
                                     cmocka_unit_test(test_random_facts)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
