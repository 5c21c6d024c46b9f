/* An operation has one result for equal arguments. Where it has been abstracted, a solution shows the pairs of which
 * that needs saying: Ackermann's reduction, on demand. */
#pragma once

#include "smt/flat.h"

typedef struct {
  uint32_t a, b; /* nodes whose arguments have equal values */
  bool crossed;  /* the first two, the other way round */
  bool broken;   /* their own values differ */
} AckermannLemma;

/* For one solution. It starts zeroed, and lives in the flat's arena. */
typedef struct {
  VEC(AckermannLemma) list;
  Map first_alike; /* an operation with the values of its arguments -> the first such node */
} AckermannLemmas;

/* Lists a lemma if an earlier node that was noted is the same operation on the same values. */
void ackermann_note(AckermannLemmas *congruences, const Flat *flat, const Term *values, uint32_t index);

/* Keeps the violated lemmas, and those with the same premises as one: the other bytes of a word would break one at a
 * time.
 */
void ackermann_select(AckermannLemmas *congruences, const Flat *flat);

/* The argument of b that has the value of a's k-th. */
static inline uint32_t ackermann_counterpart(const AckermannLemma *congruent, uint32_t k) {
  return congruent->crossed && k < 2 ? 1 - k : k;
}

/* That those two are equal; true past the arity. */
Term ackermann_premise(const Flat *flat, const AckermannLemma *congruent, uint32_t k);
