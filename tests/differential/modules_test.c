/* The differential fuzzer for whole modules (docs/internals/testing.md). FIRST_SEED and SEED_COUNT choose other seeds.
 */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "ir/llvm/passes/passes.h"
#include "support/util.h"
#include "tests/differential/modules/execute.h"
#include "tests/differential/modules/generate.h"
#include "tests/harness/program.h"

static uint64_t setting(const char *name, uint64_t otherwise) {
  const char *text = getenv(name);
  return text ? strtoull(text, NULL, 10) : otherwise;
}

static uint64_t seed_count(void) { return setting("SEED_COUNT", 30); }

typedef enum { MISTAKE_NONE, MISTAKE_IN_TARGET, MISTAKE_IN_BOTH, MISTAKE_COUNT } ModuleMistake;

typedef struct {
  uint64_t seed;
  const char *passes, *source, *target;
  ModuleMistake mistake;
  uint64_t behaviour; /* the source's */
  bool behave_alike;
} ModuleTrial;

typedef struct {
  bool all_correct, any_incorrect, is_related;
  bool fails_from_outside; /* with a difference that running the modules has to show */
  const char *obstacle;    /* the reason of some verdict that is undecided */
} ModuleVerdict;

typedef struct {
  uint32_t proved, proved_by_relation, refuted, right, wrong, disagreements;
} ModuleCounts;

static const char *const PIPELINES[] = {
    "ipsccp",
    "deadargelim",
    "globalopt",
    "argpromotion",
    "function(tailcallelim)",
    "ipsccp,deadargelim",
    "ipsccp,globalopt,deadargelim,globaldce",
    "cgscc(function-attrs,argpromotion),rpo-function-attrs,deadargelim",
    "ipsccp,function(simplifycfg),cgscc(function-attrs),function(early-cse),deadargelim,globalopt,mergefunc",
};

static bool parses(Arena *arena, const char *text) {
  IrInput input = ir_input_text("", text);
  IrModule *module = ir_input_parse(arena, &input, &(const char *){NULL});
  ir_module_free(module);
  return module;
}

static const char *through(Arena *arena, const char *text, const char *passes) {
  IrPassResult result = ir_run_passes(arena, &(IrPassRun){.input = ir_input_text("", text), .pipeline.passes = passes});
  if (!result.module) fail_msg("%s\n%s", result.error, text);
  text = ir_module_text(arena, result.module);
  ir_module_free(result.module);
  return text;
}

/* Most changes of a number are harmless, so a few are tried for one that shows. */
static ModuleTrial with_mistake(Arena *arena, Random *random, ModuleTrial right, ModuleMistake mistake) {
  ModuleTrial kept = right;
  for (uint32_t tries = 1 + random_below(random, 6); tries && kept.behave_alike; tries--) {
    ModuleTrial trial = right;
    trial.mistake = mistake;
    if (mistake == MISTAKE_IN_TARGET) trial.target = module_mutate_target(arena, random, trial.target);
    if (mistake == MISTAKE_IN_BOTH) module_mutate_both(arena, random, &trial.source, &trial.target);
    if (!parses(arena, trial.source) || !parses(arena, trial.target)) continue;
    /* A mistake in both may make the source's recursion endless. */
    if (mistake == MISTAKE_IN_BOTH && !(trial.behaviour = module_behaviour(trial.source))) continue;
    trial.behave_alike = trial.behaviour == module_behaviour(trial.target);
    kept = trial;
  }
  return kept;
}

static ModuleTrial trial_of(Arena *arena, uint64_t seed) {
  Random random = {seed};
  /* Without its dead functions, and as LLVM prints it. */
  ModuleTrial right = {.seed = seed, .source = through(arena, module_generate(arena, &random), "globaldce")};
  right.passes = PIPELINES[random_below(&random, COUNT_OF(PIPELINES))];
  right.target = through(arena, right.source, right.passes);
  right.behaviour = module_behaviour(right.source);
  assert_int_not_equal(right.behaviour, 0);
  right.behave_alike = right.behaviour == module_behaviour(right.target);
  ModuleMistake mistake = random_below(&random, MISTAKE_COUNT);
  return mistake == MISTAKE_NONE ? right : with_mistake(arena, &random, right, mistake);
}

static ModuleVerdict verdict_of(Sandbox *box, Ran ran) {
  ModuleVerdict verdict = {.all_correct = ran.status == 0, .any_incorrect = ran.status == 1};
  if (ran.status == 2 || ran.status > 3 || strstr(ran.out, "\"crash")) fail_msg("%s%s", ran.out, ran.err);
  JSON_EACH (answer, json_lines(box, ran.out)) {
    const char *reason = json_text(answer, "reason");
    verdict.is_related |= strstr(json_text(answer, "decided_by"), "for the calls that are made") != NULL;
    if (strcmp(json_text(answer, "verdict"), "correct") != 0)
      verdict.obstacle =
          arena_printf(&box->arena, "@%s: %s %s", json_text(answer, "function"), reason, json_text(answer, "pass"));
    if (strcmp(json_text(answer, "verdict"), "incorrect") != 0 || !strstr(reason, "in a call of")) continue;
    verdict.fails_from_outside |= strstr(reason, "value mismatch") || strstr(reason, "calls differ");
  }
  return verdict;
}

static const char *contradiction(const ModuleTrial *trial, ModuleVerdict verdict) {
  if (verdict.all_correct && !trial->behave_alike) return "they are correct, and behave differently";
  if (verdict.fails_from_outside && trial->behave_alike) return "they fail from the outside, and behave alike";
  if (verdict.any_incorrect && trial->mistake == MISTAKE_NONE) return "what LLVM made is incorrect";
  return NULL;
}

static void judge(Sandbox *box, const ModuleTrial *trial, Ran ran, ModuleCounts *counts) {
  bool behave_alike = trial->behave_alike;
  ModuleVerdict verdict = verdict_of(box, ran);
  counts->right += trial->mistake == MISTAKE_NONE;
  counts->proved += trial->mistake == MISTAKE_NONE && verdict.all_correct;
  counts->proved_by_relation += verdict.all_correct && verdict.is_related;
  counts->wrong += !behave_alike;
  counts->refuted += !behave_alike && verdict.any_incorrect;
  const char *problem = contradiction(trial, verdict);
  bool is_undecided = !verdict.all_correct && !verdict.any_incorrect && (!trial->mistake || !behave_alike);
  if (is_undecided && seed_count() == 1) problem = "undecided";
  if (is_undecided)
    printf("seed %" PRIu64 " is %s and undecided: %s\n", trial->seed, behave_alike ? "right" : "wrong",
           verdict.obstacle);
  if (!problem) return;
  counts->disagreements++;
  printf("seed %" PRIu64 " (%s): %s\n%s\n%s\n%s", trial->seed, trial->passes, problem, trial->source, trial->target,
         ran.out);
}

static void run_trial(Sandbox *box, uint64_t seed, ModuleCounts *counts) {
  Arena arena = {0};
  ModuleTrial trial = trial_of(&arena, seed);
  sandbox_write(box, "a.ll", trial.source);
  sandbox_write(box, "b.ll", trial.target);
#define CHECK(...)                                                                                                     \
  IRVALIDATE(box, "--json", "--no-db", "--no-confirm", "--jobs=1", "--timeout=1", "--disable-undef-input", __VA_ARGS__)
  judge(box, &trial, CHECK("a.ll", "b.ll"), counts);
  if (trial.mistake == MISTAKE_NONE)
    judge(box, &trial, CHECK(arena_printf(&arena, "--passes=%s", trial.passes), "a.ll"), counts);
  arena_free(&arena);
}

static void test_random_modules(void **state) {
  ModuleCounts counts = {0};
  uint64_t first_seed = setting("FIRST_SEED", 0);
  for (uint64_t seed = first_seed; seed - first_seed < seed_count(); seed++)
    run_trial(*state, seed, &counts);
  printf("%u of %u right ones proved; %u of %u wrong ones refuted; %u proofs needed the relation\n", counts.proved,
         counts.right, counts.refuted, counts.wrong, counts.proved_by_relation);
  assert_int_equal(counts.disagreements, 0);
  assert_true(seed_count() == 1 || (counts.proved_by_relation && counts.refuted));
}

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOX_TEST(test_random_modules)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
