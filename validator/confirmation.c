/* There are two ways to confirm a proof. The solver can check each of its steps, rewrites included. Or the pair is
 * checked again with no rewriting, and the solver gets the formulas as the semantics built them. */
#include "validator/confirmation.h"

#include "support/clock.h"

/* The way that is tried first is given up once a single query has taken this share of the time that was left. */
static const double FIRST_SHARE = 0.75;

typedef struct {
  CheckFn check;
  Arena *arena;
  const CheckOptions *options; /* with the log of the proof */
  IrHandle source, target;
  Stats *stats;
} ConfirmationJob;

static Confirmation confirm_log(const ConfirmationJob *job, ProofLog *log, double deadline, double share) {
  Confirmation confirmation = confirm(log, &job->options->decide, deadline, share);
  job->stats->mishaps += confirmation.mishaps;
  return confirmation;
}

static Confirmation confirm_unrewritten(const ConfirmationJob *job, DeferredRewrites deferred, double deadline,
                                        double share) {
  CheckOptions options = *job->options;
  options.explain = false;
  options.log = proof_log_new(job->arena);
  options.decide.deferred = deferred;
  Result result = job->check(job->arena, &options, job->source, job->target, &(Stats){0}, clock_share(deadline, 0.5));
  json_decref(result.counterexample);
  if (result.verdict == VERDICT_CORRECT) return confirm_log(job, options.log, deadline, share);
  if (result.verdict == VERDICT_INCORRECT)
    return (Confirmation){.status = DISAGREEMENT, .why = "without rewriting, the pair has a counterexample"};
  return (Confirmation){.status = UNCONFIRMED, .why = OUT_OF_TIME};
}

/* A rewrite of a float operation can only be confirmed on its circuit, which is expensive even where the two sides have
 * the same operation. Other rewrites are small, and most are cached. */
static Confirmation confirm_either_way(const ConfirmationJob *job, double deadline) {
  ProofLog *log = job->options->log;
  bool floats = proof_log_rewrites_floats(log);
  Confirmation first = floats ? confirm_unrewritten(job, DEFER_FLOATS, deadline, FIRST_SHARE)
                              : confirm_log(job, log, deadline, FIRST_SHARE);
  if (first.status != UNCONFIRMED || first.mishaps || clock_now() >= deadline) return first;
  return floats ? confirm_log(job, log, deadline, 1) : confirm_unrewritten(job, DEFER_ALL, deadline, 1);
}

static Result unknown(const char *reason) { return (Result){.verdict = VERDICT_UNKNOWN, .reason = reason}; }

static Result confirmed(const ConfirmationJob *job, Result proof, double deadline) {
  const DecideOptions *options = &job->options->decide;
  /* Another check of a bounded pair may have other bounds. */
  bool one_way = proof.verdict == VERDICT_BOUNDED || options->disabled >> STAGE_REWRITE & 1;
  Confirmation confirmation =
      one_way ? confirm_log(job, job->options->log, deadline, 1) : confirm_either_way(job, deadline);
  if (confirmation.status == DISAGREEMENT) {
    Result result = unknown(arena_printf(job->arena, "a bug in irvalidate, please report it: %s", confirmation.why));
    result.disagreement = true;
    return result;
  }
  if (confirmation.status == UNCONFIRMED && options->paranoid)
    return unknown(arena_printf(job->arena, "the proof is not confirmed: %s", confirmation.why));
  if (confirmation.status == CONFIRMED && proof.verdict == VERDICT_CORRECT) proof.confirmed_by = confirmation.solver;
  return proof;
}

Result check_and_confirm(CheckFn check, Arena *arena, const CheckOptions *options, IrHandle source, IrHandle target,
                         Stats *stats, double deadline) {
  bool paranoid = options->decide.paranoid;
  CheckOptions logged = *options;
  logged.log = paranoid || options->confirm_seconds > 0 ? proof_log_new(arena) : NULL;
  Result result = check(arena, &logged, source, target, stats, deadline);
  bool is_proof = result.verdict == VERDICT_CORRECT || (paranoid && result.verdict == VERDICT_BOUNDED);
  if (!logged.log || !is_proof) return result;

  double start = clock_now();
  ConfirmationJob job = {check, arena, &logged, source, target, stats};
  result = confirmed(&job, result, paranoid ? deadline : start + options->confirm_seconds);
  result.confirm_seconds = clock_now() - start;
  return result;
}
