/* A proof says little if the source is always undefined, or its result always poison. */
#include "smt/forall.h"
#include "support/clock.h"
#include "validator/check/check.h"

/* Whether no input makes `defined` hold, whatever the source chooses. It may miss that. */
static bool is_never(Check *c, Term defined, bool may_sample) {
  enum { SAMPLES = 4 };
  Smt *s = c->smt;
  if (smt_is_const(s, defined)) return smt_is_false(s, defined);
  for (uint64_t seed = 0; may_sample && seed < SAMPLES; seed++)
    if (model_holds(seed ? model_seeded(s, seed) : model_new(s), defined)) return false;

  /* This is no part of the proof, so it counts for no stage, starts no solver and is not confirmed. */
  Stats uncounted = {0};
  DecideOptions options = {.solvers = c->options->decide.solvers, .disabled = 1u << STAGE_SOLVER};
  ForallProblem problem = {.assumed = smt_bool(s, true), .legal = smt_bool(s, true), .bad = defined};
  ProofLog *log = proof_log_pause(s);
  Answer answer = forall_solve(decider_new(s, &options, &uncounted), &problem, clock_now() + 0.02).answer;
  proof_log_resume(s, log);
  return answer == ANSWER_UNSAT;
}

static bool is_always_undefined(Check *c, const Run *source) {
  Term defined = smt_not(c->smt, source->ub);
  bool chooses = c->world->survey.has_choices[SIDE_SOURCE] && smt_kinds(c->smt, defined) & VAR_ANY_SOURCE;
  return is_never(c, defined, !chooses);
}

static bool is_always_poison(Check *c, const Run *source) {
  Smt *s = c->smt;
  Value result = source->returned.result;
  if (!result.type || !result.type->lane_count) return false;
  Term poison = source->returned.when;
  for (uint32_t i = 0; i < result.type->lane_count; i++)
    poison = smt_and(s, poison, result.lanes[i].poison);
  if (smt_is_false(s, poison)) return false;
  return is_never(c, smt_not(s, smt_or(s, source->ub, poison)), true);
}

const char *check_warning(Check *c, const Run *source) {
  if (is_always_undefined(c, source)) return ALWAYS_UNDEFINED;
  return is_always_poison(c, source) ? ALWAYS_POISON : NULL;
}
