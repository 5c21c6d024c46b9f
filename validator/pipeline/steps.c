/* One function through a pipeline: the two ends first, and then pass by pass. Refinement is transitive, so the steps
 * prove the whole as long as each begins where the last one ended. */
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <string.h>

#include "support/clock.h"
#include "support/text.h"
#include "validator/pipeline/job.h"
#include "validator/work/pair.h"

static const double SHARE_OF_THE_ENDS = 0.2; /* of the time */
static const double SHORTEST_CHECK = 0.02;   /* seconds */

/* A step, parsed. */
typedef struct {
  const IrStep *step; /* NULL for a change between steps: by a pass that ran on a callee, or that hid it */
  IrHandle before, after;
  Result result;
  double seconds, taken; /* what it was last given, and what it took of that */
  bool shallow;          /* its loops were only given one turn */
} Link;

typedef struct {
  Arena *arena;
  Batch *batch;
  Job *job;
  const Item *item;
  double deadline;
  VEC(Link) links;
  VEC(IrSnapshot *) parsed;
  Options options; /* of the check in hand */
  bool broken;     /* a snapshot could not be read */
  Stats stats;
} Chain;

static Knowledge knowledge_of(const Job *job, const char *pass, bool interprocedural) {
  const char *passes = job->run.pipeline.passes;
  Knowledge knowledge = strstr(passes, "<O") || strstr(passes, "globals-aa") ? KNOWS_ALIASING : 0;
  return interprocedural && strcmp(pass, "inline") != 0 ? knowledge | KNOWS_CALLERS | KNOWS_SYMBOLS : knowledge;
}

static Result check(Chain *chain, const char *pass, IrHandle source, IrHandle target, Knowledge knowledge,
                    double seconds) {
  outlet_step(chain->job->outlet, pass, fmax(seconds, chain->deadline - clock_now()));
  Result result = pair_check(chain->arena, &chain->options, source, target, knowledge, seconds);
  for (uint32_t stage = 0; stage < STAGE_COUNT; stage++) {
    chain->stats.asked[stage] += result.stats.asked[stage];
    chain->stats.decided[stage] += result.stats.decided[stage];
    chain->stats.seconds[stage] += result.stats.seconds[stage];
  }
  return result;
}

static const IrHandle *function_in(Chain *chain, IrSnapshot *snapshot, const char *name) {
  if (!snapshot->module) {
    const char *error;
    IrInput input = ir_input_text("", snapshot->text);
    snapshot->module = ir_input_parse(chain->arena, &input, &error);
    chain->broken |= !snapshot->module;
    if (!snapshot->module) return NULL;
    if (snapshot->shared)
      VEC_PUSH(&chain->batch->arena, &chain->batch->modules, snapshot->module);
    else
      VEC_PUSH(chain->arena, &chain->parsed, snapshot);
  }
  return ir_module_find(snapshot->module, name);
}

static void add_link(Chain *chain, const IrStep *step, IrHandle before, IrHandle after) {
  if (before.function && after.function && !ir_same_code(before, after))
    VEC_PUSH(chain->arena, &chain->links, (Link){.step = step, .before = before, .after = after});
}

static void link_steps(Chain *chain, IrSteps steps, const char *name, IrHandle first, IrHandle last) {
  VEC_EACH (step, &steps) {
    if (strcmp(step->function, name) != 0) continue;
    const IrHandle *before = function_in(chain, step->before, name), *after = function_in(chain, step->after, name);
    if (!before || !after) continue;
    add_link(chain, NULL, first, *before);
    /* The inliner empties a function of its own cycle that has lost its last call, and removes it later. */
    if (strstr(step->pass, "inline") && ir_is_emptied(*after) && !ir_module_find(chain->job->target, name)) return;
    add_link(chain, step, *before, *after);
    first = *after;
  }
  add_link(chain, NULL, first, last);
}

/* A function that a pass made and another inlined is at neither end, so it is checked with those that called it. */
static void link_passing_callees(Chain *chain) {
  const Job *job = chain->job;
  Texts done = {0};
  VEC_EACH (step, &job->steps) {
    const char *name = step->function;
    bool wanted = !ir_module_find(job->source, name) && !ir_module_find(job->target, name), called = false;
    VEC_EACH (other, &done)
      wanted &= *other != name;
    for (uint32_t i = 0; wanted && i < chain->links.count; i++)
      called |= ir_mentions(chain->links.items[i].after, name);
    if (!called) continue;
    VEC_PUSH(chain->arena, &done, name);
    link_steps(chain, job->steps, name, (IrHandle){0}, (IrHandle){0});
  }
}

static void build(Chain *chain) {
  Job *job = chain->job;
  const Item *item = chain->item;
  const Options *options = chain->batch->options;
  double start = clock_now();
  if (!options->opt && !job->traced) job->steps = ir_trace_passes(&chain->batch->arena, &job->run, NULL);
  job->traced = true;
  IrSteps steps = options->opt ? opt_trace(chain->arena, options, &job->run, item->name) : job->steps;
  link_steps(chain, steps, item->name, item->source, item->target);
  link_passing_callees(chain);
  chain->deadline += clock_now() - start; /* the passes' time is not the check's */
}

static const char *pass_of(const Link *link) { return link->step ? link->step->pass : NULL; }

static void check_as_traced(Chain *chain, Link *link, double seconds) {
  link->seconds = seconds;
  Knowledge knowledge = link->step ? knowledge_of(chain->job, link->step->pass, link->step->interprocedural) : 0;
  double start = clock_now();
  link->result = check(chain, pass_of(link), link->before, link->after, knowledge, seconds);
  link->taken = clock_now() - start;
}

/* The trace of all functions lacks debug information and distant callees, so a step that fails is taken again. */
static bool check_in_full(Chain *chain, Link *link) {
  const char *name = link->step->function;
  double start = clock_now();
  IrSteps steps = ir_trace_passes(chain->arena, &chain->job->run, name);
  chain->deadline += clock_now() - start;
  VEC_EACH (step, &steps) {
    if (strcmp(step->pass, link->step->pass) != 0) continue;
    step->before->shared = step->after->shared = false;
    const IrHandle *before = function_in(chain, step->before, name), *after = function_in(chain, step->after, name);
    if (!before || !after || !ir_same_code(*before, link->before) || !ir_same_code(*after, link->after)) continue;
    json_decref(link->result.counterexample);
    *link = (Link){.step = step, .before = *before, .after = *after, .seconds = link->seconds};
    check_as_traced(chain, link, 2 * link->seconds);
    return true;
  }
  return false;
}

/* The step is right if it is for the arguments that are still passed. That those are the source's arguments is for the
 * callers' own checks to show. */
static void check_as_called(Chain *chain, Link *link) {
  IrSnapshot *snapshot = ARENA_NEW(chain->arena, IrSnapshot);
  snapshot->text = ir_as_called(chain->arena, link->before, link->after);
  const IrHandle *source = snapshot->text ? function_in(chain, snapshot, link->before.name) : NULL;
  if (!source) return;
  Result result = check(chain, pass_of(link), *source, link->after, 0, link->seconds);
  json_decref(result.counterexample);
  if (result.verdict == VERDICT_CORRECT || result.verdict == VERDICT_BOUNDED) link->result = result;
}

static void check_link(Chain *chain, Link *link, double seconds) {
  check_as_traced(chain, link, seconds);
  bool whole = link->step && (link->step->after->shared || chain->batch->options->opt);
  if (whole && strstr(link->result.reason, FITTED_TO_CALLERS) == link->result.reason) check_as_called(chain, link);
  if (link->result.verdict != VERDICT_INCORRECT) return;
  if (!link->step)
    result_doubt(chain->arena, &link->result, "changed by a pass that was running on another function");
  else if (!chain->batch->options->opt && !check_in_full(chain, link) && link->step->interprocedural)
    result_doubt(chain->arena, &link->result, "the step did not repeat with all callees at hand");
}

/* A check of a loop uses all the time that it gets, and one step that is left without any blocks the whole. So the
 * first round gives each loop one turn, the second is for the steps that are still undecided, and the last deepens. */
typedef enum { ROUND_FIRST, ROUND_UNDECIDED, ROUND_DEEP, ROUND_COUNT } Round;

static bool ran_out(const Link *link) {
  return !link->seconds || (link->result.verdict == VERDICT_UNKNOWN && strstr(link->result.reason, "time"));
}

static bool takes_part(const Link *link, Round round) {
  if (round == ROUND_DEEP) return link->shallow && link->result.verdict == VERDICT_BOUNDED;
  return ran_out(link) || (link->shallow && link->result.verdict == VERDICT_UNKNOWN);
}

static void check_in_round(Chain *chain, Link *link, Round round, bool may_be_shallow, double seconds) {
  if (ran_out(link) && seconds <= 2 * link->seconds) return;
  Link earlier = *link;
  bool shallow = may_be_shallow && ran_out(link);
  if (shallow) chain->options.check.unroll = 1;
  check_link(chain, link, seconds);
  chain->options.check.unroll = chain->batch->options->check.unroll;
  link->shallow = shallow;
  if (round == ROUND_DEEP && link->result.verdict > VERDICT_BOUNDED && ran_out(link)) *link = earlier;
}

/* Most steps take next to nothing, so each may use more than its share. Gives the first that fails. */
static Link *check_links(Chain *chain, bool may_be_shallow) {
  bool blocked = false;
  for (Round round = 0; round < ROUND_COUNT; round++) {
    uint32_t waiting = round == ROUND_FIRST;
    VEC_EACH (link, &chain->links)
      waiting += takes_part(link, round);
    VEC_EACH (link, &chain->links) {
      double left = chain->deadline - clock_now();
      if (left < 0 && (blocked || round == ROUND_DEEP)) return NULL;
      if (!takes_part(link, round)) continue;
      check_in_round(chain, link, round, may_be_shallow, fmax(left * fmin(1, 2.0 / waiting--), SHORTEST_CHECK));
      if (link->result.verdict == VERDICT_INCORRECT) return link;
      blocked |= link->result.verdict > VERDICT_BOUNDED;
    }
  }
  return NULL;
}

/* Of steps none of which failed: the first that is undecided, or else the tightest bounds. */
static Finding conclude(Chain *chain) {
  Finding finding = {.result = {.verdict = VERDICT_CORRECT}};
  finding.result.decided_by =
      arena_printf(chain->arena, "%u step%s", chain->links.count, chain->links.count == 1 ? "" : "s");
  if (chain->broken)
    return (Finding){.result = {.verdict = VERDICT_UNKNOWN, .reason = "the IR between two passes is invalid"}};
  VEC_EACH (link, &chain->links) {
    if (!link->seconds)
      return (Finding){.result = {.verdict = VERDICT_UNKNOWN, .reason = "timeout"}, .pass = pass_of(link)};
    if (link->result.verdict == VERDICT_CORRECT) continue;
    if (link->result.verdict != VERDICT_BOUNDED) return (Finding){.result = link->result, .pass = pass_of(link)};
    if (!finding.pass) finding.pass = pass_of(link);
    finding.result.verdict = VERDICT_BOUNDED;
    finding.result.bounds = bounds_meet(finding.result.bounds, link->result.bounds);
  }
  return finding;
}

static const char *list_steps(Chain *chain) {
  const char *text = "";
  VEC_EACH (link, &chain->links) {
    const Result *result = &link->result;
    if (!link->seconds) continue;
    text = arena_printf(chain->arena, "%s%s on @%s: %s%s%s (%.1f ms)\n", text,
                        link->step ? link->step->pass : "another function's pass", link->before.name,
                        verdict_name(result->verdict), *result->reason ? ": " : "", result->reason, 1000 * link->taken);
  }
  return text;
}

/* As pairs that a sweep finds. A name may hold any byte, so only its plain ones are used. */
static void dump_unproved_steps(Chain *chain, const char *folder) {
  VEC_EACH (link, &chain->links) {
    if (!link->seconds || link->result.verdict == VERDICT_CORRECT) continue;
    char *name = arena_printf(chain->arena, "%.100s-%td-%.40s", chain->item->name, link - chain->links.items + 1,
                              link->step ? link->step->pass : "other");
    for (char *c = name; *c; c++)
      if (!isalnum((unsigned char)*c) && *c != '-') *c = '_';
    for (Side side = 0; side < SIDE_COUNT; side++) {
      const char *path = arena_printf(chain->arena, "%s/%s.%s.ll", folder, name, side ? "tgt" : "src");
      FILE *file = fopen(path, "we");
      if (file) fputs(ir_extract(chain->arena, side ? link->after : link->before, true), file);
      if (!file || ferror(file) | fclose(file)) complain("%s: %s", path, strerror(errno));
    }
  }
}

static Finding by_steps(Chain *chain, Finding ends) {
  build(chain);
  Link *guilty = check_links(chain, !chain->options.check.unroll && ends.result.verdict > VERDICT_BOUNDED);
  Finding steps = guilty ? (Finding){.result = guilty->result,
                                     .source = guilty->before,
                                     .target = guilty->after,
                                     .pass = pass_of(guilty)}
                         : conclude(chain);
  if (!guilty && steps.result.verdict != VERDICT_CORRECT) {
    if (ends.result.verdict == VERDICT_BOUNDED) {
      ends.pass = steps.pass;
      return ends;
    }
    bool failed = ends.result.verdict == VERDICT_INCORRECT;
    if (failed && steps.result.verdict == VERDICT_BOUNDED)
      result_doubt(chain->arena, &ends.result, "no single pass fails within its bounds");
    if (failed) return ends;
  }
  json_decref(ends.result.counterexample);
  return steps;
}

static bool is_settled(Verdict verdict) { return verdict == VERDICT_CORRECT || verdict == VERDICT_INCORRECT; }

void job_check_function(Arena *arena, Batch *batch, const Item *item, Outlet *outlet) {
  Job *job = item->data;
  job->outlet = outlet;
  double seconds = batch->options->timeout;
  Chain chain = {.arena = arena,
                 .batch = batch,
                 .job = job,
                 .item = item,
                 .options = *batch->options,
                 .deadline = clock_now() + seconds};
  const char *passes = job->run.pipeline.passes;
  Knowledge knowledge = knowledge_of(job, passes, job->interprocedural);
  Finding ends = {
      .result = {.verdict = VERDICT_UNKNOWN}, .source = item->source, .target = item->target, .pass = passes};
  bool has_ends = item->source.function && item->target.function;
  if (has_ends)
    ends.result =
        check(&chain, NULL, item->source, item->target, knowledge, job->single ? seconds : seconds * SHARE_OF_THE_ENDS);

  /* Whether the user's opt ran a single pass on the function alone shows only in its dumps. */
  bool final = ends.result.verdict == VERDICT_CORRECT ||
               (job->single && (is_settled(ends.result.verdict) || !batch->options->opt));
  Finding finding = final ? ends : by_steps(&chain, ends);
  double left = chain.deadline - clock_now();
  if (!final && has_ends && finding.result.verdict > VERDICT_BOUNDED && strstr(ends.result.reason, "time") &&
      left > 2 * seconds * SHARE_OF_THE_ENDS) {
    ends.result = check(&chain, NULL, item->source, item->target, knowledge, left);
    if (ends.result.verdict <= VERDICT_BOUNDED) finding = ends;
  }
  if (finding.result.verdict == VERDICT_CORRECT) finding.pass = NULL;
  finding.result.stats = chain.stats;
  if (batch->options->verbose && chain.links.count) finding.result.explanation = list_steps(&chain);
  finding.origin = ir_origin(arena, item->source.function ? item->source : item->target);
  if (batch->options->dump_steps) dump_unproved_steps(&chain, batch->options->dump_steps);
  outlet_send(outlet, finding);
  VEC_EACH (snapshot, &chain.parsed) {
    ir_module_free((*snapshot)->module);
    (*snapshot)->module = NULL;
  }
}
