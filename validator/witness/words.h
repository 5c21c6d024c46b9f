/* Values and blocks of a replayed run, as text. */
#pragma once

#include "ir/sem/run.h"

typedef struct {
  Smt *smt;
  Arena *arena;
  Model *choices;
  Run *runs[SIDE_COUNT];
  Map listings;
  IndexVec blocks; /* the external ones that have been named, in that order */
} Narrator;

const Listing *words_listing(Narrator *n, const Function *function);
uint64_t words_number(Narrator *n, Term t); /* its value, saturated */

const char *words_for_block(Narrator *n, Side side, Term block);
const char *words_for_integer(Narrator *n, Term bits);
const char *words_for_lane(Narrator *n, Side side, const Type *scalar, Lane lane);
const char *words_for_value(Narrator *n, Side side, Value value);
