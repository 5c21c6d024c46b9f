/* The semantics as an interpreter: with constant arguments, every term that they build is a constant. */
#pragma once

#include "ir/sem/exec.h"

typedef struct {
  const char *error; /* what is unsupported, or that the function did not return; NULL if it ran */
  Term ub;
  Term doubtful; /* it met an approximation or an unknown call */
  Value result;  /* its type is NULL if nothing was returned. Lanes stay symbolic where the function makes a choice */
} Interpretation;

/* Runs one side of the pair, and the callees whose bodies were imported. Memory that it did not write reads as zero. */
Interpretation interpret(Arena *arena, Smt *s, const Pair *pair, Side side, const Value *args);

/* What a run on variables comes to when they are replaced as `values` says. */
Interpretation interpretation_at(Arena *arena, Smt *s, Interpretation open, Map *values);
