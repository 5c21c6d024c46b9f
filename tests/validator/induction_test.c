/* The checker of proofs by induction, on proofs that were right until the test changed them. */
#include <string.h>

#include "ir/llvm/module.h"
#include "smt/solver/solvers.h"
#include "support/clock.h"
#include "tests/harness/program.h"
#include "validator/induction/invariant.h"
#include "validator/invariants/search.h"

/* Only the target must make progress, so the proof needs a ranking function too. */
static const char *const PAIR = "define i8 @src(i8 noundef %n) {\n"
                                "entry:\n  br label %loop\n"
                                "loop:\n  %i = phi i8 [ 0, %entry ], [ %next, %loop ]\n"
                                "  %v = call noundef i8 @get()\n  %next = add i8 %i, 1\n"
                                "  %more = icmp ult i8 %next, %n\n  %seen = icmp eq i8 %v, 0\n"
                                "  br i1 %more, label %loop, label %exit\n"
                                "exit:\n  ret i8 %i\n}\n"
                                "define i8 @tgt(i8 noundef %n) mustprogress {\n"
                                "entry:\n  br label %loop\n"
                                "loop:\n  %i = phi i8 [ 0, %entry ], [ %next, %loop ]\n"
                                "  %v = call noundef i8 @get()\n  %next = add i8 %i, 1\n"
                                "  %more = icmp ugt i8 %n, %next\n  br i1 %more, label %loop, label %exit\n"
                                "exit:\n  ret i8 %i\n}\n"
                                "declare i8 @get()\n";

typedef struct {
  Arena arena;
  IrModule *module;
  CheckOptions options;
  Stats stats;
  Check check;
  Induction *proof;
  ProductCut *cut;
  Term counter; /* the target's */
} FoundProof;

static int find_proof(void **state) {
  FoundProof *f = *state = test_calloc(1, sizeof *f);
  const char *error;
  f->options = (CheckOptions){.timeout = 100, .decide.solvers = solvers_new(&f->arena, NULL, &error)};
  f->module = ir_module_parse(&f->arena, "pair", PAIR, strlen(PAIR), &error);
  const Pair *pair = ir_import_pair(&f->arena, *ir_module_find(f->module, "src"), *ir_module_find(f->module, "tgt"),
                                    (ImportOptions){.vscale = 1}, &(Unsupported){0});
  double deadline = clock_now() + f->options.timeout;
  f->check =
      check_new(&f->arena, &f->options, pair, check_world_options(&f->options, INLINE_NONE), &f->stats, deadline);
  InductionGoal goal = induction_goal(&f->check, NULL, smt_bool(f->check.smt, true), deadline);
  f->proof = loop_prover_search(loop_prover_new(&f->check), &goal);
  if (!f->proof || !induction_check(f->proof)) return -1;
  f->cut = f->proof->product->joined.items[0];
  f->counter = f->cut->carried.items[0].bits.now;
  return 0;
}

static int release(void **state) {
  FoundProof *f = *state;
  ir_module_free(f->module);
  arena_free(&f->arena);
  test_free(f);
  return 0;
}

static bool passes_with(FoundProof *f, Term holds) {
  VEC_PUSH(&f->arena, &f->cut->invariants, invariant_fact(f->proof->product, f->cut, holds));
  return induction_check(f->proof);
}

static void a_further_true_invariant_passes(void **state) {
  FoundProof *f = *state;
  assert_true(passes_with(f, smt_ne(f->check.smt, f->counter, smt_const(f->check.smt, 8, 255))));
}

static void an_invariant_must_hold_on_arrival(void **state) {
  FoundProof *f = *state;
  Smt *s = f->check.smt;
  Term is_inside = smt_and(s, smt_is_nonzero(s, f->counter), smt_ne(s, f->counter, smt_const(s, 8, 255)));
  assert_false(passes_with(f, is_inside));
}

static void an_invariant_must_survive_an_iteration(void **state) {
  FoundProof *f = *state;
  assert_false(passes_with(f, smt_ult(f->check.smt, f->counter, smt_const(f->check.smt, 8, 100))));
}

/* This one is true, so only its form is at fault. */
static void an_invariant_cannot_speak_of_what_an_iteration_is_given(void **state) {
  FoundProof *f = *state;
  Smt *s = f->check.smt;
  Term given = VEC_LAST(&f->cut->comparisons).a;
  assert_false(passes_with(f, smt_or(s, smt_is_zero(s, given), smt_ne(s, f->counter, smt_const(s, 8, 255)))));
}

static void the_invariants_must_rule_out_every_violation(void **state) {
  FoundProof *f = *state;
  Term at_seven = smt_eq(f->check.smt, f->counter, smt_const(f->check.smt, 8, 7));
  VEC_PUSH(&f->arena, &f->proof->violations, (LoopViolation){.when = at_seven, .why = "the counter is 7"});
  assert_false(induction_check(f->proof));
}

static void a_loop_that_must_end_needs_its_ranking(void **state) {
  FoundProof *f = *state;
  f->cut->ranking.grows = !f->cut->ranking.grows;
  assert_false(induction_check(f->proof));
  f->cut->ranking = (LoopRanking){0};
  assert_false(induction_check(f->proof));
}

#define PROOF_TEST(name) cmocka_unit_test_setup_teardown(name, find_proof, release)

int main(void) {
  const struct CMUnitTest tests[] = {PROOF_TEST(a_further_true_invariant_passes),
                                     PROOF_TEST(an_invariant_must_hold_on_arrival),
                                     PROOF_TEST(an_invariant_must_survive_an_iteration),
                                     PROOF_TEST(an_invariant_cannot_speak_of_what_an_iteration_is_given),
                                     PROOF_TEST(the_invariants_must_rule_out_every_violation),
                                     PROOF_TEST(a_loop_that_must_end_needs_its_ranking)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
