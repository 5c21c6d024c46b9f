/* Which proofs are confirmed, and how confirmations and disagreements are reported. */
#include <math.h>
#include <string.h>

#include "support/util.h"
#include "tests/harness/pairs.h"
#include "validator/work/confirm.h"

/* A busy machine may miss the tenth of a second that a plain check allows. */
static Ran until_confirmed(Sandbox *box, const char *command) {
  Ran ran = SHELL(box, command);
  for (int tries = 0; tries < 50 && !strstr(ran.out, "boolector"); tries++)
    ran = SHELL(box, command);
  return ran;
}

static void test_a_plain_check_confirms(void **state) {
  Sandbox *box = *state;
  write_pair(box, "p.ll", PAIR_RIGHT, 1);
  assert_contains(until_confirmed(box, "$IRVALIDATE --db=irvalidate.db p.ll").out,
                  "; 1 of 1 proof confirmed by boolector");
  assert_query(box, "SELECT confirmed_by, confirmed FROM results JOIN runs ON id = run ORDER BY id DESC LIMIT 1",
               "boolector|1\n");
  assert_contains(until_confirmed(box, "$IRVALIDATE --json p.ll").out, "\"confirmed_by\":\"boolector\"");
  assert_contains(until_confirmed(box, "$IRVALIDATE sweep --no-db --json p.ll").out, "\"confirmed_by\":\"boolector\"");
  assert_lacks(IRVALIDATE(box, "--no-confirm", "p.ll").out, "confirmed");
  assert_contains(IRVALIDATE(box, "--no-confirm", "--json", "p.ll").out, "\"confirmed_by\":\"\"");
  assert_lacks(IRVALIDATE(box, "p.ll", "p.ll").out, "confirmed");
  assert_status(IRVALIDATE(box, "--no-confirm", "--paranoid", "p.ll"), 2);
}

static void test_a_solver_that_hangs_leaves_the_proof_standing(void **state) {
  Sandbox *box = *state;
  write_hanging_solver(box);
  write_pair(box, "p.ll", PAIR_RIGHT, 1);
  Ran ran = IRVALIDATE(box, "--solver=./boolector", "p.ll");
  assert_status(ran, 0);
  assert_contains(ran.out, "; 0 of 1 proof confirmed");
}

static void test_a_paranoid_pipeline(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "a.ll",
                "define internal i8 @f(i8 %x) {\n  %a = add i8 %x, 0\n  %r = mul i8 %a, 2\n  ret i8 %r\n}\n");
  static const char passes[] = "--passes=function(instsimplify,instcombine),globaldce";
  Ran ran = IRVALIDATE(box, "--paranoid", "--json", passes, "a.ll");
  assert_status(ran, 0);
  assert_contains(ran.out, "\"decided_by\":\"2 steps\"");
  assert_contains(ran.out, "\"confirmed_by\":\"boolector\"");
  ran = IRVALIDATE(box, "--paranoid", "--solver=cadical", passes, "a.ll");
  assert_status(ran, 3);
  assert_contains(ran.out, "not confirmed");
  assert_status(IRVALIDATE(box, "--solver=cadical", passes, "a.ll"), 0);
}

static IrHandle numbered_function(Sandbox *box, int number) {
  const char *text = arena_printf(&box->arena, "define i32 @f() {\n  ret i32 %d\n}\n", number), *error = NULL;
  IrModule *module = ir_module_parse(&box->arena, "", text, strlen(text), &error);
  assert_non_null(module);
  return *ir_module_find(module, "f");
}

static void test_the_budget_of_a_plain_check(void **state) {
  IrHandle f = numbered_function(*state, 0);
  ConfirmBudget *budget = confirm_budget_new(CONFIRM_EACH, 0);
  double first = confirm_budget_reserve(budget, f, f), total = 0;
  assert_true(fabs(first - 0.1) < 1e-9);
  confirm_budget_settle(budget, first, 0, 100);
  /* As many workers would, none of which has given anything back yet. */
  for (double reserved; (reserved = confirm_budget_reserve(budget, f, f)) > 0;) {
    assert_true(reserved <= first);
    total += reserved;
  }
  assert_true(total > 0.95 && total <= 1);
  ir_module_free(f.module);
}

/* Gives a bit for each of 64 checks that was confirmed. */
static uint64_t sample(Sandbox *box, uint64_t seed, double each_check, double *spent) {
  ConfirmBudget *budget = confirm_budget_new(CONFIRM_SAMPLE, seed);
  uint64_t chosen = 0;
  *spent = 0;
  for (int i = 0; i < 64; i++) {
    IrHandle f = numbered_function(box, i);
    double reserved = confirm_budget_reserve(budget, f, f);
    confirm_budget_settle(budget, reserved, reserved, each_check);
    chosen |= (uint64_t)(reserved > 0) << i;
    *spent += reserved;
    ir_module_free(f.module);
  }
  return chosen;
}

static void test_the_sample_of_a_sweep(void **state) {
  double spent;
  uint64_t chosen = sample(*state, 1, 10, &spent);
  assert_in_range(__builtin_popcountll(chosen), 4, 32);
  assert_true(sample(*state, 1, 10, &spent) == chosen);
  assert_true(sample(*state, 2, 10, &spent) != chosen);
  sample(*state, 1, 0.1, &spent);
  assert_true(spent > 0.1 && spent <= 0.05 * 64 * 0.1 + 0.05);
}

/* No solver can be made to refute a right proof, so the disagreement is written into a shard. */
static void test_a_disagreement_is_the_first_news(void **state) {
  Sandbox *box = *state;
  write_pair(box, "c/p.ll", PAIR_RIGHT, 1);
  assert_status(IRVALIDATE(box, "sweep", "--shard=0/1", "--db=0.db", "c"), 0);
  query(box, "0.db", "UPDATE result SET verdict = 'unknown', reason = 'refuted', confirmed_by = '', disagreement = 1");
  static const char *const flags[] = {"--fail-on=any", "--fail-on=new", "--fail-on=regression"};
  for (size_t i = 0; i < COUNT_OF(flags); i++) {
    Ran ran = IRVALIDATE(box, "merge", flags[i], "--junit=results.xml", "0.db");
    assert_status(ran, 1);
    assert_contains(ran.out,
                    "BUG in irvalidate: c/p.ll: @src: unknown: refuted\nBUG in irvalidate: 1 disagreement with");
  }
  Ran ran = IRVALIDATE(box, "merge", "--json", "0.db");
  assert_contains(ran.out, "\"disagreement\":true");
  assert_contains(ran.err, "BUG in irvalidate");
  assert_contains(sandbox_read(box, "results.xml"), "<error message=\"refuted\"");
  assert_query(box, "SELECT file, reason FROM disagreements; SELECT disagreements FROM runs", "c/p.ll|refuted\n1\n");
  const char *page = IRVALIDATE(box, "report").out;
  assert_contains(page, "<title>irvalidate: BUG");
  assert_ptr_equal(strstr(page, "<section"), strstr(page, "<section id=disagreements"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOX_TEST(test_a_plain_check_confirms), SANDBOX_TEST(test_a_solver_that_hangs_leaves_the_proof_standing),
      SANDBOX_TEST(test_a_paranoid_pipeline),    SANDBOX_TEST(test_the_budget_of_a_plain_check),
      SANDBOX_TEST(test_the_sample_of_a_sweep),  SANDBOX_TEST(test_a_disagreement_is_the_first_news),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
