/* Operations on words as textbook ripple circuits over truth values, for proofs that go bit by bit (serial.c).
 * This shares nothing with the portfolio's bit-blaster. */
#pragma once

#include "smt/term.h"

/* Whether gates_of can do the operation. */
bool gates_can_do(const Smt *s, Term t);

/* The bits of t, least significant first, from those of its operands. A truth value has one. */
Term *gates_of(Smt *s, Arena *arena, Term t, Term *const operands[3]);

/* Whether the circuit has a carry chain. Any other is wiring, or the same gate for each bit. */
bool gates_have_carries(Op op);

/* That the circuit of such an operation differs from the operation, on two new variables. */
Term gates_differ(Smt *s, Arena *arena, Op op, uint32_t width);

/* t with shifts and sums in place of each product by a small constant. */
Term gates_expand_products(Smt *s, Arena *arena, Term t);
