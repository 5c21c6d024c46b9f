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
} WitnessPrinter;

const Listing *words_listing(WitnessPrinter *n, const Function *function);
uint64_t words_number(WitnessPrinter *n, Term t); /* its value, saturated */
int64_t words_signed_number(WitnessPrinter *n, Term t);

const char *words_for_block(WitnessPrinter *n, Side side, Term block);
const char *words_for_integer(WitnessPrinter *n, Term bits);
const char *words_for_lane(WitnessPrinter *n, Side side, const Type *scalar, Lane lane);
const char *words_for_drawn(WitnessPrinter *n, Side side, Value value); /* the element that this run has drawn */
const char *words_for_value(WitnessPrinter *n, Side side, Value value);
bool words_has_draws(WitnessPrinter *n, Value value); /* it is a set that comes of partly undef inputs */
const char *words_for_read(WitnessPrinter *n, Side side, const OutsideRead *read); /* with its type */
