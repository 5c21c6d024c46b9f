/* Every field of --json, with its type. Users' scripts read these, so the list may grow and never shrinks. */
#include <string.h>

#include "support/util.h"
#include "tests/harness/pairs.h"
#include "tests/harness/passes.h"

/* A '*' stands for some element of an array. */
static const char *const promised[][2] = {
    {"string", "function verdict reason bounds.* decided_by file target_file construct warning explanation status pass"
               " source_ir target_ir origin needs confirmed_by advice"},
    {"real", "ms stats.simulate.ms"},
    {"integer", "id instructions stats.simulate.asked stats.simulate.decided"},
    {"true", "cached"},
};
static const char *const promised_of_counterexamples[][2] = {
    {"string", "inputs.*.name inputs.*.type inputs.*.value memory.*.block memory.*.about memory.*.contents.*.value"
               " environment.* source.header source.result target.header target.result source.trace.*.block"
               " source.trace.*.inst source.trace.*.value source.trace.*.origin target.trace.*.inst difference.text"
               " difference.block difference.bits diff.*"},
    {"integer", "memory.*.contents.*.offset source.trace.*.skipped difference.lane difference.offset"},
    {"true", "source.trace.*.differs source.trace.*.aside"},
};

static const char pairs[] =
    "declare i8 @g()\n"
    "define <2 x i8> @src_lane(<2 x i8> %x) {\n  ret <2 x i8> %x\n}\n"
    "define <2 x i8> @tgt_lane(<2 x i8> %x) {\n  %r = xor <2 x i8> %x, <i8 0, i8 1>\n  ret <2 x i8> %r\n}\n"
    "define void @src_memory(ptr %p) {\n  %v = load i8, ptr %p\n  %w = xor i8 %v, 1\n  store i8 %w, ptr %p\n"
    "  ret void\n}\n"
    "define void @tgt_memory(ptr %p) {\n  ret void\n}\n"
    "define i8 @src_call() {\n  %r = call i8 @g()\n  ret i8 %r\n}\n"
    "define i8 @tgt_call() {\n  %r = call i8 @g()\n  ret i8 0\n}\n"
    "define i8 @src_long() {\ne:\n  br label %l\nl:\n  %i = phi i8 [0, %e], [%n, %l]\n  %n = add i8 %i, 1\n"
    "  %c = icmp ult i8 %n, 100\n  br i1 %c, label %l, label %r\nr:\n  ret i8 %n\n}\n"
    "define i8 @tgt_long() {\n  ret i8 99\n}\n"
    "define i32 @src_loop(i32 noundef %x) {\ne:\n  br label %l\nl:\n  %i = phi i32 [0, %e], [%n, %l]\n"
    "  %n = add i32 %i, 1\n  %c = icmp ult i32 %n, %x\n  br i1 %c, label %l, label %r\nr:\n  ret i32 %n\n}\n"
    "define i32 @tgt_loop(i32 noundef %x) {\ne:\n  br label %l\nl:\n  %i = phi i32 [0, %e], [%n, %l]\n"
    "  %n = sub i32 %i, -1\n  %c = icmp ugt i32 %x, %n\n  br i1 %c, label %l, label %r\nr:\n  ret i32 %n\n}\n"
    "define i8 @src_undefined() {\n  unreachable\n}\n"
    "define i8 @tgt_undefined() {\n  ret i8 1\n}\n";

static bool has(json_t *value, const char *path, const char *type) {
  static const char *const types[] = {"object", "array", "string", "integer", "real", "true", "false", "null"};
  if (!value || !*path) return value && strcmp(types[json_typeof(value)], type) == 0;
  size_t length = strcspn(path, ".");
  const char *rest = path + length + (path[length] == '.');
  if (*path != '*') return has(json_object_getn(value, path, length), rest, type);
  JSON_EACH (element, value)
    if (has(element, rest, type)) return true;
  return false;
}

static void assert_fields(Sandbox *box, json_t *answers, const char *prefix, const char *const row[2]) {
  for (char *rest = arena_strdup(&box->arena, row[1]); rest;) {
    const char *path = arena_printf(&box->arena, "%s%s", prefix, strsep(&rest, " "));
    if (!has(answers, path, row[0])) fail_msg("no answer has the %s %s", row[0], path);
  }
}

static void test_every_field(void **state) {
  Sandbox *box = *state;
  sandbox_write(box, "c/pairs.ll", pairs);
  write_pair(box, "c/unsupported.ll", PAIR_UNSUPPORTED, 1);
  sandbox_write(box, "c/two.src.ll", "define void @f() {\n  ret void\n}\n");
  sandbox_write(box, "c/two.tgt.ll", "define void @f() {\n  ret void\n}\n");
  sandbox_write(box, "collatz.ll", collatz_pair);
  sandbox_write(box, "a.c", "int half(int x) { return x / 2; }\n");
  const char *outputs[] = {
      IRVALIDATE(box, "sweep", "--json", "--verbose", "--stats", "--timeout=100", "c").out,
      IRVALIDATE(box, "--json", "--unroll=2", "--timeout=100", "collatz.ll").out,
      IRVALIDATE(box, "cc", "--json", WRONG_OPT(box), "--passes=sroa,wrong-half", "a.c").out,
  };
  json_t *answers = json_lines(box, IRVALIDATE(box, "sweep", "--json", "--verbose", "--timeout=100", "c").out);
  for (size_t i = 0; i < COUNT_OF(outputs); i++)
    json_array_extend(answers, json_lines(box, outputs[i]));
  for (size_t i = 0; i < COUNT_OF(promised); i++)
    assert_fields(box, answers, "*.", promised[i]);
  for (size_t i = 0; i < COUNT_OF(promised_of_counterexamples); i++)
    assert_fields(box, answers, "*.counterexample.", promised_of_counterexamples[i]);
}

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOX_TEST(test_every_field)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
