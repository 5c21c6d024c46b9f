/* The search for an input on which some run of the target is like no run of the source. */
#include "support/util.h"
#include "tests/differential/oracle/machine.h"

enum { MAX_RUNS = 600, FIRST_SAMPLES = 40, ENOUGH_INPUTS = 20 };

typedef VEC(const Outcome *) Outcomes;

typedef struct {
  Arena *arena;
  Code codes[SIDE_COUNT];
  Inputs in;
  Datum undef_byte[256];
  uint32_t judged;        /* inputs on which the source was defined, and both sides were run to their ends */
  const char *difference; /* the last one that was found */
} Search;

static Outcomes all_runs(const Code *code, Inputs *in) {
  Outcomes runs = {0};
  Odometer choices;
  choices.count = choices.next = 0;
  choices.overflowed = false;
  do {
    const Outcome *outcome = code_run(code, in, &choices);
    VEC_PUSH(in->scratch, &runs, outcome);
    in->gave_up |= runs.count > (in->random ? MAX_RUNS / 8 : MAX_RUNS);
  } while (!in->gave_up && odometer_advance(&choices));
  return runs;
}

/* ---- Two runs ---- */

static bool event_allows(Inputs *in, const Event *source, const Event *target) {
  if (strcmp(source->name, target->name) != 0 || source->seen.count != target->seen.count) return false;
  for (uint32_t i = 0; i < source->seen.count; i++)
    if (!set_allows(in, source->seen.items[i], target->seen.items[i])) return false;
  return true;
}

/* UB after an event that need not return excuses only a target that gets as far. */
static uint32_t binding_events(const Outcome *source) {
  uint32_t count = source->events.count;
  while (source->end == END_UNDEFINED && count && !source->events.items[count - 1].may_hang)
    count--;
  return count;
}

/* NULL if the source's run allows the target's. */
static const char *difference(Inputs *in, const Outcome *source, const Outcome *target) {
  uint32_t events = binding_events(source);
  in->work++;
  /* The source's run ended before its own reads could be made poison. */
  if (source->end == END_UNDEFINED && target->restarted) return NULL;
  for (uint32_t i = 0; i < min_u32(events, target->events.count); i++)
    if (!event_allows(in, &source->events.items[i], &target->events.items[i])) return "an event differs";
  if (source->end == END_UNDEFINED && target->events.count >= events) return NULL;
  if (target->end == END_UNDEFINED) return target->why;
  if (target->events.count != events) return "another number of events";
  if (target->raced) return "a write races with another thread";
  if (source->end != target->end) return "another ending";
  if (!set_allows(in, (Set){&source->observed, 1}, (Set){&target->observed, 1})) return "another thread sees more";
  if (source->end == END_NEVER) return NULL;
  if (!event_allows(in, &source->exit, &target->exit)) return "the result, or what the caller reads, differs";
  return oracle_memory_allows(in, source, target) ? NULL : "memory differs";
}

/* ---- One input ---- */

static bool has_access(const Outcome *outcome, Place byte, bool writes) {
  VEC_EACH (access, &outcome->accesses)
    if (access->writes >= writes && access_overlaps(access, byte, 1)) return true;
  return false;
}

/* Counting leaves the second thread out. That is complete if the target accesses no more shared bytes than the source.
 * Atomics and calls make it partial by themselves. */
static bool shares_more(const Outcome *source, const Outcome *target) {
  VEC_EACH (access, &target->accesses)
    for (uint32_t i = 0; i < access->size && !is_local(access->place.block); i++)
      if (!has_access(source, place_plus(access->place, i), access->writes)) return true;
  return false;
}

/* The second thread's rules are not made for a source that is UB, or that takes other steps. */
static bool suits_thread(const Thread *thread, const Outcomes *runs, const Outcome *model, bool is_source) {
  VEC_EACH (run, runs) {
    if (is_source && (*run)->end == END_UNDEFINED) return false;
    if (oracle_thread_counts_steps(thread) && (*run)->step_hash != model->step_hash) return false;
  }
  return true;
}

static bool is_allowed(Search *search, const Outcomes *sources, const Outcome *target) {
  Inputs *in = &search->in;
  for (uint32_t i = sources->count; i-- > 0;) {
    const Outcome *source = sources->items[i];
    search->difference = difference(in, source, target);
    if (search->difference) continue;
    in->partial |= !in->random && source->end != END_UNDEFINED && shares_more(source, target);
    return true;
  }
  return false;
}

/* `*target` is one of the target's runs if the input was judged and the source is defined on it. */
static bool fails_on_input(Search *search, const Outcome **target) {
  Inputs *in = &search->in;
  Outcomes sources = all_runs(&search->codes[SIDE_SOURCE], in);
  bool is_defined = true;
  VEC_EACH (source, &sources) {
    if ((*source)->end == END_UNDEFINED && !binding_events(*source)) return false;
    is_defined &= (*source)->end != END_UNDEFINED;
  }
  bool has_thread = in->thread.kind != THREAD_NONE;
  if (in->gave_up || (has_thread && !suits_thread(&in->thread, &sources, sources.items[0], true))) return false;
  Outcomes targets = all_runs(&search->codes[SIDE_TARGET], in);
  if (in->gave_up || (has_thread && !suits_thread(&in->thread, &targets, sources.items[0], false))) return false;
  VEC_EACH (run, &targets)
    if (!is_allowed(search, &sources, *run)) return !in->gave_up;
  if (is_defined && !in->gave_up) *target = targets.items[0];
  return false;
}

/* A sample is tried alone, and then beside a second thread that uses what the target has used. */
static bool try_input(Search *search, const char **input) {
  Inputs *in = &search->in;
  inputs_begin(in, search->undef_byte);
  oracle_blocks_lay_out(search->codes[SIDE_SOURCE].survey, in);
  const Outcome *target = NULL;
  bool fails = fails_on_input(search, &target);
  search->judged += target != NULL;
  if (target && in->random) in->thread = oracle_thread_pick(in->random, target);
  if (in->thread.kind != THREAD_NONE) fails = fails_on_input(search, &target);
  if (fails) *input = arena_printf(search->arena, "%s: %s", search->difference, inputs_describe(search->arena, in));
  if (in->scratch->reserved > 1 << 18) arena_free(in->scratch);
  return fails;
}

/* ---- All inputs ---- */

static bool is_countable(const Inputs *in) {
  double inputs = 1;
  for (uint32_t i = 0; i < in->odometer.count; i++)
    inputs *= in->odometer.lasts[i] > 2 ? (double)in->odometer.lasts[i] + 1 : 1;
  return !in->partial && inputs * 8 < (double)in->options.budget;
}

/* Samples find most failures sooner than counting does. They also get what is left when counting cannot finish. */
static Truth search_inputs(Search *search, const char **input) {
  Inputs *in = &search->in;
  Random *random = in->random;
  uint64_t budget = in->options.budget;
  for (uint32_t i = 0; i < FIRST_SAMPLES && in->work < budget; i++)
    if (try_input(search, input)) return TRUTH_FAILS;

  bool complete = true;
  for (in->random = NULL; is_countable(in) && in->work < budget;) {
    if (try_input(search, input)) return TRUTH_FAILS;
    complete &= !in->gave_up && !in->odometer.overflowed;
    if (odometer_advance(&in->odometer)) continue;
    if (complete && !in->partial) return TRUTH_REFINES;
    break;
  }
  /* Without memory or calls, more samples seldom find what the first ones missed. */
  for (in->random = random; in->work < (in->partial ? budget : budget / 4);)
    if (try_input(search, input)) return TRUTH_FAILS;
  return search->judged >= ENOUGH_INPUTS ? TRUTH_LIKELY : TRUTH_OPEN;
}

Truth oracle_judge(Arena *arena, const Pair *pair, OracleOptions options, const char **input) {
  Arena scratch = {0};
  Search search = {.arena = arena, .in = {.scratch = &scratch, .options = options, .random = &(Random){0}}};
  if (!code_prepare(arena, pair, search.codes)) return TRUTH_FOREIGN;
  for (uint32_t i = 0; i < COUNT_OF(search.undef_byte); i++)
    search.undef_byte[i].bits[0] = i;
  Truth truth = search_inputs(&search, input);
  arena_free(&scratch);
  return truth;
}
