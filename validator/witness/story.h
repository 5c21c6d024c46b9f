/* The parts of a counterexample's description. */
#pragma once

#include <jansson.h>

#include "ir/sem/float/float.h"
#include "validator/check/obligations.h"
#include "validator/witness/words.h"

/* steps.c. `marked` is the number of the step that differs, from 1; 0 for none. */
json_t *story_of_side(Narrator *n, Side side, uint32_t marked);
const char *story_of_ending(Narrator *n, Side side);
const Note *story_first_ub(Narrator *n, Side side);

/* floats.c. The second gives the difference if it lies in the floating-point environment, and otherwise NULL. */
const char *story_of_float_fact(Narrator *n, Side side, const FloatFact *fact);
const char *story_of_float_env(Narrator *n, const Fault *fault);

/* outside.c. Memory comes last, since it tells of the blocks that all other parts have named. */
json_t *story_of_environment(Narrator *n);
json_t *story_of_memory(Narrator *n);
