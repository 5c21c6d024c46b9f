/* The definition of each operation: computed exactly with big integers, then rounded once. */
#pragma once

#include <gmp.h>

#include "smt/float/operation.h"
#include "smt/term.h"

typedef enum { NUMBER_FINITE, NUMBER_INFINITE, NUMBER_NAN } NumberKind;

/* If finite, digits * 2^exponent. Whoever makes one clears `digits`. */
typedef struct {
  NumberKind kind;
  bool negative;
  mpz_t digits;
  int64_t exponent;
} ExactFloat;

void exact_unpack(ExactFloat *n, FloatFormat f, const mpz_t bits);

/* The bits of the float that n rounds to. It uses up n's digits. */
void exact_pack(mpz_t bits, FloatFormat f, Rounding rounding, ExactFloat *n);

/* Arguments and result are bit patterns. Absent arguments are 0. */
void exact_compute(mpz_t result, FloatOp op, const mpz_t a, const mpz_t b, const mpz_t c);

/* Between constants and big integers. Reading initialises `bits`, to 0 for NO_TERM; writing clears it. */
void exact_read(mpz_t bits, const Smt *s, Term constant);
Term exact_write(Smt *s, uint32_t width, mpz_t bits);
