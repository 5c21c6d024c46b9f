/* Each generation of a round is one batch of mutants. Those on which the passes do something new become parents. */
#include "validator/fuzz/round.h"

#include <string.h>

#include "support/clock.h"
#include "support/util.h"
#include "validator/pipeline/job.h"
#include "validator/pipeline/run_units.h"

/* A generation has this many instructions for each of the seeds', within these limits. */
enum { GROWTH = 8, SMALLEST_GENERATION = 1000, LARGEST_GENERATION = 10000 };
enum { FEWEST_GENERATIONS = 2, MOST_GENERATIONS = 6 };
/* A generation is given up after opt has failed on it this often. */
enum { MOST_CULPRITS = 6 };
/* On average a check may take this share of its time limit. Beyond that it gets only so much, which is enough to try
 * some inputs. */
static const double AVERAGE_SHARE = 0.015, SHARE_WHEN_IN_DEBT = 0.03;
static const double SHARE_IN_THE_FIRST_ROUND = 0.25;

/* A seed and its descendants. */
typedef struct {
  IrMutant seed;
  IrMutants parents; /* the descendants that are worth mutating */
  double credit;     /* seconds */
  bool is_retired;   /* opt fails on the seed itself */
  bool has_failure[NEEDS_COUNT];
  MutantFailure failures[NEEDS_COUNT]; /* the smallest that wait to be reduced */
} MutantFamily;

typedef struct {
  FuzzRound round;
  Arena *arena;
  uint32_t number; /* of the round */
  Random random;
  MutantFamily *families; /* by seed */
  IndexVec wanted;        /* the seeds that --func allows */
  Map changes;            /* that have been seen in this round */
  const char *obstacle;   /* why the test cannot be fuzzed, or NULL */
} Breeder;

static bool is_over(const Breeder *b) { return b->obstacle || clock_wall() > b->round.campaign->deadline; }

static uint64_t key_of(const Breeder *b, const char *kind, uint64_t detail) {
  return hash_add(hash_add(hash_text(kind), hash_text(b->round.pipeline.passes)), detail);
}

static uint64_t family_key(const Breeder *b, const char *kind, const MutantFailure *failure) {
  return key_of(b, kind, hash_add(hash_add(hash_text(b->round.test->file), failure->mutant.seed), failure->needs));
}

/* ---- Failures ---- */

/* The reduced mutant goes through the ordinary check of a pipeline, on its own. That names the guilty pass. */
static void check_alone(Breeder *b, IrText text) {
  FuzzRound *round = &b->round;
  Options options = *round->campaign->options;
  options.func = (Texts){0};
  options.no_db = false; /* only a record that may be stored has its IR */
  Batch batch = {.options = &options, .unit = round->batch->unit};
  IrPipeline pipeline = compiler_pipeline(&batch.arena, &round->campaign->tested, round->pipeline);
  job_open(&batch, round->outlet, ir_input_text("", text.text), pipeline);
  VEC_EACH (item, &batch.items) {
    if (strcmp(item->name, text.name) != 0 || !item->check) continue;
    outlet_step(round->outlet, NULL, options.timeout);
    item->check(&batch.arena, &batch, item, round->outlet);
  }
  batch_free(&batch);
}

static void report(Breeder *b, MutantFailure failure) {
  IrText text = ir_mutant_extract(b->arena, b->round.mutator, failure.mutant);
  text.text = round_readable(&b->round, b->arena, text.text);
  if (!failure.crash) {
    check_alone(b, text);
  } else {
    Result result = {.verdict = VERDICT_UNKNOWN, .reason = failure.crash, .explanation = text.text};
    outlet_send(b->round.outlet,
                (Finding){.function = text.name, .result = result, .pass = b->round.pipeline.passes, .crashed = true});
  }
  outlet_step(b->round.outlet, NULL, b->round.campaign->options->timeout); /* which sends it */
}

/* One bug shows in many mutants. Each time that a family's failure turns out to be known, half as many are reduced. */
static void reduce_and_report(Breeder *b, MutantFailure failure) {
  enum { MOST_HALVINGS = 8 };
  Board *board = b->round.campaign->board;
  uint32_t sightings = board_mark(board, family_key(b, "sightings", &failure));
  uint32_t repeats = board_marks(board, family_key(b, "repeats", &failure));
  if (sightings % (1U << min_u32(repeats, MOST_HALVINGS))) return;
  MutantFailure reduced = shrink_failure(&b->round, failure);
  bool is_known = board_mark(board, key_of(b, "cause", reduced.change));
  if (reduced.change != failure.change) board_mark(board, key_of(b, "cause", failure.change));
  if (is_known || sightings) board_mark(board, family_key(b, "repeats", &failure));
  if (!is_known) report(b, reduced);
}

static void report_waiting_failures(Breeder *b) {
  for (Needs needs = 0; needs < NEEDS_COUNT; needs++)
    VEC_EACH (seed, &b->wanted) {
      MutantFamily *family = &b->families[*seed];
      uint64_t cause = key_of(b, "cause", family->failures[needs].change);
      if (family->has_failure[needs] && !board_marks(b->round.campaign->board, cause))
        reduce_and_report(b, family->failures[needs]);
      family->has_failure[needs] = false;
    }
}

/* Whether it is kept. */
static bool keep_failure(Breeder *b, MutantFailure failure) {
  MutantFamily *family = &b->families[failure.mutant.seed];
  if (board_marks(b->round.campaign->board, key_of(b, "cause", failure.change))) return false;
  if (family->has_failure[failure.needs] &&
      ir_mutant_size(family->failures[failure.needs].mutant) <= ir_mutant_size(failure.mutant))
    return false;
  family->has_failure[failure.needs] = true;
  family->failures[failure.needs] = failure;
  return true;
}

static void report_crash(Breeder *b, IrMutant culprit, const CompileResult *compilation) {
  Board *board = b->round.campaign->board;
  MutantFailure failure = {.mutant = culprit, .crash = arena_strdup(b->arena, compilation->message)};
  if (board_mark(board, family_key(b, failure.crash, &failure))) return;
  if (mutant_baseline_crashes(&b->round, culprit)) return;
  /* Each cut of a mutant that hangs would take the whole time limit. */
  report(b, compilation->end == COMPILE_CRASHED ? shrink_failure(&b->round, failure) : failure);
}

/* ---- A generation ---- */

static IrMutants breed(Breeder *b, Arena *arena, uint32_t instructions, bool with_seeds) {
  IrMutants mutants = {0};
  VEC_EACH (seed, &b->wanted)
    if (with_seeds) VEC_PUSH(arena, &mutants, b->families[*seed].seed);
  for (uint32_t size = 0, attempts = 0; size < instructions && attempts < instructions; attempts++) {
    MutantFamily *family = &b->families[b->wanted.items[random_below(&b->random, b->wanted.count)]];
    if (family->is_retired) continue;
    bool takes_seed = !family->parents.count || random_below(&b->random, 2);
    IrMutant child, parent = family->seed;
    if (!takes_seed) parent = family->parents.items[random_below(&b->random, family->parents.count)];
    if (!ir_mutate(b->round.mutator, parent, &b->random, &child)) continue;
    VEC_PUSH(arena, &mutants, child);
    size += ir_mutant_size(child);
  }
  return mutants;
}

static bool is_seed(const Breeder *b, IrMutant mutant) {
  return mutant.function == b->families[mutant.seed].seed.function;
}

static void discard(const Breeder *b, IrMutant mutant) {
  if (!is_seed(b, mutant)) ir_mutant_discard(mutant);
}

/* The culprit's relatives are likely to do the same, so they go with it. */
static void drop_family(Breeder *b, IrMutants *mutants, uint32_t seed) {
  uint32_t kept = 0;
  VEC_EACH (mutant, mutants) {
    if (mutant->seed == seed)
      discard(b, *mutant);
    else
      mutants->items[kept++] = *mutant;
  }
  board_counts(b->round.campaign->board)->refused += mutants->count - kept;
  mutants->count = kept;
}

/* Takes out of `mutants` those on which opt fails. False if that does not help. */
static bool compile_generation(Breeder *b, MutantBatch *batch, IrMutants *mutants) {
  for (uint32_t culprits = 0; mutants->count && !is_over(b); culprits++) {
    mutant_batch_compile(&b->round, batch, mutants->items, mutants->count);
    if (batch->source) return true;
    int32_t index =
        culprits < MOST_CULPRITS ? mutant_batch_culprit(&b->round, batch, mutants->items, mutants->count) : -1;
    CompileResult compilation = batch->compilation;
    if (index >= 0) {
      IrMutant culprit = mutants->items[index];
      if (compilation.end != COMPILE_REFUSED) report_crash(b, culprit, &compilation);
      b->families[culprit.seed].is_retired |= is_seed(b, culprit);
      drop_family(b, mutants, culprit.seed);
    } else if (compilation.end == COMPILE_REFUSED && !is_over(b)) {
      b->obstacle = arena_strdup(b->arena, compilation.message);
    }
    mutant_batch_free(batch);
    if (index < 0) break;
  }
  board_counts(b->round.campaign->board)->refused += mutants->count;
  return false;
}

static Result check_on_credit(Breeder *b, MutantBatch *batch, IrMutant mutant, IrHandle source, IrHandle target) {
  MutantFamily *family = &b->families[mutant.seed];
  double limit = mutant_time_limit(&b->round, mutant), start = clock_now();
  family->credit += AVERAGE_SHARE * limit;
  /* Among many tests, the first round is only a look at each. */
  double most = b->number ? limit : SHARE_IN_THE_FIRST_ROUND * limit;
  double seconds = family->credit > 0 ? most : SHARE_WHEN_IN_DEBT * limit;
  Result result = mutant_batch_check(&b->round, batch, source, target, seconds);
  family->credit -= clock_now() - start;
  return result;
}

/* Whether the mutant is still needed. */
static bool examine(Breeder *b, MutantBatch *batch, IrMutant mutant) {
  FuzzCounts *counts = board_counts(b->round.campaign->board);
  counts->mutants++;
  IrHandle source, target;
  if (!mutant_batch_pair(batch, mutant, &source, &target)) return false;
  uint64_t change = ir_change_hash(source, target);
  bool is_parent = !map_get(&b->changes, change) && !ir_is_degenerate(target);
  map_put(b->arena, &b->changes, change, 1);
  if (is_parent) VEC_PUSH(b->arena, &b->families[mutant.seed].parents, mutant);

  Result result = check_on_credit(b, batch, mutant, source, target);
  counts->verdicts[result.verdict]++;
  if (result.verdict != VERDICT_INCORRECT) return is_parent;
  if (mutant_batch_baseline_fails(&b->round, batch, source, target)) {
    counts->old_failures++;
    return is_parent;
  }
  return keep_failure(b, (MutantFailure){.mutant = mutant, .needs = result.needs, .change = change}) || is_parent;
}

static void run_generation(Breeder *b, uint32_t instructions, bool with_seeds) {
  Arena arena = {0};
  round_announce(&b->round, b->round.campaign->options->timeout);
  IrMutants mutants = breed(b, &arena, instructions, with_seeds);
  MutantBatch batch;
  if (compile_generation(b, &batch, &mutants)) {
    VEC_EACH (mutant, &mutants)
      if (is_over(b) || !examine(b, &batch, *mutant)) discard(b, *mutant);
    mutant_batch_free(&batch);
  }
  arena_free(&arena);
}

/* ---- A round ---- */

static uint32_t prepare_families(Breeder *b) {
  IrMutants seeds = ir_mutator_seeds(b->round.mutator);
  b->families = ARENA_ARRAY(b->arena, MutantFamily, seeds.count);
  uint32_t instructions = 0;
  VEC_EACH (seed, &seeds) {
    b->families[seed->seed].seed = *seed;
    if (!batch_wants(b->round.batch, ir_mutator_seed_name(b->round.mutator, seed->seed))) continue;
    VEC_PUSH(b->arena, &b->wanted, seed->seed);
    instructions += ir_mutant_size(*seed);
  }
  if (!b->wanted.count) b->obstacle = "it has no function to mutate";
  return instructions;
}

static void add_note(Batch *batch, const char *note) {
  const Unit *unit = batch->unit;
  const char *place = unit->run_line ? arena_printf(&batch->arena, " (RUN line %u)", unit->run_line) : "";
  VEC_PUSH(&batch->arena, &batch->notes, arena_printf(&batch->arena, "%s: %s%s", unit->file, note, place));
}

static void run_round(Breeder *b, const IrInput *test) {
  FuzzRound *round = &b->round;
  round->mutator = ir_mutator_new(b->arena, test, &b->obstacle);
  if (!round->mutator) return;
  uint32_t too_large = ir_mutator_too_large(round->mutator);
  if (too_large && !b->number)
    add_note(round->batch,
             arena_printf(b->arena,
                          "not mutated: %u of its functions, which have over %d instructions or take a block's address",
                          too_large, IR_LARGEST_SEED));
  IrPassRun run = {.pipeline = compiler_pipeline(b->arena, &round->campaign->tested, round->pipeline)};
  round->batch->command = optimizer_command(b->arena, round->campaign->options, &run);

  uint32_t instructions = min_u32(max_u32(GROWTH * prepare_families(b), SMALLEST_GENERATION), LARGEST_GENERATION);
  uint32_t generations = min_u32(FEWEST_GENERATIONS + b->number, MOST_GENERATIONS);
  for (uint32_t generation = 0; generation < generations && !is_over(b); generation++)
    run_generation(b, instructions, generation == 0);
  report_waiting_failures(b);
  ir_mutator_free(round->mutator);
}

const char *round_open(Batch *batch, Outlet *outlet) {
  const RoundOrder *order = batch->unit->data;
  const Campaign *campaign = order->campaign;
  Breeder b = {.round = {.campaign = campaign, .test = order->test, .batch = batch, .outlet = outlet},
               .arena = &batch->arena,
               .number = order->number};
  if (is_over(&b) || board_marks(campaign->board, campaign_retired_key(order->test))) return NULL;
  IrPassRun run = {0};
  b.obstacle = run_unit_load(batch, outlet, order->test, &run);
  if (!b.obstacle) {
    b.round.pipeline = run.pipeline;
    uint64_t question = hash_add(hash_bytes(campaign->seed, run.input.data, run.input.size), order->test->run_line);
    b.random.state = hash_add(question, order->number);
    run_round(&b, &run.input);
  }
  if (b.obstacle && !board_mark(campaign->board, campaign_retired_key(order->test)))
    add_note(batch, arena_printf(b.arena, "not fuzzed: %s", b.obstacle));
  return NULL;
}
