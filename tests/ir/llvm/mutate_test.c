/* The mutator alone. */
#include "ir/llvm/mutate/mutate.h"

#include <string.h>

#include "support/util.h"
#include "tests/harness/modules.h"

static const char test[] = "@g = global i32 0\n"
                           "define i32 @arithmetic(i32 %x, i32 noundef %y) {\n"
                           "  %a = add nsw i32 %x, 5\n"
                           "  %c = icmp slt i32 %a, %y\n"
                           "  %r = select i1 %c, i32 %a, i32 7\n"
                           "  ret i32 %r\n"
                           "}\n"
                           "define float @floats(float %x) {\n"
                           "  %a = fmul nnan float %x, 2.0\n"
                           "  %r = call float @llvm.maxnum.f32(float %a, float %x)\n"
                           "  ret float %r\n"
                           "}\n"
                           "define i32 @memory(ptr %p, i1 %c) {\n"
                           "entry:\n"
                           "  %v = load i32, ptr %p\n"
                           "  br i1 %c, label %then, label %end\n"
                           "then:\n"
                           "  %s = call i32 @llvm.bswap.i32(i32 %v)\n"
                           "  store i32 %s, ptr @g\n"
                           "  br label %end\n"
                           "end:\n"
                           "  %r = phi i32 [ 0, %entry ], [ %v, %then ]\n"
                           "  ret i32 %r\n"
                           "}\n";

static const char *mutants_of(Sandbox *box, uint32_t seed_function, uint64_t seed, uint32_t attempts) {
  IrInput input = ir_input_text("", test);
  IrMutator *mutator = ir_mutator_new(&box->arena, &input, &(const char *){NULL});
  Random random = {seed};
  IrMutants mutants = {0};
  for (IrMutant child; attempts--;)
    if (ir_mutate(mutator, ir_mutator_seeds(mutator).items[seed_function], &random, &child))
      VEC_PUSH(&box->arena, &mutants, child);
  const char *text = ir_mutants_text(&box->arena, mutator, mutants.items, mutants.count);
  ir_mutator_free(mutator);
  ir_module_free(parse_module(box, text));
  return text;
}

static void test_each_kind_of_neighbour_is_made(void **state) {
  static const char *const expected[][16] = {
      {"add i32 %x, 5", "add nuw nsw", "sub nsw", "icmp ult", "icmp samesign", "2147483647", "add nsw i32 5, %x",
       "add nsw i1 ", "i65", "i32 poison>", "@extra.use", "range(", "@llvm.bswap", "@llvm.assume", "(i32 %x, i32 %y)"},
      {"fmul float", "nsz", "0x7FF0000000000000", "-0.0", "fmul nnan half", "@llvm.minimum.", "fdiv", "nofpclass"},
      {"volatile", "!range", "align 1", "label %end, label %then", "dereferenceable", "@llvm.ctpop"},
  };
  for (uint32_t function = 0; function < COUNT_OF(expected); function++) {
    const char *text = mutants_of(*state, function, 1, 1500);
    for (const char *const *part = expected[function]; *part; part++)
      if (!strstr(text, *part)) fail_msg("no mutant has '%s'", *part);
  }
}

static void test_the_seed_decides(void **state) {
  assert_string_equal(mutants_of(*state, 0, 7, 100), mutants_of(*state, 0, 7, 100));
  assert_string_not_equal(mutants_of(*state, 0, 7, 100), mutants_of(*state, 0, 8, 100));
}

static void test_a_block_of_a_later_function_is_named(void **state) {
  Sandbox *box = *state;
  IrModule *module = parse_module(box, "define ptr @f() {\n  ret ptr blockaddress(@g, %next)\n}\n"
                                       "define void @g() {\n  br label %next\nnext:\n  ret void\n}\n");
  assert_contains(ir_extract(&box->arena, *ir_module_find(module, "f"), true), "ret ptr blockaddress(@g, %next)");
  ir_module_free(module);
}

static void test_syntax_for_an_older_llvm(void **state) {
  Sandbox *box = *state;
  static const struct {
    uint32_t major;
    const char *text, *older;
  } cases[] = {
      {17, "or disjoint <2 x i8> %nuw, splat (i8 3)", "or  <2 x i8> %nuw, <i8 3, i8 3>"},
      {18, "or disjoint <2 x i8> %x, splat (i8 3)", "or disjoint <2 x i8> %x, splat (i8 3)"},
      {18, "trunc nuw i8 %x to i1\nadd nuw i8 %x, 1", "trunc  i8 %x to i1\nadd nuw i8 %x, 1"},
      {18, "@f(i8 range(i8 0, 4) %x, ptr captures(none) %p)", "@f(i8  %x, ptr nocapture %p)"},
      {15, "attributes #0 = { memory(argmem: read) }\nmemory:", "attributes #0 = { \"effects\"  }\nmemory:"},
      {19, "call void @llvm.lifetime.end.p0(ptr %p)", "call void @llvm.lifetime.end.p0(i64 -1, ptr %p)"},
      {14, "@s = constant [8 x i8] c\"samesign\"", "@s = constant [8 x i8] c\"samesign\""},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_string_equal(ir_text_for_older_llvm(&box->arena, cases[i].text, cases[i].major), cases[i].older);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOX_TEST(test_each_kind_of_neighbour_is_made), SANDBOX_TEST(test_the_seed_decides),
      SANDBOX_TEST(test_a_block_of_a_later_function_is_named), SANDBOX_TEST(test_syntax_for_an_older_llvm)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
