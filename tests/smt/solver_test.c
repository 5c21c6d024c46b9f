/* The solvers, real and misbehaving. Here every stage before them is off. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "smt/solver/smtlib.h"
#include "smt/solver/solvers.h"
#include "support/clock.h"
#include "support/util.h"
#include "tests/smt/truth.h"

static const char satisfiable[] = "(eq (add x 1) 77)", unsatisfiable[] = "(and (ult x y) (ult y x))";

static const char *fake(Sandbox *box, const char *name, const char *script) {
  sandbox_write(box, name, arena_printf(&box->arena, "#!/bin/bash\n%s\n", script));
  chmod(sandbox_path(box, name), 0755);
  return sandbox_path(box, name);
}

static Decision ask(Sandbox *box, const char *solvers, const char *formula, double seconds, DecideOptions options) {
  Bench b;
  bench_open(&b, false, solvers, 8);
  options.solvers = b.options.solvers;
  options.disabled = all_but(STAGE_SOLVER);
  Decider *d = decider_new(b.smt, &options, &b.stats);
  Decision decision = decide(d, term_parse(&b.scope, formula), clock_now() + seconds);
  decision.why = arena_strdup(&box->arena, decision.why ? decision.why : decider_decided_by(d));
  arena_free(&b.arena);
  return decision;
}

static void expect(Sandbox *box, const char *solvers, const char *formula, Answer answer, const char *why_or_who) {
  Decision decision = ask(box, solvers, formula, 60, (DecideOptions){0});
  assert_contains(decision.why, why_or_who);
  assert_int_equal(decision.answer, answer);
}

static void solvers_agree_with_truth_tables(void **state) {
  (void)state;
  assert_int_equal(truth_failures("boolector", all_but(STAGE_SOLVER), false, 400), 0);
  assert_int_equal(truth_failures("cadical", all_but(STAGE_SOLVER), false, 600), 0);
  assert_int_equal(truth_failures("z3", all_but(STAGE_SOLVER), false, 30), 0);
}

static void the_old_rewriter_would_fail_them(void **state) {
  Sandbox *box = *state;
  const char *bitfields = "(ne (and (concat 0:4 a:4) (concat b:4 0:4)) (concat b:4 a:4))";
  expect(box, "boolector", bitfields, ANSWER_SAT, "boolector");
  if (RUN(box, "boolector", "--version").out[0] != '1') skip();
  const char *rewriting = fake(box, "boolector-rewriting", "exec boolector \"${@/-rwl0/-rwl3}\"");
  expect(box, rewriting, bitfields, ANSWER_UNSAT, "boolector");
  assert_int_not_equal(truth_failures(rewriting, all_but(STAGE_SOLVER), false, 400), 0);
}

static void a_later_boolector_keeps_its_rewriter(void **state) {
  Sandbox *box = *state;
  const char *script = "case $* in --version) echo %s;; *-rwl0*) exit 1;; *) exec z3 -smt2 -in;; esac";
  const char *later = fake(box, "boolector-later", arena_printf(&box->arena, script, "3.2.4"));
  expect(box, later, satisfiable, ANSWER_SAT, "boolector");
  expect(box, later, unsatisfiable, ANSWER_UNSAT, "boolector");
  const char *old = fake(box, "boolector-old", arena_printf(&box->arena, script, "1.5.118"));
  expect(box, old, unsatisfiable, ANSWER_UNKNOWN, "unreadable");
}

/* The first --version outlasts its query. */
static void a_slow_version_is_asked_for_again(void **state) {
  Sandbox *box = *state;
  const char *script = "case $* in --version) mkdir $0.asked && exec sleep 600; echo 3.2.4;; *-rwl0*) exit 1;;"
                       " *) exec z3 -smt2 -in;; esac";
  Bench b;
  bench_open(&b, false, fake(box, "boolector", script), 8);
  DecideOptions options = {.solvers = b.options.solvers, .disabled = all_but(STAGE_SOLVER)};
  Term formula = term_parse(&b.scope, unsatisfiable);
  while (access(sandbox_path(box, "boolector.asked"), F_OK) != 0)
    assert_int_not_equal(decide(decider_new(b.smt, &options, &b.stats), formula, clock_now() + 0.1).answer, ANSWER_SAT);
  assert_int_equal(decide(decider_new(b.smt, &options, &b.stats), formula, clock_now() + 60).answer, ANSWER_UNSAT);
  arena_free(&b.arena);
}

static void assert_no_children(void) {
  assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
  assert_int_equal(errno, ECHILD);
}

static void a_faulty_solver_decides_nothing(void **state) {
  Sandbox *box = *state;
  static const struct {
    const char *script, *why;
  } faults[] = {
      {"kill -SEGV $$", "boolector crashed"},
      {"echo unsat; kill -KILL $$", "boolector crashed"},
      {"exit 20", "unreadable"},
      {"echo unsat; exit 1", "exit status"},
      {"echo unsatisfied; exit 20", "unreadable"},
      {"echo '(error \"line 3\")'; echo unsat; exit 20", "unreadable"},
      {"printf '\\0\\377unsat'; exit 20", "unreadable"},
      {"echo unknown", "gave up"},
      {"echo sat; echo v1 00000001; exit 10", "false model"},
      {"echo sat; echo v1 0100; exit 10", "unreadable"},
      {"exec yes sat", "printed too much"},
  };
  for (size_t i = 0; i < COUNT_OF(faults); i++) {
    const char *faulty = fake(box, arena_printf(&box->arena, "boolector-%zu", i), faults[i].script);
    expect(box, faulty, satisfiable, ANSWER_UNKNOWN, faults[i].why);
    expect(box, arena_printf(&box->arena, "%s,cadical", faulty), satisfiable, ANSWER_SAT, "cadical");
  }
  assert_no_children();
}

static void a_hanging_solver_is_killed(void **state) {
  Sandbox *box = *state;
  const char *hanging = fake(box, "boolector-hanging", "exec sleep 600");
  const char *mute = fake(box, "z3-mute", "echo unsat; exec sleep 600 >&-");
  assert_string_equal(ask(box, hanging, satisfiable, 0.1, (DecideOptions){0}).why, "timeout");
  assert_string_equal(ask(box, mute, satisfiable, 0.1, (DecideOptions){0}).why, "timeout");
  expect(box, arena_printf(&box->arena, "%s,cadical", hanging), unsatisfiable, ANSWER_UNSAT, "cadical");
  assert_no_children();
}

/* The solver kills its caller. It holds a pipe open, so the pipe's end shows that it has died too. */
static void a_solver_dies_with_its_caller(void **state) {
  Sandbox *box = *state;
  const char *killer = fake(box, "boolector-killer", "kill -KILL $PPID; exec sleep 600");
  int ends[2], status;
  assert_int_equal(pipe(ends), 0);
  pid_t caller = fork();
  if (!caller) _exit(ask(box, killer, satisfiable, 600, (DecideOptions){0}).answer);
  close(ends[1]);
  assert_int_equal(waitpid(caller, &status, 0), caller);
  assert_int_equal(WTERMSIG(status), SIGKILL);
  assert_int_equal(read(ends[0], &status, 1), 0);
  close(ends[0]);
}

static void a_missing_solver_is_named(void **state) {
  Sandbox *box = *state;
  const char *error = NULL, *absent = sandbox_path(box, "boolector");
  expect(box, absent, satisfiable, ANSWER_UNKNOWN, "is not installed (apt-get install boolector)");
  expect(box, arena_printf(&box->arena, "%s,z3", absent), satisfiable, ANSWER_SAT, "z3");
  assert_null(solvers_missing(solvers_new(&box->arena, NULL, &error)));
  assert_contains(
      solvers_versions(solvers_new(&box->arena, fake(box, "z3", "echo Z3 version 4.8.12 - 64 bit"), &error)),
      "z3 4.8.12");
  assert_null(solvers_new(&box->arena, "boolector,yices", &error));
  assert_contains(error, "unknown solver 'yices'");
}

static void dumped_queries_stand_alone(void **state) {
  Sandbox *box = *state;
  DecideOptions options = {.dump_dir = sandbox_path(box, "queries"), .dump_name = "../f x"};
  ask(box, "cadical", satisfiable, 60, options);
  ask(box, "cadical", unsatisfiable, 60, options);
  assert_string_equal(RUN(box, "z3", "queries/___f_x.1.smt2").out, "sat\n");
  assert_string_equal(RUN(box, "z3", "queries/___f_x.2.smt2").out, "unsat\n");
}

static void models_are_read_in_each_notation(void **state) {
  (void)state;
  Bench b;
  bench_open(&b, false, NULL, 68);
  Flat flat = bench_flat(&b, term_parse(&b.scope, "(eq (trunc 8 x) y:8)"));
  const char *replies[] = {"sat\r\n((v1 #x8000000000000004c))\r\n((v3 #b01001100))",
                           "sat\nv3 x1xx11xx\nv99 1\nv1 #x8000000000000004c\n"};
  for (size_t i = 0; i < COUNT_OF(replies); i++) {
    Solution solution = smtlib_reply(&flat, replies[i]);
    assert_int_equal(solution.answer, ANSWER_SAT);
    assert_string_equal(smt_const_text(b.smt, solution.values[1], 16, false), "8000000000000004c");
    assert_true(flat_satisfied(&flat, solution.values));
  }
  arena_free(&b.arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(solvers_agree_with_truth_tables),  SANDBOX_TEST(the_old_rewriter_would_fail_them),
      SANDBOX_TEST(a_later_boolector_keeps_its_rewriter), SANDBOX_TEST(a_slow_version_is_asked_for_again),
      SANDBOX_TEST(a_faulty_solver_decides_nothing),      SANDBOX_TEST(a_hanging_solver_is_killed),
      SANDBOX_TEST(a_solver_dies_with_its_caller),        SANDBOX_TEST(a_missing_solver_is_named),
      SANDBOX_TEST(dumped_queries_stand_alone),           cmocka_unit_test(models_are_read_in_each_notation),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
