/* Checking the links of a chain, within the time of its function. */
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <string.h>

#include "support/clock.h"
#include "support/text.h"
#include "support/util.h"
#include "validator/pipeline/chain.h"
#include "validator/pipeline/departures.h"

static const double SHORTEST_CHECK = 0.02;        /* seconds */
static const double SHARE_OF_REGIONS = 0.6;       /* of what is left, for any one step */
static const double SHARE_OF_A_LARGE_STEP = 0.15; /* of --timeout, in each later round */
/* An undecided check that took this share of its time may go further with more. */
static const double SHARE_OF_A_TIMEOUT = 0.45;

Knowledge knowledge_of(const PipelineJob *job, const char *pass, bool interprocedural) {
  const char *passes = job->run.pipeline.passes;
  Knowledge knowledge = strstr(passes, "<O") || strstr(passes, "globals-aa") ? KNOWS_ALIASING : 0;
  return interprocedural && strcmp(pass, "inline") != 0 ? knowledge | KNOWS_CALLERS | KNOWS_SYMBOLS : knowledge;
}

static const char *pass_of(const PassStep *link) { return link->step ? link->step->pass : NULL; }

static void check_once(Inquiry *inquiry, PassStep *link, Knowledge knowledge, Options options) {
  departures_accept(&options.check, link->departures);
  if (!options.check.method) options.check.method = link->method;
  link->inlined_callees = (InlinedCallees){0};
  options.check.inlined_callees = &link->inlined_callees;
  double start = clock_now();
  outlet_step(inquiry->job->outlet, pass_of(link), fmax(link->seconds, inquiry->deadline - start));
  link->result = pair_check(inquiry->arena, &options, link->before, link->after, knowledge, link->seconds);
  link->taken = clock_now() - start;
  inquiry->deadline += link->result.confirm_seconds * !options.paranoid;
  stats_add(&inquiry->stats, &link->result.stats);
  if (link->result.disagreement && !inquiry->disagreement.result.disagreement)
    inquiry->disagreement = (Finding){.result = link->result, .pass = pass_of(link)};
}

bool link_ran_out(const PassStep *link) {
  return !link->seconds ||
         (link->result.verdict == VERDICT_UNKNOWN && link->taken >= SHARE_OF_A_TIMEOUT * link->seconds);
}

/* With a departure accepted, whatever else is wrong with the step still shows. */
static void check_past_departures(Inquiry *inquiry, PassStep *link, Knowledge knowledge, const Options *options) {
  while (link->result.verdict == VERDICT_INCORRECT) {
    CheckOptions accepted = options->check;
    departures_accept(&accepted, link->departures);
    Bounds departure = departures_behind(&accepted, &link->result);
    if (!departures_any(departure)) return;
    json_decref(link->result.counterexample);
    link->departures = bounds_meet(link->departures, departure);
    check_once(inquiry, link, knowledge, *options);
  }
}

/* The only counterexamples to a short copy may rest on an approximation, such as a pointer that is read as a number. */
static void check_with_exact_copies(Inquiry *inquiry, PassStep *link, Knowledge knowledge, const Options *options) {
  bool in_doubt = link->result.verdict == VERDICT_UNKNOWN && !link->result.ruled_out && !link_ran_out(link);
  if (!in_doubt || options->check.exact_copies || link->departures.exact_copies) return;
  if (!ir_copies_memory(link->before)) return;
  PassStep relaxed = *link;
  relaxed.departures.exact_copies = true;
  check_once(inquiry, &relaxed, knowledge, *options);
  check_past_departures(inquiry, &relaxed, knowledge, options);
  json_decref(relaxed.result.counterexample);
  if (result_stands(&relaxed.result)) *link = relaxed;
}

/* Regions give no counterexample that would name the departure, so each is tried. */
static void check_regions_past_departures(Inquiry *inquiry, PassStep *link, Knowledge knowledge,
                                          const Options *options) {
  static const Bounds tried[] = {
      {.exact_copies = true}, {.no_undef_inputs = true}, {.exact_copies = true, .no_undef_inputs = true}};
  CheckOptions accepted = options->check;
  departures_accept(&accepted, link->departures);
  bool gives_undef = !accepted.no_outside_undef && !accepted.no_undef_inputs && !accepted.uninit_poison;
  for (size_t i = 0; i < COUNT_OF(tried) && !result_stands(&link->result) && clock_now() < inquiry->deadline; i++) {
    if (tried[i].exact_copies && (accepted.exact_copies || !ir_copies_memory(link->before))) continue;
    if (tried[i].no_undef_inputs && !gives_undef) continue;
    PassStep relaxed = *link;
    relaxed.departures = bounds_meet(link->departures, tried[i]);
    check_once(inquiry, &relaxed, knowledge, *options);
    if (result_stands(&relaxed.result)) *link = relaxed;
  }
}

void link_check(Inquiry *inquiry, PassStep *link, Knowledge knowledge, uint32_t unroll, double seconds) {
  Options options = *inquiry->batch->options;
  options.check.unroll = unroll;
  link->seconds = seconds;
  check_once(inquiry, link, knowledge, options);
  if (!inquiry->job->tolerates_departures) return;
  if (link->method == METHOD_REGIONS) {
    check_regions_past_departures(inquiry, link, knowledge, &options);
  } else {
    check_past_departures(inquiry, link, knowledge, &options);
    check_with_exact_copies(inquiry, link, knowledge, &options);
  }
  if (!result_stands(&link->result) || !departures_any(link->departures)) return;
  link->result.verdict = VERDICT_BOUNDED;
  link->result.bounds = bounds_meet(link->result.bounds, link->departures);
}

static void check_as_traced(PassTrace *chain, PassStep *link, uint32_t unroll, double seconds) {
  const IrStep *step = link->step;
  Knowledge knowledge = step ? knowledge_of(chain->inquiry->job, step->pass, step->interprocedural) : 0;
  link_check(chain->inquiry, link, knowledge, unroll, seconds);
}

/* The trace of all functions lacks debug information and distant callees, so a step that fails is taken again. */
static bool check_in_full(PassTrace *chain, PassStep *link, uint32_t unroll) {
  Inquiry *inquiry = chain->inquiry;
  double start = clock_now();
  IrTrace trace = ir_trace_passes(inquiry->arena, &inquiry->job->run, chain->name);
  inquiry_keep(inquiry, trace.context);
  inquiry->deadline += clock_now() - start;
  VEC_EACH (step, &trace.steps) {
    if (!step->before || strcmp(step->pass, link->step->pass) != 0) continue;
    step->before->shared = step->after->shared = false;
    const IrHandle *before = inquiry_find(inquiry, step->before, chain->name);
    const IrHandle *after = inquiry_find(inquiry, step->after, chain->name);
    if (!before || !after || !ir_same_code(*before, link->before) || !ir_same_code(*after, link->after)) continue;
    json_decref(link->result.counterexample);
    link->step = step;
    link->before = *before;
    link->after = *after;
    check_as_traced(chain, link, unroll, 2 * link->seconds);
    return true;
  }
  return false;
}

static void check_link(PassTrace *chain, PassStep *link, uint32_t unroll, double seconds) {
  Inquiry *inquiry = chain->inquiry;
  bool in_process = !inquiry->batch->options->opt;
  /* The chain is bounded by these already, so no step is checked twice for one departure. */
  link->departures = bounds_meet(link->departures, chain->departures);
  link->as_called = link->premises_checked = false;
  check_as_traced(chain, link, unroll, seconds);
  bool has_all_callers = link->step && (link->step->after->shared || !in_process);
  bool may_be_fitted = link->result.ruled_out || (link->method == METHOD_REGIONS && !result_stands(&link->result));
  if (has_all_callers && may_be_fitted && link->step->interprocedural) link_check_as_called(chain, link, unroll);
  if (link->result.verdict == VERDICT_INCORRECT && !link->step)
    result_mark_spurious(inquiry->arena, &link->result, "it changed outside the steps that ran on it");
  if (link->result.verdict == VERDICT_INCORRECT && in_process && !check_in_full(chain, link, unroll) &&
      link->step->interprocedural)
    result_mark_spurious(inquiry->arena, &link->result, "the step did not repeat with all callees at hand");
  if (result_stands(&link->result) && link->method != METHOD_REGIONS)
    chain->departures = bounds_meet(chain->departures, link->departures);
}

/* Regions prove most steps. The rest are checked as whole functions. Such a check of a loop uses all the time that it
 * gets, and one step that is left without any blocks the chain. So its first round unrolls each loop once, the second
 * is for the steps that are still undecided, and the last deepens. */
typedef enum { ROUND_REGIONS, ROUND_FIRST, ROUND_UNDECIDED, ROUND_DEEP, ROUND_COUNT } Round;

static bool takes_part(const PassStep *link, Round round) {
  const Result *result = &link->result;
  if (round == ROUND_REGIONS) return true;
  if (link->method == METHOD_REGIONS) return result->verdict != VERDICT_CORRECT;
  if (round == ROUND_DEEP)
    return link->shallow && result->verdict == VERDICT_BOUNDED && !departures_are_all(link->departures, result);
  return link_ran_out(link) || (link->shallow && result->verdict == VERDICT_UNKNOWN);
}

static void check_in_round(PassTrace *chain, PassStep *link, Round round, bool may_be_shallow, double seconds) {
  bool is_first = link->method == METHOD_REGIONS || link_ran_out(link);
  if (link->method != METHOD_REGIONS && link_ran_out(link) && seconds <= 2 * link->seconds) return;
  PassStep earlier = *link;
  uint32_t fixed = chain->inquiry->batch->options->check.unroll;
  bool shallow = may_be_shallow && !fixed && is_first && round != ROUND_REGIONS;
  link->method = round == ROUND_REGIONS ? METHOD_REGIONS : METHOD_WHOLE_FUNCTION;
  if (earlier.method == METHOD_REGIONS) link->departures = (Bounds){0};
  check_link(chain, link, shallow ? 1 : fixed, seconds);
  link->shallow = shallow;
  if (round == ROUND_DEEP && link_ran_out(link)) *link = earlier;
  /* A proof past a departure gives way only to one without, or to a failure. */
  if (earlier.method == METHOD_REGIONS && result_stands(&earlier.result) && link->result.verdict > VERDICT_INCORRECT) {
    *link = earlier;
    link->method = METHOD_ANY;
  }
}

static bool link_stands(const PassStep *link) { return link->seconds && result_stands(&link->result); }

static bool is_over(const PassTrace *chain, const PassStep *link) {
  return link->result.verdict == VERDICT_INCORRECT || chain->inquiry->disagreement.result.disagreement ||
         (chain->until_departure && departures_any(chain->departures));
}

/* More time seldom decides such a step as a whole function. */
static bool is_large(const PassStep *link) {
  enum { MOST_INSTRUCTIONS = 100 };
  return ir_instruction_count(link->before) > MOST_INSTRUCTIONS ||
         ir_instruction_count(link->after) > MOST_INSTRUCTIONS;
}

/* Most steps take next to nothing, so each may use more than its share. False if no other round is to follow. */
static bool take_round(PassTrace *chain, Round round, bool may_be_shallow) {
  bool blocked = false;
  uint32_t waiting = round == ROUND_FIRST;
  VEC_EACH (link, &chain->links) {
    waiting += takes_part(link, round);
    blocked |= link->seconds && !link_stands(link);
  }
  /* A callee's loops leave some time for the caller's. */
  double reserve = chain->depth && round == ROUND_DEEP ? (chain->inquiry->deadline - clock_now()) / 2 : 0;
  VEC_EACH (link, &chain->links) {
    double left = chain->inquiry->deadline - reserve - clock_now();
    if (left < 0 && round == ROUND_DEEP) break;
    if (left < 0 && (blocked || chain->depth)) return false;
    if (!takes_part(link, round)) continue;
    double share = round == ROUND_REGIONS ? SHARE_OF_REGIONS : fmin(1, 2.0 / waiting--);
    double seconds = left * share;
    if (round != ROUND_REGIONS && is_large(link))
      seconds = fmin(seconds, SHARE_OF_A_LARGE_STEP * chain->inquiry->batch->options->timeout);
    check_in_round(chain, link, round, may_be_shallow, fmax(seconds, SHORTEST_CHECK));
    if (is_over(chain, link)) return false;
    blocked |= !link_stands(link);
  }
  return true;
}

/* They are worth checking only once every link stands. */
static void check_premises(PassTrace *chain) {
  VEC_EACH (link, &chain->links)
    if (!link_stands(link)) return;
  VEC_EACH (link, &chain->links) {
    if (!link->premises_checked) link_check_premises(chain, link);
    link->premises_checked = true;
  }
}

/* A failure comes first, then the first that is undecided, and then the bounds of all. */
void conclusion_add(Conclusion *whole, const Conclusion *part) {
  Result *result = &whole->finding.result;
  const Result *other = &part->finding.result;
  if (result->verdict == VERDICT_INCORRECT || (!result_stands(result) && other->verdict != VERDICT_INCORRECT)) return;
  if (!result_stands(other)) {
    *whole = *part;
    return;
  }
  if (other->verdict == VERDICT_BOUNDED && result->verdict == VERDICT_CORRECT) {
    result->verdict = VERDICT_BOUNDED;
    whole->finding.pass = part->finding.pass;
  }
  result->bounds = bounds_meet(result->bounds, other->bounds);
  if (other->confirmed_by) result->confirmed_by = other->confirmed_by;
  whole->departures = bounds_meet(whole->departures, part->departures);
  whole->as_called |= part->as_called;
  whole->frozen_variables |= part->frozen_variables;
  whole->confirmed &= part->confirmed;
}

static Conclusion undecided(const char *reason, const char *pass) {
  return (Conclusion){
      .finding = {.result = {.verdict = VERDICT_UNKNOWN, .reason = reason, .timed_out = reason == OUT_OF_TIME},
                  .pass = pass}};
}

static Conclusion conclusion_of(const PassStep *link) {
  if (!link->seconds) return undecided(OUT_OF_TIME, pass_of(link));
  return (Conclusion){
      .finding = {.result = link->result, .source = link->before, .target = link->after, .pass = pass_of(link)},
      .departures = link->departures,
      .as_called = link->as_called,
      .confirmed = *link->result.confirmed_by};
}

static Conclusion conclude(const PassTrace *chain) {
  Conclusion whole = {.confirmed = true};
  if (chain->broken) whole = undecided("the IR between two passes is invalid", NULL);
  VEC_EACH (link, &chain->links) {
    Conclusion part = conclusion_of(link);
    conclusion_add(&whole, &part);
  }
  conclusion_add(&whole, &chain->premises);
  VEC_EACH (link, &chain->links) {
    Conclusion unchecked = undecided(OUT_OF_TIME, pass_of(link));
    if (!link->premises_checked) conclusion_add(&whole, &unchecked);
  }
  return whole;
}

static void list_steps(const PassTrace *chain) {
  Inquiry *inquiry = chain->inquiry;
  const char *text = "";
  VEC_EACH (link, &chain->links) {
    const Result *result = &link->result;
    if (!link->seconds) continue;
    text = arena_printf(inquiry->arena, "%s%s on @%s: %s%s%s (%.1f ms)\n", text,
                        link->step ? link->step->pass : "another function's pass", chain->name,
                        verdict_name(result->verdict), *result->reason ? ": " : "", result->reason, 1000 * link->taken);
  }
  inquiry->listing = arena_printf(inquiry->arena, "%s%s", text, inquiry->listing ? inquiry->listing : "");
}

/* As pairs that a sweep finds. A name may hold any byte, so only its plain ones are used. */
static void dump_unproved_steps(const PassTrace *chain, const char *folder) {
  Arena *arena = chain->inquiry->arena;
  VEC_EACH (link, &chain->links) {
    if (!link->seconds || link->result.verdict == VERDICT_CORRECT) continue;
    char *name = arena_printf(arena, "%.100s-%td-%.40s", chain->name, link - chain->links.items + 1,
                              link->step ? link->step->pass : "other");
    for (char *c = name; *c; c++)
      if (!isalnum((unsigned char)*c) && *c != '-') *c = '_';
    for (Side side = 0; side < SIDE_COUNT; side++) {
      const char *path = arena_printf(arena, "%s/%s.%s.ll", folder, name, side ? "tgt" : "src");
      FILE *file = fopen(path, "we");
      if (file) fputs(ir_extract(arena, side ? link->after : link->before, true), file);
      if (!file || ferror(file) | fclose(file)) complain("%s: %s", path, strerror(errno));
    }
  }
}

Conclusion chain_prove(PassTrace *chain, bool may_be_shallow) {
  const Options *options = chain->inquiry->batch->options;
  chain->premises = (Conclusion){.confirmed = true};
  chain_build(chain);
  for (Round round = 0; round < ROUND_COUNT && result_stands(&chain->premises.finding.result); round++) {
    if (!take_round(chain, round, may_be_shallow)) break;
    check_premises(chain);
  }
  if (options->verbose) list_steps(chain);
  if (options->dump_steps) dump_unproved_steps(chain, options->dump_steps);
  return conclude(chain);
}
