/* The marks by which uses.c follows an undef input through a function. */
#pragma once

#include "validator/undef/uses.h"

/* How a lane compares with the same lane in the run that has poison for the parameter. Each case allows those above. */
typedef enum {
  SPREAD_ALIKE,   /* it is the same, or it is poison there and a use may see poison here */
  SPREAD_FULL,    /* or a use may see any value, or poison */
  SPREAD_SEVERAL, /* or uses may see two values, or poison */
  SPREAD_UNKNOWN,
} Spread;

/* What an instruction has chosen, once for the run, about a float. */
typedef enum { PICKS_NAN = 1, PICKS_ZERO = 2 } Pick;
typedef uint32_t Picks;

/* A zeroed one is of a value that has nothing to do with the parameter. */
typedef struct {
  Draws draws, lane_draws; /* in the whole value, and the most in one lane */
  Spread spread;
  bool always;  /* it derives from the parameter in every run; if that is a scalar, it is then poison in that run */
  bool any_nan; /* in every run, a use may see any NaN */
  Picks picks;
} Mark;

Draws draws_add(Draws a, Draws b);
Draws draws_max(Draws a, Draws b);

Mark mark_of_anything(void);
bool marks_equal(Mark a, Mark b);

/* Of a value that is one or the other. */
Mark mark_either(Mark a, Mark b);

/* Of the result of an instruction that only computes, given its operands' marks. */
Mark mark_result(const Inst *inst, const Mark *operands, bool scalar_parameter);

/* Adds what concerns floats to such a mark, or to a phi's. False if a choice shows in some other way in the result. */
bool mark_picks(const Function *function, const Inst *inst, const Mark *operands, Mark *result);

bool operand_constant(const Operand *operand, uint64_t *value); /* an integer of up to 64 bits */
bool type_has(const Type *type, TypeKind lane);
bool type_has_wide_lane(const Type *type); /* of more than one bit */
bool inst_calls_intrinsic(const Inst *inst, const char *prefix);
bool inst_handles(const Inst *inst, TypeKind lane); /* as an operand or as its result */
