/* Each rule fires on its example and not on its near miss, and the solver, with rewriting off, finds the result equal.
 */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "smt/flat.h"
#include "smt/rewrite/rules.h"
#include "smt/solver/solvers.h"
#include "support/clock.h"
#include "tests/smt/twins.h"

static uint32_t times_fired(const Twins *twins, Rule rule) { return twins->rewritten.smt->rewriter->fired[rule]; }

/* The rewritten term, node for node, in the context without rewriting. */
static Term carried_over(Twins *twins, Term t) {
  Smt *from = twins->rewritten.smt, *to = twins->plain.smt;
  Flat flat = {.smt = from, .arena = &twins->arena};
  uint32_t root = flat_add(&flat, t);
  Term *copies = ARENA_ARRAY(&twins->arena, Term, flat.nodes.count);
  for (uint32_t i = 1; i < flat.nodes.count; i++) {
    const FlatNode *node = &flat.nodes.items[i];
    const uint32_t *args = node->args;
    if (node->op == OP_CONST)
      copies[i] = smt_const_from_words(to, node->width, smt_const_words(from, node->term));
    else if (node->op == OP_VAR)
      copies[i] = scope_var(&twins->plain, smt_var_info(from, node->term)->name, node->width);
    else
      copies[i] = smt_make(to, node->op, node->width, node->aux, copies[args[0]], copies[args[1]], copies[args[2]]);
  }
  return copies[root];
}

static void check_with_solver(const char *text) {
  Twins twins;
  twins_init(&twins, 6);
  Term after = carried_over(&twins, twins_parse(&twins, text));
  Smt *s = twins.plain.smt;
  DecideOptions options = {.solvers = solvers_new(&twins.arena, "boolector", &(const char *){NULL}),
                           .disabled = ~(1u << STAGE_SOLVER)};
  Decider *decider = decider_new(s, &options, &(Stats){0});
  Term differ = smt_ne(s, VEC_LAST(&twins.plain_terms), after);
  assert_int_equal(decide(decider, differ, clock_now() + 120).answer, ANSWER_UNSAT);
  arena_free(&twins.arena);
}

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
  check_with_solver(fires);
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
