/* Users' text stays text in every output, as read back by xmllint, the sqlite3 shell and Chromium. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/harness/pairs.h"

/* As it is written in IR, and as every output but JSON shows it. */
#define SUFFIX_IN_IR "_<script>document.title='x'</script>\\22&amp;';--]]>\\1B[2J\\0A\\FF\\C3\\A9"
#define NAME_SHOWN "src_<script>document.title='x'</script>\"&amp;';--]]>\\1B[2J\\0A\\FF\xc3\xa9"
#define FILE_NAME "c/<img src=x>'\".ll"
#define NOTE "</i><h2>note</h2>"

static void write_corpus(Sandbox *box) {
  sandbox_write(box, FILE_NAME, pair_text(box, PAIR_WRONG, 1, SUFFIX_IN_IR));
  write_pair(box, "c/right.ll", PAIR_RIGHT, 2);
  write_pair(box, "c/unsupported.ll", PAIR_UNSUPPORTED, 3);
  sandbox_write(box, "c/\xff\033.ll", "broken");
}

static void test_the_terminal_json_and_sql(void **state) {
  Sandbox *box = *state;
  write_corpus(box);
  Ran ran = IRVALIDATE(box, "sweep", "--verbose", "c");
  assert_contains(ran.out, FILE_NAME ": @" NAME_SHOWN ": incorrect");
  assert_lacks(ran.out, "\033");
  assert_lacks(ran.out, "\xff");
  assert_lacks(IRVALIDATE(box, "show", "1").out, "\033");
  assert_lacks(IRVALIDATE(box, "c/\xff\033.ll").err, "\033");
  assert_query(box, "SELECT file, function FROM counterexamples", FILE_NAME "|" NAME_SHOWN "\n");
  json_t *answers = json_lines(box, IRVALIDATE(box, "--json", FILE_NAME).out);
  assert_string_equal(json_text(json_array_get(answers, 0), "function"),
                      "src_<script>document.title='x'</script>\"&amp;';--]]>\033[2J\n\\FF\xc3\xa9");
  assert_int_equal(json_array_size(json_lines(box, IRVALIDATE(box, "sweep", "--json", "c").out)), 4);
}

static const char *xpath(Sandbox *box, const char *expression) {
  Ran ran = RUN(box, "xmllint", "--xpath", expression, "results.xml");
  assert_status(ran, 0);
  return ran.out;
}

static void test_junit(void **state) {
  Sandbox *box = *state;
  write_corpus(box);
  assert_status(IRVALIDATE(box, "sweep", "--junit=results.xml", "c"), 1);
  assert_string_equal(xpath(box, "concat(//@tests, //@failures, //@errors, //@skipped)"), "4111\n");
  assert_string_equal(xpath(box, "concat(count(//testcase), count(//failure), count(//error), count(//skipped))"),
                      "4111\n");
  assert_string_equal(xpath(box, "string(//testcase[failure]/@name)"), NAME_SHOWN "\n");
  assert_contains(xpath(box, "string(//failure)"), "i8 %x = 0");
}

static void test_what_failures_need(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "c/poison.ll",
                "define i1 @src(i1 %a, i1 %b) {\n  %r = select i1 %a, i1 %b, i1 false\n  ret i1 %r\n}\n"
                "define i1 @tgt(i1 %a, i1 %b) {\n  %r = and i1 %a, %b\n  ret i1 %r\n}\n");
  write_pair(box, "c/values.ll", PAIR_WRONG, 1);
  Ran ran = IRVALIDATE(box, "sweep", "--jobs=1", "--junit=results.xml", "c");
  assert_contains(ran.out, " (needs poison) [counterexample 1, new]");
  assert_contains(ran.out, "2 incorrect; needs: 1 values, 1 poison");
  assert_string_equal(xpath(box, "string(//failure/@type)"), "poison\n");
  assert_query(box, "SELECT needs FROM results; SELECT needs FROM counterexamples; SELECT needs FROM clusters",
               "poison\nvalues\npoison\nvalues\npoison\nvalues\n");
  assert_contains(IRVALIDATE(box, "show", "1").out, "(needs poison)");
  assert_contains(IRVALIDATE(box, "show", "--format=json", "1").out, "\"needs\":\"poison\"");
  assert_contains(IRVALIDATE(box, "reduce", "1").out, "; needs: poison\n");
  assert_contains(strstr(IRVALIDATE(box, "report").out, "Needs values (1)"), "Needs poison (1)");
}

/* It runs in a page of its own, beside the report, which allows no script. */
static const char inspector[] =
    "<meta charset=utf-8><iframe src=report.html width=1200 height=900></iframe><pre></pre><script>onload = () => {"
    "const page = frames[0].document, all = selector => [...page.querySelectorAll(selector)];"
    "const failure = page.querySelector('#triaged .failure'), sides = [...failure.querySelectorAll('.trace')];"
    "const wasHidden = !sides[0].checkVisibility();"
    "failure.querySelector('summary').click();"
    "const [left, right] = sides.map(side => side.getBoundingClientRect());"
    "document.querySelector('pre').textContent = encodeURI(JSON.stringify({title: page.title,"
    "  headings: all('h2').map(h => h.textContent).join(), foreign: all('script, img, link, [src]').length,"
    "  name: failure.querySelector('b').textContent, note: failure.querySelector('i').textContent,"
    "  opens: wasHidden && sides[0].checkVisibility(), beside: left.top == right.top && left.right < right.left,"
    "  value: all('#new .result .value')[0].textContent, bars: all('svg rect.incorrect').length,"
    "  deadLinks: all('a').filter(a => !page.querySelector(a.hash)).length})).replaceAll('&', '%26'); }</script>";

static json_t *inspect_in_browser(Sandbox *box, const char *browser) {
  sandbox_write(box, "inspector.html", inspector);
  Ran ran = RUN(box, "env", arena_printf(&box->arena, "HOME=%s", box->folder), browser, "--headless", "--disable-gpu",
                "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
                "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=profile",
                "--allow-file-access-from-files", "--dump-dom",
                arena_printf(&box->arena, "file://%s", sandbox_path(box, "inspector.html")),
                geteuid() == 0 ? "--no-sandbox" : NULL);
  assert_contains(ran.out, "<pre>%7B");
  char *decoded = arena_alloc(&box->arena, strlen(ran.out)), *end = decoded;
  for (const char *c = strstr(ran.out, "<pre>") + strlen("<pre>"); *c != '<'; c += *c == '%' ? 3 : 1)
    *end++ = *c == '%' ? (char)strtol((char[]){c[1], c[2], 0}, NULL, 16) : *c;
  return json_array_get(json_lines(box, decoded), 0);
}

static void test_the_page(void **state) {
  Sandbox *box = *state;
  write_corpus(box);
  IRVALIDATE(box, "sweep", "--label=<b>", "c");
  assert_status(IRVALIDATE(box, "triage", "1", "known", NOTE), 0);
  write_pair(box, "c/right.ll", PAIR_WRONG, 2);
  IRVALIDATE(box, "sweep", "--label=<b>", "c");
  assert_status(IRVALIDATE(box, "report", "--label=none"), 2);
  assert_status(IRVALIDATE(box, "report", "--label=<b>", "-o", "report.html"), 0);
  assert_lacks(sandbox_read(box, "report.html"), "<script");

  const char *browser = getenv("CHROMIUM") ? getenv("CHROMIUM") : "chromium";
  if (RUN(box, browser, "--version").status != 0) skip();
  json_t *page = inspect_in_browser(box, browser);
  assert_string_equal(json_text(page, "title"), "irvalidate: 1 new");
  assert_string_equal(json_text(page, "headings"), "Crashes, and files that could not be checked,New "
                                                   "failures,Regressions,Trend,Modules with code that is not proved,"
                                                   "Clusters,Slowest functions,Unsupported,Triaged and fixed failures");
  assert_string_equal(json_text(page, "name"), "@" NAME_SHOWN);
  assert_string_equal(json_text(page, "note"), NOTE);
  assert_string_equal(json_text(page, "value"), "4 (0x4)");
  assert_true(json_flag(page, "opens") && json_flag(page, "beside"));
  assert_int_equal(json_int(page, "bars"), 2);
  assert_int_equal(json_int(page, "foreign") + json_int(page, "deadLinks"), 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOX_TEST(test_the_terminal_json_and_sql), SANDBOX_TEST(test_junit),
                                     SANDBOX_TEST(test_what_failures_need), SANDBOX_TEST(test_the_page)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
