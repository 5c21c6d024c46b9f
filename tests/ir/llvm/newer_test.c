/* IR from an LLVM that is newer than 22. */
#include <string.h>

#include "ir/llvm/version.h"
#include "support/util.h"
#include "tests/harness/program.h"

static const char *as_read(Sandbox *box, const char *text) {
  const char *error = NULL;
  IrModule *module = ir_module_parse(&box->arena, "a.ll", text, strlen(text), &error);
  const char *printed = module ? ir_module_text(&box->arena, module) : error;
  ir_module_free(module);
  return printed;
}

/* The right column is what LLVM 22 makes of clang 23's bitcode for the left one. */
static void test_float_literals(void **state) {
  Sandbox *box = *state;
  static const char *const cases[][2] = {
      {"float 1.000000e-01", "float 0x3FB99999A0000000"},
      {"float f0x3DCCCCCD", "float 0x3FB99999A0000000"},
      {"float -inf", "float 0xFFF0000000000000"},
      {"float +snan(0x1)", "float 0x7FF0000020000000"},
      {"double -qnan", "double 0xFFF8000000000000"},
      {"double +nan(0x5)", "double 0x7FF8000000000005"},
      {"half -1.000000e-01", "half 0xHAE66"},
      {"bfloat 0x1.8p1", "bfloat 0xR4040"},
      {"x86_fp80 1.000000e-01", "x86_fp80 0xK3FFBCCCCCCCCCCCCCCCD"},
      {"fp128 f0x3FFF0000000000000000000000000001", "fp128 0xL00000000000000013FFF000000000000"},
      {"{ half, float } { half +inf, float 0.1 }", "{ half, float } { half 0xH7C00, float 0x3FB99999A0000000 }"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_contains(as_read(box, arena_printf(&box->arena, "@g = global %s", cases[i][0])),
                    as_read(box, arena_printf(&box->arena, "@g = global %s", cases[i][1])));
  assert_contains(as_read(box, "@g = global float 1.0e+99"), "invalid for type");
}

/* Each text needs respelling, and names `float` between a double's type and its literal. */
static void test_a_literal_keeps_its_own_type(void **state) {
  Sandbox *box = *state;
  static const char *const texts[] = {
      "@f = global float +inf\n@g = global double /* not a float */ 0.1",
      "%real = type double\n@f = global float 1.0\n@g = global %real 0.1\ndeclare void @h() noipa",
      "@g = global i8 0\ndefine double @f() noipa {\n%r = fadd double extractelement (<2 x double> zeroinitializer, "
      "i32 bitcast (float 0.0 to i32)), 0.1\nret double %r\n}"};
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    assert_contains(as_read(box, texts[i]), " 1.000000e-01");
}

static void test_null_that_is_all_ones(void **state) {
  (void)state;
  const char *layout = "e-m:o-p:64:64-pz1:64:64-peo3:32:32-po5:32:32";
  for (uint32_t space = 0; space < 8; space++)
    assert_int_equal(ir_null_is_all_ones(layout, space), space == 3 || space == 5);
  assert_true(ir_null_is_all_ones("po:32:32", 0));
  assert_false(ir_null_is_all_ones("", 0));
}

static void test_names_and_strings_stay(void **state) {
  const char *text = as_read(*state, "@noipa = global [4 x i8] c\"+inf\"\n"
                                     "define float @f(float %-inf) {\nflatten:\n"
                                     "  %x.1 = fadd float %-inf, -inf\n  ret float %x.1\n}\n");
  assert_contains(text, "@noipa = global [4 x i8] c\"+inf\"");
  assert_contains(text, "flatten:\n  %x.1 = fadd float %-inf, 0xFFF0000000000000");
}

static const char *verdict_of(Sandbox *box, const char *signature, const char *source, const char *target) {
  sandbox_write(box, "p.ll",
                arena_printf(&box->arena,
                             "define float @src%1$s {\n%2$s\nret float %%r\n}\n"
                             "define float @tgt%1$s {\n%3$s\nret float %%r\n}\n",
                             signature, source, target));
  return IRVALIDATE(box, "--no-db", "p.ll").out;
}

static void test_nothing_is_dropped(void **state) {
  Sandbox *box = *state;
  if (ir_llvm_major() >= LLVM_23) skip();
  const char *plain = "%r = sitofp i8 %x to float", *flagged = "%r = sitofp nsz i8 %x to float ; a comment";
  assert_contains(verdict_of(box, "(i8 %x)", plain, flagged), "unsupported: metadata !fast_math_on_int_to_fp");
  assert_contains(verdict_of(box, "(i8 %x)", flagged, flagged), "correct (identical)");

  const char *dead = "(ptr dead_on_return(4) %p) noipa", *stores = "store i8 1, ptr %p\n%r = fneg float 1.0";
  assert_contains(verdict_of(box, dead, stores, "store i8 1, ptr %p\n%r = fadd float -1.0, 0.0"), ": correct");
  assert_contains(verdict_of(box, dead, stores, "%r = fneg float 1.0"), "dead_on_return with a size");
  sandbox_write(box, "p.ll",
                "define void @src(ptr dead_on_return(4) %p) { ret void }\n"
                "define void @tgt(ptr dead_on_return(8) %p) { ret void }\n");
  assert_status(IRVALIDATE(box, "--no-db", "p.ll"), 3);

  assert_contains(as_read(box, "declare void @f() denormal_fpenv(ieee|positivezero, float: preservesign)"),
                  "\"denormal-fp-math\"=\"ieee,positive-zero\" \"denormal-fp-math-f32\"=\"preserve-sign\"");
}

static void test_dead_bytes_are_not_read(void **state) {
  Sandbox *box = *state;
  const char *load = "%r = load float, ptr %p", *call = "call void @g(ptr dead_on_return(4) %p)";
  sandbox_write(box, "p.ll",
                arena_printf(&box->arena,
                             "declare void @g(ptr) memory(none) nounwind willreturn\n"
                             "declare void @h(ptr)\n"
                             "define float @src(ptr %%p) {\n%1$s\n%2$s\nret float %%r\n}\n"
                             "define float @tgt(ptr %%p) {\n%2$s\n%1$s\nret float %%r\n}\n"
                             "define void @src2(ptr %%p) {\ncall void @h(ptr %%p)\nret void\n}\n"
                             "define void @tgt2(ptr %%p) {\ncall void @h(ptr dead_on_return(4) %%p)\nret void\n}\n",
                             load, call));
  assert_contains(IRVALIDATE(box, "--no-db", "p.ll").out, "2 functions: 0 correct");
}

static void test_unknown_keywords(void **state) {
  Sandbox *box = *state;
  static const char *const known[] = {"  %a = add nuw nsw i8 %x, 1",
                                      "  %\"a = b\" = icmp samesign ult <2 x i8> %x, %y",
                                      "  store atomic volatile ptr null, ptr %p seq_cst, align 8",
                                      "  %1 = getelementptr inbounds nuw %struct.a, ptr %p, i64 1",
                                      "  %f = fcmp fast une double %x, %y",
                                      "  tail call fastcc void @f()",
                                      "  br label %next",
                                      "  unreachable"};
  for (size_t i = 0; i < COUNT_OF(known); i++)
    assert_null(ir_unknown_keywords(&box->arena, known[i]));
  assert_string_equal(ir_unknown_keywords(&box->arena, "  %r = atomicrmw elementwise add ptr %p"), "elementwise");
  assert_string_equal(ir_unknown_keywords(&box->arena, "  %r = mul nsw some flag i8 %x, 2"), "some flag");
}

/* An opt that takes fabs nsz of a zero for any zero, which LLVM 22 allows. */
static void write_opt(Sandbox *box, const char *version) {
  sandbox_write(box, "opt",
                arena_printf(&box->arena,
                             "#!/bin/sh\n[ \"$1\" = --version ] && exec echo LLVM version %s\n"
                             "sed 's/ret float %%r/ret float -0.0/'\n",
                             version));
  assert_status(RUN(box, "chmod", "+x", "opt"), 0);
}

static void test_the_rules_are_those_of_the_tool(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "a.ll",
                "define float @f() {\n  %r = call nsz float @llvm.fabs.f32(float 0.0)\n  ret float %r\n}\n"
                "!llvm.ident = !{!0}\n!0 = !{!\"clang version 23.1.0\"}\n");
  write_opt(box, "22.1.0");
  assert_status(IRVALIDATE(box, "--opt=./opt", "--passes=instcombine", "a.ll"), 0);
  assert_status(IRVALIDATE(box, "--opt=./opt", "--passes=instcombine", "--langref=23", "a.ll"), 1);
  write_opt(box, "24.0.0git");
  assert_status(SHELL(box, "sed -i /^!/d a.ll; $IRVALIDATE --db=b.db --opt=./opt --passes=instcombine a.ll"), 1);
  assert_status(IRVALIDATE(box, "reduce", "--db=b.db", "1"), 0);
}

static void test_the_rules_are_those_of_the_writer(void **state) {
  Sandbox *box = *state;
  if (ir_llvm_major() >= LLVM_23) skip();
  static const struct {
    const char *evidence;
    int status;
  } rows[] = {{"", 0},
              {"@c = constant float f0x3DCCCCCD\n", 1},
              {"declare void @g() denormal_fpenv(preservesign)\n", 1},
              {"define float @g(ptr %p) {\n%v = load float, ptr %p, !nofpclass !{i32 3}\nret float %v\n}\n", 1},
              {"!llvm.ident = !{!0, !1}\n!0 = !{!\"clang version 22.1.0\"}\n!1 = !{!\"clang version 23.1.0\"}\n", 1}};
  for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
    sandbox_write(
        box, "p.ll",
        arena_printf(&box->arena,
                     "define float @src() {\n%%r = call nsz float @llvm.fabs.f32(float 0.0)\nret float %%r\n}\n"
                     "define float @tgt() {\nret float -0.0\n}\n%s",
                     rows[i].evidence));
    assert_status(IRVALIDATE(box, "--no-db", "p.ll"), rows[i].status);
  }
}

static void test_the_self_check_can_fail(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "blind", "#!/bin/sh\nsed 's/ nnan / /' | \"$IRVALIDATE\" \"$@\"\n");
  Ran ran = SHELL(box, "chmod +x blind; ROOT/scripts/self-check ./blind");
  assert_status(ran, 1);
  assert_contains(ran.err, "src_fadd_nnan");
  assert_lacks(ran.err, "src_fadd_ninf");
}

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOX_TEST(test_float_literals),
                                     SANDBOX_TEST(test_names_and_strings_stay),
                                     SANDBOX_TEST(test_nothing_is_dropped),
                                     SANDBOX_TEST(test_unknown_keywords),
                                     SANDBOX_TEST(test_dead_bytes_are_not_read),
                                     SANDBOX_TEST(test_the_rules_are_those_of_the_tool),
                                     SANDBOX_TEST(test_the_rules_are_those_of_the_writer),
                                     SANDBOX_TEST(test_a_literal_keeps_its_own_type),
                                     SANDBOX_TEST(test_null_that_is_all_ones),
                                     SANDBOX_TEST(test_the_self_check_can_fail)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
