/* Seeded loops over i4 to i8, through LLVM's loop passes and with planted mistakes, against brute force.
 * The first look at a few iterations is switched off, so every wrong pair is put to the proof by induction.
 * Arguments: how many pairs, and the first seed. */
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

/* A loop is a row of small numbers, each of which picks one of its alternatives. */
enum {
  START,
  STEP,
  STEP_FLAGS,
  TEST,
  BOUND,
  FIRST,
  MIX,
  MIX_FLAGS,
  OPERAND,
  RARE,
  RARE_AT,
  SECOND_EXIT,
  EFFECT,
  HOME,
  RESULT,
  PROGRESS,
  TESTS_LAST,
  GENE_COUNT
};

typedef struct {
  uint32_t width, genes[GENE_COUNT];
  bool defined;
} Loop;

#define PICK(loop, gene, ...)                                                                                          \
  pick(loop, gene, (const char *const[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))
static const char *pick(const Loop *loop, uint32_t gene, const char *const *alternatives, size_t count) {
  return alternatives[loop->genes[gene] % count];
}

/* `$` stands for the loop's type. */
static char *with_type(Arena *arena, const char *text, uint32_t width) {
  char *typed = "";
  for (const char *end; (end = strchr(text, '$')); text = end + 1)
    typed = arena_printf(arena, "%s%.*si%u", typed, (int)(end - text), text, width);
  return arena_printf(arena, "%s%s", typed, text);
}

static char *loop_text(Arena *arena, const Loop *l) {
  const char *other = l->width > 5 ? "3" : "%m", *home = PICK(l, HOME, "%cell", "%cell", "@g");
  const char *test = arena_printf(arena, "icmp %s $ %%i%s, %s", PICK(l, TEST, "ult", "slt", "ne", "ule", "sgt", "ne"),
                                  l->genes[TESTS_LAST] % 2 ? ".next" : "", PICK(l, BOUND, "%n", "%n", "7", "0"));
  bool last = l->genes[TESTS_LAST] % 2;
  const char *text = arena_printf(
      arena,
      "@g = global i8 0\n@h = global i8 0\ndeclare void @use($)\n"
      "define $ @f($ %s %%n%s) %s {\n"
      "entry:\n  %%cell = alloca i8\n  %%first = zext $ %s to i16\n  %%byte = trunc i16 %%first to i8\n"
      "  store i8 %%byte, ptr %s\n  br label %%head\n"
      "head:\n  %%i = phi $ [ %s, %%entry ], [ %%i.next, %%latch ]\n  %%go = %s\n  br i1 %%go, label %%body, label "
      "%%exit\n"
      "body:\n  %%old = load i8, ptr %s\n  %%old.wide = zext i8 %%old to i16\n  %%s = trunc i16 %%old.wide to $\n"
      "  %%rare = icmp eq $ %%i, %u\n  %%v = select i1 %%rare, $ %s, $ %s\n  %%mixed = %s%s $ %%s, %%v\n"
      "  %%new.wide = zext $ %%mixed to i16\n  %%new = trunc i16 %%new.wide to i8\n  store i8 %%new, ptr %s\n  %s\n"
      "  %%stop = %s\n  br i1 %%stop, label %%exit, label %%latch\n"
      "latch:\n  %%i.next = add %s $ %%i, %s\n  %%again = %s\n  br i1 %%again, label %%head, label %%exit\n"
      "exit:\n  %%kept = load i8, ptr %s\n  %%kept.wide = zext i8 %%kept to i16\n  %%total = trunc i16 %%kept.wide to "
      "$\n"
      "  ret $ %s\n}\n",
      l->defined ? "noundef" : "", l->width > 5 ? "" : ", $ %m",
      PICK(l, PROGRESS, "", "", "mustprogress", "willreturn"), PICK(l, FIRST, "0", "1", other, "%n", "0", "undef"),
      home, PICK(l, START, "0", "0", "1", other), last ? "or i1 true, true" : test, home, l->genes[RARE_AT] % 8,
      l->genes[RARE] % 3 ? PICK(l, OPERAND, "%i", "1", other) : "2", PICK(l, OPERAND, "%i", "1", other),
      PICK(l, MIX, "add", "add", "sub", "mul"), PICK(l, MIX_FLAGS, "", "", "", " nsw", " nuw"), home,
      PICK(l, EFFECT, "", "", "", "call void @use($ %mixed)", "store i8 %old, ptr @h", "%q = udiv $ %s, %n"),
      PICK(l, SECOND_EXIT, "or i1 false, false", "or i1 false, false", "icmp eq $ %mixed, 5", "icmp eq $ %n, 2"),
      PICK(l, STEP_FLAGS, "", "nsw", "nuw"), PICK(l, STEP, "1", "1", "1", "-1", "2", "3"),
      last ? test : "or i1 true, true", home, PICK(l, RESULT, "%total", "%total", "%i", "0"));
  return with_type(arena, text, l->width);
}

static const char *const pipelines[] = {
    "sroa,simplifycfg",
    "sroa,instsimplify,simplifycfg,loop(loop-rotate)",
    "sroa,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(loop-rotate,licm)",
    "sroa,instcombine<no-verify-fixpoint>,simplifycfg,loop(indvars,loop-deletion),simplifycfg",
    "sroa,instsimplify,simplifycfg,loop-mssa(licm,loop-rotate,simple-loop-unswitch<nontrivial>)",
    "sroa,instsimplify,simplifycfg,loop(loop-rotate),loop-unroll<runtime;partial>",
    "sroa,instcombine<no-verify-fixpoint>,simplifycfg,loop(loop-rotate,loop-reduce)",
};

static IrHandle build(Arena *arena, const Loop *loop, const char *passes) {
  IrPassRun run = {.input = ir_input_text("loop", loop_text(arena, loop)), .pipeline.passes = passes};
  IrPassResult result = ir_run_passes(arena, &run);
  assert_non_null(result.module);
  return *ir_module_find(result.module, "f");
}

typedef struct {
  uint64_t count, first_seed;
  uint32_t by_induction, refining, failing, caught;
} Tally;

static void try_seed(uint64_t seed, Solvers *solvers, Tally *tally) {
  Arena arena = {0};
  Random random = {hash_mix(seed)};
  Loop before = {.width = random_below(&random, 4) ? 4 : 5 + random_below(&random, 4),
                 .defined = random_below(&random, 2)};
  for (uint32_t i = 0; i < GENE_COUNT; i++)
    before.genes[i] = random_below(&random, 360);
  Loop after = before;
  if (seed % 3) after.genes[random_below(&random, GENE_COUNT)] += 1 + random_below(&random, 3);
  IrHandle source = build(&arena, &before, random_below(&random, 2) ? "no-op-function" : pipelines[0]);
  IrHandle target = build(&arena, &after, pipelines[random_below(&random, COUNT_OF(pipelines))]);

  CheckOptions options = {
      .timeout = 0.5, .method = METHOD_WHOLE_FUNCTION, .decide = {.solvers = solvers, .disabled = 1u << STAGE_TURNS}};
  Result result = validate(&arena, &options, source, target);
  json_decref(result.counterexample);
  const char *input = "";
  const Pair *pair = ir_import_pair(&arena, source, target, (ImportOptions){.vscale = 1}, &(Unsupported){0});
  Truth truth = oracle_judge(&arena, pair, (OracleOptions){.budget = 400000}, &input);
  bool proved = result.stats.decided[STAGE_INDUCTION] && result.verdict == VERDICT_CORRECT;
  tally->refining += truth == TRUTH_REFINES;
  tally->by_induction += truth == TRUTH_REFINES && proved;
  tally->failing += truth == TRUTH_FAILS;
  tally->caught += truth == TRUTH_FAILS && result.verdict == VERDICT_INCORRECT;
  if ((truth == TRUTH_FAILS && result.verdict == VERDICT_CORRECT) ||
      (truth == TRUTH_REFINES && result.verdict == VERDICT_INCORRECT && !result.needs_partial_undef)) {
    printf("%s\n%s\n", ir_extract(&arena, source, false), ir_extract(&arena, target, false));
    fail_msg("seed %llu is wrongly %s: %s%s", (unsigned long long)seed, verdict_name(result.verdict), input,
             result.reason);
  }
  ir_module_free(source.module);
  ir_module_free(target.module);
  arena_free(&arena);
}

static void verdicts_agree_with_brute_force(void **state) {
  Tally *tally = *state;
  Arena arena = {0};
  const char *error;
  Solvers *solvers = solvers_new(&arena, NULL, &error);
  for (uint64_t i = 0; i < tally->count; i++)
    try_seed(tally->first_seed + i, solvers, tally);
  print_message("%u of %u right pairs proved by induction; %u of %u wrong ones caught\n", tally->by_induction,
                tally->refining, tally->caught, tally->failing);
  /* An idle machine proves about nine in ten. The margin is for timeouts on a busy one. */
  assert_true(tally->refining >= tally->count / 2 && tally->by_induction >= tally->refining * 2 / 3);
  assert_true(tally->failing >= tally->count / 10 && tally->caught >= tally->failing * 2 / 3);
  arena_free(&arena);
}

static void verbose_gives_the_invariant_or_the_obstacle(void **state) {
  Ran ran = IRVALIDATE((Sandbox *)*state, "--verbose", "--func=src_nested", "ROOT/corpus/loops/alignment.ll");
  assert_status(ran, 0);
  assert_contains(ran.out, "tgt.%row == %m * tgt.%i");
  ran = IRVALIDATE((Sandbox *)*state, "--verbose", "--func=src_counter_cut_to_thirty_bits",
                   "ROOT/corpus/loops/counters.ll");
  assert_status(ran, 3);
  assert_contains(ran.out, "no invariant was found for the target's loop %loop: value mismatch");
}

static void a_fixed_bound_is_all_that_is_checked(void **state) {
  Ran ran = IRVALIDATE((Sandbox *)*state, "--unroll=3", "--func=src_counter_cut_to_nine_bits",
                       "ROOT/corpus/loops/counters.ll");
  assert_status(ran, 3);
  assert_contains(ran.out, "bounded by unroll=3");
}

static void a_bound_within_which_nothing_ends_is_no_verdict(void **state) {
  Sandbox *box = *state;
  const char *text = "define i32 @f() {\nentry:\n  br label %%loop\nloop:\n"
                     "  %%i = phi i32 [ 0, %%entry ], [ %%next, %%loop ]\n  %%next = add i32 %%i, 1\n"
                     "  %%done = icmp eq i32 %%next, %d\n  br i1 %%done, label %%exit, label %%loop\n"
                     "exit:\n  ret i32 %%i\n}\n";
  sandbox_write(box, "a.ll", arena_printf(&box->arena, text, 100000000));
  sandbox_write(box, "b.ll", arena_printf(&box->arena, text, 100000001));
  assert_contains(IRVALIDATE(box, "--unroll=2", "--timeout=100", "a.ll", "b.ll").out, "unknown: no execution ends");
}

int main(int argc, char **argv) {
  Tally tally = {.count = argc > 1 ? strtoull(argv[1], NULL, 10) : 60,
                 .first_seed = argc > 2 ? strtoull(argv[2], NULL, 10) : 1};
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_prestate(verdicts_agree_with_brute_force, &tally),
      SANDBOX_TEST(verbose_gives_the_invariant_or_the_obstacle),
      SANDBOX_TEST(a_fixed_bound_is_all_that_is_checked),
      SANDBOX_TEST(a_bound_within_which_nothing_ends_is_no_verdict),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
