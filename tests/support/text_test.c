#include <string.h>

#include "support/hash.h"
#include "support/text.h"
#include "tests/harness/program.h"

static void test_what_is_escaped(void **state) {
  Arena *arena = &((Sandbox *)*state)->arena;
  assert_string_equal(text_printable(arena, "caf\xc3\xa9 \xf0\x9f\x98\x80"), "caf\xc3\xa9 \xf0\x9f\x98\x80");
  assert_string_equal(text_printable(arena, "a\033[2J\n\x7f\xc2\x9b"), "a\\1B[2J\\0A\\7F\\C2\\9B");
  const char reordering[] = {'a', '\xe2', '\x80', '\xae', 'b', '\xe2', '\x81', '\xa6', 0};
  assert_string_equal(text_printable(arena, reordering), "a\\E2\\80\\AEb\\E2\\81\\A6");
  assert_string_equal(text_utf8(arena, "a\033\n\xc2\x9b"), "a\033\n\xc2\x9b");
  assert_string_equal(text_utf8(arena, "\xff \xc0\x80 \xed\xa0\x80 \xe2\x82"), "\\FF \\C0\\80 \\ED\\A0\\80 \\E2\\82");
}

/* Jansson has a validator of its own: we must change exactly the strings that it refuses, into ones that it takes. */
static void test_validity_against_jansson(void **state) {
  Arena *arena = &((Sandbox *)*state)->arena;
  static const char bytes[] = "a\x7f\x80\x8f\x90\x9f\xa0\xbf\xc0\xc2\xdf\xe0\xed\xef\xf0\xf4\xf5";
  Random random = {1};
  for (int round = 0; round < 100000; round++) {
    char text[5] = "";
    for (uint32_t i = 0, length = 1 + random_below(&random, 4); i < length; i++)
      text[i] = bytes[random_below(&random, sizeof bytes - 1)];
    const char *valid = text_utf8(arena, text);
    json_t *before = json_string(text), *after = json_string(valid);
    assert_int_equal(before != NULL, strcmp(valid, text) == 0);
    assert_non_null(after);
    json_decref(before);
    json_decref(after);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOX_TEST(test_what_is_escaped), SANDBOX_TEST(test_validity_against_jansson)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
