#include "smt/tactics/lemmas.h"
#include "support/clock.h"
#include "support/util.h"
#include "tests/smt/truth.h"

static void the_portfolio_agrees_with_truth_tables(void **state) {
  (void)state;
  assert_int_equal(truth_failures(NULL, 0, true, 500), 0);
  assert_int_equal(truth_failures(NULL, 1u << STAGE_SIMULATE, false, 500), 0);
}

static Answer answer_under(Bench *b, Term formula, Term axioms, uint32_t disabled) {
  b->options.disabled = disabled;
  Decider *d = decider_new(b->smt, &b->options, &b->stats);
  decider_set_axioms(d, given_axioms, &axioms);
  return decide(d, formula, clock_now() + 120).answer;
}

static Term random_atom(Bench *b, Random *random, const TermVec *words) {
  Term x = words->items[random_below(random, words->count)], y = words->items[random_below(random, words->count)];
  static const Op comparisons[] = {OP_EQ, OP_EQ, OP_ULT, OP_SLT, OP_UMULO};
  Term atom = smt_make(b->smt, comparisons[random_below(random, COUNT_OF(comparisons))], 1, 0, x, y, NO_TERM);
  return random_below(random, 3) ? atom : smt_not(b->smt, atom);
}

/* Assumptions, axioms and cases over products, quotients and applications. In `*plain`, the same question has a
 * variable for each application and all of Ackermann's constraints. */
static Term random_problem(Bench *b, Random *random, Term *axioms, Term *plain) {
  static const Op ops[] = {OP_APPLY, OP_APPLY, OP_APPLY, OP_MUL, OP_UDIV, OP_SREM, OP_ADD, OP_XOR, OP_SHL};
  Smt *s = b->smt;
  uint32_t width = b->scope.width;
  TermVec words = {0}, applications = {0};
  for (const char *name = "xyz"; *name; name++)
    VEC_PUSH(&b->arena, &words, scope_var(&b->scope, (char[]){*name, 0}, width));
  VEC_PUSH(&b->arena, &words, smt_const(s, width, random_below(random, 5)));
  SmtFunction f = smt_function(s, (VarInfo){.name = "f", .width = width, .kind = VAR_FUNCTION});
  for (uint32_t i = 0; i < 5; i++) {
    Op op = ops[random_below(random, COUNT_OF(ops))];
    Term x = words.items[random_below(random, words.count)], y = words.items[random_below(random, words.count)];
    VEC_PUSH(&b->arena, &words,
             op == OP_APPLY ? smt_apply(s, f, x, NO_TERM, NO_TERM) : smt_make(s, op, width, 0, x, y, NO_TERM));
    if (op == OP_APPLY) VEC_PUSH(&b->arena, &applications, VEC_LAST(&words));
  }
  Term formula = smt_bool(s, false);
  for (uint32_t i = 0; i < 3; i++) {
    Term first = random_atom(b, random, &words);
    formula = smt_or(s, formula, smt_and(s, first, random_atom(b, random, &words)));
  }
  for (uint32_t i = 0; i < 2; i++)
    formula = smt_and(s, formula, random_atom(b, random, &words));
  *axioms = random_atom(b, random, &words);

  Map names = {0};
  *plain = smt_and(s, formula, *axioms);
  VEC_EACH (x, &applications) {
    map_put(&b->arena, &names, *x, smt_var(s, (VarInfo){.name = "r", .width = width, .kind = VAR_INPUT}));
    for (Term *y = applications.items; y < x; y++)
      *plain = smt_and(s, *plain, smt_implies(s, smt_eq(s, smt_arg(s, *x, 0), smt_arg(s, *y, 0)), smt_eq(s, *x, *y)));
  }
  *plain = smt_substitute(s, &b->arena, &names, *plain, 0);
  return formula;
}

static void each_stage_agrees_with_the_plain_path(void **state) {
  (void)state;
  uint32_t answers[3] = {0};
  for (uint64_t seed = 0; seed < 300; seed++) {
    Bench b;
    Term axioms, plain;
    bench_open(&b, seed % 2, "cadical", 7);
    Term formula = random_problem(&b, &(Random){seed}, &axioms, &plain);
    Answer expected = answer_under(&b, plain, smt_bool(b.smt, true), all_but(STAGE_SOLVER));
    answers[expected]++;
    uint32_t stage = 1u << seed / 2 % STAGE_COUNT & all_but(STAGE_SOLVER);
    const uint32_t choices[] = {stage, 1u << STAGE_SIMULATE, all_but(STAGE_SOLVER) & ~stage};
    for (size_t i = 0; i < COUNT_OF(choices); i++)
      if (answer_under(&b, formula, axioms, choices[i]) != expected) fail_msg("seed %lu, stages %x", seed, choices[i]);
    arena_free(&b.arena);
  }
  assert_true(answers[ANSWER_UNSAT] > 50 && answers[ANSWER_SAT] > 50 && !answers[ANSWER_UNKNOWN]);
}

static void lemmas_hold_for_every_input(void **state) {
  (void)state;
  static const Op ops[] = {OP_MUL, OP_UDIV, OP_UREM, OP_SDIV, OP_SREM, OP_UMULO, OP_SMULO};
  for (uint32_t width = 2; width <= 6; width++)
    for (size_t i = 0; i < COUNT_OF(ops); i++) {
      Bench b;
      bench_open(&b, false, "cadical", width);
      FlatNode node = {.op = ops[i], .width = ops[i] >= OP_UMULO ? 1 : width};
      Term args[3] = {scope_var(&b.scope, "x", width), scope_var(&b.scope, "y", width)};
      TermVec lemmas = {0};
      lemmas_append(b.smt, &b.arena, &lemmas, &node, args,
                    smt_make(b.smt, node.op, node.width, 0, args[0], args[1], NO_TERM));
      assert_int_not_equal(lemmas.count, 0);
      b.options.disabled = all_but(STAGE_ENUMERATE);
      VEC_EACH (lemma, &lemmas)
        if (bench_decide(&b, smt_not(b.smt, *lemma)).answer != ANSWER_UNSAT) fail_msg("%s", smt_show(b.smt, *lemma));
      arena_free(&b.arena);
    }
}

static Answer cheaply(uint32_t width, const char *formula, uint32_t disabled) {
  Bench b;
  bench_open(&b, false, NULL, width);
  b.options.disabled = disabled;
  Answer answer = decide_cheaply(decider_new(b.smt, &b.options, &b.stats), term_parse(&b.scope, formula)).answer;
  assert_int_equal(b.stats.asked[STAGE_SOLVER], 0);
  arena_free(&b.arena);
  return answer;
}

static void abstraction_decides_what_gates_cannot(void **state) {
  (void)state;
  static const char *const formulas[] = {
      "(ne (mul (add x y) z) (mul z (add (xor x y) (shl (and x y) 1))))",
      "(ne (ite p (udiv x y) (udiv x z)) (udiv x (ite p y z)))",
      "(and (ne y 0) (ule y (urem x y)))",
      "(and (slt 0 x) (slt 0 y) (slt (srem x y) 0))",
      "(and (ult (shl x y) (lshr z x)) (ult (lshr z x) (shl z y)) (ult (shl z y) (shl x y)))",
  };
  for (size_t i = 0; i < COUNT_OF(formulas); i++) {
    uint32_t others = 1u << STAGE_INTEGERS | 1u << STAGE_CASES;
    if (cheaply(32, formulas[i], others) != ANSWER_UNSAT) fail_msg("%s", formulas[i]);
    assert_int_equal(cheaply(32, formulas[i], others | 1u << STAGE_ABSTRACT), ANSWER_UNKNOWN);
  }
}

static void facts_simplify_each_other(void **state) {
  (void)state;
  assert_int_equal(cheaply(64, "(and (eq x 3) (eq y 5) (ne (mul x y) 15))", all_but(STAGE_SPLIT)), ANSWER_UNSAT);
  assert_int_equal(cheaply(64, "(and (eq x 3) (eq x 5))", all_but(STAGE_SPLIT)), ANSWER_UNSAT);
  assert_int_equal(cheaply(64, "(and (eq x 3) (eq y 5) (eq (mul x y) 15))", all_but(STAGE_SPLIT)), ANSWER_UNKNOWN);
}

/* Lanes that are wrong if x can be below z, where each but the `odd` one is assumed not to be. */
static Answer lanes(uint32_t odd, Stats *stats) {
  Bench b;
  bench_open(&b, false, NULL, 32);
  b.options.disabled = 1u << STAGE_SIMULATE | 1u << STAGE_INTEGERS;
  Term assumed = smt_bool(b.smt, true), wrong = smt_bool(b.smt, false);
  for (uint32_t i = 0; i < 16; i++) {
    const char *order =
        arena_printf(&b.arena, "(and (ule z%u y%u) (%s y%u x%u))", i, i, i == odd ? "sle" : "ule", i, i);
    assumed = smt_and(b.smt, assumed, term_parse(&b.scope, order));
    wrong = smt_or(b.smt, wrong, term_parse(&b.scope, arena_printf(&b.arena, "(ult x%u z%u)", i, i)));
  }
  Answer answer = bench_decide(&b, smt_and(b.smt, assumed, wrong)).answer;
  *stats = b.stats;
  arena_free(&b.arena);
  return answer;
}

static void equal_lanes_are_proved_once(void **state) {
  (void)state;
  Stats stats;
  assert_int_equal(lanes(16, &stats), ANSWER_UNSAT);
  assert_int_equal(stats.asked[STAGE_BITS], 1);
  assert_int_equal(lanes(9, &stats), ANSWER_SAT);
}

static void easy_goals_share_a_process(void **state) {
  (void)state;
  Bench b;
  bench_open(&b, false, "cadical", 4);
  b.options.disabled = all_but(STAGE_SOLVER) & all_but(STAGE_SPLIT);
  Term formula = term_parse(&b.scope, "(or (ult x (and x y)) (ult (or z y) z) (eq (not u) u))");
  assert_int_equal(bench_decide(&b, formula).answer, ANSWER_UNSAT);
  assert_int_equal(b.stats.asked[STAGE_SOLVER], 1);
  arena_free(&b.arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_portfolio_agrees_with_truth_tables),
      cmocka_unit_test(each_stage_agrees_with_the_plain_path),
      cmocka_unit_test(lemmas_hold_for_every_input),
      cmocka_unit_test(abstraction_decides_what_gates_cannot),
      cmocka_unit_test(facts_simplify_each_other),
      cmocka_unit_test(equal_lanes_are_proved_once),
      cmocka_unit_test(easy_goals_share_a_process),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
