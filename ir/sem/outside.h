/* Poison and undef that come from outside the function: in initial memory, in what callees write, in what calls return
 * and in variable arguments. Each is an input that both sides share, named by `name` and up to three terms. */
#pragma once

#include "ir/sem/memory/records.h"

/* Which of `width` bits are poison. */
Term outside_poison(Exec *x, const char *name, uint32_t width, const Term key[3]);

/* Whether the thing is undef. It is false unless the run has Modes.undef_inputs for the outside. */
Term outside_is_undef(Exec *x, const char *name, const Term key[3]);

/* For UNDEF_WHOLE: `bits`, with those of `mask` undef. Taking the new undef variable for 0 gives `bits` back. */
Term outside_undef_in_mask(Exec *x, const char *name, const Term key[3], Term bits, Term mask);

/* The lane, or a set whose element 0 it is. A pointer's other elements have its block, or none. */
Lane outside_lane_or_undef(Exec *x, const char *name, const Term key[3], Lane lane);

/* The same for a number that is a whole result, and so depends on no other lane. */
Term outside_scalar_or_undef(Exec *x, const char *name, const Term key[3], Term bits);

/* The same for a byte of memory. It shares its draw with the other bytes, unless it has its own. */
Term outside_byte_or_undef(Exec *x, const Term key[3], Term bits, bool has_own_draw);

/* outside_poison() of such a byte, which may be poison in only some elements of its set. */
Term outside_byte_poison(Exec *x, uint32_t width, const Term key[3], bool has_own_draw);

/* pointer_from_outside(), or a set of such pointers. */
Lane outside_pointer_or_undef(Exec *x, const char *name, const Term key[3], const Type *type, const Footprint *known);

/* outside_poison() of one lane among several, which may be poison in only some elements of a set. */
Term outside_poison_by_draw(Exec *x, const char *name, const Term key[3]);
