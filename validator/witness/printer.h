/* The parts of a counterexample's description. */
#pragma once

#include <jansson.h>

#include "ir/sem/float/float.h"
#include "validator/obligations/obligations.h"
#include "validator/witness/format_value.h"

/* Steps of one side by their numbers, from 1; 0 for none. */
typedef struct {
  uint32_t seen;  /* where the difference shows */
  uint32_t first; /* where the sides first differ */
  bool is_result; /* the difference is in the value that is returned */
  bool is_poison; /* the difference is this side's poison, so the step that made it is marked in place of `first` */
} SideMarks;

/* steps.c */
json_t *witness_of_side(WitnessPrinter *n, Side side, SideMarks marks);
const char *witness_of_ending(WitnessPrinter *n, Side side);
const Note *witness_first_ub(WitnessPrinter *n, Side side);

/* floats.c. The second gives the difference if it lies in the floating-point environment, and otherwise NULL. */
const char *witness_of_float_fact(WitnessPrinter *n, Side side, const FloatFact *fact);
const char *witness_of_float_env(WitnessPrinter *n, const Violation *violation);

/* outside.c */
json_t *witness_of_environment(WitnessPrinter *n);

/* memory.c. It comes last, since it tells of the blocks that all other parts have named. */
json_t *witness_of_memory(WitnessPrinter *n);
