/* The marks by which uses.c follows an undef input through a function. */
#pragma once

#include "validator/undef/uses.h"

/* How a lane compares with the same lane in the run that has poison for the parameter. Each case allows those above. */
typedef enum {
  VALUES_ALIKE,   /* it is the same, or it is poison there and a use may see poison here */
  VALUES_FULL,    /* or a use may see any value, or poison */
  VALUES_SEVERAL, /* or uses may see two values, or poison */
  VALUES_UNKNOWN,
} ValueSet;

/* What an instruction has chosen, once for the run, about a float. */
typedef enum { PICKS_NAN = 1, PICKS_ZERO = 2 } Pick;
typedef uint32_t Picks;

/* A zeroed one is of a value that has nothing to do with the parameter. */
typedef struct {
  UseCount draws, lane_draws; /* in the whole value, and the most in one lane */
  ValueSet spread;
  bool always;  /* it derives from the parameter in every run; if that is a scalar, it is then poison in that run */
  bool any_nan; /* in every run, a use may see any NaN */
  Picks picks;
} AbstractValue;

UseCount use_count_add(UseCount a, UseCount b);
UseCount use_count_max(UseCount a, UseCount b);

AbstractValue mark_of_anything(void);
bool marks_equal(AbstractValue a, AbstractValue b);

/* Of a value that is one or the other. */
AbstractValue mark_either(AbstractValue a, AbstractValue b);

/* Of the result of an instruction that only computes, given its operands' marks. */
AbstractValue mark_result(const Inst *inst, const AbstractValue *operands, bool scalar_parameter);

/* Adds what concerns floats to such a mark, or to a phi's. False if a choice shows in some other way in the result. */
bool mark_picks(const Function *function, const Inst *inst, const AbstractValue *operands, AbstractValue *result);

bool operand_constant(const Operand *operand, uint64_t *value); /* an integer of up to 64 bits */
bool type_has(const Type *type, TypeKind lane);
bool type_has_wide_lane(const Type *type); /* of more than one bit */
bool inst_calls_intrinsic(const Inst *inst, const char *prefix);
bool inst_handles(const Inst *inst, TypeKind lane); /* as an operand or as its result */
