/* An external solver checks the proofs that the rewriter and the portfolio find.
 *
 * A term store that has a log records everything that it tells its users and that constant folding does not show:
 * each rewrite, each bound on a term, and each formula that a decider calls unsatisfiable. Callers do nothing for
 * this. Whatever they conclude from those answers stands once confirm() has had each of them proved again. */
#pragma once

#include "smt/decide.h"

typedef struct ProofLog ProofLog;

ProofLog *proof_log_new(Arena *arena);

/* Before the store has rewritten anything. Several stores may share a log. A NULL log records nothing.
 * A store in another arena than the log's may be gone before it is read, so it leaves the log unconfirmable. */
void proof_log_attach(ProofLog *log, Smt *s);

/* Forgets all steps, for a caller that has no more use for the stores so far. The log may be NULL. */
void proof_log_restart(ProofLog *log);

/* For a search whose results are only guesses, which a logged step checks later. No term that is built during the
 * pause may be kept as the meaning of something. Pauses nest: give proof_log_resume what proof_log_pause returned. */
ProofLog *proof_log_pause(Smt *s);
void proof_log_resume(Smt *s, ProofLog *log);

/* Drops the decider's answers between two positions, for a caller that has made no use of them.
 * The rewrites stay, since the terms that they gave may have been kept. */
uint32_t proof_log_position(const Smt *s);
void proof_log_drop_queries(Smt *s, uint32_t from, uint32_t to);

bool proof_log_rewrites_floats(const ProofLog *log);

typedef enum {
  CONFIRMED,
  UNCONFIRMED,  /* out of time, or the solver failed */
  DISAGREEMENT, /* one of our answers is wrong: a counterexample to it has been evaluated */
} ConfirmStatus;

typedef struct {
  ConfirmStatus status;
  const char *solver; /* for CONFIRMED: its name, or several joined by '+' */
  const char *why;    /* otherwise */
  uint32_t mishaps;   /* as in Stats */
} Confirmation;

/* Confirms the steps since the last call that succeeded. It asks the first of the options' solvers that is an external
 * program; with `paranoid`, the later ones get what that one cannot do. It gives up at the deadline, or once
 * one query has taken `share` of the time that was left. It builds nothing in the logged stores. */
Confirmation confirm(ProofLog *log, const DecideOptions *options, double deadline, double share);
