/* Each failure names the plainest kind of input that shows it. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>
#include <string.h>

#include "smt/solver/solvers.h"
#include "validator/validate.h"

typedef struct {
  Verdict verdict;
  Needs needs;
  bool shows_poison_input; /* among the arguments, in memory or from a callee */
} Finding;

static bool mentions_poison(const json_t *counterexample, const char *part) {
  char *text = json_dumps(json_object_get(counterexample, part), 0);
  bool found = text && strstr(text, "poison");
  free(text);
  return found;
}

static Finding check(CheckOptions options, const char *source, const char *target) {
  static const char header[] =
      "i8 @%s(ptr noundef align 4 dereferenceable(4) %%p, ptr noundef %%q, i8 %%x, i8 noundef %%n)";
  Arena arena = {0};
  const char *error = NULL, *text = arena_printf(&arena, "declare i8 @get()\ndefine %s {\n%s\n}\ndefine %s {\n%s\n}\n",
                                                 arena_printf(&arena, header, "src"), source,
                                                 arena_printf(&arena, header, "tgt"), target);
  IrModule *module = ir_module_parse(&arena, "test", text, strlen(text), &error);
  if (!module) fail_msg("%s", error);
  options.timeout = 120;
  options.decide.solvers = solvers_new(&arena, NULL, &error);
  Result result = validate(&arena, &options, *ir_module_find(module, "src"), *ir_module_find(module, "tgt"));
  const json_t *shown = result.counterexample;
  Finding answer = {result.verdict, result.needs,
                    mentions_poison(shown, "inputs") || mentions_poison(shown, "memory") ||
                        mentions_poison(shown, "environment")};
  json_decref(result.counterexample);
  ir_module_free(module);
  arena_free(&arena);
  return answer;
}

static void expect(Needs needs, const char *source, const char *target) {
  Finding answer = check((CheckOptions){0}, source, target);
  assert_int_equal(answer.verdict, VERDICT_INCORRECT);
  assert_string_equal(needs_name(answer.needs), needs_name(needs));
  if (needs <= NEEDS_POISON) assert_int_equal(answer.shows_poison_input, needs == NEEDS_POISON);
  /* It is `copy` exactly if --exact-copies accepts the pair, or leaves only what another thread sees. */
  Finding exact = check((CheckOptions){.exact_copies = true}, source, target);
  if (needs == NEEDS_COPY)
    assert_true(exact.verdict == VERDICT_CORRECT || exact.verdict == VERDICT_BOUNDED || exact.needs == NEEDS_THREAD);
  else
    assert_string_equal(needs_name(exact.needs), needs_name(needs));
}

#define LOAD "%v = load i8, ptr %p\n"
#define GET "%v = call i8 @get()\n"
#define ARGUMENT "%v = xor i8 %x, 0\n"
#define ZERO "ret i8 0"
#define PASS_POISON "%r = and i8 %v, 0\n ret i8 %r"
#define ONE_BAD_VALUE "%c = icmp eq i8 %v, 93\n %r = zext i1 %c to i8\n ret i8 %r"
#define SHIFTED "%r = shl i8 %v, 1\n ret i8 %r"
#define DOUBLED "%r = add i8 %v, %v\n ret i8 %r"
#define MEMCPY "call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 2, i1 false)\n"
#define SHORT_COPY "%w = load i16, ptr %p\n store i16 %w, ptr %q, align 1\n"

static void values_come_before_poison(void **state) {
  (void)state;
  expect(NEEDS_VALUES, ARGUMENT ZERO, ARGUMENT ONE_BAD_VALUE);
  expect(NEEDS_VALUES, LOAD ZERO, LOAD ONE_BAD_VALUE);
  expect(NEEDS_VALUES, GET ZERO, GET ONE_BAD_VALUE);
  expect(NEEDS_VALUES, ZERO, "ret i8 undef");
}

static void poison_may_come_from_anywhere(void **state) {
  (void)state;
  expect(NEEDS_POISON, ARGUMENT ZERO, ARGUMENT PASS_POISON);
  expect(NEEDS_POISON, LOAD ZERO, LOAD PASS_POISON);
  expect(NEEDS_POISON, GET ZERO, GET PASS_POISON);
}

static void so_may_undef(void **state) {
  (void)state;
  expect(NEEDS_UNDEF, ARGUMENT SHIFTED, ARGUMENT DOUBLED);
  expect(NEEDS_UNDEF, LOAD SHIFTED, LOAD DOUBLED);
  expect(NEEDS_UNDEF, GET SHIFTED, GET DOUBLED);
}

static void options_turn_the_undef_of_memory_off(void **state) {
  (void)state;
  const CheckOptions options[] = {{.no_outside_undef = true}, {.uninit_poison = true}, {.no_undef_inputs = true}};
  for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
    assert_int_equal(check(options[i], LOAD SHIFTED, LOAD DOUBLED).verdict, VERDICT_CORRECT);
    assert_int_equal(check(options[i], GET SHIFTED, GET DOUBLED).verdict, VERDICT_CORRECT);
    assert_int_equal(check(options[i], ARGUMENT SHIFTED, ARGUMENT DOUBLED).verdict,
                     options[i].no_undef_inputs ? VERDICT_CORRECT : VERDICT_INCORRECT);
  }
}

static void known_departures_are_copies(void **state) {
  (void)state;
  expect(NEEDS_COPY, MEMCPY ZERO, SHORT_COPY ZERO);
  expect(NEEDS_COPY, LOAD "ret i8 %v", "%w = load i32, ptr %p\n %v = trunc i32 %w to i8\n ret i8 %v");
  expect(NEEDS_COPY, "store i8 undef, ptr %p\n" ZERO, ZERO);
}

static void a_departure_hides_no_plainer_failure(void **state) {
  (void)state;
  expect(NEEDS_VALUES, MEMCPY ARGUMENT ZERO, SHORT_COPY ARGUMENT ONE_BAD_VALUE);
  expect(NEEDS_POISON, MEMCPY ARGUMENT ZERO, SHORT_COPY ARGUMENT PASS_POISON);
  expect(NEEDS_UNDEF, MEMCPY ARGUMENT SHIFTED, SHORT_COPY ARGUMENT DOUBLED);
}

#define WIDER_STORE "%next = getelementptr i8, ptr %p, i64 3\n %kept = load i8, ptr %next\n store i8 %kept, ptr %next\n"
#define STORE "store i8 0, ptr %p\n"

static void a_new_store_comes_last(void **state) {
  (void)state;
  expect(NEEDS_THREAD, STORE ZERO, STORE WIDER_STORE ZERO);
  expect(NEEDS_VALUES, STORE ARGUMENT ZERO, STORE WIDER_STORE ARGUMENT ONE_BAD_VALUE);
  expect(NEEDS_UNDEF, STORE ARGUMENT SHIFTED, STORE WIDER_STORE ARGUMENT DOUBLED);
  expect(NEEDS_COPY, STORE MEMCPY ZERO, STORE WIDER_STORE SHORT_COPY ZERO);
}

/* The counter passes every value up to %n. */
#define LOOP(step)                                                                                                     \
  "br label %l\n l: %i = phi i8 [0, %0], [%j, %l]\n %s = phi i8 [0, %0], [%t, %l]\n" step                              \
  "\n %j = add i8 %i, 1\n %e = icmp eq i8 %i, %n\n br i1 %e, label %o, label %l\n o: ret i8 %t"
#define KEEP "%t = add i8 %s, 0"
#define LATE(value) "%c = icmp eq i8 %i, 4\n %d = select i1 %c, i8 " value ", i8 0\n"

static void loops_are_searched_for_values_beyond_the_first_poison(void **state) {
  (void)state;
  expect(NEEDS_VALUES, LOOP(KEEP), LOOP(LATE("1") "%z = and i8 %x, 0\n %u = add i8 %d, %z\n %t = add i8 %s, %u"));
  expect(NEEDS_POISON, LOOP(KEEP), LOOP("%z = and i8 %x, 0\n" LATE("%z") "%t = add i8 %s, %d"));
  expect(NEEDS_COPY, LOOP(MEMCPY KEEP), LOOP(SHORT_COPY KEEP));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(values_come_before_poison),
      cmocka_unit_test(poison_may_come_from_anywhere),
      cmocka_unit_test(so_may_undef),
      cmocka_unit_test(options_turn_the_undef_of_memory_off),
      cmocka_unit_test(known_departures_are_copies),
      cmocka_unit_test(a_departure_hides_no_plainer_failure),
      cmocka_unit_test(a_new_store_comes_last),
      cmocka_unit_test(loops_are_searched_for_values_beyond_the_first_poison),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
