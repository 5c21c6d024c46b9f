#include "validator/loops/loops.h"

#include "support/clock.h"

Outcome loops_check(Check *c) {
  enum { DEEPEST = 4 };
  Smt *s = c->smt;
  Outcome best = outcome_unknown("no execution ends within the loop bound");
  for (uint32_t unroll = c->options->unroll ? c->options->unroll : 2;; unroll *= 2) {
    Outcome outcome = check_attempt(c, attempt_new(c, unroll, unroll));
    if (outcome.result.verdict == VERDICT_UNKNOWN && best.result.verdict == VERDICT_BOUNDED && !outcome.bodies_may_help)
      return best;
    if (outcome.result.verdict != VERDICT_CORRECT) return outcome;
    const Run *source = outcome.runs[SIDE_SOURCE], *target = outcome.runs[SIDE_TARGET];
    Term cut = smt_or(s, source->cut, target->cut), defined = smt_not(s, source->ub);
    if (decide(c->decider, smt_and(s, defined, cut), c->deadline).answer == ANSWER_UNSAT) return outcome;
    if (decide(c->decider, smt_and(s, defined, smt_not(s, cut)), c->deadline).answer == ANSWER_SAT) {
      best = outcome;
      result_bound(&best.result, arena_printf(c->arena, "unroll=%u", unroll));
    }
    if (c->options->unroll || unroll >= DEEPEST || clock_now() > c->deadline) return best;
  }
}
