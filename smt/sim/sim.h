/* Looking for a model by trying inputs. The same formula, seed and effort give the same result. */
#pragma once

#include "smt/sim/machine.h"
#include "support/hash.h"

/* Fresh inputs in every lane. */
void sim_draw_inputs(Machine *m, Random *random);

/* A model that makes every root true, or NULL. The effort is counted, roughly in nanoseconds. */
Model *sim_search(const Flat *flat, uint64_t seed, uint64_t effort);
