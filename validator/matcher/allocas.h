/* How a function uses its allocas. allocas.c pairs those that both sides have, and slicing.c cuts the others up. */
#pragma once

#include "validator/regions/proof.h"

/* The bytes that one access touches. */
typedef struct {
  uint64_t offset, size;
  const Type *type; /* NULL for a fill or a copy */
  const Inst *inst;
} AllocaSpan;

typedef VEC(AllocaSpan) AllocaSpanVec;

typedef struct AllocaCandidate {
  const Inst *inst; /* NULL for a parameter */
  AllocaSpanVec spans;
  bool is_sliced; /* it is only loaded, stored, filled and copied, at constant offsets */
  bool is_copied;
  bool stays_alone;
  uint64_t signature; /* of the calls that are given it */
  uint32_t uses, first_use;
  struct AllocaCandidate *partner; /* or NULL */
} AllocaCandidate;

typedef VEC(AllocaCandidate) AllocaCandidateVec;

/* slicing.c: the slices of each side's allocas that have no partner. */
void slicing_guess(Graph *g, const AllocaCandidateVec all[SIDE_COUNT], SliceVec slices[SIDE_COUNT]);
