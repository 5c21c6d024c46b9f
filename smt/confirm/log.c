/* Recording a step builds no term, so a proof goes the same way with a log as without one. */
#include "smt/confirm/log.h"

#include <assert.h>

#include "smt/confirm/copy.h"
#include "smt/float/operation.h"
#include "smt/rewrite/rules.h"

enum { MOST_STEPS = 1 << 19 };

ProofLog *proof_log_new(Arena *arena) {
  ProofLog *log = ARENA_NEW(arena, ProofLog);
  log->arena = arena;
  return log;
}

void proof_log_attach(ProofLog *log, Smt *s) {
  assert(!s->log && (!s->rewriter || !s->rewriter->memo_count));
  if (log && log->arena != s->arena)
    log->incomplete = true;
  else
    s->log = s->recording = log;
}

void proof_log_restart(ProofLog *log) {
  if (log) *log = (ProofLog){.arena = log->arena};
}

ProofLog *proof_log_pause(Smt *s) {
  ProofLog *log = s->recording;
  s->recording = NULL;
  return log;
}

void proof_log_resume(Smt *s, ProofLog *log) { s->recording = log; }

uint32_t proof_log_position(const Smt *s) { return s->log ? s->log->steps.count : 0; }

void proof_log_drop_queries(Smt *s, uint32_t from, uint32_t to) {
  assert(from <= to && to <= proof_log_position(s));
  for (uint32_t i = from; i < to; i++) {
    LoggedStep *step = &s->log->steps.items[i];
    if (step->kind == STEP_QUERY) step->kind = STEP_DROPPED;
  }
}

bool proof_log_rewrites_floats(const ProofLog *log) {
  VEC_EACH (step, &log->steps)
    if (step->kind == STEP_REWRITE && step->op == OP_FLOAT && !float_is_cheap(step->aux)) return true;
  return false;
}

static void record(Smt *s, LoggedStep step) {
  ProofLog *log = s->recording;
  if (!log) return;
  step.smt = s;
  if (log->steps.count == MOST_STEPS)
    log->incomplete = true;
  else
    VEC_PUSH(log->arena, &log->steps, step);
}

void log_rewrite(Smt *s, Op op, uint32_t aux, Term a, Term b, Term c, Term result) {
  const TermNode *node = node_of(s, result);
  bool same_operation = node->op == op && node->aux == aux && node->args[2] == c;
  if (same_operation && node->args[0] == a && node->args[1] == b) return;
  if (same_operation && node->args[0] == b && node->args[1] == a && copy_commutes(op, aux)) return;
  record(s,
         (LoggedStep){.kind = STEP_REWRITE, .op = (uint16_t)op, .aux = aux, .operands = {a, b, c}, .result = result});
}

void log_bounds(Smt *s, Term t, uint64_t low, uint64_t high) {
  bool says_nothing = low == 0 && high >= low_mask(width_of(s, t));
  if (!says_nothing) record(s, (LoggedStep){.kind = STEP_BOUNDS, .low = low, .high = high, .operands = {t}});
}

void log_offset(Smt *s, Term t, Term rest, uint64_t constant) {
  bool says_nothing = rest == t && constant == 0;
  if (!says_nothing) record(s, (LoggedStep){.kind = STEP_OFFSET, .low = constant, .operands = {t}, .result = rest});
}

void log_query(Smt *s, Term formula, Term axioms) {
  record(s, (LoggedStep){.kind = STEP_QUERY, .operands = {formula, axioms}});
}

void log_solver(Smt *s, uint32_t solvers) {
  if (s->recording) s->recording->solvers |= solvers;
}
