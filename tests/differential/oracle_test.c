/* The brute-force oracle by itself, on pairs whose answers follow from the LangRef. The answers are model-labelled. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

#include "ir/llvm/import.h"
#include "support/util.h"
#include "tests/differential/oracle/oracle.h"

/* A side is "PARAMETER ATTRIBUTES|FUNCTION ATTRIBUTES|BODY", or a body alone. The attributes are those of %p. A ';'
 * ends a line. The function returns %r, or 0 if the body has none. */
typedef struct {
  const char *source, *target;
  Truth truth;
} Case;

static const char declarations[] = "@g = global [2 x i8] zeroinitializer, align 2\n@flag = global i8 0\n"
                                   "@link = global ptr null\n@A = external constant ptr\n"
                                   "declare void @touch(ptr) nounwind\ndeclare void @take(i64) nounwind\n"
                                   "declare void @raise() memory(inaccessiblemem: readwrite)\n"
                                   "declare i2 @get() nounwind memory(inaccessiblemem: readwrite)\n"
                                   "declare i32 @personality(...)\n"
                                   "!0 = !{!\"root\"}\n!1 = !{!\"char\", !0, i64 0}\n!2 = !{!\"int\", !1, i64 0}\n"
                                   "!3 = !{!\"float\", !1, i64 0}\n!4 = !{!\"S\", !2, i64 0}\n"
                                   "!10 = !{!1, !1, i64 0}\n!11 = !{!2, !2, i64 0}\n!12 = !{!3, !3, i64 0}\n"
                                   "!13 = !{!4, !2, i64 0}\n!20 = distinct !{!20}\n!21 = distinct !{!21, !20}\n"
                                   "!30 = !{!21}\n";

static const char *function_text(Arena *arena, const char *name, const char *side) {
  char *body = arena_strdup(arena, side);
  const char *parameter = strchr(body, '|') ? strsep(&body, "|") : "";
  const char *function = strchr(body, '|') ? strsep(&body, "|") : "";
  for (char *end = body; (end = strchr(end, ';'));)
    *end = '\n';
  return arena_printf(arena,
                      "define i2 @%s(i2 %%x, i1 noundef %%c, ptr %s %%p, ptr %%q) %s personality ptr @personality {\n"
                      "entry:\n%s\nret i2 %s\n}\n",
                      name, parameter, function, body, strstr(body, "%r =") ? "%r" : "0");
}

static void check_cases(const Case *cases, size_t count) {
  static const char *const names[] = {"refines", "fails", "likely refines", "open", "foreign"};
  uint32_t wrong = 0;
  for (const Case *c = cases; c < cases + count; c++) {
    Arena arena = {0};
    const char *error = NULL, *input = "";
    const char *pair_text =
        arena_printf(&arena, "%s%s", function_text(&arena, "src", c->source), function_text(&arena, "tgt", c->target));
    const char *text = arena_printf(&arena, "%s%s", declarations, pair_text);
    IrModule *module = ir_module_parse(&arena, "pair", text, strlen(text), &error);
    if (!module) fail_msg("%s\n%s", error, pair_text);
    const Pair *pair = ir_import_pair(&arena, *ir_module_find(module, "src"), *ir_module_find(module, "tgt"),
                                      (ImportOptions){.vscale = 1}, &(Unsupported){0});
    assert_non_null(pair);
    Truth truth = oracle_judge(&arena, pair, (OracleOptions){.outside_undef = true, .budget = 100000}, &input);
    if (truth != c->truth) print_error("%s, not %s: %s\n%s", names[truth], names[c->truth], input, pair_text);
    wrong += truth != c->truth;
    ir_module_free(module);
    arena_free(&arena);
  }
  assert_int_equal(wrong, 0);
}

#define CASES(name, ...)                                                                                               \
  static void name(void **state) {                                                                                     \
    (void)state;                                                                                                       \
    static const Case cases[] = {__VA_ARGS__};                                                                         \
    check_cases(cases, COUNT_OF(cases));                                                                               \
  }

#define LOAD(pointer, rest) "%v = load i8, ptr " pointer rest "; %r = trunc i8 %v to i2;"
#define ATOMIC(name, order) name " = load atomic i8, ptr @g " order ", align 1, !noundef !{};"
#define STORE "store i8 1, ptr %p;"
#define STORE_G "store i8 1, ptr @g;"
#define TOUCH "call void @touch(ptr %p);"
#define IF(first, second) "br i1 %c, label %a, label %b; a:;" first "; br label %j; b:;" second "; br label %j; j:;"

CASES(values, {"%r = add i2 %x, %x", "%r = shl i2 %x, 1", TRUTH_REFINES},
      {"%r = shl i2 %x, 1", "%r = add i2 %x, %x", TRUTH_FAILS}, {"%r = freeze i2 %x", "%r = xor i2 %x, 0", TRUTH_FAILS},
      {"%r = add i2 %x, 1", "%r = add nsw i2 %x, 1", TRUTH_FAILS},
      {"%r = udiv i2 1, %x", "%r = urem i2 1, 0", TRUTH_FAILS}, {"br label %l; l: br label %l; d:", "", TRUTH_FAILS},
      {"|mustprogress|br label %l; l: br label %l; d:", "", TRUTH_REFINES},
      {"%f = sitofp i2 %x to half; %g = fmul half %f, 0.5; %r = fptosi half %g to i2", "%r = sdiv i2 %x, 1",
       TRUTH_FAILS},
      {"%f = uitofp i2 %x to half; %g = fmul half %f, 0.5; %r = fptoui half %g to i2", "%r = lshr i2 %x, 1",
       TRUTH_REFINES},
      {"%r = ptrtoint ptr @touch to i2", "", TRUTH_FOREIGN})

CASES(undef_from_outside,
      {"%v = call i2 @get(); %r = shl i2 %v, 1", "%v = call i2 @get(); %r = add i2 %v, %v", TRUTH_FAILS},
      {"%v = call noundef i2 @get(); %r = shl i2 %v, 1", "%v = call i2 @get(); %r = add i2 %v, %v", TRUTH_REFINES},
      {"%v = load i8, ptr @g; %t = trunc i8 %v to i2; %r = shl i2 %t, 1",
       "%v = load i8, ptr @g; %t = trunc i8 %v to i2; %r = add i2 %t, %t", TRUTH_FAILS})

CASES(callees,
      {"%l = alloca i8; store i8 1, ptr %l; call void @touch(ptr %l)",
       "%l = alloca i8; store i8 2, ptr %l; call void @touch(ptr %l)", TRUTH_FAILS},
      {"%l = alloca i8; call void @touch(ptr %l); store i8 1, ptr %l", "%l = alloca i8; call void @touch(ptr %l)",
       TRUTH_LIKELY},
      {"%l = alloca i8; call void @touch(ptr %l); store i8 1, ptr %l; call void @touch(ptr null)",
       "%l = alloca i8; call void @touch(ptr %l); call void @touch(ptr null)", TRUTH_FAILS},
      {"%l = alloca i8; call void @touch(ptr captures(none) %l); store i8 1, ptr %l; call void @touch(ptr null)",
       "%l = alloca i8; call void @touch(ptr %l); call void @touch(ptr null)", TRUTH_LIKELY},
      {"%v = call i2 @get(); unreachable; d:", "unreachable; d:", TRUTH_FAILS},
      {"%v = call i2 @get() willreturn; unreachable; d:", "unreachable; d:", TRUTH_REFINES},
      {"%l = alloca i8; call void @touch(ptr %l)", "%l = alloca i8; tail call void @touch(ptr %l)", TRUTH_FAILS})

CASES(attributes, {"", "nonnull noundef||", TRUTH_FAILS},
      {STORE, "nonnull noundef dereferenceable(1) writeonly captures(none) initializes((0, 1))||" STORE, TRUTH_LIKELY},
      {STORE, "dereferenceable(2)||" STORE, TRUTH_FAILS}, {STORE, "align 2||" STORE, TRUTH_FAILS},
      {STORE, "readonly||" STORE, TRUTH_FAILS}, {STORE, "initializes((0, 2))||" STORE, TRUTH_FAILS},
      {STORE, "dead_on_return||" STORE, TRUTH_FAILS}, {LOAD("%p", ""), "writeonly||" LOAD("%p", ""), TRUTH_FAILS},
      {STORE LOAD("%p", ""), "writeonly||" STORE LOAD("%p", ""), TRUTH_LIKELY},
      {"dereferenceable(1)||", "writable dereferenceable(1)||", TRUTH_FAILS}, {TOUCH, "readonly||" TOUCH, TRUTH_FAILS},
      {TOUCH, "captures(address)||" TOUCH, TRUTH_FAILS}, {TOUCH, "captures(provenance)||" TOUCH, TRUTH_FAILS},
      {TOUCH, "call void @touch(ptr captures(address, read_provenance) %p)", TRUTH_FAILS},
      {"readonly||" TOUCH, "call void @touch(ptr readonly %p)", TRUTH_LIKELY},
      {"store ptr %p, ptr @link", "captures(address)||store ptr %p, ptr @link", TRUTH_FAILS},
      {STORE, "|memory(argmem: write)|" STORE, TRUTH_LIKELY}, {STORE_G, "|memory(argmem: write)|" STORE_G, TRUTH_FAILS},
      {TOUCH, "|willreturn|" TOUCH, TRUTH_FAILS}, {TOUCH, "|nosync|" TOUCH, TRUTH_FAILS},
      {TOUCH, "|nofree|" TOUCH, TRUTH_FAILS}, {STORE TOUCH, STORE TOUCH "%u = load i8, ptr %p", TRUTH_FAILS},
      {TOUCH, "call void @touch(ptr %p) memory(read)", TRUTH_FAILS},
      {"call void @touch(ptr %p) willreturn memory(read)", "", TRUTH_LIKELY},
      {"%r = call i2 @get()", "%r = call range(i2 0, 1) i2 @get()", TRUTH_FAILS})

#define ACROSS(store, load) "store i8 1, ptr %p" store ";" LOAD("%q", load)
#define IN_LOOP(before, inside)                                                                                        \
  before "; br label %l; l: %i = phi i1 [false, %entry], [true, %j];" inside "; br i1 %i, label %a, label %b;"         \
         "a: store i8 1, ptr @g, !noalias !30; br label %j; b: store i8 1, ptr @g, !alias.scope !30; br label %j;"     \
         "j: br i1 %i, label %e, label %l; e:"
#define DECLARE "call void @llvm.experimental.noalias.scope.decl(metadata !30)"

CASES(aliasing, {ACROSS("", ""), "noalias||" ACROSS("", ""), TRUTH_FAILS},
      {"noalias||" ACROSS("", ""), LOAD("%q", "") STORE, TRUTH_LIKELY},
      {"noalias||%u = load i8, ptr %p;" STORE_G, "noalias||%u = load i8, ptr %p; %w = load i8, ptr %q;" STORE_G,
       TRUTH_FAILS},
      {"noalias||" STORE, "noalias||%u = load i8, ptr @g;" STORE, TRUTH_LIKELY},
      {ACROSS(", !tbaa !11", ", !tbaa !12"), LOAD("%q", "") STORE, TRUTH_LIKELY},
      {ACROSS(", !tbaa !11", ", !tbaa !10"), LOAD("%q", "") STORE, TRUTH_FAILS},
      {LOAD("%p", ", !tbaa !13"), LOAD("%p", ", !tbaa !11"), TRUTH_LIKELY},
      {LOAD("%p", ", !tbaa !11"), LOAD("%p", ", !tbaa !13"), TRUTH_FAILS},
      {ACROSS(", !noalias !30", ", !alias.scope !30"), LOAD("%q", "") STORE, TRUTH_LIKELY},
      {ACROSS(", !noalias !30", ""), ACROSS(", !noalias !30", ", !alias.scope !30"), TRUTH_FAILS},
      {IN_LOOP("", DECLARE), IN_LOOP(DECLARE, ""), TRUTH_FAILS}, {IN_LOOP("", DECLARE), STORE_G, TRUTH_REFINES},
      {LOAD("%p", ""), LOAD("%p", ", !invariant.load !{}"), TRUTH_FAILS},
      {TOUCH LOAD("%p", ", !invariant.load !{}"), "%u = load i8, ptr @g;" TOUCH LOAD("%p", ""), TRUTH_LIKELY})

#define TRY(clauses, handler)                                                                                          \
  "invoke void @raise() to label %k unwind label %u; u: %e = landingpad {ptr, i32} " clauses ";" handler "; k:"
#define RESUME "resume {ptr, i32} %e"

CASES(unwinding, {"call void @raise()", "|nounwind|call void @raise()", TRUTH_FAILS},
      {TRY("cleanup", RESUME), "call void @raise()", TRUTH_REFINES},
      {TRY("cleanup", STORE_G RESUME), "call void @raise()", TRUTH_FAILS},
      {TRY("catch ptr null", "ret i2 1"), "|nounwind|" TRY("catch ptr null", "ret i2 1"), TRUTH_REFINES},
      {TRY("catch ptr @A", "ret i2 1"), "|nounwind|" TRY("catch ptr @A", "ret i2 1"), TRUTH_FAILS},
      {TRY("cleanup catch ptr @A", STORE_G RESUME), TRY("catch ptr @A", STORE_G RESUME), TRUTH_FAILS},
      {TRY("filter [1 x ptr] [ptr @A]", "ret i2 1"), TRY("catch ptr @A", "ret i2 1"), TRUTH_FAILS},
      {STORE "call void @raise();" STORE, "call void @raise();" STORE, TRUTH_FAILS})

#define PASS_ADDRESS(cast) "%i = " cast " ptr %p to i64; call void @take(i64 %i)"

CASES(addresses, {PASS_ADDRESS("ptrtoint"), PASS_ADDRESS("ptrtoaddr"), TRUTH_FAILS},
      {PASS_ADDRESS("ptrtoaddr"), PASS_ADDRESS("ptrtoint"), TRUTH_LIKELY},
      {PASS_ADDRESS("ptrtoaddr"), "captures(none)||" PASS_ADDRESS("ptrtoaddr"), TRUTH_FAILS},
      {"%i = ptrtoint ptr %p to i64; %n = inttoptr i64 %i to ptr; store i8 1, ptr %n", STORE, TRUTH_LIKELY},
      {"%r = ptrtoint ptr %p to i2", "", TRUTH_FAILS},
      {"%l = alloca i8, align 4; %r = ptrtoint ptr %l to i2", "", TRUTH_REFINES},
      {"%l = alloca i8; %r = ptrtoint ptr %l to i2", "", TRUTH_OPEN})

#define WRITE_BACK "%o = load i8, ptr %p; store i8 %o, ptr %p;"
#define SIGNAL(order) "store atomic i8 1, ptr @flag " order ", align 1;"
#define WAIT(order) "%w = load atomic i8, ptr @flag " order ", align 1;"
#define DIFFERENCE(a, b) "%d = sub i8 " a ", " b "; %r = trunc i8 %d to i2"

CASES(
    threads,
    {IF(STORE_G, ""), "%o = load i8, ptr @g; %n = select i1 %c, i8 1, i8 %o; store i8 %n, ptr @g", TRUTH_FAILS},
    {STORE, WRITE_BACK STORE, TRUTH_LIKELY}, {STORE TOUCH, STORE TOUCH WRITE_BACK, TRUTH_FAILS},
    {"writable dereferenceable(1)||" TOUCH, "writable dereferenceable(1)||" WRITE_BACK TOUCH, TRUTH_LIKELY},
    {"writable dereferenceable(1)||" TOUCH, "writable dereferenceable(1)||" TOUCH WRITE_BACK, TRUTH_FAILS},
    {"noalias writable dereferenceable(1)||" WAIT("acquire"), WAIT("acquire") WRITE_BACK, TRUTH_LIKELY},
    {STORE_G SIGNAL("release"), SIGNAL("release") STORE_G, TRUTH_FAILS},
    {SIGNAL("release") STORE_G, STORE_G SIGNAL("release"), TRUTH_LIKELY},
    {STORE_G SIGNAL("release"), STORE_G SIGNAL("monotonic"), TRUTH_FAILS},
    {STORE_G SIGNAL("release"), STORE_G "fence release;" SIGNAL("monotonic"), TRUTH_LIKELY},
    {STORE_G "fence release", "fence release;" STORE_G, TRUTH_FAILS},
    {WAIT("acquire") LOAD("@g", ""), LOAD("@g", "") WAIT("acquire"), TRUTH_FAILS},
    {LOAD("@g", "") WAIT("acquire"), WAIT("acquire") LOAD("@g", ""), TRUTH_LIKELY},
    {ATOMIC("%v", "unordered") "%r = trunc i8 %v to i2", LOAD("@g", ""), TRUTH_FAILS},
    {ATOMIC("%v", "unordered") DIFFERENCE("%v", "%v"),
     ATOMIC("%v", "unordered") ATOMIC("%w", "unordered") DIFFERENCE("%v", "%w"), TRUTH_FAILS},
    {ATOMIC("%v", "unordered") ATOMIC("%w", "unordered") DIFFERENCE("%v", "%w"), "", TRUTH_LIKELY},
    {SIGNAL("unordered"), "store atomic i8 2, ptr @flag unordered, align 1;" SIGNAL("unordered"), TRUTH_FAILS},
    {"%o = atomicrmw or ptr @g, i8 1 monotonic",
     "%o = load atomic i8, ptr @g monotonic, align 1; %n = or i8 %o, 1; store atomic i8 %n, ptr @g monotonic, align 1",
     TRUTH_FAILS},
    {"fence acquire", "|nosync|fence acquire", TRUTH_FAILS})

CASES(volatile_accesses, {"%v = load volatile i8, ptr %p", "", TRUTH_FAILS},
      {"%v = load volatile i8, ptr %p", "captures(none)||%v = load volatile i8, ptr %p", TRUTH_FAILS},
      {"%v = load volatile i8, ptr %p;" STORE_G, "%v = load volatile i8, ptr %p;" STORE_G STORE_G, TRUTH_LIKELY},
      {"%v = load volatile i8, ptr %p; %w = load volatile i8, ptr %p;" DIFFERENCE("%v", "%w"),
       "%v = load volatile i8, ptr %p; %w = load volatile i8, ptr %p", TRUTH_FAILS},
      {"store volatile i8 1, ptr @g; unreachable; d:", "unreachable; d:", TRUTH_FAILS})

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(values),
      cmocka_unit_test(undef_from_outside),
      cmocka_unit_test(callees),
      cmocka_unit_test(attributes),
      cmocka_unit_test(aliasing),
      cmocka_unit_test(unwinding),
      cmocka_unit_test(addresses),
      cmocka_unit_test(threads),
      cmocka_unit_test(volatile_accesses),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
