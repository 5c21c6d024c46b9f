/* Conjunctions that have been refuted, up to the names of variables and functions. */
#pragma once

#include "smt/ladder/ladder.h"

/* Conjunctions of the same shape can either both be true or neither. It lives in the problem's arena. */
struct Shape {
  uint64_t hash;
  IndexVec code;
};

const Shape *shape_of(Problem *p, const Term *facts, uint32_t count);
bool shape_equal(const Shape *a, const Shape *b);

void memo_add(Decider *d, const Shape *shape);
bool memo_has(const Decider *d, const Shape *shape);
