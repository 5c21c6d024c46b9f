/* One function through a pipeline: its two ends first, and then pass by pass. */
#include "support/clock.h"
#include "validator/pipeline/chain.h"
#include "validator/pipeline/departures.h"

/* Of the time. The ends that are proved at all mostly take a few milliseconds. */
static const double SHARE_OF_A_FIRST_LOOK = 0.015;
static const double SHARE_OF_THE_ENDS = 0.2;
static const double SHARE_OF_LARGER_ENDS = 0.04; /* those that had no first look */

static Conclusion of_the_ends(const Inquiry *inquiry, const PassStep *ends) {
  Finding finding = link_finding(ends);
  finding.pass = inquiry->job->run.pipeline.passes;
  if (ends->as_called)
    finding.result.decided_by = arena_printf(inquiry->arena, "%s" UNDER_THE_RELATION, finding.result.decided_by);
  return (Conclusion){.finding = finding, .departures = ends->departures};
}

static bool has_loop_bound(const Result *result) { return result->bounds.unroll || result->bounds.undef_unroll; }

/* Whether the ends fail even if memory and callees give neither poison nor undef. */
static bool fails_on_defined_bytes(Inquiry *inquiry, const Finding *ends) {
  if (ends->result.needs == NEEDS_VALUES || ends->result.needs == NEEDS_THREAD) return true;
  Options options = *inquiry->batch->options;
  options.check.exact_copies = options.check.no_outside_poison = options.check.no_outside_undef = true;
  options.confirm_budget = NULL;
  double seconds = options.timeout * SHARE_OF_THE_ENDS;
  outlet_step(inquiry->job->outlet, NULL, seconds);
  Result result = pair_check(inquiry->arena, &options, ends->source, ends->target, 0, seconds);
  json_decref(result.counterexample);
  return result.verdict == VERDICT_INCORRECT;
}

/* The ends have a replayed counterexample, and no step fails. That stands, but for one case: a load and a store count
 * as a copy only in the step that makes them of one, so later steps may spread a poison byte that the copy kept apart.
 */
static Conclusion weigh_failed_ends(Inquiry *inquiry, Conclusion ends, Conclusion steps) {
  const Result *stepwise = &steps.finding.result;
  bool took_exact_copies =
      steps.departures.exact_copies || (inquiry->batch->options->exact_copies && result_stands(stepwise));
  if (!inquiry->job->tolerates_departures || !took_exact_copies || fails_on_defined_bytes(inquiry, &ends.finding))
    return ends;
  result_mark_spurious(inquiry->arena, &ends.finding.result,
                       "each step holds with exact copies, though the two ends do not");
  return stepwise->verdict == VERDICT_CORRECT ? ends : steps;
}

/* The steps never make `correct` of a function whose ends have a counterexample, unless they have shown that the module
 * rules it out. */
static Conclusion weigh(Inquiry *inquiry, Conclusion ends, Conclusion steps) {
  const Result *whole = &ends.finding.result;
  Result *stepwise = &steps.finding.result;
  if (stepwise->verdict == VERDICT_INCORRECT) {
    json_decref(whole->counterexample);
    return steps;
  }
  if (whole->verdict == VERDICT_INCORRECT) return weigh_failed_ends(inquiry, ends, steps);
  if (whole->ruled_out && stepwise->verdict == VERDICT_CORRECT && !steps.as_called && !steps.frozen_variables)
    return ends;
  if (whole->verdict == VERDICT_BOUNDED && (!result_stands(stepwise) || has_loop_bound(stepwise))) {
    ends.finding.pass = steps.finding.pass;
    return ends;
  }
  if (result_stands(stepwise) && departures_any(ends.departures) && !departures_any(steps.departures)) {
    stepwise->verdict = VERDICT_BOUNDED;
    stepwise->bounds = bounds_meet(stepwise->bounds, ends.departures);
    steps.departures = ends.departures;
  }
  return steps;
}

static const char *departing_pass(const PassTrace *chain) {
  VEC_EACH (link, &chain->links)
    if (link->step && link->result.verdict == VERDICT_BOUNDED && departures_any(link->departures))
      return link->step->pass;
  return NULL;
}

static bool is_proved_as_called(const PassTrace *chain) {
  VEC_EACH (link, &chain->links)
    if (link->as_called) return true;
  return false;
}

static Conclusion by_steps(Inquiry *inquiry, const Item *item, Conclusion ends) {
  const Result *whole = &ends.finding.result;
  PassTrace chain = {.inquiry = inquiry, .name = item->name, .first = item->source, .last = item->target};
  chain.until_departure = departures_are_all(ends.departures, whole);
  chain.is_suspect = whole->verdict == VERDICT_INCORRECT || chain.until_departure;
  Conclusion steps = chain_prove(&chain);

  steps.departures = bounds_meet(steps.departures, chain.departures);
  Result *stepwise = &steps.finding.result;
  uint32_t count = 0;
  VEC_EACH (link, &chain.links)
    count += link->joined ? link->joined : 1;
  if (result_stands(stepwise)) {
    stepwise->decided_by = arena_printf(inquiry->arena, "%u step%s%s", count, count == 1 ? "" : "s",
                                        is_proved_as_called(&chain) ? UNDER_THE_RELATION : "");
    if (!steps.confirmed) stepwise->confirmed_by = NULL;
  }
  /* Without a link there is nothing to confirm, and the ends were not confirmed. */
  if (!count && inquiry->batch->options->paranoid && item->source.function && item->target.function) return ends;
  Conclusion conclusion = weigh(inquiry, ends, steps);
  if (conclusion.finding.result.verdict == VERDICT_BOUNDED && departing_pass(&chain) &&
      !has_loop_bound(&conclusion.finding.result))
    conclusion.finding.pass = departing_pass(&chain);
  return conclusion;
}

/* Whether the user's opt ran a single pass on the function alone shows only in its dumps. */
static bool settles(const Inquiry *inquiry, const Result *ends) {
  if (ends->verdict == VERDICT_CORRECT || ends->disagreement) return true;
  return inquiry->job->single && (ends->verdict == VERDICT_INCORRECT || !inquiry->batch->options->opt);
}

/* The ends of a larger function are seldom proved, and cost more than all its steps. */
static bool is_small(const Item *item) {
  enum { MOST_INSTRUCTIONS = 40 };
  return ir_instruction_count(item->source) <= MOST_INSTRUCTIONS &&
         ir_instruction_count(item->target) <= MOST_INSTRUCTIONS;
}

/* The ends may be proved where a step is not, unless that step was too hard or there is far too much between them. */
static bool is_worth_the_ends(const Item *item, const Result *stepwise) {
  enum { MOST_INSTRUCTIONS = 100 };
  if (stepwise->verdict <= VERDICT_BOUNDED || stepwise->timed_out) return false;
  return ir_instruction_count(item->source) <= MOST_INSTRUCTIONS &&
         ir_instruction_count(item->target) <= MOST_INSTRUCTIONS;
}

/* The first look at the ends may have been too short. */
static bool is_worth_more_time(const PassStep *ends, const Result *stepwise) {
  bool is_open = stepwise->verdict > VERDICT_BOUNDED || has_loop_bound(stepwise);
  return is_open && ends->seconds && ends->result.verdict != VERDICT_INCORRECT &&
         took_most_of(ends->taken, ends->seconds);
}

/* False if they cannot tell anything, and are left unchecked. A single pass in this process has no other step. */
static bool check_ends(Inquiry *inquiry, PassStep *ends, double seconds) {
  const PipelineJob *job = inquiry->job;
  const Options *options = inquiry->batch->options;
  if (ends_need_steps(inquiry, ends)) return false;
  PassStep checked = *ends;
  checked.is_of_whole_modules = job->single && !options->opt;
  link_check(inquiry, &checked, knowledge_of(job, job->run.pipeline.passes, job->interprocedural),
             options->check.unroll, seconds);
  /* Only now is it known which callees were looked into. */
  if (result_stands(&checked.result) && ends_need_steps(inquiry, &checked)) return false;
  *ends = checked;
  return true;
}

static Conclusion check_function(Inquiry *inquiry, const Item *item) {
  const PipelineJob *job = inquiry->job;
  const Options *options = inquiry->batch->options;
  PassStep ends = {.before = item->source, .after = item->target, .result.verdict = VERDICT_UNKNOWN};
  bool has_ends = item->source.function && item->target.function;
  double share = job->single ? options->timeout : options->timeout * SHARE_OF_THE_ENDS;
  bool ends_come_first = has_ends && (job->single || is_small(item));
  double first_share = job->single ? share : options->timeout * SHARE_OF_A_FIRST_LOOK;
  if (ends_come_first && check_ends(inquiry, &ends, first_share) && settles(inquiry, &ends.result))
    return of_the_ends(inquiry, &ends);

  Conclusion conclusion = by_steps(inquiry, item, of_the_ends(inquiry, &ends));
  double left = inquiry->deadline - clock_now();
  const Result *stepwise = &conclusion.finding.result;
  bool is_worth_it = ends_come_first ? !job->single && is_worth_more_time(&ends, stepwise)
                                     : has_ends && is_worth_the_ends(item, stepwise);
  if (!ends_come_first) share = options->timeout * SHARE_OF_LARGER_ENDS;
  if (is_worth_it && left > share && check_ends(inquiry, &ends, share)) {
    bool is_better =
        result_stands(stepwise) ? ends.result.verdict == VERDICT_CORRECT : ends.result.verdict <= VERDICT_BOUNDED;
    if (is_better)
      conclusion = of_the_ends(inquiry, &ends);
    else
      json_decref(ends.result.counterexample);
  }
  inquiry->read_steps = true;
  return conclusion;
}

void job_check_function(Arena *arena, Batch *batch, const Item *item, Outlet *outlet) {
  PipelineJob *job = item->data;
  job->outlet = outlet;
  Inquiry inquiry = {.arena = arena,
                     .batch = batch,
                     .job = job,
                     .ends = {job->source, job->target},
                     .deadline = clock_now() + batch->options->timeout,
                     .fact_seconds = batch->options->timeout};
  Conclusion conclusion = check_function(&inquiry, item);
  Finding finding = conclusion.finding;
  if (inquiry.disagreement.result.disagreement) {
    json_decref(finding.result.counterexample);
    finding.result = inquiry.disagreement.result;
    finding.pass = inquiry.disagreement.pass;
  }
  if (finding.result.verdict == VERDICT_CORRECT) finding.pass = NULL;
  finding.departure = finding.result.verdict == VERDICT_BOUNDED && departures_any(conclusion.departures);
  if (finding.departure) finding.result.reason = departures_reason(conclusion.departures);
  finding.result.stats = inquiry.stats;
  finding.read_steps = inquiry.read_steps;
  if (inquiry.listing && *inquiry.listing) finding.result.explanation = inquiry.listing;
  finding.origin = ir_origin(arena, item->source.function ? item->source : item->target);
  outlet_send(outlet, finding);
  inquiry_release(&inquiry, 0);
}
