#include "validator/check/confirmation.h"

#include "support/clock.h"

ProofLog *confirmation_log(Arena *arena, const CheckOptions *options) {
  return options->decide.paranoid || options->confirm_seconds > 0 ? proof_log_new(arena) : NULL;
}

static Result unknown(const char *reason) { return (Result){.verdict = VERDICT_UNKNOWN, .reason = reason}; }

void confirmation_apply(Arena *arena, const CheckOptions *options, double deadline, Stats *stats, Result *result) {
  bool paranoid = options->decide.paranoid;
  bool is_proof = result->verdict == VERDICT_CORRECT || (paranoid && result->verdict == VERDICT_BOUNDED);
  if (!options->log || !is_proof) return;

  double start = clock_now();
  Confirmation confirmation =
      confirm(options->log, &options->decide, paranoid ? deadline : start + options->confirm_seconds);
  stats->mishaps += confirmation.mishaps;
  switch (confirmation.status) {
  case CONFIRMED:
    if (result->verdict == VERDICT_CORRECT) result->confirmed_by = confirmation.solver;
    break;
  case UNCONFIRMED:
    if (paranoid) *result = unknown(arena_printf(arena, "the proof is not confirmed: %s", confirmation.why));
    break;
  case DISAGREEMENT:
    *result = unknown(arena_printf(arena, "a bug in irvalidate, please report it: %s", confirmation.why));
    result->disagreement = true;
    break;
  }
  result->confirm_seconds = clock_now() - start;
}
