#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "smt/forall.h"
#include "smt/solver/solvers.h"
#include "support/clock.h"
#include "support/util.h"
#include "tests/smt/terms.h"

typedef struct {
  Arena arena;
  TermScope scope;
  DecideOptions options;
  Stats stats;
} Fixture;

static Smt *open_fixture(Fixture *f, uint32_t width) {
  const char *error = NULL;
  *f = (Fixture){0};
  f->scope = (TermScope){.smt = smt_new(&f->arena, true), .width = width};
  f->options.solvers = solvers_new(&f->arena, NULL, &error);
  return f->scope.smt;
}

static Decision solve(Fixture *f, const ForallProblem *problem) {
  return forall_solve(decider_new(f->scope.smt, &f->options, &f->stats), problem, clock_now() + 120);
}

static void expect(Answer answer, const char *legal, const char *bad) {
  Fixture f;
  Smt *s = open_fixture(&f, 32);
  ForallProblem problem = {
      .assumed = smt_bool(s, true), .legal = term_parse(&f.scope, legal), .bad = term_parse(&f.scope, bad)};
  Decision decision = solve(&f, &problem);
  if (decision.answer != answer) fail_msg("%s: answer %d", bad, decision.answer);
  if (answer == ANSWER_SAT) assert_true(model_holds(decision.model, smt_and(s, problem.legal, problem.bad)));
  arena_free(&f.arena);
}

static void proved(const char *bad) { expect(ANSWER_UNSAT, "true", bad); }
static void refuted(const char *bad) { expect(ANSWER_SAT, "true", bad); }

static void a_frozen_value_is_not_undef(void **state) {
  (void)state;
  refuted("(ne sc_a tu_a)");
  proved("(ne su_a tc_a)");
  proved("(ne sc_a tc_a)");
  proved("(ne su_a tu_a)");
}

static void one_choice_explains_all_that_is_seen(void **state) {
  (void)state;
  refuted("(or (ne sc_a tc_a) (ne sc_a tc_b))");
  proved("(or (ne sc_a tc_b) (ne sc_b tc_a))");
  refuted("(ne sc_a (f probe_a))");
  proved("(ne (add sc_a (f probe_a)) (add x (f probe_a)))");
  /* Both conjuncts speak of one observer, who picks another value for each choice. */
  refuted("(and (or (eq tu_a:2 1:2) (ne sc_a:2 1:2)) (eq tu_a:2 sc_a:2))");
}

static void variables_are_solved_for_at_full_width(void **state) {
  (void)state;
  proved("(ne (add su_a x) y)");
  proved("(ne (xor (mul su_a 12345) x) tu_a)");
  proved("(ne (shl su_a 3) (mul x 24))");
  proved("(ne (concat (trunc 8 su_a) (not (trunc 24 su_b))) x)");
  proved("(ne (add su_a su_b) (mul tu_a 2))");
  proved("(ne (ite (ult su_a 77) x y) (ite p y x))");
  refuted("(ne (mul su_a 2) (add tu_a tu_b))");
}

static void a_source_that_can_be_undefined_matches_anything(void **state) {
  (void)state;
  proved("(and (eq (ult sc_a x) (ult sc_b x)) (ne (ult su_a x) (ult tu_a x)))");
  proved("(and (eq (udiv sc_a x) (udiv sc_b x)) (ne (udiv sc_a x) (udiv tu_a x)))");
}

static void only_legal_choices_count(void **state) {
  (void)state;
  expect(ANSWER_UNSAT, "(ne sc_a x)", "(eq sc_a y)");
  expect(ANSWER_SAT, "(ne sc_a x)", "(ne sc_a y)");
  expect(ANSWER_UNKNOWN, "(ult sc_a x)", "(and (eq x 0) (ne sc_a 0))");
}

static void lanes_draw_on_instances_separately(void **state) {
  (void)state;
  Fixture f;
  Smt *s = open_fixture(&f, 32);
  ForallProblem problem = {.assumed = smt_bool(s, true), .legal = smt_bool(s, true), .bad = smt_bool(s, false)};
  for (int i = 0; i < 12; i++) {
    const char *lane = arena_printf(&f.arena, "(ne (ite (ult su_%d 9) x%d y%d) (ite c%d:1 y%d x%d))", i, i, i, i, i, i);
    problem.bad = smt_or(s, problem.bad, term_parse(&f.scope, lane));
  }
  assert_int_equal(solve(&f, &problem).answer, ANSWER_UNSAT);
  arena_free(&f.arena);
}

/* ---- Against brute force ---- */

static const char *const names[] = {"x", "tc_a", "sc_a", "sc_b", "tu_a", "su_a", "su_b"}; /* outermost first */
enum { FIRST_SOURCE = 2 };

static bool truth(Fixture *f, Model *model, Term matrix, uint32_t level) {
  Smt *s = f->scope.smt;
  if (level == COUNT_OF(names)) return model_holds(model, matrix);
  Term var = scope_var(&f->scope, names[level], f->scope.width);
  bool every = smt_kinds(s, var) & VAR_ANY_SOURCE;
  for (uint64_t value = 0; value < (smt_kinds(s, matrix) & smt_kinds(s, var) ? 1u << f->scope.width : 1); value++) {
    model_set(model, var, smt_const(s, f->scope.width, value));
    if (truth(f, model, matrix, level + 1) != every) return !every;
  }
  return every;
}

static Term random_over(Fixture *f, Random *random, uint32_t kinds, uint32_t width) {
  TermScope part = {.smt = f->scope.smt, .width = f->scope.width};
  while (!part.vars.count)
    for (size_t i = 0; i < COUNT_OF(names); i++) {
      Term var = scope_var(&f->scope, names[i], f->scope.width);
      if (smt_kinds(part.smt, var) & kinds && random_below(random, 2)) VEC_PUSH(&f->arena, &part.vars, var);
    }
  return term_random(&part, random, width, random_below(random, 3));
}

static Term random_condition(Fixture *f, Random *random, uint32_t depth) {
  Smt *s = f->scope.smt;
  if (depth == 0 || random_below(random, 4) == 0) {
    uint32_t width = 1 + random_below(random, f->scope.width);
    Term source = random_over(f, random, VAR_ANY_SOURCE | (random_below(random, 2) ? VAR_INPUT : 0), width);
    return smt_ne(s, source, random_over(f, random, VAR_ANY_TARGET | VAR_INPUT, width));
  }
  Term a = random_condition(f, random, depth - 1), b = random_condition(f, random, depth - 1);
  if (random_below(random, 5) == 0) return smt_ite(s, random_over(f, random, VAR_ALL, 1), a, b);
  return random_below(random, 2) ? smt_and(s, a, b) : smt_or(s, a, b);
}

static void agrees_with_brute_force(void **state) {
  (void)state;
  enum { SEEDS = 1500 };
  uint32_t refutations = 0;
  for (uint32_t seed = 0; seed < SEEDS; seed++) {
    Fixture f;
    Smt *s = open_fixture(&f, 2);
    ForallProblem problem = {.assumed = smt_bool(s, true), .legal = smt_bool(s, true)};
    problem.bad = random_condition(&f, &(Random){seed}, 2);
    Decision decision = solve(&f, &problem);
    bool refutable = truth(&f, model_new(s), problem.bad, 0);
    if (decision.answer != (refutable ? ANSWER_SAT : ANSWER_UNSAT))
      fail_msg("seed %u: answer %d for %s", seed, decision.answer, smt_show(s, problem.bad));
    if (refutable) assert_true(truth(&f, decision.model, problem.bad, FIRST_SOURCE));
    refutations += refutable;
    arena_free(&f.arena);
  }
  assert_in_range(refutations, SEEDS / 5, SEEDS * 4 / 5);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_frozen_value_is_not_undef),
      cmocka_unit_test(one_choice_explains_all_that_is_seen),
      cmocka_unit_test(variables_are_solved_for_at_full_width),
      cmocka_unit_test(a_source_that_can_be_undefined_matches_anything),
      cmocka_unit_test(only_legal_choices_count),
      cmocka_unit_test(lanes_draw_on_instances_separately),
      cmocka_unit_test(agrees_with_brute_force),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
