#include "validator/work/advice.h"

static const char *costliest_work(Arena *arena, const Stats *stats, double timeout) {
  Stage costliest = 0;
  for (Stage stage = 0; stage < STAGE_COUNT; stage++)
    if (stats->seconds[stage] > stats->seconds[costliest]) costliest = stage;
  if (stats->seconds[costliest] == 0) return "the check";
  if (stats->seconds[costliest] < timeout / 10) return "symbolic execution";
  switch (costliest) {
  case STAGE_REGIONS: return "the proof by regions";
  case STAGE_INDUCTION: return "the search for a loop invariant";
  case STAGE_TURNS: return "the unrolled loops";
  case STAGE_SOLVER: return "the solver";
  default: return arena_printf(arena, "a hard formula (stage '%s')", stage_names[costliest]);
  }
}

static const char *how_to_look(const Options *options, const Finding *finding) {
  if (finding->pass && !options->dump_steps) return "--dump-steps=DIR saves this step as a pair of files";
  return options->verbose ? "--stats shows what each stage did" : "--verbose says where the proof stopped";
}

static const char *for_bounds(Arena *arena, const Options *options, const Finding *finding) {
  Bounds bounds = finding->result.bounds;
  if (bounds.unroll && options->unroll) return "--unroll rules out a proof for all iterations; try without it";
  if (bounds.unroll)
    return arena_printf(arena, "stuck at a loop, for which no invariant was found; --unroll=%u looks deeper, and %s",
                        4 * bounds.unroll, how_to_look(options, finding));
  if (bounds.no_undef_inputs || bounds.undef_unroll)
    return "stuck on inputs that may be undef; mark them noundef, or try --disable-undef-input";
  if (bounds.vscale) return "stuck at longer scalable vectors; give the function a vscale_range, or a longer --timeout";
  return "stuck on poison or undef bytes in a short copy; --exact-copies accepts LLVM's treatment of those";
}

static const char *for_unknown(Arena *arena, const Options *options, const Finding *finding) {
  const Result *result = &finding->result;
  if (finding->crashed && (finding->pass || !*finding->function))
    return "stuck while the passes ran; run opt alone on the file to see its backtrace";
  if (finding->crashed) return "this is a bug in irvalidate; please send us the input";
  if (result->disagreement || !*finding->function) return NULL;
  if (result->stats.mishaps) return "stuck at a solver that failed; run it again, or try another with --solver";
  if (result->ruled_out)
    return "stuck at a counterexample that the rest of the module may rule out; look at the function's callers, and at "
           "the other users of its globals";
  if (result->timed_out)
    return arena_printf(arena, "stuck in %s; try --timeout=%g; %s",
                        costliest_work(arena, &result->stats, options->timeout), 6 * options->timeout,
                        how_to_look(options, finding));
  if (!finding->source.function && !finding->pass) return NULL; /* the reason is about a symbol, or names an option */
  return arena_printf(arena, "stuck without a proof or a sure counterexample; %s", how_to_look(options, finding));
}

const char *advice_for(Arena *arena, const Options *options, const Finding *finding) {
  switch (finding->result.verdict) {
  case VERDICT_BOUNDED: return finding->departure ? NULL : for_bounds(arena, options, finding);
  case VERDICT_UNKNOWN: return for_unknown(arena, options, finding);
  case VERDICT_UNSUPPORTED:
    return *finding->function ? "stuck at a construct that has no semantics here; check the pair without it" : NULL;
  default: return NULL;
  }
}
