/* What confirmation does to a verdict. */
#include "validator/confirmation.h"

#include "smt/confirm/log.h"
#include "smt/solver/solvers.h"
#include "support/clock.h"
#include "support/util.h"
#include "tests/harness/modules.h"
#include "validator/whole/whole.h"

enum { AMPLE_SECONDS = 60 };

static const char cancelling[] = "define i32 @src(i32 %x, i32 %y) {\n %s = add i32 %x, %y\n %d = sub i32 %s, %y\n"
                                 " ret i32 %d\n}\n"
                                 "define i32 @tgt(i32 %x, i32 %y) {\n ret i32 %x\n}\n";

static const char wrong[] = "define i32 @src(i32 %x) {\n ret i32 %x\n}\n"
                            "define i32 @tgt(i32 %x) {\n ret i32 0\n}\n";

/* No SAT solver can do this at 64 bits. */
static const char distributing[] = "define i64 @src(i64 %x, i64 %y, i64 %z) {\n %s = add i64 %y, %z\n"
                                   " %p = mul i64 %x, %s\n ret i64 %p\n}\n"
                                   "define i64 @tgt(i64 %x, i64 %y, i64 %z) {\n %a = mul i64 %x, %y\n"
                                   " %b = mul i64 %x, %z\n %s = add i64 %a, %b\n ret i64 %s\n}\n";

static CheckOptions options_for(Sandbox *box, double confirm_seconds) {
  const char *error = NULL;
  return (CheckOptions){.timeout = AMPLE_SECONDS,
                        .confirm_seconds = confirm_seconds,
                        .decide = {.solvers = solvers_new(&box->arena, "boolector,cadical", &error)}};
}

/* With validate() if `check` is NULL. */
static Result result_of(Sandbox *box, CheckFn check, const CheckOptions *options, const char *text) {
  IrModule *module = parse_module(box, text);
  IrHandle source = *ir_module_find(module, "src"), target = *ir_module_find(module, "tgt");
  Result result = check ? check_and_confirm(check, &box->arena, options, source, target, &(Stats){0},
                                            clock_now() + options->timeout)
                        : validate(&box->arena, options, source, target);
  json_decref(result.counterexample);
  ir_module_free(module);
  return result;
}

static void proofs_of_each_kind_are_confirmed(void **state) {
  static const char *const pairs[] = {
      cancelling,
      /* exists-forall */
      "define i8 @src(i8 %x) {\n %f = freeze i8 poison\n %r = add i8 %f, %x\n ret i8 %r\n}\n"
      "define i8 @tgt(i8 %x) {\n ret i8 7\n}\n",
      /* memory */
      "define i32 @src(ptr %p, i32 %x) {\n %q = getelementptr i8, ptr %p, i64 4\n store i32 %x, ptr %q\n"
      " store i32 0, ptr %p\n %r = load i32, ptr %q\n ret i32 %r\n}\n"
      "define i32 @tgt(ptr %p, i32 %x) {\n store i32 0, ptr %p\n %q = getelementptr i32, ptr %p, i64 1\n"
      " store i32 %x, ptr %q\n ret i32 %x\n}\n",
      /* induction */
      "define i8 @src(i8 noundef %n) {\n br label %l\n l:\n %i = phi i8 [0, %0], [%j, %l]\n %j = add i8 %i, 1\n"
      " %c = icmp eq i8 %j, %n\n br i1 %c, label %e, label %l\n e:\n ret i8 %j\n}\n"
      "define i8 @tgt(i8 noundef %n) {\n ret i8 %n\n}\n",
      /* float operations that both sides have */
      "define double @src(double noundef %x, double noundef %y) {\n %s = fsub double %x, %y\n"
      " %p = fdiv double %s, %y\n %a = fneg double %p\n %b = fneg double %a\n ret double %b\n}\n"
      "define double @tgt(double noundef %x, double noundef %y) {\n %s = fsub double %x, %y\n"
      " %p = fdiv double %s, %y\n ret double %p\n}\n",
      /* each vscale */
      "define <vscale x 2 x i8> @src(<vscale x 2 x i8> noundef %x) vscale_range(1,4) {\n"
      " %r = sub <vscale x 2 x i8> %x, %x\n ret <vscale x 2 x i8> %r\n}\n"
      "define <vscale x 2 x i8> @tgt(<vscale x 2 x i8> noundef %x) vscale_range(1,4) {\n"
      " ret <vscale x 2 x i8> zeroinitializer\n}\n",
  };
  for (size_t i = 0; i < 2 * COUNT_OF(pairs); i++) {
    bool paranoid = i % 2;
    CheckOptions options = options_for(*state, paranoid ? 0 : AMPLE_SECONDS);
    options.decide.paranoid = paranoid;
    Result result = result_of(*state, NULL, &options, pairs[i / 2]);
    assert_string_equal(result.reason, "");
    assert_string_equal(result.confirmed_by, "boolector");
    assert_true(result.verdict == VERDICT_CORRECT && result.confirm_seconds > 0);
  }
}

static void only_proofs_with_steps_are_confirmed(void **state) {
  static const char identical[] = "define i8 @src(i8 %x) {\n ret i8 %x\n}\ndefine i8 @tgt(i8 %y) {\n ret i8 %y\n}\n";
  CheckOptions on = options_for(*state, AMPLE_SECONDS), off = options_for(*state, 0);
  const Result results[] = {result_of(*state, NULL, &off, cancelling), result_of(*state, NULL, &on, identical),
                            result_of(*state, NULL, &on, wrong)};
  for (size_t i = 0; i < COUNT_OF(results); i++) {
    assert_int_equal(results[i].verdict, i < 2 ? VERDICT_CORRECT : VERDICT_INCORRECT);
    assert_string_equal(results[i].confirmed_by, "");
    assert_true(results[i].confirm_seconds == 0);
  }
}

static Result check_plainly(Arena *arena, const CheckOptions *options, IrHandle source, IrHandle target, Stats *stats,
                            double deadline) {
  return check_import(arena, options, source, target, INLINE_NONE, stats, deadline).result;
}

static void an_unconfirmed_proof_stands_unless_paranoid(void **state) {
  CheckOptions options = options_for(*state, 0.05);
  options.no_undef_inputs = true;
  Result result = result_of(*state, NULL, &options, distributing);
  assert_int_equal(result.verdict, VERDICT_CORRECT);
  assert_string_equal(result.confirmed_by, "");

  const char *error = NULL;
  options.decide.paranoid = true;
  options.decide.solvers = solvers_new(&((Sandbox *)*state)->arena, "cadical", &error);
  result = result_of(*state, NULL, &options, cancelling);
  assert_true(result.verdict == VERDICT_UNKNOWN && !result.disagreement);
  assert_string_equal(result.reason, "the proof is not confirmed: no external solver is listed");
}

/* One more store of the check has called a satisfiable formula unsatisfiable. */
static Result check_with_wrong_step(Arena *arena, const CheckOptions *options, IrHandle source, IrHandle target,
                                    Stats *stats, double deadline) {
  Smt *s = smt_new(arena, true);
  proof_log_attach(options->log, s);
  Term x = smt_var(s, (VarInfo){.name = "x", .width = 32, .kind = VAR_INPUT});
  log_query(s, smt_eq(s, x, smt_const(s, 32, 12345)), smt_bool(s, true));
  return check_plainly(arena, options, source, target, stats, deadline);
}

/* With rewriting, it calls every pair correct, by steps that cannot be confirmed. */
static Result check_blindly(Arena *arena, const CheckOptions *options, IrHandle source, IrHandle target, Stats *stats,
                            double deadline) {
  if (options->decide.deferred == DEFER_ALL) return check_plainly(arena, options, source, target, stats, deadline);
  options->log->incomplete = true;
  return (Result){.verdict = VERDICT_CORRECT};
}

static void assert_disagreement(Result result) {
  assert_true(result.verdict == VERDICT_UNKNOWN && result.disagreement && !result.confirmed_by);
  assert_contains(result.reason, "a bug in irvalidate");
}

static void a_disagreement_is_never_correct(void **state) {
  CheckOptions options = options_for(*state, AMPLE_SECONDS);
  assert_disagreement(result_of(*state, check_with_wrong_step, &options, cancelling));
  assert_disagreement(result_of(*state, check_blindly, &options, wrong));
}

static void the_unrewritten_formula_is_the_other_way(void **state) {
  CheckOptions options = options_for(*state, AMPLE_SECONDS);
  assert_string_equal(result_of(*state, check_blindly, &options, cancelling).confirmed_by, "boolector");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOX_TEST(proofs_of_each_kind_are_confirmed),           SANDBOX_TEST(only_proofs_with_steps_are_confirmed),
      SANDBOX_TEST(an_unconfirmed_proof_stands_unless_paranoid), SANDBOX_TEST(a_disagreement_is_never_correct),
      SANDBOX_TEST(the_unrewritten_formula_is_the_other_way),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
