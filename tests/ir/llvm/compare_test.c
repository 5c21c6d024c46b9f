/* `identical` is a proof, and a fingerprint stands for a verdict, so every change that has a meaning must show in both.
 */
#include <string.h>

#include "ir/llvm/whole.h"
#include "support/util.h"
#include "tests/harness/modules.h"

static const char original[] = "target datalayout = \"e\"\n"
                               "@table = constant [2 x i8] [i8 1, i8 2]\n"
                               "@exported = global i16 7\n"
                               "@spare = internal global i8 3\n"
                               "declare i8 @callee(i8) nounwind\n"
                               "define linkonce_odr void @optional() {\n  ret void\n}\n"
                               "define i8 @f(i8 noundef %x, ptr %p, <2 x i8> %v) {\n"
                               "entry:\n"
                               "  %slot = alloca i16, align 2\n"
                               "  %sum = add nsw i8 %x, 5\n"
                               "  %q = getelementptr i8, ptr @table, i8 %sum\n"
                               "  %y = load i8, ptr %q, align 1, !range !{i8 0, i8 9}\n"
                               "  %old = atomicrmw xchg ptr %p, i8 %y acquire\n"
                               "  %w = shufflevector <2 x i8> %v, <2 x i8> %v, <2 x i32> <i32 0, i32 3>\n"
                               "  %c = icmp ult i8 %y, %x\n"
                               "  switch i8 %x, label %a [i8 4, label %b]\n"
                               "a:\n"
                               "  %z = call i8 @callee(i8 %y) willreturn\n"
                               "  br label %b, !annotation !{!\"note\"}\n"
                               "b:\n"
                               "  %r = phi i8 [%z, %a], [0, %entry]\n"
                               "  ret i8 %r\n"
                               "}\n";

static IrModule *edited(Sandbox *box, const char *old, const char *new) {
  const char *text = original;
  assert_non_null(strstr(text, old));
  for (size_t done = 0; strstr(text + done, old);) {
    const char *place = strstr(text + done, old);
    done = (size_t)(place - text) + strlen(new);
    text = arena_printf(&box->arena, "%.*s%s%s", (int)(place - text), text, new, place + strlen(old));
  }
  return parse_module(box, text);
}

static void check_edits(Sandbox *box, const char *const (*edits)[2], size_t count, bool same) {
  IrModule *before = parse_module(box, original);
  for (size_t i = 0; i < count; i++) {
    IrModule *after = edited(box, edits[i][0], edits[i][1]);
    IrHandle f = *ir_module_find(before, "f"), g = *ir_module_find(after, "f");
    IrFingerprint a = ir_fingerprint(f), b = ir_fingerprint(g);
    if (ir_identical(f, g) != same || (memcmp(&a, &b, sizeof a) == 0) != same)
      fail_msg("%s -> %s", edits[i][0], edits[i][1]);
    ir_module_free(after);
  }
  ir_module_free(before);
}

static void test_changes_with_a_meaning_show(void **state) {
  static const char *const edits[][2] = {
      {"\"e\"", "\"E\""},
      {"i8 2]", "i8 3]"},
      {"= constant", "= global"},
      {" nounwind", ""},
      {"noundef ", ""},
      {"alloca i16", "alloca i8"},
      {"align 2", "align 4"},
      {"nsw", "nuw"},
      {"%x, 5", "%x, 6"},
      {"getelementptr i8", "getelementptr i16"},
      {"load", "load volatile"},
      {"i8 9}", "i8 8}"},
      {"xchg", "add"},
      {"acquire", "monotonic"},
      {"acquire", "syncscope(\"singlethread\") acquire"},
      {"i32 3>", "i32 poison>"},
      {"ult", "slt"},
      {"%y, %x", "%x, %y"},
      {"i8 4,", "i8 5,"},
      {" willreturn", ""},
      {"call i8", "tail call i8"},
      {"call i8", "call fastcc i8"},
      {"[0,", "[undef,"},
      {"@callee", "@other"},
  };
  check_edits(*state, edits, COUNT_OF(edits), false);
}

static void test_other_changes_do_not(void **state) {
  static const char *const edits[][2] = {
      {"%sum", "%total"}, {"entry", "start"}, {"\"note\"", "\"remark\""}, {"global i8 3", "global i8 4"}};
  check_edits(*state, edits, COUNT_OF(edits), true);
}

static void test_exported_symbols(void **state) {
  Sandbox *box = *state;
  static const char *const cases[][4] = {
      {"i16 7", "i16 8", "exported", "initialiser of an exported global changed"},
      {"= global i16 7", "= external global i16", "exported", "external definition was removed"},
      {"= global i16 7", "= internal global i16 7", "exported", "external definition became internal"},
      {"i8 @f", "internal i8 @g", "f", "external definition was removed"},
      {"i16 7", "[2 x i8] [i8 7, i8 0], align 2"},
      {"@spare", "@other"},
      {"linkonce_odr void @optional", "internal void @other"},
  };
  IrModule *before = parse_module(box, original);
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    IrModule *after = edited(box, cases[i][0], cases[i][1]);
    SymbolViolations violations = ir_symbol_violations(&box->arena, before, after, false);
    assert_int_equal(violations.count, cases[i][2] != NULL);
    VEC_EACH (violation, &violations) {
      assert_string_equal(violation->name, cases[i][2]);
      assert_string_equal(violation->reason, cases[i][3]);
      assert_true(violation->certain);
    }
    ir_module_free(after);
  }
  ir_module_free(before);
}

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOX_TEST(test_changes_with_a_meaning_show),
                                     SANDBOX_TEST(test_other_changes_do_not), SANDBOX_TEST(test_exported_symbols)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
