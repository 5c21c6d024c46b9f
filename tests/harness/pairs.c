#include "tests/harness/pairs.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "validator/cli/options.h"

const char *pair_text(Sandbox *box, PairKind kind, int number, const char *suffix) {
  return arena_printf(
      &box->arena,
      "define i8 @\"src%s\"(i8 %%x) {\n  %%a = add i8 %%x, %d\n  %%r = mul i8 %%a, 2\n  ret i8 %%r\n}\n"
      "define i8 @\"tgt%s\"(i8 %%x%s) {\n  %%a = add i8 %%x, %d\n  %%r = shl i8 %%a, %d\n  ret i8 %%r\n}\n",
      suffix, number, suffix, kind == PAIR_UNSUPPORTED ? ", i8 %y" : "", number, kind == PAIR_WRONG ? 2 : 1);
}

void write_pair(Sandbox *box, const char *file, PairKind kind, int number) {
  sandbox_write(box, file, pair_text(box, kind, number, ""));
}

const char collatz_pair[] =
    "define i64 @src(i64 noundef %x) {\ne:\n  %s = or i64 %x, 1\n  br label %l\nl:\n"
    "  %n = phi i64 [%s, %e], [%next, %l]\n  %odd = trunc i64 %n to i1\n  %t = mul i64 %n, 3\n"
    "  %up = add i64 %t, 1\n  %down = lshr i64 %n, 1\n  %next = select i1 %odd, i64 %up, i64 %down\n"
    "  %end = icmp ule i64 %n, 1\n  br i1 %end, label %r, label %l\nr:\n  ret i64 0\n}\n"
    "define i64 @tgt(i64 noundef %x) {\n  ret i64 0\n}\n";

void write_hanging_solver(Sandbox *box) {
  sandbox_write(box, "boolector",
                "#!/bin/sh\ncase $* in *version*) echo 1.5.118; exit;; esac\nsleep 600 &\necho $! >>pids\nwait\n");
  assert_int_equal(chmod(sandbox_path(box, "boolector"), 0755), 0);
  sandbox_write(box, "hard.ll",
                "define i32 @src(i32 %x, i32 %y) {\n  %r = sub i32 %x, %y\n  ret i32 %r\n}\n"
                "define i32 @tgt(i32 %x, i32 %y) {\n  %n = sub i32 0, %y\n  %r = add i32 %n, %x\n  ret i32 %r\n}\n");
}

const char *only_the_solver(Sandbox *box) {
  const char *flag = "--disable-stage";
  for (uint32_t stage = 0; stage < STAGE_COUNT; stage++)
    if (stage != STAGE_SOLVER) flag = arena_printf(&box->arena, "%s%c%s", flag, stage ? ',' : '=', stage_names[stage]);
  return flag;
}

pid_t await_solver(Sandbox *box) {
  for (int tries = 0; tries < 12000; tries++) {
    const char *pids = sandbox_read(box, "pids");
    if (pids && strchr(pids, '\n')) return (pid_t)strtol(pids, NULL, 10);
    usleep(10000);
  }
  fail_msg("the solver never started");
  return 0;
}

const char *query(Sandbox *box, const char *store, const char *sql) {
  Ran ran = RUN(box, "sqlite3", "-init", "/dev/null", "-batch", "-bail", store, sql);
  assert_status(ran, 0);
  return ran.out;
}
