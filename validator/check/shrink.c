#include "validator/check/shrink.h"

#include <math.h>
#include <string.h>

#include "support/clock.h"
#include "support/util.h"

enum { SHORT_RUN = 40, STEPS_IN_ALL = 150000, STEPS_FOR_A_TRY = 300, MOST_VALUES_LOWERED = 12 };
static const double SHARE_OF_THE_TIMEOUT = 0.1;

typedef struct {
  Check *check;
  Replayer *replay;
  Attempt attempt;
  Model *inputs;
  Outcome best;
  int64_t steps_left;
  double deadline;
} InputShrinker;

static uint64_t steps_of(const Outcome *outcome) {
  uint64_t steps = 0;
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
    steps += outcome->runs[side] ? outcome->runs[side]->trace.count : 0;
  return steps;
}

static bool is_spent(const InputShrinker *k) { return k->steps_left <= 0 || clock_now() > k->deadline; }

/* Sets each key to `number`, and keeps that if the failure stays and its run gets no longer. */
static bool try_values(InputShrinker *k, const Term *keys, uint32_t count, uint64_t number) {
  if (is_spent(k)) return false;
  Smt *s = k->check->smt;
  Model *inputs = model_copy(k->inputs);
  for (uint32_t i = 0; i < count; i++)
    model_set(inputs, keys[i], smt_const(s, smt_width(s, keys[i]), number));
  Outcome outcome = k->replay(k->check, k->attempt, inputs);
  k->steps_left -= (int64_t)steps_of(&outcome) + STEPS_FOR_A_TRY;
  const Result *found = &outcome.result, *known = &k->best.result;
  bool alike = found->verdict == VERDICT_INCORRECT && found->needs == known->needs &&
               strcmp(found->reason, known->reason) == 0 && steps_of(&outcome) <= steps_of(&k->best);
  json_decref((alike ? known : found)->counterexample);
  if (!alike) return false;
  k->best = outcome;
  k->inputs = inputs;
  return true;
}

/* The inputs that the replays have read, that are numbers and are not zero: the arguments, or else all the others. */
static TermVec nonzero_inputs(const InputShrinker *k, bool arguments) {
  Smt *s = k->check->smt;
  TermVec keys = {0};
  uint32_t count;
  const ModelEntry *entries = model_entries(k->inputs, &count);
  for (const ModelEntry *entry = entries; entry < entries + count; entry++) {
    const VarInfo *info = smt_var_info(s, entry->key);
    bool is_number = info->hint == HINT_INT || info->hint == HINT_FLOAT || info->hint == HINT_OFFSET;
    bool is_wanted = info->kind & (arguments ? VAR_INPUT : VAR_FUNCTION);
    if (is_number && is_wanted && entry->value != smt_zero(s, smt_width(s, entry->value)))
      VEC_PUSH(k->check->arena, &keys, entry->key);
  }
  return keys;
}

/* Trip counts matter at multiples of a vector's length and just past them: 0, 1, 2, 3, 4, 5, 8, 9, 16, 17 and so on. */
static uint64_t next_candidate(uint64_t number) {
  bool is_power_of_two = !(number & (number - 1));
  return is_power_of_two ? number + 1 : 2 * (number - 1);
}

/* The first candidate that fails, and then a bisection between it and the one before. */
static void lower(InputShrinker *k, Term key) {
  enum { LARGEST_CANDIDATE = 1 << 17 };
  Smt *s = k->check->smt;
  uint64_t failing = UINT64_MAX, passing = 0;
  smt_get_u64(s, model_eval(k->inputs, key), &failing);
  if (!failing || try_values(k, &key, 1, 0) || smt_var_info(s, key)->hint == HINT_FLOAT) return;
  for (uint64_t number = 1; number < min_u64(failing, LARGEST_CANDIDATE); number = next_candidate(number)) {
    if (try_values(k, &key, 1, number))
      failing = number;
    else
      passing = number;
  }
  while (failing <= LARGEST_CANDIDATE && failing - passing > 1 && !is_spent(k)) {
    uint64_t middle = passing + (failing - passing) / 2;
    if (try_values(k, &key, 1, middle))
      failing = middle;
    else
      passing = middle;
  }
}

static void lower_each(InputShrinker *k, bool arguments) {
  TermVec keys = nonzero_inputs(k, arguments);
  for (uint32_t i = 0; i < min_u32(keys.count, MOST_VALUES_LOWERED); i++)
    lower(k, keys.items[i]);
}

/* All of the data at once, then each half of what is left, and so on down to single values. What was read last
 * goes first, so that what stays is a low byte of an early element. */
static void zero_data(InputShrinker *k) {
  TermVec in_order = nonzero_inputs(k, false), keys = {0};
  while (in_order.count)
    VEC_PUSH(k->check->arena, &keys, VEC_POP(&in_order));
  for (uint32_t size = keys.count; size && !is_spent(k); size = size > 1 ? (size + 1) / 2 : 0) {
    TermVec needed = {0};
    for (uint32_t first = 0; first < keys.count; first += size) {
      uint32_t count = min_u32(size, keys.count - first);
      if (try_values(k, keys.items + first, count, 0)) continue;
      for (uint32_t i = first; i < first + count; i++)
        VEC_PUSH(k->check->arena, &needed, keys.items[i]);
    }
    keys = needed;
  }
}

/* The arguments come first, while the data is still varied enough to show the failure in an early iteration. */
Outcome shrink_counterexample(Check *c, Replayer *replay, Attempt attempt, Model *inputs, Outcome failure) {
  if (!check_may_loop(c) || steps_of(&failure) <= SHORT_RUN) return failure;
  double seconds = SHARE_OF_THE_TIMEOUT * c->options->timeout;
  double deadline = fmin(clock_now() + seconds, c->deadline + seconds / 2);
  attempt.limits[SIDE_SOURCE].deadline = attempt.limits[SIDE_TARGET].deadline = deadline;
  InputShrinker k = {c, replay, attempt, inputs, failure, STEPS_IN_ALL, deadline};
  lower_each(&k, true);
  zero_data(&k);
  lower_each(&k, false);
  return k.best;
}
