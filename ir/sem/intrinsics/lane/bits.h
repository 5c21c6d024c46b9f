/* Circuits that count and move bits, at any width. Results have the width of the first argument. */
#pragma once

#include "smt/term.h"

Term bits_count_ones(Smt *s, Term a);

/* The zeros before the first one, from the top or from the bottom; the width if there is none. */
Term bits_count_zeros(Smt *s, Term a, bool leading);

/* The groups of `group` bits, in the opposite order. */
Term bits_reverse(Smt *s, Term a, uint32_t group);

/* The high half of high:low shifted left, or its low half shifted right, by the amount modulo the width. */
Term bits_funnel(Smt *s, Term high, Term low, Term amount, bool left);

/* The low bits of the product of two polynomials over GF(2). */
Term bits_carryless_product(Smt *s, Term a, Term b);

/* A 32-bit CRC after `data`, which is taken from its lowest bit up. The polynomial is in that reflected order too. */
Term bits_crc(Smt *s, Term crc, Term data, uint32_t polynomial);
#define CRC32_POLYNOMIAL 0xedb88320U
#define CRC32C_POLYNOMIAL 0x82f63b78U
