/* The steps of a proof, as the term store and the decider record them. */
#pragma once

#include "smt/confirm.h"

typedef enum {
  STEP_REWRITE, /* op(operands) = result */
  STEP_BOUNDS,  /* low <= operands[0] <= high; a `high` of UINT64_MAX says nothing */
  STEP_OFFSET,  /* operands[0] = result + low; without a result, operands[0] = low */
  STEP_QUERY,   /* operands[0] and operands[1], a formula and its axioms, are not both true */
  STEP_DROPPED,
} StepKind;

/* It has no padding, so steps can be hashed and compared as bytes. */
typedef struct {
  const Smt *smt;
  uint64_t low, high;
  uint16_t kind, op;
  uint32_t aux;
  Term operands[3], result;
} LoggedStep;

struct ProofLog {
  Arena *arena;
  VEC(LoggedStep) steps;
  uint32_t confirmed; /* so many steps, from the first */
  uint32_t solvers;   /* a bit for each solver that has proved a part of those */
  bool incomplete;    /* steps are missing, so nothing can be confirmed */
};

/* These do nothing unless the store has a log that is not paused. */
void log_rewrite(Smt *s, Op op, uint32_t aux, Term a, Term b, Term c, Term result);
void log_bounds(Smt *s, Term t, uint64_t low, uint64_t high);
void log_offset(Smt *s, Term t, Term rest, uint64_t constant);
void log_query(Smt *s, Term formula, Term axioms);

/* Notes that this solver has refuted a query exactly as it was built, which therefore needs no step. */
void log_solver(Smt *s, uint32_t solvers);
