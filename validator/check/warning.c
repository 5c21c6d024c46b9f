/* A proof says little if the source is always undefined. */
#include "smt/forall.h"
#include "support/clock.h"
#include "validator/check/check.h"

bool check_is_vacuous(Check *c, const Run *source) {
  enum { SAMPLES = 4 };
  Smt *s = c->smt;
  Term defined = smt_not(s, source->ub);
  if (smt_is_const(s, defined)) return smt_is_false(s, defined);
  bool chooses = c->world->survey.has_choices[SIDE_SOURCE] && smt_kinds(s, defined) & VAR_ANY_SOURCE;
  for (uint64_t seed = 0; !chooses && seed < SAMPLES; seed++)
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
