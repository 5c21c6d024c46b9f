/* The marks by which uses.c follows an undef parameter through a function. */
#pragma once

#include "validator/undef/uses.h"

/* How a lane compares with the same lane in the run that has poison for the parameter. Each case allows those above. */
typedef enum {
  SPREAD_ALIKE,   /* it is the same */
  SPREAD_FULL,    /* or a use may see any value, or poison */
  SPREAD_SEVERAL, /* or uses may see two values, or poison */
  SPREAD_UNKNOWN,
} Spread;

/* A zeroed one is of a value that has nothing to do with the parameter. */
typedef struct {
  Draws draws;
  Spread spread;
  bool always; /* it derives from the parameter in every run; if that is a scalar, it is then never just alike */
} Mark;

Draws draws_add(Draws a, Draws b);
Draws draws_max(Draws a, Draws b);

/* Of a value that is one or the other. */
Mark mark_either(Mark a, Mark b);

/* Of the result of an instruction that only computes, given its operands' marks. */
Mark mark_result(const Inst *inst, const Mark *operands, bool scalar_parameter);
