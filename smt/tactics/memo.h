/* Conjunctions that have been refuted, up to the names of variables and functions. */
#pragma once

#include "smt/tactics/tactics.h"

/* Conjunctions of the same shape can either both be true or neither. It lives in the problem's arena. */
struct CanonicalForm {
  uint64_t hash;
  IndexVec code;
};

const CanonicalForm *shape_of(Problem *p, const Term *facts, uint32_t count);
bool shape_equal(const CanonicalForm *a, const CanonicalForm *b);

void memo_add(Decider *d, const CanonicalForm *shape);
bool memo_has(const Decider *d, const CanonicalForm *shape);
