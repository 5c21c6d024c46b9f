/* A check takes time in proportion to its function, however little has changed. A loop pass runs once for each loop, so
 * a large function may have hundreds of such steps in a row. They are first tried together, as one link from the first
 * snapshot to the last. Only a proof counts: otherwise each step is checked by itself, and takes its own blame. */
#include <assert.h>
#include <string.h>

#include "support/clock.h"
#include "support/util.h"
#include "validator/pipeline/chain.h"

enum { SMALLEST_FUNCTION = 500, LONGEST_SPAN = 32 };

/* These change little, and in ways that the matcher can follow when it meets several at once. */
static bool is_light(const PassStep *link) {
  static const char *const passes[] = {
      "loop-simplify",    "lcssa",        "licm",        "loop-rotate",    "loop-instsimplify",
      "loop-simplifycfg", "tailcallelim", "reassociate", "infer-alignment"};
  if (!link->step || link->step->interprocedural || link->size < SMALLEST_FUNCTION) return false;
  for (size_t i = 0; i < COUNT_OF(passes); i++)
    if (strcmp(link->step->pass, passes[i]) == 0) return true;
  return false;
}

/* Whether the span is proved. */
static bool check_span(PassTrace *chain, PassStep *span, double until) {
  Inquiry *inquiry = chain->inquiry;
  link_recall(inquiry, span);
  if (span->seconds) {
    chain_pay_for(chain, span);
    return link_stands(span);
  }
  double start = clock_now();
  double seconds = strategy_span_seconds(span->joined, span->size);
  if (start + seconds > until) return false;
  span->method = METHOD_REGIONS;
  chain_check_link(chain, span, 0, seconds);
  span->by_regions = strategy_ending(&span->result);
  span->spent = clock_now() - start;
  link_remember(inquiry, span);
  return link_stands(span);
}

/* Adds those links to `joined`, or fewer that have the same ends. Recursion is bounded by LONGEST_SPAN. */
static void join(PassTrace *chain, const PassStep *links, uint32_t count, double until, PassSteps *joined) {
  assert(count);
  PassStep span = {.step = links[count - 1].step,
                   .before = links[0].before,
                   .after = links[count - 1].after,
                   .joined = count,
                   .first_pass = links[0].step->pass,
                   .size = max_u32(links[0].size, links[count - 1].size)};
  if (count == 1) {
    VEC_PUSH(chain->inquiry->arena, joined, links[0]);
  } else if (check_span(chain, &span, until)) {
    VEC_PUSH(chain->inquiry->arena, joined, span);
  } else {
    join(chain, links, count / 2, until, joined);
    join(chain, links + count / 2, count - count / 2, until, joined);
  }
}

void chain_join_spans(PassTrace *chain) {
  double until = clock_share(chain->inquiry->deadline, STEP_SPANS_SHARE);
  PassSteps joined = {0};
  for (uint32_t i = 0, count; i < chain->links.count; i += count) {
    const PassStep *first = &chain->links.items[i];
    for (count = 0; count < LONGEST_SPAN && i + count < chain->links.count && is_light(&first[count]);)
      count++;
    if (count)
      join(chain, first, count, until, &joined);
    else
      VEC_PUSH(chain->inquiry->arena, &joined, first[count++]);
  }
  chain->links = joined;
}
