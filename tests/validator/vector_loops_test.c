/* Seeded loops over bytes of one buffer, through LLVM's vectoriser and unroller, against brute force. Two in three of
 * the results then get a mistake. The arrays may overlap in every way, and the trip count goes up to 31.
 * Other loops have their store replaced by a memset, memcpy or memmove, whether or not that is right.
 * Arguments: how many pairs, and the first seed. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ir/llvm/passes/passes.h"
#include "smt/solver/solvers.h"
#include "support/hash.h"
#include "support/util.h"
#include "tests/differential/oracle/oracle.h"
#include "tests/harness/program.h"
#include "validator/validate.h"

#define PICK(random, ...)                                                                                              \
  ((const char *const[]){__VA_ARGS__})[random_below(random, COUNT_OF(((const char *[]){__VA_ARGS__})))]

static const char *loop_text(Arena *arena, Random *random) {
  const char *index =
      PICK(random, "add i64 %i, 0", "add i64 %i, 0", "add i64 %i, 0", "add nuw nsw i64 %i, 1", "sub nsw i64 30, %i");
  const char *value = PICK(random, "add i8 %x, 3", "add i8 %x, %y", "xor i8 %x, %narrow", "sub i8 %x, %last",
                           "select i1 %small, i8 %y, i8 7");
  const char *sum = PICK(random, "add i8 %sum, %x", "xor i8 %sum, %v", "sub i8 %sum, %x", "add i8 0, 0",
                         "call i8 @llvm.umax.i8(i8 %sum, i8 %x)");
  const char *store = "store i8 %v, ptr %to";
  uint32_t place = random_below(random, 5);
  return arena_printf(
      arena,
      "@buffer = global [40 x i8] zeroinitializer\n"
      "define i8 @f(i5 noundef %%count, i3 noundef %%a.at, i3 noundef %%b.at) {\n"
      "entry:\n  %%n = zext i5 %%count to i64\n  %%a.offset = zext i3 %%a.at to i64\n  %%b.offset = zext i3 %%b.at to "
      "i64\n"
      "  %%a = getelementptr i8, ptr @buffer, i64 %%a.offset\n  %%b = getelementptr i8, ptr @buffer, i64 %%b.offset\n"
      "  %%empty = icmp eq i64 %%n, 0\n  br i1 %%empty, label %%exit, label %%loop\n"
      "loop:\n  %%i = phi i64 [ 0, %%entry ], [ %%i.next, %%latch ]\n"
      "  %%sum = phi i8 [ 1, %%entry ], [ %%sum.next, %%latch ]\n  %%last = phi i8 [ 2, %%entry ], [ %%x, %%latch ]\n"
      "  %%j = %s\n  %%from = getelementptr inbounds i8, ptr %%b, i64 %%j\n  %%x = load i8, ptr %%from, !noundef !{}\n"
      "  %%to = getelementptr inbounds i8, ptr %%a, i64 %%i\n  %%y = load i8, ptr %%to, !noundef !{}\n"
      "  %%narrow = trunc i64 %%i to i8\n  %%small = icmp ult i8 %%x, 100\n  %%v = %s\n  %%sum.next = %s\n  %s\n"
      "  br i1 %%small, label %%then, label %%latch\nthen:\n  %s\n  br label %%latch\n"
      "latch:\n  %%i.next = add nuw nsw i64 %%i, 1\n  %%done = icmp eq i64 %%i.next, %%n\n"
      "  br i1 %%done, label %%exit, label %%loop, !llvm.loop !0\n"
      "exit:\n  %%result = phi i8 [ 0, %%entry ], [ %%sum.next, %%latch ]\n  ret i8 %%result\n}\n"
      "!0 = distinct !{!0, !1, !2, !3, !4}\n!1 = !{!\"llvm.loop.vectorize.width\", i32 %s}\n"
      "!2 = !{!\"llvm.loop.interleave.count\", i32 %s}\n!3 = !{!\"llvm.loop.unroll.count\", i32 4}\n"
      "!4 = !{!\"llvm.loop.vectorize.predicate.enable\", i1 %s}\n",
      index, value, sum, place < 3 ? store : "", place == 3 ? store : "", PICK(random, "2", "4"),
      PICK(random, "1", "2"), PICK(random, "false", "false", "true"));
}

/* The same random state gives the same loop, with its store or with a call before it. */
static const char *idiom_text(Arena *arena, Random random, bool has_call) {
  const char *b = PICK(&random, "@buffer, i64 %b.offset", "@other, i64 %b.offset", "%a, i64 1", "%a, i64 -1");
  const char *c = PICK(&random, "@buffer, i64 %b.offset", "@other, i64 2", "@third, i64 0", "%a, i64 6", "%a, i64 7");
  bool descends = random_below(&random, 3) == 0, fills = random_below(&random, 2);
  const char *access = PICK(&random, "", "%seen = load i8, ptr %c\n  store i8 %seen, ptr @third", "store i8 9, ptr %c");
  const char *call = fills ? "call void @llvm.memset.p0.i64(ptr %a, i8 5, i64 %n, i1 false)"
                           : PICK(&random, "call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 %n, i1 false)",
                                  "call void @llvm.memmove.p0.p0.i64(ptr %a, ptr %b, i64 %n, i1 false)");
  const char *store = fills ? "store i8 5, ptr %to" : "store i8 %x, ptr %to";
  return arena_printf(
      arena,
      "@buffer = global [16 x i8] c\"abcdefghijklmnop\"\n@other = global [16 x i8] c\"ABCDEFGHIJKLMNOP\"\n"
      "@third = global i8 0\n"
      "define void @f(i3 noundef %%count, i2 noundef %%a.at, i3 noundef %%b.at) {\n"
      "entry:\n  %%n = zext i3 %%count to i64\n  %%last = add i64 %%n, -1\n  %%a.offset = zext i2 %%a.at to i64\n"
      "  %%b.offset = zext i3 %%b.at to i64\n  %%start = getelementptr inbounds i8, ptr @buffer, i64 1\n"
      "  %%a = getelementptr inbounds i8, ptr %%start, i64 %%a.offset\n"
      "  %%b = getelementptr inbounds i8, ptr %s\n  %%c = getelementptr inbounds i8, ptr %s\n"
      "  %%empty = icmp eq i64 %%n, 0\n  br i1 %%empty, label %%exit, label %%before\n"
      "before:\n  %s\n  br label %%loop\n"
      "loop:\n  %%i = phi i64 [ %s, %%before ], [ %%i.next, %%loop ]\n"
      "  %%from = getelementptr inbounds i8, ptr %%b, i64 %%i\n  %%x = load i8, ptr %%from\n"
      "  %%to = getelementptr inbounds i8, ptr %%a, i64 %%i\n  %s\n  %s\n"
      "  %%i.next = add nsw i64 %%i, %s\n  %%done = icmp eq i64 %%i.next, %s\n  br i1 %%done, label %%after, label "
      "%%loop\n"
      "after:\n  br label %%exit\nexit:\n  ret void\n}\n",
      b, c, has_call ? call : "", descends ? "%last" : "0", has_call ? "" : store, access, descends ? "-1" : "1",
      descends ? "-1" : "%n");
}

/* NULL if the text is not valid. */
static IrHandle *build(Arena *arena, const char *text, const char *passes) {
  IrModule *parsed = ir_module_parse(arena, "loop", text, strlen(text), &(const char *){NULL});
  if (!parsed) return NULL;
  ir_module_free(parsed);
  IrPassResult result =
      ir_run_passes(arena, &(IrPassRun){.input = ir_input_text("loop", text), .pipeline.passes = passes});
  assert_non_null(result.module);
  return arena_copy(arena, ir_module_find(result.module, "f"), sizeof(IrHandle));
}

/* One of the numbers in the function is off by a little, or one word is another. */
static const char *with_mistake(Arena *arena, Random *random, const char *text) {
  static const char *const words[][2] = {{"icmp ult", "icmp ugt"},
                                         {"icmp eq", "icmp uge"},
                                         {"= add", "= sub"},
                                         {"= add i", "= add nsw i"},
                                         {"= add <", "= add nuw <"},
                                         {"= or", "= and"},
                                         {"= and", "= xor"},
                                         {"%a,", "%b,"},
                                         {"%b,", "%a,"}};
  const char *begin = strchr(strstr(text, "define"), '\n'), *end = strstr(begin, "\n}");
  for (;;) {
    const char *at = begin + random_below(random, (uint32_t)(end - begin));
    int before = (int)(at - text);
    for (size_t i = 0; i < COUNT_OF(words); i++)
      if (!strncmp(at, words[i][0], strlen(words[i][0])))
        return arena_printf(arena, "%.*s%s%s", before, text, words[i][1], at + strlen(words[i][0]));
    if (!isdigit((unsigned char)*at) || at[-1] != ' ' || !strncmp(at - strlen("align "), "align ", strlen("align ")))
      continue;
    char *rest;
    long number = strtol(at, &rest, 10);
    if (*rest != ':')
      return arena_printf(arena, "%.*s%ld%s", before, text, number + (random_below(random, 2) ? 1 : -1), rest);
  }
}

typedef struct {
  uint64_t count, first_seed;
  uint32_t unchanged, proved, failing;
} VectorTally;

static void try_seed(uint64_t seed, bool is_idiom, Solvers *solvers, VectorTally *tally) {
  Arena arena = {0};
  Random random = {hash_mix(seed)};
  IrHandle *source, *target;
  if (is_idiom) {
    source = build(&arena, idiom_text(&arena, random, false), "no-op-function");
    target = build(&arena, idiom_text(&arena, random, true), "no-op-function");
  } else {
    source = build(&arena, loop_text(&arena, &random), "instsimplify,simplifycfg,adce,loop-simplify,lcssa");
    const char *passes = random_below(&random, 4) ? "loop-vectorize" : "loop-unroll<runtime>";
    target = build(&arena, ir_extract(&arena, *source, false), passes);
  }
  const char *text = ir_module_text(&arena, target->module);
  bool has_mistake = is_idiom ? seed % 2 : seed % 3;
  if (has_mistake) ir_module_free(target->module);
  while (has_mistake && !(target = build(&arena, with_mistake(&arena, &random, text), "no-op-function")))
    continue;

  CheckOptions options = {
      .timeout = 2, .method = METHOD_REGIONS, .no_undef_inputs = seed % 2, .decide.solvers = solvers};
  Result result = validate(&arena, &options, *source, *target);
  const char *input = "";
  const Pair *pair = ir_import_pair(&arena, *source, *target, (ImportOptions){.vscale = 1}, &(Unsupported){0});
  Truth truth = oracle_judge(&arena, pair, (OracleOptions){.never_undef = UINT32_MAX, .budget = 300000}, &input);
  tally->unchanged += !has_mistake && truth != TRUTH_FAILS;
  tally->proved += !has_mistake && result.verdict == VERDICT_CORRECT;
  tally->failing += truth == TRUTH_FAILS;
  if (truth == TRUTH_FAILS && result.verdict == VERDICT_CORRECT) {
    printf("%s\n%s\n", ir_extract(&arena, *source, false), ir_extract(&arena, *target, false));
    fail_msg("seed %llu is wrongly correct: %s", (unsigned long long)seed, input);
  }
  ir_module_free(source->module);
  ir_module_free(target->module);
  arena_free(&arena);
}

static void compare_with_brute_force(VectorTally *tally, bool is_idiom) {
  Arena arena = {0};
  const char *error;
  Solvers *solvers = solvers_new(&arena, NULL, &error);
  for (uint64_t i = 0; i < tally->count; i++)
    try_seed(tally->first_seed + i, is_idiom, solvers, tally);
  print_message("%u of %u pairs without a mistake proved; %u with one fail, and none of those is proved\n",
                tally->proved, tally->unchanged, tally->failing);
  assert_true(tally->proved >= tally->unchanged / 2);
  assert_true(tally->failing >= tally->count / 4);
  arena_free(&arena);
}

static void vector_loops_agree_with_brute_force(void **state) {
  VectorTally tally = *(VectorTally *)*state;
  compare_with_brute_force(&tally, false);
}

static void idioms_agree_with_brute_force(void **state) {
  VectorTally tally = *(VectorTally *)*state;
  compare_with_brute_force(&tally, true);
}

int main(int argc, char **argv) {
  VectorTally tally = {.count = argc > 1 ? strtoull(argv[1], NULL, 10) : 24,
                       .first_seed = argc > 2 ? strtoull(argv[2], NULL, 10) : 1};
  const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(vector_loops_agree_with_brute_force, &tally),
                                     cmocka_unit_test_prestate(idioms_agree_with_brute_force, &tally)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
