/* What scripts that were written for alive-tv rely on. */
#include "support/util.h"
#include "tests/harness/pairs.h"

static const char *summary(Sandbox *box, int correct, int incorrect, int errors) {
  return arena_printf(&box->arena,
                      "Summary:\n  %d correct transformations\n  %d incorrect transformations\n"
                      "  0 failed-to-prove transformations\n  %d Alive2 errors\n",
                      correct, incorrect, errors);
}

static void test_lines_summary_and_status(void **state) {
  Sandbox *box = *state;
  sandbox_write(
      box, "p.ll",
      arena_printf(&box->arena, "%s%s", pair_text(box, PAIR_RIGHT, 1, ""), pair_text(box, PAIR_WRONG, 2, "2")));
  Ran ran = SHELL(box, "ln -s $IRVALIDATE alive-tv; ./alive-tv -smt-to=5000 --src-unroll 2 -tgt-unroll=4 p.ll");
  assert_status(ran, 0);
  assert_contains(ran.out, "Transformation seems to be correct!\n");
  assert_contains(ran.out, "Transformation doesn't verify!\n\nERROR: Value mismatch\n");
  assert_contains(ran.out, summary(box, 1, 1, 0));
  assert_null(sandbox_read(box, "irvalidate.db"));
  assert_lacks(IRVALIDATE(box, "--alive-tv", "-quiet", "p.ll").out, "ERROR");
  assert_contains(IRVALIDATE(box, "--alive-tv", "-func=src", "p.ll", "p.ll").out, "correct! (syntactically equal)\n");
  sandbox_write(box, "u.ll", "define void @src() { ret void }\ndefine void @tgt() { ret void, !novel !{} }\n");
  ran = IRVALIDATE(box, "--alive-tv", "u.ll");
  assert_status(ran, 1);
  assert_contains(ran.out, summary(box, 0, 0, 1));
}

static void test_flags_change_the_question(void **state) {
  Sandbox *box = *state;
  static const struct {
    const char *source, *target, *flags, *line;
  } cases[] = {
      {"%r = mul i8 %x, 2", "%r = add i8 %x, %x", "", "doesn't verify"},
      {"%r = mul i8 %x, 2", "%r = add i8 %x, %x", "-disable-undef-input", "seems to be correct"},
      {"%r = mul i8 %x, 2", "%r = add i8 %x, %x", "--disable-undef-input=false", "doesn't verify"},
      {"%r = or i8 0, 0", "%r = and i8 %x, 0", "", "ERROR: Target is more poisonous than source"},
      {"%r = or i8 0, 0", "%r = and i8 %x, 0", "-disable-poison-input", "seems to be correct"},
      {"%r = or i8 0, 0", "%r = udiv i8 0, %x", "", "ERROR: Source is more defined than target"},
      {"%p = alloca i8\n%r = load i8, ptr %p", "%r = or i8 poison, 0", "", "seems to be correct"},
      {"%r = add i8 %x, 1", "%r = sub i8 %x, -1", "-bidirectional", "These functions seem to be equivalent!"},
      {"%r = add nsw i8 %x, 1", "%r = add i8 %x, 1", "-bidirectional", "Reverse transformation doesn't verify!"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    sandbox_write(
        box, "p.ll",
        arena_printf(&box->arena,
                     "define i8 @old(i8 %%x) {\n%s\nret i8 %%r\n}\ndefine i8 @new(i8 %%x) {\n%s\nret i8 %%r\n}\n",
                     cases[i].source, cases[i].target));
    Ran ran =
        SHELL(box, arena_printf(&box->arena, "$IRVALIDATE -alive-tv -src-fn=old -tgt-fn new %s p.ll", cases[i].flags));
    assert_contains(ran.out, cases[i].line);
  }
}

static void test_one_file_goes_through_a_pipeline(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "a.ll", "define i8 @f(i8 %x) {\n  %r = add i8 %x, 0\n  ret i8 %r\n}\n");
  assert_contains(SHELL(box, "ln -s $IRVALIDATE alive-tv; ./alive-tv a.ll").out, "seems to be correct!\n");
  assert_contains(IRVALIDATE(box, "--alive-tv", "-passes=dce", "a.ll").out, "(syntactically equal)");
}

static void test_a_function_answers_for_its_symbols(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "a.ll",
                "@v = global i8 1\ndefine void @f() { ret void }\ndefine ptr @g() { ret ptr @v }\n"
                "define void @h() { ret void }\n");
  sandbox_write(box, "b.ll",
                "@v = global i8 2\ndefine internal void @f() { ret void }\ndefine ptr @g() { ret ptr @v }\n"
                "define void @h() { ret void }\n");
  assert_contains(IRVALIDATE(box, "--alive-tv", "a.ll", "b.ll").out,
                  "1 correct transformations\n  1 incorrect transformations\n  1 failed-to-prove");
}

static void test_pipes_are_read_as_files_are(void **state) {
  Sandbox *box = *state;
  write_pair(box, "p.ll", PAIR_WRONG, 1);
  sandbox_write(box, "a.ll", "define i8 @f(i8 %x) {\n  %r = add i8 %x, 0\n  ret i8 %r\n}\n");
  assert_contains(SHELL(box, "cat p.ll | $IRVALIDATE --alive-tv -passes=dce /dev/stdin").out, summary(box, 0, 1, 0));
  assert_contains(SHELL(box, "$IRVALIDATE --alive-tv - < p.ll").out, summary(box, 0, 1, 0));
  assert_contains(SHELL(box, "$IRVALIDATE --alive-tv <(cat a.ll)").out, "Transformation seems to be correct!\n");
}

static void test_triples_and_signatures(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "a.ll", "target triple = \"riscv64\"\ndefine void @f() { ret void }\n");
  sandbox_write(box, "b.ll", "define void @f() { ret void }\n");
  Ran ran = IRVALIDATE(box, "--alive-tv", "b.ll", "a.ll");
  assert_status(ran, 255);
  assert_contains(ran.err, "Modules have different target triples");
  assert_status(IRVALIDATE(box, "--alive-tv", "a.ll", "a.ll"), 0);
  sandbox_write(box, "p.ll", "define void @src() { ret void }\ndefine void @tgt(i8 %x) { ret void }\n");
  ran = IRVALIDATE(box, "--alive-tv", "p.ll");
  assert_status(ran, 0);
  assert_contains(ran.out, "ERROR: Signature mismatch between src and tgt\n");
  assert_contains(ran.out, " 1 failed-to-prove");
  sandbox_write(box, "p.ll", "define void @src() { ret void }\ndefine i8 @tgt() { ret i8 0 }\n");
  ran = IRVALIDATE(box, "--alive-tv", "p.ll");
  assert_status(ran, 1);
  assert_contains(ran.out, "ERROR: program doesn't type check!");
}

static void test_pairs_may_have_any_suffix(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "p.ll", pair_text(box, PAIR_WRONG, 1, ".dot"));
  assert_contains(IRVALIDATE(box, "--alive-tv", "p.ll").out, summary(box, 0, 1, 0));
  assert_contains(IRVALIDATE(box, "p.ll").out, "@src.dot: incorrect");
}

static void test_refusals(void **state) {
  Sandbox *box = *state;
  write_pair(box, "p.ll", PAIR_RIGHT, 1);
  Ran ran = IRVALIDATE(box, "--alive-tv", "-smt-random-seed=1", "p.ll");
  assert_status(ran, 1);
  assert_contains(ran.err, "-smt-random-seed is not among");
  assert_contains(IRVALIDATE(box, "--alive-tv", "-smt-to=soon", "p.ll").err, "takes a number");
  assert_status(IRVALIDATE(box, "--alive-tv", "none.ll", "p.ll"), 255);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOX_TEST(test_lines_summary_and_status),         SANDBOX_TEST(test_flags_change_the_question),
      SANDBOX_TEST(test_one_file_goes_through_a_pipeline), SANDBOX_TEST(test_a_function_answers_for_its_symbols),
      SANDBOX_TEST(test_pipes_are_read_as_files_are),      SANDBOX_TEST(test_triples_and_signatures),
      SANDBOX_TEST(test_pairs_may_have_any_suffix),        SANDBOX_TEST(test_refusals)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
