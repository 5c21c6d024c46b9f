/* What a function does with one input when that is undef. docs/internals/undef.md has the arguments that rest on this.
 *
 * An input is a parameter, or "the outside", which has the number after the last parameter's. The outside is all of
 * initial memory, of what callees write and of what calls return. Any two of its draws may be from the same undef. */
#pragma once

#include "ir/sem/world.h"

/* How many times a value draws from the input: the leaves that are the input, in its expression as a tree. */
typedef enum { USES_NONE, USES_ONE, USES_MANY } UseCount;

/* Each field may overstate. What can only run after UB is left out. */
typedef struct {
  UseCount shown;  /* the most in one value that is returned, stored or passed */
  UseCount risked; /* the most in the operands of one instruction that some values make UB: a division, an assume */
  UseCount frozen; /* the sum over all freezes in a run */
  bool required;   /* some draw reaches a place where undef is UB: a branch, an address, noundef */
  bool tells;      /* what it shows may be better defined than with poison for the input */
  bool milder;     /* so may a run in other ways */
  bool chooses;    /* it makes a choice that holds for the rest of the run */
  bool allocates;  /* it has stack blocks, whose addresses are such choices too */
  bool stores;     /* it stores a draw */
} Uses;

/* Whatever is stored within one `unit` of memory (stores.h) counts as one value. */
Uses uses_of_undef(World *world, Side side, uint32_t input, uint64_t unit);
