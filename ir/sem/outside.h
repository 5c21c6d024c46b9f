/* Poison and undef that come from outside the function: in initial memory, in what callees write, in what calls return
 * and in variable arguments. Each is an input that both sides share, named by `name` and up to three terms. */
#pragma once

#include "ir/sem/exec.h"

/* Which of `width` bits are poison. */
Term outside_poison(Exec *x, const char *name, uint32_t width, const Term key[3]);

/* Whether the thing is undef. It is false unless the run has Modes.undef_inputs for the outside. */
Term outside_is_undef(Exec *x, const char *name, const Term key[3]);

/* Which of its `width` bits are undef: all or none, unless Modes.undef_by_bit is set. */
Term outside_undef_bits(Exec *x, const char *name, uint32_t width, const Term key[3]);

/* `bits`, with those of `mask` undef. Taking the new undef variable for 0 gives `bits` back. */
Term outside_make_undef(Exec *x, const char *name, const Term key[3], Term bits, Term mask);

/* The lane, or undef. An undef pointer points to no block. */
Lane outside_lane_or_undef(Exec *x, const char *name, Lane lane, const Term key[3]);

/* The lane, or undef, or poison. */
Lane outside_lane(Exec *x, const char *name, Lane lane, const Term key[3]);
