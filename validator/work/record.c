#include "validator/work/record.h"

#include <inttypes.h>
#include <math.h>

#include "ir/llvm/extract.h"
#include "support/hash.h"
#include "validator/work/advice.h"

static double milliseconds(double seconds) { return round(seconds * 1e5) / 100; }

const char *record_digest(Arena *arena, const char *text, IrFingerprint ir) {
  /* The digest of a text alone must not change: the shards of a sweep are matched by it, whichever release wrote them.
   */
  uint64_t words[2];
  for (uint32_t i = 0; i < 2; i++)
    words[i] = hash_add(hash_add(hash_bytes(hash_mix(i + 1), text, strlen(text)), ir.words[i]), 0);
  return arena_printf(arena, "%016" PRIx64 "%016" PRIx64, words[0], words[1]);
}

static json_t *stats_object(const Stats *stats) {
  json_t *object = json_object();
  for (uint32_t stage = 0; stage < STAGE_COUNT; stage++)
    json_object_set_new(object, stage_names[stage],
                        json_pack("{sI sI sf}", "asked", (json_int_t)stats->asked[stage], "decided",
                                  (json_int_t)stats->decided[stage], "ms", milliseconds(stats->seconds[stage])));
  return object;
}

static json_t *bounds_array(Bounds bounds) {
  Arena arena = {0};
  BoundTexts texts = bounds_texts(&arena, bounds);
  json_t *array = json_array();
  for (uint32_t i = 0; i < texts.count; i++)
    json_array_append_new(array, json_string(texts.items[i]));
  arena_free(&arena);
  return array;
}

static void set_flag(json_t *record, const char *name, bool value) {
  if (value) json_object_set_new(record, name, json_true());
}

static void add_flags(json_t *record, const Finding *finding) {
  const Result *result = &finding->result;
  bool decided = result->verdict == VERDICT_CORRECT || result->verdict == VERDICT_INCORRECT;
  set_flag(record, "disagreement", result->disagreement);
  set_flag(record, "timed_out", result->timed_out);
  set_flag(record, "in_reverse", result->in_reverse);
  set_flag(record, "forward_holds", result->forward_holds);
  set_flag(record, "crashed", finding->crashed);
  set_flag(record, "departure", finding->departure && result->verdict == VERDICT_BOUNDED);
  set_flag(record, "read_steps", finding->read_steps);
  set_flag(record, "transient", finding->crashed || result->disagreement || (!decided && result->stats.mishaps));
}

static void add_help_for_the_reader(json_t *record, const Options *options, const Finding *finding) {
  Arena arena = {0};
  json_set_text(record, "demangled", ir_demangle(&arena, finding->function));
  json_set_text(record, "advice", advice_for(&arena, options, finding));
  arena_free(&arena);
}

json_t *record_new(const Options *options, const Finding *finding, double seconds) {
  const Result *result = &finding->result;
  json_t *bounds = bounds_array(result->bounds);
  json_t *record = json_pack(
      "{so ss so so so sf}", "function", json_from_bytes(finding->function), "verdict", verdict_name(result->verdict),
      "reason", json_from_bytes(result->reason ? result->reason : ""), "bounds", bounds, "decided_by",
      json_from_bytes(result->decided_by ? result->decided_by : ""), "ms", milliseconds(seconds));
  bool confirmed = result->verdict == VERDICT_CORRECT && result->confirmed_by;
  json_object_set_new(record, "confirmed_by", json_from_bytes(confirmed ? result->confirmed_by : ""));
  add_flags(record, finding);
  add_help_for_the_reader(record, options, finding);
  json_set_text(record, "construct", result->construct);
  json_set_text(record, "warning", result->warning);
  json_set_text(record, "explanation", result->explanation);
  json_set_text(record, "pass", finding->pass);
  json_set_text(record, "origin", finding->origin);
  if (options->stats) json_object_set_new(record, "stats", stats_object(&result->stats));
  if (result->verdict != VERDICT_INCORRECT) {
    json_decref(result->counterexample);
    return record;
  }
  json_set_text(record, "needs", needs_name(result->needs));
  json_object_set_new(record, "differs_in", json_integer(result->differs_in));
  json_t *counterexample = result->counterexample ? result->counterexample : json_object();
  json_make_valid(counterexample);
  json_object_set_new(record, "counterexample", counterexample);
  return record;
}

Verdict record_verdict(const json_t *record) {
  for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
    if (strcmp(verdict_name(verdict), json_text(record, "verdict")) == 0) return verdict;
  return VERDICT_UNKNOWN;
}

Needs record_needs(const json_t *record) {
  Needs needs = 0;
  while (needs < NEEDS_COUNT && strcmp(needs_name(needs), json_text(record, "needs")) != 0)
    needs++;
  return needs;
}

bool record_has_bound(const json_t *record, const char *bound) {
  JSON_EACH (text, json_object_get(record, "bounds"))
    if (json_is_string(text) && strcmp(json_string_value(text), bound) == 0) return true;
  return false;
}

bool record_is_error(const json_t *record) { return json_flag(record, "crashed") || json_flag(record, "disagreement"); }

IrText record_ir(const json_t *failure, Side side) {
  return side == SIDE_SOURCE ? (IrText){json_text(failure, "source_ir"), json_text(failure, "source_function")}
                             : (IrText){json_text(failure, "target_ir"), json_text(failure, "target_function")};
}
