/* Confirmation: right proofs pass, wrong ones never do, and a faulty solver confirms nothing. */
#include <string.h>
#include <sys/stat.h>

#include "smt/confirm/gates.h"
#include "smt/confirm/log.h"
#include "smt/float/build.h"
#include "smt/rewrite/known_bits.h"
#include "smt/solver/solvers.h"
#include "smt/tactics/memo.h"
#include "support/clock.h"
#include "tests/smt/planted.h"
#include "tests/smt/truth.h"

enum { AMPLE_SECONDS = 60 };

static ProofLog *open_logged(Bench *b, bool rewrite, const char *solvers, uint32_t width) {
  bench_open(b, rewrite, solvers, width);
  ProofLog *log = proof_log_new(&b->arena);
  proof_log_attach(log, b->smt);
  return log;
}

static Confirmation confirm_amply(Bench *b, ProofLog *log) {
  return confirm(log, &b->options, clock_now() + AMPLE_SECONDS, 1);
}

static void assert_refuted(Bench *b, const char *formula) {
  assert_int_equal(bench_decide(b, term_parse(&b->scope, formula)).answer, ANSWER_UNSAT);
}

/* Proves the formula unsatisfiable, and confirms that. The texts live in the sandbox. */
static Confirmation prove(Sandbox *box, const char *solvers, bool paranoid, uint32_t width, const char *formula) {
  Bench b;
  ProofLog *log = open_logged(&b, true, solvers, width);
  b.options.paranoid = paranoid;
  assert_refuted(&b, formula);
  Confirmation result = confirm_amply(&b, log);
  result.solver = arena_strdup(&box->arena, result.solver ? result.solver : "");
  result.why = arena_strdup(&box->arena, result.why ? result.why : "");
  arena_free(&b.arena);
  return result;
}

static const char *script(Sandbox *box, const char *name, const char *text) {
  sandbox_write(box, name, arena_printf(&box->arena, "#!/bin/bash\n%s\n", text));
  chmod(sandbox_path(box, name), 0755);
  return sandbox_path(box, name);
}

/* Boolector, which also appends each query to the file "asked". */
static const char *recorder(Sandbox *box) {
  sandbox_write(box, "asked", "");
  return script(box, "boolector-recorded",
                arena_printf(&box->arena, "tee -a '%s' | boolector \"$@\"", sandbox_path(box, "asked")));
}

static const char cancelling[] = "(ne (sub (add x y) y) x)";

static void a_rewrite_reaches_the_solver(void **state) {
  Sandbox *box = *state;
  for (uint32_t width = 8; width <= 64; width *= 8) {
    assert_string_equal(prove(box, recorder(box), false, width, cancelling).solver, "boolector");
    assert_contains(sandbox_read(box, "asked"), "bvadd");
    assert_contains(sandbox_read(box, "asked"), "bvsub");
  }
}

static void a_proof_by_folding_asks_the_solver_too(void **state) {
  Sandbox *box = *state;
  assert_int_equal(prove(box, recorder(box), false, 8, "(ne (add 1 2) 3)").status, CONFIRMED);
  assert_contains(sandbox_read(box, "asked"), "check-sat");
}

static void each_kind_of_proof_is_confirmed(void **state) {
  static const char *const formulas[] = {
      "(ne (add (add x y) z) (add x (add z y)))",
      "(ne (add (mul x 5) (mul x -7)) (neg (shl x 1)))",
      "(ne (add (add x 8) 4) (add x 12))",
      "(eq (add x 1) (add x 5))",
      "(and (ule x (add x y)) (ult z y) (ult (add x y) (add x z)))",
      "(and (slt x y) (slt (ite (slt y z) z y) x))",
      "(and (eq x y) (ne (f (udiv x z)) (f (udiv y z))))",
      "(and (eq x y) (ne (mul x z) (mul z y)))",
      "(and (ult x 9) (or (ult 9 x) (eq x 12) (and (eq (f x) 1) (eq (f x) 2))))",
  };
  for (size_t i = 0; i < COUNT_OF(formulas); i++)
    assert_string_equal(prove(*state, "boolector", false, 64, formulas[i]).solver, "boolector");
}

static void float_rewrites_are_confirmed_on_circuits(void **state) {
  (void)state;
  Bench b;
  FloatFormat format = {3, 4};
  ProofLog *log = open_logged(&b, true, "boolector", format_width(format));
  Term x = term_parse(&b.scope, "x");
  Term twice = float_binary(b.smt, FLOAT_MUL, format, x, float_power_of_two(b.smt, format, 1));
  assert_true(proof_log_rewrites_floats(log));
  assert_int_equal(confirm_amply(&b, log).status, CONFIRMED);

  log_rewrite(b.smt, OP_FLOAT, float_aux((FloatOp){.kind = FLOAT_MUL, .format = format}), x, x, NO_TERM, twice);
  assert_int_equal(confirm_amply(&b, log).status, DISAGREEMENT);
  arena_free(&b.arena);
}

static void a_claim_is_asked_once_in_a_process(void **state) {
  Sandbox *box = *state;
  const char *error = NULL;
  Solvers *solvers = solvers_new(&box->arena, recorder(box), &error);
  const char *const formulas[] = {"(ne (add (add x 8) 4) (add x 12))", "(ne (add (add y 100) 3) (add y 103))"};
  size_t asked[2];
  for (size_t i = 0; i < 2; i++) {
    Bench b;
    ProofLog *log = open_logged(&b, true, NULL, 64);
    b.options.solvers = solvers;
    assert_refuted(&b, formulas[i]);
    assert_string_equal(confirm_amply(&b, log).solver, "boolector");
    asked[i] = strlen(sandbox_read(box, "asked"));
    arena_free(&b.arena);
  }
  assert_int_not_equal(asked[0], 0);
  assert_int_equal(asked[1], asked[0]);
}

static void a_claim_with_another_constant_is_asked_again(void **state) {
  (void)state;
  Bench b;
  ProofLog *log = open_logged(&b, false, "boolector", 8);
  log_query(b.smt, term_parse(&b.scope, "(eq (and x 3) 4)"), smt_bool(b.smt, true));
  assert_int_equal(confirm_amply(&b, log).status, CONFIRMED);
  log_query(b.smt, term_parse(&b.scope, "(eq (and x 3) 2)"), smt_bool(b.smt, true));
  assert_int_equal(confirm_amply(&b, log).status, DISAGREEMENT);
  arena_free(&b.arena);
}

/* ---- Our own faults ---- */

/* Makes the rewriter believe that t is below 16. */
static void spoil_range(Bench *b, Term t) {
  KnownBits facts = known_bits_unknown(width_of(b->smt, t));
  facts.umax = 15;
  known_bits_tighten(&facts, width_of(b->smt, t));
  b->smt->nodes.items[t].facts = arena_copy(&b->arena, &facts, sizeof facts);
}

static void a_wrong_rewrite_is_a_disagreement(void **state) {
  (void)state;
  Bench b;
  ProofLog *log = open_logged(&b, true, "boolector", 32);
  spoil_range(&b, term_parse(&b.scope, "(xor x y)"));
  assert_refuted(&b, "(ult 20 (xor x y))");
  Confirmation result = confirm_amply(&b, log);
  assert_int_equal(result.status, DISAGREEMENT);
  assert_contains(result.why, "boolector");
  arena_free(&b.arena);
}

static void a_wrong_bound_or_offset_is_a_disagreement(void **state) {
  (void)state;
  for (int fault = 0; fault < 2; fault++) {
    Bench b;
    ProofLog *log = open_logged(&b, true, "boolector", 32);
    uint64_t low, high;
    smt_bounds(b.smt, term_parse(&b.scope, "(add (zext w z:4) 3)"), &low, &high);
    Term sum = term_parse(&b.scope, "(add (add x 7) y)"), rest = smt_split_constant(b.smt, sum, &low);
    assert_int_equal(confirm_amply(&b, log).status, CONFIRMED);
    if (fault) {
      log_offset(b.smt, sum, rest, low + 1);
    } else {
      spoil_range(&b, sum);
      smt_bounds(b.smt, sum, &low, &high);
    }
    assert_int_equal(confirm_amply(&b, log).status, DISAGREEMENT);
    arena_free(&b.arena);
  }
}

/* The stage `split` is told that it has refuted this goal before. */
static Answer decide_with_spoiled_stage(Bench *b) {
  Term formula = term_parse(&b->scope, "(ult (f x) (add x y))");
  b->options.disabled = 1u << STAGE_SIMULATE;
  Decider *d = decider_new(b->smt, &b->options, &b->stats);
  memo_add(d, shape_of(&(Problem){.smt = b->smt, .arena = &b->arena}, &formula, 1));
  return decide(d, formula, clock_now() + AMPLE_SECONDS).answer;
}

static void a_wrong_stage_is_a_disagreement(void **state) {
  (void)state;
  Bench b;
  ProofLog *log = open_logged(&b, true, "boolector", 32);
  assert_int_equal(decide_with_spoiled_stage(&b), ANSWER_UNSAT);
  assert_int_equal(confirm_amply(&b, log).status, DISAGREEMENT);
  proof_log_drop_queries(b.smt, 0, proof_log_position(b.smt));
  assert_int_equal(confirm_amply(&b, log).status, CONFIRMED);
  arena_free(&b.arena);
}

/* Such a formula may have a single model, which only the reductions' own soundness keeps. */
static void a_formula_with_a_model_is_never_confirmed(void **state) {
  (void)state;
  enum { SEEDS = 120 };
  uint32_t disagreements = 0;
  for (uint64_t seed = 0; seed < SEEDS; seed++) {
    Bench b;
    ProofLog *log = open_logged(&b, false, "boolector", 8);
    Planted planted = planted_new(b.smt, seed, 3);
    TermVec facts = planted_facts(&planted);
    Term formula = smt_bool(b.smt, true);
    VEC_EACH (fact, &facts)
      formula = smt_and(b.smt, formula, *fact);
    log_query(b.smt, formula, smt_bool(b.smt, true));
    ConfirmStatus status = confirm(log, &b.options, clock_now() + 0.05, 1).status;
    if (status == CONFIRMED) fail_msg("seed %d", (int)seed);
    disagreements += status == DISAGREEMENT;
    arena_free(&b.arena);
  }
  assert_int_not_equal(disagreements, 0);
}

static void near_misses_are_disagreements(void **state) {
  (void)state;
  static const char *const formulas[] = {
      "(ne (add (add x 8) 4) (add x 13))",
      "(and (ult z y) (ult (add x y) (add x z)))",
      "(and (slt x y) (ult y x) (eq (sub y x) 2))",
      "(eq (add (mul x -3) y) (sub y 0x123456789abcdef))",
      "(eq (add x (ite (sign y) 1 0)) (sub (ashr y 1) z))",
      "(and (ne (add x y) (xor x y)) (eq (shl (and x y) 2) 0))",
      "(and (ule x y) (or (ult y x) (ne (f x) (f y))) (ne z 3))",
      "(and (ne (udiv x y) (udiv y x)) (ult y 2))",
  };
  for (size_t i = 0; i < COUNT_OF(formulas); i++) {
    Bench b;
    ProofLog *log = open_logged(&b, false, "boolector", i + 1 < COUNT_OF(formulas) ? 64 : 8);
    log_query(b.smt, term_parse(&b.scope, formulas[i]), smt_bool(b.smt, true));
    if (confirm_amply(&b, log).status != DISAGREEMENT) fail_msg("%s", formulas[i]);
    arena_free(&b.arena);
  }
}

static void random_rewrites_are_confirmed(void **state) {
  (void)state;
  for (uint64_t seed = 0; seed < 40; seed++) {
    Bench b;
    ProofLog *log = open_logged(&b, true, "boolector", 5);
    term_parse(&b.scope, "(add x y)");
    term_random(&b.scope, &(Random){seed}, 5, 4);
    if (confirm_amply(&b, log).status != CONFIRMED) fail_msg("seed %d", (int)seed);
    arena_free(&b.arena);
  }
}

static Term *bits_of(Bench *b, Map *bits, Term root) {
  TermVec terms = smt_subterms(b->smt, &b->arena, &root, 1, 0);
  VEC_EACH (t, &terms) {
    Term *operands[3];
    for (uint32_t i = 0; i < 3; i++)
      operands[i] = map_get_pointer(bits, smt_arg(b->smt, *t, i));
    map_put_pointer(&b->arena, bits, *t, gates_of(b->smt, &b->arena, *t, operands));
  }
  return map_get_pointer(bits, root);
}

static void ripple_circuits_agree_with_folding(void **state) {
  (void)state;
  static const char *const terms[] = {
      "(add x y)",  "(sub x y)",  "(ult x y)",   "(slt x y)",       "(eq x y)",    "(ite p x y)",
      "(and x y)",  "(or x y)",   "(xor x y)",   "(not x)",         "(shl x 3)",   "(lshr x 3)",
      "(ashr x 3)", "(mul x 11)", "(mul x -41)", "(extract 2 5 x)", "(sext 2w x)", "(concat x y)",
  };
  for (size_t i = 0; i < COUNT_OF(terms); i++) {
    Bench b;
    bench_open(&b, false, NULL, 19);
    Term t = term_parse(&b.scope, terms[i]);
    const Term *bits = bits_of(&b, &(Map){0}, gates_expand_products(b.smt, &b.arena, t));
    for (uint64_t seed = 1; seed <= 100; seed++) {
      Model *model = model_seeded(b.smt, seed);
      for (uint32_t k = 0; k < smt_width(b.smt, t); k++)
        if (model_eval(model, bits[k]) != smt_bit(b.smt, model_eval(model, t), k)) fail_msg("%s", terms[i]);
    }
    arena_free(&b.arena);
  }
}

/* ---- The solver's faults ---- */

static void expect_unconfirmed(Sandbox *box, const char *solvers, const char *why) {
  Confirmation result = prove(box, solvers, false, 8, cancelling);
  assert_int_equal(result.status, UNCONFIRMED);
  assert_contains(result.why, why);
}

static void a_faulty_solver_confirms_nothing(void **state) {
  Sandbox *box = *state;
  expect_unconfirmed(box, script(box, "boolector-a", "echo sat; exit 10"), "boolector gave a false model");
  expect_unconfirmed(box, script(box, "boolector-b", "kill -SEGV $$"), "boolector crashed");
  expect_unconfirmed(box, script(box, "boolector-c", "echo unsat"), "its exit status contradicts");
  expect_unconfirmed(box, script(box, "boolector-d", "echo unknown"), "boolector gave up");
  expect_unconfirmed(box, sandbox_path(box, "boolector-absent"), "is not installed");
  expect_unconfirmed(box, "cadical", "no external solver");
}

static void a_hanging_solver_is_stopped(void **state) {
  Bench b;
  ProofLog *log = open_logged(&b, true, script(*state, "boolector", "sleep 1000"), 8);
  assert_refuted(&b, cancelling);
  assert_string_equal(confirm(log, &b.options, clock_now() + 0.05, 1).why, "timeout");
  arena_free(&b.arena);
}

static void later_solvers_help_only_when_paranoid(void **state) {
  Sandbox *box = *state;
  const char *solvers = arena_printf(&box->arena, "%s,cadical,z3", script(box, "boolector", "echo unknown"));
  assert_int_equal(prove(box, solvers, false, 8, cancelling).status, UNCONFIRMED);
  assert_string_equal(prove(box, solvers, true, 8, cancelling).solver, "z3");
}

static void boolector_need_not_have_lingeling(void **state) {
  Sandbox *box = *state;
  const char *other = script(box, "boolector-other", "case $* in *-l,*) exit 1;; *) exec boolector \"$@\";; esac");
  assert_int_equal(prove(box, other, false, 8, cancelling).status, CONFIRMED);
}

static void the_solvers_own_proof_is_not_asked_again(void **state) {
  Sandbox *box = *state;
  Bench b;
  ProofLog *log = open_logged(&b, false, recorder(box), 8);
  b.options.disabled = all_but(STAGE_SOLVER);
  assert_refuted(&b, cancelling);
  const char *asked = sandbox_read(box, "asked");
  assert_string_equal(confirm_amply(&b, log).solver, "boolector");
  assert_string_equal(sandbox_read(box, "asked"), asked);
  arena_free(&b.arena);
}

static void a_log_changes_no_term(void **state) {
  (void)state;
  uint32_t counts[2];
  for (int logged = 0; logged < 2; logged++) {
    Bench b;
    bench_open(&b, true, "boolector", 32);
    ProofLog *log = logged ? proof_log_new(&b.arena) : NULL;
    proof_log_attach(log, b.smt);
    assert_refuted(&b, "(and (ule x (add x y)) (ult (sub (add z x) x) y) (ult (add x y) (add x z)))");
    if (log) assert_int_equal(confirm_amply(&b, log).status, CONFIRMED);
    counts[logged] = smt_term_count(b.smt);
    arena_free(&b.arena);
  }
  assert_int_equal(counts[0], counts[1]);
}

static void a_store_that_dies_early_is_not_read(void **state) {
  Sandbox *box = *state;
  ProofLog *log = proof_log_new(&box->arena);
  Bench b;
  bench_open(&b, true, "boolector", 8);
  proof_log_attach(log, b.smt);
  assert_refuted(&b, cancelling);
  arena_free(&b.arena);

  const char *error = NULL;
  DecideOptions options = {.solvers = solvers_new(&box->arena, "boolector", &error)};
  assert_int_equal(confirm(log, &options, clock_now() + AMPLE_SECONDS, 1).status, UNCONFIRMED);
  proof_log_restart(log);
  assert_int_equal(confirm(log, &options, clock_now() + AMPLE_SECONDS, 1).status, CONFIRMED);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOX_TEST(a_rewrite_reaches_the_solver),
      SANDBOX_TEST(a_proof_by_folding_asks_the_solver_too),
      SANDBOX_TEST(each_kind_of_proof_is_confirmed),
      cmocka_unit_test(float_rewrites_are_confirmed_on_circuits),
      SANDBOX_TEST(a_claim_is_asked_once_in_a_process),
      cmocka_unit_test(a_claim_with_another_constant_is_asked_again),
      cmocka_unit_test(a_wrong_rewrite_is_a_disagreement),
      cmocka_unit_test(a_wrong_bound_or_offset_is_a_disagreement),
      cmocka_unit_test(a_wrong_stage_is_a_disagreement),
      cmocka_unit_test(a_formula_with_a_model_is_never_confirmed),
      cmocka_unit_test(near_misses_are_disagreements),
      cmocka_unit_test(random_rewrites_are_confirmed),
      cmocka_unit_test(ripple_circuits_agree_with_folding),
      SANDBOX_TEST(a_faulty_solver_confirms_nothing),
      SANDBOX_TEST(a_hanging_solver_is_stopped),
      SANDBOX_TEST(later_solvers_help_only_when_paranoid),
      SANDBOX_TEST(boolector_need_not_have_lingeling),
      SANDBOX_TEST(the_solvers_own_proof_is_not_asked_again),
      cmocka_unit_test(a_log_changes_no_term),
      SANDBOX_TEST(a_store_that_dies_early_is_not_read),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
