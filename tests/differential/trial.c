#include "tests/differential/trial.h"

#include <stdio.h>
#include <stdlib.h>

#include "ir/llvm/passes/passes.h"
#include "support/util.h"

/* The oracle gets so many times its budget for an `incorrect` that it has not confirmed, and for a large function. */
enum { SECOND_TRY = 16, LARGE_FUNCTION = 8 };

/* The last is for loops. */
static const char *const pipelines[] = {
    "instcombine<no-verify-fixpoint>",
    "instcombine<no-verify-fixpoint>,simplifycfg",
    "instsimplify,reassociate,early-cse",
    "sroa,simplifycfg,instcombine<no-verify-fixpoint>,vector-combine,aggressive-instcombine",
    "gvn,memcpyopt,dse,sccp,jump-threading,correlated-propagation,bdce,constraint-elimination",
    "function-attrs,function(simplifycfg<hoist-common-insts;sink-common-insts>,mldst-motion,sink)",
    "default<O2>",
    "loop-mssa(licm,loop-rotate,simple-loop-unswitch<nontrivial>),loop(indvars,loop-deletion),simplifycfg",
};

Trial trial_from_seed(uint64_t seed, uint32_t features) {
  Random random = {hash_mix(seed)};
  Trial trial = {.seed = seed};
  trial.programs[SIDE_SOURCE] = trial.programs[SIDE_TARGET] = program_generate(&random, features);
  uint32_t kind = random_below(&random, features & FEATURE_PASSES ? 8 : 3);
  bool has_loop = trial.programs[SIDE_SOURCE].features & FEATURE_LOOP;
  const char *passes = pipelines[random_below(&random, COUNT_OF(pipelines) - !has_loop)];
  if (kind >= 3) trial.passes[kind == 7 ? SIDE_SOURCE : SIDE_TARGET] = passes;
  Program *mutant = &trial.programs[random_below(&random, 4) ? SIDE_TARGET : SIDE_SOURCE];
  if (kind < 5) trial.mistake = program_mutate(mutant, &random);
  return trial;
}

uint32_t trial_features(const Trial *trial) {
  const uint32_t of_whole_function =
      FEATURE_LARGE | FEATURE_HEAP | FEATURE_WIDE | FEATURE_LOOP | FEATURE_BRANCH | FEATURE_UNDEF;
  const Program *source = &trial->programs[SIDE_SOURCE];
  uint32_t features =
      program_difference(source, &trial->programs[SIDE_TARGET]) | (source->features & of_whole_function);
  return features | (trial->passes[SIDE_SOURCE] || trial->passes[SIDE_TARGET] ? FEATURE_PASSES : 0);
}

/* ---- Modules ---- */

static IrHandle build(Arena *arena, const Program *program, const char *passes) {
  const char *text = program_print(arena, program), *error = NULL;
  IrPassRun run = {.input = ir_input_text("generated", text), .pipeline.passes = passes};
  IrPassResult built =
      passes ? ir_run_passes(arena, &run) : (IrPassResult){.module = ir_input_parse(arena, &run.input, &error)};
  if (!built.module) {
    fprintf(stderr, "%s\n%s", error ? error : built.error, text);
    abort();
  }
  return *ir_module_find(built.module, "f");
}

char *trial_side_text(Arena *arena, const Trial *trial, Side side) {
  IrHandle function = build(arena, &trial->programs[side], trial->passes[side]);
  char *text = arena_printf(arena, "; ---- %s %s\n%s", side == SIDE_SOURCE ? "source" : "target",
                            trial->passes[side] ? trial->passes[side] : "", ir_extract(arena, function, false));
  ir_module_free(function.module);
  return text;
}

/* ---- Judging ---- */

typedef struct {
  Arena *arena;
  const TrialOptions *options;
  const Trial *trial;
  Random random;
  CheckOptions check;
  IrHandle source, target;
  Judgement judgement;
} Judge;

static Result check(Judge *c, const CheckOptions *options, IrHandle source, IrHandle target) {
  Result result = validate(c->arena, options, source, target);
  json_decref(result.counterexample);
  return result;
}

static bool contradict(Verdict a, Verdict b) {
  return (a == VERDICT_CORRECT && b == VERDICT_INCORRECT) || (a == VERDICT_INCORRECT && b == VERDICT_CORRECT);
}

static const char *ask_oracle(Judge *c) {
  Unsupported why;
  const Pair *pair = ir_import_pair(c->arena, c->source, c->target, (ImportOptions){.vscale = 1}, &why);
  Judgement *j = &c->judgement;
  const Program *program = &c->trial->programs[SIDE_SOURCE];
  const char *input = NULL;
  OracleOptions options = {.never_undef = c->check.no_undef_inputs ? UINT32_MAX : 0,
                           .outside_undef = !c->check.no_undef_inputs && !c->check.no_outside_undef,
                           .budget = c->options->budget * (program->features & FEATURE_LARGE ? LARGE_FUNCTION : 1)};
  j->truth = pair ? oracle_judge(c->arena, pair, options, &input) : TRUTH_FOREIGN;
  bool is_open = j->truth == TRUTH_LIKELY || j->truth == TRUTH_OPEN;
  if (is_open && j->verdict == VERDICT_INCORRECT && program->width <= 8) {
    options.budget = c->options->budget * SECOND_TRY;
    j->truth = oracle_judge(c->arena, pair, options, &input);
  }
  if (j->truth == TRUTH_FAILS && j->has_region_proof)
    return arena_printf(c->arena, "false proof by regions: %s", input);
  if (j->truth == TRUTH_FAILS && j->verdict == VERDICT_CORRECT) return arena_printf(c->arena, "false proof: %s", input);
  /* The oracle does not count through all sets of values. */
  if (j->truth == TRUTH_REFINES && j->verdict == VERDICT_INCORRECT && !j->needs_partial_undef) return "false alarm";
  return j->has_region_proof && j->verdict == VERDICT_INCORRECT ? "correct with --method=regions" : NULL;
}

static const char *compare_with(Judge *c, const CheckOptions *options, const char *what) {
  Verdict verdict = check(c, options, c->source, c->target).verdict;
  if (!contradict(verdict, c->judgement.verdict)) return NULL;
  return arena_printf(c->arena, "%s with %s", verdict_name(verdict), what);
}

static const char *without_a_stage(Judge *c) {
  static const char *const names[] = {
#define STAGE(id, name, help) "--disable-stage=" name,
#include "smt/stages.def"
#undef STAGE
  };
  uint32_t stage = random_below(&c->random, STAGE_COUNT);
  CheckOptions options = c->check;
  options.decide.disabled ^= 1u << stage;
  return compare_with(c, &options, names[stage]);
}

static const char *with_one_solver(Judge *c) {
  bool z3 = random_below(&c->random, 4) == 0;
  CheckOptions options = c->check;
  options.decide.disabled = ~(1u << STAGE_SOLVER);
  options.decide.solvers = z3 ? c->options->z3 : c->options->boolector;
  return compare_with(c, &options, z3 ? "Z3 alone" : "Boolector alone");
}

static const char *paranoid(Judge *c) {
  CheckOptions options = c->check;
  options.decide.paranoid = true;
  return compare_with(c, &options, "--paranoid");
}

static const char *refines_itself(Judge *c) {
  CheckOptions options = c->check;
  options.decide.disabled = 1u << STAGE_IDENTICAL;
  return check(c, &options, c->target, c->target).verdict == VERDICT_INCORRECT ? "the target does not refine itself"
                                                                               : NULL;
}

static const char *flags_may_be_dropped(Judge *c) {
  if (c->judgement.verdict != VERDICT_CORRECT || c->trial->passes[SIDE_TARGET]) return NULL;
  Program program = c->trial->programs[SIDE_TARGET];
  program_drop_flags(&program, &c->random);
  IrHandle third = build(c->arena, &program, NULL);
  Verdict verdict = check(c, &c->check, c->source, third).verdict;
  ir_module_free(third.module);
  return verdict == VERDICT_INCORRECT ? "dropping flags from the target makes the pair incorrect" : NULL;
}

static const char *refinement_is_transitive(Judge *c) {
  if (c->judgement.verdict != VERDICT_CORRECT) return NULL;
  Program program = c->trial->programs[SIDE_TARGET];
  program_mutate(&program, &c->random);
  IrHandle third = build(c->arena, &program, pipelines[0]);
  bool broken = check(c, &c->check, c->target, third).verdict == VERDICT_CORRECT &&
                check(c, &c->check, c->source, third).verdict == VERDICT_INCORRECT;
  const char *text = broken ? ir_extract(c->arena, third, false) : NULL;
  ir_module_free(third.module);
  return broken ? arena_printf(c->arena, "refinement is not transitive: the third is\n%s", text) : NULL;
}

static const char *(*const cross_checks[])(Judge *) = {
    without_a_stage,      without_a_stage,          without_a_stage, without_a_stage, with_one_solver,
    flags_may_be_dropped, refinement_is_transitive, refines_itself,  paranoid,
};

Judgement trial_judge(Arena *arena, const TrialOptions *options, const Trial *trial) {
  Judge c = {.arena = arena, .options = options, .trial = trial, .random = {trial->seed}};
  /* Each method gets every pair. */
  c.check =
      (CheckOptions){.method = METHOD_WHOLE_FUNCTION, .timeout = options->timeout, .decide.solvers = options->solvers};
  c.check.no_undef_inputs = random_below(&c.random, 4) == 0;
  c.check.no_outside_undef = random_below(&c.random, 4) == 0;
  /* Unrolling would catch most wrong loops before they could meet the proof by induction. */
  if (random_below(&c.random, 4)) c.check.decide.disabled = 1u << STAGE_TURNS;
  c.source = build(arena, &trial->programs[SIDE_SOURCE], trial->passes[SIDE_SOURCE]);
  c.target = build(arena, &trial->programs[SIDE_TARGET], trial->passes[SIDE_TARGET]);

  Judgement *j = &c.judgement;
  Result result = check(&c, &c.check, c.source, c.target);
  *j = (Judgement){.verdict = result.verdict,
                   .needs = result.needs,
                   .needs_partial_undef = result.needs_partial_undef,
                   .identical = ir_identical(c.source, c.target),
                   .reason = result.reason};
  if (result.verdict == VERDICT_BOUNDED) j->reason = bounds_texts(arena, result.bounds).items[0];
  CheckOptions by_regions = c.check;
  by_regions.method = METHOD_REGIONS;
  j->has_region_proof = !j->identical && check(&c, &by_regions, c.source, c.target).verdict == VERDICT_CORRECT;
  if (j->has_region_proof && j->verdict != VERDICT_INCORRECT) j->verdict = VERDICT_CORRECT;
  j->disagreement = ask_oracle(&c);
  j->cross_checked = !j->disagreement && random_below(&c.random, options->cross_check_one_in) == 0;
  if (j->cross_checked) j->disagreement = cross_checks[random_below(&c.random, COUNT_OF(cross_checks))](&c);
  if (j->disagreement && c.check.decide.disabled && trial->programs[SIDE_SOURCE].features & FEATURE_LOOP)
    j->disagreement = arena_printf(arena, "with --disable-stage=turns, %s", j->disagreement);
  if (j->disagreement && c.check.no_undef_inputs)
    j->disagreement = arena_printf(arena, "without undef inputs, %s", j->disagreement);
  else if (j->disagreement && c.check.no_outside_undef)
    j->disagreement = arena_printf(arena, "without undef from memory or callees, %s", j->disagreement);
  ir_module_free(c.source.module);
  ir_module_free(c.target.module);
  return *j;
}

bool judgement_is_confirmed(const Judgement *j) {
  if (j->verdict == VERDICT_INCORRECT) return j->truth == TRUTH_FAILS;
  return j->verdict == VERDICT_CORRECT && (j->truth == TRUTH_REFINES || j->truth == TRUTH_LIKELY);
}

/* ---- Shrinking ---- */

static bool are_alike(const Judgement *a, const Judgement *b) {
  if (a->verdict != b->verdict || !a->disagreement != !b->disagreement) return false;
  if (!a->disagreement) return (a->truth == TRUTH_LIKELY) == (b->truth == TRUTH_LIKELY);
  return strncmp(a->disagreement, b->disagreement, strcspn(a->disagreement, ":")) == 0;
}

static bool stays_alike(Arena *arena, const TrialOptions *options, const Trial *trial, Judgement *judgement) {
  Arena scratch = {0};
  Judgement j = trial_judge(&scratch, options, trial);
  bool alike = are_alike(&j, judgement);
  if (alike) {
    judgement->needs = j.needs;
    judgement->reason = arena_strdup(arena, j.reason);
    judgement->disagreement = j.disagreement ? arena_strdup(arena, j.disagreement) : NULL;
  }
  arena_free(&scratch);
  return alike;
}

void trial_shrink(Arena *arena, const TrialOptions *options, Trial *trial, Judgement *judgement) {
  Trial smaller = *trial;
  for (bool progress = true; progress;) {
    progress = false;
    for (uint32_t step = 0; step < program_simplification_count(&trial->programs[SIDE_SOURCE]); step++) {
      bool changed = false;
      for (Side side = 0; side < SIDE_COUNT; side++)
        changed |= program_simplify(&smaller.programs[side], step);
      if (!changed) continue;
      if (stays_alike(arena, options, &smaller, judgement)) {
        *trial = smaller;
        progress = true;
      } else {
        smaller = *trial;
      }
    }
  }
}
