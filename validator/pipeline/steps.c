/* Checking one link of a chain, and what all the links come to. */
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <string.h>

#include "support/clock.h"
#include "support/text.h"
#include "support/util.h"
#include "validator/pipeline/chain.h"
#include "validator/pipeline/departures.h"

Knowledge knowledge_of(const PipelineJob *job, const char *pass, bool interprocedural) {
  const char *passes = job->run.pipeline.passes;
  Knowledge knowledge = strstr(passes, "<O") || strstr(passes, "globals-aa") ? KNOWS_ALIASING : 0;
  return interprocedural && strcmp(pass, "inline") != 0 ? knowledge | KNOWS_CALLERS | KNOWS_SYMBOLS : knowledge;
}

static const char *pass_of(const PassStep *link) { return link->step ? link->step->pass : NULL; }

static void check_once(Inquiry *inquiry, PassStep *link, Knowledge knowledge, Options options) {
  departures_accept(&options.check, link->departures);
  if (!options.check.method) options.check.method = link->method;
  options.has_checked_callees = link->step && !inquiry->job->single;
  InlinedCallees inlined = {0};
  options.check.inlined_callees = &inlined;
  RelatedTime time = {link->seconds, link->is_of_whole_modules ? inquiry->fact_seconds : 0};
  double start = clock_now();
  outlet_step(inquiry->job->outlet, pass_of(link), fmax(link->seconds, inquiry->deadline - start) + time.for_facts);
  RelatedResult checked = {0};
  if (link->is_of_whole_modules)
    checked = related_check(inquiry->arena, inquiry->batch, &options, link->before, link->after, knowledge, time);
  else
    checked.result = pair_check(inquiry->arena, &options, link->before, link->after, knowledge, link->seconds);
  link->result = checked.result;
  link->as_called = checked.is_related;
  link->of_relation = checked.premises;
  link->outside = checked.outside;
  link->taken = clock_now() - start - checked.fact_seconds;
  inquiry->deadline += checked.fact_seconds;
  inquiry->fact_seconds -= checked.fact_seconds;
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++) {
    link->callees[side] = (IrHandles){0};
    if (link->as_called) continue; /* those of the plain pair, which did not hold */
    VEC_EACH (callee, &inlined.sides[side])
      VEC_PUSH(inquiry->arena, &link->callees[side], ir_handle_of(*callee));
  }
  inquiry->deadline += link->result.confirm_seconds * !options.paranoid;
  stats_add(&inquiry->stats, &link->result.stats);
  if (link->result.disagreement && !inquiry->disagreement.result.disagreement)
    inquiry->disagreement = (Finding){.result = link->result, .pass = pass_of(link)};
}

static bool link_ran_out(const PassStep *link) {
  return link->result.timed_out ||
         (link->result.verdict == VERDICT_UNKNOWN && took_most_of(link->taken, link->seconds));
}

Finding link_finding(const PassStep *link) {
  IrMadePair shown = link->outside.source.function ? link->outside : (IrMadePair){link->before, link->after};
  return (Finding){.result = link->result, .source = shown.source, .target = shown.target, .pass = pass_of(link)};
}

bool link_stands(const PassStep *link) { return link->seconds && result_stands(&link->result); }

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
    if (!link->joined) check_regions_past_departures(inquiry, link, knowledge, &options);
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

void chain_check_link(PassTrace *chain, PassStep *link, uint32_t unroll, double seconds) {
  Inquiry *inquiry = chain->inquiry;
  bool in_process = !inquiry->batch->options->opt;
  /* The chain is bounded by these already, so no step is checked twice for one departure. */
  link->departures = bounds_meet(link->departures, chain->departures);
  link->premises_checked = false;
  link->is_of_whole_modules = link->step && (link->step->after->shared || !in_process);
  check_as_traced(chain, link, unroll, seconds);
  if (link->result.verdict == VERDICT_INCORRECT && !link->step)
    result_mark_spurious(inquiry->arena, &link->result, "it changed outside the steps that ran on it");
  if (link->result.verdict == VERDICT_INCORRECT && in_process && !link->outside.source.function &&
      !check_in_full(chain, link, unroll) && link->step->interprocedural)
    result_mark_spurious(inquiry->arena, &link->result, "the step did not repeat with all callees at hand");
  if (result_stands(&link->result) && link->method != METHOD_REGIONS)
    chain->departures = bounds_meet(chain->departures, link->departures);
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
  return (Conclusion){.finding = link_finding(link),
                      .culprit = link->before.name,
                      .departures = link->departures,
                      .as_called = link->as_called,
                      .confirmed = *link->result.confirmed_by};
}

/* The step that took most of the time, if that is all that some step lacks. */
static void blame_costliest(const PassTrace *chain, Conclusion *whole) {
  const PassStep *costliest = chain->links.items;
  bool all_stand = true;
  VEC_EACH (link, &chain->links) {
    if (link->spent > costliest->spent) costliest = link;
    all_stand &= link_stands(link);
  }
  if (all_stand) return;
  Conclusion part = undecided(OUT_OF_TIME, pass_of(costliest));
  conclusion_add(whole, &part);
}

/* Every link counts. The order only settles which is named. */
static Conclusion conclude(const PassTrace *chain) {
  Conclusion whole = {.confirmed = true};
  if (chain->broken) whole = undecided("the IR between two passes is invalid", NULL);
  if (chain->blocker) {
    Conclusion part = conclusion_of(chain->blocker);
    conclusion_add(&whole, &part);
  }
  if (!result_stands(&chain->premises.finding.result)) conclusion_add(&whole, &chain->premises);
  blame_costliest(chain, &whole);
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

static const char *verdict_of_step(Arena *arena, const PassStep *link) {
  if (!link->seconds) return "not checked, for lack of time or because another step had settled the verdict";
  const Result *result = &link->result;
  const char *text = verdict_name(result->verdict);
  BoundTexts bounds = bounds_texts(arena, result->bounds);
  for (uint32_t i = 0; result->verdict == VERDICT_BOUNDED && i < bounds.count; i++)
    text = arena_printf(arena, "%s%s %s", text, i ? "," : " by", bounds.items[i]);
  return arena_printf(arena, "%s%s%s (%.1f ms)", text, *result->reason ? ": " : "", result->reason, 1000 * link->spent);
}

static void list_steps(const PassTrace *chain) {
  Inquiry *inquiry = chain->inquiry;
  const char *text = "";
  VEC_EACH (link, &chain->links) {
    const char *pass = link->step ? link->step->pass : "another function's pass";
    if (link->joined)
      pass = arena_printf(inquiry->arena, "%u steps from %s to %s", link->joined, link->first_pass, pass);
    const char *verdict = verdict_of_step(inquiry->arena, link);
    text = arena_printf(inquiry->arena, "%s%s on @%s: %s\n", text, pass, chain->name, verdict);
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

Conclusion chain_prove(PassTrace *chain) {
  const Options *options = chain->inquiry->batch->options;
  chain->premises = (Conclusion){.confirmed = true};
  chain_build(chain);
  chain_take_rounds(chain);
  if (options->verbose) list_steps(chain);
  if (options->dump_steps) dump_unproved_steps(chain, options->dump_steps);
  return conclude(chain);
}
