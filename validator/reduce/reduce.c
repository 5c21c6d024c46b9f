/* With the guilty pass at hand, any cut of the source will do, as the pass makes the target again. Without it, cutting
 * each side at will would end in `ret 0` against `ret 1`. So the two sides are cut at the same places, and one alone
 * only where that provably keeps its meaning. */
#include "validator/reduce/reduce.h"

#include <math.h>
#include <string.h>

#include "support/clock.h"
#include "support/hash.h"
#include "support/map.h"
#include "support/util.h"
#include "validator/pipeline/opt_command.h"
#include "validator/pipeline/optimizer.h"

enum { TIMEOUTS_IN_ALL = 30 };
/* In instructions. A bold cut is made in a function that is not small yet, if it leaves something to read. Otherwise
 * it must be a joint one, after which both sides still give the results that they gave. */
enum { SMALL = 10, LEAST_AFTER_BOLD_CUT = 5 };
/* A smaller pair should not take much longer than the first one did. */
static const double TRIAL_SLACK = 4, SHORTEST_TRIAL = 1;

typedef struct {
  Options options;
  const char *reason, *pass;
  Needs needs;        /* it goes with `reason`, which is NULL until the failure has been repeated */
  const char *passes; /* the pipeline that makes the target, or NULL */
  IrPipeline origin;  /* what the failure was found with */
  Arena arena;        /* holds `texts` */
  IrText texts[SIDE_COUNT];
  json_t *best;
  json_t *rejected; /* the record of the last trial that did not fail */
  double deadline;
  Map tried; /* hashes of the texts that a cut has given */
} Reducer;

static const struct {
  uint32_t variants, modes, bold;
} kinds[] = {
#define CUT(id, variants, modes, bold) {variants, modes, bold},
#include "ir/llvm/shrink/cuts.def"
#undef CUT
};

static bool out_of_time(const Reducer *r) { return clock_wall() > r->deadline; }

/* A pass's name may have come back with its parameters. */
static bool fails_alike(const Reducer *r, const json_t *record) {
  return record_verdict(record) == VERDICT_INCORRECT && *json_text(record, "source_function") &&
         (!r->reason || (strcmp(json_text(record, "reason"), r->reason) == 0 && record_needs(record) == r->needs)) &&
         (!r->passes || strncmp(json_text(record, "pass"), r->pass, strlen(r->pass)) == 0);
}

static const json_t *difference(const json_t *record) {
  return json_object_get(json_object_get(record, "counterexample"), "difference");
}

static bool adopt_if_failing(Reducer *r, const IrText *texts, bool same_results) {
  IrPipeline pipeline = r->origin;
  pipeline.passes = r->passes;
  json_t *record =
      r->passes ? trial_of_passes(&r->options, texts[0], pipeline) : trial_of_pair(&r->options, texts[0], texts[1]);
  bool failing = fails_alike(r, record) && (!same_results || json_equal(difference(record), difference(r->best)));
  json_decref(failing ? r->best : r->rejected);
  if (!failing) {
    r->rejected = record;
    return false;
  }
  r->best = record;
  r->reason = json_text(record, "reason");
  r->needs = record_needs(record);
  Arena fresh = {0};
  for (Side side = 0; side < SIDE_COUNT; side++)
    r->texts[side] = (IrText){arena_strdup(&fresh, texts[side].text), texts[side].name};
  arena_free(&r->arena);
  r->arena = fresh;
  return true;
}

static bool is_equivalent(const Reducer *r, IrText before, IrText after) {
  Options both_ways = r->options;
  both_ways.bidirectional = true;
  json_t *record = trial_of_pair(&both_ways, before, after);
  Verdict verdict = record_verdict(record);
  json_decref(record);
  return verdict == VERDICT_CORRECT || verdict == VERDICT_BOUNDED;
}

static bool is_new(Reducer *r, const IrText *texts) {
  uint64_t hash = hash_add(hash_text(texts[0].text), hash_text(texts[1].text));
  bool met = map_get(&r->tried, hash);
  map_put(r->options.arena, &r->tried, hash, 1);
  return !met;
}

static uint32_t size_for(const IrText *texts, Reduction cut) {
  return max_u32(ir_text_instructions(texts[0]), cut.mode == CUT_JOINTLY ? ir_text_instructions(texts[1]) : 0);
}

/* A target without a flag only does less harm, so what still fails then failed before. */
static bool try_cut(Reducer *r, Side side, Reduction cut) {
  Arena arena = {0};
  IrText texts[] = {r->texts[0], r->texts[1]};
  bool needs_proof = cut.mode == CUT_WITHIN && cut.kind != CUT_TIDY && !(side == SIDE_TARGET && cut.kind == CUT_FLAG);
  bool kept = ir_cut(&arena, texts + side, cut);
  bool too_bold = kept && kinds[cut.kind].bold & cut.mode &&
                  (size_for(r->texts + side, cut) <= SMALL || size_for(texts + side, cut) < LEAST_AFTER_BOLD_CUT);
  kept = kept && (!too_bold || cut.mode == CUT_JOINTLY) && is_new(r, texts) &&
         (!needs_proof || is_equivalent(r, r->texts[side], texts[side])) && adopt_if_failing(r, texts, too_bold);
  arena_free(&arena);
  return kept;
}

/* At all places at once, then at each half, and so on down to one. It goes from the end, as users come after what they
 * use, and cutting one takes along all that only it needed. */
static bool try_places(Reducer *r, Side side, Reduction cut) {
  bool progress = false, one_by_one = cut.kind == CUT_RETURN || cut.kind >= CUT_LANES;
  uint32_t places = ir_cut_places(r->texts + side, cut);
  for (uint32_t size = one_by_one ? 1 : places; size && places; size = min_u32(size / 2, places)) {
    for (uint32_t end = places; end && !out_of_time(r); end = min_u32(cut.first, places)) {
      cut.count = min_u32(size, end);
      cut.first = end - cut.count;
      if (!try_cut(r, side, cut)) continue;
      progress = true;
      places = ir_cut_places(r->texts + side, cut);
    }
  }
  return progress;
}

static bool try_mode(Reducer *r, Side side, CutMode mode, CutKind first, CutKind end) {
  bool progress = false;
  for (CutKind kind = first; kind < end; kind++)
    for (uint32_t variant = 0; kinds[kind].modes & mode && variant < kinds[kind].variants; variant++)
      progress |= try_places(r, side, (Reduction){.mode = mode, .kind = kind, .variant = variant});
  return progress;
}

static bool try_kinds(Reducer *r, CutKind first, CutKind end) {
  if (r->passes) return try_mode(r, SIDE_SOURCE, CUT_FREELY, first, end);
  return try_mode(r, SIDE_SOURCE, CUT_JOINTLY, first, end) || try_mode(r, SIDE_SOURCE, CUT_WITHIN, first, end) ||
         try_mode(r, SIDE_TARGET, CUT_WITHIN, first, end);
}

/* The pipeline gave no module, so the record is the file's and no function's. */
static bool pass_was_lost(const Reducer *r) {
  return json_object_size(r->rejected) && !*json_text(r->rejected, "function") && !json_flag(r->rejected, "error");
}

/* A pass may need the parameters or the analyses that it had in its pipeline. On its own, opt's instcombine gives up on
 * what it cannot finish in one round. */
static bool repeat_with_pass(Reducer *r, const IrText *texts) {
  const char *pipeline = optimizer_pipeline(&r->options);
  if (!pipeline) pipeline = r->origin.passes;
  const char *const candidates[] = {r->pass,
                                    strcmp(r->pass, "instcombine") == 0 ? "instcombine<no-verify-fixpoint>" : NULL,
                                    pipeline ? pipeline : "default<O2>"};
  for (size_t i = 0; i < COUNT_OF(candidates) && !pass_was_lost(r); i++) {
    r->passes = candidates[i];
    if (r->passes && adopt_if_failing(r, texts, false)) return true;
  }
  r->passes = NULL;
  return false;
}

json_t *reduce(const Options *options, const json_t *failure) {
  Reducer r = {.options = *options, .pass = json_text(failure, "pass")};
  r.origin = opt_pipeline_of_failure(options->arena, json_text(failure, "command"), FROM_A_FILE);
  /* A known departure may be what is to be reduced. Or it may share a step with a failure that ranks after it. */
  r.options.strict = true;
  r.options.hurries_tools = true;
  if (record_needs(failure) == NEEDS_THREAD) r.options.check.exact_copies = r.options.check.no_outside_undef = true;
  r.deadline = clock_wall() + TIMEOUTS_IN_ALL * options->timeout;
  const IrText texts[] = {record_ir(failure, SIDE_SOURCE), record_ir(failure, SIDE_TARGET)};
  bool repeated = *r.pass && repeat_with_pass(&r, texts);
  const char *pass_lost =
      !repeated && pass_was_lost(&r) ? arena_strdup(options->arena, json_text(r.rejected, "reason")) : NULL;
  if (!repeated && !adopt_if_failing(&r, texts, false)) return r.rejected;
  r.options.timeout = fmin(options->timeout, fmax(SHORTEST_TRIAL, TRIAL_SLACK * json_double(r.best, "ms") / 1000));
  /* Flags and attributes are many, so they wait until few instructions are left. */
  while (try_kinds(&r, 0, CUT_FLAG) || try_kinds(&r, CUT_FLAG, CUT_COUNT)) {
  }
  json_decref(r.rejected);
  json_set_text(r.best, "passes", r.passes);
  if (!r.passes) json_set_text(r.best, "command", json_text(failure, "command"));
  json_set_text(r.best, "pass_lost", pass_lost);
  if (out_of_time(&r)) json_object_set_new(r.best, "unfinished", json_true());
  arena_free(&r.arena);
  return r.best;
}
