/* The carry-over rules against brute force, on every pair from a small grammar over i2. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

#include "corpus/oracle/oracle.h"
#include "ir/llvm/import.h"
#include "support/util.h"
#include "validator/undef/carry.h"

static const char *const firsts[] = {
    "xor i2 %x, 0",     "and i2 %x, 0",     "mul i2 %x, 2", "freeze i2 %x",
    "freeze i2 poison", "add nsw i2 %x, 1", "shl i2 1, %x",
};

static const char *const seconds[] = {
    "%b = xor i2 %a, 0",
    "%b = add i2 %a, %x",
    "%b = sub i2 %a, %a",
    "%z = and i2 %x, 0\n %b = or i2 %a, %z",
    "%c = icmp eq i2 %a, 0\n %b = select i1 %c, i2 0, i2 %x",
    "%b = freeze i2 %a",
    "%d = or i2 %a, 1\n %b = urem i2 0, %d",
    "%p = alloca i8\n %w = zext i2 %a to i8\n store i8 %w, ptr %p\n %v = load i8, ptr %p\n %u = add i8 %v, %v\n"
    " %b = trunc i8 %u to i2",
};

static const char *const ends[] = {
    "ret i2 %b",
    "%e = icmp ult i2 %b, 0\n br i1 %e, label %t, label %f\n t: ret i2 1\n f: ret i2 0",
    "%e = icmp eq i2 %b, 0\n br i1 %e, label %t, label %f\n t: ret i2 0\n f: ret i2 %b",
    "%e = udiv i2 0, %b\n ret i2 %e",
    "call void @put(i2 %b)\n ret i2 %a",
    "br label %l\n l: %i = phi i1 [0, %0], [1, %l]\n %s = phi i2 [0, %0], [%n, %l]\n %n = add i2 %s, %b\n"
    " br i1 %i, label %o, label %l\n o: ret i2 %n",
};

enum { FUNCTIONS = COUNT_OF(firsts) * COUNT_OF(seconds) * COUNT_OF(ends) };

static IrModule *parse(Arena *arena, const char *text) {
  const char *error = NULL;
  IrModule *module = ir_module_parse(arena, "test", text, strlen(text), &error);
  if (!module) fail_msg("%s", error);
  return module;
}

static IrModule *all_functions(Arena *arena) {
  const char *text = "declare void @put(i2) nounwind memory(inaccessiblemem: readwrite)\n";
  for (uint32_t i = 0; i < FUNCTIONS; i++) {
    uint32_t rest = i / COUNT_OF(firsts);
    text =
        arena_printf(arena, "%sdefine i2 @f%u(i2 %%x) {\n %%a = %s\n %s\n %s\n}\n", text, i,
                     firsts[i % COUNT_OF(firsts)], seconds[rest % COUNT_OF(seconds)], ends[rest / COUNT_OF(seconds)]);
  }
  return parse(arena, text);
}

static const Pair *import(Arena *arena, IrHandle source, IrHandle target) {
  const Pair *pair = ir_import_pair(arena, source, target, (ImportOptions){.vscale = 1}, &(Unsupported){0});
  assert_non_null(pair);
  return pair;
}

static Truth judge(Arena *arena, const Pair *pair, uint32_t never_undef) {
  const char *input = NULL;
  return oracle_judge(arena, pair, (OracleOptions){.never_undef = never_undef, .budget = 100000}, &input);
}

static void no_rule_carries_a_proof_that_undef_breaks(void **state) {
  (void)state;
  Arena arena = {0};
  IrModule *module = all_functions(&arena);
  uint32_t count = 0, broken = 0, carried[CARRY_IF_STEADY + 1] = {0};
  const IrHandle *functions = ir_module_functions(module, &count);
  for (uint32_t i = 0; i < count * count; i++) {
    Arena scratch = {0};
    IrHandle source = functions[i / count], target = functions[i % count];
    const Pair *pair = import(&scratch, source, target);
    if (judge(&scratch, pair, 1) == TRUTH_REFINES) {
      Carry carry = carry_over(world_new(&scratch, NULL, pair), 0);
      bool breaks = judge(&scratch, pair, 0) == TRUTH_FAILS;
      if (breaks && carry != CARRY_NOT && carry != CARRY_IF_STEADY)
        fail_msg("rule %d\n%s%s", carry, ir_extract(&scratch, source, false), ir_extract(&scratch, target, false));
      broken += breaks;
      carried[carry]++;
    }
    arena_free(&scratch);
  }
  assert_true(broken > 500);
  for (Carry rule = CARRY_FIXED; rule <= CARRY_POINTWISE; rule++)
    assert_true(carried[rule] > 500);
  ir_module_free(module);
  arena_free(&arena);
}

/* Of the first parameter, when the function is checked against itself. */
static void expect(Carry wanted, const char *parameters, const char *body) {
  Arena arena = {0};
  IrModule *module =
      parse(&arena, arena_printf(&arena, "declare void @use(i32)\ndefine void @f(%s) {\n%s\n}", parameters, body));
  IrHandle f = *ir_module_find(module, "f");
  Carry carry = carry_over(world_new(&arena, NULL, import(&arena, f, f)), 0);
  if (carry != wanted) fail_msg("rule %d, not %d, for\n%s", carry, wanted, body);
  ir_module_free(module);
  arena_free(&arena);
}

#define LOOP(body)                                                                                                     \
  "br label %l\n l: %i = phi i32 [0, %0], [%j, %l]\n" body "\n %j = add i32 %i, 1\n"                                   \
  "%c = icmp eq i32 %j, %n\n br i1 %c, label %o, label %l\n o: ret void"

static void addresses_and_conditions_are_like_poison(void **state) {
  (void)state;
  expect(CARRY_LIKE_POISON, "ptr %p, i32 %n", LOOP("%q = getelementptr i32, ptr %p, i32 %i\n store i32 0, ptr %q"));
  expect(CARRY_LIKE_POISON, "i32 %n", LOOP(""));
  expect(CARRY_LIKE_POISON, "i32 %x",
         "%c = icmp sgt i32 %x, 0\n br i1 %c, label %t, label %t\n"
         "t: %y = mul i32 %x, %x\n call void @use(i32 %y)\n ret void");
  expect(CARRY_IF_STEADY, "i32 %x, i32 %y", "%c = icmp sgt i32 %x, %y\n br i1 %c, label %t, label %t\n t: ret void");
  expect(CARRY_IF_STEADY, "i64 %x, ptr %p",
         "%h = shl i64 %x, 63\n %q = getelementptr i16, ptr %p, i64 %h\n store i8 0, ptr %q\n ret void");
}

static void loop_turns_count(void **state) {
  (void)state;
  expect(CARRY_POINTWISE, "i32 %x, i32 %n", LOOP("%y = mul i32 %x, %i\n call void @use(i32 %y)"));
  expect(CARRY_NOT, "i32 %x, i32 %n",
         LOOP("%s = phi i32 [0, %0], [%t, %l]\n %t = add i32 %s, %x\n call void @use(i32 %t)"));
  expect(CARRY_FIXED, "i32 %x", "%y = freeze i32 %x\n %z = mul i32 %y, %y\n call void @use(i32 %z)\n ret void");
  expect(CARRY_NOT, "i32 %x, i32 %n", LOOP("%h = shl i32 %x, 1\n %y = freeze i32 %h\n call void @use(i32 %y)"));
}

static void a_load_may_join_two_draws(void **state) {
  (void)state;
  expect(CARRY_POINTWISE, "i8 %x, ptr %p, ptr %q", "store i8 %x, ptr %p\n store i8 %x, ptr %q\n ret void");
  expect(CARRY_NOT, "i8 %x, ptr %p, ptr %q",
         "store i8 %x, ptr %p\n store i8 %x, ptr %q\n %y = load i32, ptr %p\n call void @use(i32 %y)\n ret void");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(no_rule_carries_a_proof_that_undef_breaks),
      cmocka_unit_test(addresses_and_conditions_are_like_poison),
      cmocka_unit_test(loop_turns_count),
      cmocka_unit_test(a_load_may_join_two_draws),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
