/* The search: a coverage-guided fuzzer whose input is a list of keyed values. */
#include "validator/testgen/testgen.h"

#include <string.h>

#include "support/clock.h"
#include "support/util.h"
#include "validator/testgen/path.h"

enum { CHILDREN = 16, MOST_PATHS = 32 };
/* The search ends after this much work for each instruction without reaching anything new. */
enum { PATIENCE = 25000 };
static const double SHARE_OF_THE_SEARCH = 0.7, SHARE_OF_A_PATH = 0.8; /* of the time that is left */

typedef struct {
  TestInputs inputs;
  uint64_t work;  /* of one run */
  uint64_t spent; /* on its children */
} TestCase;

typedef struct {
  Check *check;
  Arena arena;
  TestTrial *trial;
  Random random;
  VEC(TestCase) corpus;
  uint8_t reached[TEST_COVERAGE_SIZE]; /* for each edge, a bit for each order of magnitude of its count */
  Map outcomes;                        /* of each comparison: 1 if it has been false, 2 if true */
  uint64_t last_progress;              /* the work by then */
  Map paths;                           /* how many have been tried, by where they differ */
  uint32_t path_count;
  Outcome outcome;
  Arena *results; /* for its texts */
} TestSearch;

static TestInputs copy_inputs(Arena *arena, TestInputs inputs) {
  return (TestInputs){arena_copy(arena, inputs.items, inputs.count * sizeof *inputs.items), inputs.count, inputs.count};
}

static uint32_t below(TestSearch *search, uint32_t limit) { return random_below(&search->random, limit); }

/* ---- Mutations ---- */

/* It points into the block of another pointer, not far from that. */
static void alias(TestSearch *search, TestInputs inputs, TestInput *input) {
  static const uint64_t strides[] = {0, 1, 4, 8, 16, 16, 24, 64};
  for (uint32_t tries = 0; tries < 8; tries++) {
    const TestInput *other = &inputs.items[below(search, inputs.count)];
    if (other == input || other->kind != TEST_POINTER || !other->value) continue;
    input->value = other->value + strides[below(search, COUNT_OF(strides))] * (below(search, 12) - 3ULL);
    return;
  }
}

static void mutate_at_random(TestSearch *search, TestInputs inputs, TestInput *input) {
  uint32_t kind = below(search, 4);
  if (input->kind == TEST_CHOICE)
    input->value ^= 1;
  else if (input->kind == TEST_POINTER && kind == 0)
    alias(search, inputs, input);
  else if (input->kind == TEST_POINTER)
    input->value = kind == 1 ? 0 : test_fresh_pointer(search->trial, input->key);
  else if (kind == 2 && below(search, 2))
    input->value = inputs.items[below(search, inputs.count)].value;
  else if (kind == 0)
    input->value ^= 1ULL << below(search, below(search, 2) ? min_u32(input->width, 8) : input->width);
  else if (kind == 1)
    input->value += below(search, 9) - 4ULL;
  else
    input->value = test_draw(search->trial, input, &search->random);
}

/* An operand is often its input, or that plus something, or that under a mask. */
static void mutate_toward(TestSearch *search, TestInputs inputs, const TestComparison *comparison) {
  uint32_t side = below(search, 2);
  if (!comparison->operands[side].origins[0]) side = !side;
  Datum own = comparison->operands[side], other = comparison->operands[!side];
  uint32_t origin = own.origins[own.origins[1] && below(search, 2)];
  TestInput *input = &inputs.items[origin - 1];
  uint32_t width = comparison->inst->operands[0]->type->bits;
  uint64_t distance = (uint64_t)sign_extended(other.bits - own.bits, width);
  uint64_t unit = input->kind == TEST_POINTER ? 1ULL << below(search, 6) : 1;
  bool is_ordered = comparison->inst->opcode == INST_ICMP && comparison->inst->predicate > ICMP_NE;
  uint64_t beside = is_ordered ? unit * (below(search, 2) ? below(search, 3) - 1ULL : below(search, 17) - 8ULL) : 0;
  switch (distance || is_ordered ? below(search, 6) : 5) {
  case 0:
  case 1: input->value += distance + beside; break;
  case 2: input->value -= distance + beside; break;
  case 3: input->value ^= own.bits ^ other.bits; break;
  case 4: input->value = other.bits + beside; break;
  default: mutate_at_random(search, inputs, input);
  }
  /* Null with an offset is no pointer that a program has. */
  uint32_t block = test_block_of(search->trial, input->value);
  if (input->kind == TEST_POINTER && input->value && (!block || block >= FIRST_SEALED))
    input->value = test_fresh_pointer(search->trial, input->key);
}

typedef VEC(TestComparison) TestComparisons;

/* Those that have only ever had one outcome come first. */
static const TestComparison *pick_comparison(TestSearch *search, TestComparisons comparisons) {
  const TestComparison *picked = NULL;
  for (uint32_t tries = below(search, 2) ? 16 : 1; tries; tries--) {
    picked = &comparisons.items[below(search, comparisons.count)];
    if (map_get(&search->outcomes, (uintptr_t)picked->inst) != 3) break;
  }
  return picked;
}

/* Two inputs may have to be equal to get this far, so sometimes all that had one value get the new one. */
static void change_together(TestInputs parent, TestInputs child) {
  uint32_t changed = 0;
  while (changed < child.count && child.items[changed].value == parent.items[changed].value)
    changed++;
  for (uint32_t i = 0; changed < child.count && i < child.count; i++)
    if (parent.items[i].value == parent.items[changed].value && parent.items[i].width == parent.items[changed].width &&
        parent.items[i].kind == parent.items[changed].kind)
      child.items[i].value = child.items[changed].value;
}

static void mutate(TestSearch *search, TestInputs inputs, TestComparisons comparisons) {
  for (uint32_t count = below(search, 2) ? 1 : 1 + below(search, 4); count; count--) {
    if (comparisons.count && below(search, 3)) {
      mutate_toward(search, inputs, pick_comparison(search, comparisons));
    } else {
      /* What was read last is often what ended the run. */
      uint32_t among = below(search, 2) ? inputs.count : min_u32(inputs.count, 6);
      mutate_at_random(search, inputs, &inputs.items[inputs.count - 1 - below(search, among)]);
    }
  }
}

/* ---- A difference ---- */

static bool still_differs(TestTrial *trial, TestInputs inputs, uint32_t most_steps) {
  return test_trial_run(trial, &inputs, 0) && trial->machines[SIDE_SOURCE].steps <= most_steps;
}

/* Zeros and blocks of their own read best, and break the fewest rules that the machine does not know. */
static TestInputs simplify(TestSearch *search) {
  enum { MOST_WORK = 2000000 };
  TestTrial *trial = search->trial;
  TestInputs inputs = copy_inputs(&search->arena, trial->used);
  uint32_t steps = trial->machines[SIDE_SOURCE].steps;
  uint64_t limit = trial->work + MOST_WORK;
  VEC_EACH (input, &inputs) {
    uint64_t old = input->value;
    bool is_pointer = input->kind == TEST_POINTER;
    const uint64_t plainer[] = {is_pointer ? test_fresh_pointer(trial, input->key) : 0, !is_pointer,
                                is_pointer ? old : old / 2};
    for (size_t i = 0; i < COUNT_OF(plainer) && plainer[i] != old && trial->work < limit; i++) {
      input->value = plainer[i];
      if (still_differs(trial, inputs, steps)) {
        steps = trial->machines[SIDE_SOURCE].steps;
        break;
      }
      input->value = old;
    }
  }
  return inputs;
}

/* Each path has terms of its own. */
static void try_path(TestSearch *search) {
  TestTrial *trial = search->trial;
  uint64_t place = hash_add((uintptr_t)trial->differs_at, (uintptr_t)trial->machines[SIDE_SOURCE].frame->inst);
  uint64_t met = map_get(&search->paths, place);
  map_put(&search->arena, &search->paths, place, met + 1);
  /* A place that has failed before is tried ever more seldom, by when the inputs have moved on. Simplifying might
   * only lead back to the same ones, so every other time it is left out. */
  if (met & (met - 1)) return;
  search->path_count++;
  bool simplifies = !met || __builtin_ctzll(met) % 2;
  TestInputs inputs = simplifies ? simplify(search) : copy_inputs(&search->arena, trial->used);
  trial->records_values = true;
  test_trial_run(trial, &inputs, 0);
  trial->records_values = false;

  Check *c = search->check;
  Arena scratch = {0};
  double deadline = clock_share(c->deadline, SHARE_OF_A_PATH);
  Check own = check_new(&scratch, c->options, c->pair, c->world->options, c->stats, deadline);
  own.world = world_with_modes(own.world, (Modes){.new_is_quiet = true, .inlines_recursion = true});
  Result found = path_refute(&own, trial, deadline).result;
  /* A failure that needs more than plain values is left to the check that knows LLVM's departures. */
  if (found.verdict == VERDICT_INCORRECT && found.needs == NEEDS_VALUES)
    search->outcome.result = (Result){.verdict = VERDICT_INCORRECT,
                                      .reason = arena_strdup(search->results, found.reason),
                                      .differs_in = found.differs_in,
                                      .decided_by = "tests",
                                      .counterexample = json_incref(found.counterexample)};
  json_decref(found.counterexample);
  arena_free(&scratch);
}

/* ---- The corpus ---- */

static bool has_new_coverage(TestSearch *search) {
  const TestTrial *trial = search->trial;
  /* An edge counts again when it is reached in a run that comes to an end. */
  bool has_ended =
      trial->machines[SIDE_SOURCE].status != TEST_UNDEFINED && trial->machines[SIDE_SOURCE].status != TEST_GAVE_UP;
  bool is_new = false;
  VEC_EACH (slot, &trial->covered) {
    uint32_t count = trial->coverage[*slot], magnitude = count <= 2 ? count - 1 : count < 8 ? 2 : 3;
    uint8_t bits = (uint8_t)((has_ended ? 0x11 : 0x01) << magnitude);
    is_new |= bits & ~search->reached[*slot];
    search->reached[*slot] |= bits;
  }
  return is_new;
}

static void try_inputs(TestSearch *search, TestInputs inputs) {
  TestTrial *trial = search->trial;
  uint64_t before = trial->work;
  bool differs = test_trial_run(trial, &inputs, random_next(&search->random));
  if (has_new_coverage(search)) {
    search->last_progress = trial->work;
    VEC_PUSH(&search->arena, &search->corpus,
             (TestCase){copy_inputs(&search->arena, trial->used), trial->work - before, 0});
    VEC_EACH (comparison, &trial->comparisons) {
      uint64_t key = (uintptr_t)comparison->inst;
      map_put(&search->arena, &search->outcomes, key, map_get(&search->outcomes, key) | 1U << comparison->result);
    }
  }
  if (differs) try_path(search);
}

/* The one of a few that has had the least work, so new and short runs get the most children. */
static uint32_t pick_parent(TestSearch *search) {
  uint32_t best = below(search, search->corpus.count);
  for (uint32_t tries = 0; tries < 4; tries++) {
    uint32_t other = below(search, search->corpus.count);
    const TestCase *a = &search->corpus.items[best], *b = &search->corpus.items[other];
    if (b->spent + CHILDREN * b->work < a->spent + CHILDREN * a->work) best = other;
  }
  return best;
}

static bool is_over(const TestSearch *search) {
  return search->outcome.result.verdict == VERDICT_INCORRECT || search->path_count >= MOST_PATHS;
}

static void try_children(TestSearch *search) {
  TestTrial *trial = search->trial;
  uint32_t parent = pick_parent(search);
  uint64_t before = trial->work;
  Arena arena = {0};
  test_trial_run(trial, &search->corpus.items[parent].inputs, random_next(&search->random));
  TestInputs used = copy_inputs(&arena, trial->used);
  TestComparisons comparisons = {.count = trial->comparisons.count};
  comparisons.items = arena_copy(&arena, trial->comparisons.items, comparisons.count * sizeof(TestComparison));
  for (uint32_t i = 0; i < CHILDREN && used.count && !is_over(search); i++) {
    TestInputs child = copy_inputs(&arena, used);
    mutate(search, child, comparisons);
    if (!below(search, 4)) change_together(used, child);
    try_inputs(search, child);
  }
  search->corpus.items[parent].spent += trial->work - before;
  arena_free(&arena);
}

static bool can_be_run(const Pair *pair) {
  const Function *source = pair->functions[SIDE_SOURCE], *target = pair->functions[SIDE_TARGET];
  bool fits = source->param_count == target->param_count && source->result == target->result;
  for (uint32_t i = 0; fits && i < source->param_count; i++) {
    const Type *type = source->params[i].type;
    fits = type == target->params[i].type;
    for (uint32_t k = 0; k < type->lane_count; k++)
      fits &= type->lanes[k].type->bits <= 64;
  }
  bool has_usual_pointers = pair->pointer_bits == 32 || pair->pointer_bits == 64;
  return fits && has_usual_pointers && !pair->uses_vscale && pair->global_count < FIRST_SEALED / 2;
}

Result testgen_refute(Arena *arena, const CheckOptions *options, const Pair *pair, Stats *stats, double deadline) {
  TestSearch search = {.outcome = outcome_unknown("no test shows a difference"), .results = arena};
  if (!can_be_run(pair)) return search.outcome.result;
  CheckOptions unlogged = *options; /* only a counterexample comes of it */
  unlogged.log = NULL;
  unlogged.no_poison_inputs = unlogged.no_outside_poison = unlogged.no_threads = true;
  unlogged.inlined_callees = NULL;
  Check check = check_new(&search.arena, &unlogged, pair, check_world_options(&unlogged, INLINE_ALL), stats, deadline);
  search.check = &check;
  TestTrial *trial = search.trial = test_trial_new(check.world, &search.arena);
  uint64_t patience = PATIENCE * (uint64_t)pair->functions[SIDE_SOURCE]->reg_count;
  double end_of_search = clock_share(deadline, SHARE_OF_THE_SEARCH);
  while (!is_over(&search) && trial->work - search.last_progress < patience && clock_now() < end_of_search) {
    try_inputs(&search, (TestInputs){0});
    if (search.corpus.count && !is_over(&search)) try_children(&search);
  }
  test_trial_free(trial);
  arena_free(&search.arena);
  return search.outcome.result;
}
