/* Files as people save them, and files that are not what they should be. */
#include <string.h>

#include "support/util.h"
#include "tests/harness/modules.h"

static const char plain[] = "; a note\n@text = constant [2 x i8] c\"(;\"\n"
                            "define i8 @f(i8* %p) {\n  %x = load i8, i8* %p\n  ret i8 %x\n}\n";

static const char *error_in(Sandbox *box, const char *file) {
  const char *error = NULL;
  assert_null(ir_module_read(&box->arena, sandbox_path(box, file), &error));
  return error + strlen(box->folder) + 1;
}

static void test_other_forms_of_one_file_read_alike(void **state) {
  Sandbox *box = *state;
  static const char *const commands[] = {
      "sed 's/$/\\r/' a.ll", "printf '\\xef\\xbb\\xbf'; cat a.ll", "head -c -1 a.ll",
      "llvm-as-14 < a.ll",   "llvm-as-14 < a.ll | llvm-dis-14",
  };
  sandbox_write(box, "a.ll", plain);
  IrModule *expected = parse_module(box, plain);
  for (size_t i = 0; i < COUNT_OF(commands); i++) {
    assert_status(SHELL(box, arena_printf(&box->arena, "(%s) > 'é b.ll'", commands[i])), 0);
    const char *error = "";
    IrModule *module = ir_module_read(&box->arena, sandbox_path(box, "é b.ll"), &error);
    assert_string_equal(error, "");
    assert_true(ir_identical(*ir_module_find(expected, "f"), *ir_module_find(module, "f")));
    ir_module_free(module);
  }
  ir_module_free(expected);
}

static void test_the_message_names_the_cause(void **state) {
  Sandbox *box = *state;
  static const char *const cases[][2] = {
      {"true", "b:1:1: the file is empty"},
      {"iconv -t UTF-16 a.ll", "UTF-16"},
      {"iconv -t UTF-16BE a.ll", "UTF-16"},
      {"echo 'int main(void) { return 0; }'", "looks like C"},
      {"printf '/* a note */\\n#include <stdio.h>\\n'", "looks like C"},
      {"head -c -3 a.ll", "cut off"},
      {"head -c -18 a.ll", "cut off"},
      {"head -c 38 a.ll", "cut off"},
      {"llvm-as-14 < a.ll | head -c 400", "cut off or damaged"},
      {"gzip < a.ll", "binary file"},
      {"sed 's/^  /\\xc2\\xa0 /' a.ll", "b:4:1: this line has a non-breaking space"},
      {"sed 's/c\"(;\"/c\\xe2\\x80\\x9cab\\xe2\\x80\\x9d/' a.ll", "typographic quote"},
      {"echo '; *** IR Dump After GVNPass on f ***'; sed '2d; s/load i8, i8. %p/load i8, ptr @text/' a.ll",
       "'@text': this is a dump of one function, without the globals, types and metadata that it uses; dump it again "
       "with -print-module-scope"},
      {"echo '; *** IR Dump After GVNPass on f ***'; sed 's/load i8, i8. %p/getelementptr %S, ptr %p, i32 1/' a.ll",
       "-print-module-scope"},
      {"for p in A B; do echo \"*** IR Dump After $p on f ***\"; cat a.ll; done", "a log of several dumps"},
      {"for p in A B; do echo \"; *** IR Dump After $p on f ***\"; cat a.ll; done", "a log of several dumps"},
      {"echo '*** IR Dump At Start ***'; cat a.ll", "banner of a dump"},
      {"sed 's/@f(/@f(char*)(/' a.ll", "turn off 'Demangle identifiers'"},
      {"sed 's/@f(/@ns::f(char*)(/' a.ll", "turn off 'Demangle identifiers'"},
      {"sed 's/) {/) !dbg !4 {/' a.ll", "turn off Compiler Explorer's filters"},
      {"echo '```llvm'; cat a.ll", "Markdown fence"},
      {"grep --color=always -e define -e '$' a.ll", "colour codes"},
      {"cat -n a.ll", "line number"},
      {"sed 's/^/> /' a.ll", "quoted as in a mail"},
      {"diff -u /dev/null a.ll", "this is a diff"},
      {"sed 's/load/fetch/' a.ll", "b:4:8: expected instruction opcode (misspelt, or from an LLVM newer"},
      {"sed 's/i8\\* %p)/ptr novel %p)/' a.ll; echo '!0 = !{!\"clang version 99.0.0\"}'", "from LLVM 99"},
      {"sed 's/load i8, i8. %p/add i8 %x, 1/' a.ll", "b:4:3: invalid IR: Only PHI nodes"},
  };
  sandbox_write(box, "a.ll", plain);
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    SHELL(box, arena_printf(&box->arena, "(%s) > b", cases[i][0]));
    assert_contains(error_in(box, "b"), cases[i][1]);
  }
  assert_contains(error_in(box, "none.ll"), "none.ll:1:1: No such file");
  assert_contains(error_in(box, "."), "directory");
}

static void test_limits_hold_before_parsing(void **state) {
  Sandbox *box = *state;
  assert_status(RUN(box, "truncate", "--size=5G", "huge.ll"), 0);
  assert_contains(error_in(box, "huge.ll"), "past the limit of 1024 MB");
  static const char *const openings[] = {"[1 x ", "{ ", "<{ "};
  for (size_t i = 0; i < COUNT_OF(openings); i++) {
    sandbox_write(box, "deep.ll",
                  arena_printf(&box->arena, "@g = external global %s", repeat_text(box, openings[i], 100000)));
    assert_contains(error_in(box, "deep.ll"), "nesting is past the limit");
  }
  sandbox_write(box, "wide.ll", "@g = global <2000000000 x i8> splat (i8 1)");
  assert_contains(error_in(box, "wide.ll"), "wide.ll:1:13: a vector is past the limit");
  sandbox_write(box, "long.ll", arena_printf(&box->arena, "@g = global i8 %s", repeat_text(box, "9", 1000000)));
  assert_contains(error_in(box, "long.ll"), "long.ll:1:16: a number is past the limit");
}

static void test_a_crash_in_the_reader_is_an_error(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "deep.ll", arena_printf(&box->arena, "@g = global ptr %s@g", repeat_text(box, "no_cfi ", 100000)));
  Ran ran = SHELL(box, "ulimit -s 1024; $IRVALIDATE deep.ll");
  assert_status(ran, 2);
  assert_contains(ran.err, "deep.ll:1:1: LLVM crashed while reading this");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOX_TEST(test_other_forms_of_one_file_read_alike), SANDBOX_TEST(test_the_message_names_the_cause),
      SANDBOX_TEST(test_limits_hold_before_parsing), SANDBOX_TEST(test_a_crash_in_the_reader_is_an_error)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
