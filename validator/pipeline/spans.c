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

typedef struct {
  PassTrace *chain;
  PassSteps links; /* the new ones */
  double credit;   /* the seconds that may still be lost on spans that fail */
} SpanSearch;

static void check_span(PassTrace *chain, PassStep *span, double seconds) {
  link_recall(chain->inquiry, span);
  chain_pay_for(chain, span);
  if (span->seconds) return;
  double start = clock_now();
  span->method = METHOD_REGIONS;
  chain_check_link(chain, span, 0, seconds);
  span->by_regions = strategy_ending(&span->result);
  span->spent = clock_now() - start;
  link_remember(chain->inquiry, span);
}

/* A span that is proved has saved about as much time as it was given. */
static bool prove_span(SpanSearch *search, PassStep *span) {
  double seconds = strategy_span_seconds(span->joined, span->size);
  if (seconds > search->credit || clock_now() + seconds > search->chain->inquiry->deadline) return false;
  check_span(search->chain, span, seconds);
  search->credit += (link_stands(span) ? seconds : 0) - span->spent;
  return link_stands(span);
}

/* Adds those links, or fewer that have the same ends. Recursion is bounded by LONGEST_SPAN. */
static void join(SpanSearch *search, const PassStep *links, uint32_t count) {
  assert(count);
  const PassStep *last = &links[count - 1];
  PassStep span = {.step = last->step,
                   .before = links[0].before,
                   .after = last->after,
                   .joined = count,
                   .first_pass = links[0].step->pass,
                   .size = max_u32(links[0].size, last->size)};
  if (count == 1) {
    VEC_PUSH(search->chain->inquiry->arena, &search->links, links[0]);
  } else if (prove_span(search, &span)) {
    VEC_PUSH(search->chain->inquiry->arena, &search->links, span);
  } else {
    join(search, links, count / 2);
    join(search, links + count / 2, count - count / 2);
  }
}

void chain_join_spans(PassTrace *chain) {
  SpanSearch search = {.chain = chain, .credit = STEP_SPANS_SHARE * chain->inquiry->batch->options->timeout};
  for (uint32_t i = 0, count; i < chain->links.count; i += count) {
    const PassStep *first = &chain->links.items[i];
    for (count = 0; count < LONGEST_SPAN && i + count < chain->links.count && is_light(&first[count]);)
      count++;
    if (count)
      join(&search, first, count);
    else
      VEC_PUSH(chain->inquiry->arena, &search.links, first[count++]);
  }
  chain->links = search.links;
}
