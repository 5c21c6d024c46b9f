/* The workers and the scheduler, with items that misbehave on purpose. A unit's `file` has a letter for each item. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/harness/program.h"
#include "validator/work/schedule.h"
#include "validator/work/signature.h"

static void send_pid(Arena *arena, Outlet *outlet, pid_t pid) {
  outlet_send(outlet, (Finding){.result = {.verdict = VERDICT_CORRECT, .decided_by = arena_printf(arena, "%d", pid)}});
}

_Noreturn static void hang(void) {
  while (true)
    pause();
}

static void check(Arena *arena, Batch *batch, const Item *item, Outlet *outlet) {
  const int *meeting = batch->unit->data;
  char byte = 0;
  errno = 0;
  switch (item->name[0]) {
  case 'c': abort();
  case 'x': _exit(9);
  case 'm': arena_alloc(arena, (size_t)batch->options->memory_limit << 20); break;
  case 'M': _exit(EXIT_OUT_OF_MEMORY);
  case 'p': /* a finding, then a pass that crashes */
    send_pid(arena, outlet, getpid());
    outlet_step(outlet, "gvn", 100);
    abort();
  case 'h': { /* a child that hangs too */
    pid_t child = fork();
    if (!child) hang();
    send_pid(arena, outlet, child);
    outlet_step(outlet, NULL, 0.01);
    hang();
  }
  case 'w': /* waits for an 's', so that the two must run at once */
    if (read(meeting[0], &byte, 1) != 1) abort();
    break;
  case 's':
    if (write(meeting[1], &byte, 1) != 1) abort();
    break;
  default: break;
  }
  send_pid(arena, outlet, getpid());
}

static const char *open_letters(Batch *batch, Outlet *outlet) {
  (void)outlet;
  const char *letters = batch->unit->file;
  errno = 0;
  if (*letters == '!') abort();
  if (*letters == '?') return "cannot be read";
  for (; *letters; letters++)
    VEC_PUSH(&batch->arena, &batch->items, (Item){.name = arena_strndup(&batch->arena, letters, 1), .check = check});
  return NULL;
}

static void collect(void *records, json_t *record) { json_array_append(records, record); }

static json_t *run(Sandbox *box, uint32_t jobs, const char *const *files) {
  Options options = {.jobs = jobs, .timeout = 100, .memory_limit = 2048, .arena = &box->arena};
  int meeting[2];
  assert_int_equal(pipe(meeting), 0);
  VEC(Unit) units = {0};
  for (; *files; files++)
    VEC_PUSH(&box->arena, &units, (Unit){.file = *files, .open = open_letters, .data = meeting});
  json_t *records = json_lines(box, "");
  assert_true(schedule(&options, units.items, units.count, false, &(Observer){.context = records, .record = collect}));
  close(meeting[0]);
  close(meeting[1]);
  assert_int_equal(waitpid(-1, NULL, WNOHANG), -1); /* no child is left, not even a dead one */
  return records;
}
#define SCHEDULE(box, jobs, ...) run(box, jobs, (const char *const[]){__VA_ARGS__, NULL})

static const char *field(const json_t *records, size_t index, const char *key) {
  return json_text(json_array_get(records, index), key);
}

static void test_one_worker_serves_many_units(void **state) {
  json_t *records = SCHEDULE(*state, 1, "ab", "", "d");
  assert_int_equal(json_array_size(records), 3);
  assert_string_equal(field(records, 2, "file"), "d");
  assert_string_equal(field(records, 0, "decided_by"), field(records, 2, "decided_by"));
}

static void test_workers_share_a_unit_and_keep_its_order(void **state) {
  json_t *records = SCHEDULE(*state, 2, "wabs");
  assert_int_equal(json_array_size(records), 4);
  JSON_EACH (record, records) {
    assert_int_equal(json_text(record, "function")[0], "wabs"[record_index]);
    assert_string_equal(json_text(record, "verdict"), "correct");
  }
}

static void test_a_death_costs_one_item(void **state) {
  for (uint32_t jobs = 1; jobs <= 3; jobs++) {
    json_t *records = SCHEDULE(*state, jobs, "acaxaMa");
    const char *const reasons[] = {
        "", "crash: Aborted", "", "crash: exit status 9", "", "out of memory (--memory-limit=2048)", ""};
    assert_int_equal(json_array_size(records), 7);
    JSON_EACH (record, records) {
      assert_string_equal(json_text(record, "reason"), reasons[record_index]);
      assert_string_equal(json_text(record, "verdict"), record_index % 2 ? "unknown" : "correct");
    }
  }
}

static void test_the_memory_limit_holds(void **state) {
#ifdef __SANITIZE_ADDRESS__
  skip(); /* there is no limit under ASan */
#endif
  assert_contains(field(SCHEDULE(*state, 1, "m"), 0, "reason"), "out of memory");
}

static void test_a_crash_names_its_pass_and_keeps_earlier_findings(void **state) {
  json_t *records = SCHEDULE(*state, 1, "p");
  assert_string_equal(field(records, 0, "verdict"), "correct");
  assert_contains(field(records, 1, "reason"), "crash");
  assert_string_equal(field(records, 1, "pass"), "gvn");
}

static void test_an_overrun_ends_the_worker_and_its_child(void **state) {
  json_t *records = SCHEDULE(*state, 1, "ha");
  assert_int_equal(kill((pid_t)strtol(field(records, 0, "decided_by"), NULL, 10), 0), -1);
  assert_string_equal(field(records, 1, "reason"), "timeout");
  assert_string_equal(field(records, 2, "verdict"), "correct");
}

static void test_a_unit_that_does_not_open_costs_itself(void **state) {
  json_t *records = SCHEDULE(*state, 1, "!", "?", "a");
  assert_contains(field(records, 0, "reason"), "crash");
  assert_string_equal(field(records, 1, "reason"), "cannot be read");
  assert_string_equal(field(records, 2, "verdict"), "correct");
}

static void test_signatures(void **state) {
  Arena *arena = &((Sandbox *)*state)->arena;
  const char *product = "define i8 @f() {\nb:\n  %a = add i8 %x, 1\n  %r = mul nsw <2 x i8> %a, %y\n  ret void\n}\n";
  const char *shift = "  %q = shl nuw nsw i64 %a, 3\n  %z = add i64 %q, 7\n  ret ptr null\n";
  const char *call = "  %c = icmp slt ptr %p, null\n  %r = tail call i8 @llvm.uadd.sat.v2i8(i8 %a)\n  ret i8 %r\n";
  assert_string_equal(failure_signature(arena, "bad", "gvn", product, shift), "bad in gvn: mul nsw -> shl nuw nsw");
  assert_string_equal(failure_signature(arena, "bad", "", call, "  ret i8 0\n"),
                      "bad: icmp slt, llvm.uadd.sat -> nothing");
  assert_string_equal(failure_signature(arena, "bad", "", product, product),
                      "bad: operands or attributes of add, mul nsw");
  assert_string_equal(failure_signature(arena, "bad", "", "", ""), "bad");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOX_TEST(test_one_worker_serves_many_units),
      SANDBOX_TEST(test_workers_share_a_unit_and_keep_its_order),
      SANDBOX_TEST(test_a_death_costs_one_item),
      SANDBOX_TEST(test_the_memory_limit_holds),
      SANDBOX_TEST(test_a_crash_names_its_pass_and_keeps_earlier_findings),
      SANDBOX_TEST(test_an_overrun_ends_the_worker_and_its_child),
      SANDBOX_TEST(test_a_unit_that_does_not_open_costs_itself),
      SANDBOX_TEST(test_signatures),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
