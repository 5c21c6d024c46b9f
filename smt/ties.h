/* An operation has one result for equal arguments. Where it has been abstracted, a solution shows the pairs of which
 * that needs saying: Ackermann's reduction, on demand. */
#pragma once

#include "smt/flat.h"

typedef struct {
  uint32_t a, b; /* nodes whose arguments have equal values */
  bool crossed;  /* the first two, the other way round */
  bool broken;   /* their own values differ */
} Tie;

/* For one solution. It starts zeroed, and lives in the flat's arena. */
typedef struct {
  VEC(Tie) list;
  Map first_alike; /* an operation with the values of its arguments -> the first such node */
} Ties;

/* Lists a tie if an earlier node that was noted is the same operation on the same values. */
void ties_note(Ties *ties, const Flat *flat, const Term *values, uint32_t index);

/* Keeps the broken ties, and those with the same premises as one: the other bytes of a word would break one at a time.
 */
void ties_select(Ties *ties, const Flat *flat);

/* The argument of b that has the value of a's k-th. */
static inline uint32_t tie_counterpart(const Tie *tie, uint32_t k) { return tie->crossed && k < 2 ? 1 - k : k; }

/* That those two are equal; true past the arity. */
Term tie_premise(const Flat *flat, const Tie *tie, uint32_t k);
