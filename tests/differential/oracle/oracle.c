#include "support/util.h"
#include "tests/differential/oracle/machine.h"

enum { MAX_RUNS = 600, SAMPLES = 40 };

typedef VEC(Outcome *) Outcomes;

static Outcomes all_runs(const Code *code, Inputs *in) {
  Outcomes runs = {0};
  Odometer choices;
  choices.count = choices.next = 0;
  choices.overflowed = false;
  do {
    VEC_PUSH(in->scratch, &runs, ARENA_NEW(in->scratch, Outcome));
    code_run(code, in, &choices, VEC_LAST(&runs));
    in->gave_up |= runs.count > MAX_RUNS;
  } while (!in->gave_up && odometer_advance(&choices));
  return runs;
}

static bool call_allows(Inputs *in, const Event *source, const Event *target) {
  return strcmp(source->callee, target->callee) == 0 && set_allows(in, source->argument, target->argument) &&
         (!source->seen || memory_allows(in, source->seen, target->seen, FIRST_LOCAL));
}

/* The call with the number `hanging`, if it is made, never returns. Nor need any call that the target does not make, so
 * the source's UB counts only after calls that the two share. */
static bool run_allows(Inputs *in, const Outcome *source, const Outcome *target, uint32_t hanging) {
  uint32_t calls = min_u32(source->call_count, hanging + 1);
  in->work++;
  bool undefined = calls <= hanging && source->end == END_UNDEFINED;
  if (undefined ? target->call_count < calls : calls != min_u32(target->call_count, hanging + 1)) return false;
  for (uint32_t i = 0; i < calls; i++)
    if (!call_allows(in, &source->calls[i], &target->calls[i])) return false;
  if (undefined || calls > hanging) return true;
  if (source->end != target->end) return false;
  return source->end == END_NEVER ||
         (set_allows(in, source->result, target->result) &&
          memory_allows(in, &source->memory, &target->memory, source->leaks ? FIRST_LOCAL : BLOCK_ESCAPED));
}

static bool fails_on_input(const Code codes[SIDE_COUNT], Inputs *in) {
  Outcomes sources = all_runs(&codes[SIDE_SOURCE], in);
  uint32_t calls = 0;
  VEC_EACH (source, &sources) {
    if ((*source)->end == END_UNDEFINED && !(*source)->call_count) return false;
    calls = max_u32(calls, (*source)->call_count);
  }
  if (in->gave_up) return false;
  Outcomes targets = all_runs(&codes[SIDE_TARGET], in);
  for (uint32_t t = 0; t < targets.count && !in->gave_up; t++)
    for (uint32_t hanging = 0; hanging <= calls; hanging++) {
      uint32_t s = 0;
      while (s < sources.count && !run_allows(in, sources.items[s], targets.items[t], hanging))
        s++;
      if (s == sources.count) return !in->gave_up;
    }
  return false;
}

static bool try_input(Arena *arena, const Code codes[SIDE_COUNT], Inputs *in, const char **input) {
  memset(&in->known, 0, sizeof in->known);
  in->gave_up = false;
  in->work += 4;
  bool fails = fails_on_input(codes, in);
  if (fails) *input = inputs_describe(arena, in);
  if (in->scratch->reserved > 1 << 16) arena_free(in->scratch);
  return fails;
}

/* Samples find most failures sooner than counting does. They also get what is left when counting cannot finish. */
static Truth search(Arena *arena, const Code codes[SIDE_COUNT], Inputs *in, uint64_t budget, const char **input) {
  Random *random = in->random;
  for (uint32_t i = 0; i < SAMPLES && in->work < budget; i++)
    if (try_input(arena, codes, in, input)) return TRUTH_FAILS;

  bool complete = true, countable = !in->partial;
  for (in->random = NULL; countable && in->work < budget;) {
    if (try_input(arena, codes, in, input)) return TRUTH_FAILS;
    complete &= !in->gave_up && !in->odometer.overflowed;
    if (!odometer_advance(&in->odometer)) return complete && !in->partial ? TRUTH_REFINES : TRUTH_OPEN;
    double inputs = 1;
    for (uint32_t i = 0; i < in->odometer.count; i++)
      inputs *= in->odometer.lasts[i] > 2 ? (double)in->odometer.lasts[i] + 1 : 1;
    countable = inputs * 8 < (double)budget;
  }
  for (in->random = random; in->work < budget / 4;)
    if (try_input(arena, codes, in, input)) return TRUTH_FAILS;
  return TRUTH_OPEN;
}

Truth oracle_judge(Arena *arena, const Pair *pair, OracleOptions options, const char **input) {
  Code codes[SIDE_COUNT];
  for (Side side = 0; side < SIDE_COUNT; side++)
    if (!code_prepare(arena, pair, side, &codes[side])) return TRUTH_FOREIGN;
  Arena scratch = {0};
  Inputs in = {.scratch = &scratch, .never_undef = options.never_undef, .random = &(Random){0}};
  Truth truth = search(arena, codes, &in, options.budget, input);
  arena_free(&scratch);
  return truth;
}
