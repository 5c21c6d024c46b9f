/* Undef inputs, once a pair is proved without them. */
#include "validator/check/check.h"

Outcome check_undef_inputs(Check *c, Outcome proof) {
  const Function *source = c->pair->functions[SIDE_SOURCE];
  bool *undef_inputs = ARENA_ARRAY(c->arena, bool, source->param_count), any = false;
  for (uint32_t i = 0; i < source->param_count; i++)
    any |= undef_inputs[i] = !run_input_is_defined(source, i);
  if (!any) return proof;
  if (!proof.by_induction) {
    Attempt attempt = proof.attempt;
    attempt.undef_inputs = undef_inputs;
    attempt.limits[SIDE_SOURCE].deadline = attempt.limits[SIDE_TARGET].deadline = c->deadline;
    Outcome outcome = check_attempt(c, attempt);
    if (outcome.result.verdict == VERDICT_INCORRECT) return outcome;
    if (outcome.result.verdict == VERDICT_CORRECT) {
      proof.result.decided_by = outcome.result.decided_by;
      return proof;
    }
  }
  result_bound(&proof.result, "no-undef-inputs");
  return proof;
}
