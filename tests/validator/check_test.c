/* The plain check, as users' scripts see it: pairing, flags, JSON fields, exit statuses and signals. */
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "tests/harness/pairs.h"

static json_t *first_answer(Sandbox *box, Ran ran) { return json_array_get(json_lines(box, ran.out), 0); }

static void write_two_files(Sandbox *box) {
  sandbox_write(box, "a.ll",
                "define i8 @f(i8 %x) {\n  %r = mul i8 %x, 2\n  ret i8 %r\n}\ndefine i8 @0() {\n  ret i8 1\n}\n"
                "define void @old() {\n  ret void\n}\n");
  sandbox_write(box, "b.ll",
                "define void @new() {\n  ret void\n}\ndefine i8 @0() {\n  ret i8 1\n}\n"
                "define i8 @f(i8 %y) {\n  %r = shl i8 %y, 1\n  ret i8 %r\n}\ndeclare void @old()\n");
}

static void test_two_files_are_matched_by_name(void **state) {
  Sandbox *box = *state;
  write_two_files(box);
  Ran ran = IRVALIDATE(box, "--func=f", "--func=@0", "--func=new", "a.ll", "b.ll");
  assert_status(ran, 3); /* @new was asked for, and is not proved */
  assert_status(IRVALIDATE(box, "-j2", "-func", "f", "a.ll", "b.ll"), 0);
  assert_contains(ran.out, "@f: correct (");
  assert_contains(ran.out, "@0: correct (identical)\n2 functions: 2 correct, 0 incorrect; ");
  assert_contains(ran.err, "@new is defined only in b.ll");
  assert_contains(IRVALIDATE(box, "--no-db", "a.ll", "b.ll").err, "@old is defined only in a.ll");
  assert_null(sandbox_read(box, "irvalidate.db"));
}

static void test_a_function_that_only_the_target_defines(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "a.ll", "define void @f() {\n  ret void\n}\n");
  sandbox_write(box, "b.ll", "define void @f() {\n  ret void\n}\ndefine void @helper() {\n  ret void\n}\n");
  Ran ran = IRVALIDATE(box, "a.ll", "b.ll");
  assert_status(ran, 0);
  assert_contains(ran.err, "@helper is defined only in b.ll");
  /* This one would take the place of the library's. */
  sandbox_write(box, "b.ll", "define void @f() {\n  ret void\n}\ndefine void @free(ptr %p) {\n  ret void\n}\n");
  ran = IRVALIDATE(box, "a.ll", "b.ll");
  assert_status(ran, 3);
  assert_contains(ran.out, "@free: unknown: only the target exports this symbol");
}

static void test_pipes_serve_several_workers(void **state) {
  Sandbox *box = *state;
  write_two_files(box);
  Ran ran = SHELL(box, "cat b.ll | $IRVALIDATE --func=f --func=0 --jobs=2 --disable-stage=identical <(cat a.ll) -");
  assert_status(ran, 0);
  assert_contains(ran.out, "2 correct");
  assert_lacks(ran.out, "identical");
}

static void test_one_file_and_the_exit_status(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "p.ll",
                arena_printf(&box->arena, "%s%s%sdefine void @src_alone() {\n  ret void\n}\n",
                             pair_text(box, PAIR_RIGHT, 1, ""), pair_text(box, PAIR_UNSUPPORTED, 2, "_u"),
                             pair_text(box, PAIR_WRONG, 3, "7")));
  Ran ran = IRVALIDATE(box, "--quiet", "--no-db", "p.ll");
  assert_status(ran, 1);
  assert_contains(ran.out, "3 functions: 1 correct, 1 incorrect, 1 unsupported");
  assert_lacks(ran.out, "@src:");
  assert_lacks(ran.out, "Inputs");
  assert_contains(ran.err, "defines @src_alone but not @tgt_alone");
  assert_status(IRVALIDATE(box, "--func=src", "--func=src_u", "p.ll"), 3);
  assert_status(IRVALIDATE(box, "--func=src", "--no-fork", "p.ll"), 0);
}

static void test_wrong_calls(void **state) {
  Sandbox *box = *state;
  write_two_files(box);
  write_pair(box, "p.ll", PAIR_RIGHT, 1);
  sandbox_write(box, "bad.ll", "define i8 @f() {\n  ret i9 %x y\n");
  static const struct {
    const char *arguments, *message;
  } calls[] = {
      {"", "usage:"},
      {"a.ll b.ll p.ll", "usage:"},
      {"a.ll", "nothing to compare"},
      {"a.ll p.ll --func=none", "--func=none"},
      {"none.ll", "none.ll"},
      {"a.ll bad.ll", "bad.ll:2:"},
      {"- -", "standard input"},
      {"--frobnicate p.ll", "'--frobnicate' is not an option"},
      {"p.ll --timeout", "needs a value"},
      {"--json=1 p.ll", "takes no value"},
      {"--timeout=0 p.ll", "--timeout takes"},
      {"--timeout=nan p.ll", "--timeout takes"},
      {"--jobs=-1 p.ll", "--jobs takes"},
      {"--unroll=99999999999999999999999 p.ll", "--unroll takes"},
      {"--uninit=zero p.ll", "undef|poison"},
      {"--solver=abacus p.ll", "abacus"},
      {"--disable-stage=simulate,magic p.ll", "'magic' is not a stage"},
      {"--dump-smt=p.ll p.ll", "Not a directory"},
      {"--junit=none/x.xml p.ll", "none/x.xml"},
      {"--junit a.ll b.ll", "would overwrite a.ll"},
      {"--shard=0/2 p.ll", "does not apply"},
      {"p.ll >/dev/full", "standard output"},
      {"sweep --shard=2/2 .", "--shard takes"},
      {"sweep --no-db --fail-on=new p.ll", "--fail-on needs"},
      {"sweep none", "none: No such file"},
      {"sweep --no-db a.ll", "nothing to compare"},
      {"show x", "not a counterexample's id"},
      {"show 1", "No such file"},
      {"prune", "--keep"},
  };
  for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) {
    Ran ran = SHELL(box, arena_printf(&box->arena, "$IRVALIDATE %s", calls[i].arguments));
    assert_contains(ran.err, calls[i].message);
    assert_status(ran, 2);
  }
}

static void test_json_fields(void **state) {
  Sandbox *box = *state;
  write_pair(box, "p.ll", PAIR_WRONG, 1);
  json_t *answer = first_answer(box, IRVALIDATE(box, "--json", "--stats", "p.ll")), *bounds = NULL, *trace = NULL;
  const char *function = NULL, *verdict = NULL, *file = NULL, *status = NULL, *name = NULL, *type = NULL, *text = NULL;
  const char *needs = NULL;
  double ms = 0;
  int id = 0, count = 0;
  json_error_t error;
  if (json_unpack_ex(
          answer, &error, 0,
          "{si ss ss ss so ss ss ss sF ss si ss s{s{si si sF}} s{s[{ss ss ss}] s[] s[] s{ss ss so} s{ss} s{ss}} !}",
          "instructions", &count, "function", &function, "verdict", &verdict, "reason", &text, "bounds", &bounds,
          "decided_by", &text, "confirmed_by", &text, "needs", &needs, "ms", &ms, "file", &file, "id", &id, "status",
          &status, "stats", "simulate", "asked", &count, "decided", &count, "ms", &ms, "counterexample", "inputs",
          "name", &name, "type", &type, "value", &text, "memory", "environment", "source", "result", &text, "header",
          &text, "trace", &trace, "target", "result", &text, "difference", "text", &text))
    fail_msg("%s", error.text);
  assert_string_equal(
      arena_printf(&box->arena, "%s %s %s %d %s %s %s", function, verdict, file, id, status, type, name),
      "src incorrect p.ll 1 new i8 %x");
  assert_string_equal(needs, "values");
  assert_true(json_is_array(bounds));
  assert_string_equal(json_text(json_array_get(trace, json_array_size(trace) - 2), "inst"), "%r = mul i8 %a, 2");

  write_pair(box, "p.ll", PAIR_UNSUPPORTED, 1);
  assert_string_not_equal(json_text(first_answer(box, IRVALIDATE(box, "--json", "p.ll")), "construct"), "");
  sandbox_write(box, "p.ll", "define i8 @src() {\n  unreachable\n}\ndefine i8 @tgt() {\n  ret i8 1\n}\n");
  assert_string_not_equal(json_text(first_answer(box, IRVALIDATE(box, "--json", "p.ll")), "warning"), "");
  assert_contains(IRVALIDATE(box, "--quiet", "p.ll").out, "warning: ");
}

static void test_flags_that_change_the_question(void **state) {
  Sandbox *box = *state;
  static const struct {
    const char *flag, *source, *target;
  } cases[] = {
      {"--disable-undef-input", "%r = mul i8 %x, 2", "%r = add i8 %x, %x"},
      {"--disable-poison-input", "%r = add i8 0, 0", "%r = and i8 %x, 0"},
      {"--uninit=poison", "%p = alloca i8\n%r = load i8, ptr %p", "%r = add i8 poison, 0"},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    sandbox_write(
        box, "p.ll",
        arena_printf(&box->arena,
                     "define i8 @src(i8 %%x) {\n%s\nret i8 %%r\n}\ndefine i8 @tgt(i8 %%x) {\n%s\nret i8 %%r\n}\n",
                     cases[i].source, cases[i].target));
    assert_status(IRVALIDATE(box, "--no-db", "p.ll"), 1);
    assert_status(IRVALIDATE(box, "--no-db", cases[i].flag, "p.ll"), 0);
  }
}

static void test_unroll_gives_a_bound(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "p.ll", collatz_pair);
  Ran ran = IRVALIDATE(box, "--json", "--db=irvalidate.db", "--unroll=2", "--timeout=100", "--verbose", "p.ll");
  assert_status(ran, 3);
  assert_contains(ran.out, "\"verdict\":\"bounded\"");
  assert_contains(ran.out, "\"bounds\":[\"unroll=2\"]");
  assert_query(box, "SELECT bounds FROM results", "unroll=2\n");
}

static void test_flags_that_look_inside(void **state) {
  Sandbox *box = *state;
  write_hanging_solver(box);
  Ran ran = IRVALIDATE(box, only_the_solver(box), "--solver=boolector", "--dump-smt=queries", "--stats",
                       "--timeout=100", "hard.ll");
  assert_status(ran, 0);
  assert_contains(ran.out, "@src: correct (boolector)");
  assert_contains(ran.out, "\nsolver ");
  assert_contains(RUN(box, "ls", "queries").out, "src");
  write_pair(box, "p.ll", PAIR_RIGHT, 1);
  assert_status(IRVALIDATE(box, "--paranoid", "--timeout=100", "--memory-limit=4000", "p.ll"), 0);
}

static void test_a_solver_that_hangs_or_is_missing(void **state) {
  Sandbox *box = *state;
  write_hanging_solver(box);
  Ran ran = IRVALIDATE(box, HARD_FLAGS, "--timeout=0.2", "hard.ll");
  assert_status(ran, 3);
  assert_contains(ran.out, "@src: unknown: timeout");
  ran = RUN(box, "env", "PATH=/none", box->program, "--solver=boolector", only_the_solver(box), "hard.ll");
  assert_status(ran, 3);
  assert_contains(ran.err, "install");
}

static void test_no_process_survives_a_signal(void **state) {
  Sandbox *box = *state;
  write_hanging_solver(box);
  prctl(PR_SET_CHILD_SUBREAPER, 1); /* so whatever survives is ours to find */
  static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGKILL};
  for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
    sandbox_write(box, "pids", "");
    Started started =
        START(box, "prlimit", "--core=0", "env", "TMPDIR=.", box->program, HARD_FLAGS, "--timeout=600", "hard.ll");
    pid_t solver = await_solver(box);
    kill(started.pid, signals[i]);
    assert_status(sandbox_finish(box, started), 128 + signals[i]);
    /* Under a signal that is not held back, the worker ends its group after the parent has gone. */
    for (int status = 0; (signals[i] == SIGUSR1 || signals[i] == SIGKILL) && wait(&status) > 0;)
      assert_true(WIFSIGNALED(status));
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
    assert_int_equal(kill(solver, 0), -1);
    assert_string_equal(RUN(box, "env", "LC_ALL=C", "ls", "-A").out, "ROOT\nboolector\nhard.ll\npids\n");
  }
}

static void test_the_counterexample_and_its_colours(void **state) {
  Sandbox *box = *state;
  write_pair(box, "p.ll", PAIR_WRONG, 1);
  const char *out = IRVALIDATE(box, "p.ll").out;
  assert_contains(out, "[counterexample 1, new]\n\n  Inputs\n    i8 %x = 0");
  assert_contains(out, "%r = mul i8 %a, 2  ; 2");
  assert_contains(out, "=>  ");
  assert_contains(out, "Difference: ");
  assert_lacks(out, "\033");
  assert_contains(SHELL(box, "NO_COLOR= TERM=xterm script -qc '$IRVALIDATE p.ll' /dev/null").out, "\033[31mincorrect");
  assert_lacks(SHELL(box, "NO_COLOR=1 TERM=xterm script -qc '$IRVALIDATE p.ll' /dev/null").out, "\033");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOX_TEST(test_two_files_are_matched_by_name),
      SANDBOX_TEST(test_a_function_that_only_the_target_defines),
      SANDBOX_TEST(test_pipes_serve_several_workers),
      SANDBOX_TEST(test_one_file_and_the_exit_status),
      SANDBOX_TEST(test_wrong_calls),
      SANDBOX_TEST(test_json_fields),
      SANDBOX_TEST(test_flags_that_change_the_question),
      SANDBOX_TEST(test_unroll_gives_a_bound),
      SANDBOX_TEST(test_flags_that_look_inside),
      SANDBOX_TEST(test_a_solver_that_hangs_or_is_missing),
      SANDBOX_TEST(test_no_process_survives_a_signal),
      SANDBOX_TEST(test_the_counterexample_and_its_colours),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
