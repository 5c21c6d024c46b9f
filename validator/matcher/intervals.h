/* Arithmetic on ranges of signed integers. The results are guesses, which the checker has to confirm. */
#pragma once

#include "ir/cfg.h"

typedef struct {
  int64_t low, high; /* both included */
} SignedInterval;

bool interval_fits_type(const Type *type); /* an integer of 2 to 64 bits */
bool interval_is_small(SignedInterval a);  /* enough to multiply */

SignedInterval interval_whole(uint32_t bits);
SignedInterval interval_hull(SignedInterval a, SignedInterval b);
SignedInterval interval_meet(SignedInterval a, SignedInterval b); /* the first, if they have nothing in common */

/* What is left of `x` if it compares in that way with a value of `other`. */
SignedInterval interval_given(SignedInterval x, IntPredicate predicate, SignedInterval other);
IntPredicate predicate_opposite(IntPredicate predicate);
IntPredicate predicate_swapped(IntPredicate predicate);

SignedInterval interval_of_attributes(const ValueAttrs *attrs, uint32_t bits);

/* Of a cast from `source_bits`, or of an operation on two integers. */
SignedInterval interval_of_operation(const Inst *inst, Flags flags, uint32_t source_bits, SignedInterval a,
                                     SignedInterval b);

/* register_ranges.c: by register, the range of each integer, wherever it is defined. */
const SignedInterval *register_ranges(Arena *arena, const Cfg *cfg, const Inst *const *definitions);
